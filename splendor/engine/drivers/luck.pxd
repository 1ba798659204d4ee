# What chance did for each seat in a game: at each chance event, the network's value with the real
# outcome, less its mean over the outcomes that could have come. That has a mean of zero whatever
# the network's faults, as in AIVAT (Burch et al., 2018).
#
# The value one move later tells more, but costs five times as much. So its gain on the plain value
# is averaged over a few outcomes, which are picked at random and leave the mean at zero.
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from game cimport (
    MAX_MOVES, MAX_SEATS, Event, Ruleset, State, copy_state, count_outcomes, fix_outcome, is_over,
    list_candidates, logged_move, observe, replay, to_move,
)

from splendor.engine.drivers.playout cimport deal_one
from splendor.engine.interface.types cimport (
    CHANNELS, NO_MOVE, PART_UNITS, Move, Perspective, Values,
)
from splendor.engine.nn.network cimport Network, arithmetic, evaluate, evaluate_move
from splendor.engine.nn.policy_head cimport bring_best_to
from splendor.engine.support.rng cimport LUCK_STREAM, Rng, below, branch

cdef enum:
    OTHER_DEALS = 48  # fresh deals, which stand in for the mean over all
    LOOKED_AHEAD = 8  # of the outcomes of one event
    MOVES_TRIED = 3


cdef inline void add_values(Values values, double weight, double* luck) noexcept nogil:
    cdef int seat
    for seat in range(MAX_SEATS):
        luck[seat] += weight * values.seats[seat]


cdef inline bint has_policy(const Network* net) noexcept nogil:
    """Weights of version 1 read as zeros there."""
    cdef int at, bits = 0
    for at in range(PART_UNITS * CHANNELS):
        bits |= net.item_head[at]
    return bits != 0


cdef inline Values value_after_best_move(
    const Network* net, const Ruleset* rules, const State* state, int viewer
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int32_t logits[MAX_MOVES]
    cdef int mover = to_move(state)
    cdef int at, count = list_candidates(rules, observe(state), moves)
    cdef Values best, values
    arithmetic().logits(net, rules, state, mover, moves, count, logits)
    for at in range(min(count, <int>MOVES_TRIED)):
        bring_best_to(at, moves, logits, count)
        values = evaluate_move(net, rules, state, viewer, moves[at])
        if at == 0 or values.seats[mover] > best.seats[mover]:
            best = values
    return best


# noinline
cdef inline void add_outcome(
    const Network* net, const Ruleset* rules, const State* state, int viewer, double weight,
    double weight_of_gain, double* luck,
) noexcept nogil:
    if weight_of_gain and not is_over(state):
        add_values(value_after_best_move(net, rules, state, viewer), weight_of_gain, luck)
        weight -= weight_of_gain
    add_values(evaluate(net, rules, state, Perspective(viewer, 0, 0)), weight, luck)


cdef inline void measure_luck(
    const Network* net, const Ruleset* rules, const State* initial, uint64_t key,
    const Event* events, size_t count, int32_t* by_seat,
) noexcept nogil:
    """Out of CERTAIN, for the game of that key and log."""
    cdef double luck[MAX_SEATS]
    cdef Rng rng = branch(branch(key, LUCK_STREAM), OTHER_DEALS)
    cdef State state, other
    cdef Move move
    cdef size_t index
    cdef int outcome, outcomes, viewer, first, few
    cdef double gain, looks_ahead = has_policy(net)
    memset(luck, 0, sizeof(luck))
    for outcome in range(OTHER_DEALS):
        deal_one(rules, initial, &state, branch(branch(key, LUCK_STREAM), outcome))
        add_outcome(net, rules, &state, 0, -1.0 / OTHER_DEALS, 0, luck)
    deal_one(rules, initial, &state, key)
    add_outcome(net, rules, &state, 0, 1, 0, luck)
    for index in range(count):
        move = logged_move(&events[index])
        if move == NO_MOVE:
            continue
        outcomes, viewer = count_outcomes(rules, &state, move), to_move(&state)
        first, few = below(&rng, max(outcomes, 1)), min(outcomes, <int>LOOKED_AHEAD)
        for outcome in range(outcomes):
            copy_state(rules, &state, &other)
            fix_outcome(rules, &other, move, outcome)
            replay(rules, &other, &events[index])
            gain = -looks_ahead / few if (first + outcome) % outcomes < few else 0
            add_outcome(net, rules, &other, viewer, -1.0 / outcomes, gain, luck)
        replay(rules, &state, &events[index])
        if outcomes:
            add_outcome(net, rules, &state, viewer, 1, looks_ahead, luck)
    for outcome in range(rules.players):
        by_seat[outcome] = <int32_t>luck[outcome]
