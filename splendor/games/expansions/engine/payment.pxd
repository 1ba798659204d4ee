# Paying with doubled gold and gold cards. A payment is its tokens: gold cards, two gold each, make
# up the rest. Nobody overpays, so nothing in a payment could be left out of it.
# base/engine/payment.pxd rounds doubled gold in the same way for sixteen cards at once.
from splendor.engine.support.machine cimport rarely
from splendor.games.base.engine.enums cimport GOLD_COUNTS_DOUBLE
from splendor.games.base.engine.gems cimport COLOURS, GOLD, Gems, beyond, count_of, one, total
from splendor.games.base.engine.payment cimport amount_due, can_spare
from splendor.games.base.engine.state cimport Seat, has_power


cdef inline Gems odd_colours(const Seat* buyer, Gems gems) noexcept nogil:
    """One of each colour in which a doubled gold would cover a gem too many."""
    return gems & 0x0101010101ULL * has_power(buyer, GOLD_COUNTS_DOUBLE)


cdef inline int gold_needed(const Seat* buyer, Gems unpaid) noexcept nogil:
    """A doubled gold pays for up to two gems of one colour."""
    return total(unpaid + odd_colours(buyer, unpaid)) >> has_power(buyer, GOLD_COUNTS_DOUBLE)


cdef inline Gems coloured_part(Gems payment) noexcept nogil:
    return payment & one(GOLD) - 1


cdef inline int gold_cards_for(const Seat* buyer, Gems cost, Gems payment) noexcept nogil:
    cdef int needed = gold_needed(buyer, beyond(amount_due(buyer, cost), payment))
    return (max(0, needed - count_of(payment, GOLD)) + 1) // 2


cdef inline bint needs_gold_cards(const Seat* buyer, Gems cost) noexcept nogil:
    cdef Gems unpaid = beyond(amount_due(buyer, cost), buyer.tokens)
    return gold_needed(buyer, unpaid) > count_of(buyer.tokens, GOLD)


cdef inline Gems thrifty_payment(const Seat* buyer, Gems cost) noexcept nogil:
    """The fewest gold cards, then the least gold. Gold that would be lost saves a gem instead."""
    cdef Gems due = amount_due(buyer, cost)
    cdef Gems unpaid = beyond(due, buyer.tokens)
    cdef Gems paid = beyond(due - unpaid, odd_colours(buyer, unpaid))
    cdef int needed = gold_needed(buyer, unpaid)
    cdef int gold = needed - 2 * ((max(0, needed - count_of(buyer.tokens, GOLD)) + 1) // 2)
    cdef int colour, most = 0
    if not rarely(gold < 0):
        return paid + gold * one(GOLD)
    for colour in range(COLOURS):
        if count_of(paid, colour) > count_of(paid, most):
            most = colour
    return beyond(paid, one(most) << has_power(buyer, GOLD_COUNTS_DOUBLE))


cdef inline bint is_a_payment(const Seat* buyer, Gems cost, Gems payment) noexcept nogil:
    cdef Gems due = amount_due(buyer, cost)
    cdef Gems gems = coloured_part(payment)
    if not can_spare(buyer, payment) or beyond(gems, due):
        return False
    cdef int from_cards = 2 * gold_cards_for(buyer, cost, payment)
    cdef int supplied = count_of(payment, GOLD) + from_cards
    cdef int colour
    if from_cards > count_of(buyer.bonuses, GOLD):
        return False
    if count_of(payment, GOLD) and supplied > gold_needed(buyer, due - gems):
        return False
    for colour in range(COLOURS):
        if count_of(gems, colour) and supplied >= gold_needed(buyer, due - gems + one(colour)):
            return False
    return True
