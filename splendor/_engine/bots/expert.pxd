# A search over the learned evaluation.
from libc.stdint cimport uint64_t

from game cimport (
    MAX_MOVES, Observation, Ruleset, State, drop_blunders, gather_unseen, is_main_action, is_stuck,
    list_moves, observe, observer, sure_win,
)

from splendor._engine.nn.network cimport Network
from splendor._engine.seam.types cimport NO_MOVE, Bot, Move
from splendor._engine.search.policy cimport heuristic_policy
from splendor._engine.search.tree cimport SPARE, Edge, Node, Tree, best_move_edge, search
from splendor._engine.support.machine cimport out_of_line
from splendor._engine.support.rng cimport Rng, next_word

cdef enum:
    FOLLOW_UP_SHARE = 8  # a decision after an action gets one part in so many of the budget

ctypedef void (*Searcher)(
    Tree*, const State*, uint64_t, const Move*, int, int, const int*
) noexcept nogil


cdef inline Tree run_search(
    const Bot* bot, const Ruleset* rules, const State* unseen, const Move* moves, int count,
    Rng* rng,
) noexcept nogil:
    cdef int budget = bot.budget // (1 if is_main_action(observe(unseen)) else FOLLOW_UP_SHARE)
    cdef Tree tree
    tree.network, tree.rules = <const Network*>bot.network, rules
    tree.nodes = <Node*>bot.workspace
    tree.edges = <Edge*>(tree.nodes + bot.budget + SPARE)
    (<Searcher>out_of_line(<void*>search))(
        &tree, unseen, next_word(rng), moves, count, budget, bot.cancelled
    )
    return tree


cdef inline Tree search_all_moves(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef State unseen
    gather_unseen(rules, seen, observer(seen), &unseen)
    return run_search(bot, rules, &unseen, moves, list_moves(rules, seen, moves), rng)


cdef inline Move expert_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int count = list_moves(rules, seen, moves)
    cdef State unseen
    cdef Move winning
    cdef Tree tree
    if count == 1:
        return moves[0]
    if is_stuck(rules, seen):
        return heuristic_policy(bot, rules, seen, rng)
    gather_unseen(rules, seen, observer(seen), &unseen)
    if is_main_action(seen):
        winning = sure_win(rules, &unseen, moves, count)
        if winning != NO_MOVE:
            return winning
        count = drop_blunders(rules, &unseen, moves, count)
    tree = run_search(bot, rules, &unseen, moves, count, rng)
    return best_move_edge(&tree, tree.nodes).move
