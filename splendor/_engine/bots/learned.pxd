# The bots that play by the network. `strong` follows the policy, and asks the value head where its
# best moves are close. `expert` searches.
from libc.stdint cimport int32_t, uint64_t

from game cimport (
    MAX_MOVES, Observation, Ruleset, State, determinize, drop_blunders, gather_unseen,
    is_main_action, is_stuck, list_candidates, observe, observer, sure_win, to_move,
)

from splendor._engine.bots.plans cimport keep_to_plan
from splendor._engine.nn.network cimport Network, evaluate_move
from splendor._engine.nn.policy_head cimport bring_best_to, logits_from_values, score_moves
from splendor._engine.seam.enums cimport CERTAIN, MAX_SEATS, STRONG
from splendor._engine.seam.layers cimport UNIT_BITS
from splendor._engine.seam.types cimport NO_MOVE, Bot, Move, Values
from splendor._engine.search.policy cimport heuristic_policy
from splendor._engine.search.tree cimport Node, Tree, best_edge, search
from splendor._engine.support.machine cimport out_of_line
from splendor._engine.support.rng cimport Rng, next_word

cdef enum:
    FOLLOW_UP_SHARE = 8  # a decision after an action gets one part in so many of the budget

ctypedef void (*Searcher)(Tree*, const State*, uint64_t, Move*, int, int) noexcept nogil


cdef inline Tree run_search(
    const Bot* bot, const Ruleset* rules, const State* unseen, Move* moves, int count, Rng* rng
) noexcept nogil:
    cdef int budget = bot.budget // (1 if is_main_action(observe(unseen)) else FOLLOW_UP_SHARE)
    cdef Tree tree
    tree.bot, tree.rules = bot, rules
    tree.nodes = <Node*>bot.workspace
    (<Searcher>out_of_line(<void*>search))(&tree, unseen, next_word(rng), moves, count, budget)
    return tree


cdef inline Values search_values(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef State unseen
    cdef Values values
    cdef int seat
    gather_unseen(rules, seen, observer(seen), &unseen)
    cdef int count = list_candidates(rules, seen, moves)
    cdef Tree tree = run_search(bot, rules, &unseen, moves, count, rng)
    for seat in range(MAX_SEATS):
        values.seats[seat] = <int32_t>(best_edge(&tree).value.seats[seat] * CERTAIN)
    return values


cdef inline Move quick_move(
    const Bot* bot, const Ruleset* rules, const State* unseen, Move* moves, int count, Rng* rng
) noexcept nogil:
    cdef const Network* net = <const Network*>bot.network
    cdef int mover = to_move(unseen)
    cdef int32_t logits[MAX_MOVES]
    cdef int32_t chances[MAX_MOVES]
    cdef State world
    cdef int at, close = 0
    determinize(rules, unseen, mover, next_word(rng), &world)
    score_moves(bot, rules, &world, mover, moves, count, logits)
    while close < min(count, bot.budget):
        bring_best_to(close, moves, logits, count)
        if logits[close] < logits[0] - bot.search.close_margin * (1 << UNIT_BITS):
            break
        close += 1
    if close > 1:
        for at in range(close):
            chances[at] = evaluate_move(net, rules, &world, mover, moves[at]).seats[mover]
        logits_from_values(chances, close, chances)
        for at in range(close):  # the two heads err differently, so both are heard
            logits[at] = chances[at] + <int32_t>(logits[at] * bot.search.policy_weight)
        bring_best_to(0, moves, logits, close)
    return moves[0]


cdef inline Move learned_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int count = list_candidates(rules, seen, moves)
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
        if bot.plan:
            count = keep_to_plan(bot.plan, rules, seen, moves, count)
    if bot.kind == STRONG:
        return quick_move(bot, rules, &unseen, moves, count, rng)
    tree = run_search(bot, rules, &unseen, moves, count, rng)
    return best_edge(&tree).move
