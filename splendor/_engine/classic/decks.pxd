from libc.stdint cimport uint8_t

from variant cimport MODULES

from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport State, deck_lane, put_card
from splendor._engine.support.machine cimport bit, rarely
from splendor._engine.support.rng cimport below


cdef inline int draw(const Ruleset* rules, State* state, int tier) noexcept nogil:
    """One step of a Fisher-Yates shuffle, so cards that are never drawn cost nothing."""
    cdef uint8_t* deck = &state.decks[rules.tier_start[tier]]
    cdef int top = state.table.deck_size[tier] - 1
    cdef int fixed = min(<int>state.table.buried[tier], top) if MODULES else 0
    cdef int place = top
    if not state.stacked:
        place = fixed + below(&state.deck_streams[tier], top + 1 - fixed)
    cdef int card = deck[place]
    deck[place] = deck[top]
    state.table.deck_size[tier] = top
    if MODULES:
        state.table.buried[tier] = fixed
    if rarely(top == 0):
        state.table.stocked &= ~deck_lane(rules, tier)
    return card


cdef inline bint draw_for(const Ruleset* rules, State* state, int lane, int* card) noexcept nogil:
    """The card for a gap in the market. The gap stays empty when its deck has run out."""
    if rarely(state.table.deck_size[rules.lane_tier[lane]] == 0):
        state.table.shown &= ~bit(lane)
        return False
    card[0] = draw(rules, state, rules.lane_tier[lane])
    return True


cdef inline void refill(const Ruleset* rules, State* state, int lane) noexcept nogil:
    cdef int card
    if draw_for(rules, state, lane, &card):
        put_card(rules, &state.table.market, lane, card)
