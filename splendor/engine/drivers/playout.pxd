# One game at a time, with any bots.
from libc.stdint cimport uint64_t

from game cimport (
    MAX_MOVES, Event, Ruleset, State, deal, is_over, list_moves, observe, play, play_logged,
)

from splendor.engine.bots cimport bot_to_move, decide
from splendor.engine.interface.enums cimport EXTERNAL
from splendor.engine.interface.types cimport MAX_PERFT_DEPTH, Bot, Move
from splendor.engine.support.machine cimport flag_is_set


# noinline
cdef inline void deal_one(
    const Ruleset* rules, const State* initial, State* state, uint64_t key
) noexcept nogil:
    """Only a batch gains from its own copy of this code, or of the next two functions'."""
    deal(rules, initial, state, key)


# noinline
cdef inline void log_move(
    const Ruleset* rules, State* state, Move move, const uint64_t* detail, Event* event
) noexcept nogil:
    play_logged(rules, state, move, detail, event)


# noinline
cdef inline void play_move(const Ruleset* rules, State* state, Move move) noexcept nogil:
    play(rules, state, move)


cdef inline bint native_bot_to_move(const State* state, const Bot* bots) noexcept nogil:
    cdef const Bot* bot = bot_to_move(state, bots)
    return not is_over(state) and bot.kind != EXTERNAL and not flag_is_set(bot.cancelled)


cdef inline int play_on(
    const Ruleset* rules, State* state, const Bot* bots, Event* events, int room
) noexcept nogil:
    """Play until the end, a decision that is Python's, or a full log. Count the events."""
    cdef int count = 0
    while count < room and native_bot_to_move(state, bots):
        log_move(rules, state, decide(rules, state, bots), NULL, &events[count])
        count += 1
    return count


cdef struct Level:
    State state
    Move moves[MAX_MOVES]
    int untried


cdef inline uint64_t perft(const Ruleset* rules, const State* start, int depth) noexcept nogil:
    """The number of sequences of that many decisions. A loop, since recursion cannot be inlined."""
    cdef Level levels[MAX_PERFT_DEPTH]
    cdef Level* level = levels
    cdef uint64_t sequences = 0
    if depth == 0:
        return 1
    level.state = start[0]
    while True:
        level.untried = list_moves(rules, observe(&level.state), level.moves)
        if level == &levels[depth - 1]:
            sequences += level.untried
            level.untried = 0
        while level.untried == 0:
            if level == levels:
                return sequences
            level -= 1
        level.untried -= 1
        level[1].state = level.state
        play_move(rules, &level[1].state, level.moves[level.untried])
        level += 1
