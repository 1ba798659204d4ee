"""The base game, for the environments."""
from libc.stdint cimport uint8_t

from game cimport Ruleset, State, observe_as

from splendor._engine.seam.table cimport RulesIn, StateIn
from splendor._native.classic_observation cimport put_observation
from splendor._native.encoding cimport Encoding
from splendor._native.encoding_export cimport export


cdef uint8_t* observe(
    RulesIn rules, StateIn state, int seat, const uint8_t* rows, uint8_t* out
) noexcept nogil:
    return put_observation(
        out, <const Ruleset*>rules, rows, observe_as(<const State*>state, seat), seat
    )


cdef Encoding encoding
encoding.observe = observe
capsule = export(&encoding)
