"""Splendor Duel and The Counterfeiters, as the rest of the package knows them."""

import random

from splendor.engine.records import Layout
from splendor.games.duel import bindings, display, env, measures, notation, position, training
from splendor.games.duel.adapter import DuelAdapter
from splendor.games.duel.deals import EVENT
from splendor.games.spec import Coverage, GameAdapter, GameSpec, Measures, TableSpec
from splendor.games.types import Parse
from splendor.rules.fields import at_each_table
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules, preset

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
    name, stored_name = "duel", "duel"
    notation = notation
    position = position
    display = display
    env = env
    result = Layout(*bindings.RESULT_PROBE)
    event = EVENT
    sparring_bots = ("greedy",)
    seeded_rows = bindings.SEEDED_ROWS

    def tables_for(self, rules: Rules) -> TableSpec:
        return measures.tables(variant_of(rules).counterfeiters)

    def measures_for(self, rules: Rules) -> Measures:
        return measures.measures(rules)

    def policy_params(self, players: int) -> bytes:
        return bindings.pack_params(HEURISTIC)

    def adapt(self, rules: Rules, players: int, parse: Parse) -> GameAdapter:
        return DuelAdapter(self, rules, parse)

    def varied_rules(self, rng: random.Random, players: int, base: Rules | None = None) -> Rules:
        return training.varied_rules(rng, preset(base.preset if base else "duel"))

    def ample_rounds(self, rules: Rules) -> int:
        return 30 + 2 * max(at_each_table(rules, "target_points"))

    def coverage(self, rules: Rules | None, players: int) -> Coverage:
        return training.coverage_of(rules or preset("duel"))
