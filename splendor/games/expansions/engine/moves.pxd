# Which moves are legal in the steps that the expansions add to a turn.
from libc.stdint cimport uint32_t

from splendor.engine.interface.types cimport Move
from splendor.engine.support.machine cimport bit, invariant
from splendor.games.base.engine.enums cimport BUY, RESERVE
from splendor.games.base.engine.moves cimport (
    append_moves, list_moves as base_list_moves, open_reserves,
)
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Observation, Table
from splendor.games.expansions.engine.cities cimport cities_to_take
from splendor.games.expansions.engine.enums cimport (
    CHOOSING_CITY, CHOOSING_POST, CITY, CLEAR, CLEARING, CONQUERING, COPY, COPYING, DECLINE,
    DISCARDING, FIRST_EDITION, FORTIFYING, FREE, GEM, KEEP, KEEPING, PLACE, PLACING, POST,
    RESERVE_NOBLE, RESERVING, RESERVING_NOBLE, STEAL, STEALING, TAKING_FREE, TAKING_GEM,
)
from splendor.games.expansions.engine.orient cimport (
    list_discards, nobles_to_reserve, open_copies, open_free_cards,
)
from splendor.games.expansions.engine.powers cimport open_thefts
from splendor.games.expansions.engine.strongholds cimport (
    open_conquest, open_lifts, open_places, open_removals, open_sites,
)
from splendor.games.expansions.engine.trading_posts cimport open_gems, posts_to_gain

# Moves of up to three kinds in a row, as sets of indexes. Discards alone are too many for this.
cdef struct Choices:
    int kind
    uint32_t sets[3]
    bint may_decline


cdef inline Choices choices_of(int kind, uint32_t indexes) noexcept nogil:
    cdef Choices choices
    choices.kind, choices.may_decline = kind, False
    choices.sets[0], choices.sets[1], choices.sets[2] = indexes, 0, 0
    return choices


cdef inline Choices choices_in(
    const Ruleset* rules, const Table* table, int seat, int step
) noexcept nogil:
    cdef Choices choices
    if step == FORTIFYING:
        choices = choices_of(PLACE, open_places(table, seat))
        choices.sets[1] = open_lifts(table, seat)
        choices.sets[2] = open_removals(rules, table, seat)
        choices.may_decline = rules.more.editions.strongholds == FIRST_EDITION
    elif step == CONQUERING:
        choices = choices_of(BUY, open_conquest(rules, table, seat))
        choices.may_decline = True
    elif step == PLACING:
        choices = choices_of(PLACE, open_sites(table, seat) & ~bit(table.more.lane))
    elif step == TAKING_GEM:
        choices = choices_of(GEM, open_gems(table))
    elif step == COPYING:
        choices = choices_of(COPY, open_copies(rules, table, seat))
    elif step == TAKING_FREE:
        choices = choices_of(FREE, open_free_cards(rules, table, seat))
    elif step == STEALING:
        choices = choices_of(STEAL, open_thefts(rules, table, seat))
    elif step == RESERVING:
        choices = choices_of(RESERVE, open_reserves(rules, table, seat))
    elif step == CLEARING:
        choices = choices_of(CLEAR, open_sites(table, seat))
    elif step == KEEPING:
        choices = choices_of(KEEP, 3)
    elif step == RESERVING_NOBLE:
        choices = choices_of(RESERVE_NOBLE, nobles_to_reserve(table))
    elif step == CHOOSING_POST:
        choices = choices_of(POST, posts_to_gain(table, seat))
    else:
        invariant(step == CHOOSING_CITY, "a step is of a known kind")
        choices = choices_of(CITY, cities_to_take(rules, table, seat))
    return choices


cdef inline bint is_skipped(Choices choices) noexcept nogil:
    return choices.sets[0] | choices.sets[1] | choices.sets[2] == 0


cdef inline bint is_step(int phase) noexcept nogil:
    return phase >= KEEPING


cdef inline bint is_before_refill(int phase) noexcept nogil:
    return is_step(phase) and phase != CHOOSING_POST and phase != CHOOSING_CITY


cdef inline int list_moves(const Ruleset* rules, Observation seen, Move* moves) noexcept nogil:
    """Write the legal moves of any phase into a buffer of MAX_MOVES, and count them."""
    cdef const Table* table = seen.table
    cdef Choices choices
    cdef int at, count = 0
    if not is_step(table.phase):
        return base_list_moves(rules, seen, moves)
    if table.phase == DISCARDING:
        return list_discards(rules, table, table.seat, moves)
    choices = choices_in(rules, table, table.seat, table.phase)
    for at in range(3):
        count = append_moves(moves, count, choices.kind + at, choices.sets[at])
    return append_moves(moves, count, DECLINE, choices.may_decline)
