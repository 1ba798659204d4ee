# The summary of a finished game. Python reads it as a NumPy record with the innermost names.
from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from variant cimport POST_LANES, MoreSeat, StepCounts

from splendor._engine.classic.enums cimport AVENGERS_TILE, TIME_TOKEN
from splendor._engine.classic.results cimport Result, summarise as classic_summarise
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Seat, State, has_power
from splendor._engine.seam.enums cimport MAX_SEATS
from splendor._engine.support.machine cimport count_bits

cdef struct ModuleResult:
    Result base
    StepCounts counts
    uint16_t tags
    uint8_t posts
    uint8_t qualified  # it has the target, a city, or all that Marvel asks
    uint8_t avengers
    uint8_t time_token


cdef inline void summarise(
    const Ruleset* rules, const State* state, ModuleResult* rows
) noexcept nogil:
    cdef Result base[MAX_SEATS]
    cdef const Seat* seat
    cdef const MoreSeat* more
    cdef int index
    memset(base, 0, sizeof(base))
    memset(rows, 0, rules.players * sizeof(ModuleResult))
    classic_summarise(rules, state, base)
    for index in range(rules.players):
        seat = &state.table.seats[index]
        more = &state.table.more.seats[index]
        rows[index].base = base[index]
        rows[index].counts = more.counts
        rows[index].tags = more.tags
        rows[index].posts = count_bits(more.goals & POST_LANES)
        rows[index].qualified = seat.need <= 0
        rows[index].avengers = has_power(seat, AVENGERS_TILE)
        rows[index].time_token = has_power(seat, TIME_TOKEN)
