# Paying with discounts, doubled gold and gold cards. A payment is its tokens: the discount and
# then gold cards, two gold each, make up the rest. Nobody overpays, so nothing in a payment could
# be left out of it. base/engine/payment.pxd counts in the same way for sixteen cards at once.
from splendor.engine.support.machine cimport rarely
from splendor.games.base.engine.enums cimport GOLD_COUNTS_DOUBLE
from splendor.games.base.engine.gems cimport COLOURS, GOLD, Gems, beyond, count_of, one, total
from splendor.games.base.engine.payment cimport amount_due, can_spare
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Seat, Table, has_power
from splendor.games.expansions.engine.powers cimport discount_on

cdef struct Bill:
    const Seat* buyer
    Gems due  # after its bonuses
    int discount  # gems of any colours


cdef inline Bill bill_for(
    const Ruleset* rules, const Table* table, int seat, int card
) noexcept nogil:
    cdef const Seat* buyer = &table.seats[seat]
    cdef Gems due = amount_due(buyer, rules.cards[card].cost)
    return Bill(buyer, due, discount_on(rules, table, seat, card))


cdef inline Gems odd_colours(const Seat* buyer, Gems gems) noexcept nogil:
    """One of each colour in which a doubled gold would cover a gem too many."""
    return gems & 0x0101010101ULL * has_power(buyer, GOLD_COUNTS_DOUBLE)


cdef inline int gold_needed(Bill bill, Gems paid) noexcept nogil:
    """Beside these gems. A doubled gold pays for up to two gems of one colour."""
    cdef Gems unpaid = beyond(bill.due, paid)
    cdef int doubled = has_power(bill.buyer, GOLD_COUNTS_DOUBLE)
    cdef int odd = max(0, total(odd_colours(bill.buyer, unpaid)) - bill.discount)
    return max(0, total(unpaid) - bill.discount) + odd + doubled >> doubled


cdef inline Gems coloured_part(Gems payment) noexcept nogil:
    return payment & one(GOLD) - 1


cdef inline int gold_cards_for(Bill bill, Gems payment) noexcept nogil:
    return (max(0, gold_needed(bill, payment) - count_of(payment, GOLD)) + 1) // 2


cdef inline bint can_settle(Bill bill, int more_gold) noexcept nogil:
    cdef int gold = count_of(bill.buyer.tokens, GOLD) + count_of(bill.buyer.bonuses, GOLD)
    return gold_needed(bill, bill.buyer.tokens) <= gold + more_gold


cdef inline int spare_colour(Bill bill, Gems paid, int gold) noexcept nogil:
    """Of the gems that so much gold makes needless, the colour that is paid most; or -1."""
    cdef int colour, most = 0, choice = -1
    for colour in range(COLOURS):
        if count_of(paid, colour) > most and gold_needed(bill, paid - one(colour)) <= gold:
            most, choice = count_of(paid, colour), colour
    return choice


# noinline
cdef inline Gems without_spare_gems(Bill bill, Gems paid, int gold) noexcept nogil:
    cdef int colour = spare_colour(bill, paid, gold)
    while colour >= 0:
        paid -= one(colour)
        colour = spare_colour(bill, paid, gold)
    return paid


cdef inline Gems thrifty_payment(Bill bill) noexcept nogil:
    """The fewest gold cards, then the least gold. What would be lost saves a gem instead."""
    cdef const Seat* buyer = bill.buyer
    cdef Gems unpaid = beyond(bill.due, buyer.tokens)
    cdef Gems paid = beyond(bill.due - unpaid, odd_colours(buyer, unpaid))
    cdef int from_cards = 2 * gold_cards_for(bill, buyer.tokens)
    cdef int gold = gold_needed(bill, buyer.tokens) - from_cards
    cdef int colour, most = 0
    if rarely(bill.discount != 0):
        gold = max(gold, 0)
        return without_spare_gems(bill, bill.due - unpaid, gold + from_cards) + gold * one(GOLD)
    if not rarely(gold < 0):
        return paid + gold * one(GOLD)
    for colour in range(COLOURS):
        if count_of(paid, colour) > count_of(paid, most):
            most = colour
    return beyond(paid, one(most) << has_power(buyer, GOLD_COUNTS_DOUBLE))


cdef inline bint is_a_payment(Bill bill, Gems payment) noexcept nogil:
    cdef Gems gems = coloured_part(payment)
    if not can_spare(bill.buyer, payment) or beyond(gems, bill.due):
        return False
    cdef int from_cards = 2 * gold_cards_for(bill, payment)
    cdef int supplied = count_of(payment, GOLD) + from_cards
    if from_cards > count_of(bill.buyer.bonuses, GOLD):
        return False
    if count_of(payment, GOLD) and supplied > gold_needed(bill, gems):
        return False
    return spare_colour(bill, gems, supplied) < 0
