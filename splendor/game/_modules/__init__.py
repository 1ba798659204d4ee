"""The expansions and Splendor Marvel, behind the seam."""

import random

from splendor.bots._builtin import SearchBot
from splendor.bots._coverage import Coverage
from splendor.engine.records import Layout
from splendor.game._modules import training_rules
from splendor.game._modules.compiled import ModuleRules
from splendor.game._spec import Compiled, GameSpec, Measures, TableSpec
from splendor.games.expansions import bindings
from splendor.rules._presets import MODULES
from splendor.rules._rules import Rules, preset

_ALL = "+".join(MODULES)


class Modules(GameSpec):
    name = "modules"
    result = Layout(*bindings.RESULT_PROBE)
    event = Layout(*bindings.EVENT_PROBE)
    sparring_bots = (SearchBot(budget=1),)  # which is the policy of the playouts alone
    seeded_rows = bindings.SEEDED_ROWS
    base_rows = bindings.BASE_ROWS

    def tables_for(self, rules: Rules) -> TableSpec:
        from splendor.game._modules.tables import tables_for

        return tables_for(rules)

    def measures_for(self, rules: Rules) -> Measures:
        from splendor.game._modules.measures import measures_for

        return measures_for(rules)

    def compile(self, rules: Rules, players: int) -> Compiled:
        return ModuleRules(self, rules, players)

    def varied_rules(self, rng: random.Random, players: int, base: Rules | None = None) -> Rules:
        return training_rules.varied_rules(rng, players, base)

    def ample_rounds(self, rules: Rules) -> int:
        return 30 + 2 * max((city.points for city in rules.city_tiles), default=rules.target_points)

    def coverage(self, rules: Rules | None, players: int) -> Coverage:
        return training_rules.coverage_of(rules or preset(_ALL), players)


SPEC = Modules()
