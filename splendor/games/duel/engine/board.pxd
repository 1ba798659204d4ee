# The board of tokens, as masks with a bit for each cell, and the bag that fills it.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from splendor.engine.support.machine cimport bit, has_bit, only_if, rarely
from splendor.engine.support.rng cimport Rng, below
from splendor.engine.support.simd cimport equal, every, load, to_bits
from splendor.games.duel.engine.enums cimport CELLS, MAX_OF_A_KIND, SIDE
from splendor.games.duel.engine.ruleset cimport (
    DIRECTIONS, GOLD, KINDS, PEARL, Line, Ruleset, Tokens, count_of, one, total,
)
from splendor.games.duel.engine.state cimport State, Table

cdef enum:
    ALL_CELLS = 0x1ffffff
    LEFT_COLUMN = 0x108421
    RIGHT_COLUMN = LEFT_COLUMN << 4


cdef inline int step_of(int direction) noexcept nogil:
    """From a cell to the next: right, down and left, down, or down and right."""
    return 1 if direction == 0 else SIDE - 2 + direction


cdef inline uint32_t with_next_in(uint32_t cells, int direction) noexcept nogil:
    """The cells whose neighbour in that direction is one of the given ones."""
    cdef uint32_t edge = LEFT_COLUMN if direction == 1 else 0 if direction == 2 else RIGHT_COLUMN
    return cells >> step_of(direction) & ~edge


cdef inline uint32_t open_cells(const Table* table) noexcept nogil:
    """Those that a take or a privilege may take from."""
    return table.filled & ~table.golds


cdef inline void find_lines(uint32_t cells, uint32_t* starts) noexcept nogil:
    """For each shape, the first cells of the lines that lie wholly within the given cells."""
    cdef int direction
    starts[0] = cells
    for direction in range(DIRECTIONS):
        starts[1 + direction] = cells & with_next_in(cells, direction)
        starts[1 + DIRECTIONS + direction] = cells & with_next_in(starts[1 + direction], direction)


cdef inline uint32_t cells_of(const Table* table, int kind) noexcept nogil:
    return table.filled & (
        to_bits(equal(load(table.token_at), every(kind)))
        | to_bits(equal(load(table.token_at + 16), every(kind))) << 16
    )


cdef inline Tokens tokens_in(const Table* table, const Line* line) noexcept nogil:
    return (
        one(table.token_at[line.cells[0]])
        + (line.size > 1) * one(table.token_at[line.cells[1]])
        + (line.size > 2) * one(table.token_at[line.cells[2]])
    )


cdef inline bint gives_privilege(Tokens taken) noexcept nogil:
    """Three tokens alike, or two pearls. The sum sets a byte's top bit from that count on."""
    return (taken + 0x7d7d7d7d7d7d7d7dULL + one(PEARL)) & 0x8080808080808080ULL != 0


cdef inline Tokens on_board(const Ruleset* rules, const Table* table) noexcept nogil:
    return rules.supply - table.bag - table.seats[0].tokens - table.seats[1].tokens


cdef inline void place_token(Table* table, int cell, int kind) noexcept nogil:
    table.token_at[cell] = kind
    table.filled |= bit(cell)
    table.golds |= only_if(kind == GOLD, bit(cell))


cdef inline int draw_scripted(State* state, int wanted, uint8_t* kinds) noexcept nogil:
    """A game that has left its record's course may find a kind missing, and then drops it."""
    cdef int count = 0
    while count < wanted and state.script_left:
        if count_of(state.table.bag, state.script[0]) == 0:
            state.script_left = 0
            break
        kinds[count] = state.script[0]
        state.table.bag -= one(kinds[count])
        state.script, state.script_left, count = state.script + 1, state.script_left - 1, count + 1
    return count


cdef inline int draw_tokens(State* state, int wanted, uint8_t* kinds) noexcept nogil:
    """Take up to so many out of the bag, and count them."""
    cdef uint8_t pool[256 + MAX_OF_A_KIND]
    cdef Rng rng = state.bag_stream
    cdef int kind, place, count = 0, size = 0
    wanted = min(wanted, total(state.table.bag))
    if rarely(state.script_left != 0):
        count = draw_scripted(state, wanted, kinds)
    cdef Tokens bag = state.table.bag
    for kind in range(KINDS):
        memset(pool + size, kind, MAX_OF_A_KIND)  # a fixed length is quicker than the true one
        size += count_of(bag, kind)
    while count < wanted:
        place, size = below(&rng, size), size - 1
        kinds[count] = pool[place]
        pool[place] = pool[size]
        bag, count = bag - one(kinds[count]), count + 1
    state.table.bag, state.bag_stream = bag, rng
    return count


cdef inline void fill_board(const Ruleset* rules, State* state) noexcept nogil:
    """From the bag into the empty cells, along the spiral, until either runs out."""
    cdef Table* table = &state.table
    cdef uint8_t empty[CELLS + 1]
    cdef int at, count = 0
    for at in range(CELLS):
        empty[count] = rules.spiral[at]  # overwritten if it is filled, which saves a branch
        count += not has_bit(table.filled, rules.spiral[at])
    state.trace.token_count = count = draw_tokens(state, count, state.trace.tokens)
    for at in range(count):
        place_token(table, empty[at], state.trace.tokens[at])
