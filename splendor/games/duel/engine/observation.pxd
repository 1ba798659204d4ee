# Duel, for the environments.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.support.machine cimport count_bits, has_bit, lowest_bit, without_lowest
from splendor.engine.support.rows cimport put, put_bits, put_counts, put_one_hot, put_row
from splendor.games.duel.engine.enums cimport (
    BETTER_TAKE_TOKEN, CELLS, CHOOSING_COLOUR, COUNTERFEITERS, CUT_WHITE, DECKS, OVER, ROYAL_WIDTH,
    ROYALS, SEATS, TAKING_TOKENS, TIERS,
)
from splendor.games.duel.engine.payment cimport amount_due
from splendor.games.duel.engine.ruleset cimport (
    COLOURS, GOLD, KINDS, TARGETS, Ruleset, Tokens, beyond, count_of, one, total, without_gold,
)
from splendor.games.duel.engine.state cimport LOOK_DEPTH, Observation, Seat, Table, Turn, slot_of

cdef enum:  # the widths of what is printed on each kind of card
    JEWEL_FACE = 22
    COUNTERFEITER_FACE = 27
    ROYAL_FACE = 13
    HELD = JEWEL_FACE + GOLD + 2


cdef inline uint8_t* put_card(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, int card, int width, const Seat* buyer
) noexcept nogil:
    """Then what the seat lacks for it, before any counterfeiter's cut: by kind, and after gold."""
    cdef Tokens lacking = 0
    cdef int gold = count_of(buyer.tokens, GOLD)
    if card != NOTHING:
        lacking = without_gold(beyond(amount_due(buyer, rules.cards[card].cost), buyer.tokens))
        gold -= count_of(rules.cards[card].cost, GOLD)
    out = put_counts(put_row(out, rows, card, width), lacking, GOLD)
    return put(out, max(0, total(lacking) - gold))


cdef inline uint8_t* put_turn(uint8_t* out, const Table* table) noexcept nogil:
    cdef Turn turn = table.turn
    out = put(put(out, turn.acted), turn.replenished)
    out = put(put(out, turn.spent_privilege), turn.extra_turn)
    out = put_bits(out, turn.blind, TIERS)
    return put(out, turn.takes_left if table.phase == TAKING_TOKENS else 0)


cdef inline uint8_t* put_seat(uint8_t* out, const Seat* seat) noexcept nogil:
    cdef int index
    out = put_counts(put_counts(out, seat.tokens, KINDS), seat.bonuses, COLOURS)
    for index in range(COLOURS):
        out = put(out, seat.colour_points[index])
    for index in range(TARGETS):
        out = put(out, seat.targets[index])
    out = put(put(put(out, seat.points), seat.crowns), seat.privileges)
    return put(put(out, seat.gained[<int>ROYALS]), seat.hoarding)


cdef inline uint8_t* put_hand(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, Observation seen, int owner,
    bint is_own,
) noexcept nogil:
    """Of a rival's blind reserve, only the tier."""
    cdef const Seat* seat = &seen.table.seats[owner]
    cdef uint32_t lanes = seat.held
    cdef int slot, card, size = count_bits(rules.hand_lanes) * HELD
    cdef uint8_t* row
    memset(out, 0, size)
    while lanes:
        slot = slot_of(rules, lowest_bit(lanes))
        card = seen.hand.lanes.card[lowest_bit(lanes)] if is_own else seat.known[slot]
        row, lanes = out + slot * HELD, without_lowest(lanes)
        put_card(row, rules, rows, card, JEWEL_FACE, seat)
        row[0], row[HELD - 1] = seat.known_tier[slot] + 1, seat.known[slot] == NOTHING
    return out + size


cdef inline uint8_t* put_expansion(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, Observation seen, int viewer
) noexcept nogil:
    cdef const Table* table = seen.table
    cdef int index, card
    for index in range(rules.row_start[<int>COUNTERFEITERS], rules.row_start[<int>ROYALS]):
        card = table.market.card[index] if has_bit(table.shown, index) else <int>NOTHING
        out = put_card(out, rules, rows, card, COUNTERFEITER_FACE, &table.seats[viewer])
    for index in range(SEATS):
        out = put_bits(
            out, table.seats[viewer ^ index].powers >> CUT_WHITE, BETTER_TAKE_TOKEN + 1 - CUT_WHITE
        )
    for index in range(LOOK_DEPTH):
        card = NOTHING
        if table.seat == viewer and has_bit(table.turn.looked, index):
            card = seen.hand.looked_at[index]
        out = put_card(out, rules, rows, card, JEWEL_FACE, &table.seats[viewer])
    return out


cdef inline uint8_t* put_observation(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, Observation seen, int viewer
) noexcept nogil:
    cdef const Table* table = seen.table
    cdef int index, card
    out = put_one_hot(put_one_hot(out, table.phase, OVER), viewer, SEATS)
    out = put(put(out, table.seat == viewer and table.phase != OVER), table.round)
    out = put_turn(out, table)
    for index in range(CELLS):
        out = put_counts(out, has_bit(table.filled, index) * one(table.token_at[index]), KINDS)
    out = put_counts(out, table.bag, KINDS)
    for index in range(DECKS):
        out = put(out, table.deck_size[index])
    for index in range(rules.row_start[<int>COUNTERFEITERS]):
        card = table.market.card[index] if has_bit(table.shown, index) else <int>NOTHING
        out = put_card(out, rules, rows, card, JEWEL_FACE, &table.seats[viewer])
    card = table.turn.card if table.phase == CHOOSING_COLOUR else <int>NOTHING
    out = put_row(out, rows, card, JEWEL_FACE)
    for index in range(ROYAL_WIDTH):
        out = put_row(out, rows, table.royals[index], ROYAL_FACE)
    for index in range(SEATS):
        out = put_seat(out, &table.seats[viewer ^ index])
    for index in range(SEATS):
        out = put_hand(out, rules, rows, seen, viewer ^ index, index == 0)
    return put_expansion(out, rules, rows, seen, viewer) if rules.counterfeiter_lanes else out
