# Look-ahead over the heuristic. Every candidate move is played on in the same imagined worlds,
# and after each stage the worse half of the candidates is dropped.
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from splendor._engine.bots.base cimport RIVAL_PLANS, Bot, Decider
from splendor._engine.bots.heuristic cimport favourite, heuristic_move
from splendor._engine.bots.tactics cimport drop_blunders, sure_win
from splendor._engine.ending cimport winners
from splendor._engine.gems cimport GOLD, count_of, total
from splendor._engine.hidden cimport gather_unseen, imagine
from splendor._engine.machine cimport bit, flag_is_set, has_bit, lowest_bit, out_of_line
from splendor._engine.moves cimport (
    BUY, MAX_MOVES, NO_MOVE, PASS, RESERVE, TAKE, Actions, Move, index_of, kind_of, list_moves,
    move_of,
)
from splendor._engine.rng cimport Rng, branch, next_word
from splendor._engine.ruleset cimport Ruleset
from splendor._engine.state cimport ACTING, OVER, Rack, Seat, State, Table
from splendor._engine.tally cimport WHOLE_WIN, twelfths
from splendor._engine.turn cimport play

cdef enum:
    HORIZON = 12  # rounds; beyond it a playout adds more noise than knowledge
    # A playout's payoff: the lead in these, and the win.
    POINT = 16
    CARD = 10
    TOKEN = 2
    TWELFTH_OF_A_WIN = 5
    HEAD_START = 200  # for the heuristic's favourite, which a few lucky playouts must not overrule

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
    cdef int share = WHOLE_WIN // rules.players
    cdef int seat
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
    if table.phase == OVER:
        share = twelfths(winners(rules, table), me)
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


cdef inline int shortlist_length(int budget) noexcept nogil:
    """Beyond nine moves, playouts are better spent on the favourites than on long shots."""
    return 4 + min(budget // 40, 5) + budget // 2000


cdef inline int shortlist(
    const Bot* bot, const Ruleset* rules, const Table* table, const Rack* hand,
    const Move* moves, int count, Move planned, Rng* rng, Candidate* candidates,
) noexcept nogil:
    """As many of the moves as the budget can tell apart, in the heuristic's order of liking."""
    cdef int wanted = min(count, shortlist_length(bot.budget))
    cdef uint32_t left[PASS + 1]  # by kind
    cdef Move move = planned
    cdef int kept = 0
    cdef int index
    memset(left, 0, sizeof(left))
    for index in range(count):
        left[kind_of(moves[index])] |= bit(index_of(moves[index]))
    while kept < wanted:
        if not has_bit(left[kind_of(move)], index_of(move)):
            move = favourite(
                bot.plan, rules, table, hand, Actions(left[TAKE], left[RESERVE], left[BUY]), rng
            )
        if not has_bit(left[kind_of(move)], index_of(move)):  # it does not rank short takes
            move = move_of(TAKE, lowest_bit(left[TAKE]))
        left[kind_of(move)] &= ~bit(index_of(move))
        candidates[kept] = Candidate(move, HEAD_START // (1 + kept))
        kept += 1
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
    gather_unseen(rules, table, hand, table.seat, &unseen)
    winning = sure_win(rules, &unseen, moves, count)
    if winning != NO_MOVE:
        return winning
    count = drop_blunders(rules, &unseen, moves, count)
    count = shortlist(bot, rules, table, hand, moves, count, planned, rng, candidates)
    while 1 < count <= budget:
        for _world in range(max(1, budget // (halvings(count) * count))):
            if flag_is_set(bot.cancelled):
                return planned
            imagine(rules, &unseen, table.seat, branch(key, worlds), &world)
            rival.plan = bot.rival_plans[worlds % RIVAL_PLANS]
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
