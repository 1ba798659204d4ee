# A position as the network reads it.
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport Links, Perspective
from splendor.engine.support.machine cimport (
    count_bits, has_bit, lowest_bit, only_if, without_lowest,
)
from splendor.engine.support.simd cimport (
    Lanes, add, at_most, clipped, digit, equal, every, exceeds, five_sums, from_bits, from_word,
    is_zero, larger, merge, pick, repeat, smaller, store, sub, times, to_bits, unless, where,
)
from splendor.games.duel.engine.board cimport find_lines, on_board, open_cells, step_of
from splendor.games.duel.engine.enums cimport (
    COLOURLESS, CUT_WHITE, ROYAL_WIDTH, SEATS, TAKING_TOKENS, WILD,
)
from splendor.games.duel.engine.hidden cimport blind_lanes
from splendor.games.duel.engine.lookahead cimport (
    Needs, NeedsAfter, Shortfall, both, find_shortfall, needs_after, needs_of, not_covered,
    privileges_at_hand, within_privileges,
)
from splendor.games.duel.engine.moves cimport cards_for_sale, hand_room, open_royals, token_room
from splendor.games.duel.engine.payment cimport load_costs
from splendor.games.duel.engine.ruleset cimport (
    BLOCK, COLOURS, DIRECTIONS, GLASS, GOLD, KINDS, LANES, MAX_BLOCKS, PEARL, SHAPES, Ruleset,
    Tokens, count_of, one, total,
)
from splendor.games.duel.engine.state cimport (
    HAND_SLOTS, NEW_BOARD, Block, Seat, State, Table, jewel_cards, slot_of,
)

# The tables of weights that a position picks rows from. A card is known by what it costs and
# gives, and a colour by its part in the position, so no row belongs to one card or one colour.
# Changing a row's meaning needs new weights.

cdef enum:  # the tables of parts. Those before HOLDING describe a card, the rest a kind of token.
    POINTS  # points, shortfall, whether it is held
    PRICE  # tokens due, the most of one kind, pearls lacking or due
    SHORTFALL  # shortfall, what one take could give of it, what is off the board, or the rival's
    RACE  # turns to afford it, the rival's, who acts first, its points and crowns
    POINTS_LEFT  # points then still needed, turns to afford it, whether the rival is as near
    CROWNS_LEFT  # crowns then still needed, turns to afford it, its crowns
    COLOUR_LEFT  # points of its colour then still needed, turns to afford it, its points
    ABILITY  # its ability, turns to afford it, whether the game is late
    BONUS  # its kind of bonus, the demand for it, those owned, whether the game is late
    THREAT  # what the rival would then need to win, its turns to afford it, its shortfall
    HOLDING  # bonuses (or pearl, or glass), tokens, gold
    SUPPLY  # on the board, in the bag, the rival's, whether it is a colour
    SCORE  # points needed in the colour, the rival's demand for it, the stage of the game
    CARD_NEED  # a market card that needs the kind: how many, its worth, the rest of its shortfall
    HELD_NEED  # the same for a card in the hand
    OFFER  # a card that gives the colour: shortfall, tokens due, points
    PART_TABLES
    ITEM_TABLES = HOLDING
    TABLE_ROWS = 256

cdef enum:  # the first row of each table of global features; "order" is whether it acts second
    POINTS_NEED = 0  # points needed, order
    CROWNS_NEED = POINTS_NEED + 31 * 2  # crowns needed, points needed, order
    COLOUR_NEED = CROWNS_NEED + 13 * 6 * 2  # likewise
    NEAREST = COLOUR_NEED + 13 * 6 * 2  # the least need, the rival's, order
    TOKENS = NEAREST + 11 * 11 * 2  # room for tokens, gold, order
    PRIVILEGES_HELD = TOKENS + 16 * 4 * 2  # its own, the rival's, order or having replenished
    HAND_ROOM = PRIVILEGES_HELD + 4 * 4 * 3  # free places, gold on the board, order
    BOARD = HAND_ROOM + 5 * 3 * 2  # tokens on the board, in the bag, order
    OPEN_LINES = BOARD + 13 * 7 * 2  # lines of three (or an unseen board), of two, order
    DECISION = OPEN_LINES + 7 * 4 * 2  # the mover's phase, tokens left to take, an extra turn
    CARDS_OWNED = DECISION + 14 * 4 * 2  # cards owned, points needed
    HOUSE = CARDS_OWNED + 21 * 8  # token limit, may reserve, may spend privileges
    HOARDING = HOUSE + 8 * 2 * 2  # turns of it
    BLIND_CARD = HOARDING + 4  # a held card that is not known: tier, cards owned
    NEW_CARD = BLIND_CARD + 3 * 10  # an unseen market card: row, order, cards owned
    ROYAL_OFFER = NEW_CARD + 4 * 2 * 6  # a face-up royal: ability, crowns to go
    ROYAL_POINTS = ROYAL_OFFER + 32 * 5  # the best one's points, crowns to go, points needed
    POWER = ROYAL_POINTS + 5 * 5 * 6  # one that the seat has: which, glass and gold, stage
    GLOBAL_ROWS = POWER + 16 * 4 * 3

cdef enum:
    MAX_ITEMS = LANES  # a network's items are the cards, and its groups the tokens but gold
    GROUPS = GOLD
    GROUP_LINKS = PART_TABLES - ITEM_TABLES
    MAX_GLOBALS = 14 + HAND_SLOTS + 4 + ROYAL_WIDTH + 16

cdef struct Features:
    uint32_t items  # the lanes that the seat could buy from
    uint32_t held
    uint32_t coloured  # the items with a bonus of a set colour
    uint16_t global_count
    uint16_t globals[MAX_GLOBALS]
    uint8_t by_kind[3][BLOCK]  # HOLDING, SUPPLY and SCORE
    uint8_t item[ITEM_TABLES][LANES]
    uint8_t card_need[GROUPS][LANES]
    uint8_t offer[LANES]
    uint8_t colour[LANES]


cdef inline void note(Features* features, int row) noexcept nogil:
    features.globals[features.global_count] = row
    features.global_count += 1


cdef inline Links group_links(const Features* features, int number) noexcept nogil:
    cdef int table = ITEM_TABLES + number
    cdef uint32_t held = features.held if table == HELD_NEED else ~features.held
    if table < CARD_NEED:
        return Links(table, &features.by_kind[number][0], 1, NULL, 1)
    if table == OFFER:
        return Links(table, &features.offer[0], 0, &features.colour[0], features.coloured)
    return Links(table, &features.card_need[0][0], LANES, NULL, features.items & held)


# The rows that describe each card for one seat.

cdef enum:
    FAR = 4  # turns
    NO_TOKEN = 3 * GROUPS

# The longest takes on the board. A token is three times its kind, plus those like it before it.
cdef struct Takes:
    bint is_unseen  # the board has just been replenished
    int threes
    int twos  # that are no part of a three
    uint8_t tokens[128][4]

# What one seat's description needs of the other's.
cdef struct SeatSummary:
    Needs needs
    Lanes turns[MAX_BLOCKS]  # to afford each card
    Lanes short[MAX_BLOCKS]
    NeedsAfter after[MAX_BLOCKS]
    Lanes demand  # for bonuses, by colour
    Tokens wants  # by kind, for the cards that are near


cdef inline void list_takes(const Table* table, Takes* takes) noexcept nogil:
    cdef uint32_t starts[SHAPES]
    cdef uint32_t cells
    cdef uint8_t* found = takes.tokens[0]
    cdef int direction, step, cell, first, second, third
    find_lines(0 if takes.is_unseen else open_cells(table), starts)
    takes.threes = takes.twos = 0
    for direction in range(DIRECTIONS):
        step, cells = step_of(direction), starts[1 + DIRECTIONS + direction]
        takes.threes += count_bits(cells)
        cells |= starts[1 + direction] & ~(cells << step)
        takes.twos += count_bits(cells)
        while cells:
            cell, cells = lowest_bit(cells), without_lowest(cells)
            first, second = table.token_at[cell], table.token_at[cell + step]
            third = table.token_at[cell + 2 * step & 31]
            found[0], found[1] = 3 * first, 3 * second + (second == first)
            third = 3 * third + (third == first) + (third == second)
            found[2] = third if starts[1 + DIRECTIONS + direction] >> cell & 1 else NO_TOKEN
            found += 4
    takes.twos -= takes.threes


cdef inline Lanes best_take(const Takes* takes, const Shortfall* fall) noexcept nogil:
    """The most of each card's shortfall that one take gives."""
    cdef Lanes wanted[NO_TOKEN + 1]
    cdef Lanes available = sub(fall.short, fall.off_board)
    cdef Lanes best = every(2 if takes.is_unseen else 1)
    cdef const uint8_t* found
    cdef int at
    for at in range(NO_TOKEN):
        wanted[at] = exceeds(fall.lacking[at // 3], at % 3)
    wanted[NO_TOKEN] = every(0)
    for at in range(takes.threes + takes.twos):
        found = takes.tokens[at]
        best = larger(best, add(add(wanted[found[0]], wanted[found[1]]), wanted[found[2]]))
    return smaller(best, available)


cdef inline Lanes turns_to_afford(
    const Shortfall* fall, Lanes gain, Lanes blocked, int privileges, bint may_get_gold
) noexcept nogil:
    cdef Lanes available = sub(fall.short, fall.off_board)
    cdef Lanes by_take = smaller(available, add(gain, every(privileges)))
    cdef Lanes by_gold = add(smaller(available, every(privileges)), every(may_get_gold))
    cdef Lanes left = sub(fall.short, larger(by_take, by_gold))
    cdef Lanes turns = add(add(exceeds(left, 0), exceeds(left, 2)), exceeds(left, 4))
    turns = add(add(turns, every(1)), smaller(exceeds(blocked, 0), left))
    return unless(smaller(turns, every(FAR)), within_privileges(fall, privileges))


cdef inline void price_cards(
    const Ruleset* rules, const State* state, int index, int block, const Takes* takes,
    Features* features, SeatSummary* summary,
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef const Seat* seat = &table.seats[index]
    cdef const Block* market = &table.market.blocks[block]
    cdef const Block* hand = &state.hands[index].lanes.blocks[block]
    cdef int start = BLOCK * block
    cdef Lanes present = from_bits(features.items >> start)
    cdef Lanes held = where(every(1), from_bits(features.held >> start))
    cdef Lanes points = both(market.points, hand.points), colour = both(market.colour, hand.colour)
    cdef Lanes worth = add(points, both(market.crowns, hand.crowns))
    cdef Lanes due[KINDS]
    cdef Lanes demands[COLOURS]
    cdef Lanes all_due = every(0), widest = every(0)
    cdef Lanes gain, blocked, rest, demand, near, pearls
    cdef Shortfall fall
    cdef int kind
    load_costs(market, hand, due)
    find_shortfall(rules, table, seat, due, &fall)
    for kind in range(KINDS):
        due[kind] = where(sub(due[kind], repeat(from_word(seat.bonuses), kind)), present)
        all_due, widest = add(all_due, due[kind]), larger(widest, due[kind])
    gain = best_take(takes, &fall)
    blocked = not_covered(&fall, rules.supply - seat.tokens - table.seats[1 - index].tokens)
    summary.turns[block] = turns_to_afford(
        &fall, gain, blocked, privileges_at_hand(rules, table, index),
        table.golds != 0 and hand_room(rules, seat) > 0,
    )
    summary.short[block] = fall.short
    summary.after[block] = needs_after(&summary.needs, market, hand)
    demand = sub(add(add(digit(worth, 5, 3), times(held, 4)), every(5)), all_due)
    near = where(present, at_most(fall.short, every(3)))
    for kind in range(GROUPS):
        rest = sub(fall.short, fall.lacking[kind])
        rest = add(smaller(rest, every(3)), add(exceeds(rest, 4), exceeds(rest, 6)))
        rest = add(digit(sub(due[kind], every(1)), 6, 36), add(digit(worth, 5, 6), rest))
        store(&features.card_need[kind][start], merge(rest, is_zero(due[kind])))
        summary.wants += count_bits(to_bits(unless(near, is_zero(fall.lacking[kind])))) * one(kind)
        if kind < COLOURS:
            demands[kind] = unless(demand, is_zero(due[kind]))
    summary.demand = add(summary.demand, five_sums(demands))
    features.coloured |= to_bits(where(present, at_most(colour, every(COLOURS - 1)))) << start
    store(&features.colour[start], colour)
    rest = add(add(digit(fall.short, 5, 40), digit(all_due, 7, 5)), digit(points, 4, 1))
    store(&features.offer[start], rest)
    rest = add(add(digit(points, 7, 24), digit(fall.short, 11, 2)), held)
    store(&features.item[POINTS][start], rest)
    pearls = add(exceeds(due[PEARL], 0), exceeds(fall.lacking[PEARL], 0))
    rest = add(add(digit(all_due, 11, 21), digit(widest, 6, 3)), pearls)
    store(&features.item[PRICE][start], rest)
    rest = add(digit(fall.off_board, 2, 2), exceeds(blocked, 0))
    rest = add(add(digit(fall.short, 9, 24), times(gain, 6)), rest)
    store(&features.item[SHORTFALL][start], rest)


cdef inline void compare_cards(
    const State* state, int index, int order, int block, const SeatSummary* own,
    const SeatSummary* rival, uint32_t contested, bint is_late, Features* features,
) noexcept nogil:
    """`contested` are the lanes that the rival could buy from too."""
    cdef const Block* market = &state.table.market.blocks[block]
    cdef const Block* hand = &state.hands[index].lanes.blocks[block]
    cdef int start = BLOCK * block
    cdef const NeedsAfter* after = &own.after[block]
    cdef Lanes safe = from_bits(~contested >> start)
    cdef Lanes turns = own.turns[block]
    cdef Lanes rival_turns = smaller(merge(rival.turns[block], safe), every(FAR + 1))
    cdef Lanes points = both(market.points, hand.points), crowns = both(market.crowns, hand.crowns)
    cdef Lanes colour = both(market.colour, hand.colour), worth = add(points, crowns)
    cdef Lanes contest = add(
        where(every(1), at_most(rival_turns, add(turns, every(1)))),
        where(every(1), at_most(add(rival_turns, every(1)), add(turns, every(order)))),
    )
    cdef Lanes row = add(add(exceeds(worth, 0), exceeds(worth, 2)), exceeds(worth, 3))
    row = add(add(times(turns, 48), times(rival_turns, 8)), add(every(4 * order), row))
    store(&features.item[RACE][start], row)
    row = add(add(digit(after.points, 16, 15), times(turns, 3)), contest)
    store(&features.item[POINTS_LEFT][start], row)
    row = add(add(digit(after.crowns, 11, 20), times(turns, 4)), digit(crowns, 3, 1))
    store(&features.item[CROWNS_LEFT][start], row)
    row = add(add(digit(after.colour, 11, 20), times(turns, 4)), digit(points, 3, 1))
    store(&features.item[COLOUR_LEFT][start], row)
    row = add(digit(both(market.ability, hand.ability), 31, 8), digit(turns, 3, 2))
    store(&features.item[ABILITY][start], add(row, every(is_late)))
    row = add(digit(own.demand, 5, 10), digit(from_word(state.table.seats[index].bonuses), 4, 2))
    row = add(pick(row, colour), where(every(120), equal(colour, every(WILD))))
    row = add(row, where(every(180), equal(colour, every(COLOURLESS))))
    row = add(row, times(exceeds(both(market.bonuses, hand.bonuses), 1), 60))
    store(&features.item[BONUS][start], add(row, every(is_late)))
    row = add(digit(rival.after[block].least, 6, 35), digit(rival_turns, 4, 7))
    row = add(row, digit(rival.short[block], 6, 1))
    store(&features.item[THREAT][start], smaller(merge(row, safe), every(250)))


# The rows of each seat.

cdef inline int next_to_act(const Ruleset* rules, const State* state) noexcept nogil:
    """The seat that makes the next main action."""
    return state.table.seat ^ (state.table.turn.acted > state.table.turn.extra_turn)


cdef inline int least_need(const Needs* needs) noexcept nogil:
    return min(needs.points, needs.crowns, needs.colour)


cdef inline int stage_of(const SeatSummary* summaries) noexcept nogil:
    """From 0 to 2. Points come about twice as quickly as the other needs fall."""
    cdef int left = min(
        summaries[0].needs.points, 2 * least_need(&summaries[0].needs),
        summaries[1].needs.points, 2 * least_need(&summaries[1].needs),
    )
    return (left <= 15) + (left <= 8)


cdef inline void describe_kinds(
    const Ruleset* rules, const Table* table, int index, const SeatSummary* own,
    const SeatSummary* rival, int stage, Features* features,
) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef Lanes tokens = from_word(seat.tokens)
    cdef Lanes row = add(digit(from_word(seat.bonuses), 6, 24), digit(tokens, 5, 4))
    row = add(row, from_word(7 * 24 * one(PEARL) + 8 * 24 * one(GLASS)))
    store(features.by_kind[0], add(row, digit(repeat(tokens, GOLD), 3, 1)))
    row = add(digit(from_word(on_board(rules, table)), 4, 40), digit(from_word(table.bag), 3, 10))
    row = add(row, digit(from_word(table.seats[1 - index].tokens), 4, 2))
    store(features.by_kind[1], add(row, from_word(one(PEARL) + one(GLASS))))
    row = from_word(own.needs.by_colour | 255 * one(PEARL))
    row = add(digit(row, 12, 18), digit(from_word(rival.wants), 5, 3))
    store(features.by_kind[2], add(row, every(stage)))


cdef inline void describe_race(
    const Seat* seat, int order, const Needs* needs, const Needs* rival, Features* features
) noexcept nogil:
    cdef int points = min(needs.points // 4, 5)
    cdef int nearest = min(least_need(needs), 10) * 11 + min(least_need(rival), 10)
    note(features, POINTS_NEED + min(needs.points, 30) * 2 + order)
    note(features, CROWNS_NEED + (min(needs.crowns, 12) * 6 + points) * 2 + order)
    note(features, COLOUR_NEED + (min(needs.colour, 12) * 6 + points) * 2 + order)
    note(features, NEAREST + nearest * 2 + order)
    note(features, CARDS_OWNED + min(jewel_cards(seat), 20) * 8 + min(needs.points // 3, 7))


cdef inline void describe_turn(
    const Ruleset* rules, const Table* table, int index, int order, const Takes* takes,
    Features* features,
) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef bint may_reserve = rules.seats[index].may_reserve
    cdef int row = clipped(token_room(rules, seat), -4, 11) * 4
    note(features, TOKENS + (row + min(count_of(seat.tokens, GOLD), 3)) * 2 + order)
    row = min(seat.privileges, 3) * 4 + min(table.seats[1 - index].privileges, 3)
    row = row * 3 + (2 if not order and table.turn.replenished and not table.turn.acted else order)
    note(features, PRIVILEGES_HELD + row)
    row = min(hand_room(rules, seat), 4) * may_reserve * 3 + min(count_bits(table.golds), 2)
    note(features, HAND_ROOM + row * 2 + order)
    row = min((count_bits(open_cells(table)) + 1) // 2, 12) * 7
    note(features, BOARD + (row + min((total(table.bag) + 2) // 3, 6)) * 2 + order)
    row = 6 if takes.is_unseen else min(takes.threes, 3) + (takes.threes > 5) + (takes.threes > 12)
    note(features, OPEN_LINES + (row * 4 + min(takes.twos, 3)) * 2 + order)
    row = clipped(rules.options.token_limit, 7, 14) * 2 + may_reserve
    note(features, HOUSE + row * 2 + rules.seats[index].may_spend_privileges)
    if seat.hoarding:
        note(features, HOARDING + min(seat.hoarding, 3))
    if index == table.seat:
        row = min(table.turn.takes_left, 3) if table.phase == TAKING_TOKENS else 0
        note(features, DECISION + (table.phase * 4 + row) * 2 + table.turn.extra_turn)


cdef inline void describe_powers(
    const Ruleset* rules, const Table* table, int index, const Needs* needs, int stage,
    Features* features,
) noexcept nogil:
    """The royals that the seat could choose, and the powers that it has."""
    cdef const Seat* seat = &table.seats[index]
    cdef uint32_t places = open_royals(rules, table, index)
    cdef bint is_choosing = index == table.seat and (seat.royals_due or table.turn.bought_royal)
    cdef int to_go = 0 if is_choosing else min(needs.to_royal, 4)
    cdef int funds = min(count_of(seat.tokens, GLASS) + count_of(seat.tokens, GOLD), 3)
    cdef int row = (min(needs.royal_points, 4) * 5 + to_go) * 6 + min(needs.points // 3, 5)
    note(features, ROYAL_POINTS + row)
    while places:
        row, places = rules.cards[table.royals[lowest_bit(places)]].ability, without_lowest(places)
        note(features, ROYAL_OFFER + row * 5 + to_go)
    places = seat.powers >> CUT_WHITE
    while places:
        note(features, POWER + (lowest_bit(places) * 4 + funds) * 3 + stage)
        places = without_lowest(places)


cdef inline void describe_unseen(
    const Ruleset* rules, const Seat* seat, int order, uint32_t lanes, Features* features
) noexcept nogil:
    cdef int cards = jewel_cards(seat)
    cdef int lane, row
    while lanes:
        lane, lanes = lowest_bit(lanes), without_lowest(lanes)
        if has_bit(seat.held, lane):
            row = BLIND_CARD + seat.known_tier[slot_of(rules, lane)] * 10 + min(cards // 2, 9)
        else:
            row = NEW_CARD + (rules.lane_deck[lane] * 2 + order) * 6 + min(cards // 3, 5)
        note(features, row)


# noinline
cdef inline void extract_features(
    const Ruleset* rules, const State* state, Perspective view, int scale, Features* by_seat,
    int only,
) noexcept nogil:
    """Features for each seat, from the next to act.

    Unless `only` is NOTHING, those of that seat alone are complete. Duel has no `scale`.
    """
    cdef const Table* table = &state.table
    cdef int first = next_to_act(rules, state)
    cdef SeatSummary summaries[SEATS]
    cdef uint32_t unknown[SEATS]
    cdef const SeatSummary* own
    cdef const SeatSummary* rival
    cdef Features* features
    cdef Takes takes
    cdef int order, seat, block, stage
    takes.is_unseen = has_bit(view.revealed, NEW_BOARD)
    list_takes(table, &takes)
    for order in range(SEATS):
        seat, features = first ^ order, &by_seat[order]
        features.held = table.seats[seat].held
        unknown[order] = view.revealed & (table.shown | only_if(seat == view.mover, features.held))
        unknown[order] |= blind_lanes(rules, &table.seats[seat]) if seat != view.viewer else 0
        features.items = cards_for_sale(rules, table, &state.hands[seat], seat) & ~unknown[order]
        features.coloured = features.global_count = 0
        summaries[order].needs = needs_of(rules, table, seat)
        summaries[order].demand, summaries[order].wants = every(0), 0
        for block in range(rules.blocks):
            price_cards(rules, state, seat, block, &takes, features, &summaries[order])
    stage = stage_of(summaries)
    for order in range(SEATS):
        seat, features = first ^ order, &by_seat[order]
        own, rival = &summaries[order], &summaries[1 - order]
        if only != NOTHING and seat != only:
            continue
        for block in range(rules.blocks):
            compare_cards(
                state, seat, order, block, own, rival, by_seat[1 - order].items & table.shown,
                stage == 2, features,
            )
        describe_kinds(rules, table, seat, own, rival, stage, features)
        describe_race(&table.seats[seat], order, &own.needs, &rival.needs, features)
        describe_turn(rules, table, seat, order, &takes, features)
        describe_powers(rules, table, seat, &own.needs, stage, features)
        describe_unseen(rules, &table.seats[seat], order, unknown[order], features)
