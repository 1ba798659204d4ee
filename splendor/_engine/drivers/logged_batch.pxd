# Logged games in step, for the bots whose choices a game can make for many at once.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from game cimport Event, Ruleset, State, choose_in_step, is_over, play_logged, to_move

from splendor._engine.bots.choose cimport decide_by, policy_of
from splendor._engine.seam.types cimport IN_STEP, Bot, Games, Move, of_kind
from splendor._engine.search.policy cimport Policy
from splendor._engine.support.machine cimport flag_is_set, lowest_bit, pop_lowest


cdef inline Games log_moves(
    const Ruleset* rules, int seat, State* states, Games games, const Move* moves, Event* events,
    int room, int* counts, Games* stopped,
) noexcept nogil:
    """Gives the games in which the seat decides again.

    Moves with the same high byte tend to be of one kind, so they go together and the CPU can
    predict their branches.
    """
    cdef uint8_t kinds[IN_STEP]
    cdef Games alike, again = 0, halted = 0
    cdef size_t at
    for at in range(<size_t>IN_STEP):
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


cdef inline void play_logged_in_step(
    const Ruleset* rules, State* states, int count, const Bot* bots, Event* events, int room,
    int* counts,
) noexcept nogil:
    """Play freshly dealt games as far as that goes; the caller finishes them one at a time.

    Each has `room` events of its own, of which `counts` are in use.
    """
    cdef Move moves[IN_STEP]
    cdef Games live = ~<Games>0 >> IN_STEP - count
    cdef Games stopped = 0
    cdef Games deciding, games
    cdef Policy policy
    cdef size_t at
    cdef int seat = 0
    memset(moves, 0, sizeof(moves))
    while live and not flag_is_set(bots[0].cancelled):
        if not choose_in_step(rules, &bots[seat], seat, states, live, moves):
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
