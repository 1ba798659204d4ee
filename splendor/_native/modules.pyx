"""The modules' structs, to and from Python. Cards and tiles are indexes here, not ids."""
from libc.stdint cimport uint32_t

from variant cimport (
    CITY_LANES, COLOUR_BITS, COPY_COLOUR, FIRST_CITY, GIVES_TWO, GOLD_COLOUR, IS_COPY, OWNER_SHIFT,
    POST_LANES, ModuleOptions, MoreRules, MoreSeat, Tiles,
)

from splendor._core.position cimport Position
from splendor._engine.classic.enums cimport BUY, DEALT, DRAW_TWO_KEEP_ONE, RESERVE, TIERS
from splendor._engine.classic.features cimport HOLDING, NOBLE_NEED, POINTS, TABLE_ROWS, USE
from splendor._engine.classic.state cimport CardLanes
from splendor._engine.modules cimport setup
from splendor._engine.modules.cities cimport cities_of
from splendor._engine.modules.enums cimport (
    FREE, KEEP, KEEPING, MAX_CITIES, MAX_POSTS, MAX_ROW, STRONGHOLDS, TWO_TAGS,
)
from splendor._engine.modules.events cimport Event
from splendor._engine.modules.orient cimport owned_by
from splendor._engine.modules.payment cimport gold_cards_for, thrifty_payment
from splendor._engine.modules.results cimport ModuleResult
from splendor._engine.modules.trading_posts cimport SECOND_CARD

include "classic.pxi"

cdef ModuleOptions options
cdef ModuleResult result
cdef Event event
number_bytes(&result, sizeof(ModuleResult))
number_bytes(&event, sizeof(Event))

OPTIONS = tuple(<object>options)
COLOURLESS = {"gold": <int>GOLD_COLOUR, "copy": <int>COPY_COLOUR}
# Each struct's size, and its fields when its bytes count up from one; see records.py.
RESULT_PROBE = sizeof(ModuleResult), <object>result
EVENT_PROBE = sizeof(Event), <object>event
# The rows of a new network that start at random: one table of the items, and one of the groups.
SEEDED_ROWS = [range(at * TABLE_ROWS, (at + 1) * TABLE_ROWS) for at in (<int>POINTS, <int>HOLDING)]
# Where the rows of the base game's parts lie among these: its items' tables, then its groups'.
BASE_ROWS = [
    range(POINTS * TABLE_ROWS, (USE + 1) * TABLE_ROWS),
    range(HOLDING * TABLE_ROWS, (NOBLE_NEED + 1) * TABLE_ROWS),
]


cdef void fill_tiles(Tiles* tiles, list faces, int total, int dealt) except *:
    """`faces` has the number of each tile's."""
    cdef int index
    insist(sum(faces) == total and min(faces, default=1) > 0 and dealt <= len(faces), "bad tiles")
    tiles.count = len(faces)
    for index in range(tiles.count):
        tiles.first_face[index + 1] = tiles.first_face[index] + faces[index]


def pack_rules(dict house, supply, list seats, list cards, list nobles, dict more):
    """The Ruleset, and the State that every deal starts from."""
    cdef Ruleset rules
    cdef MoreRules* own = &rules.more
    cdef State initial
    cdef int index
    fill_rules(&rules, house, supply, seats, cards, nobles)
    own.editions, own.options = more["editions"], more["options"]
    own.conquerors = more["conquerors"]
    rules.orient_width, own.post_count = more["orient_width"], len(more["posts"])
    insist(
        0 <= rules.orient_width <= MAX_ROW - rules.options.market_width
        and (rules.orient_width > 0 or rules.card_tier[rules.card_count - 1] < TIERS)
        and own.post_count <= MAX_POSTS and len(more["cities"]) <= MAX_NOBLE_TILES
        and 0 <= own.options.city_count <= MAX_CITIES,
        "rules beyond its limits",
    )
    for index in range(rules.card_count):
        rules.card_trait[index] = more["traits"][index]
        insist(rules.card_trait[index] <= TWO_TAGS, "a bad card")
    for index in range(own.post_count):
        own.posts[index] = more["posts"][index]
        insist(0 <= own.posts[index].power <= DRAW_TWO_KEEP_ONE, "a bad post")
    for index, city in enumerate(more["cities"]):
        own.cities[index] = city
    fill_tiles(&own.city_tiles, more["city_faces"], len(more["cities"]), own.options.city_count)
    fill_tiles(&own.locations, more["noble_faces"], rules.noble_tiles, rules.options.noble_count)
    setup.prepare(&rules)
    setup.init_state(&rules, &initial)
    return (<char*>&rules)[:sizeof(Ruleset)], (<char*>&initial)[:sizeof(State)]


def stack(
    Position position not None, bytes cards not None, bytes nobles not None, bytes cities not None
):
    """Deal again from real decks: all the cards, deck by deck, each in the order of drawing."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef const Tiles* tiles = &rules.more.city_tiles
    check_deal(rules, cards, nobles)
    insist(len(cities) == rules.more.options.city_count, "the wrong number of cities")
    insist(max(cities, default=-1) < tiles.first_face[tiles.count], "an unknown city")
    setup.init_state(rules, state)
    stack_decks(rules, state, cards)
    setup.lay_out(rules, state, <const uint8_t*><char*>nobles, <const uint8_t*><char*>cities)
    position.begin_log()


cdef list bits_of(uint32_t mask):
    cdef int place
    return [place for place in range(32) if has_bit(mask, place)]


cdef list cities_in(const Table* table, uint32_t goals):
    return [table.more.city[<int>lane - FIRST_CITY] for lane in bits_of(goals & CITY_LANES)]


cdef list nobles_in(const Table* table, uint32_t places):
    return [table.noble_tile[<int>place] for place in bits_of(places)]


def belongings(Position position not None, int index):
    """A seat's cards, its hand (each card, and whether it came blind) and nobles, in order."""
    insist(0 <= index < position.ruleset.players, "an unknown seat")
    cdef const State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef const Seat* seat = &state.table.seats[index]
    cdef dict times = {}, visits = {}
    cdef Event entry
    cdef size_t at
    cdef int card, lane
    for at in range(position.log.count):
        entry = (<const Event*>position.log.events)[at]
        if entry.kind == RESERVE or entry.kind == KEEP or entry.kind == BUY or entry.kind == FREE:
            times[entry.card] = at
        if entry.kind != DEALT:
            visits[entry.noble] = at
    cards = [
        (times.get(card, 0), card)
        for card in range(rules.card_count)
        if state.table.more.holding[card] >> OWNER_SHIFT == owned_by(index) >> OWNER_SHIFT
    ]
    hand = []
    for lane in bits_of(seat.held):
        card = card_in(&state.hands[index], lane)
        hand.append((times.get(card, 0), card, seat.known[lane - rules.market_lanes] == NOTHING))
    visitors = [(visits.get(tile, 0), tile) for tile in nobles_in(&state.table, seat.nobles)]
    return (
        [item[1] for item in sorted(cards)],
        {item[1]: item[2] for item in sorted(hand)},
        [item[1] for item in sorted(visitors)],
    )


def seat_extras(Position position not None, int index):
    insist(0 <= index < position.ruleset.players, "an unknown seat")
    cdef const Table* table = &state_of(position).table
    cdef const MoreSeat* seat = &table.more.seats[index]
    cdef int card, lane, height, holding
    cdef dict strongholds = {}, copies = {}
    for height in range(STRONGHOLDS):
        for lane in bits_of(seat.stacks[height]):
            strongholds[card_in(&table.market, lane)] = height + 1
    for card in range(rules_of(position).card_count):
        holding = table.more.holding[card]
        if holding & IS_COPY and holding >> OWNER_SHIFT == owned_by(index) >> OWNER_SHIFT:
            copies[card] = holding & COLOUR_BITS, 2 if holding & GIVES_TWO else 1
    return {
        "pile": seat.pile,
        "gold_cards": seat.gold_cards,
        "copies": copies,
        "posts": bits_of(seat.goals & POST_LANES),
        "cities": cities_in(table, cities_of(rules_of(position), table, index)),
        "strongholds": strongholds,
        "set_aside": nobles_in(table, seat.set_aside & table.nobles),
        "tags": seat.tags,
        "powers": table.seats[index].powers,
        "qualifies": table.seats[index].need <= 0,
    }


def cities(Position position not None):
    """Those that are still on the table."""
    cdef const Table* table = &state_of(position).table
    return cities_in(table, table.more.goals)


def looking_at(Position position not None):
    """The two cards that the seat to move must choose between, or none."""
    cdef const State* state = state_of(position)
    cdef const CardLanes* hand = &state.hands[state.table.seat]
    if state.table.phase != KEEPING:
        return []
    return [card_in(hand, state.table.more.lane), card_in(hand, SECOND_CARD)]


def acquired(Position position not None):
    """The card that the steps of this turn are about."""
    return state_of(position).table.more.acquired


def usual_payment(Position position not None, int card):
    """Of the seat to move, for a card that it can afford."""
    cdef const Table* table = &state_of(position).table
    insist(0 <= card < rules_of(position).card_count, "an unknown card")
    return thrifty_payment(&table.seats[table.seat], rules_of(position).cards[card].cost)


def gold_cards_spent(Position position not None, int card, payments):
    """By the seat to move, with each of these payments of tokens."""
    cdef const Table* table = &state_of(position).table
    insist(0 <= card < rules_of(position).card_count, "an unknown card")
    cost = rules_of(position).cards[card].cost
    return [gold_cards_for(&table.seats[table.seat], cost, tokens) for tokens in payments]
