# The moves that bots consider, and a quick policy among them.
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from splendor.engine.interface.types cimport NO_MOVE, Bot, Move
from splendor.engine.support.machine cimport (
    bit, count_bits, has_bit, lowest_bit, only_if, without_lowest,
)
from splendor.engine.support.rng cimport Rng, next_word
from splendor.engine.support.simd cimport (
    Lanes, add, digit, every, from_word, is_zero, product, repeat, store, sub, to_bits, where,
)
from splendor.games.duel.engine.board cimport (
    cells_of, find_lines, gives_privilege, open_cells, step_of, tokens_in,
)
from splendor.games.duel.engine.enums cimport (
    ACTING, BURYING, BUY, BY_COLOUR, BY_POINTS, CHOOSE_COLOUR, CHOOSING_COLOUR,
    CHOOSING_COUNTERFEITER, CHOOSING_ROYAL, CLAIM, COUNTERFEITER, KEEP, REPLENISH, RESERVE,
    RESERVE_DECK, RETURN, ROYAL, SPEND_PRIVILEGE, STEAL_TOKEN, TAKE, TAKING_GOLD, TAKING_TOKENS,
    USE,
)
from splendor.games.duel.engine.lookahead cimport (
    Needs, NeedsAfter, Shortfall, both, find_shortfall, needs_after, needs_of, not_covered,
    privileges_at_hand, within_privileges,
)
from splendor.games.duel.engine.moves cimport (
    MAX_MOVES, PRIVILEGES, Actions, Choices, cards_for_sale, index_of, kind_of, list_actions,
    list_choices, open_actions, open_choices, token_room,
)
from splendor.games.duel.engine.payment cimport amount_due, load_costs
from splendor.games.duel.engine.ruleset cimport (
    BLOCK, DIRECTIONS, GOLD, KINDS, LANES, PEARL, SHAPES, Card, Ruleset, Tokens, beyond, common,
    count_of, one, total,
)
from splendor.games.duel.engine.state cimport Block, Observation, Seat, Table, card_at, jewel_cards

# The legal moves that are worth a bot's time. Many cells give the same tokens, and they would
# crowd all other moves out of a short list.

cdef inline uint32_t cells_in_threes(const uint32_t* starts) noexcept nogil:
    cdef uint32_t cells = 0, first
    cdef int direction
    for direction in range(DIRECTIONS):
        first = starts[1 + DIRECTIONS + direction]
        cells |= first | first << step_of(direction) | first << 2 * step_of(direction)
    return cells


cdef inline uint32_t one_of_each(
    const Table* table, uint32_t cells, uint32_t preferred
) noexcept nogil:
    """One of the cells for each kind of token."""
    cdef uint32_t kept = 0, alike
    cdef int kind
    for kind in range(KINDS):
        alike = cells & cells_of(table, kind)
        alike = alike & preferred if alike & preferred else alike
        kept |= alike & -alike
    return kept


cdef inline void drop_equal_pairs(const Table* table, uint32_t* starts) noexcept nogil:
    cdef uint64_t found = 0, pair
    cdef uint32_t cells
    cdef int direction, cell, first, second
    for direction in range(DIRECTIONS):
        cells = starts[1 + direction]
        while cells:
            cell, cells = lowest_bit(cells), without_lowest(cells)
            first, second = table.token_at[cell], table.token_at[cell + step_of(direction)]
            pair = <uint64_t>1 << min(first, second) * KINDS + max(first, second)
            starts[1 + direction] ^= only_if(found & pair != 0, bit(cell))
            found |= pair


cdef inline uint32_t winning_choices(
    const Ruleset* rules, const Table* table, uint32_t indexes
) noexcept nogil:
    """Of colours or royals, those whose points win; or else all."""
    cdef const Seat* seat = &table.seats[table.seat]
    cdef uint32_t left = indexes
    cdef int victory = BY_POINTS if table.phase == CHOOSING_ROYAL else BY_COLOUR
    cdef int index, reached
    while left:
        index, left = lowest_bit(left), without_lowest(left)
        if victory == BY_POINTS:
            reached = seat.points + rules.cards[table.royals[index]].points
        else:
            reached = seat.colour_points[index] + rules.cards[table.turn.card].points
        if reached >= seat.targets[victory]:
            return bit(index)
    return indexes


# noinline
cdef inline int list_candidates(const Ruleset* rules, Observation seen, Move* moves) noexcept nogil:
    """A single token is best taken from a line of three, to break it; but by a privilege from
    elsewhere, since the player's own take is still to come."""
    cdef const Table* table = seen.table
    cdef uint32_t starts[SHAPES]
    cdef uint32_t in_threes
    cdef Actions actions
    cdef Choices choices
    cdef int count
    if table.phase == ACTING:
        open_actions(rules, seen, &actions)
        in_threes = cells_in_threes(actions.runs)
        actions.runs[0] = one_of_each(table, actions.runs[0], in_threes)
        if actions.runs[PRIVILEGES]:
            actions.runs[PRIVILEGES] = one_of_each(table, actions.runs[PRIVILEGES], ~in_threes)
        drop_equal_pairs(table, actions.runs)
        return list_actions(rules, &actions, moves)
    choices = open_choices(rules, seen)
    if table.phase == TAKING_TOKENS:
        find_lines(open_cells(table), starts)
        choices.indexes = one_of_each(table, choices.indexes, cells_in_threes(starts))
    elif table.phase == CHOOSING_COLOUR or table.phase == CHOOSING_ROYAL:
        choices.indexes = winning_choices(rules, table, choices.indexes)
    elif table.phase == CHOOSING_COUNTERFEITER and choices.indexes:
        choices.decks = 0  # a search would judge the top card by one lucky or unlucky guess
    count = list_choices(choices, moves)
    if table.phase == TAKING_GOLD or table.phase == BURYING or table.seats[table.seat].victories:
        return min(count, 1)
    return count


# A quick policy, for the playouts of `search` and to break a deadlock. It aims at the two cards
# that are the best value, and scores each move by how much nearer it brings them.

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


# noinline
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


# noinline
cdef inline void rank_moves(
    const Bot* bot, const Ruleset* rules, Observation seen, Move* moves, int count, Move first,
    int wanted, Rng* rng,
) noexcept nogil:
    """Put so many of the moves in front, in the heuristic's order of liking."""
    cdef int32_t scores[MAX_MOVES]
    cdef int place, at, best
    score_all(bot, rules, seen, moves, count, rng, scores)
    for place in range(wanted):
        best = place
        for at in range(place + 1, count):
            if moves[at] == first or (scores[at] > scores[best] and moves[best] != first):
                best = at
        moves[place], moves[best] = moves[best], moves[place]
        scores[best] = scores[place]


# noinline
cdef inline Move heuristic_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int count = list_candidates(rules, seen, moves)
    if count > 1:
        rank_moves(bot, rules, seen, moves, count, NO_MOVE, 1, rng)
    return moves[0]
