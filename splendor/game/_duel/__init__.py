"""Splendor Duel and The Counterfeiters, behind the seam."""

import random

from splendor.bots._builtin import GreedyBot
from splendor.bots._coverage import Coverage
from splendor.engine.records import Layout
from splendor.game._duel import training_rules
from splendor.game._duel.compiled import DuelRules
from splendor.game._duel.log import EVENT
from splendor.game._spec import Compiled, GameSpec, Measures, TableSpec
from splendor.games.duel import bindings
from splendor.rules._presets import variant_of
from splendor.rules._rules import Rules, preset

# Of the policy that `search` plays out with. tools/tune_duel.py finds them.
HEURISTIC = {
    "point": 5,
    "crown": 8,
    "bonus": 16,
    "ability": 6,
    "due": 4,
    "lacking": 2,
    "blocked": 6,
    "first_aim": 5,
    "second_aim": 2,
    "token": 7,
    "pearl": 4,
    "gold": 12,
    "privilege": 7,
    "purchase": 20,
    "new_board": 20,
}


class Duel(GameSpec):
    name = "duel"
    result = Layout(*bindings.RESULT_PROBE)
    event = EVENT
    sparring_bots = (GreedyBot(),)
    seeded_rows = bindings.SEEDED_ROWS

    def tables_for(self, rules: Rules) -> TableSpec:
        from splendor.game._duel.tables import tables

        return tables(variant_of(rules).counterfeiters)

    def measures_for(self, rules: Rules) -> Measures:
        from splendor.game._duel.measures import measures

        return measures(rules)

    def policy_params(self, players: int) -> bytes:
        return bindings.pack_params(HEURISTIC)

    def compile(self, rules: Rules, players: int) -> Compiled:
        return DuelRules(self, rules)

    def varied_rules(self, rng: random.Random, players: int, base: Rules | None = None) -> Rules:
        return training_rules.varied_rules(rng, preset(base.preset if base else "duel"))

    def ample_rounds(self, rules: Rules) -> int:
        return 30 + 2 * rules.target_points

    def coverage(self, rules: Rules | None, players: int) -> Coverage:
        return training_rules.coverage_of(rules or preset("duel"))


SPEC = Duel()
