"""The expansions and Splendor Marvel, as the rest of the package knows them."""

import random
from types import MappingProxyType

from splendor.engine.records import Layout
from splendor.games.expansions import bindings, display, env, measures, notation, position, training
from splendor.games.expansions.adapter import ExpansionsAdapter
from splendor.games.spec import Coverage, GameAdapter, GameSpec, Measures, TableSpec
from splendor.games.types import Parse
from splendor.rules.fields import at_each_table
from splendor.rules.presets import MODULES
from splendor.rules.rules import Rules, preset

_ALL = "+".join(MODULES)


class Expansions(GameSpec):
    name, stored_name = "expansions", "modules"
    notation = notation
    position = position
    display = display
    env = env
    result = Layout(*bindings.RESULT_PROBE)
    event = Layout(*bindings.EVENT_PROBE)
    sparring_bots = ("search:budget=1",)  # which is the policy of the playouts alone
    seeded_rows = bindings.SEEDED_ROWS
    base_rows = bindings.BASE_ROWS
    first_rows = MappingProxyType(
        {
            "parts": 4096,
            "traits": bindings.FIRST_GLOBAL_ROWS,
            "table_layer": 256,
            "scores": 4,
        }
    )
    newer_parts = bindings.NEWER_ROWS

    def tables_for(self, rules: Rules) -> TableSpec:
        return measures.tables_for(rules)

    def measures_for(self, rules: Rules) -> Measures:
        return measures.measures_for(rules)

    def adapt(self, rules: Rules, players: int, parse: Parse) -> GameAdapter:
        return ExpansionsAdapter(self, rules, players, parse)

    def varied_rules(self, rng: random.Random, players: int, base: Rules | None = None) -> Rules:
        return training.varied_rules(rng, players, base)

    def ample_rounds(self, rules: Rules) -> int:
        targets = [city.points for city in rules.city_tiles]
        return 30 + 2 * max(targets or at_each_table(rules, "target_points"))

    def coverage(self, rules: Rules | None, players: int) -> Coverage:
        return training.coverage_of(rules or preset(_ALL), players)
