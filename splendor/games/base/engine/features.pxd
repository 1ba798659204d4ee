# A position as the network reads it: for each seat, rows to look up in tables of weights.
# A card is known by what it costs and gives, and a colour by its part in the position, so no row
# belongs to one card or one colour. Changing a row's meaning needs a new format of weights.
#
# With a dear deck, every count of tokens or bonuses is shrunk by a `scale`, so that the position
# falls on the rows that the official game has trained.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from variant cimport (
    EXPANSIONS, MAX_SEATS, MORE_GLOBALS, MORE_GROUP_TABLES, MORE_ITEM_TABLES, MoreFeatures,
    has_action_to_come,
)

from splendor.engine.interface.enums cimport MAX_NOBLES, MAX_RESERVES, MAX_WIDTH, NOTHING
from splendor.engine.interface.types cimport FULL_SCALE, Links, Perspective, seat_after
from splendor.engine.support.machine cimport count_bits, lowest_bit, rarely, without_lowest
from splendor.engine.support.simd cimport (
    Lanes, add, at_most, clipped, digit, equal, every, every_largest, exceeds, five_sums, from_bits,
    from_word, is_zero, larger, load, merge, pick, product, quarter, repeat, smaller, store, sub,
    times, to_word, unless, where,
)
from splendor.games.base.engine.ending cimport last_to_move, points_of, standing_now, tie_break_of
from splendor.games.base.engine.enums cimport GOLD_COUNTS_DOUBLE, OVER, RETURNING
from splendor.games.base.engine.gems cimport COLOURS, GOLD, Gems, count_of, total
from splendor.games.base.engine.hidden cimport unknown_lanes
from splendor.games.base.engine.moves cimport cards_in_reach, colours_in_bank, pairs_in_bank
from splendor.games.base.engine.nobles cimport noble_distance, nobles_open_to
from splendor.games.base.engine.payment cimport covered_by, discounts_in, gold_of
from splendor.games.base.engine.ruleset cimport BLOCK, MAX_BLOCKS, Ruleset, tier_of
from splendor.games.base.engine.state cimport (
    Block, Seat, State, Table, colours_in, has_power, points_short, reserve_limit_of,
    token_limit_of, tokens_held, traits_in,
)

cdef enum:  # the tables of parts. The first six describe a card, the rest a colour.
    POINTS  # points, shortfall, whether it is held
    PRICE  # tokens due, the most of one colour, whether it is held
    SHORTFALL  # shortfall, the most lacking of one colour, what the bank has not got
    RACE  # turns to afford it, the nearest rival's, who moves first, points
    FINISH  # points then still needed, turns to afford it, whether a rival is as near
    USE  # its bonus: the nearest noble that wants it, the cards' demand, those owned
    HOLDING = USE + 1 + MORE_ITEM_TABLES  # bonuses, tokens, gold
    SUPPLY  # the bank's stack, whether two may be taken, the most that a rival has
    CARD_NEED  # a market card that needs the colour: how many, points, the rest of its shortfall
    HELD_NEED  # the same for a card in the hand
    OFFER  # a card that gives the colour: shortfall, tokens due, points
    NOBLE_NEED  # a noble that needs the colour: how many, distance, a rival's lead
    PART_TABLES = NOBLE_NEED + 1 + MORE_GROUP_TABLES
    ITEM_TABLES = HOLDING
    TABLE_ROWS = 256

cdef enum:  # the first row of each table of global features, which describe a whole seat
    NEED = 0  # points needed, turns until it moves
    LEAD = NEED + 36 * 4  # over the best rival, the tie-break, whether the last round has begun
    TOKENS = LEAD + 25 * 3 * 2  # room for tokens, gold
    HAND_ROOM = TOKENS + 16 * 6  # free places in the hand, colours in the bank, gold in the bank
    TURN = HAND_ROOM + 4 * 6 * 3  # seats after it in a round, turns until it moves, urgency
    CARDS_OWNED = TURN + 5 * 4 * 6  # cards owned, points needed
    LIMITS = CARDS_OWNED + 20 * 8  # token limit, whether it may take two
    BLIND_CARD = LIMITS + 8 * 2  # a held card that is not known: tier, cards owned
    NEW_CARD = BLIND_CARD + 3 * 12  # an unseen market card: tier, turns until it moves, cards owned
    NOBLE_RACE = NEW_CARD + 3 * 4 * 6  # a noble: distance, the nearest rival's
    NOBLE_VALUE = NOBLE_RACE + 10 * 10  # a noble: points, distance, points needed
    # Weights of version 1 end here, and read as zeros beyond.
    HOUSE = NOBLE_VALUE + 6 * 6 * 5  # gold for reserving, short takes, the market's width
    DECKS = HOUSE + 3 * 2 * MAX_WIDTH  # the cards left in tier 1 and in tier 2, cards owned
    GREAT_NOBLE = DECKS + 8 * 4 * 4  # one worth over 5: points, distance, points needed
    GLOBAL_ROWS = GREAT_NOBLE + 4 * 8 * 5

cdef enum:
    LANES = BLOCK * MAX_BLOCKS
    MAX_ITEMS = LANES  # a network's items are the cards, and its groups the colours
    GROUPS = COLOURS
    GROUP_LINKS = PART_TABLES - ITEM_TABLES
    MAX_GLOBALS = 10 + MAX_RESERVES + 3 * MAX_NOBLES + MORE_GLOBALS
    FAR = 4  # turns

cdef struct Features:
    uint32_t items  # the lanes that the seat could buy from
    uint32_t held
    uint16_t nobles  # the places open to it
    uint16_t global_count
    uint16_t globals[MAX_GLOBALS]
    uint8_t holding[BLOCK]  # by colour
    uint8_t supply[BLOCK]
    uint8_t item[ITEM_TABLES][LANES]
    uint8_t card_need[COLOURS][LANES]
    uint8_t offer[LANES]
    uint8_t colour[LANES]
    uint8_t noble_need[COLOURS][MAX_NOBLES]
    MoreFeatures more

# What one seat's description needs of the others'.
cdef struct SeatSummary:
    Lanes turns[MAX_BLOCKS]  # to afford each card
    Lanes arrival[MAX_BLOCKS]  # the same in quarters, so that who moves first breaks ties
    Lanes points[MAX_BLOCKS]
    Lanes colour[MAX_BLOCKS]
    Lanes demand  # by colour
    Lanes distance  # by noble place; 255 if it cannot visit
    Lanes means  # by colour, tokens and bonuses together
    int standing

    # With EXPANSIONS, the caller gives these.
    Lanes gains[MAX_BLOCKS]  # the points that each card would bring
    Lanes discounts[MAX_BLOCKS]
    Gems counts  # by colour, as nobles count them
    bint has_goal  # more than points is needed to win, and the next two say what
    Lanes short_after[MAX_BLOCKS]  # points_short after buying each card, plus two
    Lanes goal_pull  # by colour, as describe_nobles gives it
    Lanes hindrance  # by Trait, what a card asks beyond its price, as so many tokens


cdef inline void add_global(Features* features, int row) noexcept nogil:
    features.globals[features.global_count] = row
    features.global_count += 1


cdef inline int next_to_act(const Ruleset* rules, const State* state) noexcept nogil:
    """A turn with only returns or a module's steps left counts as over; features show them."""
    cdef int phase = state.table.phase
    cdef bint is_done = phase == RETURNING or (EXPANSIONS and phase > OVER)
    cdef int seat = state.table.seat + (is_done and not has_action_to_come(&state.table.more))
    return seat if seat < rules.players else 0


cdef inline int place_in_line(int seats_before) noexcept nogil:
    """The rows tell four apart."""
    return min(seats_before, 3) if MAX_SEATS > 4 else seats_before


cdef inline int haste(const Ruleset* rules, const Table* table) noexcept nogil:
    """A fixed end reads as a target that is so much nearer: where the leader will be by then."""
    cdef int left = rules.options.end_after_rounds - table.round
    if not rarely(rules.options.end_after_rounds != 0):
        return 0
    cdef int to_come = min(3 * left, 2 + left * 5 // 4, 9 + left // 4)
    return max(0, rules.options.target_points - table.top_points - to_come)


cdef inline Lanes shrunk(Lanes counts, int scale) noexcept nogil:
    """To the nearest whole number, but never to zero, which means that nothing is lacking."""
    if scale == FULL_SCALE:
        return counts
    cdef Lanes sixteenths = add(product(counts, every(scale)), every(FULL_SCALE // 2))
    return larger(quarter(quarter(sixteenths)), exceeds(counts, 0))


cdef inline int shrunk_count(int count, int scale) noexcept nogil:
    if scale == FULL_SCALE or count <= 1:
        return count
    return max(1, (count * scale + FULL_SCALE // 2) // FULL_SCALE)


cdef inline Lanes turns_to_afford(Lanes short, Lanes bottleneck, Lanes scarce) noexcept nogil:
    """Three tokens a turn, one of each colour, and a turn's wait for what the bank lacks."""
    cdef Lanes turns = add(add(exceeds(short, 0), exceeds(short, 3)), exceeds(short, 6))
    return smaller(add(larger(turns, bottleneck), exceeds(scarce, 0)), every(FAR))


cdef inline bint sees_powers(const Ruleset* rules, int viewer) noexcept nogil:
    return rules.has_powers and not rules.blind_seats >> viewer & 1


cdef inline Lanes discounts_seen(
    const Ruleset* rules, const State* state, int viewer, int seat, int block
) noexcept nogil:
    cdef const Table* table = &state.table
    if not sees_powers(rules, viewer):
        return every(0)
    return discounts_in(table, seat, &table.market.blocks[block], &state.hands[seat].blocks[block])


cdef inline void price_cards(
    const State* state, int seat, int order, int block, int scale, Features* features,
    SeatSummary* summary,
) noexcept nogil:
    cdef const Block* market = &state.table.market.blocks[block]
    cdef const Block* hand = &state.hands[seat].blocks[block]
    cdef int start = BLOCK * block
    cdef Lanes bonuses = from_word(state.table.seats[seat].bonuses)
    cdef Lanes tokens = from_word(state.table.seats[seat].tokens)
    cdef Lanes bank = from_word(state.table.bank)
    cdef Lanes gold = gold_of(&state.table.seats[seat])
    cdef Lanes points = merge(load(market.points), load(hand.points))
    cdef Lanes colours = colours_in(market, hand)
    cdef Lanes present = from_bits(features.items >> start)
    cdef Lanes held = where(every(1), from_bits(features.held >> start))
    cdef uint32_t raced = features.items & ~features.held
    cdef Lanes due[COLOURS]
    cdef Lanes lacking[COLOURS]
    cdef Lanes demands[COLOURS]
    cdef Lanes all_due = every(0), widest = every(0), short = every(0)
    cdef Lanes bottleneck = every(0), scarce = every(0)
    cdef Lanes rest, demand, offer, turns, tokens_short, slowest
    cdef int colour
    if EXPANSIONS:
        raced &= ~state.table.locked[seat]
    for colour in range(COLOURS):
        due[colour] = merge(load(market.cost[colour]), load(hand.cost[colour]))
        due[colour] = where(sub(due[colour], repeat(bonuses, colour)), present)
        lacking[colour] = sub(due[colour], repeat(tokens, colour))
        all_due, widest = add(all_due, due[colour]), larger(widest, due[colour])
        short, bottleneck = add(short, lacking[colour]), larger(bottleneck, lacking[colour])
        scarce = add(scarce, sub(lacking[colour], repeat(bank, colour)))
    gold = covered_by(gold, lacking, has_power(&state.table.seats[seat], GOLD_COUNTS_DOUBLE))
    if EXPANSIONS:
        points, gold = summary.gains[block], add(gold, summary.discounts[block])
        all_due = sub(all_due, summary.discounts[block])
    short, scarce = sub(short, gold), sub(scarce, gold)
    if EXPANSIONS:
        short = add(short, pick(summary.hindrance, traits_in(market, hand)))
    tokens_short, slowest = short, shrunk(sub(bottleneck, gold), scale)
    short, scarce = shrunk(short, scale), shrunk(scarce, scale)
    all_due, widest = shrunk(all_due, scale), shrunk(widest, scale)
    bottleneck = shrunk(bottleneck, scale)
    offer = add(add(digit(short, 5, 40), digit(all_due, 7, 5)), digit(points, 4, 1))
    store(&features.offer[start], offer)
    store(&features.colour[start], colours)
    demand = sub(add(add(digit(points, 5, 3), times(held, 4)), every(4)), all_due)
    for colour in range(COLOURS):
        due[colour] = shrunk(due[colour], scale)
        rest = shrunk(sub(tokens_short, lacking[colour]), scale)
        rest = add(smaller(rest, every(3)), add(exceeds(rest, 4), exceeds(rest, 6)))
        rest = add(digit(sub(due[colour], every(1)), 6, 36), add(digit(points, 5, 6), rest))
        store(&features.card_need[colour][start], merge(rest, is_zero(due[colour])))
        demands[colour] = unless(demand, is_zero(due[colour]))
    store(&features.item[POINTS][start], add(add(digit(points, 7, 24), digit(short, 11, 2)), held))
    store(&features.item[PRICE][start], add(add(digit(all_due, 14, 16), digit(widest, 7, 2)), held))
    store(
        &features.item[SHORTFALL][start],
        add(add(digit(short, 7, 28), digit(bottleneck, 6, 4)), digit(scarce, 3, 1)),
    )
    turns = turns_to_afford(short, slowest, scarce)
    summary.turns[block], summary.points[block], summary.colour[block] = turns, points, colours
    summary.arrival[block] = merge(add(times(turns, 4), every(order)), from_bits(~raced >> start))
    summary.demand = add(summary.demand, five_sums(demands))


cdef inline Lanes describe_nobles(
    const Ruleset* rules, const Table* table, int seat, const SeatSummary* summary, Lanes rival,
    Features* features,
) noexcept nogil:
    """Gives, by colour, how near the nearest noble that wants it is: from 0, or none, to 6."""
    cdef uint32_t places = nobles_open_to(table, &table.seats[seat])
    cdef int short = points_short(rules, &table.seats[seat]) - haste(rules, table)
    cdef int need = clipped(short, 0, 14) // 3
    cdef Lanes bonuses = from_word(summary.counts if EXPANSIONS else table.seats[seat].bonuses)
    cdef Lanes distance = summary.distance
    cdef Lanes closeness = sub(every(7), distance)
    cdef Lanes lead = smaller(sub(add(smaller(distance, every(20)), every(2)), rival), every(4))
    cdef Lanes row = add(digit(sub(distance, every(1)), 9, 5), lead)
    cdef uint8_t race[MAX_NOBLES]
    cdef uint8_t value[MAX_NOBLES]
    cdef uint64_t nearest = 0
    cdef Lanes lacking, needed
    cdef int colour, worth
    features.nobles = places
    for colour in range(COLOURS):
        lacking = sub(load(table.noble_needs[colour]), repeat(bonuses, colour))
        needed = add(digit(sub(lacking, every(1)), 4, 50), row)
        store(features.noble_need[colour], merge(needed, is_zero(lacking)))
        nearest |= (to_word(every_largest(unless(closeness, is_zero(lacking)))) & 255) << 8 * colour
    store(race, add(digit(distance, 9, 10), digit(rival, 9, 1)))
    store(value, add(digit(load(table.noble_points), 5, 30), digit(distance, 5, 5)))
    while places:
        add_global(features, NOBLE_RACE + race[lowest_bit(places)])
        add_global(features, NOBLE_VALUE + value[lowest_bit(places)] + need)
        if rarely(table.noble_points[lowest_bit(places)] > 5):
            worth = min(table.noble_points[lowest_bit(places)] // 2 - 3, 3) * 8
            worth += min(table.noble_distance[seat][lowest_bit(places)], 7)
            add_global(features, GREAT_NOBLE + worth * 5 + need)
        places = without_lowest(places)
    return from_word(nearest)


cdef inline void rate_cards(
    const Ruleset* rules, const Table* table, const Seat* seat, int order, int block, int scale,
    const SeatSummary* summary, Lanes rival, Lanes nearest_noble, Features* features,
) noexcept nogil:
    """`rival` is the first arrival of any other seat at each card."""
    cdef Lanes turns = summary.turns[block], points = summary.points[block]
    cdef Lanes bonuses = shrunk(from_word(seat.bonuses), scale)
    cdef Lanes pull = larger(nearest_noble, summary.goal_pull) if EXPANSIONS else nearest_noble
    cdef Lanes use = add(digit(pull, 6, 30), digit(summary.demand, 5, 5))
    cdef Lanes visit = where(every(rules.best_noble_points), equal(nearest_noble, every(6)))
    cdef Lanes need = every(clipped(points_short(rules, seat) - haste(rules, table) + 2, 0, 255))
    cdef Lanes rival_turns = smaller(quarter(rival), every(FAR + 1))
    cdef Lanes is_first = where(every(1), at_most(where(rival, every(3)), every(order)))
    cdef Lanes worth = add(add(exceeds(points, 0), exceeds(points, 2)), exceeds(points, 3))
    cdef Lanes contest = add(
        where(every(1), at_most(rival_turns, add(turns, every(1)))),
        where(every(1), at_most(rival, add(times(turns, 4), every(order)))),
    )
    cdef int start = BLOCK * block
    need = sub(sub(need, points), pick(visit, summary.colour[block]))
    if EXPANSIONS and summary.has_goal:
        need = summary.short_after[block]
    store(
        &features.item[RACE][start],
        add(add(times(turns, 48), times(rival_turns, 8)), add(times(is_first, 4), worth)),
    )
    store(&features.item[FINISH][start], add(add(digit(need, 16, 15), times(turns, 3)), contest))
    store(&features.item[USE][start], pick(add(use, digit(bonuses, 4, 1)), summary.colour[block]))


cdef inline void describe_colours(
    const Ruleset* rules, const Table* table, int seat, int scale, Lanes rival_means,
    Features* features,
) noexcept nogil:
    cdef Lanes tokens = shrunk(from_word(table.seats[seat].tokens), scale)
    cdef Lanes bank = shrunk(from_word(table.bank), scale)
    cdef Lanes owned = digit(shrunk(from_word(table.seats[seat].bonuses), scale), 7, 32)
    cdef Lanes pair = where(every(1), from_bits(pairs_in_bank(rules, table)))
    cdef Lanes gold = shrunk(gold_of(&table.seats[seat]), scale)
    rival_means = shrunk(rival_means, scale)
    store(features.holding, add(add(owned, digit(tokens, 7, 4)), digit(gold, 3, 1)))
    store(features.supply, add(add(digit(bank, 7, 20), times(pair, 10)), digit(rival_means, 9, 1)))


cdef inline int race_standing(const Ruleset* rules, const Table* table, int index) noexcept nogil:
    """A standing in which points stand for all that is needed to win."""
    cdef int standing = standing_now(rules, table, index)
    if not EXPANSIONS:
        return standing
    return (2048 - points_short(rules, &table.seats[index])) * 512 + tie_break_of(standing)


cdef inline void describe_seat(
    const Ruleset* rules, const Table* table, int index, int order, int scale, int standing,
    int rival_standing, uint32_t unknown, uint32_t new_card, Features* features,
) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef int need = points_short(rules, seat) - haste(rules, table)
    cdef int least_need = rules.options.target_points - table.top_points - haste(rules, table)
    cdef int lead = clipped(points_of(standing) - points_of(rival_standing), -12, 12)
    cdef int tie = clipped(tie_break_of(standing) - tie_break_of(rival_standing), -1, 1)
    cdef int room = shrunk_count(token_limit_of(rules, table, index) - tokens_held(seat), scale)
    cdef int places = max(0, reserve_limit_of(rules, table, index) - count_bits(seat.held))
    cdef int last = last_to_move(rules, index)
    cdef int behind = place_in_line(last - index) if rules.options.finish_round else 4
    cdef int urgency = clipped((least_need + 2) // 3, 0, 5)
    cdef int gold = count_of(seat.tokens + seat.bonuses if EXPANSIONS else seat.tokens, GOLD)
    cdef int cards = total(seat.bonuses & 0xffffffffffULL) if EXPANSIONS else seat.cards
    cards, gold = shrunk_count(cards, scale), shrunk_count(gold, scale)
    add_global(features, NEED + clipped(need, -4, 31) * 4 + order)
    add_global(features, LEAD + (lead * 3 + tie) * 2 + (least_need <= 0))
    add_global(features, TOKENS + clipped(room, -3, 12) * 6 + min(gold, 5))
    places = min(places, 3) * rules.seats[index].may_reserve
    places = places * 6 + count_bits(colours_in_bank(table))
    add_global(features, HAND_ROOM + places * 3 + min(count_of(table.bank, GOLD), 2))
    add_global(features, TURN + (behind * 4 + order) * 6 + urgency)
    add_global(features, CARDS_OWNED + min(cards, 19) * 8 + clipped(need, 0, 23) // 3)
    places = clipped(token_limit_of(rules, table, index), 7, 14)
    add_global(features, LIMITS + places * 2 + rules.seats[index].may_take_two)
    places = rules.options.gold_per_reserve * 2 + rules.options.short_takes
    add_global(features, HOUSE + places * MAX_WIDTH + rules.mean_width - 1)
    places = min((table.deck_size[0] + 2) // 3, 7) * 4 + min((table.deck_size[1] + 5) // 6, 3)
    add_global(features, DECKS + places * 4 + min(cards // 4, 3))
    while unknown:
        places = tier_of(seat.known_tier[lowest_bit(unknown) - rules.market_lanes])
        add_global(features, BLIND_CARD + places * 12 + min(cards, 11))
        unknown = without_lowest(unknown)
    while new_card:
        places = tier_of(rules.lane_tier[lowest_bit(new_card)]) * 4 + order
        add_global(features, NEW_CARD + places * 6 + min(cards // 3, 5))
        new_card = without_lowest(new_card) if EXPANSIONS else 0


cdef inline void describe_in_blocks(
    const Ruleset* rules, const State* state, Perspective view, int scale, Features* by_seat,
    int only, int blocks, uint32_t new_card, SeatSummary* summaries,
) noexcept nogil:
    """`new_card` has the market lanes whose next card is not yet seen."""
    cdef const Table* table = &state.table
    cdef int first = next_to_act(rules, state)
    cdef uint32_t unknown[MAX_SEATS]
    cdef Lanes arrivals[MAX_BLOCKS]
    cdef Lanes distance, means, nearest
    cdef Features* features
    cdef int order, other, seat, block, standing
    for order in range(rules.players):
        seat, features = seat_after(rules.players, first, order), &by_seat[order]
        unknown[order] = unknown_lanes(rules, table, view, seat)
        features.held = table.seats[seat].held
        features.items = cards_in_reach(rules, table, &state.hands[seat], seat)
        features.items &= ~(new_card | unknown[order])
        features.global_count = 0
        summaries[order].demand = every(0)
        summaries[order].standing = race_standing(rules, table, seat)
        summaries[order].means = add(
            from_word(table.seats[seat].tokens), from_word(table.seats[seat].bonuses)
        )
        summaries[order].distance = merge(
            noble_distance(table, seat), from_bits(~nobles_open_to(table, &table.seats[seat]))
        )
        for block in range(blocks):
            price_cards(
                state, seat, place_in_line(order), block, scale, features, &summaries[order]
            )
    for order in range(rules.players):
        seat, features = seat_after(rules.players, first, order), &by_seat[order]
        if only != NOTHING and seat != only:
            continue
        distance = arrivals[0] = arrivals[1] = every(255)
        means, standing = every(0), 0
        for other in range(rules.players):
            if other != order:
                means = larger(means, summaries[other].means)
                standing = max(standing, summaries[other].standing)
                distance = smaller(distance, summaries[other].distance)
                for block in range(blocks):
                    arrivals[block] = smaller(arrivals[block], summaries[other].arrival[block])
        nearest = describe_nobles(rules, table, seat, &summaries[order], distance, features)
        for block in range(blocks):
            rate_cards(
                rules, table, &table.seats[seat], place_in_line(order), block, scale,
                &summaries[order], arrivals[block], nearest, features,
            )
        describe_colours(rules, table, seat, scale, means, features)
        describe_seat(
            rules, table, seat, place_in_line(order), scale, summaries[order].standing, standing,
            unknown[order], new_card, features,
        )


# noinline
cdef inline void extract_features(
    const Ruleset* rules, const State* state, Perspective view, int scale, Features* by_seat,
    int only,
) noexcept nogil:
    """Features for each seat, in turn order from the next to act.

    Unless `only` is NOTHING, those of that seat alone are complete.
    """
    cdef uint32_t new_card = view.revealed & state.table.shown
    cdef SeatSummary summaries[MAX_SEATS]
    if rules.blocks == 1 and scale == FULL_SCALE:
        describe_in_blocks(rules, state, view, FULL_SCALE, by_seat, only, 1, new_card, summaries)
    else:
        describe_in_blocks(
            rules, state, view, scale, by_seat, only, MAX_BLOCKS, new_card, summaries
        )


cdef inline Links group_links(const Features* features, int number) noexcept nogil:
    cdef int table = ITEM_TABLES + number
    if table == HOLDING:
        return Links(table, &features.holding[0], 1, NULL, 1)
    if table == SUPPLY:
        return Links(table, &features.supply[0], 1, NULL, 1)
    if table == CARD_NEED:
        return Links(table, &features.card_need[0][0], LANES, NULL, features.items & ~features.held)
    if table == HELD_NEED:
        return Links(table, &features.card_need[0][0], LANES, NULL, features.items & features.held)
    if table == OFFER:
        return Links(table, &features.offer[0], 0, &features.colour[0], features.items)
    return Links(table, &features.noble_need[0][0], MAX_NOBLES, NULL, features.nobles)
