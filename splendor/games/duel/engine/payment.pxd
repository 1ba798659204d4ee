# What a card costs a seat. Bonuses reduce the price, gold replaces any token, and some
# counterfeiters turn glass into larger cuts.
from libc.stdint cimport uint32_t

from splendor.engine.support.machine cimport bit, has_bit, rarely
from splendor.engine.support.simd cimport (
    Lanes, add, every, exceeds, from_word, larger, load, merge, repeat, smaller, sub, to_word,
)
from splendor.games.duel.engine.enums cimport (
    CUT_ANY_BY_1, CUT_ONE_COLOUR_BY_3, CUT_PEARL, CUT_WHITE,
)
from splendor.games.duel.engine.ruleset cimport (
    COLOURS, GLASS, GOLD, KINDS, PEARL, Tokens, beyond, common, count_of, one, total, without_gold,
)
from splendor.games.duel.engine.state cimport Block, Seat

cdef enum:
    CUTS = 255 << CUT_WHITE  # as a set of powers


cdef inline Lanes saving_with(
    const Lanes* lacking, Lanes spare_glass, uint32_t powers, int cut_by_3
) noexcept nogil:
    """A glass that removes two tokens is always worth using, even if gold stands in for it. One
    that removes a single token helps only while real glass is left."""
    cdef Lanes saved = every(0), singles = every(0), others = every(0)
    cdef Lanes spent = every(2 if cut_by_3 < COLOURS else 0)
    cdef Lanes left, doubles, single
    cdef int colour
    for colour in range(COLOURS):
        left = sub(lacking[colour], every(3 if colour == cut_by_3 else 0))
        saved = add(saved, sub(lacking[colour], left))
        if has_bit(powers, CUT_WHITE + colour):
            doubles = add(exceeds(left, 1), exceeds(left, 3))
            spent, saved = add(spent, doubles), add(saved, add(doubles, doubles))
            left = sub(left, add(doubles, doubles))
            single = smaller(left, sub(every(2), doubles))
            singles, left = add(singles, single), sub(left, single)
        others = add(others, left)
    singles = add(singles, smaller(others, every(2 * has_bit(powers, CUT_ANY_BY_1))))
    singles = add(singles, smaller(lacking[PEARL], every(has_bit(powers, CUT_PEARL))))
    return sub(add(saved, smaller(singles, sub(spare_glass, spent))), sub(spent, spare_glass))


# noinline
cdef inline void best_saving(
    const Lanes* lacking, const Lanes* spare_glass, uint32_t powers, Lanes* saving
) noexcept nogil:
    """The most gold that the cuts can save."""
    cdef int colour
    saving[0] = every(0)
    for colour in range(0 if has_bit(powers, CUT_ONE_COLOUR_BY_3) else COLOURS, COLOURS + 1):
        saving[0] = larger(saving[0], saving_with(lacking, spare_glass[0], powers, colour))


cdef inline Lanes gold_needed(
    const Lanes* cost, Lanes means, uint32_t powers, Lanes* lacking
) noexcept nogil:
    """For sixteen cards. `means` are the bonuses and the tokens other than gold."""
    cdef Lanes needed = cost[GOLD]
    cdef Lanes copies[GOLD]  # so that the others can stay in registers
    cdef Lanes spare_glass, saving
    cdef int kind
    for kind in range(GOLD):
        lacking[kind] = sub(cost[kind], repeat(means, kind))
        needed = add(needed, lacking[kind])
    if rarely(powers & CUTS != 0):
        for kind in range(GOLD):
            copies[kind] = lacking[kind]
        spare_glass = sub(repeat(means, GLASS), cost[GLASS])
        best_saving(copies, &spare_glass, powers, &saving)
        needed = sub(needed, saving)
    return needed


cdef inline Lanes means_of(const Seat* seat) noexcept nogil:
    """Its bonuses and tokens together."""
    return add(from_word(seat.tokens), from_word(seat.bonuses))


cdef inline void load_costs(const Block* market, const Block* hand, Lanes* cost) noexcept nogil:
    cdef int kind
    for kind in range(KINDS):
        cost[kind] = merge(load(market.cost[kind]), load(hand.cost[kind]))


cdef inline Tokens amount_due(const Seat* seat, Tokens cost) noexcept nogil:
    return beyond(cost, seat.bonuses)


cdef inline bint is_enough(Tokens tokens, Tokens due, uint32_t powers) noexcept nogil:
    cdef Lanes cost[KINDS]
    cdef Lanes lacking[GOLD]
    cdef int kind
    for kind in range(KINDS):
        cost[kind] = repeat(from_word(due), kind)
    cdef Lanes needed = gold_needed(cost, from_word(tokens), powers, lacking)
    return count_of(to_word(needed), 0) <= count_of(tokens, GOLD)


# noinline
cdef inline Tokens without_spare(Tokens tokens, Tokens due, uint32_t powers) noexcept nogil:
    """Leave out all that is not needed: gold first, then pearls, gems, and glass last."""
    cdef int order, kind
    for order in range(KINDS):
        kind = GOLD if order == 0 else GLASS if order == KINDS - 1 else GLASS - order
        while count_of(tokens, kind) and is_enough(tokens - one(kind), due, powers):
            tokens -= one(kind)
    return tokens


cdef inline Tokens default_payment(const Seat* seat, Tokens cost) noexcept nogil:
    """For a card that the seat can afford, with the least gold."""
    cdef Tokens due = amount_due(seat, cost)
    cdef Tokens paid = without_gold(common(due, seat.tokens))
    cdef Tokens glass_and_gold = seat.tokens >> 8 * GLASS << 8 * GLASS
    if rarely(seat.powers & CUTS != 0) and glass_and_gold:
        paid = (paid & one(GLASS) - 1) + glass_and_gold
        return without_spare(paid, due, seat.powers)
    return paid + total(due - paid) * one(GOLD)


cdef inline bint is_exact(Tokens tokens, Tokens due, uint32_t powers) noexcept nogil:
    """Enough, with no token to spare."""
    return is_enough(tokens, due, powers) and without_spare(tokens, due, powers) == tokens


cdef inline bint settles(const Seat* seat, Tokens cost, Tokens payment) noexcept nogil:
    """One who pays with both glass and gold may leave the cut by three unused."""
    cdef Tokens due = amount_due(seat, cost)
    cdef bint is_mixed = count_of(payment, GLASS) and count_of(payment, GOLD)
    return beyond(payment, seat.tokens) == 0 and (
        is_exact(payment, due, seat.powers)
        or (is_mixed and is_exact(payment, due, seat.powers & ~bit(CUT_ONE_COLOUR_BY_3)))
    )


cdef inline Tokens glass_or_gold(const Seat* seat, int price) noexcept nogil:
    """The payment for a power: glass goes first, and gold makes up the rest."""
    cdef int glass = min(price, count_of(seat.tokens, GLASS))
    return glass * one(GLASS) + (price - glass) * one(GOLD)
