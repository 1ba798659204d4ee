# A game played for training: the position after each move, with the chances to learn for it.
from libc.stdint cimport uint32_t, uint64_t

from splendor._engine.bots.base cimport EXTERNAL, Bot
from splendor._engine.bots.choose cimport decide
from splendor._engine.bots.expert cimport think_freely
from splendor._engine.learned.network cimport CERTAIN
from splendor._engine.learned.outlook cimport Outlook, Sight, describe, next_to_act, seat_after
from splendor._engine.learned.tree cimport (
    Chances, Edge, Tree, advance, edge_to_play, final_chances,
)
from splendor._engine.moves cimport Move
from splendor._engine.rng cimport Rng, below
from splendor._engine.ruleset cimport MAX_SEATS, Ruleset
from splendor._engine.setup cimport deal
from splendor._engine.state cimport OVER, State

cdef enum:
    MAX_LESSONS = 512  # from one game; a longer one is cut short

cdef struct Drill:
    float hindsight  # TD's lambda: the weight of what happened against what the search expected
    uint32_t curiosity  # in a thousand decisions, those that go to a move other than the best

# What became of the position after a move.
cdef struct Sequel:
    Chances expected  # by the search that came next
    bint followed  # whether the move that it found was then played
    int first  # the seat of the first Outlook


cdef inline Move curious_move(Tree* tree, Rng* rng) noexcept nogil:
    """Mostly a close runner-up; now and then any move, since the search meets those too."""
    cdef Edge* edge = edge_to_play(tree, tree.nodes)
    if below(rng, 5) == 0:
        return tree.edges[below(rng, tree.nodes[0].edges)].move
    while True:
        edge.value.seats[tree.viewer] = -CERTAIN
        edge = edge_to_play(tree, tree.nodes)
        if below(rng, 2):
            return edge.move


cdef inline void write_targets(
    const Ruleset* rules, const Sequel* sequels, int count, Chances last, float hindsight,
    float* targets,
) noexcept nogil:
    """Hindsight stops at another's move or a curious one, so only best play is learnt."""
    cdef float chances[MAX_SEATS]
    cdef const Sequel* sequel
    cdef float expected
    cdef int seat, index
    for seat in range(rules.players):
        chances[seat] = <float>last.seats[seat] / CERTAIN
    for index in range(count - 1, -1, -1):
        sequel = &sequels[index]
        for seat in range(rules.players):
            expected = <float>sequel.expected.seats[seat] / CERTAIN
            expected = min(max(expected, <float>0), <float>1)
            chances[seat] = expected + hindsight * sequel.followed * (chances[seat] - expected)
        for seat in range(rules.players):
            targets[index * rules.players + seat] = chances[seat_after(rules, sequel.first, seat)]


cdef inline int practise(
    const Ruleset* rules, const State* unboxed, const Bot* learner, const Bot* rivals, Drill drill,
    uint64_t key, Outlook* outlooks, float* targets,
) noexcept nogil:
    """The learner judges every position, and moves for the seats whose rival is EXTERNAL."""
    cdef Sequel sequels[MAX_LESSONS]
    cdef Chances last
    cdef State state
    cdef Sight sight
    cdef Tree tree
    cdef Move best, move
    cdef Rng* rng
    cdef int seat, count = 0
    deal(rules, unboxed, &state, key)
    while True:
        seat = state.table.seat
        rng = &state.bot_streams[seat]
        tree = think_freely(learner, rules, &state.table, &state.hands[seat], rng)
        last = tree.nodes[0].value
        move = best = edge_to_play(&tree, tree.nodes).move
        if rivals[seat].kind != EXTERNAL:
            move = decide(rules, &state, rivals)
        elif below(rng, 1000) < drill.curiosity:
            move = curious_move(&tree, rng)
        if count:
            sequels[count - 1].expected, sequels[count - 1].followed = last, move == best
        if count == MAX_LESSONS:
            break
        sight = Sight(seat, advance(rules, &state, move), seat)
        if state.table.phase == OVER:
            final_chances(rules, &state.table, &last)
            break
        if below(rng, 4) == 0:  # the search also evaluates a position with the new card face up
            sight.fresh = 0
        describe(rules, &state, sight, outlooks + count * rules.players)
        sequels[count].first = next_to_act(rules, &state.table)
        count += 1
    write_targets(rules, sequels, count, last, drill.hindsight, targets)
    return count
