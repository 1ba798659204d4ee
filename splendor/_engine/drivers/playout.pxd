# One game at a time, with any bots.
from libc.stdint cimport uint8_t, uint64_t

from game cimport (
    Event, Ruleset, State, determinize, gather_unseen, is_over, observe, play, play_logged, share,
    to_move,
)

from splendor._engine.bots.choose cimport decide
from splendor._engine.seam.enums cimport EXTERNAL
from splendor._engine.seam.types cimport Bot, Move
from splendor._engine.support.machine cimport flag_is_set, out_of_line
from splendor._engine.support.rng cimport game_key

ctypedef void (*Player)(const Ruleset*, State*, Move) noexcept nogil


cdef inline void play_move(const Ruleset* rules, State* state, Move move) noexcept nogil:
    (<Player>out_of_line(<void*>play))(rules, state, move)


cdef inline bint native_bot_to_move(const State* state, const Bot* bots) noexcept nogil:
    cdef const Bot* bot = &bots[to_move(state)]
    return not is_over(state) and bot.kind != EXTERNAL and not flag_is_set(bot.cancelled)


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
    const Ruleset* rules, const State* state, const Bot* bots, Move move, uint64_t seed,
    uint64_t first, int count, uint8_t* shares,
) noexcept nogil:
    """The mover's twelfths of a win after the move, in each of a range of sampled worlds."""
    cdef int mover = to_move(state)
    cdef State unseen, world
    cdef int index
    gather_unseen(rules, observe(state), mover, &unseen)
    for index in range(count):
        determinize(rules, &unseen, mover, game_key(seed, first + index), &world)
        play_move(rules, &world, move)
        while native_bot_to_move(&world, bots):
            play_move(rules, &world, decide(rules, &world, bots))
        shares[index] = share(rules, &world, mover)
