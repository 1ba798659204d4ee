# Six counts as the bytes of one word, so that plain + and - move whole handfuls.
from libc.stdint cimport uint32_t, uint64_t

from splendor.engine.support.simd cimport at_most, every, from_word, sub, to_bits, to_word

ctypedef uint64_t Gems  # from the lowest byte: white, blue, green, red, black, gold

cdef enum:
    COLOURS = 5
    GOLD = 5
    ALL_COLOURS = 31


cdef inline Gems one(int colour) noexcept nogil:
    return <Gems>1 << 8 * colour


cdef inline int count_of(Gems gems, int colour) noexcept nogil:
    return gems >> 8 * colour & 255


cdef inline int total(Gems gems) noexcept nogil:
    """The limits on rules keep every total of tokens or costs below 256."""
    return count_of(gems * 0x010101010101ULL, GOLD)


cdef inline Gems beyond(Gems gems, Gems other) noexcept nogil:
    """By colour, how far the first exceeds the second, or zero."""
    return to_word(sub(from_word(gems), from_word(other)))


cdef inline uint32_t kinds_with(Gems gems, int least) noexcept nogil:
    """A bit for each kind of which there are at least `least`, itself one or more."""
    return to_bits(at_most(every(least), from_word(gems)))
