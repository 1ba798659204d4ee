cimport cython

from splendor._core.engine cimport Buffer, Engine, Ruleset
from splendor._core.log cimport Log


@cython.final
cdef class Position:
    cdef Ruleset ruleset
    cdef Engine engine
    cdef const void* rules
    cdef Buffer state
    cdef Log log
    cdef public object start  # the position that the game began from, or None for a deal
    cdef bytes script  # memory that the state points into, such as a record's draws, or None

    cdef void begin_log(self) except *
    cdef Buffer copy_of_state(self)
    cpdef Position copy(self)
