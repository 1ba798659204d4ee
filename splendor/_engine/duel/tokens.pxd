# Eight counts as the bytes of one word, so that plain + and - move whole handfuls.
from libc.stdint cimport uint32_t, uint64_t

from splendor._engine.support.simd8 cimport from_word, is_zero, smaller, sub, to_bits, to_word

ctypedef uint64_t Tokens  # from the lowest byte: white, blue, green, red, black, pearl, glass, gold

cdef enum:
    COLOURS = 5
    PEARL = 5
    GLASS = 6
    GOLD = 7
    KINDS = 8
    ALL_BUT_GOLD = 127  # as a set of kinds


cdef inline Tokens one(int kind) noexcept nogil:
    return <Tokens>1 << 8 * kind


cdef inline int count_of(Tokens tokens, int kind) noexcept nogil:
    return tokens >> 8 * kind & 255


cdef inline int total(Tokens tokens) noexcept nogil:
    """A game has fewer than 256 tokens."""
    return tokens * 0x0101010101010101ULL >> 56


cdef inline Tokens without_gold(Tokens tokens) noexcept nogil:
    return tokens & one(GOLD) - 1


cdef inline Tokens beyond(Tokens tokens, Tokens other) noexcept nogil:
    """By kind, how far the first exceeds the second, or zero."""
    return to_word(sub(from_word(tokens), from_word(other)))


cdef inline Tokens common(Tokens tokens, Tokens other) noexcept nogil:
    return to_word(smaller(from_word(tokens), from_word(other)))


cdef inline uint32_t kinds_in(Tokens tokens) noexcept nogil:
    return ~to_bits(is_zero(from_word(tokens))) & 255
