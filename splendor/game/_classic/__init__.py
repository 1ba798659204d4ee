"""The base game, behind the seam."""

import random

from splendor.bots._builtin import HeuristicBot
from splendor.bots._coverage import Coverage
from splendor.bots._eval_weights import STYLES
from splendor.engine.records import Layout
from splendor.game._classic import coverage, training_rules
from splendor.game._classic.compiled import EVENT, ClassicRules
from splendor.game._spec import Compiled, GameSpec, Measures, TableSpec
from splendor.games.base import bindings
from splendor.rules._rules import Rules, preset, rules_or_official


class Classic(GameSpec):
    name = "classic"
    result = Layout(*bindings.RESULT_PROBE)
    event = EVENT
    sparring_bots = tuple(HeuristicBot(style=style) for style in STYLES)
    seeded_rows = bindings.SEEDED_ROWS

    def tables_for(self, rules: Rules) -> TableSpec:
        from splendor.game._classic.tables import TABLES

        return TABLES

    def measures_for(self, rules: Rules) -> Measures:
        from splendor.game._classic.measures import MEASURES

        return MEASURES

    def compile(self, rules: Rules, players: int) -> Compiled:
        return ClassicRules(self, rules, players)

    def varied_rules(self, rng: random.Random, players: int, base: Rules | None = None) -> Rules:
        return training_rules.varied_rules(rng, players, preset(rules_or_official(base).preset))

    def ample_rounds(self, rules: Rules) -> int:
        return 30 + 2 * rules.target_points

    def coverage(self, rules: Rules | None, players: int) -> Coverage:
        return coverage.coverage_of(rules_or_official(rules), players)


SPEC = Classic()
