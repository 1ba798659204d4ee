cimport cython

from splendor._engine.seam.table cimport GameTable


cdef void insist(bint condition, str what) except *


@cython.final
cdef class Buffer:
    cdef bytes memory
    cdef void* data
    cdef size_t size


cdef Buffer blank_buffer(size_t size)


@cython.final
cdef class Engine:
    cdef const GameTable* table


@cython.final
cdef class Ruleset:
    cdef readonly Engine engine
    cdef readonly int players
    cdef Buffer rules
    cdef Buffer initial
    cdef tuple moves
