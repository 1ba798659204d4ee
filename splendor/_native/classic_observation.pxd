# The base game as numbers. envs/_classic.py names them, in this order.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from splendor._engine.classic.enums cimport OVER, TIERS
from splendor._engine.classic.gems cimport COLOURS, GOLD, Gems, beyond, count_of, total
from splendor._engine.classic.payment cimport amount_due
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Observation, Seat, Table, card_in
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.seam.types cimport seat_after
from splendor._engine.support.machine cimport count_bits, has_bit
from splendor._native.encoding cimport put, put_counts, put_one_hot, put_row

cdef enum:
    CARD_FACE = 12  # tier, points, bonus, cost
    CARD = CARD_FACE + COLOURS + 1  # then what a seat lacks for it, by colour and after its gold


cdef inline uint8_t* put_card(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, int card, const Seat* buyer
) noexcept nogil:
    cdef Gems lacking = 0
    if card != NOTHING:
        lacking = beyond(amount_due(buyer, rules.cards[card].cost), buyer.tokens)
    out = put_counts(put_row(out, rows, card, CARD_FACE), lacking, COLOURS)
    return put(out, max(0, total(lacking) - count_of(buyer.tokens, GOLD)))


cdef inline uint8_t* put_hand(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, Observation seen, int owner,
    bint is_own,
) noexcept nogil:
    """Of a rival's blind reserve, only the tier."""
    cdef const Seat* seat = &seen.table.seats[owner]
    cdef int slot, lane, card
    for slot in range(rules.options.reserve_limit):
        lane = rules.market_lanes + slot
        if has_bit(seat.held, lane):
            card = card_in(seen.hand, lane) if is_own else seat.known[slot]
            put_card(out, rules, rows, card, seat)
            out[0] = seat.known_tier[slot] + 1
            out[CARD] = seat.known[slot] == NOTHING
        else:
            memset(out, 0, CARD + 1)
        out += CARD + 1
    return out


cdef inline uint8_t* put_nobles(uint8_t* out, const Ruleset* rules, const Table* table) noexcept nogil:
    cdef uint32_t is_there
    cdef int place, colour
    for place in range(rules.options.noble_count):
        is_there = has_bit(table.nobles, place)
        out = put(put(out, is_there), is_there * table.noble_points[place])
        for colour in range(COLOURS):
            out = put(out, is_there * table.noble_needs[colour][place])
    return out


cdef inline uint8_t* put_observation(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, Observation seen, int viewer
) noexcept nogil:
    cdef const Table* table = seen.table
    cdef const Seat* seat
    cdef int index, card
    out = put_one_hot(out, table.phase, OVER)
    out = put_one_hot(out, viewer, rules.players)
    out = put(put(out, table.seat == viewer and table.phase != OVER), table.round)
    out = put_counts(out, table.bank, COLOURS + 1)
    for index in range(TIERS):
        out = put(out, table.deck_size[index])
    for index in range(rules.market_lanes):
        card = card_in(&table.market, index) if has_bit(table.shown, index) else <int>NOTHING
        out = put_card(out, rules, rows, card, &table.seats[viewer])
    out = put_nobles(out, rules, table)
    for index in range(rules.players):
        seat = &table.seats[seat_after(rules.players, viewer, index)]
        out = put_counts(put_counts(out, seat.tokens, COLOURS + 1), seat.bonuses, COLOURS)
        out = put(put(put(out, seat.points), seat.cards), count_bits(seat.nobles))
    for index in range(rules.players):
        out = put_hand(out, rules, rows, seen, seat_after(rules.players, viewer, index), index == 0)
    return out
