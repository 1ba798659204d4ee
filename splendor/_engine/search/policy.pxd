# A bot is a function of what its seat observes and of its own random stream.
from game cimport Observation, Ruleset, heuristic_move

from splendor._engine.seam.types cimport Bot, Move
from splendor._engine.support.machine cimport out_of_line
from splendor._engine.support.rng cimport Rng

ctypedef Move (*Policy)(const Bot*, const Ruleset*, Observation, Rng*) noexcept nogil


cdef inline Move heuristic_policy(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    return (<Policy>out_of_line(<void*>heuristic_move))(bot, rules, seen, rng)
