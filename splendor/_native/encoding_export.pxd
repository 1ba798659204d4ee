# The part of an Encoding that every game's engine gives by the same names.
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from game cimport MAX_MOVES, Ruleset, State, code_of, list_moves, observe, play

from splendor._engine.seam.table cimport RulesIn, StateIn, StateOut
from splendor._engine.seam.types cimport Move
from splendor._engine.support.machine cimport prepare_bit_table
from splendor._native.encoding cimport Encoding


cdef inline void mark_legal(
    RulesIn rules, StateIn state, const uint16_t* actions, uint8_t* mask
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int index
    for index in range(list_moves(<const Ruleset*>rules, observe(<const State*>state), moves)):
        mask[actions[moves[index]]] = True


cdef inline void play_entry(RulesIn rules, StateOut state, Move move) noexcept nogil:
    play(<const Ruleset*>rules, <State*>state, move)


cdef inline uint32_t code_entry(RulesIn rules, StateIn state, Move move) noexcept nogil:
    return code_of(<const Ruleset*>rules, <const State*>state, move)


cdef inline object export(Encoding* encoding):
    """In a capsule. The caller has set `observe`."""
    prepare_bit_table()
    encoding.mark_legal = mark_legal
    encoding.play = play_entry
    encoding.code_of = code_entry
    return PyCapsule_New(encoding, "splendor.encoding", NULL)
