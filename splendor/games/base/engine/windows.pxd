# What a restriction for some rounds withholds from a seat, in its present turn or else its next.
# Callers ask only if the rules have such a restriction, so that no other game pays for it.
from libc.stdint cimport uint32_t

from splendor.engine.interface.enums cimport MAX_NOBLES, NO_NOBLE, NO_RESERVE
from splendor.engine.interface.types cimport Window, window_in
from splendor.engine.support.machine cimport bit, lowest_bits, only_if
from splendor.games.base.engine.ruleset cimport BLOCK, FIRST_PAIR, MAX_BLOCKS, Ruleset
from splendor.games.base.engine.state cimport CardLanes, Table, card_at


cdef inline const Window* window_of(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    return window_in(&rules.windows[seat], table.round + (seat < table.seat))


cdef inline uint32_t withheld_takes(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    cdef const Window* window = window_of(rules, table, seat)
    return ~lowest_bits(FIRST_PAIR) if window and window.no_take_two else 0


# noinline
cdef inline uint32_t withheld_cards(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int seat, int ban
) noexcept nogil:
    cdef const Window* window = window_of(rules, table, seat)
    cdef uint32_t lanes = 0
    cdef int lane
    for lane in range(BLOCK * MAX_BLOCKS if window else 0):
        lanes |= only_if(window.bans[card_at(table, hand, lane)] & ban != 0, bit(lane))
    return lanes


# noinline
cdef inline uint32_t withheld_reserves(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    cdef const Window* window = window_of(rules, table, seat)
    cdef uint32_t market = lowest_bits(rules.market_lanes)
    if window == NULL:
        return 0
    return (
        withheld_cards(rules, table, &table.market, seat, NO_RESERVE) & market
        | only_if(window.no_reserve, market)
        | only_if(window.no_reserve or window.no_blind_reserve, ~market)
    )


# noinline
cdef inline uint32_t withheld_nobles(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    cdef const Window* window = window_of(rules, table, seat)
    cdef uint32_t places = 0
    cdef int place
    for place in range(MAX_NOBLES if window else 0):
        places |= only_if(window.bans[table.noble_tile[place]] & NO_NOBLE != 0, bit(place))
    return places
