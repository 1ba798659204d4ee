"""Which game a set of rules belongs to."""

import functools
import importlib

from splendor._util.words import listing
from splendor.errors import InvalidValueError
from splendor.game._spec import Compiled, GameSpec
from splendor.rules._presets import variant_of
from splendor.rules._rules import Rules


@functools.cache
def spec_named(engine: str) -> GameSpec:
    spec: GameSpec = importlib.import_module(f"splendor.game._{engine}").SPEC
    return spec


def spec_of(rules: Rules) -> GameSpec:
    return spec_named(variant_of(rules).engine)


@functools.lru_cache(maxsize=2048)
def _compile(rules: Rules, players: int, spelling: object) -> Compiled:
    if players not in (allowed := variant_of(rules).players):
        raise InvalidValueError(
            f"players must be {listing(allowed)} in the game {rules.preset!r}, not {players}"
        )
    return spec_of(rules).compile(rules, players)


def compile_rules(rules: Rules, players: int) -> Compiled:
    """Equal rules may be spelt differently, and a game shows those that it was given."""
    return _compile(rules, players, rules._spelling)
