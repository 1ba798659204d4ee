# The entry points that are compiled once for each kind of CPU, in splendor/_kernels.
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from splendor._engine.bots.base cimport Bot
from splendor._engine.learned.gradient cimport Model
from splendor._engine.learned.outlook cimport Outlook
from splendor._engine.learned.practice cimport Drill
from splendor._engine.moves cimport Move
from splendor._engine.rng cimport Rng
from splendor._engine.ruleset cimport Ruleset
from splendor._engine.state cimport Rack, State, Table
from splendor._engine.tally cimport Event, Result

cdef enum:
    # Games that a batch plays side by side, in States that its caller provides. It is the number
    # of bits in batch.Games.
    IN_STEP = 64

cdef struct Kernel:
    Move (*decide)(const Ruleset*, State*, const Bot*) noexcept nogil
    int (*play_on)(const Ruleset*, State*, const Bot*, Event*, int) noexcept nogil
    void (*try_move)(
        const Ruleset*, const State*, const Bot*, Move, uint64_t, uint64_t, int, uint8_t*
    ) noexcept nogil
    void (*play_batch)(
        const Ruleset*, const State*, const Bot*, uint64_t, uint64_t, int, State*, Result*
    ) noexcept nogil
    void (*foresee)(
        const Bot*, const Ruleset*, const Table*, const Rack*, Rng*, int32_t*
    ) noexcept nogil
    int (*practise)(
        const Ruleset*, const State*, const Bot*, const Bot*, Drill, uint64_t, Outlook*, float*
    ) noexcept nogil
    double (*learn)(
        const Model*, const Outlook*, int, const float*, const uint32_t*, int, Model*
    ) noexcept nogil
