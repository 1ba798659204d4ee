"""Bots, in the engine's terms."""
cimport cython

from splendor._core.engine cimport Buffer, Engine, Ruleset, blank_buffer, insist
from splendor._engine.seam.enums cimport (
    EXPERT, EXTERNAL, HEURISTIC, MAX_EXPERT_BUDGET, MAX_SEATS, RIVAL_MODELS, SEARCH, STRONG,
    BotKind,
)
from splendor._engine.seam.table cimport Sizes
from splendor._engine.seam.types cimport Bot


@cython.final
cdef class Flag:
    """Set from any thread to make native play return early, with results that mean nothing."""

    def set(self):
        self.is_set = 1


@cython.final
cdef class Lineup:
    """The bot in each seat, for one thread at a time."""

    def __cinit__(self, Engine engine not None, list bots not None, Flag cancelled not None):
        cdef Sizes sizes = engine.table.sizes
        cdef size_t workspace
        cdef Bot* bot
        cdef int seat, index
        insist(0 < len(bots) <= MAX_SEATS, "too many bots or none")
        self.engine, self.kept_alive = engine, [cancelled]
        for seat in range(MAX_SEATS):
            fields = bots[seat % len(bots)]
            bot = &self.bots[seat]
            bot.kind = <BotKind><int>fields["kind"]
            bot.noise = fields.get("noise", 0)
            bot.budget = fields.get("budget", 0)
            bot.style_bonus = fields.get("style_bonus", 0)
            bot.plan = fields.get("plan", 0)
            bot.cancelled = &cancelled.is_set
            if bot.kind in (HEURISTIC, SEARCH, STRONG, EXPERT):
                bot.params = self.keep(fields["params"], sizes.params)
            if bot.kind == SEARCH:
                for index in range(RIVAL_MODELS):
                    bot.rival_params[index] = self.keep(fields["rival_params"][index], sizes.params)
            if bot.kind in (STRONG, EXPERT):
                insist(0 < bot.budget <= MAX_EXPERT_BUDGET, "too large a budget or none")
                bot.network = self.keep(fields["network"], sizes.network)
                bot.has_policy = fields["has_policy"]
                bot.search = fields["search"]
            if bot.kind == EXPERT:
                workspace = engine.table.workspace_bytes(bot.budget)
                bot.workspace = self.keep(blank_buffer(workspace), workspace)
            self.has_external |= bot.kind == EXTERNAL

    cdef void* keep(self, object buffer, size_t size) except NULL:
        insist(type(buffer) is Buffer and (<Buffer>buffer).size == size, "weights of another shape")
        self.kept_alive.append(buffer)
        return (<Buffer>buffer).data

    cdef const Bot* seated(self, Ruleset rules) except NULL:
        insist(rules.engine is self.engine, "bots for another game")
        return self.bots

    cdef const Bot* native(self, Ruleset rules) except NULL:
        insist(not self.has_external, "a bot that it cannot run")
        return self.seated(rules)
