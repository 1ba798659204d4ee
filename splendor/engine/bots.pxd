# The learned bots, and the handing of a decision to any bot.
from libc.stdint cimport int32_t, int64_t

from game cimport (
    MAX_MOVES, MAX_SEATS, Observation, Ruleset, State, advance, copy_state, determinize,
    drop_blunders, gather_unseen, greedy_move, heuristic_move, is_checked, is_last_round, is_late,
    is_main_action, is_stuck, list_candidates, observe, observe_as, observer, plan_facts,
    random_move, round_of, standing_of, sure_win, to_move,
)

from splendor.engine.interface.enums cimport CERTAIN, EXPERT, GREEDY, HEURISTIC, SEARCH, STRONG
from splendor.engine.interface.types cimport NO_MOVE, UNIT_BITS, Bot, Move, PlanFacts, Values
from splendor.engine.nn.network cimport Network, evaluate_move, halved
from splendor.engine.nn.policy_head cimport bring_best_to, logits_from_values, score_moves
from splendor.engine.search.halving cimport search_move
from splendor.engine.search.tree cimport Edge, Node, Tree, best_edge, search
from splendor.engine.support.machine cimport rarely
from splendor.engine.support.rng cimport Rng, next_word

# A learned bot may be held to a plan. It then chooses among the actions that the plan allows.
cdef enum:  # as in studies/plans.py, which also puts these numbers in words
    ENGINE = 1
    RUSH = 2
    NOBLES = 3
    FEW_COLOURS = 4
    HOARDING = 5

cdef enum:
    ENGINE_CARDS = 7
    RUSH_CARDS = 3
    MOST_COLOURS = 3
    FULL_TAKE = 3


cdef inline bint breaks_plan(int plan, PlanFacts move) noexcept nogil:
    if plan == ENGINE:
        return move.cards < ENGINE_CARDS and (move.buys or move.reserves) and move.tier > 0
    if plan == RUSH:
        return move.cards >= RUSH_CARDS and move.buys and move.points == 0
    if plan == NOBLES:
        return not move.has_tile and move.buys and not move.helps_tile
    if plan == FEW_COLOURS:
        return move.colours >= MOST_COLOURS and move.buys and move.is_new_colour and not move.points
    return plan == HOARDING and move.buys and move.room >= FULL_TAKE


cdef inline int keep_to_plan(
    int plan, const Ruleset* rules, Observation seen, Move* moves, int count
) noexcept nogil:
    """Remove the actions that break the plan, unless all do. Gives the number left."""
    cdef int kept = 0
    cdef int index
    for index in range(count):
        if not breaks_plan(plan, plan_facts(rules, seen, moves[index])):
            moves[kept] = moves[index]
            kept += 1
    return kept if kept else count


# The bots that play by the network. `strong` follows the policy, and asks the value head where its
# best moves are close. `expert` searches.

cdef enum:
    FOLLOW_UP_SHARE = 8  # a decision after an action gets one part in so many of the budget


# noinline
cdef inline Tree run_search(
    const Bot* bot, const Ruleset* rules, const State* unseen, Move* moves, int count, Rng* rng
) noexcept nogil:
    cdef int budget = bot.budget // (1 if is_main_action(observe(unseen)) else FOLLOW_UP_SHARE)
    cdef Tree tree
    tree.bot, tree.rules = bot, rules
    tree.nodes = <Node*>bot.workspace
    search(&tree, unseen, next_word(rng), moves, count, budget)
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


cdef struct Choice:
    Move move
    float chance  # the mover's, at least while that is small


cdef inline Choice quick_choice(
    const Bot* bot, const Ruleset* rules, const State* unseen, Move* moves, int count, Rng* rng
) noexcept nogil:
    cdef const Network* net = <const Network*>bot.network
    cdef int mover = to_move(unseen)
    cdef bint is_last = is_last_round(rules, unseen)
    cdef int32_t logits[MAX_MOVES]
    cdef int32_t chances[MAX_MOVES]
    cdef int32_t best, outlook
    cdef State world
    cdef int at, close = 1
    determinize(rules, unseen, mover, next_word(rng), &world)
    outlook = score_moves(bot, rules, &world, mover, moves, count, logits)
    bring_best_to(0, moves, logits, count)
    while close < min(count, bot.budget):
        bring_best_to(close, moves, logits, count)
        if logits[close] < logits[0] - bot.search.close_margin * (1 << UNIT_BITS):
            break
        close += 1
    if close == 1 and not is_last:
        best = halved(<int64_t>max(0, -outlook) << 16 - UNIT_BITS)
        return Choice(moves[0], <float>best / (1 << 30))
    chances[0] = best = evaluate_move(net, rules, &world, mover, moves[0]).seats[mover]
    for at in range(1, close):
        chances[at] = evaluate_move(net, rules, &world, mover, moves[at]).seats[mover]
        best = max(best, chances[at])
    logits_from_values(chances, close, chances)
    for at in range(close):  # the two heads err differently, so both are heard
        logits[at] = chances[at] + <int32_t>(logits[at] * bot.search.policy_weight)
    bring_best_to(0, moves, logits, close)
    return Choice(moves[0], <float>best / CERTAIN)


cdef inline Choice searched_choice(
    const Bot* bot, const Ruleset* rules, const State* unseen, Move* moves, int count, Rng* rng
) noexcept nogil:
    cdef Tree tree = run_search(bot, rules, unseen, moves, count, rng)
    cdef const Edge* edge = best_edge(&tree)
    return Choice(edge.move, edge.value.seats[tree.viewer])


# noinline
cdef inline Move best_for_place(
    const Ruleset* rules, const State* unseen, const Move* moves, int count, Move preferred
) noexcept nogil:
    """The move that most raises the mover's standing, or among equals the preferred one.

    Before the last round, a card that only spoils a tie-break may still lead to points.
    """
    cdef int at, mover = to_move(unseen)
    cdef int least = 0 if is_last_round(rules, unseen) else standing_of(rules, unseen, mover)
    cdef int64_t merit, best = -1
    cdef Move choice = NO_MOVE
    cdef State world, after
    determinize(rules, unseen, mover, 0, &world)
    for at in range(count):
        copy_state(rules, &world, &after)
        advance(rules, &after, moves[at])
        merit = 2 * <int64_t>max(least, standing_of(rules, &after, mover))
        merit += moves[at] == preferred
        if merit > best:
            best, choice = merit, moves[at]
    return choice


# noinline
cdef inline Move learned_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int count = list_candidates(rules, seen, moves)
    cdef State unseen
    cdef Move winning, highest
    cdef Choice choice
    if count == 1:
        return moves[0]
    if is_stuck(rules, seen):
        return heuristic_move(bot, rules, seen, rng)
    gather_unseen(rules, seen, observer(seen), &unseen)
    if is_checked(rules, seen):
        winning = sure_win(rules, &unseen, moves, count)
        if winning != NO_MOVE:
            highest = best_for_place(rules, &unseen, moves, count, winning)
            return highest if sure_win(rules, &unseen, &highest, 1) == highest else winning
        count = drop_blunders(rules, &unseen, moves, count)
        if bot.plan and is_main_action(seen):
            count = keep_to_plan(bot.plan, rules, seen, moves, count)
    if bot.kind == STRONG:
        choice = quick_choice(bot, rules, &unseen, moves, count, rng)
    else:
        choice = searched_choice(bot, rules, &unseen, moves, count, rng)
    if choice.chance < bot.search.beaten_chance and is_main_action(seen):
        if is_late(rules, &unseen):  # to the network all moves are now alike
            choice.move = heuristic_move(bot, rules, seen, rng)
            return best_for_place(rules, &unseen, moves, count, choice.move)
    return choice.move


# The one place where a bot is handed what its seat may see.

ctypedef Move (*Policy)(const Bot*, const Ruleset*, Observation, Rng*) noexcept nogil


cdef inline Policy policy_of(const Bot* bot) noexcept nogil:
    if bot.kind == HEURISTIC:
        return heuristic_move
    if bot.kind == GREEDY:
        return greedy_move
    if bot.kind == SEARCH:
        return search_move
    if bot.kind == STRONG or bot.kind == EXPERT:
        return learned_move
    return random_move


cdef inline Move decide_by(
    Policy policy, const Bot* bot, const Ruleset* rules, State* state, int seat
) noexcept nogil:
    """A batch knows the policy and the seat for all its games, which saves looking them up."""
    cdef Rng* rng = &state.bot_streams[seat]
    cdef Observation seen = observe_as(state, seat)
    if rarely(bot.noise != 0) and is_main_action(seen) and next_word(rng) >> 48 < bot.noise:
        policy = random_move
    return policy(bot, rules, seen, rng)


cdef inline const Bot* bot_to_move(const State* state, const Bot* bots) noexcept nogil:
    """A seat may pass from one bot to another as the rounds go by."""
    cdef const Bot* bot = &bots[to_move(state)]
    while rarely(bot.then != NULL) and round_of(state) >= bot.until:
        bot = bot.then
    return bot


cdef inline Move decide(const Ruleset* rules, State* state, const Bot* bots) noexcept nogil:
    cdef const Bot* bot = bot_to_move(state, bots)
    return decide_by(policy_of(bot), bot, rules, state, to_move(state))
