# What each game's bindings may use of the boundary.
cimport cython
from libc.stdlib cimport realloc

from splendor.engine.interface.table cimport GameTable
from splendor.engine.interface.types cimport Bot

include "engine/interface/enums.pxd"  # included, so that Python gets them from this module


cdef void require(bint condition, str what) except *


@cython.final
cdef class Buffer:
    cdef bytes memory
    cdef void* data
    cdef size_t size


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


@cython.final
cdef class Flag:
    cdef readonly int is_set


@cython.final
cdef class Lineup:
    cdef Bot bots[MAX_PLAYERS]
    cdef Engine engine
    cdef bint has_external
    cdef list kept_alive

    cdef void fill(self, Bot* bot, dict fields, Flag cancelled) except *
    cdef void* keep(self, object buffer, size_t size) except NULL
    cdef const Bot* seated(self, Ruleset rules) except NULL
    cdef const Bot* native(self, Ruleset rules) except NULL


# A growing list of events. This is the only allocation in play, and only when it is logged.
cdef struct Log:
    size_t event_bytes
    char* events
    size_t count
    size_t capacity


cdef inline char* log_end(const Log* log) noexcept nogil:
    return log.events + log.count * log.event_bytes


cdef inline int make_room(Log* log, size_t extra) except -1 nogil:
    cdef size_t capacity = 2 * log.count + extra
    cdef char* events
    if log.count + extra > log.capacity:
        events = <char*>realloc(log.events, capacity * log.event_bytes)
        if events == NULL:
            with gil:
                raise MemoryError
        log.events, log.capacity = events, capacity
    return 0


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
