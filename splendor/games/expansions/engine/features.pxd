# A position as the network reads it: the base game's features, and those of each module.
from libc.stdint cimport uint32_t, uint8_t

from variant cimport (
    CITY_LANES, COPY_COLOUR, FIRST_CITY, GOALS, MAX_SEATS, POST_LANES, Editions, MoreSeat, Task,
)

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport Links, Perspective, seat_after
from splendor.engine.support.machine cimport (
    bit, count_bits, has_bit, lowest_bit, lowest_bits, only_if, without_lowest,
)
from splendor.engine.support.simd cimport (
    Lanes, add, at_most, clipped, digit, every, every_largest, exceeds, from_bits, from_word,
    is_zero, larger, load, merge, pick, smaller, store, sub, times, to_bits, to_word, unless, where,
)
from splendor.games.base.engine.enums cimport AVENGERS_TILE, TIME_TOKEN
from splendor.games.base.engine.features cimport (
    CARD_NEED, ITEM_TABLES, OFFER, Features, SeatSummary, add_global, describe_in_blocks,
    discounts_seen, group_links as base_group_links, next_to_act, place_in_line, sees_powers,
)
from splendor.games.base.engine.gems cimport COLOURS, Gems, count_of, kinds_with
from splendor.games.base.engine.ruleset cimport BLOCK, MAX_BLOCKS, Ruleset
from splendor.games.base.engine.state cimport (
    Block, CardLanes, Seat, State, Table, colours_in, has_power, points_in, traits_in,
)
from splendor.games.expansions.engine.enums cimport (
    CHOOSING_CITY, CONQUERING, COPY_CARD, COPY_FREE_CARD, DOUBLE_CARD, FORTIFYING, FREE_CARD,
    GOLD_CARD, KEEPING, ONE_TAG, PLACING, RESERVE_NOBLE_CARD, SACRIFICE_CARD, STAGES_LEFT,
    STRONGHOLDS, TAKING_FREE, TWO_TAGS,
)
from splendor.games.expansions.engine.feature_rows cimport (
    ABILITY, AVENGERS, CITY_NEED, CITY_RACE, FREE_CHOICE, GAUNTLET, GOLD_CARDS, LINE, MODULE,
    NEAREST_CITY, OCCUPATION, POST_NEED, POST_RACE, POWER_KIND, POWER_WORTH, SIEGE, STEP, TIME_CARD,
    stage_of,
)
from splendor.games.expansions.engine.goals cimport (
    as_points, counted_cards, goal_lacking, goals_open_to, most_unnamed, points_lacking,
)
from splendor.games.expansions.engine.marvel cimport (
    TIME_AS_CARDS, TIME_TIER, colours_missing, stones_missing, tags_for_the_tile,
)
from splendor.games.expansions.engine.moves cimport is_step
from splendor.games.expansions.engine.orient cimport (
    COPY_TRAITS, SACRIFICED, SACRIFICE_TRAITS, free_row, sacrifice_worth,
)
from splendor.games.expansions.engine.payment cimport coloured_part
from splendor.games.expansions.engine.power_features cimport count_gains, describe_powers
from splendor.games.expansions.engine.powers cimport task_due
from splendor.games.expansions.engine.strongholds cimport besieged, open_sites, strongholds_left


cdef inline int coarse(int points) noexcept nogil:
    """Twelve steps, of one point up to seven and then of three."""
    return min(points, 7) + clipped((points - 5) // 3, 0, 4)


cdef inline uint32_t steps_left(const Table* table, int seat) noexcept nogil:
    """A conquest counts only once three strongholds stand on a card."""
    cdef uint32_t steps = table.more.pending & ~only_if(not besieged(table, seat), bit(CONQUERING))
    cdef int at
    if seat != table.seat or not is_step(table.phase):
        return 0
    for at in range(table.more.task_count):
        steps |= bit(table.more.tasks[at].what)
    return steps | bit(table.phase)


cdef inline uint32_t next_free_row(const Ruleset* rules, const Table* table) noexcept nogil:
    """There must be such a task."""
    cdef const Task* task = task_due(table)
    while task.what != TAKING_FREE:
        task -= 1
    return free_row(rules, table, task.subject)


cdef inline uint32_t time_lanes(const Ruleset* rules, const Seat* seat) noexcept nogil:
    """The cards that would bring the seat its Time token."""
    cdef uint32_t lanes = rules.more.tier_lanes[TIME_TIER]
    cdef int slot
    if not rules.more.editions.marvel:
        return 0
    for slot in range(rules.options.reserve_limit):
        lanes |= (seat.known_tier[slot] == TIME_TIER) << rules.market_lanes + slot
    return only_if(not has_power(seat, TIME_TOKEN), lanes)


cdef inline void aim_at_cities(
    const State* state, int seat, const Lanes* lacking, SeatSummary* summary, int blocks
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef const CardLanes* hand = &state.hands[seat]
    cdef uint32_t cities = goals_open_to(table, seat) & CITY_LANES
    cdef uint32_t owned = kinds_with(table.more.seats[seat].pile, 1)
    cdef uint32_t wanted[COLOURS]
    cdef uint32_t colours
    cdef Lanes helps, cards, points
    cdef int colour, lane, block, distance
    for colour in range(COLOURS):
        wanted[colour] = ~to_bits(is_zero(lacking[colour]))
    for block in range(blocks):
        summary.short_after[block] = every(255)
    while cities:
        lane, cities, colours = lowest_bit(cities), without_lowest(cities), 0
        for colour in range(COLOURS):
            colours |= has_bit(wanted[colour], lane) << colour
        helps = from_bits(colours | (colours & owned != 0) << COPY_COLOUR)
        distance = table.more.seats[seat].distance[lane]
        summary.goal_pull = larger(summary.goal_pull, where(every(max(0, 7 - distance)), helps))
        for block in range(blocks):
            cards = pick(helps, colours_in(&table.market.blocks[block], &hand.blocks[block]))
            cards = sub(every(distance), where(cards, every(1)))
            points = every(max(0, table.more.goal_points[lane] - table.seats[seat].points))
            points = sub(points, summary.gains[block])
            summary.short_after[block] = smaller(
                summary.short_after[block], add(as_points(points, cards), every(2))
            )


cdef inline uint32_t tile_traits(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    """The traits of the cards that would bring the seat the Avengers tile."""
    cdef int lacking = tags_for_the_tile(rules, table, seat) - table.more.seats[seat].tags
    if has_power(&table.seats[seat], AVENGERS_TILE):
        return 0
    return (lacking <= 1) << ONE_TAG | (lacking <= 2) << TWO_TAGS


cdef inline void aim_at_the_gauntlet(
    const Ruleset* rules, const State* state, int index, SeatSummary* summary, int blocks
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef const Seat* seat = &table.seats[index]
    cdef Lanes helps = where(from_bits(colours_missing(seat)), every(1))
    cdef Lanes tile = where(
        from_bits(tile_traits(rules, table, index)), every(rules.more.options.avengers_points)
    )
    cdef int short = clipped(rules.options.target_points - seat.points + 2, 0, 255)
    cdef uint32_t timely = time_lanes(rules, seat)
    cdef const Block* market
    cdef const Block* hand
    cdef Lanes points, stones
    cdef int block
    for block in range(blocks):
        market = &table.market.blocks[block]
        hand = &state.hands[index].blocks[block]
        points = sub(every(short), summary.gains[block])
        points = sub(points, pick(tile, traits_in(market, hand)))
        stones = sub(every(stones_missing(seat)), pick(helps, colours_in(market, hand)))
        stones = sub(stones, where(every(TIME_AS_CARDS), from_bits(timely >> BLOCK * block)))
        summary.short_after[block] = merge(
            where(points, is_zero(stones)),
            unless(add(as_points(sub(points, every(2)), stones), every(2)), is_zero(stones)),
        )


cdef inline Lanes sacrifices_lacking(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    """By Trait, the cards that the seat lacks to discard."""
    cdef uint8_t lanes[2 * BLOCK]
    cdef Lanes lacking = sub(every(SACRIFICED), from_word(sacrifice_worth(rules, table, seat)))
    store(lanes, every(0))
    store(lanes + SACRIFICE_CARD, lacking)
    return where(load(lanes), from_bits(SACRIFICE_TRAITS))


cdef inline Lanes hindrances(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    if not rules.orient_width:
        return every(0)
    cdef Lanes unpaired = where(every(1), from_bits(COPY_TRAITS & ~table.traits[seat]))
    return times(merge(sacrifices_lacking(rules, table, seat), unpaired), 3)


cdef inline int best_free_points(
    const Ruleset* rules, const Table* table, int seat, int tier
) noexcept nogil:
    cdef uint32_t lanes = rules.more.tier_lanes[tier] & open_sites(table, seat)
    cdef Lanes points = larger(
        where(load(table.market.blocks[0].points), from_bits(lanes)),
        where(load(table.market.blocks[1].points), from_bits(lanes >> BLOCK)),
    )
    return to_word(every_largest(points)) & 255


cdef inline Lanes ability_rows(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    """By Trait: 25 rows for each kind, in which five are for each way that it can stand."""
    cdef const MoreSeat* own = &table.more.seats[seat]
    cdef int stage = stage_of(&table.seats[seat])
    cdef uint8_t rows[BLOCK]
    cdef int colour, lacking, spare
    store(rows, every(0))
    if rules.more.editions.marvel:
        lacking = clipped(tags_for_the_tile(rules, table, seat) - own.tags, 1, 4) + 1
        lacking = only_if(not has_power(&table.seats[seat], AVENGERS_TILE), lacking)
        rows[<int>ONE_TAG], rows[<int>TWO_TAGS] = 200 + 5 * lacking, 225 + 5 * lacking
    if not rules.orient_width:
        return load(rows)
    cdef bint has_double = coloured_part(table.seats[seat].bonuses) != own.pile
    cdef int pairing = (own.pile != 0) + (has_double and rules.more.options.copy_of_double == 2)
    cdef Gems worth = sacrifice_worth(rules, table, seat)
    rows[<int>GOLD_CARD] = 25 + 5 * stage
    rows[<int>COPY_CARD] = 50 + 5 * (pairing + 2 * (pairing > 0 and stage < 2))
    rows[<int>DOUBLE_CARD] = 75 + 5 * stage
    rows[<int>COPY_FREE_CARD] = 100 + 5 * (
        pairing + 2 * (pairing > 0 and best_free_points(rules, table, seat, 0) > 0)
    )
    rows[<int>RESERVE_NOBLE_CARD] = 125 + 5 * stage
    rows[<int>FREE_CARD] = 150 + 5 * min(best_free_points(rules, table, seat, 1), 4)
    for colour in range(COLOURS):
        spare = count_of(worth, colour)
        rows[SACRIFICE_CARD + colour] = 175 + 5 * min(spare, 4)
    return load(rows)


cdef inline void describe_cards(
    const Ruleset* rules, const State* state, int seat, const SeatSummary* summary,
    Features* features, int blocks,
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef Lanes abilities = ability_rows(rules, table, seat)
    cdef uint32_t steps = steps_left(table, seat)
    cdef int is_fortifying = steps & (bit(PLACING) | bit(FORTIFYING)) != 0
    cdef uint32_t free = next_free_row(rules, table) if has_bit(steps, TAKING_FREE) else 0
    cdef uint32_t timely = time_lanes(rules, &table.seats[seat])
    cdef uint32_t stacks[STRONGHOLDS]
    cdef Lanes traits, row, is_free, choice, has_colour
    cdef int block, start, height, other
    for height in range(STRONGHOLDS):
        stacks[height] = 0
        for other in range(rules.players):
            stacks[height] |= table.more.seats[other].stacks[height]
    features.more.open, features.more.coloured = features.items & ~table.locked[seat], 0
    for block in range(blocks):
        start = BLOCK * block
        traits = traits_in(&table.market.blocks[block], &state.hands[seat].blocks[block])
        store(&features.item[ABILITY][start], add(pick(abilities, traits), summary.turns[block]))
        row = where(every(30 * TIME_CARD), from_bits(timely >> start))
        if stacks[0]:
            row = where(every(30 * STRONGHOLDS), from_bits(table.locked[seat] >> start))
            for height in range(STRONGHOLDS):
                row = add(row, where(every(30), from_bits(stacks[height] >> start)))
        row = add(row, add(times(summary.turns[block], 6), every(3 * is_fortifying)))
        row = add(row, add(exceeds(summary.points[block], 0), exceeds(summary.points[block], 2)))
        if free:
            is_free = from_bits((free & features.more.open) >> start)
            choice = add(every(FREE_CHOICE), digit(summary.points[block], 7, 1))
            row = merge(unless(row, is_free), where(choice, is_free))
        store(&features.item[OCCUPATION][start], row)
        store(&features.item[POWER_WORTH][start], every(0))
        store(&features.item[POWER_KIND][start], every(0))
        has_colour = at_most(summary.colour[block], every(COLOURS - 1))
        features.more.coloured |= to_bits(has_colour) << start
    features.more.coloured &= features.more.open


cdef inline void describe_goals(
    const Ruleset* rules, const Table* table, int seat, const Lanes* lacking, Features* features
) noexcept nogil:
    cdef const MoreSeat* own = &table.more.seats[seat]
    cdef int stage = stage_of(&table.seats[seat])
    cdef uint32_t goals = goals_open_to(table, seat)
    cdef uint32_t lanes = goals | own.goals
    cdef Lanes distance = load(own.distance), points = points_lacking(table, seat)
    cdef uint8_t short[GOALS]
    cdef uint8_t bases[GOALS]
    cdef Lanes is_post = from_bits(POST_LANES), post, city
    cdef int colour, lane, row, power, least = 256, nearest = 0
    store(short, as_points(points, distance))
    store(bases, every(0))
    while lanes:
        lane, lanes = lowest_bit(lanes), without_lowest(lanes)
        if lane < FIRST_CITY:
            power = rules.more.posts[lane].power
            bases[lane] = power * 40 + (stage >= 3)
            row = 0 if has_bit(own.goals, lane) else 1 + min(own.distance[lane], 5)
            add_global(features, POST_RACE + (power * 7 + row) * STAGES_LEFT + stage)
        else:
            row = coarse(max(0, table.more.goal_points[lane] - table.seats[seat].points))
            bases[lane] = (row + 2) // 3
            row = row * 10 + min(own.distance[lane], 9)
            add_global(features, CITY_RACE + row)
            if short[lane] < least:
                least, nearest = short[lane], row
    if least < 256:
        add_global(features, NEAREST_CITY + nearest)
    for colour in range(COLOURS):
        post = add(
            digit(sub(lacking[colour], every(1)), 4, 8), digit(sub(distance, lacking[colour]), 3, 2)
        )
        city = digit(sub(lacking[colour], every(1)), 4, 50)
        city = add(city, digit(sub(distance, every(1)), 9, 5))
        post = add(merge(where(post, is_post), unless(city, is_post)), load(bases))
        store(features.more.goal_need[colour], merge(post, is_zero(lacking[colour])))
    features.more.goals = goals & ~to_bits(is_zero(distance))


cdef inline void describe_marvel(
    const Ruleset* rules, const Table* table, int index, Features* features
) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef int tags = table.more.seats[index].tags
    cdef int holder = has_power(seat, AVENGERS_TILE), most = 0
    cdef int row = has_power(seat, TIME_TOKEN) * 4 + min(count_bits(colours_missing(seat)), 3)
    cdef int rival
    add_global(
        features, GAUNTLET + row * 12 + coarse(max(0, rules.options.target_points - seat.points))
    )
    for rival in range(rules.players):
        if rival != index:
            most = max(most, <int>table.more.seats[rival].tags)
            holder += 2 * has_power(&table.seats[rival], AVENGERS_TILE)
    add_global(features, AVENGERS + (holder * 7 + clipped(tags - most, -3, 3)) * 4 + min(tags, 3))


cdef inline void note_module(Features* features, int number, int edition, int stage) noexcept nogil:
    if edition:
        add_global(features, MODULE + (number * 2 + edition - 1) * STAGES_LEFT + stage)


cdef inline void describe_modules(
    const Ruleset* rules, const Table* table, int seat, int order, Features* features
) noexcept nogil:
    cdef const Editions* editions = &rules.more.editions
    cdef const MoreSeat* own = &table.more.seats[seat]
    cdef int stage = stage_of(&table.seats[seat])
    cdef uint32_t steps = steps_left(table, seat) & lowest_bits(CHOOSING_CITY + 1)
    cdef int row
    note_module(features, 0, editions.cities, stage)
    note_module(features, 1, editions.trading_posts, stage)
    note_module(features, 2, editions.orient, stage)
    note_module(features, 3, editions.strongholds, stage)
    while steps:
        add_global(features, STEP + (lowest_bit(steps) - KEEPING) * STAGES_LEFT + stage)
        steps = without_lowest(steps)
    if own.gold_cards:
        add_global(features, GOLD_CARDS + (min(<int>own.gold_cards, 4) - 1) * STAGES_LEFT + stage)
    if editions.strongholds:
        row = (own.stacks[0] != 0) + (own.stacks[1] != 0) + (own.stacks[2] != 0)
        row = strongholds_left(table, seat) * 4 + row
        add_global(features, SIEGE + row * 4 + place_in_line(order))
        if not has_bit(rules.more.conquerors, seat):
            note_module(features, 4, 1, stage)
    if rules.players > 4:
        add_global(features, LINE + (rules.players - 1 - seat) * 6 + order)
    if editions.marvel:
        describe_marvel(rules, table, seat, features)


cdef inline void describe_seats(
    const Ruleset* rules, const State* state, Perspective view, int scale, Features* by_seat,
    int only, int blocks,
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef bint has_goals = rules.more.editions.cities or rules.more.editions.trading_posts
    cdef int first = next_to_act(rules, state)
    cdef SeatSummary summaries[MAX_SEATS]
    cdef Lanes lacking[MAX_SEATS][COLOURS]
    cdef SeatSummary* summary
    cdef Lanes counts, unnamed
    cdef int order, seat, colour, block
    for order in range(rules.players):
        seat, summary = seat_after(rules.players, first, order), &summaries[order]
        summary.hindrance = hindrances(rules, table, seat)
        for block in range(blocks):
            summary.gains[block] = points_in(table, &state.hands[seat], block)
            summary.discounts[block] = discounts_seen(rules, state, view.viewer, seat, block)
        if only != NOTHING and seat != only:
            continue
        if sees_powers(rules, view.viewer):
            count_gains(rules, state, seat, summary)
        summary.counts, summary.goal_pull = counted_cards(rules, table, seat), every(0)
        summary.has_goal = rules.more.editions.cities or rules.more.editions.marvel
        if has_goals:
            counts = from_word(summary.counts)
            unnamed = most_unnamed(table, counts)
            for colour in range(COLOURS):
                lacking[order][colour] = goal_lacking(table, counts, unnamed, colour)
        if rules.more.editions.cities:
            aim_at_cities(state, seat, lacking[order], summary, blocks)
        elif rules.more.editions.marvel:
            aim_at_the_gauntlet(rules, state, seat, summary, blocks)
    describe_in_blocks(
        rules, state, view, scale, by_seat, only, blocks,
        view.revealed & table.shown | table.more.gaps, summaries,
    )
    for order in range(rules.players):
        seat = seat_after(rules.players, first, order)
        if only != NOTHING and seat != only:
            continue
        describe_cards(rules, state, seat, &summaries[order], &by_seat[order], blocks)
        describe_modules(rules, table, seat, order, &by_seat[order])
        if sees_powers(rules, view.viewer):
            describe_powers(rules, state, seat, &summaries[order], &by_seat[order])
        by_seat[order].more.goals = 0
        if has_goals:
            describe_goals(rules, table, seat, lacking[order], &by_seat[order])


# noinline
cdef inline void extract_features(
    const Ruleset* rules, const State* state, Perspective view, int scale, Features* by_seat,
    int only,
) noexcept nogil:
    """Features for each seat, in turn order from the next to act.

    Unless `only` is NOTHING, those of that seat alone are complete.
    """
    if rules.blocks == 1:
        describe_seats(rules, state, view, scale, by_seat, only, 1)
    else:
        describe_seats(rules, state, view, scale, by_seat, only, MAX_BLOCKS)


cdef inline Links group_links(const Features* features, int number) noexcept nogil:
    cdef int table = ITEM_TABLES + number
    cdef const uint8_t* goal_rows = &features.more.goal_need[0][0]
    cdef Links links = base_group_links(features, number)
    if table == POST_NEED:
        return Links(table, goal_rows, GOALS, NULL, features.more.goals & POST_LANES)
    if table == CITY_NEED:
        return Links(table, goal_rows, GOALS, NULL, features.more.goals & CITY_LANES)
    if table == CARD_NEED:
        links.places &= features.more.open
    elif table == OFFER:
        links.places = features.more.coloured
    return links
