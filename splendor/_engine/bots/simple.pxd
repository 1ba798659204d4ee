# `random` and `greedy`. Their behaviour is fixed for good.
from libc.stdint cimport uint32_t

from splendor._engine.machine cimport (
    count_bits, either, nth_bit, nth_bit_of_byte, only_if, rarely,
)
from splendor._engine.moves cimport (
    BUY, NOBLE, PASS, RESERVE, RETURN, TAKE, Actions, Move, move_of, must_pass, open_actions,
    open_returns,
)
from splendor._engine.nobles cimport waiting_nobles
from splendor._engine.rng cimport Rng, any_bit, below
from splendor._engine.ruleset cimport BLOCK, Ruleset
from splendor._engine.simd cimport (
    Lanes, equal, every, from_bits, larger, largest, load, merge, to_bits, where,
)
from splendor._engine.state cimport Rack, Table

# Moves of one kind, by their indexes.
cdef struct Choices:
    uint32_t kind
    uint32_t indexes


cdef inline Move any_of(Choices choices, Rng* rng) noexcept nogil:
    return move_of(choices.kind, any_bit(rng, choices.indexes))


cdef inline Move any_action(Actions actions, Rng* rng) noexcept nogil:
    """Uniform over takes, reservations and purchases, counted off in that order."""
    cdef uint32_t among[3]
    cdef uint32_t before[3]
    cdef uint32_t count, choice
    cdef size_t kind
    among[0], among[1], among[2] = actions.takes, actions.reserves, actions.buys
    before[0] = 0
    before[1] = count_bits(actions.takes)
    before[2] = before[1] + count_bits(actions.reserves)
    count = before[2] + count_bits(actions.buys)
    if rarely(must_pass(actions)):
        return move_of(PASS, 0)
    choice = below(rng, count)
    kind = (choice >= before[1]) + (choice >= before[2])
    return move_of(kind, nth_bit(among[kind], choice - before[kind]))


cdef inline Move random_action(
    const Ruleset* rules, const Table* table, const Rack* hand, Rng* rng
) noexcept nogil:
    return any_action(open_actions(rules, table, hand, table.seat), rng)


cdef inline Lanes points_in(const Table* table, const Rack* hand, int block) noexcept nogil:
    return merge(load(table.market.blocks[block].points), load(hand.blocks[block].points))


cdef inline uint32_t with_most_points(
    const Ruleset* rules, const Table* table, const Rack* hand, uint32_t lanes
) noexcept nogil:
    cdef Lanes first = where(points_in(table, hand, 0), from_bits(lanes))
    cdef Lanes second, most
    if rules.blocks == 1:
        return lanes & to_bits(equal(first, every(largest(first))))
    second = where(points_in(table, hand, 1), from_bits(lanes >> BLOCK))
    most = every(largest(larger(first, second)))
    return lanes & (to_bits(equal(first, most)) | to_bits(equal(second, most)) << BLOCK)


cdef inline Choices greedy_choices(
    const Ruleset* rules, const Table* table, const Rack* hand, Actions actions
) noexcept nogil:
    """Buy an affordable card with the most points; else take; else reserve."""
    cdef bint buying = actions.buys != 0
    cdef uint32_t among
    if rarely(actions.buys | actions.takes == 0):
        return Choices(RESERVE, actions.reserves) if actions.reserves else Choices(PASS, 1)
    among = with_most_points(rules, table, hand, actions.buys) | only_if(not buying, actions.takes)
    return Choices(either(buying, BUY, TAKE), among)


cdef inline Move greedy_action(
    const Ruleset* rules, const Table* table, const Rack* hand, Rng* rng
) noexcept nogil:
    cdef Actions actions = open_actions(rules, table, hand, table.seat)
    return any_of(greedy_choices(rules, table, hand, actions), rng)


cdef inline Move random_return(const Table* table, int mover, Rng* rng) noexcept nogil:
    cdef uint32_t kinds = open_returns(table, mover)
    return move_of(RETURN, nth_bit_of_byte(kinds, below(rng, count_bits(kinds))))


cdef inline Move random_noble(const Table* table, Rng* rng) noexcept nogil:
    return move_of(NOBLE, any_bit(rng, waiting_nobles(table, table.seat)))
