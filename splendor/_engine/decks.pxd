from libc.stdint cimport uint8_t

from splendor._engine.machine cimport bit, rarely
from splendor._engine.rng cimport below
from splendor._engine.ruleset cimport Ruleset
from splendor._engine.state cimport State, Table, deck_lane, put_card


cdef inline int draw(const Ruleset* rules, State* state, int tier) noexcept nogil:
    """One step of a Fisher-Yates shuffle, so cards that are never drawn cost nothing."""
    cdef uint8_t* deck = &state.decks[rules.tier_start[tier]]
    cdef int top = state.table.deck_size[tier] - 1
    cdef int place = top if state.stacked else below(&state.deck_streams[tier], top + 1)
    cdef int card = deck[place]
    deck[place] = deck[top]
    state.table.deck_size[tier] = top
    if rarely(top == 0):
        state.table.stocked &= ~deck_lane(rules, tier)
    return card


cdef inline bint is_exhausted(const Ruleset* rules, const Table* table, int lane) noexcept nogil:
    return table.deck_size[rules.lane_tier[lane]] == 0


cdef inline void leave_gap(Table* table, int lane) noexcept nogil:
    table.shown &= ~bit(lane)


cdef inline void refill(const Ruleset* rules, State* state, int lane) noexcept nogil:
    """A gap in the market is filled at once, and stays empty when its deck has run out."""
    if rarely(is_exhausted(rules, &state.table, lane)):
        leave_gap(&state.table, lane)
    else:
        put_card(rules, &state.table.market, lane, draw(rules, state, rules.lane_tier[lane]))
