# The bot `heuristic`: its weights, its scores for cards, its endgame and its choice of a move.
from libc.stdint cimport uint8_t, uint32_t

from splendor.engine.interface.types cimport NO_MOVE, Bot, Move
from splendor.engine.support.machine cimport (
    bit, count_bits, either, is_single, lowest_bit, lowest_bits, only_if, rarely, without_lowest,
)
from splendor.engine.support.rng cimport Rng, any_bit
from splendor.engine.support.simd cimport (
    Lanes, add, along, at_most, equal, every, every_largest, five_sums, from_bits, from_word,
    is_zero, lane_sum, larger, load, merge, pick, product, quarter, repeat, smaller, sub, to_bits,
    to_word, unless, where,
)
from splendor.games.base.engine.ending cimport target_reached, target_standing
from splendor.games.base.engine.enums cimport (
    ACTING, ANY_MOTIVE, BUY, FOR_GOLD, NOBLE, RESERVE, RETURN, RETURNING, STAGES, TAKE, TO_DENY,
    TO_SECURE,
)
from splendor.games.base.engine.gems cimport (
    ALL_COLOURS, COLOURS, GOLD, Gems, beyond, count_of, total,
)
from splendor.games.base.engine.lookahead cimport (
    Finish, overtaking, points_needed, rival_finish, standing_after, within_reach, worth_at_least,
)
from splendor.games.base.engine.moves cimport (
    Actions, cards_for_sale, colours_in_bank, gold_for_reserving, move_of, open_actions,
    open_returns,
)
from splendor.games.base.engine.nobles cimport noble_distance, nobles_open_to, waiting_nobles
from splendor.games.base.engine.payment cimport affordable, amount_due, gold_of
from splendor.games.base.engine.ruleset cimport BLOCK, FIRST_PAIR, MAX_BLOCKS, TRIPLES, Ruleset
from splendor.games.base.engine.simple cimport any_action, greedy_actions
from splendor.games.base.engine.state cimport (
    Block, CardLanes, Observation, Seat, Table, card_at, colours_in, points_short, token_limit_of,
    tokens_held,
)

# What the heuristic likes at one stage of the game; ../heuristic.py makes these.
# Arrays are curves, by the count named. All are in one unit: a card's score, from 0 to 255.
cdef struct EvalWeights:
    uint8_t points[16]  # a card's worth, by its points
    uint8_t price[16]  # less: by the tokens due
    uint8_t lacking[16]  # less: by the tokens still to be found
    uint8_t bottleneck[16]  # less: by the most lacking of one colour
    uint8_t scarce[16]  # less: by the lacking tokens that the bank has not got
    uint8_t over_limit[16]  # less: by the tokens due beyond the token limit
    uint8_t demand[16]  # a card's demand for bonuses, by its points
    uint8_t demand_price[16]  # less: by the tokens due
    uint8_t noble_pull[16]  # a noble's demand for bonuses, for each point, by the cards missing
    uint8_t engine[16]  # a bonus's own worth, by those of its colour already owned
    uint8_t engine_size[16]  # less: by the cards owned
    uint8_t focus[16]  # a card's weight in which gems to take, by quarters of its gap to the best
    uint8_t deep_focus[16]  # its further weight for the colour that it lacks most
    uint8_t conflict[16]  # a purchase's cost, by the tokens that the aim also needs
    uint8_t gold_spent[16]  # likewise, by the gold spent
    uint8_t secure[16]  # a reservation's worth, by the card's points
    uint8_t remote[16]  # less: by the tokens still to be found
    uint8_t deny[16]  # the worth of removing a card that the next seat can afford, by its points
    uint8_t held  # a card is safe in the hand
    uint8_t held_demand
    uint8_t finishing  # a card reaches the target
    uint8_t serves_aim  # a purchase's bonus is one that the aim lacks
    uint8_t pair_want  # how much two of a kind gains from that further weight, in quarters
    int take_bias
    int take_useful  # for each gem that the aim lacks
    int take_completes  # the aim becomes affordable
    int overflow  # less: for each token to be returned
    int reserve_bias
    int reserve_gold
    int reserve_clog  # less: for each card already in the hand

cdef struct HeuristicParams:
    EvalWeights stages[STAGES]  # by the points that the leader still needs
    bint watches_the_end
    bint takes_at_random
    int reserves_for  # a Motive
    int pair_habit  # two of a kind: 1 whenever a wanted one is open, -1 never, 0 on its merits


# The heuristic's view of the cards in reach: what each is worth, less the wait for it.
# `blocks` is a constant at each call, so the usual sizes get code of their own.

cdef struct CardScores:  # of one block
    Lanes due[COLOURS]  # after bonuses
    Lanes lack[COLOURS]  # after tokens too
    Lanes lack_total
    Lanes lack_most  # of any one colour
    Lanes short  # lack_total less gold
    Lanes points
    Lanes colour
    Lanes score  # at least 1 for a card that the seat may buy some day, otherwise 0

cdef struct Choice:
    int score  # 0 if there was nothing to choose
    int lane


cdef inline Choice best_lane(const Lanes* scores, int blocks) noexcept nogil:
    cdef Lanes best = every_largest(scores[0] if blocks == 1 else larger(scores[0], scores[1]))
    cdef uint32_t lanes = 0
    cdef int block
    for block in range(blocks):
        lanes |= to_bits(equal(scores[block], best)) << BLOCK * block
    return Choice(to_word(best) & 255, lowest_bit(lanes))


cdef inline Lanes among(Lanes scores, uint32_t lanes, int block) noexcept nogil:
    """At least 1 in the given lanes and 0 in the rest."""
    return where(larger(scores, every(1)), from_bits(lanes >> BLOCK * block))


cdef inline Lanes price_block(
    const Ruleset* rules, const EvalWeights* weights, const Table* table, const Block* market,
    const Block* hand, CardScores* cards,
) noexcept nogil:
    """Fill in all but the score, which gets the cost of waiting. Return the tokens due."""
    cdef const Seat* seat = &table.seats[table.seat]
    cdef Lanes tokens = from_word(seat.tokens)
    cdef Lanes gold = gold_of(seat)
    cdef Lanes due_total = every(0)
    cdef Lanes scarce = every(0)
    cdef Lanes cost
    cdef int colour
    cards.lack_total = cards.lack_most = every(0)
    for colour in range(COLOURS):
        cost = merge(load(market.cost[colour]), load(hand.cost[colour]))
        cards.due[colour] = sub(cost, repeat(from_word(seat.bonuses), colour))
        cards.lack[colour] = sub(cards.due[colour], repeat(tokens, colour))
        due_total = add(due_total, cards.due[colour])
        cards.lack_total = add(cards.lack_total, cards.lack[colour])
        cards.lack_most = larger(cards.lack_most, cards.lack[colour])
        scarce = add(scarce, sub(cards.lack[colour], repeat(from_word(table.bank), colour)))
    cards.short = sub(cards.lack_total, gold)
    cards.points = merge(load(market.points), load(hand.points))
    cards.colour = colours_in(market, hand)
    cards.score = add(
        add(along(weights.price, due_total), along(weights.lacking, cards.short)),
        add(
            add(
                along(weights.bottleneck, sub(cards.lack_most, gold)),
                along(weights.scarce, sub(scarce, gold)),
            ),
            along(weights.over_limit, sub(due_total, every(rules.options.token_limit))),
        ),
    )
    return due_total


cdef inline Lanes bonus_worth(
    const EvalWeights* weights, const Table* table, const CardScores* cards, const Lanes* demands,
    int blocks,
) noexcept nogil:
    """By colour, what one more bonus is worth: in itself, to the good cards and to the nobles."""
    cdef const Seat* seat = &table.seats[table.seat]
    cdef Lanes pull = where(
        product(
            along(weights.noble_pull, noble_distance(table, table.seat)), load(table.noble_points)
        ),
        from_bits(nobles_open_to(table, seat)),
    )
    cdef Lanes card_needs[COLOURS]
    cdef Lanes owned, demand
    cdef int colour, block
    for colour in range(COLOURS):
        owned = repeat(from_word(seat.bonuses), colour)
        card_needs[colour] = unless(pull, at_most(load(table.noble_needs[colour]), owned))
        for block in range(blocks):
            demand = unless(demands[block], is_zero(cards[block].due[colour]))
            card_needs[colour] = add(card_needs[colour], demand)
    return sub(
        add(five_sums(card_needs), along(weights.engine, from_word(seat.bonuses))),
        every(weights.engine_size[min(seat.cards, 15)]),
    )


cdef inline void score_cards(
    const Ruleset* rules, const EvalWeights* weights, const Table* table, const CardLanes* hand,
    CardScores* cards, int blocks,
) noexcept nogil:
    cdef const Seat* seat = &table.seats[table.seat]
    cdef uint32_t for_sale = cards_for_sale(rules, table, hand, table.seat)
    cdef Lanes needed = every(<uint8_t>max(1, min(points_short(rules, seat), 255)))
    cdef Lanes demands[MAX_BLOCKS]
    cdef Lanes held[MAX_BLOCKS]
    cdef Lanes due_total, worth, value, points
    cdef int block
    for block in range(blocks):
        due_total = price_block(
            rules, weights, table, &table.market.blocks[block], &hand.blocks[block], &cards[block]
        )
        held[block] = from_bits(seat.held >> BLOCK * block)
        value = add(
            along(weights.demand, cards[block].points),
            where(every(weights.held_demand), held[block]),
        )
        demands[block] = where(
            sub(value, along(weights.demand_price, due_total)), from_bits(for_sale >> BLOCK * block)
        )
    worth = bonus_worth(weights, table, cards, demands, blocks)
    for block in range(blocks):
        points = smaller(cards[block].points, needed)
        # The wait comes off first, so that only the very best cards meet the ceiling of 255.
        value = sub(along(weights.points, points), cards[block].score)
        value = add(value, pick(worth, cards[block].colour))
        value = add(value, where(every(weights.held), held[block]))
        value = add(value, where(every(weights.finishing), equal(points, needed)))
        cards[block].score = among(value, for_sale, block)


cdef inline Lanes take_weight(const uint8_t* focus, Lanes score, int best) noexcept nogil:
    """Each card's weight in choosing gems: the nearer to the best score, the more."""
    return unless(along(focus, quarter(sub(every(best), score))), is_zero(score))


# The heuristic at the end of a game: finish safely, or stop a rival from finishing.

cdef inline Move block(Actions actions, Finish threat) noexcept nogil:
    """Take away the one card that a rival needs, if there is just one."""
    if threat.unstoppable or not is_single(threat.lanes):
        return NO_MOVE
    if actions.buys & threat.lanes:
        return move_of(BUY, lowest_bit(threat.lanes))
    if actions.reserves & threat.lanes:
        return move_of(RESERVE, lowest_bit(threat.lanes))
    return NO_MOVE


cdef inline Move closing_move(
    const Ruleset* rules, const Table* table, const CardLanes* hand, Actions actions, bint watchful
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


# Aim at the best card that is not yet affordable; then weigh the best purchase, the best take
# towards the aim and the best reservation against each other.

cdef enum:
    UNAVAILABLE = -100000
    STUCK_ROUNDS = 10  # rounds without a purchase before a seat with no room gives up its aim


cdef inline const EvalWeights* weights_now(
    const HeuristicParams* params, const Ruleset* rules, const Table* table
) noexcept nogil:
    return &params.stages[max(0, min(rules.options.target_points - table.top_points, STAGES - 1))]


cdef inline int best_take(
    const HeuristicParams* params, const Ruleset* rules, const EvalWeights* weights,
    const Table* table, uint32_t takes, const CardScores* cards, const Lanes* scores, int best,
    Rng* rng, int blocks,
) noexcept nogil:
    """The three colours that the good cards lack most, or two of one if that helps more."""
    cdef uint32_t in_bank = colours_in_bank(table)
    cdef uint32_t pairs = takes >> FIRST_PAIR
    # With fewer than three colours in the bank, each triple stands for what is left of it.
    cdef uint32_t triples = either(count_bits(in_bank) >= 3, takes, 0xffff) & lowest_bits(TRIPLES)
    cdef Lanes lacked[COLOURS]
    cdef Lanes lacked_most[COLOURS]
    cdef Lanes votes, deep_votes, most, want, deep, second_gem, merits
    cdef int colour, block, handful
    for colour in range(COLOURS):
        lacked[colour] = lacked_most[colour] = every(0)
    for block in range(blocks):
        votes = take_weight(weights.focus, scores[block], best)
        deep_votes = take_weight(weights.deep_focus, scores[block], best)
        most = larger(cards[block].lack_most, every(2))
        for colour in range(COLOURS):
            lacked[colour] = add(lacked[colour], unless(votes, is_zero(cards[block].lack[colour])))
            lacked_most[colour] = add(
                lacked_most[colour], where(deep_votes, equal(cards[block].lack[colour], most))
            )
    deep = five_sums(lacked_most)
    want = among(smaller(add(five_sums(lacked), deep), every(255 // 3)), in_bank, 0)
    # Lanes 0 to 9 stand for the handfuls of three colours, and 10 to 14 for the pairs.
    merits = add(
        add(pick(want, load(rules.handfuls[0])), pick(want, load(rules.handfuls[1]))),
        pick(want, load(rules.handfuls[2])),
    )
    second_gem = product(quarter(deep), every(weights.pair_want))
    merits = add(merits, pick(second_gem, load(rules.handfuls[3])))
    if rarely(params.pair_habit != 0):
        pairs = only_if(params.pair_habit > 0, pairs & ~to_bits(at_most(want, every(1))))
        merits = unless(merits, from_bits(only_if(pairs != 0, lowest_bits(TRIPLES))))
    merits = where(merits, from_bits(triples | pairs << TRIPLES))
    handful = any_bit(rng, to_bits(equal(merits, every_largest(merits))) & 0x7fff)
    return either(
        handful < TRIPLES,
        rules.take_of_colours[rules.triple_colours[handful] & in_bank],
        FIRST_PAIR + handful - TRIPLES,
    )


cdef inline Lanes purchase_scores(
    const EvalWeights* weights, const Seat* seat, const CardScores* cards, Gems aim_due
) noexcept nogil:
    """A purchase is worse for spending what the aim needs, and better for cheapening it."""
    cdef Lanes spare = from_word(beyond(seat.tokens, aim_due))
    cdef Lanes helpful = unless(every(weights.serves_aim), is_zero(from_word(aim_due)))
    cdef Lanes conflict = every(0)
    cdef int colour
    for colour in range(COLOURS):
        conflict = add(conflict, sub(cards.due[colour], repeat(spare, colour)))
    return sub(
        add(cards.score, pick(helpful, cards.colour)),
        add(along(weights.conflict, conflict), along(weights.gold_spent, cards.lack_total)),
    )


cdef inline uint32_t lanes_with_motive(
    int motive, int aim_lane, uint32_t contested, bint gold_completes_aim
) noexcept nogil:
    if motive == TO_SECURE:
        return bit(aim_lane)
    if motive == TO_DENY:
        return contested
    return only_if(motive == FOR_GOLD and gold_completes_aim, 0xffffffffU)


cdef inline Move weigh_actions(
    const HeuristicParams* params, const Ruleset* rules, const Table* table, const CardLanes* hand,
    Actions actions, Rng* rng, int blocks,
) noexcept nogil:
    cdef const EvalWeights* weights = weights_now(params, rules, table)
    cdef const Seat* seat = &table.seats[table.seat]
    cdef int next_seat = only_if(table.seat + 1 < rules.players, table.seat + 1)
    cdef uint32_t contested = table.shown & affordable(rules, table, &table.market, next_seat)
    cdef uint32_t reservable = actions.reserves & table.shown
    cdef int room = token_limit_of(rules, table, table.seat) - tokens_held(seat)
    cdef int gold = gold_for_reserving(rules, table)
    cdef CardScores cards[MAX_BLOCKS]
    cdef Lanes waiting[MAX_BLOCKS]
    cdef Lanes to_buy[MAX_BLOCKS]
    cdef Lanes to_reserve[MAX_BLOCKS]
    cdef Lanes denial, kept
    cdef Choice aim, purchase, reservation
    cdef Gems aim_due, aim_lack, gems
    cdef int block, which, still_lacking, taking, buying, reserving
    cdef Move move

    score_cards(rules, weights, table, hand, cards, blocks)
    for block in range(blocks):
        waiting[block] = unless(cards[block].score, is_zero(cards[block].short))
    aim = best_lane(waiting, blocks)
    aim_due = amount_due(seat, rules.cards[card_at(table, hand, aim.lane)].cost) * (aim.score > 0)
    aim_lack = beyond(aim_due, seat.tokens)
    if rarely(params.reserves_for != ANY_MOTIVE):
        reservable &= lanes_with_motive(
            params.reserves_for, aim.lane, contested,
            0 < total(aim_lack) - count_of(seat.tokens, GOLD) <= gold,
        )
    for block in range(blocks):
        denial = where(
            along(weights.deny, cards[block].points), from_bits(contested >> BLOCK * block)
        )
        to_buy[block] = among(
            add(purchase_scores(weights, seat, &cards[block], aim_due), denial), actions.buys, block
        )
        kept = sub(cards[block].score, along(weights.remote, cards[block].short))
        kept = add(add(kept, along(weights.secure, cards[block].points)), denial)
        to_reserve[block] = among(kept, reservable, block)
    purchase = best_lane(to_buy, blocks)
    reservation = best_lane(to_reserve, blocks)

    which = best_take(
        params, rules, weights, table, actions.takes, cards, waiting, aim.score, rng, blocks
    )
    gems = rules.take_gems[which]
    still_lacking = total(beyond(aim_lack, gems))
    taking = (
        aim.score + weights.take_bias
        + weights.take_useful * (total(aim_lack) - still_lacking)
        + weights.take_completes * (still_lacking <= count_of(seat.tokens, GOLD))
        - weights.overflow * max(0, total(gems) - room)
    )
    reserving = (
        reservation.score + weights.reserve_bias
        + gold * weights.reserve_gold - weights.overflow * max(0, gold - room)
        - weights.reserve_clog * count_bits(seat.held)
    )
    taking = either(actions.takes != 0, taking, <uint32_t>UNAVAILABLE)
    buying = either(actions.buys != 0, purchase.score, <uint32_t>UNAVAILABLE)
    reserving = either(reservation.score != 0, reserving, <uint32_t>UNAVAILABLE)
    if rarely(max(taking, buying, reserving) == UNAVAILABLE):
        return any_action(actions, rng)
    if rarely(params.takes_at_random) and actions.takes:
        which = any_bit(rng, actions.takes)
    move = either(reserving > taking, move_of(RESERVE, reservation.lane), move_of(TAKE, which))
    return either(buying >= max(taking, reserving), move_of(BUY, purchase.lane), move)


cdef inline Move best_action(
    const HeuristicParams* params, const Ruleset* rules, const Table* table, const CardLanes* hand,
    Actions actions, Rng* rng,
) noexcept nogil:
    if rules.blocks == 1:
        return weigh_actions(params, rules, table, hand, actions, rng, 1)
    return weigh_actions(params, rules, table, hand, actions, rng, 2)


cdef inline Move best_return(
    const HeuristicParams* params, const Ruleset* rules, const Table* table, const CardLanes* hand,
    Rng* rng, int blocks,
) noexcept nogil:
    """The colour whose last token the good cards would miss least; gold only if it must."""
    cdef const EvalWeights* weights = weights_now(params, rules, table)
    cdef Gems tokens = table.seats[table.seat].tokens
    cdef uint32_t kinds = open_returns(table, table.seat) & ALL_COLOURS
    cdef CardScores cards[MAX_BLOCKS]
    cdef Lanes scores[MAX_BLOCKS]
    cdef Lanes missed[COLOURS]
    cdef Lanes votes, needs_all, spare
    cdef int block, colour, best
    if rarely(kinds == 0):
        return move_of(RETURN, GOLD)
    score_cards(rules, weights, table, hand, cards, blocks)
    for block in range(blocks):
        scores[block] = cards[block].score
    best = best_lane(scores, blocks).score
    for colour in range(COLOURS):
        missed[colour] = every(0)
    for block in range(blocks):
        votes = take_weight(weights.focus, scores[block], best)
        for colour in range(COLOURS):
            needs_all = at_most(repeat(from_word(tokens), colour), cards[block].due[colour])
            missed[colour] = add(missed[colour], where(votes, needs_all))
    spare = among(sub(every(255), five_sums(missed)), kinds, 0)
    return move_of(RETURN, any_bit(rng, to_bits(equal(spare, every_largest(spare)))))


cdef inline Move best_noble(const Ruleset* rules, const Table* table) noexcept nogil:
    """The most points; among equals the one that a rival is nearest, since the rest can wait."""
    cdef uint32_t places = waiting_nobles(rules, table, table.seat)
    cdef int best = -1
    cdef int choice = 0
    cdef int place, rival, nearest, merit
    cdef Lanes distance
    while places:
        place = lowest_bit(places)
        places = without_lowest(places)
        nearest = 255
        for rival in range(rules.players):
            if rival != table.seat:
                distance = noble_distance(table, rival)
                nearest = min(nearest, lane_sum(where(distance, from_bits(bit(place)))))
        merit = table.noble_points[place] * 256 + 255 - nearest
        if merit > best:
            best, choice = merit, place
    return move_of(NOBLE, choice)


cdef inline bint is_stuck(const Ruleset* rules, Observation seen) noexcept nogil:
    """Seats that each hold what another waits for would take and return for ever."""
    cdef const Table* table = seen.table
    cdef const Seat* seat = &table.seats[table.seat]
    return (
        table.round - seat.last_purchase > STUCK_ROUNDS
        and tokens_held(seat) >= token_limit_of(rules, table, table.seat)
    )


# noinline
cdef inline Move heuristic_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef const HeuristicParams* params = <const HeuristicParams*>bot.params
    cdef const Table* table = seen.table
    cdef const CardLanes* hand = seen.hand
    cdef Actions actions, closing
    cdef Move move
    if table.phase == RETURNING:
        if rules.blocks == 1:
            return best_return(params, rules, table, hand, rng, 1)
        return best_return(params, rules, table, hand, rng, 2)
    if rarely(table.phase != ACTING):
        return best_noble(rules, table)
    actions = open_actions(rules, table, hand, table.seat)
    if within_reach(rules, table.top_points):
        closing = actions
        closing.reserves = only_if(params.reserves_for in (ANY_MOTIVE, TO_DENY), actions.reserves)
        move = closing_move(rules, table, hand, closing, params.watches_the_end)
        if move != NO_MOVE:
            return move
    if rarely(is_stuck(rules, seen)):
        if actions.buys:
            actions = greedy_actions(rules, table, hand, table.seat)
        return any_action(actions, rng)
    return best_action(params, rules, table, hand, actions, rng)
