# `random` and `greedy`. Their behaviour is fixed for good.
from libc.stdint cimport uint32_t

from splendor._engine.bots.lottery cimport draw_action
from splendor._engine.machine cimport count_bits, nth_bit_of_byte, only_if, rarely
from splendor._engine.moves cimport (
    NOBLE, RETURN, Actions, Move, move_of, open_buys, open_reserves, open_returns, open_takes,
)
from splendor._engine.nobles cimport waiting_nobles
from splendor._engine.rng cimport Rng, any_bit, below, next_word
from splendor._engine.ruleset cimport BLOCK, MAX_BLOCKS, Ruleset
from splendor._engine.simd cimport (
    Lanes, equal, every_largest, from_bits, larger, load, merge, to_bits, where,
)
from splendor._engine.state cimport Rack, Table


cdef inline uint32_t roll_dice(Rng* rng) noexcept nogil:
    return next_word(rng) >> 32


cdef inline Move any_action(Actions actions, Rng* rng) noexcept nogil:
    return draw_action(actions.takes, actions.reserves, actions.buys, roll_dice(rng), MAX_BLOCKS)


cdef inline Lanes points_in(const Table* table, const Rack* hand, int block) noexcept nogil:
    return merge(load(table.market.blocks[block].points), load(hand.blocks[block].points))


cdef inline uint32_t with_most_points(
    const Ruleset* rules, const Table* table, const Rack* hand, uint32_t lanes
) noexcept nogil:
    cdef Lanes first = where(points_in(table, hand, 0), from_bits(lanes))
    cdef Lanes second, most
    if rules.blocks == 1:
        return lanes & to_bits(equal(first, every_largest(first)))
    second = where(points_in(table, hand, 1), from_bits(lanes >> BLOCK))
    most = every_largest(larger(first, second))
    return lanes & (to_bits(equal(first, most)) | to_bits(equal(second, most)) << BLOCK)


cdef inline Actions greedy_actions(
    const Ruleset* rules, const Table* table, const Rack* hand, int mover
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


cdef inline Move random_noble(const Table* table, Rng* rng) noexcept nogil:
    return move_of(NOBLE, any_bit(rng, waiting_nobles(table, table.seat)))
