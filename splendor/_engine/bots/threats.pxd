# Who can reach the target on their next turn, as far as the mover can see.
from libc.stdint cimport uint32_t

from splendor._engine.bots.simple cimport points_in
from splendor._engine.ending cimport points_of, standing, target_reached
from splendor._engine.hidden cimport holds_in_slot
from splendor._engine.machine cimport bit, is_single, lowest_bit, only_if, without_lowest
from splendor._engine.moves cimport BUY, NO_MOVE, RESERVE, Actions, Move, move_of, open_buys
from splendor._engine.nobles cimport distance_with, noble_distance, nobles_met
from splendor._engine.payment cimport can_spare, least_gold_payment
from splendor._engine.ruleset cimport BLOCK, MAY_NOT_BUY, NOTHING, Card, Ruleset
from splendor._engine.simd cimport Lanes, at_most, every, to_bits
from splendor._engine.state cimport Rack, Seat, Table, card_at, card_in

# The ways in which a seat can end its next turn on the target and above some standing.
cdef struct Finish:
    int standing  # the best, or 0 if there is no way
    uint32_t lanes  # in the market
    bint unstoppable  # there is a way that needs no market card


cdef inline int best_noble(const Table* table, uint32_t places) noexcept nogil:
    cdef int points = 0
    while places:
        points = max(points, <int>table.noble_points[lowest_bit(places)])
        places = without_lowest(places)
    return points


cdef inline int standing_after(
    const Ruleset* rules, const Table* table, int seat, int index, uint32_t nobles
) noexcept nogil:
    """After buying a card, or NOTHING, and a visit from the best that it meets of `nobles`."""
    cdef const Seat* player = &table.seats[seat]
    cdef Lanes distance = noble_distance(table, seat)
    cdef int points = player.points
    if index != NOTHING:
        distance = distance_with(table, seat, rules.cards[index].colour)
        points += rules.cards[index].points
    points += best_noble(table, nobles_met(player, distance) & nobles)
    return standing(rules, seat, points, player.cards + (index != NOTHING))


cdef inline bint within_reach(const Ruleset* rules, int points) noexcept nogil:
    return points + rules.best_card_points + rules.best_noble_points >= rules.target_points


cdef inline int points_needed(
    const Ruleset* rules, const Table* table, int seat, int bar
) noexcept nogil:
    """A card with fewer cannot lift the seat above that standing, even with a noble."""
    cdef const Seat* player = &table.seats[seat]
    cdef uint32_t near = to_bits(at_most(noble_distance(table, seat), every(1)))
    cdef int noble = only_if(near & table.nobles != 0, rules.best_noble_points)
    return max(0, min(255, points_of(bar + 1) - player.points - noble))


cdef inline uint32_t worth_at_least(
    const Ruleset* rules, const Table* table, const Rack* hand, int points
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
    if card.bans & bit(MAY_NOT_BUY + seat):
        return False
    return can_spare(buyer, least_gold_payment(buyer, card.cost))


cdef inline int target_standing(const Ruleset* rules) noexcept nogil:
    """The highest standing that is short of the target."""
    return rules.target_points * 512 - 1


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
    for slot in range(rules.reserve_limit + 1):
        card = NOTHING  # the last slot stands for buying nothing, while a noble waits
        if slot < rules.reserve_limit:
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


cdef inline Move block(Actions actions, Finish threat) noexcept nogil:
    """Take away the one card that a rival needs, if there is just one."""
    if threat.unstoppable or not is_single(threat.lanes):
        return NO_MOVE
    if actions.buys & threat.lanes:
        return move_of(BUY, lowest_bit(threat.lanes))
    if actions.reserves & threat.lanes:
        return move_of(RESERVE, lowest_bit(threat.lanes))
    return NO_MOVE


cdef inline uint32_t nobles_left_after(
    const Ruleset* rules, const Table* table, int index
) noexcept nogil:
    """If the mover buys that card. Where it may choose, any of them could be left."""
    cdef Lanes distance = distance_with(table, table.seat, rules.cards[index].colour)
    cdef uint32_t met = nobles_met(&table.seats[table.seat], distance) & table.nobles
    return table.nobles & ~met if is_single(met) else table.nobles


cdef inline Finish overtaking(
    const Ruleset* rules, const Table* table, const Rack* hand, int lane, int reached
) noexcept nogil:
    """How the seats still to move could pass the mover, if it finishes with that lane's card."""
    cdef uint32_t nobles = nobles_left_after(rules, table, card_at(table, hand, lane))
    cdef Finish finish = Finish(0, 0, False)
    cdef int rival
    if rules.finish_round:
        for rival in range(table.seat + 1, rules.players):
            finish = rival_finish(rules, table, rival, table.shown & ~bit(lane), nobles, reached)
            if finish.standing:
                break
    return finish


cdef inline Move closing_move(
    const Ruleset* rules, const Table* table, const Rack* hand, Actions actions, bint watchful
) noexcept nogil:
    """The move that the end of the game calls for, or NO_MOVE."""
    cdef bint last_turn = target_reached(rules, table)
    cdef uint32_t lanes = actions.buys
    cdef Finish threat = Finish(0, 0, False)
    cdef Move move = NO_MOVE
    cdef int bar = -1 if last_turn else target_standing(rules)
    cdef int best = -1
    cdef int safest = -1
    cdef int lane, reached, step, rival
    cdef Finish passing
    lanes &= worth_at_least(rules, table, hand, points_needed(rules, table, table.seat, bar))
    while lanes:
        lane = lowest_bit(lanes)
        lanes = without_lowest(lanes)
        reached = standing_after(rules, table, table.seat, card_at(table, hand, lane), table.nobles)
        if reached <= bar:
            continue
        passing = Finish(0, 0, False)
        if watchful:
            passing = overtaking(rules, table, hand, lane, reached)
        if passing.standing == 0 and reached > safest:
            safest = reached
            move = move_of(BUY, lane)
        elif safest < 0 and reached > best:
            best = reached
            threat = passing
            move = move_of(BUY, lane)
    if safest >= 0 or last_turn or not watchful:
        return move
    if move != NO_MOVE:
        return move if block(actions, threat) == NO_MOVE else block(actions, threat)
    for step in range(1, rules.players):
        rival = table.seat + step
        rival -= rules.players if rival >= rules.players else 0
        threat = rival_finish(rules, table, rival, table.shown, table.nobles, bar)
        if threat.standing:
            return block(actions, threat)
    return NO_MOVE
