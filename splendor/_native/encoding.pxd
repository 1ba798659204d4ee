# What the environments need of a game beyond its GameTable. Each <game>_env.pyx fills one in.
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from splendor._engine.seam.table cimport RulesIn, StateIn, StateOut
from splendor._engine.seam.types cimport Move

cdef enum:
    MAX_OBSERVATION = 16384  # bytes; a writer may also scribble on the ROW after its last
    ROW = 48  # the stride of a table of components' features
    TABLE = 256 * ROW

cdef struct Encoding:
    # Sets mask[actions[move]] for each legal move.
    void (*mark_legal)(RulesIn, StateIn, const uint16_t* actions, uint8_t* mask) noexcept nogil
    void (*play)(RulesIn, StateOut, Move) noexcept nogil
    uint32_t (*code_of)(RulesIn, StateIn, Move) noexcept nogil
    # Writes what the seat sees, and gives the end of it.
    uint8_t* (*observe)(
        RulesIn, StateIn, int seat, const uint8_t* rows, uint8_t* out
    ) noexcept nogil


cdef inline uint8_t* put(uint8_t* out, int value) noexcept nogil:
    out[0] = min(value, 255)
    return out + 1


cdef inline uint8_t* put_counts(uint8_t* out, unsigned long long word, int count) noexcept nogil:
    """The lowest bytes of a word of gem counts."""
    memcpy(out, &word, 8)
    return out + count


cdef inline uint8_t* put_bits(uint8_t* out, uint32_t bits, int count) noexcept nogil:
    """A byte for each of the lowest bits, eight at a time. The excess is zeros."""
    cdef unsigned long long spread, rest = bits & (<unsigned long long>1 << count) - 1
    cdef int at
    for at in range(0, count, 8):
        spread = (rest >> at & 255) * 0x0101010101010101ULL & 0x8040201008040201ULL
        put_counts(out + at, spread + 0x7f7f7f7f7f7f7f7fULL >> 7 & 0x0101010101010101ULL, 8)
    return out + count


cdef inline uint8_t* put_one_hot(uint8_t* out, int value, int count) noexcept nogil:
    return put_bits(out, <uint32_t>(value >= 0) << (value & 31), count)


cdef inline uint8_t* put_row(
    uint8_t* out, const uint8_t* rows, size_t index, int width
) noexcept nogil:
    """A copy of a fixed size is quicker, and its excess is zeros."""
    memcpy(out, rows + index * ROW, 16)
    if width > 16:
        memcpy(out + 16, rows + index * ROW + 16, ROW - 16)
    return out + width
