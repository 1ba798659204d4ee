# What the drivers and the searches read of a state.
from libc.string cimport memcpy

from splendor._engine.classic.ending cimport winners
from splendor._engine.classic.enums cimport ACTING, OVER
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport CardLanes, Observation, State
from splendor._engine.seam.enums cimport MAX_SEATS
from splendor._engine.seam.types cimport twelfths


cdef inline int to_move(const State* state) noexcept nogil:
    return state.table.seat


cdef inline int round_of(const State* state) noexcept nogil:
    return state.table.round


cdef inline bint is_over(const State* state) noexcept nogil:
    return state.table.phase == OVER


cdef inline bint is_main_action(Observation seen) noexcept nogil:
    """As against a decision that follows from one."""
    return seen.table.phase == ACTING


cdef inline int observer(Observation seen) noexcept nogil:
    return seen.table.seat


cdef inline Observation observe_as(const State* state, int seat) noexcept nogil:
    return Observation(&state.table, &state.hands[seat])


cdef inline int share(const Ruleset* rules, const State* state, int seat) noexcept nogil:
    """The seat's twelfths of the win, as the game stands."""
    return twelfths(winners(rules, &state.table), seat)


cdef inline void copy_state(const Ruleset* rules, const State* state, State* copy) noexcept nogil:
    """In two parts, since glibc copies over 2 KB by an instruction that is slow to start."""
    memcpy(copy, state, sizeof(State) - sizeof(state.hands))
    memcpy(copy.hands, state.hands, rules.players * sizeof(CardLanes))
