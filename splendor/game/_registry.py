"""Which game a set of rules belongs to."""

import functools

from splendor.game._classic import CLASSIC
from splendor.game._spec import Compiled, GameSpec
from splendor.rules._rules import Rules


def spec_of(rules: Rules) -> GameSpec:
    return CLASSIC


@functools.lru_cache(maxsize=2048)
def _compile(rules: Rules, players: int, spelling: object) -> Compiled:
    return spec_of(rules).compile(rules, players)


def compile_rules(rules: Rules, players: int) -> Compiled:
    """Equal rules may be spelt differently, and a game shows those that it was given."""
    return _compile(rules, players, rules._spelling)
