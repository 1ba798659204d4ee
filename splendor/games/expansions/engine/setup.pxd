# From rules to the first decision of a game. Decks and nobles come as in the base game.
from libc.stdint cimport uint8_t, uint64_t

from variant cimport (
    ANY_WAY, BY_EXTRA_TURN, FIRST_CITY, IS_SPECIAL, MARKS, MAX_SEATS, Editions, Effect, Effects,
    MoreRules, Tiles,
)

from splendor.engine.interface.enums cimport MAX_NOBLE_TILES, MAX_NOBLES
from splendor.engine.support.machine cimport bit
from splendor.engine.support.rng cimport NOBLE_STREAM, Rng, below, branch
from splendor.games.base.engine.enums cimport DEALT, TIERS
from splendor.games.base.engine.ruleset cimport Ruleset, tier_of
from splendor.games.base.engine.setup cimport (
    clear_table as base_clear_table, draw_nobles, lay_out as base_lay_out, prepare as base_prepare,
    seed_bots, seed_decks, withdraw,
)
from splendor.games.base.engine.state cimport State, copy_state
from splendor.games.expansions.engine.enums cimport (
    EXTRA_TURN, FIRST_TIER, MAX_CITIES, ONCE, SCORE, TAKING_FREE,
)
from splendor.games.expansions.engine.goals cimport put_goal
from splendor.games.expansions.engine.powers cimport own_power, set_limits
from splendor.games.expansions.engine.turn cimport (
    carry_on, has_openings, open_turn, recount, start_with,
)

cdef enum:
    CITY_STREAM = 19  # after those of the Orient decks


cdef inline void study_power(const Ruleset* rules, Effects* power) noexcept nogil:
    cdef const Effect* effect
    cdef int index
    for index in range(power.first, power.first + power.count):
        effect = &rules.more.effects[index]
        power.scores |= effect.what == SCORE
        if effect.when == ONCE and effect.what == TAKING_FREE:
            power.leads_on |= bit(effect.subject)
        elif effect.what == EXTRA_TURN:
            power.leads_on |= BY_EXTRA_TURN if power.count + power.doubles == 1 else ANY_WAY


cdef inline void prepare(Ruleset* rules) noexcept nogil:
    """Fill in the derived fields, which start as zeros."""
    cdef MoreRules* more = &rules.more
    cdef const Editions* editions = &more.editions
    cdef int at
    base_prepare(rules)
    for at in range(rules.market_lanes):
        more.tier_lanes[tier_of(rules.lane_tier[at])] |= bit(at)
    more.is_base_game = not (
        editions.cities | editions.trading_posts | editions.orient | editions.strongholds
        | editions.marvel | rules.has_powers
    )
    more.tile_points = rules.best_noble_points + 2 * more.options.avengers_points * editions.marvel
    for at in range(rules.card_count):
        study_power(rules, &more.card_powers[at])
        rules.cards[at].marks[MARKS - 1] = FIRST_TIER + tier_of(rules.card_tier[at])
        if rules.card_tier[at] >= TIERS or more.card_powers[at].number:
            rules.cards[at].marks[MARKS - 1] += IS_SPECIAL
    for at in range(rules.noble_tiles):
        study_power(rules, &more.noble_powers[at])
        more.has_noble_powers |= more.noble_powers[at].count > 0
    for at in range(more.post_count):
        study_power(rules, &more.post_powers[at])
        more.tile_points += more.post_powers[at].scores * max(5, more.post_count)


cdef inline void clear_table(const Ruleset* rules, State* state) noexcept nogil:
    """With every card in its deck."""
    cdef int lane, seat
    base_clear_table(rules, state)
    state.table.more.seat_count = rules.players
    for seat in range(rules.players):
        set_limits(rules, &state.table, seat)
        own_power(rules, &state.table, seat, &rules.more.seat_powers[seat])
    for seat in range(rules.players, MAX_SEATS):
        state.table.seats[seat].need = 0x7fff  # an empty seat never leads
    for lane in range(rules.more.post_count):
        put_goal(rules, &state.table, lane, &rules.more.posts[lane])


cdef inline void init_state(const Ruleset* rules, State* state) noexcept nogil:
    """The part of setting up that every deal shares."""
    cdef int seat, at
    clear_table(rules, state)
    for seat in range(rules.players):
        for at in range(rules.starting_counts[seat]):
            withdraw(rules, state, rules.starting_cards[seat][at])
            start_with(rules, &state.table, seat, rules.starting_cards[seat][at])


cdef inline void lay_out(
    const Ruleset* rules, State* state, const uint8_t* nobles, const uint8_t* cities
) noexcept nogil:
    """Turn up the market, and the given nobles and cities."""
    cdef int index
    base_lay_out(rules, state, nobles)
    for index in range(rules.more.options.city_count):
        state.table.more.city[index] = cities[index]
        put_goal(rules, &state.table, FIRST_CITY + index, &rules.more.cities[cities[index]])
    for index in range(rules.players):
        recount(rules, &state.table, index)


cdef inline void begin_play(const Ruleset* rules, State* state) noexcept nogil:
    if has_openings(rules):
        open_turn(rules, &state.table, False)
        carry_on(rules, state, DEALT)


cdef inline void draw_faces(const Tiles* tiles, int count, Rng rng, uint8_t* faces) noexcept nogil:
    """So many different tiles, each turned to a random face."""
    cdef uint8_t pool[MAX_NOBLE_TILES]
    cdef const uint8_t* first
    cdef int index, place
    for index in range(tiles.count):
        pool[index] = index
    for index in range(count):
        place = below(&rng, tiles.count - index)
        first = &tiles.first_face[pool[place]]
        faces[index] = first[0] + below(&rng, first[1] - first[0])
        pool[place] = pool[tiles.count - index - 1]


cdef inline void deal(
    const Ruleset* rules, const State* initial, State* state, uint64_t key
) noexcept nogil:
    cdef const MoreRules* more = &rules.more
    cdef uint8_t nobles[MAX_NOBLES]
    cdef uint8_t cities[MAX_CITIES]
    copy_state(rules, initial, state)
    seed_decks(state, key)
    seed_bots(rules, state, key)
    if more.editions.marvel:
        draw_faces(&more.locations, rules.options.noble_count, branch(key, NOBLE_STREAM), nobles)
    else:
        draw_nobles(rules, key, nobles)
    draw_faces(&more.city_tiles, more.options.city_count, branch(key, CITY_STREAM), cities)
    lay_out(rules, state, nobles, cities)
    begin_play(rules, state)
