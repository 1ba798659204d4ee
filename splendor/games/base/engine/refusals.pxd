# Moves as Python names them, and why one is illegal.
#
# A code names a move by its card, tier or noble tile, where a Move names a lane or a place.
from libc.stdint cimport uint32_t

from variant cimport DECKS, MAX_MOVES

from splendor.engine.interface.types cimport NO_MOVE, Move
from splendor.engine.support.machine cimport has_bit, lowest_bit, without_lowest
from splendor.games.base.engine.enums cimport (
    ACTING, ALLOWED, BUY, CANNOT_AFFORD, CHOOSING_NOBLE, DECK_EMPTY, GOLD_TAKEN, HAND_FULL,
    MAY_NOT_PASS, NO_SUCH_TAKE, NOBLE, NOT_FACE_UP, NOT_IN_REACH, NOT_OFFERED, PASS, RESERVE,
    RESERVE_DECK, RESTRICTED, RETURN, RETURNING, STACK_EMPTY, STACK_TOO_SMALL, TAKE,
    TOO_FEW_COLOURS, WRONG_PAYMENT, WRONG_PHASE, Refusal,
)
from splendor.games.base.engine.gems cimport GOLD, Gems, kinds_with
from splendor.games.base.engine.moves cimport (
    cards_for_sale, colours_in_bank, full_take, hand_has_room, index_of, kind_of, list_moves,
    move_of, open_buys, takes_in_bank,
)
from splendor.games.base.engine.payment cimport settles
from splendor.games.base.engine.ruleset cimport FIRST_PAIR, TAKES, Ruleset
from splendor.games.base.engine.state cimport (
    Observation, Seat, State, Table, card_at, deck_lane, observe, reserve_limit_of,
)


cdef inline uint32_t code_of(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    cdef int kind = kind_of(move)
    cdef int index = index_of(move)
    if kind == RESERVE and index >= rules.market_lanes:
        return move_of(RESERVE_DECK, index - rules.market_lanes)
    if kind == RESERVE or kind == BUY:
        index = card_at(&state.table, &state.hands[state.table.seat], index)
    elif kind == NOBLE:
        index = state.table.noble_tile[index]
    return move_of(kind, index)


# noinline
cdef inline Move legal_move(
    const Ruleset* rules, const State* state, uint32_t code, const Gems* payment
) noexcept nogil:
    """The move of that code, or NO_MOVE if it or its payment, which may be null, is illegal."""
    cdef Move moves[MAX_MOVES]
    cdef const Seat* seat = &state.table.seats[state.table.seat]
    cdef uint32_t kind = RESERVE if kind_of(code) == RESERVE_DECK else kind_of(code)
    cdef int index
    for index in range(list_moves(rules, observe(state), moves)):
        if kind_of(moves[index]) != kind or code_of(rules, state, moves[index]) != code:
            continue
        if kind == BUY and payment:
            if not settles(seat, rules.cards[index_of(code)].cost, payment[0]):
                return NO_MOVE
        return moves[index]
    return NO_MOVE


# Why a move is illegal. `legal_move` alone decides that it is; this finds what failed.

cdef inline int about(Refusal refusal, int number) noexcept nogil:
    """With the colour or the count that its message needs."""
    return refusal | number << 8


cdef inline int phase_of(int kind) noexcept nogil:
    return RETURNING if kind == RETURN else CHOOSING_NOBLE if kind == NOBLE else ACTING


cdef inline int refuse_take(const Ruleset* rules, const Table* table, Gems gems) noexcept nogil:
    cdef uint32_t colours = kinds_with(gems, 1)
    cdef int which = 0
    while which < TAKES and rules.take_gems[which] != gems:
        which += 1
    if which == TAKES:
        return GOLD_TAKEN if has_bit(colours, GOLD) else NO_SUCH_TAKE
    if has_bit(takes_in_bank(rules, table), which):
        return RESTRICTED
    if which >= FIRST_PAIR:
        return about(STACK_TOO_SMALL, lowest_bit(colours))
    if colours & ~colours_in_bank(table):
        return about(STACK_EMPTY, lowest_bit(colours & ~colours_in_bank(table)))
    return about(TOO_FEW_COLOURS, full_take(colours_in_bank(table)))


cdef inline uint32_t lane_of(Observation seen, uint32_t lanes, int card) noexcept nogil:
    """As a bit, or 0 if the card is in none of those lanes."""
    while lanes and card_at(seen.table, seen.hand, lowest_bit(lanes)) != card:
        lanes = without_lowest(lanes)
    return lanes & -lanes


cdef inline int refuse_reserve(
    const Ruleset* rules, Observation seen, uint32_t code
) noexcept nogil:
    if not hand_has_room(rules, seen.table, seen.table.seat):
        return about(HAND_FULL, reserve_limit_of(rules, seen.table, seen.table.seat))
    if kind_of(code) == RESERVE:
        return RESTRICTED if lane_of(seen, seen.table.shown, index_of(code)) else NOT_FACE_UP
    if index_of(code) < DECKS and seen.table.stocked & deck_lane(rules, index_of(code)):
        return RESTRICTED
    return DECK_EMPTY


cdef inline int refuse_purchase(const Ruleset* rules, Observation seen, int card) noexcept nogil:
    cdef const Table* table = seen.table
    cdef uint32_t lane = lane_of(seen, table.shown | table.seats[table.seat].held, card)
    if not lane:
        return NOT_IN_REACH
    if not lane & cards_for_sale(rules, table, seen.hand, table.seat):
        return RESTRICTED
    return WRONG_PAYMENT if lane & open_buys(rules, table, seen.hand, table.seat) else CANNOT_AFFORD


# noinline
cdef inline int why_illegal(
    const Ruleset* rules, const State* state, uint32_t code, const Gems* gems
) noexcept nogil:
    """A Refusal. `gems` are a purchase's payment, or what a take asks for."""
    cdef int kind = kind_of(code)
    if legal_move(rules, state, code, gems) != NO_MOVE:
        return ALLOWED
    if state.table.phase != phase_of(kind):
        return WRONG_PHASE
    if kind == TAKE:
        return refuse_take(rules, &state.table, gems[0] if gems else 0)
    if kind == RESERVE or kind == RESERVE_DECK:
        return refuse_reserve(rules, observe(state), code)
    if kind == BUY:
        return refuse_purchase(rules, observe(state), index_of(code))
    return MAY_NOT_PASS if kind == PASS else NOT_OFFERED
