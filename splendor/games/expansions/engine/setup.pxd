# From rules to the first decision of a game. Decks and nobles come as in the base game.
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from variant cimport FIRST_CITY, Editions, MoreRules, Tiles

from splendor.engine.interface.enums cimport MAX_NOBLE_TILES, MAX_NOBLES
from splendor.engine.support.machine cimport bit
from splendor.engine.support.rng cimport NOBLE_STREAM, Rng, below, branch
from splendor.games.base.engine.ruleset cimport Ruleset, tier_of
from splendor.games.base.engine.setup cimport (
    clear_table as base_clear_table, draw_nobles, lay_out as base_lay_out, prepare as base_prepare,
    seed_bots, seed_decks, withdraw,
)
from splendor.games.base.engine.state cimport State
from splendor.games.expansions.engine.enums cimport MAX_CITIES
from splendor.games.expansions.engine.goals cimport put_goal
from splendor.games.expansions.engine.turn cimport acquire, recount

cdef enum:
    CITY_STREAM = 19  # after those of the Orient decks


cdef inline void prepare(Ruleset* rules) noexcept nogil:
    """Fill in the derived fields, which start as zeros."""
    cdef const Editions* editions = &rules.more.editions
    cdef int lane
    base_prepare(rules)
    for lane in range(rules.market_lanes):
        rules.more.tier_lanes[tier_of(rules.lane_tier[lane])] |= bit(lane)
    rules.more.is_base_game = not (
        editions.cities | editions.trading_posts | editions.orient | editions.strongholds
        | editions.marvel
    )
    for lane in range(rules.more.post_count):
        rules.more.posts_with[rules.more.posts[lane].power] |= bit(lane)


cdef inline void clear_table(const Ruleset* rules, State* state) noexcept nogil:
    """With every card in its deck."""
    cdef int lane
    base_clear_table(rules, state)
    for lane in range(rules.more.post_count):
        put_goal(rules, &state.table, lane, &rules.more.posts[lane])


cdef inline void init_state(const Ruleset* rules, State* state) noexcept nogil:
    """The part of setting up that every deal shares."""
    cdef int seat, at
    clear_table(rules, state)
    for seat in range(rules.players):
        for at in range(rules.starting_counts[seat]):
            withdraw(rules, state, rules.starting_cards[seat][at])
            acquire(rules, &state.table, seat, rules.starting_cards[seat][at], False)
    state.table.more.pending = 0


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
    memcpy(state, initial, sizeof(State))
    seed_decks(state, key)
    seed_bots(rules, state, key)
    if more.editions.marvel:
        draw_faces(&more.locations, rules.options.noble_count, branch(key, NOBLE_STREAM), nobles)
    else:
        draw_nobles(rules, key, nobles)
    draw_faces(&more.city_tiles, more.options.city_count, branch(key, CITY_STREAM), cities)
    lay_out(rules, state, nobles, cities)
