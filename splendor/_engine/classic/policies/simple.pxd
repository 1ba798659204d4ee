# `random` and `greedy`. Their behaviour is fixed for good.
from libc.stdint cimport uint32_t

from splendor._engine.classic.enums cimport ACTING, CHOOSING_NOBLE, NOBLE, RETURN, RETURNING
from splendor._engine.classic.moves cimport (
    Actions, move_of, open_actions, open_buys, open_reserves, open_returns, open_takes,
)
from splendor._engine.classic.nobles cimport waiting_nobles
from splendor._engine.classic.policies.weighted_choice cimport draw_action
from splendor._engine.classic.ruleset cimport BLOCK, MAX_BLOCKS, Ruleset
from splendor._engine.classic.state cimport CardLanes, Observation, Table, points_in
from splendor._engine.seam.types cimport Bot, Move
from splendor._engine.support.machine cimport count_bits, nth_bit_of_byte, only_if, rarely
from splendor._engine.support.rng cimport Rng, any_bit, below, next_word
from splendor._engine.support.simd8 cimport (
    Lanes, equal, every_largest, from_bits, larger, to_bits, where,
)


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


cdef inline Move random_noble(const Table* table, Rng* rng) noexcept nogil:
    return move_of(NOBLE, any_bit(rng, waiting_nobles(table, table.seat)))


cdef inline Move random_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if seen.table.phase == RETURNING:
        return random_return(seen.table, seen.table.seat, rng)
    if seen.table.phase == CHOOSING_NOBLE:
        return random_noble(seen.table, rng)
    return any_action(open_actions(rules, seen.table, seen.hand, seen.table.seat), rng)


cdef inline Move greedy_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if seen.table.phase != ACTING:
        return random_move(bot, rules, seen, rng)
    return any_action(greedy_actions(rules, seen.table, seen.hand, seen.table.seat), rng)
