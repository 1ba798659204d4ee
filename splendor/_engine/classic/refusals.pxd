# Why a move is illegal. `legal_move` alone decides that it is; this finds what failed.
from libc.stdint cimport uint32_t

from variant cimport DECKS

from splendor._engine.classic.codes cimport legal_move
from splendor._engine.classic.enums cimport (
    ACTING, ALLOWED, BUY, CANNOT_AFFORD, CHOOSING_NOBLE, DECK_EMPTY, GOLD_TAKEN, HAND_FULL,
    MAY_NOT_PASS, NOBLE, NOT_FACE_UP, NOT_IN_REACH, NOT_OFFERED, NO_SUCH_TAKE, PASS, RESERVE,
    RESERVE_DECK, RESTRICTED, RETURN, RETURNING, STACK_EMPTY, STACK_TOO_SMALL, TAKE,
    TOO_FEW_COLOURS, WRONG_PAYMENT, WRONG_PHASE, Refusal,
)
from splendor._engine.classic.gems cimport GOLD, Gems, kinds_with
from splendor._engine.classic.moves cimport (
    cards_for_sale, colours_in_bank, full_take, hand_has_room, index_of, kind_of, open_buys,
    takes_in_bank,
)
from splendor._engine.classic.ruleset cimport FIRST_PAIR, TAKES, Ruleset
from splendor._engine.classic.state cimport Observation, State, Table, card_at, deck_lane, observe
from splendor._engine.seam.types cimport NO_MOVE
from splendor._engine.support.machine cimport has_bit, lowest_bit, without_lowest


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
        return HAND_FULL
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
