# A position as the network reads it: the rows of base/engine/features.pxd, and further rows for the
# expansions. So a network of the base game, with zeros added, is a start for these games.
# Changing a row's meaning needs a new format of weights.
from libc.stdint cimport uint8_t, uint32_t

from variant cimport (
    CITY_LANES, COPY_COLOUR, FIRST_CITY, GOALS, IS_SPECIAL, MARKS, MAX_SEATS, POST_LANES,
    SEAT_SHIFT, Editions, Effect, Effects, MoreSeat, MoreTable, SeatPowers, Task,
)

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport Links, Move, MoveFeatures, Perspective, seat_after
from splendor.engine.support.machine cimport (
    bit, count_bits, has_bit, lowest_bit, lowest_bits, only_if, without_lowest,
)
from splendor.engine.support.simd cimport (
    Lanes, add, at_most, clipped, digit, every, every_largest, exceeds, from_bits, from_word,
    is_zero, larger, load, merge, pick, smaller, store, sub, times, to_bits, to_word, unless, where,
)
from splendor.games.base.engine.enums cimport AVENGERS_TILE, BUY, RESERVE, TIERS, TIME_TOKEN
from splendor.games.base.engine.features cimport (
    CARD_NEED, GLOBAL_ROWS as BASE_GLOBAL_ROWS, ITEM_TABLES, NOBLE_NEED, OFFER, USE, Features,
    SeatSummary, add_global, describe_in_blocks, discounts_seen, group_links as base_group_links,
    next_to_act, place_in_line, sees_powers,
)
from splendor.games.base.engine.gems cimport COLOURS, GOLD, Gems, beyond, count_of, kinds_with, one
from splendor.games.base.engine.move_features cimport (
    A_PURCHASE, A_RESERVE, A_TAKE, ANOTHER_MOVE, BONUS_GAINED, BOUGHT, RESERVED, RETURNED,
    describe_move as base_describe_move, describe_purchase,
)
from splendor.games.base.engine.moves cimport index_of, kind_of
from splendor.games.base.engine.ruleset cimport BLOCK, MAX_BLOCKS, Ruleset
from splendor.games.base.engine.state cimport (
    Block, CardLanes, Seat, State, Table, card_at, colours_in, has_power, marks_in, points_in,
    traits_in,
)
from splendor.games.expansions.engine.enums cimport (
    BEFORE_ACTION, CHOOSING_CITY, CLEAR, CONQUERING, COPY, COPY_CARD, COPY_FREE_CARD, DOUBLE_CARD,
    DOUBLED, EXTRA_TURN, FIRST_TIER, FORTIFYING, FREE, FREE_CARD, GEM, GOLD_CARD, KEEP, KEEPING,
    LIFT, ONCE, ONE_TAG, PER_NOBLE, PER_POST, PLACE, PLACING, POWER_KINDS, REMOVE,
    RESERVE_NOBLE_CARD, RESERVING, SACRIFICE_CARD, STAGES_LEFT, STEAL, STEALING, STRONGHOLDS,
    TAKING_FREE, TAKING_GEM, TAKING_TOKENS, TWO_TAGS, WORTHS,
)
from splendor.games.expansions.engine.goals cimport (
    as_points, counted_cards, goal_lacking, goals_open_to, most_unnamed, points_lacking,
)
from splendor.games.expansions.engine.marvel cimport (
    TIME_AS_CARDS, TIME_TIER, colours_missing, stones_missing, tags_for_the_tile,
)
from splendor.games.expansions.engine.moves cimport is_step
from splendor.games.expansions.engine.orient cimport (
    COPY_TRAITS, SACRIFICE_TRAITS, SACRIFICED, free_row, sacrifice_worth,
)
from splendor.games.expansions.engine.payment cimport bill_for, coloured_part, gold_cards_for
from splendor.games.expansions.engine.powers cimport (
    effect_of, has_scoring_power, points_from_powers, points_gained, task_due, victim_of,
)
from splendor.games.expansions.engine.strongholds cimport besieged, open_sites, strongholds_left
from splendor.games.expansions.engine.turn cimport default_payment

cdef enum:  # further tables of parts: four that describe a card, and two a colour
    ABILITY = USE + 1  # its Trait, how that stands for the seat, turns to afford it
    OCCUPATION  # strongholds on it or the Time token, turns to afford it, points, the step due
    POWER_WORTH  # a first guess at what its power is worth, turns to afford it, whether it is late
    POWER_KIND  # the phrase of its power that matters most, stage
    POST_NEED = NOBLE_NEED + 1  # a post that needs the colour: power, how many, the rest, stage
    CITY_NEED  # a city that does: how many, distance, points lacking

cdef enum:  # the first row of each further table of global features
    MODULE = BASE_GLOBAL_ROWS  # one in play, its edition, stage
    STEP = MODULE + 5 * 2 * STAGES_LEFT  # one that the seat has still to take, stage
    POST_RACE = STEP + 11 * STAGES_LEFT  # a post: power, owned or its distance, stage
    CITY_RACE = POST_RACE + 6 * 7 * STAGES_LEFT  # a city: points lacking, distance
    NEAREST_CITY = CITY_RACE + 12 * 10  # the same for the nearest
    GOLD_CARDS = NEAREST_CITY + 12 * 10  # those held, stage
    SIEGE = GOLD_CARDS + 4 * STAGES_LEFT  # strongholds left, highest stack, turns until it moves
    GAUNTLET = SIEGE + 4 * 4 * 4  # the Time token, colours missing, points lacking
    AVENGERS = GAUNTLET + 2 * 4 * 12  # who holds the tile, the lead in tags, tags
    # The weights of release 0.2.0 end here.
    LINE = AVENGERS + 3 * 7 * 4  # at a large table: seats after it in a round, turns until it moves
    POWER_STEP = LINE + 6 * 6  # one that is still to come, how many times, stage
    OPENING = POWER_STEP + 5 * 2 * STAGES_LEFT  # it has yet to act, or has an extra turn; stage
    TRIGGER = OPENING + 3 * STAGES_LEFT  # one that it has: kind, stage
    INCOME = TRIGGER + POWER_KINDS * STAGES_LEFT  # a first guess at all its triggers, stage
    DISCOUNTS = INCOME + 16 * STAGES_LEFT  # for a colour or for each tier, how much, stage
    RATES = DISCOUNTS + 4 * 3 * STAGES_LEFT  # points for a colour, a tier, a noble or a set; stage
    DEBT = RATES + 6 * 3 * STAGES_LEFT  # how far its points are below zero
    NOBLE_POWER = DEBT + 4  # a noble with a power: its worth, distance
    GLOBAL_ROWS = NOBLE_POWER + WORTHS * 6

cdef enum:
    MOST_GAIN = 50  # as of a card's own points
    MOST_TRIGGERS = 8  # of one seat, that get a row each
    TIME_CARD = 7  # in OCCUPATION, after no stronghold, one to three of its own, and of a rival's
    FREE_CHOICE = 240  # there too: a card that it may now take, plus its points


cdef inline int stage_of(const Seat* seat) noexcept nogil:
    return clipped((seat.need + 2) // 3, 1, STAGES_LEFT)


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


cdef inline uint32_t special_lanes(const State* state, int seat, int blocks) noexcept nogil:
    """Empty lanes may be among these."""
    cdef uint32_t lanes = 0
    cdef Lanes marks
    cdef int block
    for block in range(blocks):
        marks = marks_in(
            &state.table.market.blocks[block], &state.hands[seat].blocks[block], MARKS - 1
        )
        lanes |= to_bits(at_most(every(IS_SPECIAL), marks)) << BLOCK * block
    return lanes


# noinline
cdef inline void count_gains(
    const Ruleset* rules, const State* state, int seat, SeatSummary* summary
) noexcept nogil:
    """Points that come by a power count as if they were printed."""
    cdef const Table* table = &state.table
    cdef uint32_t lanes = table.shown | table.seats[seat].held
    cdef uint8_t* gains = <uint8_t*>summary.gains
    cdef int lane, card
    if not has_scoring_power(table, seat):
        lanes &= special_lanes(state, seat, rules.blocks)
    while lanes:
        lane, lanes = lowest_bit(lanes), without_lowest(lanes)
        card = card_at(table, &state.hands[seat], lane)
        gains[lane] = clipped(points_gained(rules, table, seat, card), 0, MOST_GAIN)


cdef inline void describe_tasks(const Table* table, int stage, Features* features) noexcept nogil:
    """Of the seat to move."""
    cdef const MoreTable* more = &table.more
    cdef uint32_t rows = 0
    cdef int at, what, extra_turns = more.extra_turns
    for at in range(more.task_count):
        what = more.tasks[at].what
        extra_turns += what == EXTRA_TURN
        if what == TAKING_GEM or STEALING <= what <= TAKING_TOKENS:
            rows |= bit(2 * max(0, what - CHOOSING_CITY) + (more.tasks[at].amount > 1))
    while rows:
        add_global(features, POWER_STEP + lowest_bit(rows) * STAGES_LEFT + stage)
        rows = without_lowest(rows)
    if more.progress & BEFORE_ACTION:
        add_global(features, OPENING + stage)
    if extra_turns:
        add_global(features, OPENING + min(extra_turns, 2) * STAGES_LEFT + stage)


cdef inline void describe_lasting(
    const Ruleset* rules, const Table* table, int seat, int stage, Features* features
) noexcept nogil:
    cdef const SeatPowers* own = &table.more.powers[seat]
    cdef const Effect* effect
    cdef int at, amount, count = 0, income = 0
    for at in range(table.more.trigger_count):
        effect = effect_of(rules, table.more.triggers[at])
        if table.more.triggers[at] >> SEAT_SHIFT == seat and effect.kind:
            count, income = count + 1, income + effect.income
            if count <= MOST_TRIGGERS:
                add_global(features, TRIGGER + effect.kind * STAGES_LEFT + stage)
    if count:
        add_global(features, INCOME + min(income // 2, 15) * STAGES_LEFT + stage)
    for at in range(<int>PER_NOBLE if own.discounts else 0):
        if own.discount_sums[at]:
            amount = max(0, at + 1 - FIRST_TIER) * 3 + min(<int>own.discount_sums[at], 3) - 1
            add_global(features, DISCOUNTS + amount * STAGES_LEFT + stage)
    if not has_scoring_power(table, seat):
        return
    for at in range(<int>PER_POST):
        if own.rates[at]:
            amount = max(0, at + 1 - FIRST_TIER) * 3 + clipped(own.rates[at], 0, 2)
            add_global(features, RATES + amount * STAGES_LEFT + stage)
    amount = own.scored - points_from_powers(table, seat) if table.seats[seat].points == 0 else 0
    if amount:
        add_global(features, DEBT + min(amount, 4) - 1)


# noinline
cdef inline void describe_powers(
    const Ruleset* rules, const State* state, int seat, const SeatSummary* summary,
    Features* features,
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef const uint8_t* turns = <const uint8_t*>summary.turns
    cdef uint32_t lanes = features.items & special_lanes(state, seat, rules.blocks)
    cdef int at, row, stage = stage_of(&table.seats[seat])
    cdef const Effects* power
    while lanes:
        at, lanes = lowest_bit(lanes), without_lowest(lanes)
        power = &rules.more.card_powers[card_at(table, &state.hands[seat], at)]
        if power.number:
            row = power.worth[stage] * 5 + turns[at]
            features.item[POWER_WORTH][at] = 1 + row * 2 + (stage < 2)
            features.item[POWER_KIND][at] = power.kind * STAGES_LEFT + stage
    lanes = features.nobles if rules.more.has_noble_powers else 0
    while lanes:
        at, lanes = lowest_bit(lanes), without_lowest(lanes)
        power = &rules.more.noble_powers[table.noble_tile[at]]
        if power.number:
            add_global(
                features,
                NOBLE_POWER + power.worth[stage] * 6 + min(table.noble_distance[seat][at], 5),
            )
    describe_lasting(rules, table, seat, stage, features)
    if seat == table.seat:
        describe_tasks(table, stage, features)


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


# A move as the policy reads it. The moves of different steps never compete, so a step borrows the
# kinds and the channels of the actions that are most like its own.

cdef enum:
    AN_ORIENT_DECK = ANOTHER_MOVE + 1
    A_LIFT = AN_ORIENT_DECK
    A_REMOVAL = ANOTHER_MOVE + 2


cdef inline MoveFeatures describe_gain(
    const Ruleset* rules, const State* state, int lane, bint is_bought, Gems means
) noexcept nogil:
    cdef int mover = state.table.seat
    cdef int card = card_at(&state.table, &state.hands[mover], lane)
    cdef int colour = rules.cards[card].colour, trait = rules.card_trait[card]
    cdef Gems bonus = one(colour) if colour < COLOURS else 0
    cdef Gems payment = default_payment(rules, state, mover, lane) if is_bought else 0
    cdef MoveFeatures move = describe_purchase(rules, lane, payment, bonus, means)
    cdef const Effects* power = &rules.more.card_powers[card]
    cdef bint is_seen = rules.card_tier[card] >= TIERS or sees_powers(rules, mover)
    cdef const Effect* effect
    cdef Gems lost = 0
    cdef int spent, index
    if is_bought and count_of(state.table.seats[mover].bonuses, GOLD):
        spent = 2 * gold_cards_for(bill_for(rules, &state.table, mover, card), payment)
        lost = spent * one(GOLD)
        move.kind += min(count_of(payment, GOLD) + spent, 2) - min(count_of(payment, GOLD), 2)
    move.effect_key += bonus * (power.doubles & is_seen)
    for index in range(power.first, power.first + power.count * is_seen):
        effect = &rules.more.effects[index]
        if effect.when == ONCE and effect.what == TAKING_TOKENS:
            spent = min(<int>effect.amount, count_of(state.table.bank + payment, effect.subject))
            move.effect_key += spent * one(effect.subject)
    if trait == GOLD_CARD:
        move.effect_key += 2 * one(GOLD)
    elif is_bought and has_bit(SACRIFICE_TRAITS, trait):
        lost += SACRIFICED * one(trait - SACRIFICE_CARD)
        move.roles |= RETURNED * one(trait - SACRIFICE_CARD)
    move.effect_key = beyond(move.effect_key, lost)
    return move


cdef inline int theft_kind(const Ruleset* rules, const Table* table, int theft) noexcept nogil:
    """By whether the rival is near the lead, and how much of the colour it holds."""
    cdef const Seat* victim = &table.seats[victim_of(rules, table.seat, theft)]
    cdef bint leads = victim.need <= rules.options.target_points - table.top_points + 1
    return A_TAKE + 4 * leads + min(count_of(victim.tokens, theft % COLOURS), 4) - 1


cdef inline MoveFeatures describe_move(
    const Ruleset* rules, const State* state, Move move
) noexcept nogil:
    """The key is the mover's means afterwards: its tokens and bonuses together."""
    cdef const Seat* seat = &state.table.seats[state.table.seat]
    cdef Gems means = to_word(add(from_word(seat.tokens), from_word(seat.bonuses)))
    cdef int kind = kind_of(move), index = index_of(move)
    cdef MoveFeatures described
    cdef Gems gems
    if kind == BUY or kind == FREE:
        return describe_gain(rules, state, index, kind == BUY, means)
    if kind < KEEP:
        described = base_describe_move(rules, state, move)
        if kind == RESERVE and index >= rules.market_lanes + TIERS:
            described.kind = AN_ORIENT_DECK
        if state.table.phase == RESERVING:
            described.effect_key, described.target_channel = means, RESERVED
        return described
    if kind == PLACE:
        return MoveFeatures(means, 0, A_RESERVE, index, RESERVED)
    if kind == LIFT:
        return MoveFeatures(means, 0, A_LIFT, index, BOUGHT + 1)
    if kind == REMOVE or kind == CLEAR:
        return MoveFeatures(means, 0, A_REMOVAL, index, RESERVED + 1)
    if kind == GEM:
        return MoveFeatures(means + one(index), one(index), A_TAKE, NOTHING, 0)
    if kind == STEAL:
        gems = one(index % COLOURS)
        return MoveFeatures(means + gems, gems, theft_kind(rules, &state.table, index), NOTHING, 0)
    if kind == COPY:
        gems = one(index % DOUBLED)
        means += gems << index // DOUBLED
        return MoveFeatures(means, BONUS_GAINED * gems, A_PURCHASE + index // DOUBLED, NOTHING, 0)
    return MoveFeatures(means, 0, ANOTHER_MOVE, NOTHING, 0)
