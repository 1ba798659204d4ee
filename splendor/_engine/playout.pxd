# One game at a time, with any bots.
from libc.stdint cimport uint8_t, uint64_t

from splendor._engine.bots.base cimport EXTERNAL, Bot
from splendor._engine.bots.choose cimport decide
from splendor._engine.hidden cimport gather_unseen, imagine
from splendor._engine.machine cimport flag_is_set
from splendor._engine.ending cimport winners
from splendor._engine.moves cimport Move
from splendor._engine.rng cimport game_key
from splendor._engine.ruleset cimport Ruleset
from splendor._engine.state cimport OVER, State
from splendor._engine.tally cimport Event, play_logged, twelfths
from splendor._engine.turn cimport play


cdef inline bint native_bot_to_move(const State* state, const Bot* bots) noexcept nogil:
    cdef const Bot* bot = &bots[state.table.seat]
    return state.table.phase != OVER and bot.kind != EXTERNAL and not flag_is_set(bot.cancelled)


cdef inline int play_on(
    const Ruleset* rules, State* state, const Bot* bots, Event* events, int room
) noexcept nogil:
    """Play until the end, a decision that is Python's, or a full log. Count the events."""
    cdef int count = 0
    while count < room and native_bot_to_move(state, bots):
        play_logged(rules, state, decide(rules, state, bots), NULL, &events[count])
        count += 1
    return count


cdef inline void try_move(
    const Ruleset* rules, const State* state, const Bot* bots, Move move,
    uint64_t seed, uint64_t first, int count, uint8_t* shares,
) noexcept nogil:
    """The mover's twelfths of a win after the move, in each of a range of imagined worlds."""
    cdef int mover = state.table.seat
    cdef State unseen, world
    cdef int index
    gather_unseen(rules, &state.table, &state.hands[mover], mover, &unseen)
    for index in range(count):
        imagine(rules, &unseen, mover, game_key(seed, first + index), &world)
        play(rules, &world, move)
        while native_bot_to_move(&world, bots):
            play(rules, &world, decide(rules, &world, bots))
        shares[index] = twelfths(winners(rules, &world.table), mover)
