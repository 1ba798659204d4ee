# Aim at the best card that is not yet affordable; then weigh the best purchase, the best take
# towards the aim and the best reservation against each other.
from libc.stdint cimport uint32_t

from splendor._engine.classic.enums cimport (
    ACTING, ANY_MOTIVE, BUY, FOR_GOLD, NOBLE, RESERVE, RETURN, RETURNING, STAGES, TAKE, TO_DENY,
    TO_SECURE,
)
from splendor._engine.classic.gems cimport ALL_COLOURS, COLOURS, GOLD, Gems, beyond, count_of, total
from splendor._engine.classic.lookahead cimport within_reach
from splendor._engine.classic.moves cimport (
    Actions, colours_in_bank, gold_for_reserving, move_of, open_actions, open_returns,
)
from splendor._engine.classic.nobles cimport noble_distance, waiting_nobles
from splendor._engine.classic.payment cimport affordable, amount_due
from splendor._engine.classic.policies.card_scores cimport (
    CardScores, Choice, among, best_lane, score_cards, take_weight,
)
from splendor._engine.classic.policies.parameters cimport EvalWeights, HeuristicParams
from splendor._engine.classic.policies.simple cimport any_action, greedy_actions
from splendor._engine.classic.policies.threats cimport closing_move
from splendor._engine.classic.ruleset cimport BLOCK, FIRST_PAIR, MAX_BLOCKS, TRIPLES, Ruleset
from splendor._engine.classic.state cimport (
    CardLanes, Observation, Seat, Table, card_at, tokens_held,
)
from splendor._engine.seam.types cimport NO_MOVE, Bot, Move
from splendor._engine.support.machine cimport (
    bit, count_bits, either, lowest_bit, lowest_bits, only_if, rarely, without_lowest,
)
from splendor._engine.support.rng cimport Rng, any_bit
from splendor._engine.support.simd8 cimport (
    Lanes, add, along, at_most, equal, every, every_largest, five_sums, from_bits, from_word,
    is_zero, lane_sum, larger, load, pick, product, quarter, repeat, smaller, sub, to_bits, unless,
    where,
)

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
    cdef uint32_t contested = table.shown & affordable(
        rules, table, &table.market, &table.seats[next_seat]
    )
    cdef uint32_t reservable = actions.reserves & table.shown
    cdef int room = rules.options.token_limit - tokens_held(seat)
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
    cdef uint32_t places = waiting_nobles(table, table.seat)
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
        and tokens_held(seat) >= rules.options.token_limit
    )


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
