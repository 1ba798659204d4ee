# Moves as Python names them, and why one is illegal.
#
# A code names a move by its card, where a Move names a lane or a place.
from libc.stdint cimport uint32_t

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport NO_MOVE, Move
from splendor.engine.support.machine cimport bit, has_bit, lowest_bit
from splendor.games.duel.engine.board cimport ALL_CELLS
from splendor.games.duel.engine.enums cimport (
    ACTING, ALLOWED, ALREADY_REPLENISHED, BAG_EMPTY, BOARD_FULL, BUY, CANNOT_AFFORD, CELLS, CLAIM,
    COUNTERFEITER, DECK_EMPTY, DECLINE, EMPTY_CELL, GOLD_TAKEN, HAND_FULL, LINES, MAY_NOT_CLAIM,
    MAY_NOT_PASS, NO_BONUS, NO_GOLD, NO_PRIVILEGE, NOT_A_LINE, NOT_FACE_UP, NOT_IN_REACH,
    NOT_OFFERED, NOT_ONE_CELL, OVER, PASS, REPLENISH, RESERVE, RESERVE_DECK, RESTRICTED, ROYAL,
    SPEND_PRIVILEGE, TAKE, TIERS, WILD, WRONG_PAYMENT, WRONG_PHASE,
)
from splendor.games.duel.engine.moves cimport (
    MAX_MOVES, Choices, cards_for_sale, hand_room, index_of, kind_of, list_moves, move_of,
    open_buys, open_choices,
)
from splendor.games.duel.engine.payment cimport settles
from splendor.games.duel.engine.ruleset cimport LANES, Ruleset, Tokens
from splendor.games.duel.engine.state cimport Observation, State, Table, card_at, observe


cdef inline int card_named(const State* state, Move move) noexcept nogil:
    """The card that a move picks from those in the mover's sight, or NOTHING."""
    cdef int kind = kind_of(move)
    if kind == BUY or kind == RESERVE or kind == COUNTERFEITER:
        return card_at(&state.table, &state.hands[state.table.seat], index_of(move))
    return state.table.royals[index_of(move)] if kind == ROYAL else <int>NOTHING


cdef inline uint32_t code_of(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    cdef int card = card_named(state, move)
    return move if card == NOTHING else move_of(kind_of(move), card)


# noinline
cdef inline Move legal_move(
    const Ruleset* rules, const State* state, uint32_t code, const Tokens* payment
) noexcept nogil:
    """The move of that code, or NO_MOVE if it or its payment, which may be null, is illegal."""
    cdef const Table* table = &state.table
    cdef Move moves[MAX_MOVES]
    cdef int at
    for at in range(list_moves(rules, observe(state), moves)):
        if kind_of(moves[at]) == kind_of(code) and code_of(rules, state, moves[at]) == code:
            if kind_of(code) != BUY or not payment:
                return moves[at]
            if settles(&table.seats[table.seat], rules.cards[index_of(code)].cost, payment[0]):
                return moves[at]
    return NO_MOVE


# Which condition an illegal move failed. Only `legal_move` decides that it is illegal.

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


# noinline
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
