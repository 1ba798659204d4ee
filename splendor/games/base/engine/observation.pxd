# The base game as numbers, which the expansions and Marvel add to.
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from variant cimport EXPANSIONS

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport seat_after
from splendor.engine.support.machine cimport count_bits, has_bit, lowest_bit, without_lowest
from splendor.engine.support.rows cimport (
    ROW, TABLE, put, put_bits, put_counts, put_one_hot, put_row,
)
from splendor.games.base.engine.enums cimport BUY, OVER, RESERVE, TAKE, TIERS
from splendor.games.base.engine.gems cimport COLOURS, GOLD, Gems, beyond, count_of, one, total
from splendor.games.base.engine.moves cimport Actions, move_of, must_pass, open_actions
from splendor.games.base.engine.payment cimport amount_due
from splendor.games.base.engine.ruleset cimport TAKES, Ruleset
from splendor.games.base.engine.state cimport Observation, Seat, Table, card_in, is_main_action

cdef enum:
    CARD_FACE = 12  # tier, points, bonus and cost
    ORIENT_FACE = 13  # that it is of Orient, its kind, and the colour that it discards
    POWER_FACE = 21
    PRICE = COLOURS + 1  # what a seat lacks for it: by colour, and after its gold


cdef inline int power_width(const Ruleset* rules) noexcept nogil:
    return POWER_FACE if EXPANSIONS and rules.has_powers else 0


cdef inline int face_width(const Ruleset* rules) noexcept nogil:
    """With the expansions, a card has what Orient adds, or else its tags; then any power."""
    if not EXPANSIONS:
        return CARD_FACE
    return CARD_FACE + (ORIENT_FACE if rules.orient_width else 1) + power_width(rules)


cdef inline uint8_t* put_card(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, int card, const Seat* buyer
) noexcept nogil:
    cdef Gems cost  # from the row, which NOTHING has too
    memcpy(&cost, rows + card * ROW + CARD_FACE - COLOURS, sizeof(Gems))
    cdef Gems lacking = beyond(amount_due(buyer, cost & one(GOLD) - 1), buyer.tokens)
    out = put_counts(put_row(out, rows, card, face_width(rules)), lacking, COLOURS)
    out[0] = max(0, total(lacking) - count_of(buyer.tokens, GOLD))
    return out + 1


cdef inline uint8_t* put_hand(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, Observation seen, int owner,
    bint is_own,
) noexcept nogil:
    """Of a rival's blind reserve, only the deck."""
    cdef const Seat* seat = &seen.table.seats[owner]
    cdef uint32_t slots = seat.held >> rules.market_lanes
    cdef int width = face_width(rules) + PRICE + 1
    cdef int slot, card
    cdef uint8_t* row
    memset(out, 0, rules.options.reserve_limit * width)
    while slots:
        slot, slots = lowest_bit(slots), without_lowest(slots)
        card = card_in(seen.hand, rules.market_lanes + slot) if is_own else seat.known[slot]
        row = out + slot * width
        put_card(row, rules, rows, card, seat)
        row[0], row[width - 1] = seat.known_tier[slot] + 1, seat.known[slot] == NOTHING
        if EXPANSIONS and row[0] > TIERS:
            row[0], row[CARD_FACE] = row[0] - TIERS, True
    return out + rules.options.reserve_limit * width


cdef inline uint8_t* put_nobles(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, const Table* table
) noexcept nogil:
    """`rows` are the nobles'."""
    cdef int place, tile
    for place in range(rules.options.noble_count):
        tile = table.noble_tile[place] if has_bit(table.nobles, place) else <int>NOTHING
        out = put_row(out, rows, tile, 2 + COLOURS + power_width(rules))
    return out


cdef inline uint8_t* put_observation(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, Observation seen, int viewer
) noexcept nogil:
    """`rows` has the cards' table, and then the nobles'."""
    cdef const Table* table = seen.table
    cdef const Seat* seat
    cdef Seat own = table.seats[viewer]  # a copy, which no write to `out` could change
    cdef uint32_t shown = table.shown
    cdef int index, card, players = rules.players
    out = put_one_hot(put_one_hot(out, table.phase, OVER), viewer, players)
    out = put(put(out, table.seat == viewer and table.phase != OVER), table.round)
    out = put_counts(out, table.bank, COLOURS + 1)
    for index in range(TIERS):
        out = put(out, table.deck_size[index])
    for index in range(rules.market_lanes):
        card = card_in(&table.market, index) if has_bit(shown, index) else <int>NOTHING
        out = put_card(out, rules, rows, card, &own)
    out = put_nobles(out, rules, rows + TABLE, table)
    for index in range(players):
        seat = &table.seats[seat_after(players, viewer, index)]
        out = put_counts(put_counts(out, seat.tokens, COLOURS + 1), seat.bonuses, COLOURS)
        out = put(put(put(out, seat.points), seat.cards), count_bits(seat.nobles))
    for index in range(players):
        out = put_hand(out, rules, rows, seen, seat_after(players, viewer, index), index == 0)
    return out


cdef inline bint mark_actions(
    const Ruleset* rules, Observation seen, const uint16_t* numbers, uint8_t* mask
) noexcept nogil:
    """Main actions are sets of bits, so they need no listing. Gives False for other decisions."""
    cdef Actions actions = open_actions(rules, seen.table, seen.hand, seen.table.seat)
    cdef int lanes = rules.market_lanes
    if EXPANSIONS or not is_main_action(seen) or must_pass(actions):
        return False
    put_bits(mask + numbers[move_of(TAKE, 0)], actions.takes, TAKES)
    put_bits(mask + numbers[move_of(RESERVE, 0)], actions.reserves, lanes + TIERS)
    put_bits(mask + numbers[move_of(BUY, 0)], actions.buys, lanes + rules.options.reserve_limit)
    return True
