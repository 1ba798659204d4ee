# A code names a move by its card, where a Move names a lane or a place.
from libc.stdint cimport uint32_t

from splendor._engine.duel.enums cimport BUY, COUNTERFEITER, RESERVE, ROYAL
from splendor._engine.duel.moves cimport MAX_MOVES, index_of, kind_of, list_moves, move_of
from splendor._engine.duel.payment cimport settles
from splendor._engine.duel.ruleset cimport Ruleset
from splendor._engine.duel.state cimport State, Table, card_at, observe
from splendor._engine.duel.tokens cimport Tokens
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.seam.types cimport NO_MOVE, Move


cdef inline int card_named(const State* state, Move move) noexcept nogil:
    """The card that a move picks from those in the mover's sight, or NOTHING."""
    cdef int kind = kind_of(move)
    if kind == BUY or kind == RESERVE or kind == COUNTERFEITER:
        return card_at(&state.table, &state.hands[state.table.seat], index_of(move))
    return state.table.royals[index_of(move)] if kind == ROYAL else <int>NOTHING


cdef inline uint32_t code_of(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    cdef int card = card_named(state, move)
    return move if card == NOTHING else move_of(kind_of(move), card)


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
