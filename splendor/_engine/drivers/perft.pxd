from libc.stdint cimport uint64_t

from game cimport MAX_MOVES, Ruleset, State, list_moves, observe, play

from splendor._engine.seam.types cimport MAX_PERFT_DEPTH, Move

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
        play(rules, &level[1].state, level.moves[level.untried])
        level += 1
