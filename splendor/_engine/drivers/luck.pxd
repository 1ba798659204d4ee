# What chance did for each seat in a game: at each chance event, the network's value with the real
# outcome, less its mean over the outcomes that could have come. That has a mean of zero whatever
# the network's faults, as in AIVAT (Burch et al., 2018).
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from game cimport (
    Event, Ruleset, State, copy_state, count_outcomes, deal, fix_outcome, logged_move, replay,
    to_move,
)

from splendor._engine.nn.network cimport Network, evaluate
from splendor._engine.seam.enums cimport MAX_SEATS
from splendor._engine.seam.types cimport NO_MOVE, Move, Perspective, Values
from splendor._engine.support.rng cimport LUCK_STREAM, branch

cdef enum:
    OTHER_DEALS = 48  # fresh deals, which stand in for the mean over all


cdef inline void add_values(Values values, double weight, double* luck) noexcept nogil:
    cdef int seat
    for seat in range(MAX_SEATS):
        luck[seat] += weight * values.seats[seat]


cdef inline void measure_luck(
    const Network* net, const Ruleset* rules, const State* initial, uint64_t key,
    const Event* events, size_t count, int32_t* by_seat,
) noexcept nogil:
    """Out of CERTAIN, for the game of that key and log."""
    cdef double luck[MAX_SEATS]
    cdef Perspective view = Perspective(0, 0, 0)
    cdef State state, other
    cdef Move move
    cdef size_t index
    cdef int outcome, outcomes
    memset(luck, 0, sizeof(luck))
    for outcome in range(OTHER_DEALS):
        deal(rules, initial, &state, branch(branch(key, LUCK_STREAM), outcome))
        add_values(evaluate(net, rules, &state, view), -1.0 / OTHER_DEALS, luck)
    deal(rules, initial, &state, key)
    add_values(evaluate(net, rules, &state, view), 1, luck)
    for index in range(count):
        move = logged_move(&events[index])
        if move == NO_MOVE:
            continue
        outcomes, view.viewer = count_outcomes(rules, &state, move), to_move(&state)
        for outcome in range(outcomes):
            copy_state(rules, &state, &other)
            fix_outcome(rules, &other, move, outcome)
            replay(rules, &other, &events[index])
            add_values(evaluate(net, rules, &other, view), -1.0 / outcomes, luck)
        replay(rules, &state, &events[index])
        if outcomes:
            add_values(evaluate(net, rules, &state, view), 1, luck)
    for outcome in range(rules.players):
        by_seat[outcome] = <int32_t>luck[outcome]
