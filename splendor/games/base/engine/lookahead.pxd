# Who can reach the target on their next turn, as far as all can see. It applies the steps of
# turn.pxd to a copy of one seat, which is far cheaper than playing the turn.
from libc.stdint cimport uint32_t

from splendor.engine.interface.enums cimport MOST_TOKENS, NO_GAIN, NOTHING
from splendor.engine.interface.types cimport Window
from splendor.engine.support.machine cimport (
    bit, is_single, lowest_bit, only_if, rarely, without_lowest,
)
from splendor.engine.support.simd cimport Lanes, at_most, every, to_bits
from splendor.games.base.engine.ending cimport last_to_move, points_of, standing
from splendor.games.base.engine.enums cimport MAY_NOT_BUY
from splendor.games.base.engine.gems cimport GOLD, one, total
from splendor.games.base.engine.hidden cimport holds_in_slot
from splendor.games.base.engine.moves cimport (
    gold_for_reserving, open_buys, open_reserves, open_takes,
)
from splendor.games.base.engine.nobles cimport (
    distance_with, noble_distance, nobles_met, visitors_among,
)
from splendor.games.base.engine.payment cimport can_spare, least_gold_payment
from splendor.games.base.engine.ruleset cimport BLOCK, Card, Ruleset, is_banned
from splendor.games.base.engine.state cimport CardLanes, Seat, Table, card_at, card_in, points_in
from splendor.games.base.engine.turn cimport gain_card
from splendor.games.base.engine.windows cimport window_of

# The ways in which a seat can end its next turn on the target and above some standing.
cdef struct Finish:
    int standing  # the best, or 0 if there is no way
    uint32_t lanes  # in the market
    bint unstoppable  # there is a way that needs no market card


cdef inline int most_noble_points(const Table* table, uint32_t places) noexcept nogil:
    cdef int points = 0
    while places:
        points = max(points, <int>table.noble_points[lowest_bit(places)])
        places = without_lowest(places)
    return points


cdef inline int most_tokens_gained(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    """By a take or a reservation, after any returns."""
    cdef uint32_t takes = open_takes(rules, table, seat)
    cdef int most = gold_for_reserving(rules, table) if open_reserves(rules, table, seat) else 0
    while takes:
        most = max(most, total(rules.take_gems[lowest_bit(takes)]))
        takes = without_lowest(takes)
    return max(0, min(most, rules.options.token_limit - total(table.seats[seat].tokens)))


cdef inline int standing_after(
    const Ruleset* rules, const Table* table, int seat, int index, uint32_t nobles
) noexcept nogil:
    """After buying a card, or NOTHING, and a visit from the best that it meets of `nobles`."""
    cdef Seat player = table.seats[seat]
    cdef Lanes distance = noble_distance(table, seat)
    cdef const Card* card
    if index != NOTHING:
        card = &rules.cards[index]
        distance = distance_with(table, seat, card.colour)
        gain_card(&player, card, least_gold_payment(&player, card.cost))
    elif rarely(rules.options.tie_break == MOST_TOKENS):
        player.tokens += most_tokens_gained(rules, table, seat) * one(GOLD)
    nobles = visitors_among(rules, table, seat, nobles_met(&player, distance) & nobles)
    player.points += most_noble_points(table, nobles)
    return standing(rules, seat, &player)


cdef inline bint within_reach(const Ruleset* rules, int points) noexcept nogil:
    return points + rules.best_card_points + rules.best_noble_points >= rules.options.target_points


cdef inline int points_needed(
    const Ruleset* rules, const Table* table, int seat, int bar
) noexcept nogil:
    """A card with fewer cannot lift the seat above that standing, even with a noble."""
    cdef const Seat* player = &table.seats[seat]
    cdef uint32_t near = to_bits(at_most(noble_distance(table, seat), every(1)))
    cdef int noble = only_if(near & table.nobles != 0, rules.best_noble_points)
    return max(0, min(255, points_of(bar + 1) - player.points - noble))


cdef inline uint32_t worth_at_least(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int points
) noexcept nogil:
    cdef uint32_t lanes = to_bits(at_most(every(points), points_in(table, hand, 0)))
    if rules.blocks > 1:
        lanes |= to_bits(at_most(every(points), points_in(table, hand, 1))) << BLOCK
    return lanes


cdef inline bint could_buy(
    const Ruleset* rules, const Table* table, int seat, int index
) noexcept nogil:
    cdef const Card* card = &rules.cards[index]
    cdef const Seat* buyer = &table.seats[seat]
    cdef const Window* window = window_of(rules, table, seat)
    if is_banned(card, seat, MAY_NOT_BUY) or window and window.bans[index] & NO_GAIN:
        return False
    return can_spare(buyer, least_gold_payment(buyer, card.cost))


cdef inline Finish rival_finish(
    const Ruleset* rules, const Table* table, int rival, uint32_t market, uint32_t nobles, int bar
) noexcept nogil:
    """With the given market lanes and nobles, and the rival's face-up reservations."""
    cdef const Seat* seat = &table.seats[rival]
    cdef Finish finish = Finish(0, 0, False)
    cdef uint32_t lanes
    cdef int reached, slot, card, needed
    if seat.points + rules.best_card_points + rules.best_noble_points < points_of(bar + 1):
        return finish
    needed = points_needed(rules, table, rival, bar)
    if needed > rules.best_card_points:
        return finish
    lanes = market & worth_at_least(rules, table, &table.market, needed)
    lanes &= open_buys(rules, table, &table.market, rival)
    while lanes:
        card = card_in(&table.market, lowest_bit(lanes))
        reached = standing_after(rules, table, rival, card, nobles)
        if reached > bar:
            finish.standing = max(finish.standing, reached)
            finish.lanes |= bit(lowest_bit(lanes))
        lanes = without_lowest(lanes)
    if seat.held == 0 and seat.claims & nobles == 0:
        return finish
    for slot in range(rules.options.reserve_limit + 1):
        card = NOTHING  # the last slot stands for buying nothing, while a noble waits
        if slot < rules.options.reserve_limit:
            card = seat.known[slot]
            if not holds_in_slot(rules, seat, slot) or card == NOTHING:
                continue
            if rules.cards[card].points < needed or not could_buy(rules, table, rival, card):
                continue
        reached = standing_after(rules, table, rival, card, nobles)
        if reached > bar:
            finish.standing = max(finish.standing, reached)
            finish.unstoppable = True
    return finish


cdef inline uint32_t nobles_left_after(
    const Ruleset* rules, const Table* table, int index
) noexcept nogil:
    """If the mover buys that card. Where it may choose, any of them could be left."""
    cdef Lanes distance = distance_with(table, table.seat, rules.cards[index].colour)
    cdef uint32_t met = nobles_met(&table.seats[table.seat], distance) & table.nobles
    met = visitors_among(rules, table, table.seat, met)
    return table.nobles & ~met if is_single(met) else table.nobles


cdef inline Finish overtaking(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int lane, int reached
) noexcept nogil:
    """How the seats still to move could pass the mover, if it finishes with that lane's card."""
    cdef uint32_t nobles = nobles_left_after(rules, table, card_at(table, hand, lane))
    cdef Finish finish = Finish(0, 0, False)
    cdef int rival
    for rival in range(table.seat + 1, last_to_move(rules, table.seat) + 1):
        finish = rival_finish(rules, table, rival, table.shown & ~bit(lane), nobles, reached)
        if finish.standing:
            break
    return finish
