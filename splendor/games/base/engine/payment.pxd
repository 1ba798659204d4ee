from libc.stdint cimport uint32_t

from variant cimport EXPANSIONS, MARKS, discounts_of

from splendor.engine.support.simd cimport (
    Lanes, add, at_most, every, from_word, load, merge, pick, quarter, repeat, smaller, sub,
    to_bits, where,
)
from splendor.games.base.engine.enums cimport GOLD_COUNTS_DOUBLE
from splendor.games.base.engine.gems cimport COLOURS, GOLD, Gems, beyond, count_of, one, total
from splendor.games.base.engine.ruleset cimport BLOCK, Ruleset
from splendor.games.base.engine.state cimport (
    Block, CardLanes, Seat, Table, colours_in, has_power, marks_in,
)


cdef inline Gems amount_due(const Seat* buyer, Gems cost) noexcept nogil:
    """Each card owned takes one off the cost in its colour, down to zero."""
    return beyond(cost, buyer.bonuses)


cdef inline Gems least_gold_payment(const Seat* buyer, Gems cost) noexcept nogil:
    cdef Gems due = amount_due(buyer, cost)
    cdef Gems lacking = beyond(due, buyer.tokens)
    return due - lacking + total(lacking) * one(GOLD)


cdef inline bint can_spare(const Seat* buyer, Gems payment) noexcept nogil:
    return beyond(payment, buyer.tokens) == 0


cdef inline bint settles(const Seat* buyer, Gems cost, Gems payment) noexcept nogil:
    """Gold stands in for any colour, even one that the buyer holds. Nobody overpays."""
    cdef Gems due = amount_due(buyer, cost)
    cdef Gems coloured = payment - count_of(payment, GOLD) * one(GOLD)
    return (
        can_spare(buyer, payment) and beyond(coloured, due) == 0 and total(payment) == total(due)
    )


cdef inline Lanes gold_of(const Seat* buyer) noexcept nogil:
    """In every lane, with that of its gold cards."""
    cdef Lanes tokens = from_word(buyer.tokens)
    return repeat(add(tokens, from_word(buyer.bonuses)) if EXPANSIONS else tokens, GOLD)


cdef inline Lanes covered_by(Lanes gold, const Lanes* lacking, bint is_doubled) noexcept nogil:
    """The gems that so much gold can stand in for, given those lacking of each colour."""
    cdef Lanes pairs = every(0)
    cdef int colour
    if not is_doubled:
        return gold
    for colour in range(COLOURS):
        pairs = add(pairs, quarter(add(lacking[colour], lacking[colour])))
    return add(gold, smaller(gold, pairs))


cdef inline Lanes discounts_in(
    const Table* table, int seat, const Block* market, const Block* hand
) noexcept nogil:
    """What a seat's powers take off each price, for the card's colour and for its tier."""
    cdef Gems discounts = discounts_of(&table.more, seat)
    return add(
        pick(from_word(discounts & one(COLOURS) - 1), colours_in(market, hand)),
        pick(from_word(discounts), where(marks_in(market, hand, MARKS - 1), every(15))),
    )


cdef inline uint32_t affordable_in_block(
    const Ruleset* rules, const Table* table, int seat, const Block* market, const Block* hand
) noexcept nogil:
    """The lanes whose shortfall in all colours together is within the buyer's gold."""
    cdef const Seat* buyer = &table.seats[seat]
    cdef Lanes means = add(from_word(buyer.tokens), from_word(buyer.bonuses))
    cdef Lanes lacking = every(0), odd = every(0)
    cdef Lanes gold = repeat(means, GOLD)
    cdef int doubled = has_power(buyer, GOLD_COUNTS_DOUBLE)
    cdef Lanes cost, short, discounts
    cdef int colour
    for colour in range(COLOURS):
        cost = merge(load(market.cost[colour]), load(hand.cost[colour]))
        short = sub(cost, repeat(means, colour))
        lacking, odd = add(lacking, short), add(odd, where(short, every(doubled)))
    if EXPANSIONS and rules.has_powers:  # a discount evens out an odd shortfall first
        discounts = discounts_in(table, seat, market, hand)
        lacking, odd = sub(lacking, discounts), sub(odd, discounts)
    if EXPANSIONS:  # a doubled gold gives no change, so an odd shortfall is rounded up
        lacking, gold = add(lacking, odd), add(gold, where(gold, every(-doubled)))
    return to_bits(at_most(lacking, gold))


cdef inline uint32_t affordable(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int seat
) noexcept nogil:
    """Empty lanes may be among these; the caller masks them."""
    cdef const Block* market = &table.market.blocks[0]
    cdef uint32_t lanes = affordable_in_block(rules, table, seat, market, &hand.blocks[0])
    if rules.blocks > 1:
        lanes |= affordable_in_block(rules, table, seat, market + 1, &hand.blocks[1]) << BLOCK
    return lanes
