"""The base game, as the rest of the package knows it."""

import random
from types import MappingProxyType

from splendor.engine.records import Layout
from splendor.games.base import bindings, display, env, measures, notation, position, training
from splendor.games.base.adapter import EVENT, BaseAdapter
from splendor.games.base.heuristic import STYLES
from splendor.games.spec import Coverage, GameAdapter, GameSpec, Measures, TableSpec
from splendor.games.types import Parse
from splendor.rules.fields import at_each_table
from splendor.rules.rules import Rules, preset, rules_or_official


class Base(GameSpec):
    name, stored_name = "base", "classic"
    notation = notation
    position = position
    display = display
    env = env
    result = Layout(*bindings.RESULT_PROBE)
    event = EVENT
    sparring_bots = tuple(f"heuristic:style={style}" for style in STYLES)
    seeded_rows = bindings.SEEDED_ROWS
    first_rows = MappingProxyType({"traits": 1146})

    def tables_for(self, rules: Rules) -> TableSpec:
        return measures.TABLES

    def measures_for(self, rules: Rules) -> Measures:
        return measures.measures_with(has_other_cards=any(one.cards for one in rules.handicaps))

    def adapt(self, rules: Rules, players: int, parse: Parse) -> GameAdapter:
        return BaseAdapter(self, rules, players, parse)

    def varied_rules(self, rng: random.Random, players: int, base: Rules | None = None) -> Rules:
        official = preset(rules_or_official(base).preset)
        return training.varied_rules(rng, players, official, {training.other_prices: 6})

    def ample_rounds(self, rules: Rules) -> int:
        rounds = 30 + 2 * max(at_each_table(rules, "target_points"))
        return round(rounds * max(1, training.dearness(rules)))

    def coverage(self, rules: Rules | None, players: int) -> Coverage:
        return training.coverage_of(rules_or_official(rules), players)
