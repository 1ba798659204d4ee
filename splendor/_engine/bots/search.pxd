# Look-ahead over the heuristic. Every candidate move is played on in the same imagined worlds,
# and after each stage the worse half of the candidates is dropped.
from libc.stdint cimport int64_t, uint64_t

from splendor._engine.bots.base cimport Bot, Decider
from splendor._engine.bots.heuristic cimport heuristic_move
from splendor._engine.bots.tactics cimport drop_blunders, sure_win
from splendor._engine.ending cimport winners
from splendor._engine.gems cimport GOLD, count_of, total
from splendor._engine.hidden cimport gather_unseen, imagine
from splendor._engine.machine cimport flag_is_set, out_of_line
from splendor._engine.moves cimport (
    MAX_MOVES, NO_MOVE, RESERVE, Move, index_of, kind_of, list_moves,
)
from splendor._engine.rng cimport Rng, branch, next_word
from splendor._engine.ruleset cimport Ruleset
from splendor._engine.state cimport ACTING, OVER, Rack, Seat, State, Table
from splendor._engine.tally cimport WHOLE_WIN, twelfths
from splendor._engine.turn cimport play

cdef enum:
    HORIZON = 10  # rounds; beyond it a playout adds more noise than knowledge
    # A playout's payoff: the lead in these, and the win.
    POINT = 16
    CARD = 8
    TOKEN = 2
    TWELFTH_OF_A_WIN = 3
    HEAD_START = 100  # for the heuristic's own move, which a few lucky playouts must not overrule
    AMPLE = 20  # playouts for each legal move, from which even long shots are tried

cdef struct Candidate:
    Move move
    int64_t payoff


cdef inline Move policy_move(
    const Bot* bot, const Ruleset* rules, const Table* table, const Rack* hand, Rng* rng
) noexcept nogil:
    return (<Decider>out_of_line(<void*>heuristic_move))(bot, rules, table, hand, rng)


cdef inline int progress(const Seat* seat) noexcept nogil:
    cdef int tokens = total(seat.tokens) + count_of(seat.tokens, GOLD)  # gold counts twice
    return POINT * seat.points + CARD * seat.cards + TOKEN * tokens


cdef inline int roll_out(
    const Bot* bot, const Bot* rival, const Ruleset* rules, State* world, Move move
) noexcept nogil:
    cdef Table* table = &world.table
    cdef int me = table.seat
    cdef int last_round = table.round + HORIZON
    cdef int best_rival = 0
    cdef int seat, share
    while True:
        play(rules, world, move)
        if table.phase == OVER or table.round > last_round:
            break
        seat = table.seat
        move = policy_move(
            bot if seat == me else rival, rules, table, &world.hands[seat], &world.bot_streams[seat]
        )
    for seat in range(rules.players):
        if seat != me:
            best_rival = max(best_rival, progress(&table.seats[seat]))
    share = twelfths(winners(rules, table), me) if table.phase == OVER else WHOLE_WIN // rules.players
    return progress(&table.seats[me]) - best_rival + TWELFTH_OF_A_WIN * share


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


cdef inline bint is_long_shot(const Ruleset* rules, Move move) noexcept nogil:
    """Reserving blind, or from the cheapest row."""
    cdef int lane = index_of(move)
    return kind_of(move) == RESERVE and (lane < rules.market_width or lane >= rules.market_lanes)


cdef inline int shortlist(
    const Bot* bot, const Ruleset* rules, const Move* moves, int count, Move planned,
    Candidate* candidates,
) noexcept nogil:
    cdef bint choosy = count > 8 and bot.budget < AMPLE * count
    cdef int kept = 0
    cdef int index
    for index in range(count):
        if moves[index] == planned or not (choosy and is_long_shot(rules, moves[index])):
            candidates[kept] = Candidate(moves[index], HEAD_START * (moves[index] == planned))
            kept += 1
    if kept == 0:
        candidates[0] = Candidate(moves[0], 0)
    sort_candidates(candidates, kept)
    return kept


cdef inline int halvings(int count) noexcept nogil:
    cdef int stages = 1
    while 1 << stages < count:
        stages += 1
    return stages


cdef inline Move search_move(
    const Bot* bot, const Ruleset* rules, const Table* table, const Rack* hand, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Candidate candidates[MAX_MOVES]
    cdef Move planned = policy_move(bot, rules, table, hand, rng)
    cdef uint64_t key = next_word(rng)
    cdef int count = list_moves(rules, table, hand, moves)
    cdef int budget = bot.budget
    cdef int worlds = 0
    cdef Bot rival = bot[0]
    cdef State unseen, world, trial
    cdef Candidate* candidate
    cdef int index, _world
    cdef Move winning
    if count == 1 or table.phase != ACTING:
        return planned  # the playouts that chose the action assumed these returns and nobles
    rival.plan = bot.rival_plan
    gather_unseen(rules, table, hand, table.seat, &unseen)
    winning = sure_win(rules, &unseen, moves, count)
    if winning != NO_MOVE:
        return winning
    count = drop_blunders(rules, &unseen, moves, count)
    count = shortlist(bot, rules, moves, count, planned, candidates)
    while 1 < count <= budget:
        for _world in range(max(1, budget // (halvings(count) * count))):
            if flag_is_set(bot.cancelled):
                return planned
            imagine(rules, &unseen, table.seat, branch(key, worlds), &world)
            worlds += 1
            budget -= count
            for index in range(count):
                candidate = &candidates[index]
                trial = world
                candidate.payoff += roll_out(bot, &rival, rules, &trial, candidate.move)
                candidate.payoff += bot.loyalty * (candidate.move == planned)
        sort_candidates(candidates, count)
        count = (count + 1) // 2
    return candidates[0].move
