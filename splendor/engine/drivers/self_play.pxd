# A game played for training, by expert iteration (Anthony et al., 2017). At each decision the best
# few moves, called siblings, are searched equally far. The policy learns how the search ranks them.
# The value head learns the searched value of the position after each, corrected by what later
# searches of the game found, as in Q(lambda) (Harutyunyan et al., 2016).
from libc.math cimport exp2f
from libc.stdint cimport int32_t, uint32_t, uint64_t

from game cimport (
    MAX_MOVES, EffectBase, Features, Ruleset, State, advance, copy_state, describe_move,
    determinize, extract_features, gather_unseen, is_over, item_blocks, list_candidates,
    next_to_act, observe, prepare_effects, to_move, write_effects,
)

from splendor.engine.bots cimport decide
from splendor.engine.drivers.playout cimport deal_one
from splendor.engine.interface.enums cimport CERTAIN, EXTERNAL, NOTHING
from splendor.engine.interface.types cimport (
    MAX_DECISIONS, SIBLINGS, UNIT_BITS, Bot, Move, Perspective, Samples, SelfPlayOptions, Tag,
    seat_after,
)
from splendor.engine.nn.gradient cimport CANDIDATES, Decision
from splendor.engine.nn.network cimport Network, arithmetic
from splendor.engine.nn.policy_head cimport bring_best_to, logits_from_values, score_moves, spread
from splendor.engine.search.means cimport Means, means_add, means_of, means_sub, scaled
from splendor.engine.search.tree cimport (
    Edge, Node, Tree, evaluate_leaf, new_node, simulate, try_next_move,
)
from splendor.engine.support.rng cimport Rng, below, branch, next_word

cdef enum:
    FAVOURITES = 6  # of a decision's candidates; the rest are drawn at random

cdef struct Step:  # one decision of the game
    Means best  # the value of its best move
    Means played  # and of the move that was made
    bint is_judged  # whether that move was a sibling, and so has a value
    size_t first_sample


cdef inline Node* evaluate_candidates(
    Tree* tree, const State* world, int most, Rng* rng, Features* seen
) noexcept nogil:
    """The root, with the policy's favourites and some other moves."""
    cdef Move moves[MAX_MOVES]
    cdef int32_t logits[MAX_MOVES]
    cdef int count = list_candidates(tree.rules, observe(world), moves)
    cdef int at, other, width = min(count, most)
    cdef State after
    cdef Node* root
    arithmetic().logits(
        tree.bot.network, tree.rules, world, tree.viewer, moves, count, logits, seen
    )
    if not tree.bot.has_policy:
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


cdef inline void record_decision(
    const Tree* tree, const State* state, Decision* decision
) noexcept nogil:
    cdef const Node* root = tree.nodes
    cdef int32_t logits[CANDIDATES]
    cdef EffectBase base
    cdef float all_odds = 0
    cdef int at, block
    decision.count = root.count
    for at in range(decision.count):
        logits[at] = <int32_t>(root.edges[at].value.seats[root.mover] * CERTAIN)
    logits_from_values(logits, decision.count, logits)
    prepare_effects(tree.rules, state, &base)
    for at in range(decision.count):
        decision.target[at] = exp2f(max(<float>logits[at] / (1 << UNIT_BITS), <float>-40))
        all_odds += decision.target[at]
        decision.moves[at] = describe_move(tree.rules, state, root.edges[at].move)
        for block in range(item_blocks(tree.rules)):
            write_effects(&base, decision.moves[at].effect_key, block, decision.effects[at][block])
    for at in range(decision.count):
        decision.target[at] /= all_odds


cdef inline void record_position(
    const Tree* tree, const State* state, uint32_t revealed, Means value, Samples* samples
) noexcept nogil:
    cdef int order, players = tree.rules.players, first = next_to_act(tree.rules, state)
    cdef size_t row = samples.values * players
    extract_features(
        tree.rules, state, Perspective(tree.viewer, revealed, tree.viewer),
        (<const Network*>tree.bot.network).price_scale, <Features*>samples.features + row, NOTHING,
    )
    for order in range(players):
        samples.targets[row + order] = value.seats[seat_after(players, first, order)]
    samples.tags[samples.values] = Tag(0, first)
    samples.values += 1


cdef inline void record_siblings(
    const Tree* tree, const State* world, int siblings, bint face_up, float luck_kept,
    Samples* samples,
) noexcept nogil:
    """With the new card face down, a target that is cleared of all luck would never correct the
    network's idea of the average card, against which that luck is measured."""
    cdef const Edge* edge
    cdef const Node* child
    cdef State after
    cdef Means value
    cdef uint32_t revealed
    cdef int at
    for at in range(siblings):
        edge = &tree.nodes[0].edges[at]
        if edge.nodes:  # or else the game is over
            child = &tree.nodes[edge.nodes]
            copy_state(tree.rules, world, &after)
            revealed, value = advance(tree.rules, &after, edge.move), child.value
            if not face_up:
                value = means_sub(value, scaled(child.luck, 1 - luck_kept))
            record_position(tree, &after, 0 if face_up else revealed, value, samples)


cdef inline void correct_targets(
    int players, const Step* steps, int count, Means ahead, float td_lambda, Samples* samples
) noexcept nogil:
    """Siblings share the correction that the rest of the game gives for the one that was played."""
    cdef size_t sample, end = samples.values
    cdef const Step* step
    cdef Means change
    cdef int index, order
    for index in reversed(range(count)):
        step = &steps[index]
        change = scaled(means_sub(ahead, step.played), step.is_judged)
        for sample in range(step.first_sample, end):
            for order in range(players):
                samples.targets[sample * players + order] += (
                    change.seats[seat_after(players, samples.tags[sample].first, order)]
                )
        if step.first_sample < end:
            samples.tags[step.first_sample].siblings = end - step.first_sample
        ahead, end = means_add(step.best, scaled(change, td_lambda)), step.first_sample
        # A lead shrinks a little with each decision, so that a win is not put off.
        ahead = means_add(scaled(ahead, 0.999), means_of(<float>0.001 / players))


cdef inline void self_play(
    const Ruleset* rules, const State* initial, const Bot* learner, const Bot* rivals,
    SelfPlayOptions options, uint64_t key, Samples* samples,
) noexcept nogil:
    """The learner judges every position, and moves for the seats whose rival is EXTERNAL.

    Without a search there is nothing to learn of a move that is not played.
    """
    cdef Step steps[MAX_DECISIONS]
    cdef Tree tree = Tree(learner, rules, 0, 0, 0, <Node*>learner.workspace)
    cdef State state, unseen, world
    cdef Decision* decision
    cdef Node* root
    cdef Step* step
    cdef Move move
    cdef Rng* rng
    cdef uint32_t revealed
    cdef bint teaches_policy, face_up
    cdef int seat, siblings, at, best, count = 0
    deal_one(rules, initial, &state, key)
    while count < MAX_DECISIONS and not is_over(&state):
        seat, step, count = to_move(&state), &steps[count], count + 1
        tree.viewer, tree.node_count, rng = seat, 0, &state.bot_streams[seat]
        key, decision = next_word(rng), <Decision*>samples.decisions + samples.policies
        teaches_policy = options.searches or below(rng, 2)
        face_up = below(rng, 3) == 0  # the search evaluates such positions too
        gather_unseen(rules, observe(&state), seat, &unseen)
        determinize(rules, &unseen, seat, branch(key, 0), &world)  # as `simulate` will
        root = evaluate_candidates(
            &tree, &world, CANDIDATES if teaches_policy else FAVOURITES, rng, &decision.features
        )
        siblings, step.first_sample = pick_siblings(&tree, rng), samples.values
        if options.searches:
            search_siblings(&tree, &unseen, key, siblings)
            record_siblings(&tree, &world, siblings, face_up, options.luck_kept, samples)
        if teaches_policy and root.count > 1:
            record_decision(&tree, &world, decision)
            samples.policies += 1
        best = 0
        for at in range(siblings):
            if root.edges[at].value.seats[seat] > root.edges[best].value.seats[seat]:
                best = at
        move = root.edges[below(rng, siblings) if below(rng, 1000) < options.epsilon else best].move
        if rivals[seat].kind != EXTERNAL:
            move = decide(rules, &state, rivals)
        step.best = step.played = root.edges[best].value
        step.is_judged = False
        for at in range(siblings):
            if root.edges[at].move == move:
                step.played, step.is_judged = root.edges[at].value, True
        revealed = advance(rules, &state, move)
        if step.is_judged and not options.searches and not is_over(&state):
            record_position(&tree, &state, 0 if face_up else revealed, step.played, samples)
    correct_targets(
        rules.players, steps, count, evaluate_leaf(&tree, &state, Perspective(tree.viewer, 0, 0)),
        options.td_lambda, samples,
    )
