"""The list of games."""

from splendor.games.base.spec import Base
from splendor.games.duel.spec import Duel
from splendor.games.expansions.spec import Expansions
from splendor.games.spec import GameSpec
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules

GAMES = (Base(), Expansions(), Duel())


def spec_named(name: str) -> GameSpec:
    return next(game for game in GAMES if game.name == name)


def spec_of(rules: Rules, players: int = 2) -> GameSpec:
    """The base game's own engine is the fastest, and has four seats and no powers."""
    game = variant_of(rules).game
    is_beyond = game == "base" and (players > 4 or rules._has_powers)
    return spec_named("expansions" if is_beyond else game)
