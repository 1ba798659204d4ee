# Many games in lockstep. Each kind of move is made in all the games that chose it before the next
# kind, so the CPU has few branches to guess. Games share nothing, so each goes exactly as it would
# alone.
from libc.stdint cimport uint8_t

from splendor.engine.interface.enums cimport GREEDY, RANDOM
from splendor.engine.interface.types cimport LOCKSTEP, Bot, Games, Move, of_kind
from splendor.engine.support.machine cimport pop_lowest
from splendor.games.duel.engine.enums cimport (
    ACTING, BUY, OVER, REPLENISH, RETURN, RETURNING, SPEND_PRIVILEGE, TAKE,
)
from splendor.games.duel.engine.moves cimport index_of, kind_of, move_of
from splendor.games.duel.engine.ruleset cimport Ruleset
from splendor.games.duel.engine.simple cimport (
    greedy_action, random_action, random_move, random_return,
)
from splendor.games.duel.engine.state cimport Observation, State
from splendor.games.duel.engine.turn cimport play, play_one

# The games in which the seat is still to move, by the decision that is due.
cdef struct Waiting:
    Games acting
    Games returning
    Games all


cdef inline bint is_simple(const Bot* bot) noexcept nogil:
    return (bot.kind == RANDOM or bot.kind == GREEDY) and bot.noise == 0


cdef inline void note_phase(const State* state, int seat, size_t at, Waiting* later) noexcept nogil:
    cdef int phase = state.table.phase
    later.all |= <Games>((state.table.seat == seat) & (phase != OVER)) << at
    later.acting |= <Games>(phase == ACTING) << at
    later.returning |= <Games>(phase == RETURNING) << at


cdef inline void play_kind(
    const Ruleset* rules, int seat, State* states, Games games, const Move* moves, int kind,
    Waiting* later,
) noexcept nogil:
    """The kind is a constant, so that the compiler keeps only its part of `play`."""
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        play(rules, &states[at], move_of(kind, index_of(moves[at])))
        note_phase(&states[at], seat, at, later)


# noinline
cdef inline void choose_actions(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games games, Move* moves
) noexcept nogil:
    cdef Observation seen
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        seen = Observation(&states[at].table, &states[at].hands[seat])
        if bot.kind == GREEDY:
            moves[at] = greedy_action(rules, seen, &states[at].bot_streams[seat])
        else:
            moves[at] = random_action(rules, seen, &states[at].bot_streams[seat])


cdef inline void play_actions(
    const Ruleset* rules, int seat, State* states, Games live, const Move* moves, Waiting* later
) noexcept nogil:
    cdef uint8_t kinds[LOCKSTEP]
    cdef Games games
    cdef size_t at
    for at in range(<size_t>LOCKSTEP):
        kinds[at] = kind_of(moves[at])
    cdef Games takes = of_kind(kinds, TAKE), buys = of_kind(kinds, BUY)
    cdef Games spends = of_kind(kinds, SPEND_PRIVILEGE), refills = of_kind(kinds, REPLENISH)
    play_kind(rules, seat, states, live & takes, moves, TAKE, later)
    play_kind(rules, seat, states, live & buys, moves, BUY, later)
    play_kind(rules, seat, states, live & spends, moves, SPEND_PRIVILEGE, later)
    play_kind(rules, seat, states, live & refills, moves, REPLENISH, later)
    games = live & ~(takes | buys | spends | refills)
    while games:
        at = pop_lowest(&games)
        play_one(rules, &states[at], moves[at], NULL)
        note_phase(&states[at], seat, at, later)


cdef inline void play_simply(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """Whole turns of `random` or `greedy`, whose first moves have been chosen."""
    cdef Waiting now = Waiting(live, 0, live), later
    cdef Observation seen
    cdef State* state
    cdef Games games
    cdef size_t at
    while now.all:
        later = Waiting(0, 0, 0)
        if now.all & now.acting:
            play_actions(rules, seat, states, now.all & now.acting, moves, &later)
        games = now.all & now.returning
        while games:
            at = pop_lowest(&games)
            state = &states[at]
            seen = Observation(&state.table, &state.hands[seat])
            moves[at] = random_return(seen, &state.bot_streams[seat])
        play_kind(rules, seat, states, now.all & now.returning, moves, RETURN, &later)
        games = now.all & ~(now.acting | now.returning)
        while games:
            at = pop_lowest(&games)
            state = &states[at]
            seen = Observation(&state.table, &state.hands[seat])
            moves[at] = random_move(
                bot, rules, seen, &state.bot_streams[seat]
            )
            play_one(rules, state, moves[at], NULL)
            note_phase(state, seat, at, &later)
        now = later
        choose_lockstep(rules, bot, seat, states, now.all & now.acting, moves)


cdef inline bint choose_lockstep(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """Gives False for a bot that must choose one game at a time."""
    if is_simple(bot):
        choose_actions(rules, bot, seat, states, live, moves)
    return is_simple(bot)


cdef inline Games play_lockstep(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """Gives the games that may be over, or may need another decision from the seat."""
    cdef Games games = live, over = 0
    cdef size_t at
    if is_simple(bot):
        play_simply(rules, bot, seat, states, live, moves)
        while games:
            at = pop_lowest(&games)
            over |= <Games>(states[at].table.phase == OVER) << at
        return over
    while games:
        at = pop_lowest(&games)
        play_one(rules, &states[at], moves[at], NULL)
    return live
