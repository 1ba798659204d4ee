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


def spec_of(rules: Rules) -> GameSpec:
    return spec_named(variant_of(rules).game)
