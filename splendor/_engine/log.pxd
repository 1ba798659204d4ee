# A growing list of events. This is the only allocation in play, and only when it is logged.
from libc.stdlib cimport realloc

from splendor._engine.bots.base cimport Bot
from splendor._engine.kernel cimport Kernel
from splendor._engine.ruleset cimport Ruleset
from splendor._engine.state cimport State
from splendor._engine.tally cimport Event

cdef enum:
    LOG_STEP = 256

cdef struct Log:
    Event* events
    size_t count
    size_t capacity


cdef inline bint make_room(Log* log, size_t extra) noexcept nogil:
    cdef size_t capacity = 2 * log.count + extra
    cdef Event* events
    if log.count + extra > log.capacity:
        events = <Event*>realloc(log.events, capacity * sizeof(Event))
        if events == NULL:
            return False
        log.events, log.capacity = events, capacity
    return True


cdef inline bint play_into(
    Log* log, const Kernel* kernel, const Ruleset* rules, State* state, const Bot* bots
) noexcept nogil:
    """Play on for as long as native bots can. False means that memory ran out."""
    cdef int played = LOG_STEP
    while played == LOG_STEP:
        if not make_room(log, LOG_STEP):
            return False
        played = kernel.play_on(rules, state, bots, log.events + log.count, LOG_STEP)
        log.count += played
    return True
