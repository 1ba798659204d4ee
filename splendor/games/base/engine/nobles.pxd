# A seat's distance from a noble is the number of bonuses that it still lacks. Tokens never count.
from libc.stdint cimport uint32_t

from splendor.engine.support.machine cimport rarely
from splendor.engine.support.simd cimport (
    Lanes, add, equal, every, every_largest, from_bits, is_zero, load, repeat, smaller, store, sub,
    to_bits, to_word, where,
)
from splendor.games.base.engine.gems cimport COLOURS, count_of
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Seat, Table
from splendor.games.base.engine.windows cimport withheld_nobles


cdef inline Lanes noble_distance(const Table* table, size_t seat) noexcept nogil:
    return load(table.noble_distance[seat])


cdef inline Lanes distance_with(const Table* table, size_t seat, size_t colour) noexcept nogil:
    """With one more bonus, which brings nearer each noble that needs more of its colour."""
    cdef Lanes owned = every(count_of(table.seats[seat].bonuses, colour))
    cdef Lanes lacking = sub(load(table.noble_needs[colour]), owned)
    return sub(noble_distance(table, seat), smaller(lacking, every(1)))


cdef inline uint32_t nobles_open_to(const Table* table, const Seat* seat) noexcept nogil:
    return table.nobles & ~seat.barred


cdef inline uint32_t nobles_met(const Seat* seat, Lanes distance) noexcept nogil:
    """Places whose noble has gone may be among these; the caller masks them."""
    return to_bits(is_zero(distance)) & ~seat.barred


cdef inline void measure_nobles(Table* table, int seat, Lanes counts) noexcept nogil:
    cdef Lanes distance = every(0)
    cdef int colour
    for colour in range(COLOURS):
        distance = add(distance, sub(load(table.noble_needs[colour]), repeat(counts, colour)))
    store(table.noble_distance[seat], distance)
    table.seats[seat].claims = nobles_met(&table.seats[seat], distance)


cdef inline uint32_t visitors_among(
    const Ruleset* rules, const Table* table, size_t seat, uint32_t places
) noexcept nogil:
    """Less those that a restriction for some rounds keeps waiting."""
    if rarely(places != 0) and rarely(rules.has_windows):
        places &= ~withheld_nobles(rules, table, seat)
    return places


cdef inline uint32_t waiting_nobles(
    const Ruleset* rules, const Table* table, size_t mover
) noexcept nogil:
    return visitors_among(rules, table, mover, table.seats[mover].claims & table.nobles)


cdef inline int smallest(Lanes values, uint32_t lanes) noexcept nogil:
    """255 if there are no lanes."""
    return 255 - (to_word(every_largest(where(sub(every(255), values), from_bits(lanes)))) & 255)


cdef inline uint32_t nearest_among(Lanes distance, uint32_t places) noexcept nogil:
    return places & to_bits(equal(distance, every(smallest(distance, places))))
