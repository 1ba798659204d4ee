from libc.stdint cimport uint8_t
from libc.string cimport memmove

from splendor._engine.duel.enums cimport ROYALS
from splendor._engine.duel.ruleset cimport Ruleset
from splendor._engine.duel.state cimport OTHER_CHANCE, State, put_card
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.support.machine cimport bit, has_bit, only_if, rarely
from splendor._engine.support.rng cimport below


cdef inline int draw(const Ruleset* rules, State* state, int deck) noexcept nogil:
    """One step of a Fisher-Yates shuffle, so cards that are never drawn cost nothing."""
    cdef uint8_t* cards = &state.decks[rules.deck_start[deck]]
    cdef int top = state.table.deck_size[deck] - 1
    cdef int buried = state.table.buried[deck]
    cdef int place = top
    if rarely(buried > top):
        state.table.buried[deck] = top
    elif not state.stacked:
        place = buried + below(&state.deck_streams[deck], top + 1 - buried)
    cdef int card = cards[place]
    cards[place] = cards[top]
    state.table.deck_size[deck] = top
    state.table.stocked &= ~only_if(top == 0, bit(deck))
    state.trace.cards[state.trace.card_count & 3] = card
    state.trace.card_count += 1
    return card


cdef inline void bury(const Ruleset* rules, State* state, int deck, int card) noexcept nogil:
    cdef uint8_t* cards = &state.decks[rules.deck_start[deck]]
    memmove(cards + 1, cards, state.table.deck_size[deck])
    cards[0] = card
    state.table.deck_size[deck] += 1
    state.table.buried[deck] += 1
    state.table.stocked |= bit(deck)


cdef inline void refill(const Ruleset* rules, State* state, int lane) noexcept nogil:
    """A gap stays empty when its deck has run out."""
    state.table.shown &= ~bit(lane)
    if has_bit(state.table.stocked, rules.lane_deck[lane]):
        put_card(rules, &state.table.market, lane, draw(rules, state, rules.lane_deck[lane]))
        state.table.shown |= bit(lane)
        state.trace.revealed |= bit(lane)


cdef inline void refill_royal(const Ruleset* rules, State* state, int place) noexcept nogil:
    state.table.royals[place] = NOTHING
    if has_bit(state.table.stocked, ROYALS):
        state.table.royals[place] = draw(rules, state, ROYALS)
        state.trace.revealed |= bit(OTHER_CHANCE)
