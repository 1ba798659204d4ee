# A game played for training. The value head learns the position after each move by TD(lambda), and
# the policy learns how the value head ranks a few of the moves.
from libc.math cimport exp2f
from libc.stdint cimport int32_t, uint64_t

from game cimport (
    MAX_MOVES, EffectBase, Features, Ruleset, State, advance, describe_move, extract_features,
    is_over, item_blocks, list_candidates, next_to_act, observe, prepare_effects, to_move,
    write_effects,
)

from splendor.engine.bots cimport decide
from splendor.engine.drivers.playout cimport deal_one
from splendor.engine.interface.enums cimport CERTAIN, EXTERNAL, MAX_SEATS, NOTHING
from splendor.engine.interface.types cimport (
    MAX_SAMPLES, UNIT_BITS, Bot, Move, Perspective, Samples, SelfPlayOptions, Values, seat_after,
)
from splendor.engine.nn.gradient cimport CANDIDATES, Decision
from splendor.engine.nn.network cimport Network, arithmetic, evaluate, evaluate_move
from splendor.engine.nn.policy_head cimport bring_best_to, logits_from_values
from splendor.engine.support.rng cimport Rng, below

cdef enum:
    FAVOURITES = 5  # of a decision's candidates; the rest are drawn at random

# What became of the position after a move.
cdef struct Transition:
    Values expected  # by the next decision's best move
    bint followed  # whether that move was then played
    int first  # the seat of the first Features


cdef inline void record_decision(
    const Ruleset* rules, const State* state, const Move* moves, const int32_t* chances, int count,
    Decision* decision,
) noexcept nogil:
    cdef int32_t logits[CANDIDATES]
    cdef EffectBase base
    cdef float all_odds = 0
    cdef int at, block
    logits_from_values(chances, count, logits)
    prepare_effects(rules, state, &base)
    decision.count = count
    for at in range(count):
        decision.target[at] = exp2f(max(<float>logits[at] / (1 << UNIT_BITS), <float>-40))
        all_odds += decision.target[at]
        decision.moves[at] = describe_move(rules, state, moves[at])
        for block in range(item_blocks(rules)):
            write_effects(&base, decision.moves[at].effect_key, block, decision.effects[at][block])
    for at in range(count):
        decision.target[at] /= all_odds


cdef inline int rank_candidates(
    const Network* net, const Ruleset* rules, const State* state, bint full_width, Rng* rng,
    Move* moves, Values* best, Samples* samples,
) noexcept nogil:
    """Put the moves that were evaluated first, the best in front. Gives the number of all moves.

    Every other decision is recorded, and only those evaluate moves that the policy dislikes.
    """
    cdef int32_t logits[MAX_MOVES]
    cdef int32_t chances[MAX_MOVES]
    cdef int mover = to_move(state)
    cdef int count = list_candidates(rules, observe(state), moves)
    cdef bint is_recorded = count > 1 and below(rng, 2)
    cdef int width = count if full_width else min(count, CANDIDATES if is_recorded else FAVOURITES)
    cdef Decision* decision = <Decision*>samples.decisions + samples.policies
    cdef Values values
    cdef int at, other
    arithmetic().logits(
        net, rules, state, mover, moves, count, logits, &decision.features if is_recorded else NULL
    )
    best.seats[mover] = -1
    for at in range(width):
        if at < FAVOURITES:
            bring_best_to(at, moves, logits, count)
        else:
            other = at + below(rng, count - at)
            moves[at], moves[other] = moves[other], moves[at]
        values = evaluate_move(net, rules, state, mover, moves[at])
        chances[at] = values.seats[mover]
        if chances[at] > best.seats[mover]:
            best[0] = values
    for at in range(min(width, 3)):
        bring_best_to(at, moves, chances, width)
    if is_recorded:
        record_decision(rules, state, moves, chances, min(width, <int>CANDIDATES), decision)
        samples.policies += 1
    return count


cdef inline Move exploring_move(const Move* ranked, int count, Rng* rng) noexcept nogil:
    """Mostly a close runner-up; now and then any move, since the search meets those too."""
    if below(rng, 5) == 0:
        return ranked[below(rng, count)]
    return ranked[min(1 + <int>below(rng, 3) // 2, count - 1)]


cdef inline void write_targets(
    const Ruleset* rules, const Transition* transitions, int count, Values last, float td_lambda,
    float* targets,
) noexcept nogil:
    """TD(lambda), cut at a move that the learner would not have made, as in Watkins's Q(lambda)."""
    cdef float chances[MAX_SEATS]
    cdef const Transition* transition
    cdef float expected, target
    cdef int seat, index
    for seat in range(rules.players):
        chances[seat] = <float>last.seats[seat] / CERTAIN
    for index in range(count - 1, -1, -1):
        transition = &transitions[index]
        for seat in range(rules.players):
            expected = <float>transition.expected.seats[seat] / CERTAIN
            expected -= (expected - <float>1 / rules.players) / 1024  # so that a win is not put off
            chances[seat] = expected + td_lambda * transition.followed * (chances[seat] - expected)
        for seat in range(rules.players):
            target = chances[seat_after(rules.players, transition.first, seat)]
            targets[index * rules.players + seat] = target


cdef inline void self_play(
    const Ruleset* rules, const State* initial, const Bot* learner, const Bot* rivals,
    SelfPlayOptions options, uint64_t key, Samples* samples,
) noexcept nogil:
    """The learner judges every position, and moves for the seats whose rival is EXTERNAL."""
    cdef const Network* net = <const Network*>learner.network
    cdef Features* features = <Features*>samples.features + samples.values * rules.players
    cdef Transition transitions[MAX_SAMPLES]
    cdef Move moves[MAX_MOVES]
    cdef Values last
    cdef State state
    cdef Perspective view
    cdef Move move
    cdef Rng* rng
    cdef int seat, legal, count = 0
    deal_one(rules, initial, &state, key)
    while True:
        seat = to_move(&state)
        rng = &state.bot_streams[seat]
        legal = rank_candidates(net, rules, &state, options.full_width, rng, moves, &last, samples)
        move = moves[0]
        if rivals[seat].kind != EXTERNAL:
            move = decide(rules, &state, rivals)
        elif below(rng, 1000) < options.epsilon:
            move = exploring_move(moves, legal, rng)
        if count:
            transitions[count - 1].expected = last
            transitions[count - 1].followed = move == moves[0]
        if count == MAX_SAMPLES - 1:
            break
        view = Perspective(seat, advance(rules, &state, move), seat)
        if is_over(&state):
            last = evaluate(net, rules, &state, view)
            break
        if below(rng, 3) == 0:  # the search also evaluates a position with the new card face up
            view.revealed = 0
        extract_features(rules, &state, view, features + count * rules.players, NOTHING)
        transitions[count].first = next_to_act(rules, &state)
        count += 1
    write_targets(
        rules, transitions, count, last, options.td_lambda,
        samples.targets + samples.values * rules.players,
    )
    samples.values += count
