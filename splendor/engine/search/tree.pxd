# Monte Carlo tree search with the policy as prior (PUCT, as in Silver et al., 2018). Each seat
# picks for itself, and a leaf's value comes from the network.
#
# A move that draws a card is first evaluated with that card face down, which is the average over
# all that might come. Below it the search turns up a few, and takes off each line the luck that
# the network sees in its card. So no move looks good for a lucky draw. The more cards it has seen,
# the more it trusts their mean instead, or no amount of time would mend that first evaluation.
#
# Floats are only added, multiplied, divided and rooted, which every CPU rounds alike.
from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from game cimport (
    MAX_MOVES, MAX_SEATS, Ruleset, State, advance, copy_state, determinize, has_secrets, is_over,
    list_candidates, observe, reshuffle, to_move,
)

from splendor.engine.interface.enums cimport CERTAIN
from splendor.engine.interface.types cimport Bot, Move, Perspective, SearchParams, Values
from splendor.engine.nn.network cimport Network, evaluate, evaluate_move, halved
from splendor.engine.nn.policy_head cimport (
    LOGITS_PER_LOG_ODDS, bring_best_to, logits_from_values, score_moves, spread,
)
from splendor.engine.search.means cimport Means, means_add, means_div, means_of, means_sub, scaled
from splendor.engine.support.machine cimport flag_is_set
from splendor.engine.support.rng cimport branch

cdef enum:
    MAX_DEPTH = 64
    MAX_OUTCOMES = 32  # of chance, below one move
    WIDTH = 14  # the moves of a node that can ever be tried
    EXPANSION_COST = 1  # in evaluations, beyond the policy's
    NODE_COST = EXPANSION_COST + 2  # at the least, with its policy and its first move

cdef struct Edge:
    Means value
    Means afterstate  # the network's own value
    float prior
    float gap  # how far it is expected to fall short of the node's first, in log odds
    int32_t visits
    int32_t nodes  # the newest of a list, one for each outcome; 0 for none
    uint16_t move
    uint8_t outcomes  # tried so far
    uint8_t most_outcomes  # 0 if the game is over

cdef struct Node:
    Means value
    Means own  # the network's value
    Means luck
    int32_t visits
    int32_t older  # the next in its Edge's list
    uint8_t outcome
    uint8_t mover
    uint8_t count  # of moves, the likeliest first
    uint8_t tried
    Edge edges[WIDTH]

cdef struct Tree:
    const Bot* bot
    const Ruleset* rules
    int viewer
    int spent  # evaluations
    int node_count
    Node* nodes  # the root first


cdef inline size_t tree_bytes(int budget) noexcept nogil:
    """The root is free, and the last simulation may overrun the budget."""
    return <size_t>(budget // NODE_COST + 2) * sizeof(Node)


cdef inline Means evaluate_leaf(Tree* tree, const State* state, Perspective view) noexcept nogil:
    cdef Values values = evaluate(<const Network*>tree.bot.network, tree.rules, state, view)
    cdef Means means = means_of(0)
    cdef int seat
    tree.spent += 1
    for seat in range(MAX_SEATS):
        means.seats[seat] = <float>values.seats[seat] / CERTAIN
    return means


# noinline
cdef inline Node* new_node(
    Tree* tree, int mover, Move* moves, int32_t* logits, int count
) noexcept nogil:
    cdef Node* node = &tree.nodes[tree.node_count]
    cdef float all_odds = 0
    cdef Edge* edge
    cdef int at
    tree.node_count += 1
    node.value = node.luck = means_of(0)
    node.visits = node.older = node.outcome = node.tried = 0
    node.mover, node.count = mover, min(count, <int>WIDTH)
    for at in range(node.count):
        bring_best_to(at, moves, logits, count)
        edge = &node.edges[at]
        edge.move, edge.gap = moves[at], <float>(logits[0] - logits[at]) / LOGITS_PER_LOG_ODDS
        edge.prior = halved(<int64_t>(edge.gap * tree.bot.search.prior_sharpness * 65536))
        all_odds += edge.prior
    for at in range(node.count):
        node.edges[at].prior /= all_odds
    return node


# noinline
cdef inline Edge* try_next_move(Tree* tree, Node* node, State* world) noexcept nogil:
    """Play the node's likeliest untried move, and evaluate its afterstate."""
    cdef Edge* edge = &node.edges[node.tried]
    cdef uint32_t revealed = advance(tree.rules, world, edge.move)
    node.tried += 1
    edge.visits, edge.nodes, edge.outcomes = 1, 0, 0
    edge.afterstate = evaluate_leaf(tree, world, Perspective(tree.viewer, revealed, node.mover))
    edge.value = edge.afterstate
    edge.most_outcomes = 0 if is_over(world) else MAX_OUTCOMES if revealed else 1
    return edge


cdef inline Edge* select_edge(const Tree* tree, Node* node) noexcept nogil:
    """Null for the next untried move. The root has none."""
    cdef float value = node.value.seats[node.mover]
    cdef float unit = spread(value)
    cdef float bonus = tree.bot.search.exploration * unit * sqrtf(node.visits)
    cdef const SearchParams* params = &tree.bot.search
    cdef float best = -2, merit
    cdef Edge* choice = NULL
    cdef Edge* edge
    cdef int at
    if node == tree.nodes:
        bonus *= params.root_exploration
    if node.tried < node.count:
        merit = node.edges[node.tried].gap * params.gap_weight + params.first_play_reduction
        best = value - unit * merit
        best += bonus * node.edges[node.tried].prior
    for at in reversed(range(<int>node.tried)):
        edge = &node.edges[at]
        merit = edge.value.seats[node.mover] + bonus * edge.prior / (1 + edge.visits)
        if merit > best:
            best, choice = merit, edge
    return choice


# noinline
cdef inline void back_up_node(const Tree* tree, Node* node) noexcept nogil:
    """A mean over the visits, in which a move counts for less the further it is from the best."""
    cdef float fair = <float>1 / tree.rules.players
    cdef float best = -2, weights = tree.bot.search.own_weight, weight, scale
    cdef Means sums = scaled(node.own, weights)
    cdef const Edge* edge
    cdef int at
    for at in range(node.tried):
        best = max(best, node.edges[at].value.seats[node.mover])
    scale = tree.bot.search.backup_sharpness / spread(best)
    for at in reversed(range(<int>node.tried)):
        edge = &node.edges[at]
        weight = (best - edge.value.seats[node.mover]) * scale
        weight = edge.visits / (1 + weight * weight)
        weights += weight
        sums = means_add(sums, scaled(edge.value, weight))
    node.visits += 1
    # A lead shrinks a little with each decision, so that a sure win is not put off.
    sums = scaled(means_div(sums, means_of(weights)), 0.999)
    node.value = means_add(sums, means_of(fair * <float>0.001))


cdef inline void back_up_edge(const Tree* tree, Edge* edge) noexcept nogil:
    cdef float weights = 0
    cdef int index = edge.nodes
    cdef const Node* node
    cdef Means sums = means_of(0)
    cdef float prior = tree.bot.search.afterstate_weight
    cdef float trust = prior / (prior + edge.outcomes)
    edge.visits += 1
    if not index:
        return
    while index:
        node = &tree.nodes[index]
        weights += node.visits
        sums = means_add(sums, scaled(means_sub(node.value, scaled(node.luck, trust)), node.visits))
        index = node.older
    edge.value = means_div(sums, means_of(weights))


cdef inline Node* select_outcome(const Tree* tree, const Edge* edge) noexcept nogil:
    """The least visited, or null once the visits allow another (progressive widening)."""
    cdef Node* node = &tree.nodes[edge.nodes]
    cdef Node* least = node
    if edge.outcomes < edge.most_outcomes:
        if edge.visits > tree.bot.search.widening * edge.outcomes * edge.outcomes:
            return NULL
    while node.older:
        node = &tree.nodes[node.older]
        if node.visits <= least.visits:
            least = node
    return least


cdef inline void expand(Tree* tree, Edge* edge, State* world, bint drew) noexcept nogil:
    """Add the node for the edge's next outcome, and try its likeliest move."""
    cdef Move moves[MAX_MOVES]
    cdef int32_t logits[MAX_MOVES]
    cdef int count = list_candidates(tree.rules, observe(world), moves)
    cdef const Network* net = <const Network*>tree.bot.network
    cdef Node* node
    tree.spent += EXPANSION_COST + (1 + net.sees_rivals if tree.bot.has_policy else count)
    score_moves(tree.bot, tree.rules, world, tree.viewer, moves, count, logits)
    node = new_node(tree, to_move(world), moves, logits, count)
    node.own = edge.afterstate
    if drew:
        node.own = evaluate_leaf(tree, world, Perspective(tree.viewer, 0, 0))
        node.luck = means_sub(node.own, edge.afterstate)
    node.older, node.outcome = edge.nodes, edge.outcomes
    edge.nodes, edge.outcomes = node - tree.nodes, edge.outcomes + 1
    try_next_move(tree, node, world)
    back_up_node(tree, node)


# noinline
cdef inline void simulate(Tree* tree, const State* unseen, uint64_t key, Edge* edge) noexcept nogil:
    """From an edge of the root, follow the most promising line, extend it and revise its values."""
    cdef Node* nodes[MAX_DEPTH]
    cdef Edge* edges[MAX_DEPTH]
    cdef Node* node = tree.nodes
    cdef State world
    cdef bint drew
    cdef int outcome, depth = 0
    while True:
        if not edge:
            try_next_move(tree, node, &world)
            back_up_node(tree, node)
            break
        nodes[depth], edges[depth], depth = node, edge, depth + 1
        if edge.most_outcomes == 0 or depth == MAX_DEPTH:
            tree.spent += 1
            break
        node = select_outcome(tree, edge)
        outcome = node.outcome if node else edge.outcomes
        # Sister moves meet the same cards, so that they differ by less than their luck.
        if depth == 1:
            determinize(tree.rules, unseen, tree.viewer, branch(key, outcome), &world)
        elif outcome:
            reshuffle(&world, outcome)
        drew = advance(tree.rules, &world, edge.move) != 0
        if is_over(&world):  # by chance, since the edge's first world went on
            tree.spent += 1
            break
        if not node:
            expand(tree, edge, &world, drew)
            break
        edge = select_edge(tree, node)
    while depth:
        depth -= 1
        back_up_edge(tree, edges[depth])
        back_up_node(tree, nodes[depth])


cdef inline const Edge* best_edge(const Tree* tree) noexcept nogil:
    """The root's move with the best value, less a margin for having been visited little."""
    cdef const Node* root = tree.nodes
    cdef float unit = spread(root.value.seats[root.mover])
    cdef float best = -1e30, merit, doubt
    cdef const Edge* choice = NULL
    cdef int index
    for index in range(root.count):
        merit = root.edges[index].value.seats[root.mover]
        doubt = tree.bot.search.caution + tree.bot.search.prior_caution * root.edges[index].gap
        merit -= unit * doubt / sqrtf(root.edges[index].visits)
        if merit > best:
            best = merit
            choice = &root.edges[index]
    return choice


cdef inline bint is_settled(const Tree* tree, int budget) noexcept nogil:
    """Whether the rest of the budget could hardly bring another move up to the leader's visits."""
    cdef const Node* root = tree.nodes
    cdef const Edge* leader = best_edge(tree)
    cdef int index, runner_up = 0
    for index in range(root.count):
        if &root.edges[index] != leader:
            runner_up = max(runner_up, root.edges[index].visits)
    return (
        <int64_t>(leader.visits - runner_up) * tree.spent
        > <int64_t>(budget - tree.spent) * root.visits
    )


cdef inline void init_root(
    Tree* tree, const State* unseen, uint64_t key, Move* moves, int count
) noexcept nogil:
    """Here every move is evaluated, so the priors come from both heads."""
    cdef const Network* net = <const Network*>tree.bot.network
    cdef int32_t logits[MAX_MOVES]
    cdef int32_t liking[MAX_MOVES]
    cdef float trust = tree.bot.search.root_policy_share
    cdef State start, world
    cdef Values values
    cdef Edge* edge
    cdef Node* root
    cdef int at
    determinize(tree.rules, unseen, tree.viewer, key, &start)
    for at in range(count):
        values = evaluate_move(net, tree.rules, &start, tree.viewer, moves[at])
        logits[at] = values.seats[tree.viewer]
    logits_from_values(logits, count, logits)
    if trust:
        score_moves(tree.bot, tree.rules, &start, tree.viewer, moves, count, liking)
        for at in range(count):
            logits[at] = <int32_t>((1 - trust) * logits[at] + trust * liking[at])
    root = new_node(tree, tree.viewer, moves, logits, count)
    while root.tried < root.count:
        copy_state(tree.rules, &start, &world)
        edge = try_next_move(tree, root, &world)
        # Each outcome at the root is also a new guess at what the rivals hide.
        if edge.most_outcomes and has_secrets(tree.rules, &start, tree.viewer):
            edge.most_outcomes = MAX_OUTCOMES
    root.own = root.edges[0].afterstate
    back_up_node(tree, root)


cdef inline void search(
    Tree* tree, const State* unseen, uint64_t key, Move* moves, int count, int budget
) noexcept nogil:
    """Among the given moves of the seat to move."""
    tree.viewer, tree.spent, tree.node_count = to_move(unseen), 0, 0
    init_root(tree, unseen, key, moves, count)
    while tree.spent < budget and not flag_is_set(tree.bot.cancelled):
        if tree.nodes[0].visits % 16 == 0 and is_settled(tree, budget):
            break
        simulate(tree, unseen, key, select_edge(tree, tree.nodes))
