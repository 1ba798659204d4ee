# A search over the learned evaluation.
from libc.stdint cimport int32_t, uint64_t

from splendor._engine.bots.base cimport Bot, Decider
from splendor._engine.bots.heuristic cimport heuristic_move, is_stuck
from splendor._engine.bots.tactics cimport drop_blunders, sure_win
from splendor._engine.hidden cimport gather_unseen
from splendor._engine.learned.tree cimport SPARE, Edge, Node, Tree, edge_to_play, search
from splendor._engine.machine cimport out_of_line
from splendor._engine.moves cimport MAX_MOVES, NO_MOVE, Move, list_moves
from splendor._engine.rng cimport Rng, next_word
from splendor._engine.ruleset cimport Ruleset
from splendor._engine.state cimport ACTING, Rack, State, Table

cdef enum:
    AFTERTHOUGHT = 8  # a return or a noble gets one part in so many of the budget

ctypedef void (*Searcher)(
    Tree*, const State*, uint64_t, const Move*, int, int, const int*
) noexcept nogil


cdef inline Tree think(
    const Bot* bot, const Ruleset* rules, const State* unseen, const Move* moves, int count,
    Rng* rng,
) noexcept nogil:
    cdef int budget = bot.budget if unseen.table.phase == ACTING else bot.budget // AFTERTHOUGHT
    cdef Tree tree
    tree.network, tree.rules = bot.network, rules
    tree.nodes = <Node*>bot.workspace
    tree.edges = <Edge*>(tree.nodes + bot.budget + SPARE)
    (<Searcher>out_of_line(<void*>search))(
        &tree, unseen, next_word(rng), moves, count, budget, bot.cancelled
    )
    return tree


cdef inline Tree think_freely(
    const Bot* bot, const Ruleset* rules, const Table* table, const Rack* hand, Rng* rng
) noexcept nogil:
    """About every legal move."""
    cdef Move moves[MAX_MOVES]
    cdef State unseen
    gather_unseen(rules, table, hand, table.seat, &unseen)
    return think(bot, rules, &unseen, moves, list_moves(rules, table, hand, moves), rng)


cdef inline void foresee(
    const Bot* bot, const Ruleset* rules, const Table* table, const Rack* hand, Rng* rng,
    int32_t* chances,
) noexcept nogil:
    """Each seat's chance of winning, as the seat to move sees it."""
    cdef Tree tree = think_freely(bot, rules, table, hand, rng)
    cdef int seat
    for seat in range(rules.players):
        chances[seat] = tree.nodes[0].value.seats[seat]


cdef inline Move expert_move(
    const Bot* bot, const Ruleset* rules, const Table* table, const Rack* hand, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int count = list_moves(rules, table, hand, moves)
    cdef State unseen
    cdef Move winning
    cdef Tree tree
    if count == 1:
        return moves[0]
    if is_stuck(rules, table):
        return (<Decider>out_of_line(<void*>heuristic_move))(bot, rules, table, hand, rng)
    gather_unseen(rules, table, hand, table.seat, &unseen)
    if table.phase == ACTING:
        winning = sure_win(rules, &unseen, moves, count)
        if winning != NO_MOVE:
            return winning
        count = drop_blunders(rules, &unseen, moves, count)
    tree = think(bot, rules, &unseen, moves, count, rng)
    return edge_to_play(&tree, tree.nodes).move
