# A code names a move by its card, deck or tile, where a Move names a lane or a place.
from libc.stdint cimport uint32_t

from variant cimport FIRST_CITY, MAX_MOVES

from splendor._engine.classic.codes cimport code_of as classic_code_of
from splendor._engine.classic.enums cimport BUY
from splendor._engine.classic.gems cimport Gems
from splendor._engine.classic.moves cimport index_of, kind_of, move_of
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Seat, State, card_in, observe
from splendor._engine.modules.enums cimport CITY, FREE, LIFT, PLACE, REMOVE, RESERVE_NOBLE
from splendor._engine.modules.moves cimport list_moves
from splendor._engine.modules.payment cimport is_a_payment
from splendor._engine.seam.types cimport NO_MOVE, Move


cdef inline bint names_market_lane(int kind) noexcept nogil:
    return kind == FREE or kind == PLACE or kind == LIFT or kind == REMOVE


cdef inline uint32_t code_of(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    cdef int kind = kind_of(move)
    if names_market_lane(kind):
        return move_of(kind, card_in(&state.table.market, index_of(move)))
    if kind == RESERVE_NOBLE:
        return move_of(kind, state.table.noble_tile[index_of(move)])
    if kind == CITY:
        return move_of(kind, state.table.more.city[index_of(move) - FIRST_CITY])
    return classic_code_of(rules, state, move)


cdef inline Move legal_move(
    const Ruleset* rules, const State* state, uint32_t code, const Gems* payment
) noexcept nogil:
    """The move of that code, or NO_MOVE if it or its payment, which may be null, is illegal."""
    cdef Move moves[MAX_MOVES]
    cdef const Seat* seat = &state.table.seats[state.table.seat]
    cdef int index
    for index in range(list_moves(rules, observe(state), moves)):
        if code_of(rules, state, moves[index]) != code:
            continue
        if kind_of(code) == BUY and payment:
            if not is_a_payment(seat, rules.cards[index_of(code)].cost, payment[0]):
                return NO_MOVE
        return moves[index]
    return NO_MOVE
