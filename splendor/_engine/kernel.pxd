# The entry points that are compiled once for each kind of CPU, in splendor/_kernels.
from libc.stdint cimport uint8_t, uint64_t

from splendor._engine.bots.base cimport Bot
from splendor._engine.moves cimport Move
from splendor._engine.ruleset cimport Ruleset
from splendor._engine.state cimport State
from splendor._engine.tally cimport Event, Result

cdef enum:
    IN_STEP = 64  # games that a batch plays side by side, in States that its caller provides

cdef struct Kernel:
    Move (*decide)(const Ruleset*, State*, const Bot*) noexcept nogil
    int (*play_on)(const Ruleset*, State*, const Bot*, Event*, int) noexcept nogil
    void (*try_move)(
        const Ruleset*, const State*, const Bot*, Move, uint64_t, uint64_t, int, uint8_t*
    ) noexcept nogil
    void (*play_batch)(
        const Ruleset*, const State*, const Bot*, uint64_t, uint64_t, int, State*, Result*
    ) noexcept nogil
