# `random` and `greedy`. Their behaviour is fixed for good.
from libc.stdint cimport int16_t, uint16_t, uint32_t

from splendor.engine.interface.types cimport Bot, Move
from splendor.engine.support.machine cimport count_bits, nth_bit_of_byte, only_if, rarely
from splendor.engine.support.rng cimport Rng, any_bit, below, next_word
from splendor.engine.support.simd cimport (
    Lanes, equal, every_largest, from_bits, larger, to_bits, where,
)
from splendor.games.base.engine.enums cimport (
    ACTING, CHOOSING_NOBLE, NOBLE, PASS, RETURN, RETURNING, TAKE,
)
from splendor.games.base.engine.moves cimport (
    Actions, move_of, open_actions, open_buys, open_reserves, open_returns, open_takes,
)
from splendor.games.base.engine.nobles cimport waiting_nobles
from splendor.games.base.engine.ruleset cimport BLOCK, MAX_BLOCKS, Ruleset
from splendor.games.base.engine.state cimport CardLanes, Observation, Table, points_in

ctypedef uint16_t Short

# The search for the set bit of some rank, narrowed to a few places.

# A uniform choice among actions. It has no branches, tables or bit-counting instructions, and
# works in sixteen bits, so that a compiler can make the choice for many games in one vector.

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


cdef inline uint32_t random_bits(Rng* rng) noexcept nogil:
    return next_word(rng) >> 32


cdef inline Move any_action(Actions actions, Rng* rng) noexcept nogil:
    return draw_action(actions.takes, actions.reserves, actions.buys, random_bits(rng), MAX_BLOCKS)


cdef inline uint32_t with_most_points(
    const Ruleset* rules, const Table* table, const CardLanes* hand, uint32_t lanes
) noexcept nogil:
    cdef Lanes first = where(points_in(table, hand, 0), from_bits(lanes))
    cdef Lanes second, most
    if rules.blocks == 1:
        return lanes & to_bits(equal(first, every_largest(first)))
    second = where(points_in(table, hand, 1), from_bits(lanes >> BLOCK))
    most = every_largest(larger(first, second))
    return lanes & (to_bits(equal(first, most)) | to_bits(equal(second, most)) << BLOCK)


cdef inline Actions greedy_actions(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int mover
) noexcept nogil:
    """Buy an affordable card with the most points; else take; else reserve."""
    cdef uint32_t buys = open_buys(rules, table, hand, mover)
    cdef uint32_t takes = open_takes(rules, table, mover)
    if rarely(buys | takes == 0):
        return Actions(0, open_reserves(rules, table, mover), 0)
    return Actions(only_if(buys == 0, takes), 0, with_most_points(rules, table, hand, buys))


cdef inline Move random_return(const Table* table, int mover, Rng* rng) noexcept nogil:
    cdef uint32_t kinds = open_returns(table, mover)
    return move_of(RETURN, nth_bit_of_byte(kinds, below(rng, count_bits(kinds))))


cdef inline Move random_noble(const Ruleset* rules, const Table* table, Rng* rng) noexcept nogil:
    return move_of(NOBLE, any_bit(rng, waiting_nobles(rules, table, table.seat)))


cdef inline Move random_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if seen.table.phase == RETURNING:
        return random_return(seen.table, seen.table.seat, rng)
    if seen.table.phase == CHOOSING_NOBLE:
        return random_noble(rules, seen.table, rng)
    return any_action(open_actions(rules, seen.table, seen.hand, seen.table.seat), rng)


cdef inline Move greedy_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if seen.table.phase != ACTING:
        return random_move(bot, rules, seen, rng)
    return any_action(greedy_actions(rules, seen.table, seen.hand, seen.table.seat), rng)
