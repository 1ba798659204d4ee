# Which condition an illegal move failed. Only `legal_move` decides that it is illegal.
from libc.stdint cimport uint32_t

from splendor._engine.duel.board cimport ALL_CELLS
from splendor._engine.duel.codes cimport legal_move
from splendor._engine.duel.enums cimport (
    ACTING, ALLOWED, ALREADY_REPLENISHED, BAG_EMPTY, BOARD_FULL, BUY, CANNOT_AFFORD, CELLS, CLAIM,
    DECK_EMPTY, DECLINE, EMPTY_CELL, GOLD_TAKEN, HAND_FULL, LINES, MAY_NOT_CLAIM, MAY_NOT_PASS,
    NOT_A_LINE, NOT_FACE_UP, NOT_IN_REACH, NOT_OFFERED, NOT_ONE_CELL, NO_BONUS, NO_GOLD,
    NO_PRIVILEGE, OVER, PASS, REPLENISH, RESERVE, RESERVE_DECK, RESTRICTED, SPEND_PRIVILEGE, TAKE,
    TIERS, WILD, WRONG_PAYMENT, WRONG_PHASE,
)
from splendor._engine.duel.moves cimport (
    Choices, cards_for_sale, hand_room, index_of, kind_of, open_buys, open_choices,
)
from splendor._engine.duel.ruleset cimport LANES, Ruleset
from splendor._engine.duel.state cimport Observation, State, Table, card_at, observe
from splendor._engine.duel.tokens cimport Tokens
from splendor._engine.seam.types cimport NO_MOVE
from splendor._engine.support.machine cimport bit, has_bit, lowest_bit


cdef inline uint32_t lane_holding(Observation seen, uint32_t lanes, int card) noexcept nogil:
    """As a mask, which is empty if none of them holds the card."""
    cdef int lane
    for lane in range(LANES):
        if has_bit(lanes, lane) and card_at(seen.table, seen.hand, lane) == card:
            return bit(lane)
    return 0


cdef inline int why_not_cells(const Table* table, uint32_t cells) noexcept nogil:
    if cells & ~table.filled:
        return EMPTY_CELL | lowest_bit(cells & ~table.filled) << 8
    return GOLD_TAKEN | lowest_bit(cells & table.golds) << 8 if cells & table.golds else RESTRICTED


cdef inline int why_not_buy(const Ruleset* rules, Observation seen, int card) noexcept nogil:
    cdef const Table* table = seen.table
    cdef uint32_t lane = lane_holding(seen, table.shown | table.seats[table.seat].held, card)
    if not lane:
        return NOT_IN_REACH
    if rules.cards[card].colour == WILD and not table.seats[table.seat].bonuses:
        return NO_BONUS
    if not lane & cards_for_sale(rules, table, seen.hand, table.seat):
        return RESTRICTED
    return WRONG_PAYMENT if lane & open_buys(rules, table, seen.hand, table.seat) else CANNOT_AFFORD


cdef inline int why_not_reserve(
    const Ruleset* rules, Observation seen, int kind, int index
) noexcept nogil:
    cdef const Table* table = seen.table
    if kind == RESERVE and not lane_holding(seen, table.shown & rules.jewel_lanes, index):
        return NOT_FACE_UP
    if kind == RESERVE_DECK and not (index < TIERS and has_bit(table.stocked, index)):
        return DECK_EMPTY
    if hand_room(rules, &table.seats[table.seat]) <= 0:
        return HAND_FULL
    return RESTRICTED if table.golds else NO_GOLD


cdef inline int why_not_action(
    const Ruleset* rules, Observation seen, int kind, int index
) noexcept nogil:
    cdef const Table* table = seen.table
    if kind == TAKE:
        return why_not_cells(table, rules.lines[index].mask) if index < LINES else NOT_A_LINE
    if kind == BUY:
        return why_not_buy(rules, seen, index)
    if kind == RESERVE or kind == RESERVE_DECK:
        return why_not_reserve(rules, seen, kind, index)
    if (kind == SPEND_PRIVILEGE or kind == REPLENISH) and table.turn.replenished:
        return ALREADY_REPLENISHED
    if kind == SPEND_PRIVILEGE and not table.seats[table.seat].privileges:
        return NO_PRIVILEGE
    if kind == SPEND_PRIVILEGE:
        return why_not_cells(table, bit(index)) if index < CELLS else NOT_ONE_CELL
    if kind == REPLENISH:
        return BOARD_FULL if table.filled == ALL_CELLS else BAG_EMPTY
    return MAY_NOT_PASS if kind == PASS else MAY_NOT_CLAIM if kind == CLAIM else WRONG_PHASE


cdef inline int why_illegal(
    const Ruleset* rules, const State* state, uint32_t code, const Tokens* payment
) noexcept nogil:
    """A Refusal, plus 256 times the cell that it is about."""
    cdef int kind = kind_of(code)
    cdef Choices choices
    if legal_move(rules, state, code, payment) != NO_MOVE:
        return ALLOWED
    if state.table.phase == ACTING:
        return why_not_action(rules, observe(state), kind, index_of(code))
    choices = open_choices(rules, observe(state))
    if state.table.phase != OVER and kind != DECLINE and kind in (choices.kind, choices.deck_kind):
        return NOT_OFFERED
    return WRONG_PHASE
