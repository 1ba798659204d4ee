# Strongholds. Only the player who occupies a card may buy or reserve it. After each purchase the
# buyer places one, moves one or removes a rival's. Three on one card allow a conquest.
from libc.stdint cimport uint32_t

from splendor.engine.support.machine cimport bit, count_bits, has_bit, only_if, without_lowest
from splendor.games.base.engine.moves cimport open_buys
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Table
from splendor.games.expansions.engine.enums cimport FIRST_EDITION, PLACING, STRONGHOLDS


cdef inline int strongholds_left(const Table* table, int seat) noexcept nogil:
    cdef const uint32_t* stacks = &table.more.seats[seat].stacks[0]
    return STRONGHOLDS - count_bits(stacks[0]) - count_bits(stacks[1]) - count_bits(stacks[2])


cdef inline uint32_t open_sites(const Table* table, int seat) noexcept nogil:
    """The face-up cards that no rival occupies."""
    return table.shown & ~table.locked[seat]


cdef inline uint32_t open_places(const Table* table, int seat) noexcept nogil:
    return only_if(strongholds_left(table, seat) > 0, open_sites(table, seat))


cdef inline uint32_t open_lifts(const Table* table, int seat) noexcept nogil:
    """A stronghold may move while others are in the supply, if there is another card for it."""
    return only_if(without_lowest(open_sites(table, seat)) != 0, table.more.seats[seat].stacks[0])


cdef inline uint32_t open_removals(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    """Only one that stands alone on its card; in the first edition, any."""
    cdef uint32_t stacked = 0
    cdef int rival
    for rival in range(table.more.seat_count):
        stacked |= table.more.seats[rival].stacks[1]
    return table.locked[seat] & ~only_if(rules.more.editions.strongholds != FIRST_EDITION, stacked)


cdef inline void place_stronghold(Table* table, int seat, int lane) noexcept nogil:
    cdef uint32_t* stacks = table.more.seats[seat].stacks
    cdef int rival
    stacks[2] |= stacks[1] & bit(lane)
    stacks[1] |= stacks[0] & bit(lane)
    stacks[0] |= bit(lane)
    for rival in range(table.more.seat_count):
        table.locked[rival] |= only_if(rival != seat, bit(lane))


cdef inline int occupier(const Table* table, int lane) noexcept nogil:
    """Of a card with strongholds on it: the one seat that is not locked out."""
    cdef int owner = 0
    cdef int seat
    for seat in range(1, table.more.seat_count):
        owner += only_if(not has_bit(table.locked[seat], lane), seat)
    return owner


cdef inline void take_off_stronghold(Table* table, int owner, int lane) noexcept nogil:
    cdef uint32_t* stacks = table.more.seats[owner].stacks
    cdef uint32_t freed = bit(lane) & ~stacks[1]
    cdef int seat
    stacks[0] &= ~freed
    stacks[1] &= stacks[2] | ~bit(lane)
    stacks[2] &= ~bit(lane)
    for seat in range(table.more.seat_count):
        table.locked[seat] &= ~freed


cdef inline void lift_stronghold(Table* table, int seat, int lane) noexcept nogil:
    take_off_stronghold(table, seat, lane)
    table.more.lane = lane
    table.more.pending |= bit(PLACING)


cdef inline void send_strongholds_home(Table* table, int seat, int lane) noexcept nogil:
    """When their owner buys, reserves or takes the card."""
    cdef int height, rival
    for height in range(STRONGHOLDS):
        table.more.seats[seat].stacks[height] &= ~bit(lane)
    for rival in range(table.more.seat_count):
        table.locked[rival] &= ~bit(lane)


cdef inline uint32_t besieged(const Table* table, int seat) noexcept nogil:
    return table.more.seats[seat].stacks[STRONGHOLDS - 1]


cdef inline uint32_t open_conquest(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    """At its usual price, with the tokens taken this turn, before the token limit applies."""
    if not besieged(table, seat):
        return 0
    return besieged(table, seat) & open_buys(rules, table, &table.market, seat)
