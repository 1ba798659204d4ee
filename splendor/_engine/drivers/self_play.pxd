# A game played for training: the position after each move, with the chances to learn for it.
from libc.stdint cimport uint64_t

from game cimport (
    Features, Ruleset, State, deal, extract_features, is_over, next_to_act, observe, to_move,
)

from splendor._engine.bots.choose cimport decide
from splendor._engine.bots.expert cimport search_all_moves
from splendor._engine.seam.enums cimport CERTAIN, EXTERNAL, MAX_SEATS
from splendor._engine.seam.types cimport (
    MAX_SAMPLES, Bot, Move, Perspective, SelfPlayOptions, Values, seat_after,
)
from splendor._engine.search.tree cimport Edge, Tree, best_move_edge, step, terminal_values
from splendor._engine.support.rng cimport Rng, below

# What became of the position after a move.
cdef struct Transition:
    Values expected  # by the search that came next
    bint followed  # whether the move that it found was then played
    int first  # the seat of the first Features


cdef inline Move exploring_move(Tree* tree, Rng* rng) noexcept nogil:
    """Mostly a close runner-up; now and then any move, since the search meets those too."""
    cdef Edge* edge = best_move_edge(tree, tree.nodes)
    if below(rng, 5) == 0:
        return tree.edges[below(rng, tree.nodes[0].edges)].move
    while True:
        edge.value.seats[tree.viewer] = -CERTAIN
        edge = best_move_edge(tree, tree.nodes)
        if below(rng, 2):
            return edge.move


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
            expected = min(max(expected, <float>0), <float>1)
            chances[seat] = expected + td_lambda * transition.followed * (chances[seat] - expected)
        for seat in range(rules.players):
            target = chances[seat_after(rules.players, transition.first, seat)]
            targets[index * rules.players + seat] = target


cdef inline int self_play(
    const Ruleset* rules, const State* initial, const Bot* learner, const Bot* rivals,
    SelfPlayOptions options, uint64_t key, Features* by_seat, float* targets,
) noexcept nogil:
    """The learner judges every position, and moves for the seats whose rival is EXTERNAL."""
    cdef Transition transitions[MAX_SAMPLES]
    cdef Values last
    cdef State state
    cdef Perspective view
    cdef Tree tree
    cdef Move best, move
    cdef Rng* rng
    cdef int seat, count = 0
    deal(rules, initial, &state, key)
    while True:
        seat = to_move(&state)
        rng = &state.bot_streams[seat]
        tree = search_all_moves(learner, rules, observe(&state), rng)
        last = tree.nodes[0].value
        move = best = best_move_edge(&tree, tree.nodes).move
        if rivals[seat].kind != EXTERNAL:
            move = decide(rules, &state, rivals)
        elif below(rng, 1000) < options.epsilon:
            move = exploring_move(&tree, rng)
        if count:
            transitions[count - 1].expected, transitions[count - 1].followed = last, move == best
        if count == MAX_SAMPLES:
            break
        view = Perspective(seat, step(rules, &state, move), seat)
        if is_over(&state):
            terminal_values(rules, &state, &last)
            break
        if below(rng, 4) == 0:  # the search also evaluates a position with the new card face up
            view.revealed = 0
        extract_features(rules, &state, view, by_seat + count * rules.players)
        transitions[count].first = next_to_act(rules, &state)
        count += 1
    write_targets(rules, transitions, count, last, options.td_lambda, targets)
    return count
