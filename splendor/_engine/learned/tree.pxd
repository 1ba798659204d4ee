# A best-first search. Opening a node evaluates all its moves, and each seat picks for itself.
#
# A move that draws a card is first evaluated with that card face down, which is the average over
# all that might come. Below it the search turns up a few, and takes off each line the luck that
# the network sees in its card. So no move looks good for a lucky draw.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from splendor._engine.bots.heuristic cimport planned_noble
from splendor._engine.ending cimport target_reached, winners
from splendor._engine.hidden cimport imagine
from splendor._engine.learned.network cimport CERTAIN, Network, judge
from splendor._engine.learned.outlook cimport (
    Outlook, Sight, describe, next_to_act, seat_after, secrets,
)
from splendor._engine.machine cimport (
    bit, flag_is_set, lowest_bit, out_of_line, square_root,
)
from splendor._engine.moves cimport (
    BUY, MAX_MOVES, RESERVE, RETURN, Move, index_of, kind_of, list_moves, move_of, open_returns,
)
from splendor._engine.rng cimport branch
from splendor._engine.ruleset cimport MAX_SEATS, Ruleset
from splendor._engine.setup cimport seed_decks
from splendor._engine.state cimport CHOOSING_NOBLE, OVER, RETURNING, Rack, State, Table
from splendor._engine.tally cimport WHOLE_WIN, twelfths
from splendor._engine.turn cimport leaves_gap, play

cdef enum:
    MAX_DEPTH = 48
    MAX_DRAWS = 32  # below one move
    REVISIT = 8  # the evaluations charged for a visit that opens nothing
    HASTE = 10  # each decision loses 2**-HASTE of a lead, so that a sure win is not put off
    SPARE = 2 * MAX_MOVES  # the last node may overrun the budget
    FIRST_LOOK_SHARE = 4  # a move's first evaluation weighs one part in so many of a visit

cdef enum:  # what the doubt about an unvisited move counts for, in 1,024ths of the spread
    OPTIMISM = 40  # in choosing what to explore; it grows with the fourth root of the visits
    CAUTION_IN_VALUE = 10  # in valuing a position
    CAUTION_IN_PLAY = 20  # in choosing the move to make

cdef struct Chances:
    int32_t seats[MAX_SEATS]

cdef struct Edge:
    Chances value
    Chances first_look
    int32_t doubt  # 2**12 over the root of one more than the visits
    int32_t visits
    int32_t nodes  # the newest of a list, one for each draw; 0 for none
    uint16_t move
    uint8_t draws  # tried so far
    uint8_t most_draws  # 0 if the game is over

cdef struct Node:
    Chances value
    Chances luck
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

ctypedef void (*Evaluator)(const Tree*, const State*, Sight, Chances*) noexcept nogil
ctypedef uint32_t (*Stepper)(const Ruleset*, State*, Move) noexcept nogil


cdef inline size_t tree_bytes(int budget) noexcept nogil:
    return <size_t>(budget + SPARE) * (sizeof(Node) + sizeof(Edge))


cdef inline uint32_t step(const Ruleset* rules, State* state, Move move) noexcept nogil:
    """Play a move and what follows that needs no search. Gives the lane of any card drawn."""
    cdef Table* table = &state.table
    cdef uint32_t free = rules.hand_lanes & ~table.seats[table.seat].held
    cdef uint32_t fresh = 0
    if kind_of(move) == BUY or kind_of(move) == RESERVE:
        if leaves_gap(rules, index_of(move)):
            fresh = bit(index_of(move))
        elif kind_of(move) == RESERVE:
            fresh = free & -free
    while True:
        play(rules, state, move)
        if table.phase == CHOOSING_NOBLE:
            move = planned_noble(rules, table)
        elif table.phase == RETURNING and target_reached(rules, table):
            move = move_of(RETURN, lowest_bit(open_returns(table, table.seat)))
        else:
            return fresh & (table.shown | rules.hand_lanes)


cdef inline uint32_t advance(const Ruleset* rules, State* state, Move move) noexcept nogil:
    return (<Stepper>out_of_line(<void*>step))(rules, state, move)


cdef inline void final_chances(
    const Ruleset* rules, const Table* table, Chances* chances
) noexcept nogil:
    cdef int seat
    for seat in range(MAX_SEATS):
        chances.seats[seat] = twelfths(winners(rules, table), seat) * CERTAIN // WHOLE_WIN


cdef inline void evaluate(
    const Tree* tree, const State* state, Sight sight, Chances* chances
) noexcept nogil:
    cdef const Ruleset* rules = tree.rules
    cdef Outlook outlooks[MAX_SEATS]
    cdef int32_t in_order[MAX_SEATS]
    cdef int order
    describe(rules, state, sight, outlooks)
    judge(tree.network, outlooks, rules.players, in_order)
    chances.seats[2] = chances.seats[3] = 0
    for order in range(rules.players):
        chances.seats[seat_after(rules, next_to_act(rules, &state.table), order)] = in_order[order]


cdef inline void look(Tree* tree, const State* state, Sight sight, Chances* chances) noexcept nogil:
    tree.spent += 1
    if state.table.phase == OVER:
        final_chances(tree.rules, &state.table, chances)
    else:
        (<Evaluator>out_of_line(<void*>evaluate))(tree, state, sight, chances)


cdef inline Edge* best_edge(const Tree* tree, const Node* node, int64_t optimism) noexcept nogil:
    """For the mover, with doubt counted for a move or, if `optimism` is negative, against it."""
    cdef Edge* edges = &tree.edges[node.first_edge]
    cdef int64_t best = -(<int64_t>1 << 62)
    cdef int64_t merit
    cdef int index, choice = 0
    for index in range(node.edges):
        merit = <int64_t>edges[index].value.seats[node.mover] * 4096 + optimism * edges[index].doubt
        choice = index if merit > best else choice
        best = max(best, merit)
    return &edges[choice]


cdef inline int64_t spread(const Node* node) noexcept nogil:
    """How much moves differ: most when the game is open, and little once it is decided."""
    cdef int64_t chance = min(max(node.value.seats[node.mover], 0), CERTAIN)
    return (chance * (CERTAIN - chance) >> 18) + CERTAIN // 64


cdef inline Edge* edge_to_explore(const Tree* tree, const Node* node) noexcept nogil:
    cdef int64_t growth = square_root(square_root(<uint64_t>node.visits << 32))
    return best_edge(tree, node, spread(node) * OPTIMISM * growth >> 18)


cdef inline Edge* edge_to_play(const Tree* tree, const Node* node) noexcept nogil:
    return best_edge(tree, node, -(spread(node) * CAUTION_IN_PLAY >> 10))


cdef inline void update_node(const Tree* tree, Node* node) noexcept nogil:
    cdef const Edge* edge = best_edge(tree, node, -(spread(node) * CAUTION_IN_VALUE >> 10))
    cdef int32_t fair = CERTAIN // tree.rules.players
    cdef int32_t value
    cdef int seat
    node.visits += 1
    for seat in range(MAX_SEATS):
        value = edge.value.seats[seat]
        node.value.seats[seat] = value - (value - fair) // (1 << HASTE)


cdef inline void update_edge(const Tree* tree, Edge* edge) noexcept nogil:
    cdef int64_t sums[MAX_SEATS]
    cdef int64_t weights = 1
    cdef int index = edge.nodes
    cdef const Node* node
    cdef int seat, weight
    edge.visits += 1
    edge.doubt = square_root((1 << 24) // (edge.visits + 1))
    if not edge.nodes:
        return
    for seat in range(MAX_SEATS):
        sums[seat] = edge.first_look.seats[seat]
    while index:
        node = &tree.nodes[index]
        weight = FIRST_LOOK_SHARE * node.visits
        weights += weight
        for seat in range(MAX_SEATS):
            sums[seat] += <int64_t>weight * (node.value.seats[seat] - node.luck.seats[seat])
        index = node.older
    for seat in range(tree.rules.players):
        edge.value.seats[seat] = sums[seat] // weights


cdef inline Node* open_node(
    Tree* tree, const State* state, const Move* moves, int count
) noexcept nogil:
    cdef Node* node = &tree.nodes[tree.node_count]
    cdef Sight sight = Sight(tree.viewer, 0, state.table.seat)
    cdef State after
    cdef Edge* edge
    cdef int index
    memset(node, 0, sizeof(Node))
    node.first_edge, node.edges, node.mover = tree.edge_count, count, state.table.seat
    tree.node_count += 1
    tree.edge_count += count
    for index in range(count):
        edge = &tree.edges[node.first_edge + index]
        memcpy(&after, state, sizeof(State) - (MAX_SEATS - tree.rules.players) * sizeof(Rack))
        sight.fresh = advance(tree.rules, &after, moves[index])
        look(tree, &after, sight, &edge.first_look)
        edge.value, edge.move, edge.doubt = edge.first_look, moves[index], 4096
        edge.visits = edge.nodes = edge.draws = 0
        edge.most_draws = 0 if after.table.phase == OVER else MAX_DRAWS if sight.fresh else 1
    update_node(tree, node)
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


cdef inline void sprout(Tree* tree, Edge* edge, const State* world, bint drew) noexcept nogil:
    """Open the node for the edge's next draw."""
    cdef Move moves[MAX_MOVES]
    cdef int count = list_moves(tree.rules, &world.table, &world.hands[world.table.seat], moves)
    cdef Node* node = open_node(tree, world, moves, count)
    cdef int seat
    if drew:
        look(tree, world, Sight(tree.viewer, 0, 0), &node.luck)
        for seat in range(MAX_SEATS):
            node.luck.seats[seat] -= edge.first_look.seats[seat]
    node.older, node.draw = edge.nodes, edge.draws
    edge.nodes, edge.draws = node - tree.nodes, edge.draws + 1


cdef inline void grow(Tree* tree, const State* unseen, uint64_t key) noexcept nogil:
    """Follow the most promising line, open one node at its end, and revise the line's values."""
    cdef Node* nodes[MAX_DEPTH]
    cdef Edge* edges[MAX_DEPTH]
    cdef Node* node = tree.nodes
    cdef Edge* edge
    cdef State world
    cdef bint drew
    cdef int draw, depth = 0
    while True:
        edge = edge_to_explore(tree, node)
        nodes[depth], edges[depth] = node, edge
        if edge.most_draws == 0 or depth == MAX_DEPTH - 1:
            tree.spent += REVISIT
            break
        node = NULL if wants_new_draw(edge) else least_visited(tree, edge)
        draw = node.draw if node else edge.draws
        # Sister moves meet the same cards, so that they differ by less than their luck.
        if depth == 0:
            imagine(tree.rules, unseen, tree.viewer, branch(key, draw), &world)
        elif draw:
            seed_decks(&world, branch(world.deck_streams[0], draw))
        drew = advance(tree.rules, &world, edge.move) != 0
        if not node:
            sprout(tree, edge, &world, drew)
            break
        depth += 1
    while depth >= 0:
        update_edge(tree, edges[depth])
        update_node(tree, nodes[depth])
        depth -= 1


cdef inline bint is_settled(const Tree* tree, int budget) noexcept nogil:
    """Whether the rest of the budget could hardly bring another move up to the leader's visits."""
    cdef const Node* root = tree.nodes
    cdef const Edge* leader = edge_to_play(tree, root)
    cdef int index, runner_up = 0
    for index in range(root.edges):
        if &tree.edges[index] != leader:
            runner_up = max(runner_up, tree.edges[index].visits)
    return (
        <int64_t>(leader.visits - runner_up) * tree.spent
        > <int64_t>(budget - tree.spent) * root.visits
    )


cdef inline void plant(
    Tree* tree, const State* unseen, uint64_t key, const Move* moves, int count
) noexcept nogil:
    cdef bint hidden = False
    cdef State world
    cdef int seat, index
    imagine(tree.rules, unseen, tree.viewer, key, &world)
    open_node(tree, &world, moves, count)
    for seat in range(tree.rules.players):
        hidden |= secrets(tree.rules, &world.table, Sight(tree.viewer, 0, 0), seat) != 0
    for index in range(count):
        # Each draw at the root is also a new guess at the rivals' blind reserves.
        if hidden and tree.edges[index].most_draws:
            tree.edges[index].most_draws = MAX_DRAWS


cdef inline void search(
    Tree* tree, const State* unseen, uint64_t key, const Move* moves, int count, int budget,
    const int* cancelled,
) noexcept nogil:
    """Among the given moves of the seat to move, each of which is evaluated at least once."""
    tree.viewer, tree.spent, tree.node_count, tree.edge_count = unseen.table.seat, 0, 0, 0
    plant(tree, unseen, key, moves, count)
    while tree.spent < budget and not is_settled(tree, budget) and not flag_is_set(cancelled):
        grow(tree, unseen, key)
