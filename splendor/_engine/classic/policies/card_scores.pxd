# The heuristic's view of the cards in reach: what each is worth, less the wait for it.
# `blocks` is a constant at each call, so the usual sizes get code of their own.
from libc.stdint cimport uint8_t, uint32_t

from splendor._engine.classic.gems cimport COLOURS
from splendor._engine.classic.moves cimport cards_for_sale
from splendor._engine.classic.nobles cimport noble_distance, nobles_open_to
from splendor._engine.classic.payment cimport gold_of
from splendor._engine.classic.policies.parameters cimport EvalWeights
from splendor._engine.classic.ruleset cimport BLOCK, MAX_BLOCKS, Ruleset
from splendor._engine.classic.state cimport Block, CardLanes, Seat, Table, colours_in, points_short
from splendor._engine.support.machine cimport lowest_bit
from splendor._engine.support.simd8 cimport (
    Lanes, add, along, at_most, equal, every, every_largest, five_sums, from_bits, from_word,
    is_zero, larger, load, merge, pick, product, quarter, repeat, smaller, sub, to_bits, to_word,
    unless, where,
)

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
