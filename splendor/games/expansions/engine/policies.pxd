# The simple bots, and the playouts of `search`.
from libc.stdint cimport uint32_t

from variant cimport GIVES_TWO, MAX_MOVES

from splendor.engine.interface.types cimport Bot, Move
from splendor.engine.support.machine cimport either, lowest_bit, rarely, without_lowest
from splendor.engine.support.rng cimport Rng, any_bit, below
from splendor.engine.support.simd cimport (
    Lanes, add, from_bits, from_word, lane_sum, load, repeat, sub, where,
)
from splendor.games.base.engine.ending cimport target_reached
from splendor.games.base.engine.enums cimport BUY, CHOOSING_NOBLE, RESERVE, RETURNING
from splendor.games.base.engine.gems cimport ALL_COLOURS, COLOURS, Gems, beyond, total
from splendor.games.base.engine.heuristic cimport (
    CardScores, HeuristicParams, among, best_action, best_lane, best_noble, best_return,
    heuristic_move as base_heuristic_move, is_stuck as base_is_stuck, score_cards, weights_now,
)
from splendor.games.base.engine.lookahead cimport worth_at_least
from splendor.games.base.engine.moves cimport Actions, index_of, move_of, open_actions
from splendor.games.base.engine.nobles cimport nearest_among, noble_distance
from splendor.games.base.engine.payment cimport amount_due
from splendor.games.base.engine.ruleset cimport BLOCK, MAX_BLOCKS, Ruleset
from splendor.games.base.engine.simple cimport (
    any_action, draw_action, greedy_actions, greedy_move as base_greedy_move, random_bits,
    random_move as base_random_move, with_most_points,
)
from splendor.games.base.engine.state cimport Observation, Seat, Table, card_in
from splendor.games.expansions.engine.enums cimport (
    CONQUERING, COPY, DECLINE, DISCARD, DISCARDING, DOUBLED, FIRST_EDITION, FORTIFYING, GEM, KEEP,
    LIFT, PLACE, REMOVE, RESERVE_NOBLE, STEAL, TAKING_FREE,
)
from splendor.games.expansions.engine.moves cimport Choices, choices_in, choices_of, is_step
from splendor.games.expansions.engine.orient cimport list_discards
from splendor.games.expansions.engine.powers cimport task_due, victim_of
from splendor.games.expansions.engine.trading_posts cimport SECOND_CARD

# `random` and `greedy`. Their actions are chosen as in the base game.

cdef enum:
    DECLINING = 31  # among the removals, a lane that no market has


cdef inline uint32_t removals_or_declining(Choices choices, bint greedy) noexcept nogil:
    return choices.sets[2] | <uint32_t>(choices.may_decline and not greedy) << DECLINING


cdef inline Move draw_stronghold_step(
    uint32_t places, uint32_t lifts, uint32_t removals, uint32_t random
) noexcept nogil:
    """It has no branches, so that a batch can draw for many games in one vector."""
    cdef Move move = draw_action(places, lifts, removals, random, MAX_BLOCKS) + move_of(PLACE, 0)
    return either(move == move_of(REMOVE, DECLINING), move_of(DECLINE, 0), move)


cdef inline Move simple_step(
    const Ruleset* rules, const Table* table, int step, Choices choices, bint greedy, Rng* rng
) noexcept nogil:
    """At random, but `greedy` declines nothing, and takes a free card with the most points."""
    cdef Move moves[MAX_MOVES]
    if step == DISCARDING:
        return moves[below(rng, list_discards(rules, table, table.seat, moves))]
    if step == FORTIFYING:
        return draw_stronghold_step(
            choices.sets[0], choices.sets[1], removals_or_declining(choices, greedy),
            random_bits(rng),
        )
    if step == CONQUERING and not greedy and below(rng, 2):
        return move_of(DECLINE, 0)
    if step == TAKING_FREE and greedy:
        choices.sets[0] = with_most_points(rules, table, &table.market, choices.sets[0])
    return move_of(choices.kind, any_bit(rng, choices.sets[0]))


cdef inline Move step_move(
    const Ruleset* rules, const Table* table, bint greedy, Rng* rng
) noexcept nogil:
    cdef Choices choices = choices_of(DISCARD, 0)
    if table.phase != DISCARDING:
        choices = choices_in(rules, table, table.seat, table.phase)
    return simple_step(rules, table, table.phase, choices, greedy, rng)


cdef inline Move random_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if is_step(seen.table.phase):
        return step_move(rules, seen.table, False, rng)
    return base_random_move(bot, rules, seen, rng)


cdef inline Move greedy_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if is_step(seen.table.phase):
        return step_move(rules, seen.table, True, rng)
    return base_greedy_move(bot, rules, seen, rng)


# The playouts of `search`: the base game's heuristic for actions, and plain rules for the steps.

cdef inline int dearest_lane(
    const HeuristicParams* params, const Ruleset* rules, Observation seen, uint32_t lanes
) noexcept nogil:
    """The card among these that the base game's heuristic likes best."""
    cdef CardScores cards[MAX_BLOCKS]
    cdef Lanes scores[MAX_BLOCKS]
    cdef int block
    score_cards(rules, weights_now(params, rules, seen.table), seen.table, seen.hand, cards, 2)
    for block in range(MAX_BLOCKS):
        scores[block] = among(cards[block].score, lanes, block)
    return best_lane(scores, MAX_BLOCKS).lane


cdef inline int scarcest_colour(
    const Ruleset* rules, const Table* table, uint32_t colours
) noexcept nogil:
    """The one that the market asks most of, beyond the mover's tokens and bonuses."""
    cdef const Seat* seat = &table.seats[table.seat]
    cdef Lanes means = add(from_word(seat.tokens), from_word(seat.bonuses))
    cdef int best = -1, choice = 0
    cdef int colour, block, lacking
    cdef Lanes cost
    while colours:
        colour, colours, lacking = lowest_bit(colours), without_lowest(colours), 0
        for block in range(rules.blocks):
            cost = sub(load(table.market.blocks[block].cost[colour]), repeat(means, colour))
            lacking += lane_sum(where(cost, from_bits(table.shown >> BLOCK * block)))
        if lacking > best:
            best, choice = lacking, colour
    return choice


cdef inline int card_merit(const Ruleset* rules, const Seat* seat, int card) noexcept nogil:
    cdef Gems lacking = beyond(amount_due(seat, rules.cards[card].cost), seat.tokens)
    return 2 * rules.cards[card].points - total(lacking)


cdef inline Move cheapest_discard(const Ruleset* rules, const Table* table) noexcept nogil:
    """A second bonus is taken to be worth a point and a half, unless it pays for a second card."""
    cdef Move moves[MAX_MOVES]
    cdef int owed = task_due(table).amount
    cdef bint pays_alone = rules.more.editions.orient == FIRST_EDITION and owed > 1
    cdef int least = 1000, choice = 0
    cdef int at, card, loss
    for at in range(list_discards(rules, table, table.seat, moves)):
        card = index_of(moves[at])
        loss = 2 * rules.cards[card].points
        loss += 3 * (table.more.holding[card] & GIVES_TWO != 0 and not pays_alone)
        if loss < least:
            least, choice = loss, at
    return moves[choice]


cdef inline Move stronghold_move(
    const HeuristicParams* params, const Ruleset* rules, Observation seen, Choices choices
) noexcept nogil:
    """Stack them on a good card. With none left, remove a rival's, and break a stack last."""
    cdef const uint32_t* stacks = &seen.table.more.seats[seen.table.seat].stacks[0]
    cdef uint32_t places = choices.sets[0]
    if places:
        places = places & stacks[1] or places & stacks[0] or places
        return move_of(PLACE, dearest_lane(params, rules, seen, places))
    if choices.sets[2]:
        return move_of(REMOVE, lowest_bit(choices.sets[2]))
    if choices.may_decline:
        return move_of(DECLINE, 0)
    return move_of(LIFT, lowest_bit(choices.sets[1] & ~stacks[1] or choices.sets[1]))


cdef inline Move theft_move(
    const Ruleset* rules, const Table* table, uint32_t thefts
) noexcept nogil:
    """From the rival with the most points, the colour that the market asks most of."""
    cdef int between, first, points, most = -1, choice = 0
    for between in range(rules.players - 1):
        first = COLOURS * between
        points = table.seats[victim_of(rules, table.seat, first)].points
        if thefts >> first & ALL_COLOURS and points > most:
            most, choice = points, first
    return move_of(STEAL, choice + scarcest_colour(rules, table, thefts >> choice & ALL_COLOURS))


cdef inline Move heuristic_step(
    const HeuristicParams* params, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef const Table* table = seen.table
    cdef const Seat* seat = &table.seats[table.seat]
    if table.phase == DISCARDING:
        return cheapest_discard(rules, table)
    cdef Choices choices = choices_in(rules, table, table.seat, table.phase)
    cdef uint32_t indexes = choices.sets[0]
    if choices.kind == PLACE:
        return stronghold_move(params, rules, seen, choices)
    if choices.kind == COPY and indexes >> DOUBLED:
        return move_of(COPY, DOUBLED + scarcest_colour(rules, table, indexes >> DOUBLED))
    if choices.kind == COPY or choices.kind == GEM:
        return move_of(choices.kind, scarcest_colour(rules, table, indexes))
    if choices.kind == STEAL:
        return theft_move(rules, table, indexes)
    if choices.kind == RESERVE and indexes & table.shown:
        return move_of(RESERVE, dearest_lane(params, rules, seen, indexes & table.shown))
    if choices.kind == KEEP:
        return move_of(
            KEEP,
            card_merit(rules, seat, seen.hand.card[SECOND_CARD])
            > card_merit(rules, seat, card_in(seen.hand, table.more.lane)),
        )
    if choices.kind == RESERVE_NOBLE:
        indexes = nearest_among(noble_distance(table, table.seat), indexes)
    return simple_step(rules, table, table.phase, choices_of(choices.kind, indexes), True, rng)


cdef inline bint is_stuck(const Ruleset* rules, Observation seen) noexcept nogil:
    """Whether a learned bot leaves the decision to the heuristic.

    It does so in a deadlock, and for discards, in which the cheapest card is plain to see.
    """
    if is_step(seen.table.phase):
        return seen.table.phase == DISCARDING
    return base_is_stuck(rules, seen)


# noinline
cdef inline Move heuristic_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef const HeuristicParams* params = <const HeuristicParams*>bot.params
    cdef const Table* table = seen.table
    cdef int need = 1 if target_reached(rules, table) else table.seats[table.seat].need
    cdef Actions actions
    cdef uint32_t finishing
    if rules.more.is_base_game:
        return base_heuristic_move(bot, rules, seen, rng)
    if is_step(table.phase):
        return heuristic_step(params, rules, seen, rng)
    if table.phase == RETURNING:
        return best_return(params, rules, table, seen.hand, rng, MAX_BLOCKS)
    if table.phase == CHOOSING_NOBLE:
        return best_noble(rules, table)
    actions = open_actions(rules, table, seen.hand, table.seat)
    finishing = actions.buys & worth_at_least(rules, table, seen.hand, min(need, 255))
    if finishing:
        return move_of(BUY, lowest_bit(with_most_points(rules, table, seen.hand, finishing)))
    if rarely(is_stuck(rules, seen)):
        if actions.buys:
            actions = greedy_actions(rules, table, seen.hand, table.seat)
        return any_action(actions, rng)
    return best_action(params, rules, table, seen.hand, actions, rng)
