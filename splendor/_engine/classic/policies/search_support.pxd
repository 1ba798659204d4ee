# What the searches ask of this game, beyond its rules.
from libc.stdint cimport uint32_t
from libc.string cimport memset

from splendor._engine.classic.ending cimport target_reached
from splendor._engine.classic.enums cimport (
    BUY, CHOOSING_NOBLE, PASS, RESERVE, RETURN, RETURNING, TAKE,
)
from splendor._engine.classic.gems cimport GOLD, count_of, total
from splendor._engine.classic.moves cimport Actions, index_of, kind_of, move_of, open_returns
from splendor._engine.classic.policies.heuristic cimport best_action, best_noble
from splendor._engine.classic.policies.parameters cimport HeuristicParams
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Observation, Seat, State, Table
from splendor._engine.classic.turn cimport leaves_gap, play
from splendor._engine.seam.types cimport Bot, Move
from splendor._engine.support.machine cimport bit, has_bit, lowest_bit
from splendor._engine.support.rng cimport Rng

cdef enum:  # a playout's payoff is the lead in these
    POINT = 16
    CARD = 10
    TOKEN = 2


cdef inline int progress(const State* state, int index) noexcept nogil:
    cdef const Seat* seat = &state.table.seats[index]
    cdef int tokens = total(seat.tokens) + count_of(seat.tokens, GOLD)  # gold counts twice
    return POINT * seat.points + CARD * seat.cards + TOKEN * tokens


cdef inline void rank_moves(
    const Bot* bot, const Ruleset* rules, Observation seen, Move* moves, int count, Move first,
    int wanted, Rng* rng,
) noexcept nogil:
    """Put so many of the actions in front, in the heuristic's order of liking."""
    cdef uint32_t left[<int>PASS + 1]  # by kind
    cdef Move move = first
    cdef int index
    memset(left, 0, sizeof(left))
    for index in range(count):
        left[kind_of(moves[index])] |= bit(index_of(moves[index]))
    for index in range(wanted):
        if not has_bit(left[kind_of(move)], index_of(move)):
            move = best_action(
                <const HeuristicParams*>bot.params, rules, seen.table, seen.hand,
                Actions(left[<int>TAKE], left[<int>RESERVE], left[<int>BUY]), rng,
            )
        if not has_bit(left[kind_of(move)], index_of(move)):  # it does not rank short takes
            move = move_of(TAKE, lowest_bit(left[<int>TAKE]))
        left[kind_of(move)] &= ~bit(index_of(move))
        moves[index] = move


cdef inline uint32_t advance(const Ruleset* rules, State* state, Move move) noexcept nogil:
    """Play a move and what follows that needs no search. Gives the lane of any card drawn."""
    cdef Table* table = &state.table
    cdef uint32_t free = rules.hand_lanes & ~table.seats[table.seat].held
    cdef uint32_t revealed = 0
    if kind_of(move) == BUY or kind_of(move) == RESERVE:
        if leaves_gap(rules, index_of(move)):
            revealed = bit(index_of(move))
        elif kind_of(move) == RESERVE:
            revealed = free & -free
    while True:
        play(rules, state, move)
        if table.phase == CHOOSING_NOBLE:
            move = best_noble(rules, table)
        elif table.phase == RETURNING and target_reached(rules, table):
            move = move_of(RETURN, lowest_bit(open_returns(table, table.seat)))
        else:
            return revealed & (table.shown | rules.hand_lanes)
