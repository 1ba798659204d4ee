# A position as the network reads it: for each seat, rows to look up in tables of weights.
# A card is known by what it costs and gives, and a colour by its part in the position, so no row
# belongs to one card or one colour. Changing a row's meaning needs a new format of weights.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from splendor._engine.ending cimport points_of, standing_now, target_reached, tie_break_of
from splendor._engine.gems cimport COLOURS, GOLD, count_of, total
from splendor._engine.machine cimport count_bits, lowest_bit, without_lowest
from splendor._engine.moves cimport cards_for_sale, colours_in_bank
from splendor._engine.nobles cimport noble_distance, nobles_open_to
from splendor._engine.ruleset cimport (
    BLOCK, MAX_BLOCKS, MAX_NOBLES, MAX_RESERVES, MAX_SEATS, NOTHING, Ruleset,
)
from splendor._engine.simd cimport (
    Lanes, add, at_most, equal, every, every_largest, five_sums, from_bits, from_word, is_zero,
    larger, load, merge, pick, quarter, repeat, smaller, store, sub, times, to_bits, to_word,
    unless, where,
)
from splendor._engine.state cimport RETURNING, Block, Seat, State, Table

cdef enum:  # the tables of parts. The first six describe a card, the rest a colour.
    PRIZE  # points, shortfall, whether it is held
    PRICE  # tokens due, the most of one colour, whether it is held
    HURDLE  # shortfall, the most lacking of one colour, what the bank has not got
    RACE  # turns to afford it, the nearest rival's, who moves first, points
    FINISH  # points then still needed, turns to afford it, whether a rival is as near
    USE  # its bonus: the nearest noble that wants it, the cards' demand, those owned
    HOLDING  # bonuses, tokens, gold
    SUPPLY  # the bank's stack, whether two may be taken, the most that a rival has
    CALL  # a market card that needs the colour: how many, points, the rest of its shortfall
    HELD_CALL  # the same for a card in the hand
    OFFER  # a card that gives the colour: shortfall, tokens due, points
    PATRON  # a noble that needs the colour: how many, distance, a rival's lead
    PART_TABLES
    CARD_TABLES = HOLDING
    TABLE_ROWS = 256

cdef enum:  # the first row of each table of traits, which describe a seat as a whole
    NEED = 0  # points needed, turns until it moves
    LEAD = NEED + 36 * 4  # over the best rival, the tie-break, whether the last round has begun
    PURSE = LEAD + 25 * 3 * 2  # room for tokens, gold
    ROOM = PURSE + 16 * 6  # free places in the hand, colours in the bank, gold in the bank
    TURN = ROOM + 4 * 6 * 3  # seats that move after it in a round, turns until it moves, urgency
    GROWTH = TURN + 5 * 4 * 6  # cards owned, points needed
    ALLOWANCE = GROWTH + 20 * 8  # token limit, whether it may take two
    SECRET = ALLOWANCE + 8 * 2  # a held card that is not known: tier, cards owned
    NEWS = SECRET + 3 * 12  # a market card yet to be seen: tier, turns until it moves, cards owned
    COURTSHIP = NEWS + 3 * 4 * 6  # a noble: distance, the nearest rival's
    DOWRY = COURTSHIP + 10 * 10  # a noble: points, distance, points needed
    TRAIT_ROWS = DOWRY + 6 * 6 * 5

cdef enum:
    LANES = BLOCK * MAX_BLOCKS
    MAX_TRAITS = 8 + MAX_RESERVES + 2 * MAX_NOBLES
    FAR = 4  # turns

cdef struct Outlook:
    uint32_t cards  # the lanes that the seat could buy from
    uint32_t held
    uint32_t calls[COLOURS]  # lanes
    uint32_t offers[COLOURS]  # lanes
    uint16_t patrons[COLOURS]  # noble places
    uint16_t trait_count
    uint16_t traits[MAX_TRAITS]
    uint8_t holding[BLOCK]  # by colour
    uint8_t supply[BLOCK]
    uint8_t card[CARD_TABLES][LANES]
    uint8_t call[COLOURS][LANES]
    uint8_t offer[LANES]
    uint8_t patron[COLOURS][MAX_NOBLES]

# Whose eyes the position is seen through.
cdef struct Sight:
    int viewer
    uint32_t fresh  # the lane, in the market or the viewer's hand, of a card just drawn
    int drawer  # who drew it

# What one seat's description needs of the others'.
cdef struct Prospect:
    Lanes turns[MAX_BLOCKS]  # to afford each card
    Lanes arrival[MAX_BLOCKS]  # the same in quarters, so that who moves first breaks ties
    Lanes points[MAX_BLOCKS]
    Lanes colour[MAX_BLOCKS]
    Lanes demand  # by colour
    Lanes distance  # by noble place; 255 if it cannot visit


cdef inline Lanes digit(Lanes a, int most, int place_value) noexcept nogil:
    return times(smaller(a, every(most)), place_value)


cdef inline Lanes exceeds(Lanes a, int bar) noexcept nogil:
    """One or zero."""
    return smaller(sub(a, every(bar)), every(1))


cdef inline int clipped(int value, int low, int high) noexcept nogil:
    """Counted from `low`."""
    return min(max(value, low), high) - low


cdef inline void add_trait(Outlook* outlook, int row) noexcept nogil:
    outlook.traits[outlook.trait_count] = row
    outlook.trait_count += 1


cdef inline int next_to_act(const Ruleset* rules, const Table* table) noexcept nogil:
    """A turn with only returns left counts as over: the purse shows what is owed."""
    cdef int seat = table.seat + (table.phase == RETURNING)
    return seat if seat < rules.players else 0


cdef inline int seat_after(const Ruleset* rules, int first, int steps) noexcept nogil:
    return first + steps - (rules.players if first + steps >= rules.players else 0)


cdef inline uint32_t secrets(
    const Ruleset* rules, const Table* table, Sight sight, int seat
) noexcept nogil:
    """The lanes of a hand whose cards the viewer does not know."""
    cdef uint32_t lanes = table.seats[seat].held
    cdef uint32_t unknown = lanes & sight.fresh if seat == sight.drawer else 0
    while lanes and seat != sight.viewer:
        if table.seats[seat].known[lowest_bit(lanes) - rules.market_lanes] == NOTHING:
            unknown |= lanes & -lanes
        lanes = without_lowest(lanes)
    return unknown


cdef inline Lanes turns_to_afford(Lanes short, Lanes bottleneck, Lanes scarce) noexcept nogil:
    """Three tokens a turn, one of each colour, and a turn's wait for what the bank lacks."""
    cdef Lanes turns = add(add(exceeds(short, 0), exceeds(short, 3)), exceeds(short, 6))
    return smaller(add(larger(turns, bottleneck), exceeds(scarce, 0)), every(FAR))


cdef inline void price_cards(
    const State* state, int seat, int order, int block, Outlook* outlook, Prospect* prospect
) noexcept nogil:
    cdef const Block* market = &state.table.market.blocks[block]
    cdef const Block* hand = &state.hands[seat].blocks[block]
    cdef int start = BLOCK * block
    cdef Lanes bonuses = from_word(state.table.seats[seat].bonuses)
    cdef Lanes tokens = from_word(state.table.seats[seat].tokens)
    cdef Lanes bank = from_word(state.table.bank)
    cdef Lanes gold = repeat(tokens, GOLD)
    cdef Lanes points = merge(load(market.points), load(hand.points))
    cdef Lanes colours = merge(load(market.colour), load(hand.colour))
    cdef Lanes present = from_bits(outlook.cards >> start)
    cdef Lanes held = where(every(1), from_bits(outlook.held >> start))
    cdef Lanes due[COLOURS]
    cdef Lanes lacking[COLOURS]
    cdef Lanes lures[COLOURS]
    cdef Lanes all_due = every(0), widest = every(0), short = every(0)
    cdef Lanes bottleneck = every(0), scarce = every(0)
    cdef Lanes rest, lure, turns
    cdef int colour
    for colour in range(COLOURS):
        due[colour] = merge(load(market.cost[colour]), load(hand.cost[colour]))
        due[colour] = where(sub(due[colour], repeat(bonuses, colour)), present)
        lacking[colour] = sub(due[colour], repeat(tokens, colour))
        all_due, widest = add(all_due, due[colour]), larger(widest, due[colour])
        short, bottleneck = add(short, lacking[colour]), larger(bottleneck, lacking[colour])
        scarce = add(scarce, sub(lacking[colour], repeat(bank, colour)))
    short, scarce = sub(short, gold), sub(scarce, gold)
    lure = sub(add(add(digit(points, 5, 3), times(held, 4)), every(4)), all_due)
    for colour in range(COLOURS):
        rest = sub(short, lacking[colour])
        rest = add(smaller(rest, every(3)), add(exceeds(rest, 4), exceeds(rest, 6)))
        rest = add(digit(sub(due[colour], every(1)), 6, 36), add(digit(points, 5, 6), rest))
        store(&outlook.call[colour][start], rest)
        lures[colour] = unless(lure, is_zero(due[colour]))
        outlook.calls[colour] |= (to_bits(is_zero(due[colour])) ^ 0xffff) << start
        outlook.offers[colour] |= to_bits(where(equal(colours, every(colour)), present)) << start
    store(&outlook.card[PRIZE][start], add(add(digit(points, 7, 24), digit(short, 11, 2)), held))
    store(&outlook.card[PRICE][start], add(add(digit(all_due, 14, 16), digit(widest, 7, 2)), held))
    store(
        &outlook.card[HURDLE][start],
        add(add(digit(short, 7, 28), digit(bottleneck, 6, 4)), digit(scarce, 3, 1)),
    )
    store(
        &outlook.offer[start],
        add(add(digit(short, 5, 40), digit(all_due, 7, 5)), digit(points, 4, 1)),
    )
    turns = turns_to_afford(short, sub(bottleneck, gold), scarce)
    prospect.turns[block], prospect.points[block], prospect.colour[block] = turns, points, colours
    prospect.arrival[block] = merge(
        add(times(turns, 4), every(order)), from_bits(~(outlook.cards & ~outlook.held) >> start)
    )
    prospect.demand = add(prospect.demand, five_sums(lures))


cdef inline Lanes court_nobles(
    const Ruleset* rules, const Table* table, int seat, Lanes distance, Lanes rival,
    Outlook* outlook,
) noexcept nogil:
    """Gives, by colour, how near the nearest noble that wants it is: from 0, or none, to 6."""
    cdef uint32_t places = nobles_open_to(table, &table.seats[seat])
    cdef int need = clipped(rules.target_points - table.seats[seat].points, 0, 14) // 3
    cdef Lanes bonuses = from_word(table.seats[seat].bonuses)
    cdef Lanes closeness = sub(every(7), distance)
    cdef Lanes lead = smaller(sub(add(smaller(distance, every(20)), every(2)), rival), every(4))
    cdef Lanes row = add(digit(sub(distance, every(1)), 9, 5), lead)
    cdef uint8_t courtship[MAX_NOBLES]
    cdef uint8_t dowry[MAX_NOBLES]
    cdef uint64_t nearest = 0
    cdef Lanes lacking
    cdef int colour
    for colour in range(COLOURS):
        lacking = sub(load(table.noble_needs[colour]), repeat(bonuses, colour))
        outlook.patrons[colour] = ~to_bits(is_zero(lacking)) & places
        store(outlook.patron[colour], add(digit(sub(lacking, every(1)), 4, 50), row))
        nearest |= (to_word(every_largest(unless(closeness, is_zero(lacking)))) & 255) << 8 * colour
    store(courtship, add(digit(distance, 9, 10), digit(rival, 9, 1)))
    store(dowry, add(digit(load(table.noble_points), 5, 30), digit(distance, 5, 5)))
    while places:
        add_trait(outlook, COURTSHIP + courtship[lowest_bit(places)])
        add_trait(outlook, DOWRY + dowry[lowest_bit(places)] + need)
        places = without_lowest(places)
    return from_word(nearest)


cdef inline void rate_cards(
    const Ruleset* rules, const Seat* seat, int order, int block, const Prospect* prospect,
    Lanes rival, Lanes nearest_noble, Outlook* outlook,
) noexcept nogil:
    """`rival` is the first arrival of any other seat at each card."""
    cdef Lanes turns = prospect.turns[block], points = prospect.points[block]
    cdef Lanes bonuses = from_word(seat.bonuses)
    cdef Lanes use = add(digit(nearest_noble, 6, 30), digit(prospect.demand, 5, 5))
    cdef Lanes visit = where(every(rules.best_noble_points), equal(nearest_noble, every(6)))
    cdef Lanes need = every(clipped(rules.target_points - seat.points + 2, 0, 255))
    cdef Lanes rival_turns = smaller(quarter(rival), every(FAR + 1))
    cdef Lanes is_first = where(every(1), at_most(where(rival, every(3)), every(order)))
    cdef Lanes worth = add(add(exceeds(points, 0), exceeds(points, 2)), exceeds(points, 3))
    cdef Lanes contest = add(
        where(every(1), at_most(rival_turns, add(turns, every(1)))),
        where(every(1), at_most(rival, add(times(turns, 4), every(order)))),
    )
    cdef int start = BLOCK * block
    need = sub(sub(need, points), pick(visit, prospect.colour[block]))
    store(
        &outlook.card[RACE][start],
        add(add(times(turns, 48), times(rival_turns, 8)), add(times(is_first, 4), worth)),
    )
    store(&outlook.card[FINISH][start], add(add(digit(need, 16, 15), times(turns, 3)), contest))
    store(&outlook.card[USE][start], pick(add(use, digit(bonuses, 4, 1)), prospect.colour[block]))


cdef inline void count_colours(
    const Ruleset* rules, const Table* table, int seat, Lanes rival_means, Outlook* outlook
) noexcept nogil:
    cdef Lanes tokens = from_word(table.seats[seat].tokens), bank = from_word(table.bank)
    cdef Lanes owned = digit(from_word(table.seats[seat].bonuses), 7, 32)
    cdef Lanes pair = exceeds(bank, rules.take_two_stack - 1)
    store(outlook.holding, add(add(owned, digit(tokens, 7, 4)), digit(repeat(tokens, GOLD), 3, 1)))
    store(outlook.supply, add(add(digit(bank, 7, 20), times(pair, 10)), digit(rival_means, 9, 1)))


cdef inline void sum_up(
    const Ruleset* rules, const Table* table, int index, int order, int rival_standing,
    uint32_t unknown, uint32_t news, Outlook* outlook,
) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef int need = rules.target_points - seat.points
    cdef int standing = standing_now(rules, table, index)
    cdef int lead = clipped(seat.points - points_of(rival_standing), -12, 12)
    cdef int tie = clipped(tie_break_of(standing) - tie_break_of(rival_standing), -1, 1)
    cdef int room = clipped(rules.token_limit - total(seat.tokens), -3, 12)
    cdef int places = count_bits(rules.hand_lanes & ~seat.held) * rules.seats[index].may_reserve
    cdef int behind = rules.players - 1 - index if rules.finish_round else MAX_SEATS
    cdef int urgency = clipped((rules.target_points - table.top_points + 2) // 3, 0, 5)
    cdef int cards = seat.cards
    add_trait(outlook, NEED + clipped(need, -4, 31) * 4 + order)
    add_trait(outlook, LEAD + (lead * 3 + tie) * 2 + target_reached(rules, table))
    add_trait(outlook, PURSE + room * 6 + min(count_of(seat.tokens, GOLD), 5))
    places = min(places, 3) * 6 + count_bits(colours_in_bank(table))
    add_trait(outlook, ROOM + places * 3 + min(count_of(table.bank, GOLD), 2))
    add_trait(outlook, TURN + (behind * 4 + order) * 6 + urgency)
    add_trait(outlook, GROWTH + min(cards, 19) * 8 + clipped(need, 0, 23) // 3)
    add_trait(
        outlook, ALLOWANCE + clipped(rules.token_limit, 7, 14) * 2 + rules.seats[index].may_take_two
    )
    while unknown:
        places = seat.known_tier[lowest_bit(unknown) - rules.market_lanes]
        add_trait(outlook, SECRET + places * 12 + min(cards, 11))
        unknown = without_lowest(unknown)
    if news:
        places = rules.lane_tier[lowest_bit(news)] * 4 + order
        add_trait(outlook, NEWS + places * 6 + min(cards // 3, 5))


cdef inline void describe_in_blocks(
    const Ruleset* rules, const State* state, Sight sight, Outlook* outlooks, int blocks
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef int first = next_to_act(rules, table)
    cdef uint32_t news = sight.fresh & table.shown
    cdef Prospect prospects[MAX_SEATS]
    cdef uint32_t unknown[MAX_SEATS]
    cdef Lanes arrivals[MAX_BLOCKS]
    cdef Lanes distance, means, nearest
    cdef Outlook* outlook
    cdef const Seat* rival
    cdef int order, other, seat, block, colour, standing
    for order in range(rules.players):
        seat, outlook = seat_after(rules, first, order), &outlooks[order]
        unknown[order] = secrets(rules, table, sight, seat)
        outlook.held = table.seats[seat].held
        outlook.cards = cards_for_sale(rules, table, &state.hands[seat], seat)
        outlook.cards &= ~(news | unknown[order])
        outlook.trait_count = 0
        for colour in range(COLOURS):
            outlook.calls[colour] = outlook.offers[colour] = 0
        prospects[order].demand = every(0)
        prospects[order].distance = merge(
            noble_distance(table, seat), from_bits(~nobles_open_to(table, &table.seats[seat]))
        )
        for block in range(blocks):
            price_cards(state, seat, order, block, outlook, &prospects[order])
    for order in range(rules.players):
        seat, outlook = seat_after(rules, first, order), &outlooks[order]
        distance = arrivals[0] = arrivals[1] = every(255)
        means, standing = every(0), 0
        for other in range(rules.players):
            if other != order:
                rival = &table.seats[seat_after(rules, first, other)]
                means = larger(means, add(from_word(rival.tokens), from_word(rival.bonuses)))
                standing = max(standing, standing_now(rules, table, rival - table.seats))
                distance = smaller(distance, prospects[other].distance)
                for block in range(blocks):
                    arrivals[block] = smaller(arrivals[block], prospects[other].arrival[block])
        nearest = court_nobles(rules, table, seat, prospects[order].distance, distance, outlook)
        for block in range(blocks):
            rate_cards(
                rules, &table.seats[seat], order, block, &prospects[order], arrivals[block],
                nearest, outlook,
            )
        count_colours(rules, table, seat, means, outlook)
        sum_up(rules, table, seat, order, standing, unknown[order], news, outlook)


cdef inline void describe(
    const Ruleset* rules, const State* state, Sight sight, Outlook* outlooks
) noexcept nogil:
    """An Outlook for each seat, in turn order from the next to act."""
    if rules.blocks == 1:
        describe_in_blocks(rules, state, sight, outlooks, 1)
    else:
        describe_in_blocks(rules, state, sight, outlooks, MAX_BLOCKS)
