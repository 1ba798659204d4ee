# Many games in step, so that a game can do each part of a turn for all of them at once. Games
# share nothing, so each goes exactly as it would alone.
from libc.stdint cimport uint64_t
from libc.string cimport memset

from game cimport (
    Result, Ruleset, State, choose_in_step, deal, is_over, play_in_step, summarise, to_move,
)

from splendor._engine.bots.choose cimport decide_by, policy_of
from splendor._engine.drivers.playout cimport play_move
from splendor._engine.seam.types cimport IN_STEP, Bot, Games, Move, only_game
from splendor._engine.search.policy cimport Policy
from splendor._engine.support.machine cimport flag_is_set, pop_lowest
from splendor._engine.support.rng cimport game_key


cdef inline Games play_turns(
    const Ruleset* rules, const Bot* bots, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """One seat's whole turn in each live game. Gives the games that are now over."""
    cdef Policy policy = policy_of(&bots[seat])
    cdef Games games = live
    cdef Games over = 0
    cdef State* state
    cdef size_t at
    if not choose_in_step(rules, &bots[seat], seat, states, live, moves):
        while games:
            at = pop_lowest(&games)
            moves[at] = decide_by(policy, &bots[seat], rules, &states[at], seat)
    games = play_in_step(rules, &bots[seat], seat, states, live, moves)
    while games:
        at = pop_lowest(&games)
        state = &states[at]
        while to_move(state) == seat and not is_over(state):
            play_move(rules, state, decide_by(policy, &bots[seat], rules, state, seat))
        over |= <Games>is_over(state) << at
    return over


cdef inline void play_batch(
    const Ruleset* rules, const State* initial, const Bot* bots, uint64_t seed, uint64_t first,
    int count, State* states, Result* results,
) noexcept nogil:
    """New games join between rounds, so the same seat is to move in all of them."""
    cdef Result* rows[IN_STEP]
    cdef Move moves[IN_STEP]
    cdef Games live = 0
    cdef Games games
    cdef int dealt = 0
    cdef int seat
    cdef size_t at
    memset(moves, 0, sizeof(moves))
    while (live or dealt < count) and not flag_is_set(bots[0].cancelled):
        games = ~live
        while games and dealt < count:
            at = pop_lowest(&games)
            deal(rules, initial, &states[at], game_key(seed, first + dealt))
            rows[at] = &results[<size_t>dealt * rules.players]
            live |= only_game(at)
            dealt += 1
        for seat in range(rules.players):
            games = play_turns(rules, bots, seat, states, live, moves)
            live &= ~games
            while games:
                at = pop_lowest(&games)
                summarise(rules, &states[at], rows[at])
