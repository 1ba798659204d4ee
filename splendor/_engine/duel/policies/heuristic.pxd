# A quick policy, for the playouts of `search` and to break a deadlock. It aims at the two cards
# that are the best value, and scores each move by how much nearer it brings them.
from libc.stdint cimport int32_t, uint32_t, uint8_t
from libc.string cimport memset

from splendor._engine.duel.board cimport gives_privilege, open_cells, tokens_in
from splendor._engine.duel.enums cimport (
    ACTING, BUY, CHOOSE_COLOUR, CLAIM, COUNTERFEITER, KEEP, REPLENISH, RESERVE, RESERVE_DECK,
    RETURN, ROYAL, SPEND_PRIVILEGE, STEAL_TOKEN, TAKE, USE,
)
from splendor._engine.duel.lookahead cimport (
    Needs, NeedsAfter, Shortfall, both, find_shortfall, needs_after, needs_of, not_covered,
    privileges_at_hand, within_privileges,
)
from splendor._engine.duel.moves cimport MAX_MOVES, cards_for_sale, index_of, kind_of, token_room
from splendor._engine.duel.payment cimport amount_due, load_costs
from splendor._engine.duel.policies.candidates cimport list_candidates
from splendor._engine.duel.ruleset cimport BLOCK, LANES, Card, Ruleset
from splendor._engine.duel.state cimport Block, Observation, Seat, Table, card_at, jewel_cards
from splendor._engine.duel.tokens cimport (
    GOLD, KINDS, PEARL, Tokens, beyond, common, count_of, one, total,
)
from splendor._engine.seam.types cimport NO_MOVE, Bot, Move
from splendor._engine.support.digits cimport digit
from splendor._engine.support.machine cimport (
    count_bits, has_bit, lowest_bit, out_of_line, without_lowest,
)
from splendor._engine.support.rng cimport Rng, next_word
from splendor._engine.support.simd8 cimport (
    Lanes, add, every, from_word, is_zero, product, repeat, store, sub, to_bits, where,
)

cdef enum:
    AIMS = 2
    PATIENCE = 12  # rounds without a purchase
    DECISIVE = 1000

# What it likes. A card's terms share one unit, and a move's another.
cdef struct HeuristicParams:
    int point  # a card's worth
    int crown
    int bonus  # at the start; it falls with each card owned
    int ability
    int due  # less: for each token due
    int lacking  # less: for each token still to be found
    int blocked  # less: for each that is neither on the board nor in the bag
    int first_aim  # a move's worth, for each token that the best card lacks
    int second_aim
    int token  # for any token that there is room for
    int pearl
    int gold
    int privilege  # less: for spending one, or giving one
    int purchase
    int new_board  # what a full board is expected to offer

cdef struct Aims:
    uint8_t scores[LANES]
    uint32_t near  # the lanes that privileges would pay for
    int lanes[AIMS]
    Tokens due[AIMS]
    Tokens lacking[AIMS]

ctypedef void (*Scorer)(
    const Bot*, const Ruleset*, Observation, const Move*, int, Rng*, int32_t*
) noexcept nogil


cdef inline Lanes scaled(Lanes counts, int weight) noexcept nogil:
    return product(counts, every(weight))


cdef inline void score_cards(
    const HeuristicParams* likes, const Ruleset* rules, Observation seen, int block, Aims* aims
) noexcept nogil:
    cdef const Table* table = seen.table
    cdef const Seat* seat = &table.seats[table.seat]
    cdef const Block* market = &table.market.blocks[block]
    cdef const Block* hand = &seen.hand.lanes.blocks[block]
    cdef Needs needs = needs_of(rules, table, table.seat)
    cdef NeedsAfter after = needs_after(&needs, market, hand)
    cdef int bonus = max(likes.bonus - jewel_cards(seat), 0)
    cdef Lanes cost[KINDS]
    cdef Lanes score = add(every(100), where(every(60), is_zero(after.least))), due = every(0)
    cdef Shortfall fall
    cdef int kind
    load_costs(market, hand, cost)
    find_shortfall(rules, table, seat, cost, &fall)
    for kind in range(KINDS):
        due = add(due, sub(cost[kind], repeat(from_word(seat.bonuses), kind)))
    score = add(score, scaled(both(market.points, hand.points), likes.point))
    score = add(score, scaled(both(market.crowns, hand.crowns), likes.crown))
    score = add(score, scaled(both(market.bonuses, hand.bonuses), bonus))
    score = add(score, digit(both(market.ability, hand.ability), 1, likes.ability))
    score = sub(score, add(scaled(due, likes.due), scaled(fall.short, likes.lacking)))
    due = not_covered(&fall, rules.supply - seat.tokens - table.seats[1 - table.seat].tokens)
    store(&aims.scores[BLOCK * block], sub(score, scaled(due, likes.blocked)))
    due = within_privileges(&fall, privileges_at_hand(rules, table, table.seat))
    aims.near |= to_bits(due) << BLOCK * block


cdef inline void find_aims(
    const HeuristicParams* likes, const Ruleset* rules, Observation seen, Aims* aims
) noexcept nogil:
    cdef const Seat* seat = &seen.table.seats[seen.table.seat]
    cdef uint32_t lanes = cards_for_sale(rules, seen.table, seen.hand, seen.table.seat)
    cdef int first = -1, second = -1
    cdef int at, ranked
    memset(aims, 0, sizeof(Aims))
    for at in range(rules.blocks):
        score_cards(likes, rules, seen, at, aims)
    while lanes:
        ranked = aims.scores[lowest_bit(lanes)] * LANES + lowest_bit(lanes)
        first, second = max(first, ranked), max(second, min(first, ranked))
        lanes = without_lowest(lanes)
    for at in range(AIMS):
        ranked = second if at else first
        aims.lanes[at], aims.due[at] = max(ranked, 0) % LANES, 0
        if ranked >= 0:
            ranked = card_at(seen.table, seen.hand, aims.lanes[at])
            aims.due[at] = amount_due(seat, rules.cards[ranked].cost)
        aims.lacking[at] = beyond(aims.due[at], seat.tokens)


cdef inline int worth_of(
    const HeuristicParams* likes, const Tokens* wanted, Tokens tokens, int room
) noexcept nogil:
    return (
        likes.first_aim * total(common(tokens, wanted[0]))
        + likes.second_aim * total(common(tokens, wanted[1]))
        + likes.token * min(total(tokens), room) + likes.pearl * count_of(tokens, PEARL)
        + likes.gold * count_of(tokens, GOLD)
    )


cdef inline int score_action(
    const HeuristicParams* likes, const Ruleset* rules, const Table* table, const Aims* aims,
    int kind, int index,
) noexcept nogil:
    cdef const Seat* seat = &table.seats[table.seat]
    cdef int room = max(token_room(rules, seat), 0)
    cdef int behind = aims.scores[aims.lanes[0]] - aims.scores[index % LANES]
    cdef Tokens tokens
    if kind == TAKE:
        tokens = tokens_in(table, &rules.lines[index])
        behind = likes.privilege * gives_privilege(tokens)
        return worth_of(likes, aims.lacking, tokens, room) - behind
    if kind == BUY:
        return likes.purchase - behind + 2 * max(3 - room, 0) * likes.token
    if kind == SPEND_PRIVILEGE:
        if not count_of(aims.lacking[0], table.token_at[index]):
            return -likes.privilege
        behind = total(aims.lacking[0]) - count_of(seat.tokens, GOLD)
        if behind > 0 and has_bit(aims.near, aims.lanes[0]):
            return likes.purchase + 6 * likes.token + 1
        return likes.first_aim * seat.privileges - likes.privilege
    if kind == RESERVE:
        return likes.gold + likes.token * min(room, 1) - behind - 2 * count_bits(seat.held)
    if kind == REPLENISH:
        room = likes.new_board - likes.privilege - count_bits(open_cells(table))
        return min(room, 2 * total(table.bag))
    return DECISIVE if kind == CLAIM else -likes.privilege


cdef inline int score_choice(
    const HeuristicParams* likes, const Ruleset* rules, Observation seen, const Aims* aims,
    int kind, int index,
) noexcept nogil:
    """Declining scores nothing."""
    cdef const Table* table = seen.table
    cdef const Seat* seat = &table.seats[table.seat]
    cdef const Card* card
    cdef Tokens needed[AIMS]
    cdef int at
    if kind == TAKE or kind == STEAL_TOKEN:
        at = table.token_at[index] if kind == TAKE else index
        return worth_of(likes, aims.lacking, one(at), 1)
    if kind == RETURN:
        for at in range(AIMS):
            needed[at] = beyond(aims.due[at], seat.tokens - one(index))
        return count_of(seat.tokens, index) - worth_of(likes, needed, one(index), 0)
    if kind == CHOOSE_COLOUR:
        return 2 * seat.colour_points[index] + count_of(aims.due[0] + aims.due[1], index)
    if kind == ROYAL or kind == KEEP:
        card = &rules.cards[table.royals[index] if kind == ROYAL else seen.hand.looked_at[index]]
        at = likes.point * card.points + likes.crown * card.crowns
        return at + likes.ability * (card.ability != 0) - total(amount_due(seat, card.cost))
    if kind == RESERVE or kind == COUNTERFEITER:
        return aims.scores[index] - aims.scores[aims.lanes[0]] + likes.first_aim
    return -DECISIVE if kind == RESERVE_DECK else kind == USE


cdef inline void score_all(
    const Bot* bot, const Ruleset* rules, Observation seen, const Move* moves, int count, Rng* rng,
    int32_t* scores,
) noexcept nogil:
    """Chance breaks ties. In a deadlock it counts for more."""
    cdef const HeuristicParams* likes = <const HeuristicParams*>bot.params
    cdef int noise = 54 if is_stuck(rules, seen) else 60
    cdef Aims aims
    cdef int at, kind, index
    find_aims(likes, rules, seen, &aims)
    for at in range(count):
        kind, index = kind_of(moves[at]), index_of(moves[at])
        if seen.table.phase == ACTING:
            scores[at] = score_action(likes, rules, seen.table, &aims, kind, index)
        else:
            scores[at] = score_choice(likes, rules, seen, &aims, kind, index)
        scores[at] = scores[at] * 16 + <int32_t>(next_word(rng) >> noise)


cdef inline bint is_stuck(const Ruleset* rules, Observation seen) noexcept nogil:
    """Whether neither seat has bought a card for a long time."""
    cdef const Seat* seats = &seen.table.seats[0]
    cdef int last = max(seats[0].counts.last_purchase, seats[1].counts.last_purchase)
    return seen.table.round - last > PATIENCE


cdef inline void rank_moves(
    const Bot* bot, const Ruleset* rules, Observation seen, Move* moves, int count, Move first,
    int wanted, Rng* rng,
) noexcept nogil:
    """Put so many of the moves in front, in the heuristic's order of liking."""
    cdef int32_t scores[MAX_MOVES]
    cdef int place, at, best
    (<Scorer>out_of_line(<void*>score_all))(bot, rules, seen, moves, count, rng, scores)
    for place in range(wanted):
        best = place
        for at in range(place + 1, count):
            if moves[at] == first or (scores[at] > scores[best] and moves[best] != first):
                best = at
        moves[place], moves[best] = moves[best], moves[place]
        scores[best] = scores[place]


cdef inline Move heuristic_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int count = list_candidates(rules, seen, moves)
    if count > 1:
        rank_moves(bot, rules, seen, moves, count, NO_MOVE, 1, rng)
    return moves[0]
