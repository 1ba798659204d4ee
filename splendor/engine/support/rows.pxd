# Writing rows of numbers: the environments' observations, and a run's tables.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

cdef enum:
    MAX_OBSERVATION = 16384  # bytes; a writer may also scribble on the ROW after its last
    ROW = 48  # the stride of a table of components' features
    TABLE = 256 * ROW
    MAX_FACTS = 6
    MAX_OFFERS = 32  # before one turn

ctypedef int32_t ByIndex[256]  # a fact about each of the engine's indexes, such as a card's id

# The logs of some games.
cdef struct Chunk:
    size_t size
    const void* events
    const int64_t* games  # the number of each event's
    const ByIndex* facts  # MAX_FACTS of them

# A position before a turn, as the seat to move has it. Python reads these structs by their names.
cdef struct StateRow:
    uint64_t game
    uint64_t bank
    uint64_t tokens
    uint64_t bonuses
    uint32_t turn
    uint32_t lead  # with a sign
    uint16_t round
    uint16_t points
    uint16_t crowns
    uint8_t seat
    uint8_t cards
    uint8_t hand
    uint8_t privileges

# A card in the market or in that seat's hand.
cdef struct OfferRow:
    uint64_t game
    uint32_t turn
    uint16_t round
    uint8_t seat
    uint8_t card
    uint8_t reserved
    uint8_t affordable

cdef struct Offers:  # as lanes
    uint32_t shown
    uint32_t held
    uint32_t affordable

# Where the next rows go. Either may be null.
cdef struct Scribe:
    StateRow* states
    OfferRow* offers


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


cdef inline uint64_t signed_bytes(uint64_t change) noexcept nogil:
    """Undoes the borrows between the counts of a word to which counts were added and taken."""
    return (change + 0x8080808080808080ULL) ^ 0x8080808080808080ULL
