# A best-first search. Opening a node evaluates all its moves, and each seat picks for itself.
#
# A move that draws a card is first evaluated with that card face down, which is the average over
# all that might come. Below it the search turns up a few, and takes off each line the luck that
# the network sees in its card. So no move looks good for a lucky draw.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from game cimport (
    MAX_MOVES, Features, Ruleset, State, advance, copy_state, determinize, extract_features,
    has_secrets, is_over, list_moves, next_to_act, observe, reshuffle, share, to_move,
)

from splendor._engine.nn.network cimport Network, forward
from splendor._engine.seam.enums cimport CERTAIN, MAX_SEATS, WHOLE_WIN
from splendor._engine.seam.types cimport Move, Perspective, Values, seat_after
from splendor._engine.support.machine cimport flag_is_set, out_of_line, square_root
from splendor._engine.support.rng cimport branch

cdef enum:
    MAX_DEPTH = 48
    MAX_DRAWS = 32  # below one move
    REVISIT = 8  # the evaluations charged for a visit that opens nothing
    DISCOUNT_BITS = 10  # a lead loses 2**-10 with each decision, so that a win is not put off
    SPARE = 2 * MAX_MOVES  # the last node may overrun the budget
    PRIOR_SHARE = 4  # a move's first evaluation weighs one part in so many of a visit

cdef enum:  # what the uncertainty about an unvisited move counts for, in 1,024ths of the spread
    EXPLORATION = 40  # in choosing what to explore; it grows with the fourth root of the visits
    CAUTION_IN_VALUE = 10  # in valuing a position
    CAUTION_IN_PLAY = 20  # in choosing the move to make

cdef struct Edge:
    Values value
    Values prior_value
    int32_t uncertainty  # 2**12 over the root of one more than the visits
    int32_t visits
    int32_t nodes  # the newest of a list, one for each draw; 0 for none
    uint16_t move
    uint8_t draws  # tried so far
    uint8_t most_draws  # 0 if the game is over

cdef struct Node:
    Values value
    Values luck
    int32_t first_edge
    int32_t edges
    int32_t visits
    int32_t older  # the next in its Edge's list
    int32_t draw
    int32_t mover

cdef struct Tree:
    const Network* network
    const Ruleset* rules
    int viewer
    int spent  # evaluations
    int node_count
    int edge_count
    Node* nodes  # the root first
    Edge* edges

ctypedef void (*Evaluator)(const Tree*, const State*, Perspective, Values*) noexcept nogil
ctypedef uint32_t (*Stepper)(const Ruleset*, State*, Move) noexcept nogil


cdef inline size_t tree_bytes(int budget) noexcept nogil:
    return <size_t>(budget + SPARE) * (sizeof(Node) + sizeof(Edge))


cdef inline uint32_t step(const Ruleset* rules, State* state, Move move) noexcept nogil:
    return (<Stepper>out_of_line(<void*>advance))(rules, state, move)


cdef inline void terminal_values(
    const Ruleset* rules, const State* state, Values* values
) noexcept nogil:
    cdef int seat
    for seat in range(MAX_SEATS):
        values.seats[seat] = share(rules, state, seat) * CERTAIN // WHOLE_WIN


cdef inline void evaluate(
    const Tree* tree, const State* state, Perspective view, Values* values
) noexcept nogil:
    cdef const Ruleset* rules = tree.rules
    cdef Features by_seat[MAX_SEATS]
    cdef int32_t in_order[MAX_SEATS]
    cdef int first = next_to_act(rules, state)
    cdef int order
    extract_features(rules, state, view, by_seat)
    forward(tree.network, by_seat, rules.players, in_order)
    values.seats[2] = values.seats[3] = 0
    for order in range(rules.players):
        values.seats[seat_after(rules.players, first, order)] = in_order[order]


cdef inline void evaluate_leaf(
    Tree* tree, const State* state, Perspective view, Values* values
) noexcept nogil:
    tree.spent += 1
    if is_over(state):
        terminal_values(tree.rules, state, values)
    else:
        (<Evaluator>out_of_line(<void*>evaluate))(tree, state, view, values)


cdef inline Edge* best_edge(const Tree* tree, const Node* node, int64_t optimism) noexcept nogil:
    """For the mover, with uncertainty as a bonus or, if `optimism` is negative, a penalty."""
    cdef Edge* edges = &tree.edges[node.first_edge]
    cdef int64_t best = -(<int64_t>1 << 62)
    cdef int64_t merit
    cdef int index, choice = 0
    for index in range(node.edges):
        merit = <int64_t>edges[index].value.seats[node.mover] * 4096
        merit += optimism * edges[index].uncertainty
        choice = index if merit > best else choice
        best = max(best, merit)
    return &edges[choice]


cdef inline int64_t spread(const Node* node) noexcept nogil:
    """How much moves differ: most when the game is open, and little once it is decided."""
    cdef int64_t chance = min(max(node.value.seats[node.mover], 0), CERTAIN)
    return (chance * (CERTAIN - chance) >> 18) + CERTAIN // 64


cdef inline Edge* select_edge(const Tree* tree, const Node* node) noexcept nogil:
    cdef int64_t growth = square_root(square_root(<uint64_t>node.visits << 32))
    return best_edge(tree, node, spread(node) * EXPLORATION * growth >> 18)


cdef inline Edge* best_move_edge(const Tree* tree, const Node* node) noexcept nogil:
    return best_edge(tree, node, -(spread(node) * CAUTION_IN_PLAY >> 10))


cdef inline void back_up_node(const Tree* tree, Node* node) noexcept nogil:
    cdef const Edge* edge = best_edge(tree, node, -(spread(node) * CAUTION_IN_VALUE >> 10))
    cdef int32_t fair = CERTAIN // tree.rules.players
    cdef int32_t value
    cdef int seat
    node.visits += 1
    for seat in range(MAX_SEATS):
        value = edge.value.seats[seat]
        node.value.seats[seat] = value - (value - fair) // (1 << DISCOUNT_BITS)


cdef inline void back_up_edge(const Tree* tree, Edge* edge) noexcept nogil:
    cdef int64_t sums[MAX_SEATS]
    cdef int64_t weights = 1
    cdef int index = edge.nodes
    cdef const Node* node
    cdef int seat, weight
    edge.visits += 1
    edge.uncertainty = square_root((1 << 24) // (edge.visits + 1))
    if not edge.nodes:
        return
    for seat in range(MAX_SEATS):
        sums[seat] = edge.prior_value.seats[seat]
    while index:
        node = &tree.nodes[index]
        weight = PRIOR_SHARE * node.visits
        weights += weight
        for seat in range(MAX_SEATS):
            sums[seat] += <int64_t>weight * (node.value.seats[seat] - node.luck.seats[seat])
        index = node.older
    for seat in range(tree.rules.players):
        edge.value.seats[seat] = sums[seat] // weights


cdef inline Node* new_node(
    Tree* tree, const State* state, const Move* moves, int count
) noexcept nogil:
    cdef Node* node = &tree.nodes[tree.node_count]
    cdef Perspective view = Perspective(tree.viewer, 0, to_move(state))
    cdef State after
    cdef Edge* edge
    cdef int index
    memset(node, 0, sizeof(Node))
    node.first_edge, node.edges, node.mover = tree.edge_count, count, to_move(state)
    tree.node_count += 1
    tree.edge_count += count
    for index in range(count):
        edge = &tree.edges[node.first_edge + index]
        copy_state(tree.rules, state, &after)
        view.revealed = step(tree.rules, &after, moves[index])
        evaluate_leaf(tree, &after, view, &edge.prior_value)
        edge.value, edge.move, edge.uncertainty = edge.prior_value, moves[index], 4096
        edge.visits = edge.nodes = edge.draws = 0
        edge.most_draws = 0 if is_over(&after) else MAX_DRAWS if view.revealed else 1
    back_up_node(tree, node)
    return node


cdef inline Node* least_visited(const Tree* tree, const Edge* edge) noexcept nogil:
    cdef Node* node = &tree.nodes[edge.nodes]
    cdef Node* least = node
    while node.older:
        node = &tree.nodes[node.older]
        if node.visits <= least.visits:
            least = node
    return least


cdef inline bint wants_new_draw(const Edge* edge) noexcept nogil:
    return edge.draws < edge.most_draws and edge.visits >= 2 * edge.draws * edge.draws


cdef inline void expand(Tree* tree, Edge* edge, const State* world, bint drew) noexcept nogil:
    """Open the node for the edge's next draw."""
    cdef Move moves[MAX_MOVES]
    cdef int count = list_moves(tree.rules, observe(world), moves)
    cdef Node* node = new_node(tree, world, moves, count)
    cdef int seat
    if drew:
        evaluate_leaf(tree, world, Perspective(tree.viewer, 0, 0), &node.luck)
        for seat in range(MAX_SEATS):
            node.luck.seats[seat] -= edge.prior_value.seats[seat]
    node.older, node.draw = edge.nodes, edge.draws
    edge.nodes, edge.draws = node - tree.nodes, edge.draws + 1


cdef inline void simulate(Tree* tree, const State* unseen, uint64_t key) noexcept nogil:
    """Follow the most promising line, open one node at its end, and revise the line's values."""
    cdef Node* nodes[MAX_DEPTH]
    cdef Edge* edges[MAX_DEPTH]
    cdef Node* node = tree.nodes
    cdef Edge* edge
    cdef State world
    cdef bint drew
    cdef int draw, depth = 0
    while True:
        edge = select_edge(tree, node)
        nodes[depth], edges[depth] = node, edge
        if edge.most_draws == 0 or depth == MAX_DEPTH - 1:
            tree.spent += REVISIT
            break
        node = NULL if wants_new_draw(edge) else least_visited(tree, edge)
        draw = node.draw if node else edge.draws
        # Sister moves meet the same cards, so that they differ by less than their luck.
        if depth == 0:
            determinize(tree.rules, unseen, tree.viewer, branch(key, draw), &world)
        elif draw:
            reshuffle(&world, draw)
        drew = step(tree.rules, &world, edge.move) != 0
        if not node:
            expand(tree, edge, &world, drew)
            break
        depth += 1
    while depth >= 0:
        back_up_edge(tree, edges[depth])
        back_up_node(tree, nodes[depth])
        depth -= 1


cdef inline bint is_settled(const Tree* tree, int budget) noexcept nogil:
    """Whether the rest of the budget could hardly bring another move up to the leader's visits."""
    cdef const Node* root = tree.nodes
    cdef const Edge* leader = best_move_edge(tree, root)
    cdef int index, runner_up = 0
    for index in range(root.edges):
        if &tree.edges[index] != leader:
            runner_up = max(runner_up, tree.edges[index].visits)
    return (
        <int64_t>(leader.visits - runner_up) * tree.spent
        > <int64_t>(budget - tree.spent) * root.visits
    )


cdef inline void init_root(
    Tree* tree, const State* unseen, uint64_t key, const Move* moves, int count
) noexcept nogil:
    cdef bint hidden
    cdef State world
    cdef int index
    determinize(tree.rules, unseen, tree.viewer, key, &world)
    new_node(tree, &world, moves, count)
    hidden = has_secrets(tree.rules, &world, tree.viewer)
    for index in range(count):
        # Each draw at the root is also a new guess at what the rivals hide.
        if hidden and tree.edges[index].most_draws:
            tree.edges[index].most_draws = MAX_DRAWS


cdef inline void search(
    Tree* tree, const State* unseen, uint64_t key, const Move* moves, int count, int budget,
    const int* cancelled,
) noexcept nogil:
    """Among the given moves of the seat to move, each of which is evaluated at least once."""
    tree.viewer, tree.spent, tree.node_count, tree.edge_count = to_move(unseen), 0, 0, 0
    init_root(tree, unseen, key, moves, count)
    while tree.spent < budget and not is_settled(tree, budget) and not flag_is_set(cancelled):
        simulate(tree, unseen, key)
