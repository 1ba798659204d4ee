# A uniform choice among actions. It has no branches, tables or bit-counting instructions, and
# works in sixteen bits, so that a compiler can make the choice for many games in one vector.
from libc.stdint cimport int16_t, uint16_t, uint32_t

from splendor._engine.classic.enums cimport PASS, TAKE
from splendor._engine.classic.moves cimport move_of
from splendor._engine.seam.types cimport Move

ctypedef uint16_t Short

# The search for the set bit of some rank, narrowed to a few places.
cdef struct Search:
    Short bits
    Short rank  # among those bits
    Short first  # the move that the lowest place stands for


cdef inline Short select(Short mask, Short yes, Short no) noexcept nogil:
    return no ^ (mask & (yes ^ no))


cdef inline Short mask_if_at_least(Short a, Short b) noexcept nogil:
    return -(<int16_t>a >= <int16_t>b)


cdef inline Short counts_by_two(Short bits) noexcept nogil:
    return bits - (bits >> 1 & 0x5555)


cdef inline Short counts_by_four(Short twos) noexcept nogil:
    return (twos & 0x3333) + (twos >> 2 & 0x3333)


cdef inline Short counts_by_eight(Short fours) noexcept nogil:
    return <Short>(fours + (fours >> 4)) & 0x0f0f


cdef inline Short count(Short bits) noexcept nogil:
    cdef Short eights = counts_by_eight(counts_by_four(counts_by_two(bits)))
    return (eights & 255) + (eights >> 8)


cdef inline Short scaled(uint32_t random, Short bound) noexcept nogil:
    """random * bound >> 32, by halves. It is uniform to within 2**-32."""
    cdef Short high = random >> 16
    cdef Short low = random
    cdef Short whole = <uint32_t>high * bound >> 16
    cdef Short fraction = <uint32_t>high * bound
    cdef Short carried = fraction + <Short>(<uint32_t>low * bound >> 16)
    return whole + (carried < fraction)


cdef inline void move_on(Search* search, Short passed, Short bits, Short first) noexcept nogil:
    """Go on to further bits, if the rank lies beyond those that are passed."""
    cdef Short beyond = mask_if_at_least(search.rank, passed)
    search.rank -= beyond & passed
    search.bits = select(beyond, bits, search.bits)
    search.first = select(beyond, first, search.first)


cdef inline void halve(Search* search, int half) noexcept nogil:
    cdef Short counts = search.bits
    if half >= 2:
        counts = counts_by_two(counts)
    if half >= 4:
        counts = counts_by_four(counts)
    if half >= 8:
        counts = counts_by_eight(counts)
    cdef Short lower = counts & ((1 << half) - 1)
    move_on(search, lower, search.bits >> half, search.first + half)


cdef inline Move draw_action(
    uint32_t takes, uint32_t reserves, uint32_t buys, uint32_t random, int blocks
) noexcept nogil:
    """Takes, reservations and purchases are counted off in that order. With none it passes."""
    cdef Short sets[6]
    cdef Short before[7]
    cdef Search search
    cdef Short rank, reached
    cdef int index
    sets[0], sets[2], sets[4] = takes, reserves, buys
    sets[1], sets[3], sets[5] = takes >> 16, reserves >> 16, buys >> 16
    if blocks == 1:
        sets[3] = sets[5] = 0
    before[0] = 0
    for index in range(6):
        before[index + 1] = before[index] + count(sets[index])
    rank = scaled(random, before[6])
    search = Search(sets[0], rank, move_of(TAKE, 0))
    for index in range(1, 6):
        if blocks > 1 or index == 1 or index % 2 == 0:
            reached = mask_if_at_least(rank, before[index])
            search.rank = select(reached, rank - before[index], search.rank)
            search.bits = select(reached, sets[index], search.bits)
            search.first = select(reached, move_of(index // 2, index % 2 * 16), search.first)
    halve(&search, 8)
    halve(&search, 4)
    halve(&search, 2)
    halve(&search, 1)
    return select(mask_if_at_least(0, before[6]), move_of(PASS, 0), search.first)
