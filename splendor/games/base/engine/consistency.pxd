# What must hold between decisions. Only the checked build runs this.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from variant cimport DECKS

from splendor.engine.interface.enums cimport MAX_CARDS
from splendor.engine.support.machine cimport SPLENDOR_CHECKED, has_bit, invariant
from splendor.games.base.engine.enums cimport RETURNING
from splendor.games.base.engine.gems cimport COLOURS, Gems, beyond, count_of, total
from splendor.games.base.engine.ruleset cimport BLOCK, MAX_BLOCKS, Ruleset
from splendor.games.base.engine.state cimport Seat, State, Table, card_in, deck_lane, is_marked


cdef inline void check_tokens(const Ruleset* rules, const Table* table) noexcept nogil:
    cdef Gems tokens = table.bank
    cdef const Seat* seat
    cdef int index
    invariant(beyond(table.bank, rules.supply) == 0, "the bank is not overdrawn")
    for index in range(rules.players):
        seat = &table.seats[index]
        tokens += seat.tokens
        invariant(beyond(seat.tokens, rules.supply) == 0, "no seat is overdrawn")
        invariant(
            (total(seat.tokens) > rules.options.token_limit)
            == (table.phase == RETURNING and table.seat == index),
            "a seat is over the token limit exactly while it returns",
        )
    invariant(tokens == rules.supply, "tokens are conserved")


cdef inline void check_places(
    const Ruleset* rules, const State* state, uint8_t* places
) noexcept nogil:
    """`places` counts the cards that lie anywhere else."""
    cdef const Table* table = &state.table
    cdef int tier, index, lane, seat
    for tier in range(DECKS):
        invariant(
            (table.deck_size[tier] > 0) == (table.stocked & deck_lane(rules, tier) != 0),
            "a deck is stocked while it holds a card",
        )
        for index in range(table.deck_size[tier]):
            places[state.decks[rules.tier_start[tier] + index]] += 1
    for lane in range(BLOCK * MAX_BLOCKS):
        places[card_in(&table.market, lane)] += has_bit(table.shown, lane)
        for seat in range(rules.players):
            places[card_in(&state.hands[seat], lane)] += has_bit(table.seats[seat].held, lane)
    for index in range(rules.card_count):
        invariant(places[index] + is_marked(table.sold, index) == 1, "each card is in one place")


cdef inline void check_scores(const Ruleset* rules, const Table* table) noexcept nogil:
    cdef int unexplained = 0
    cdef int index, seat, colour, bonuses
    for seat in range(rules.players):
        unexplained += table.seats[seat].points - rules.seats[seat].starting_points
        bonuses = 0
        for colour in range(COLOURS):
            bonuses += count_of(table.seats[seat].bonuses, colour)
        invariant(bonuses == table.seats[seat].cards, "each card bought gives one bonus")
    for index in range(rules.card_count):
        unexplained -= is_marked(table.sold, index) * rules.cards[index].points
    for index in range(rules.options.noble_count):
        unexplained -= (not has_bit(table.nobles, index)) * table.noble_points[index]
    invariant(unexplained == 0, "points come from cards and nobles")


# noinline
cdef inline void check_everything(const Ruleset* rules, const State* state) noexcept nogil:
    cdef uint8_t places[MAX_CARDS + 1]
    memset(places, 0, sizeof(places))
    check_tokens(rules, &state.table)
    check_places(rules, state, places)
    check_scores(rules, &state.table)


cdef inline void check_consistency(const Ruleset* rules, const State* state) noexcept nogil:
    if SPLENDOR_CHECKED:
        check_everything(rules, state)
