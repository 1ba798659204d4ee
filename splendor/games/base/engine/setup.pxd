# From rules to the first decision of a game.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from variant cimport DECKS

from splendor.engine.interface.enums cimport MAX_NOBLE_TILES, MAX_NOBLES
from splendor.engine.support.machine cimport (
    bit, count_bits, has_bit, lowest_bits, nth_bit_of_byte, rarely,
)
from splendor.engine.support.rng cimport (
    DECK_STREAMS, NOBLE_STREAM, SEAT_STREAMS, Rng, below, branch,
)
from splendor.engine.support.simd cimport Lanes, add, every, from_word, load, store
from splendor.games.base.engine.enums cimport MAY_NOT_BUY, TIERS
from splendor.games.base.engine.gems cimport COLOURS, GOLD, count_of, kinds_with, one
from splendor.games.base.engine.moves cimport may_take_different
from splendor.games.base.engine.nobles cimport measure_nobles, nobles_met
from splendor.games.base.engine.ruleset cimport (
    BLOCK, FIRST_PAIR, TAKES, TRIPLES, Noble, Ruleset, is_banned,
)
from splendor.games.base.engine.state cimport State, Table, deck_lane, mark_card, refill, take_out
from splendor.games.base.engine.turn cimport gain_card, note_points, receive, score

cdef enum:
    ORIENT_STREAMS = 16  # one for each Orient deck; 19 is for the cities
    LATE_SEAT_STREAMS = 20  # for the bots of the fifth and sixth seats


cdef inline void prepare_takes(Ruleset* rules) noexcept nogil:
    cdef int which = 0
    cdef int size, colour
    cdef uint32_t colours, in_bank
    for size in range(3, 0, -1):
        for colours in range(32):
            if count_bits(colours) != size:
                continue
            rules.take_of_colours[colours] = which
            for colour in range(COLOURS):
                rules.take_gems[which] += has_bit(colours, colour) * one(colour)
            for in_bank in range(32):
                if may_take_different(rules, colours, in_bank):
                    rules.different_takes[in_bank] |= bit(which)
            which += 1
    for colour in range(COLOURS):
        rules.take_gems[FIRST_PAIR + colour] = 2 * one(colour)


cdef inline void prepare_handfuls(Ruleset* rules) noexcept nogil:
    cdef int which, row, colour
    memset(rules.handfuls, GOLD, sizeof(rules.handfuls))
    for which in range(TRIPLES):
        rules.triple_colours[which] = kinds_with(rules.take_gems[which], 1)
        for row in range(3):
            rules.handfuls[row][which] = nth_bit_of_byte(rules.triple_colours[which], row)
    for colour in range(COLOURS):
        rules.handfuls[0][TRIPLES + colour] = rules.handfuls[3][TRIPLES + colour] = colour


cdef inline void prepare(Ruleset* rules) noexcept nogil:
    """Fill in the derived fields, which start as zeros."""
    cdef int decks = DECKS if rules.orient_width else <int>TIERS
    cdef int index, tier, colour, width, seat
    for tier in range(decks):
        width = rules.options.market_widths[tier] if tier < TIERS else rules.orient_width
        memset(&rules.lane_tier[rules.market_lanes], tier, width)
        rules.market_lanes += width
    rules.mean_width = (rules.market_lanes + 1) // TIERS - rules.orient_width
    rules.last_round = min(rules.options.max_rounds, rules.options.end_after_rounds or 1 << 30)
    rules.hand_lanes = lowest_bits(rules.options.reserve_limit) << rules.market_lanes
    rules.blocks = 1 if rules.market_lanes + max(rules.options.reserve_limit, decks) <= BLOCK else 2
    for index in range(rules.card_count):
        for colour in range(COLOURS):
            rules.cards[index].cost_by_colour[colour] = count_of(rules.cards[index].cost, colour)
        for seat in range(rules.players):
            rules.has_card_bans |= is_banned(&rules.cards[index], seat, MAY_NOT_BUY)
        rules.best_card_points = max(rules.best_card_points, rules.cards[index].points)
        for tier in range(rules.card_tier[index], DECKS):
            rules.tier_start[tier + 1] += 1
    for index in range(rules.noble_tiles):
        rules.best_noble_points = max(rules.best_noble_points, rules.nobles[index].points)
    for index in range(rules.players):
        rules.has_starting_cards |= rules.starting_counts[index] > 0
        rules.seat_takes[index] = lowest_bits(
            TAKES if rules.seats[index].may_take_two else FIRST_PAIR
        )
        if rules.seats[index].may_reserve:
            rules.seat_reserves[index] = lowest_bits(
                rules.market_lanes + decks * rules.seats[index].may_reserve_blind
            )
    prepare_takes(rules)
    prepare_handfuls(rules)


cdef inline void clear_table(const Ruleset* rules, State* state) noexcept nogil:
    """With every card in its deck."""
    cdef Table* table = &state.table
    cdef int index, tier
    memset(state, 0, sizeof(State))
    table.bank = rules.supply
    for index in range(rules.players):
        receive(table, &table.seats[index], rules.seats[index].starting_tokens)
        score(table, &table.seats[index], rules.seats[index].starting_points)
    table.round = 1
    table.milestone = (rules.options.target_points + 1) // 2
    table.shown = lowest_bits(rules.market_lanes)
    table.nobles = lowest_bits(rules.options.noble_count)
    for index in range(rules.card_count):
        state.decks[index] = index
    for tier in range(DECKS):
        table.deck_size[tier] = rules.tier_start[tier + 1] - rules.tier_start[tier]
        if table.deck_size[tier]:
            table.stocked |= deck_lane(rules, tier)


cdef inline void withdraw(const Ruleset* rules, State* state, int card) noexcept nogil:
    """A card that a seat starts with."""
    take_out(rules, state, card)
    mark_card(state.table.sold, card)
    if not state.table.deck_size[rules.card_tier[card]]:
        state.table.stocked &= ~deck_lane(rules, rules.card_tier[card])


cdef inline void init_state(const Ruleset* rules, State* state) noexcept nogil:
    """The part of setting up that every deal shares, so that a batch does it once."""
    cdef int seat, at
    clear_table(rules, state)
    for seat in range(rules.players):
        for at in range(rules.starting_counts[seat]):
            withdraw(rules, state, rules.starting_cards[seat][at])
            gain_card(&state.table.seats[seat], &rules.cards[rules.starting_cards[seat][at]], 0)
        note_points(&state.table, &state.table.seats[seat])


cdef inline void lay_out(const Ruleset* rules, State* state, const uint8_t* tiles) noexcept nogil:
    """Turn up the market and the given nobles."""
    cdef Table* table = &state.table
    cdef Lanes distance = every(0)
    cdef Noble noble
    cdef int index, colour, seat
    for index in range(rules.options.noble_count):
        noble = rules.nobles[tiles[index]]
        table.noble_tile[index] = tiles[index]
        table.noble_points[index] = noble.points
        for colour in range(COLOURS):
            table.noble_needs[colour][index] = count_of(noble.needs, colour)
        if rarely(noble.bans != 0):
            for seat in range(rules.players):
                table.seats[seat].barred |= has_bit(noble.bans, seat) << index
    for index in range(rules.market_lanes):
        refill(rules, state, index)
    for colour in range(COLOURS):
        distance = add(distance, load(table.noble_needs[colour]))
    for index in range(rules.players):
        store(table.noble_distance[index], distance)
        table.seats[index].claims = nobles_met(&table.seats[index], distance)
    for index in range(rules.players if rarely(rules.has_starting_cards) else 0):
        measure_nobles(table, index, from_word(table.seats[index].bonuses))


cdef inline void seed_decks(State* state, uint64_t key) noexcept nogil:
    cdef int tier
    for tier in range(TIERS):
        state.deck_streams[tier] = branch(key, DECK_STREAMS + tier)
    for tier in range(TIERS, DECKS):
        state.deck_streams[tier] = branch(key, ORIENT_STREAMS + tier - TIERS)


cdef inline void seed_bots(const Ruleset* rules, State* state, uint64_t key) noexcept nogil:
    cdef int seat, number
    for seat in range(rules.players):
        number = SEAT_STREAMS + seat if seat < 4 else LATE_SEAT_STREAMS + seat - 4
        state.bot_streams[seat] = branch(key, number)


cdef inline void draw_nobles(const Ruleset* rules, uint64_t key, uint8_t* tiles) noexcept nogil:
    cdef uint8_t pool[MAX_NOBLE_TILES]
    cdef Rng rng = branch(key, NOBLE_STREAM)
    cdef int index, place
    for index in range(rules.noble_tiles):
        pool[index] = index
    for index in range(rules.options.noble_count):
        place = below(&rng, rules.noble_tiles - index)
        tiles[index] = pool[place]
        pool[place] = pool[rules.noble_tiles - index - 1]


cdef inline void deal(
    const Ruleset* rules, const State* initial, State* state, uint64_t key
) noexcept nogil:
    cdef uint8_t tiles[MAX_NOBLES]
    memcpy(state, initial, sizeof(State))
    seed_decks(state, key)
    seed_bots(rules, state, key)
    draw_nobles(rules, key, tiles)
    lay_out(rules, state, tiles)
