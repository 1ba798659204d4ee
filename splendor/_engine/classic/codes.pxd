# A code names a move by its card, tier or noble tile, where a Move names a lane or a place.
from libc.stdint cimport uint32_t

from variant cimport MAX_MOVES

from splendor._engine.classic.enums cimport BUY, NOBLE, RESERVE, RESERVE_DECK
from splendor._engine.classic.gems cimport Gems
from splendor._engine.classic.moves cimport index_of, kind_of, list_moves, move_of
from splendor._engine.classic.payment cimport settles
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Seat, State, card_at, observe
from splendor._engine.seam.types cimport NO_MOVE, Move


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
