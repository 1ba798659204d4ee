from libc.stdint cimport uint32_t

from splendor._engine.gems cimport COLOURS, Gems
from splendor._engine.simd cimport (
    Lanes, add, every, from_word, is_zero, load, repeat, sub, to_bits,
)
from splendor._engine.state cimport Seat, Table


cdef inline Lanes noble_shortfall(const Table* table, Gems bonuses, int colour) noexcept nogil:
    return sub(load(table.noble_needs[colour]), repeat(from_word(bonuses), colour))


cdef inline Lanes noble_distance(const Table* table, Gems bonuses) noexcept nogil:
    """For each noble place, the cards still to be bought."""
    cdef Lanes distance = every(0)
    cdef int colour
    for colour in range(COLOURS):
        distance = add(distance, noble_shortfall(table, bonuses, colour))
    return distance


cdef inline uint32_t nobles_open_to(const Table* table, const Seat* seat) noexcept nogil:
    return table.nobles & ~seat.barred


cdef inline uint32_t nobles_met(const Table* table, const Seat* seat, Gems bonuses) noexcept nogil:
    """Only bonuses count towards a noble, never tokens."""
    return to_bits(is_zero(noble_distance(table, bonuses))) & nobles_open_to(table, seat)


cdef inline uint32_t waiting_nobles(const Table* table, size_t mover) noexcept nogil:
    return table.seats[mover].claims & table.nobles
