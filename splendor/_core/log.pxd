# A growing list of events. This is the only allocation in play, and only when it is logged.
from libc.stdlib cimport realloc

from splendor._engine.seam.table cimport GameTable
from splendor._engine.seam.types cimport Bot

cdef enum:
    LOG_STEP = 256

cdef struct Log:
    size_t event_bytes
    char* events
    size_t count
    size_t capacity


cdef inline char* log_end(const Log* log) noexcept nogil:
    return log.events + log.count * log.event_bytes


cdef inline bytes log_bytes(const Log* log):
    return log.events[:log.count * log.event_bytes]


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


cdef inline int log_deal(
    Log* log, const GameTable* table, const void* rules, const void* state
) except -1 nogil:
    make_room(log, table.sizes.opening_events)
    log.count += table.log_opening(rules, state, log_end(log))
    return 0


cdef inline int play_into(
    Log* log, const GameTable* table, const void* rules, void* state, const Bot* bots
) except -1 nogil:
    """Play on for as long as native bots can."""
    cdef int played = LOG_STEP
    while played == LOG_STEP:
        make_room(log, LOG_STEP)
        played = table.play_on(rules, state, bots, log_end(log), LOG_STEP)
        log.count += played
    return 0
