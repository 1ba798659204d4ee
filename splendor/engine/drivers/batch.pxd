# Many games in lockstep, so that a game can do each part of a turn for all of them at once. Games
# share nothing, so each goes exactly as it would alone.
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from game cimport (
    Event, Result, Ruleset, State, choose_lockstep, deal, is_over, play_lockstep, play_logged,
    summarise, to_move,
)

from splendor.engine.bots cimport Policy, decide_by, policy_of
from splendor.engine.drivers.playout cimport play_move
from splendor.engine.interface.types cimport LOCKSTEP, Bot, Games, Move, of_kind, only_game
from splendor.engine.support.machine cimport flag_is_set, lowest_bit, pop_lowest
from splendor.engine.support.rng cimport game_key


cdef inline Games play_turns(
    const Ruleset* rules, const Bot* bots, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """One seat's whole turn in each live game. Gives the games that are now over."""
    cdef Policy policy = policy_of(&bots[seat])
    cdef Games games = live
    cdef Games over = 0
    cdef State* state
    cdef size_t at
    if not choose_lockstep(rules, &bots[seat], seat, states, live, moves):
        while games:
            at = pop_lowest(&games)
            moves[at] = decide_by(policy, &bots[seat], rules, &states[at], seat)
    games = play_lockstep(rules, &bots[seat], seat, states, live, moves)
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
    cdef Result* rows[LOCKSTEP]
    cdef Move moves[LOCKSTEP]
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


# Logged games in lockstep, for the bots whose choices a game can make for many at once.

cdef inline Games log_moves(
    const Ruleset* rules, int seat, State* states, Games games, const Move* moves, Event* events,
    int room, int* counts, Games* stopped,
) noexcept nogil:
    """Gives the games in which the seat decides again.

    Moves with the same high byte tend to be of one kind, so they go together and the CPU can
    predict their branches.
    """
    cdef uint8_t kinds[LOCKSTEP]
    cdef Games alike, again = 0, halted = 0
    cdef size_t at
    for at in range(<size_t>LOCKSTEP):
        kinds[at] = moves[at] >> 8
    while games:
        alike = games & of_kind(kinds, kinds[lowest_bit(games)])
        games &= ~alike
        while alike:
            at = pop_lowest(&alike)
            play_logged(rules, &states[at], moves[at], NULL, &events[at * room + counts[at]])
            counts[at] += 1
            halted |= <Games>(is_over(&states[at]) | (counts[at] == room)) << at
            again |= <Games>(to_move(&states[at]) == seat) << at
    stopped[0] |= halted
    return again & ~halted


cdef inline void play_logged_lockstep(
    const Ruleset* rules, State* states, int count, const Bot* bots, Event* events, int room,
    int* counts,
) noexcept nogil:
    """Play freshly dealt games as far as that goes; the caller finishes them one at a time.

    Each has `room` events of its own, of which `counts` are in use.
    """
    cdef Move moves[LOCKSTEP]
    cdef Games live = ~<Games>0 >> LOCKSTEP - count
    cdef Games stopped = 0
    cdef Games deciding, games
    cdef Policy policy
    cdef size_t at
    cdef int seat = 0
    memset(moves, 0, sizeof(moves))
    while live and not flag_is_set(bots[0].cancelled):
        if not choose_lockstep(rules, &bots[seat], seat, states, live, moves):
            return
        policy, deciding = policy_of(&bots[seat]), live
        while deciding:
            deciding = log_moves(
                rules, seat, states, deciding, moves, events, room, counts, &stopped
            )
            games = deciding
            while games:
                at = pop_lowest(&games)
                moves[at] = decide_by(policy, &bots[seat], rules, &states[at], seat)
        live &= ~stopped
        seat = (seat + 1) % rules.players
