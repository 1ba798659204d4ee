# Flat Monte Carlo search with sequential halving (Karnin, Koren and Somekh, 2013). Every
# candidate move is played out by the game's heuristic in the same sampled worlds, and after each
# stage the worse half of the candidates is dropped.
from libc.stdint cimport int64_t, uint64_t

from game cimport (
    MAX_MOVES, Observation, Ruleset, State, determinize, drop_blunders, gather_unseen,
    heuristic_move, is_main_action, is_over, list_candidates, observe, observer, play, progress,
    rank_moves, round_of, share, sure_win, to_move,
)

from splendor.engine.interface.enums cimport RIVAL_MODELS
from splendor.engine.interface.types cimport NO_MOVE, Bot, Move, whole_win
from splendor.engine.support.machine cimport flag_is_set
from splendor.engine.support.rng cimport Rng, branch, next_word

cdef enum:
    HORIZON = 12  # rounds; beyond it a playout adds more noise than knowledge
    A_WIN = 60  # in the game's units of progress
    HEAD_START = 200  # for the heuristic's favourite, which a few lucky playouts must not overrule

cdef struct Candidate:
    Move move
    int64_t payoff


cdef inline int roll_out(
    const Bot* bot, const Bot* rival, const Ruleset* rules, State* world, Move move
) noexcept nogil:
    cdef int me = to_move(world)
    cdef int last_round = round_of(world) + HORIZON
    cdef int best_rival = 0
    cdef int won = whole_win(rules.players) // rules.players
    cdef int seat
    while True:
        play(rules, world, move)
        if is_over(world) or round_of(world) > last_round:
            break
        seat = to_move(world)
        move = heuristic_move(
            bot if seat == me else rival, rules, observe(world), &world.bot_streams[seat]
        )
    for seat in range(rules.players):
        if seat != me:
            best_rival = max(best_rival, progress(world, seat))
    if is_over(world):
        won = share(rules, world, me)
    return progress(world, me) - best_rival + A_WIN // whole_win(rules.players) * won


cdef inline void sort_candidates(Candidate* candidates, int count) noexcept nogil:
    """Best first. It is stable, unlike the C library's, so every platform agrees."""
    cdef Candidate moving
    cdef int index, place
    for index in range(1, count):
        moving = candidates[index]
        place = index
        while place and candidates[place - 1].payoff < moving.payoff:
            candidates[place] = candidates[place - 1]
            place -= 1
        candidates[place] = moving


cdef inline int shortlist_length(int budget) noexcept nogil:
    """Beyond nine moves, playouts are better spent on the favourites than on long shots."""
    return 4 + min(budget // 40, 5) + budget // 2000


cdef inline int halvings(int count) noexcept nogil:
    cdef int stages = 1
    while 1 << stages < count:
        stages += 1
    return stages


# noinline
cdef inline Move search_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Candidate candidates[MAX_MOVES]
    cdef Move preferred = heuristic_move(bot, rules, seen, rng)
    cdef uint64_t key = next_word(rng)
    cdef int count = list_candidates(rules, seen, moves)
    cdef int budget = bot.budget
    cdef int worlds = 0
    cdef Bot rival = bot[0]
    cdef State unseen, world, trial
    cdef Candidate* candidate
    cdef int index, wanted, _world
    cdef Move winning
    if count == 1 or not is_main_action(seen):
        return preferred  # the playouts that chose the action assumed this sequel
    gather_unseen(rules, seen, observer(seen), &unseen)
    winning = sure_win(rules, &unseen, moves, count)
    if winning != NO_MOVE:
        return winning
    count = drop_blunders(rules, &unseen, moves, count)
    wanted = min(count, shortlist_length(bot.budget))
    rank_moves(bot, rules, seen, moves, count, preferred, wanted, rng)
    count = wanted
    for index in range(count):
        candidates[index] = Candidate(moves[index], HEAD_START // (1 + index))
    while 1 < count <= budget:
        for _world in range(max(1, budget // (halvings(count) * count))):
            if flag_is_set(bot.cancelled):
                return preferred
            determinize(rules, &unseen, observer(seen), branch(key, worlds), &world)
            rival.params = bot.rival_params[worlds % RIVAL_MODELS]
            worlds += 1
            budget -= count
            for index in range(count):
                candidate = &candidates[index]
                trial = world
                candidate.payoff += roll_out(bot, &rival, rules, &trial, candidate.move)
                candidate.payoff += bot.style_bonus * (candidate.move == preferred)
        sort_candidates(candidates, count)
        count = (count + 1) // 2
    return candidates[0].move
