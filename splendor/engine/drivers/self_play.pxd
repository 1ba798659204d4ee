# A game played for training, by expert iteration (Anthony et al., 2017). At each decision the best
# few moves, called siblings, are searched equally far. The policy learns how the search ranks them.
# The value head learns the searched value of the position after each, corrected by what later
# searches of the game found, as in Q(lambda) (Harutyunyan et al., 2016).
from libc.math cimport exp2f
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from game cimport (
    MAX_MOVES, Ruleset, State, advance, copy_state, determinize, gather_unseen, is_over,
    list_candidates, observe, to_move,
)

from splendor.engine.bots cimport decide
from splendor.engine.drivers.playout cimport deal_one
from splendor.engine.interface.enums cimport CERTAIN, EXTERNAL
from splendor.engine.interface.types cimport (
    CANDIDATES, MAX_DECISIONS, SIBLINGS, UNIT_BITS, Bot, Decision, Move, Perspective,
    SelfPlayOptions,
)
from splendor.engine.nn.network cimport Network
from splendor.engine.nn.policy_head cimport bring_best_to, logits_from_values, score_moves, spread
from splendor.engine.search.means cimport Means, means_add, means_of, means_sub, scaled
from splendor.engine.search.tree cimport (
    Edge, Node, Tree, evaluate_leaf, new_node, simulate, try_next_move,
)
from splendor.engine.support.machine cimport bit
from splendor.engine.support.rng cimport Rng, below, branch, next_word

cdef enum:
    FAVOURITES = 8  # of a decision's candidates; the rest are drawn at random

cdef struct Step:  # one decision of the game
    Means best  # the value of its best move
    Means played  # and of the move that was made
    bint is_judged  # whether that move was a sibling, and so has a value
    int mover


cdef inline Node* evaluate_candidates(Tree* tree, const State* world, Rng* rng) noexcept nogil:
    """The root, with the policy's favourites and some other moves."""
    cdef Move moves[MAX_MOVES]
    cdef int32_t logits[MAX_MOVES]
    cdef int count = list_candidates(tree.rules, observe(world), moves)
    cdef int at, other, width = min(count, <int>CANDIDATES)
    cdef State after
    cdef Node* root
    score_moves(tree.bot, tree.rules, world, tree.viewer, moves, count, logits)
    for at in range(width):
        if at < FAVOURITES:
            bring_best_to(at, moves, logits, count)
        else:
            other = at + below(rng, count - at)
            moves[at], moves[other] = moves[other], moves[at]
            logits[at], logits[other] = logits[other], logits[at]
    root = new_node(tree, tree.viewer, moves, logits, width)
    while root.tried < root.count:
        copy_state(tree.rules, world, &after)
        try_next_move(tree, root, &after)
    root.own = root.edges[0].afterstate
    return root


cdef inline int pick_siblings(const Tree* tree, Rng* rng) noexcept nogil:
    """Put in front the moves that both heads like best. Now and then the last is any other."""
    cdef Node* root = tree.nodes
    cdef float trust = tree.bot.search.policy_weight * spread(root.own.seats[root.mover])
    cdef int place, at, choice = 0, count = min(<int>root.count, <int>SIBLINGS)
    cdef float best, merit
    for place in range(count):
        best = -1e30
        for at in range(place, root.count):
            merit = root.edges[at].value.seats[root.mover] - trust * root.edges[at].gap
            if merit > best:
                best, choice = merit, at
        if place == SIBLINGS - 1 and below(rng, 4) == 0:
            choice = place + below(rng, root.count - place)
        root.edges[place], root.edges[choice] = root.edges[choice], root.edges[place]
    return count


cdef inline void search_siblings(
    Tree* tree, const State* unseen, uint64_t key, int siblings
) noexcept nogil:
    """All meet the same cards and get the same effort, so that their values can be compared.

    The other candidates are taken to be misjudged as the siblings were on average.
    """
    cdef Node* root = tree.nodes
    cdef Means change = means_of(0)
    cdef Edge* edge
    cdef int at
    tree.spent = 0
    for at in range(siblings):
        edge = &root.edges[at]
        edge.most_outcomes = min(<int>edge.most_outcomes, 1)
        while tree.spent < tree.bot.budget * (at + 1) // SIBLINGS:
            simulate(tree, unseen, key, edge)
        change = means_add(change, means_sub(edge.value, edge.afterstate))
    for at in range(siblings, root.count):
        root.edges[at].value = means_add(root.edges[at].value, scaled(change, <float>1 / siblings))


cdef inline void record_policy(const Node* root, Decision* decision) noexcept nogil:
    cdef int32_t logits[CANDIDATES]
    cdef float all_odds = 0
    cdef int at
    decision.count = root.count
    for at in range(root.count):
        decision.moves[at] = root.edges[at].move
        logits[at] = <int32_t>(root.edges[at].value.seats[root.mover] * CERTAIN)
    logits_from_values(logits, root.count, logits)
    for at in range(root.count):
        decision.policy[at] = exp2f(max(<float>logits[at] / (1 << UNIT_BITS), <float>-40))
        all_odds += decision.policy[at]
    for at in range(root.count):
        decision.policy[at] /= all_odds


cdef inline void add_value(Decision* decision, int at, int players, Means value) noexcept nogil:
    cdef int seat
    for seat in range(players):
        decision.values[at][seat] += value.seats[seat]


cdef inline void record_siblings(
    const Tree* tree, int siblings, float luck_kept, Decision* decision
) noexcept nogil:
    """With the new card face down, a target that is cleared of all luck would never correct the
    network's idea of the average card, against which that luck is measured."""
    cdef const Node* child
    cdef Means luck
    cdef int at
    for at in range(siblings):
        if tree.nodes[0].edges[at].nodes:  # or else the game is over
            child = &tree.nodes[tree.nodes[0].edges[at].nodes]
            luck = scaled(child.luck, 0 if decision.face_up else 1 - luck_kept)
            add_value(decision, at, tree.rules.players, means_sub(child.value, luck))
            decision.siblings |= bit(at)


cdef inline void correct_targets(
    int players, const Step* steps, int count, Means ahead, float td_lambda, Decision* decisions
) noexcept nogil:
    """Siblings share the correction that the rest of the game gives for the one that was played."""
    cdef const Step* step
    cdef Means change
    cdef int index, at
    for index in reversed(range(count)):
        step = &steps[index]
        change = scaled(means_sub(ahead, step.played), step.is_judged)
        for at in range(SIBLINGS):
            add_value(&decisions[index], at, players, change)
        ahead = means_add(step.best, scaled(change, td_lambda))
        decisions[index].outlook = min(max(ahead.seats[step.mover], <float>0), <float>1)
        # A lead shrinks a little with each decision, so that a win is not put off.
        ahead = means_add(scaled(ahead, 0.999), means_of(<float>0.001 / players))


cdef inline int self_play(
    const Ruleset* rules, const State* initial, const Bot* learner, const Bot* rivals,
    SelfPlayOptions options, uint64_t deal, Decision* decisions,
) noexcept nogil:
    """The learner judges every position, and moves for the seats whose rival is EXTERNAL.

    Without a search there is nothing to learn of a move that is not played. Gives the number of
    decisions.
    """
    cdef Step steps[MAX_DECISIONS]
    cdef Tree tree = Tree(learner, rules, 0, 0, 0, <Node*>learner.workspace)
    cdef State state, unseen, world
    cdef Decision* decision
    cdef Node* root
    cdef Step* step
    cdef Move move
    cdef Rng* rng
    cdef uint64_t key
    cdef int seat, siblings, at, best, count = 0
    deal_one(rules, initial, &state, deal)
    while count < MAX_DECISIONS and not is_over(&state):
        seat, step, decision = to_move(&state), &steps[count], &decisions[count]
        tree.viewer, tree.node_count, rng = seat, 0, &state.bot_streams[seat]
        key = next_word(rng)
        memset(decision, 0, sizeof(Decision))
        decision.deal, decision.number, decision.is_searched = deal, count, options.searches
        decision.guess = branch(key, 0)  # as `simulate` will take it
        decision.face_up = below(rng, 3) == 0  # the search evaluates such positions too
        decision.price_scale = (<const Network*>learner.network).price_scale
        gather_unseen(rules, observe(&state), seat, &unseen)
        determinize(rules, &unseen, seat, decision.guess, &world)
        root = evaluate_candidates(&tree, &world, rng)
        siblings = pick_siblings(&tree, rng)
        if options.searches:
            search_siblings(&tree, &unseen, key, siblings)
            record_siblings(&tree, siblings, options.luck_kept, decision)
        record_policy(root, decision)
        best = 0
        for at in range(siblings):
            if root.edges[at].value.seats[seat] > root.edges[best].value.seats[seat]:
                best = at
        move = root.edges[below(rng, siblings) if below(rng, 1000) < options.epsilon else best].move
        if rivals[seat].kind != EXTERNAL:
            move = decide(rules, &state, rivals)
        advance(rules, &state, move)
        step[0] = Step(root.edges[best].value, root.edges[best].value, False, seat)
        decision.played, count = move, count + 1
        for at in range(siblings):
            if root.edges[at].move == move:
                step.played, step.is_judged = root.edges[at].value, True
                if not options.searches and not is_over(&state):
                    add_value(decision, at, rules.players, step.played)
                    decision.siblings = bit(at)
    correct_targets(
        rules.players, steps, count, evaluate_leaf(&tree, &state, Perspective(tree.viewer, 0, 0)),
        options.td_lambda, decisions,
    )
    return count
