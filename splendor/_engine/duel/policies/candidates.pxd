# The legal moves that are worth a bot's time. Many cells give the same tokens, and they would
# crowd all other moves out of a short list.
from libc.stdint cimport uint32_t, uint64_t

from splendor._engine.duel.board cimport cells_of, find_lines, open_cells, step_of
from splendor._engine.duel.enums cimport (
    ACTING, BURYING, BY_COLOUR, BY_POINTS, CHOOSING_COLOUR, CHOOSING_COUNTERFEITER, CHOOSING_ROYAL,
    TAKING_GOLD, TAKING_TOKENS,
)
from splendor._engine.duel.moves cimport (
    PRIVILEGES, Actions, Choices, list_actions, list_choices, open_actions, open_choices,
)
from splendor._engine.duel.ruleset cimport DIRECTIONS, SHAPES, Ruleset
from splendor._engine.duel.state cimport Observation, Seat, Table
from splendor._engine.duel.tokens cimport KINDS
from splendor._engine.seam.types cimport Move
from splendor._engine.support.machine cimport bit, lowest_bit, only_if, out_of_line, without_lowest

ctypedef int (*Lister)(const Ruleset*, Observation, Move*) noexcept nogil


cdef inline uint32_t cells_in_threes(const uint32_t* starts) noexcept nogil:
    cdef uint32_t cells = 0, first
    cdef int direction
    for direction in range(DIRECTIONS):
        first = starts[1 + DIRECTIONS + direction]
        cells |= first | first << step_of(direction) | first << 2 * step_of(direction)
    return cells


cdef inline uint32_t one_of_each(
    const Table* table, uint32_t cells, uint32_t preferred
) noexcept nogil:
    """One of the cells for each kind of token."""
    cdef uint32_t kept = 0, alike
    cdef int kind
    for kind in range(KINDS):
        alike = cells & cells_of(table, kind)
        alike = alike & preferred if alike & preferred else alike
        kept |= alike & -alike
    return kept


cdef inline void drop_equal_pairs(const Table* table, uint32_t* starts) noexcept nogil:
    cdef uint64_t found = 0, pair
    cdef uint32_t cells
    cdef int direction, cell, first, second
    for direction in range(DIRECTIONS):
        cells = starts[1 + direction]
        while cells:
            cell, cells = lowest_bit(cells), without_lowest(cells)
            first, second = table.token_at[cell], table.token_at[cell + step_of(direction)]
            pair = <uint64_t>1 << min(first, second) * KINDS + max(first, second)
            starts[1 + direction] ^= only_if(found & pair != 0, bit(cell))
            found |= pair


cdef inline uint32_t winning_choices(
    const Ruleset* rules, const Table* table, uint32_t indexes
) noexcept nogil:
    """Of colours or royals, those whose points win; or else all."""
    cdef const Seat* seat = &table.seats[table.seat]
    cdef uint32_t left = indexes
    cdef int victory = BY_POINTS if table.phase == CHOOSING_ROYAL else BY_COLOUR
    cdef int index, reached
    while left:
        index, left = lowest_bit(left), without_lowest(left)
        if victory == BY_POINTS:
            reached = seat.points + rules.cards[table.royals[index]].points
        else:
            reached = seat.colour_points[index] + rules.cards[table.turn.card].points
        if reached >= seat.targets[victory]:
            return bit(index)
    return indexes


cdef inline int find_candidates(const Ruleset* rules, Observation seen, Move* moves) noexcept nogil:
    """A single token is best taken from a line of three, to break it; but by a privilege from
    elsewhere, since the player's own take is still to come."""
    cdef const Table* table = seen.table
    cdef uint32_t starts[SHAPES]
    cdef uint32_t in_threes
    cdef Actions actions
    cdef Choices choices
    cdef int count
    if table.phase == ACTING:
        open_actions(rules, seen, &actions)
        in_threes = cells_in_threes(actions.runs)
        actions.runs[0] = one_of_each(table, actions.runs[0], in_threes)
        if actions.runs[PRIVILEGES]:
            actions.runs[PRIVILEGES] = one_of_each(table, actions.runs[PRIVILEGES], ~in_threes)
        drop_equal_pairs(table, actions.runs)
        return list_actions(rules, &actions, moves)
    choices = open_choices(rules, seen)
    if table.phase == TAKING_TOKENS:
        find_lines(open_cells(table), starts)
        choices.indexes = one_of_each(table, choices.indexes, cells_in_threes(starts))
    elif table.phase == CHOOSING_COLOUR or table.phase == CHOOSING_ROYAL:
        choices.indexes = winning_choices(rules, table, choices.indexes)
    elif table.phase == CHOOSING_COUNTERFEITER and choices.indexes:
        choices.decks = 0  # a search would judge the top card by one lucky or unlucky guess
    count = list_choices(choices, moves)
    if table.phase == TAKING_GOLD or table.phase == BURYING or table.seats[table.seat].victories:
        return min(count, 1)
    return count


cdef inline int list_candidates(const Ruleset* rules, Observation seen, Move* moves) noexcept nogil:
    return (<Lister>out_of_line(<void*>find_candidates))(rules, seen, moves)
