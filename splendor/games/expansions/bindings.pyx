"""The expansions' structs, to and from Python. Cards and tiles are indexes here, not ids."""
from libc.stdint cimport uint32_t

from variant cimport (
    CITY_LANES, COLOUR_BITS, COPY_COLOUR, FIRST_CITY, GIVES_TWO, GOLD_COLOUR, IS_COPY, MAX_EFFECTS,
    OWNER_SHIFT, POST_LANES, SEAT_SHIFT, TRIGGER_ROOM, Effect, Effects, ExpansionOptions, MoreRules,
    MoreSeat, MoreTable, Tiles,
)

from splendor.engine.interface.enums cimport MAX_PHRASES, MAX_POSTS, MAX_ROW
from splendor.games.base.engine.enums cimport BUY, DEALT, DRAW_TWO_KEEP_ONE, NOBLE, RESERVE, TIERS
from splendor.games.base.engine.features cimport NOBLE_NEED, USE
from splendor.games.base.engine.state cimport CardLanes, is_marked, mark_card
from splendor.games.expansions.engine.cities cimport cities_of, take_city
from splendor.games.expansions.engine.feature_rows cimport LINE, POWER_WORTH
from splendor.games.expansions.engine.marvel cimport take_avengers_tile
from splendor.games.expansions.engine.moves cimport is_before_refill
from splendor.games.expansions.engine.orient cimport owned_by, pair_copy, reserve_noble
from splendor.games.expansions.engine.payment cimport (
    Bill, bill_for, gold_cards_for, thrifty_payment,
)
from splendor.games.expansions.engine.powers cimport lose_power, own_power, push_task
from splendor.games.expansions.engine.strongholds cimport place_stronghold
from splendor.games.expansions.engine.trading_posts cimport (
    BURIAL_NUMBERS, BURIED_CARDS, REMEMBERED, SECOND_CARD,
)
from splendor.games.expansions.engine.turn cimport recount, start_with

cimport splendor.games.expansions.engine.setup as setup
cimport splendor.games.expansions.engine.trading_posts as trading_posts
include "engine/enums.pxd"  # included, so that Python gets them from this module
include "../base/bindings.pxi"

OPTIONS = tuple(<object>(<ExpansionOptions*><char*>counting)[0])
cdef dict SUBJECT_LIMITS = {
    COPYING: 16, RESERVING_NOBLE: 1, TAKING_FREE: <int>TIERS, TAKING_GEM: 32, STEALING: 1,
    RESERVING: 1, CLEARING: 1, TAKING_TOKENS: 6, EXTRA_TURN: 1, TOKEN_LIMIT: 1, RESERVE_LIMIT: 1,
    DISCOUNT: <int>PER_NOBLE, SCORE: <int>SUBJECTS,
}
# What the weights of release 0.2.0 lack among the parts, and the global rows that they have.
NEWER_ROWS = range(POWER_WORTH * TABLE_ROWS, HOLDING * TABLE_ROWS)
FIRST_GLOBAL_ROWS = <int>LINE
COLOURLESS = {"gold": <int>GOLD_COLOUR, "copy": <int>COPY_COLOUR}
# Where the rows of the base game's parts lie among these: its items' tables, then its groups'.
BASE_ROWS = [
    range(POINTS * TABLE_ROWS, (USE + 1) * TABLE_ROWS),
    range(HOLDING * TABLE_ROWS, (NOBLE_NEED + 1) * TABLE_ROWS),
]


cdef void fill_tiles(Tiles* tiles, list faces, int total, int dealt) except *:
    """`faces` has the number of each tile's."""
    cdef int index
    require(sum(faces) == total and min(faces, default=1) > 0 and dealt <= len(faces), "bad tiles")
    tiles.count = len(faces)
    for index in range(tiles.count):
        tiles.first_face[index + 1] = tiles.first_face[index] + faces[index]


cdef void fill_powers(Ruleset* rules, Effects* powers, int count, list given, int* used) except *:
    """Each is a mapping of an Effects, with the list of its `effects`."""
    cdef Effect* effect
    cdef int index
    require(len(given) == count, "a power for each")
    for index in range(count):
        power = given[index]
        if not power:
            continue
        require(
            len(power["effects"]) <= min(2 * MAX_PHRASES, MAX_EFFECTS - used[0])
            and power["kind"] < POWER_KINDS and max(power["worth"]) < WORTHS,
            "a bad power",
        )
        powers[index] = power | {
            "first": used[0], "count": len(power["effects"]), "scores": 0, "leads_on": 0
        }
        rules.more.power_count = max(rules.more.power_count, powers[index].number)
        for fields in power["effects"]:
            effect, used[0] = &rules.more.effects[used[0]], used[0] + 1
            effect[0] = fields
            require(
                effect.when <= EACH_TURN_IF_LAST and effect.kind < POWER_KINDS
                and (effect.when == WHILE_OWNED) == (TOKEN_LIMIT <= effect.what <= SCORE)
                and effect.subject < SUBJECT_LIMITS[effect.what],
                "a bad effect",
            )


def pack_rules(dict house, supply, list seats, list cards, list nobles, dict more):
    """The Ruleset, and the State that every deal starts from."""
    cdef Ruleset rules
    cdef MoreRules* own = &rules.more
    cdef State initial
    cdef int index, used = 0
    fill_rules(&rules, house, supply, seats, cards, nobles)
    own.editions, own.options = more["editions"], more["options"]
    own.conquerors = more["conquerors"]
    rules.orient_width, own.post_count = more["orient_width"], len(more["posts"])
    require(
        0 <= rules.orient_width <= MAX_ROW - max(house["market_widths"])
        and (rules.orient_width > 0 or rules.card_tier[rules.card_count - 1] < TIERS)
        and own.post_count <= MAX_POSTS and len(more["cities"]) <= MAX_NOBLE_TILES
        and 0 <= own.options.city_count <= MAX_CITIES,
        "rules beyond its limits",
    )
    for index in range(rules.card_count):
        rules.card_trait[index] = more["traits"][index]
        require(rules.card_trait[index] <= TWO_TAGS, "a bad card")
    for index in range(own.post_count):
        own.posts[index] = more["posts"][index]
        require(0 <= own.posts[index].power <= DRAW_TWO_KEEP_ONE, "a bad post")
    for index, city in enumerate(more["cities"]):
        own.cities[index] = city
    fill_tiles(&own.city_tiles, more["city_faces"], len(more["cities"]), own.options.city_count)
    fill_tiles(&own.locations, more["noble_faces"], rules.noble_tiles, rules.options.noble_count)
    fill_powers(&rules, own.seat_powers, rules.players, more["seat_powers"], &used)
    fill_powers(&rules, own.card_powers, rules.card_count, more["card_powers"], &used)
    fill_powers(&rules, own.noble_powers, rules.noble_tiles, more["noble_powers"], &used)
    fill_powers(&rules, own.post_powers, own.post_count, more["post_powers"], &used)
    rules.has_powers, rules.blind_seats = more["has_powers"], more["blind_seats"]
    own.reserve_limit, rules.options.reserve_limit = house["reserve_limit"], more["hand_size"]
    require(own.reserve_limit <= rules.options.reserve_limit <= MAX_RESERVES, "a bad hand")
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
    require(len(cities) == rules.more.options.city_count, "the wrong number of cities")
    require(max(cities, default=-1) < tiles.first_face[tiles.count], "an unknown city")
    setup.init_state(rules, state)
    stack_decks(rules, state, cards, nobles)
    setup.lay_out(rules, state, <const uint8_t*><char*>nobles, <const uint8_t*><char*>cities)
    setup.begin_play(rules, state)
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
    require(0 <= index < position.ruleset.players, "an unknown seat")
    cdef const State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef const Seat* seat = &state.table.seats[index]
    cdef dict visits = {}
    cdef Event entry
    cdef size_t at
    cdef int card, lane
    times = {one: place - 99 for place, one in enumerate(starting_cards(rules, index))}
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
    require(0 <= index < position.ruleset.players, "an unknown seat")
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
        "token_limit": seat.token_limit,
        "reserve_limit": seat.reserve_limit,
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


cdef Bill bill_of(Position position, int card) except *:
    cdef const Table* table = &state_of(position).table
    return bill_for(rules_of(position), table, table.seat, checked(rules_of(position), card))


def discount(Position position not None, int card):
    """Of the seat to move."""
    return bill_of(position, card).discount


def default_payment(Position position not None, int card):
    """Of the seat to move, for a card that it can afford."""
    return thrifty_payment(bill_of(position, card))


def gold_cards_spent(Position position not None, int card, payments):
    """By the seat to move, with each of these payments of tokens."""
    return [gold_cards_for(bill_of(position, card), tokens) for tokens in payments]


# Setting up any position.

cdef void list_cities(const Ruleset* rules, list given, uint8_t* cities) except *:
    cdef const Tiles* tiles = &rules.more.city_tiles
    cdef int place
    require(len(given) == rules.more.options.city_count, "the wrong number of cities")
    for place in range(len(given)):
        cities[place] = given[place]
        require(cities[place] < tiles.first_face[tiles.count], "an unknown city")


cdef void give_cards(const Ruleset* rules, Table* table, int owner, dict seat) except *:
    for card in seat["cards"]:
        start_with(rules, table, owner, checked(rules, card))
        if card in seat["copies"]:
            pair_copy(table, owner, card, seat["copies"][card])


cdef void give_pieces(const Ruleset* rules, Table* table, int owner, dict seat) except *:
    for tile in seat["nobles"]:
        own_power(rules, table, owner, &rules.more.noble_powers[<int>tile])
    for post in seat["posts"]:
        require(0 <= post < rules.more.post_count, "an unknown post")
        trading_posts.gain_post(rules, table, owner, post)
    for place in seat["cities"]:
        require(0 <= place < rules.more.options.city_count, "an unknown city")
        take_city(table, owner, FIRST_CITY + place)
    for place in seat["reserved_nobles"]:
        require(0 <= place < rules.options.noble_count, "an unknown noble")
        reserve_noble(table, owner, place)
    for lane in seat["strongholds"]:
        require(0 <= lane < rules.market_lanes, "an unknown place in the market")
        place_stronghold(table, owner, lane)
    if seat["avengers"]:
        take_avengers_tile(rules, table, owner)


cdef void bury(Position position, int card, int witness) except *:
    """`witness` is the seat that remembers it, or negative."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef MoreTable* more = &state.table.more
    cdef int slot, deck = rules.card_tier[checked(rules, card)]
    require(witness < rules.players, "an unknown seat")
    trading_posts.put_under(rules, state, card)
    more.burials[deck] += 1
    if witness >= 0:
        slot = more.seats[witness].looks % REMEMBERED
        more.seats[witness].looks += 1
        state.hands[witness].card[BURIED_CARDS + slot] = card
        state.hands[witness].card[BURIAL_NUMBERS + slot] = more.burials[deck]
    note_reserve(position, 0, card, True)


cdef void resume_turn(Position position, dict turn) except *:
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef Table* table = &state.table
    cdef MoreTable* more = &table.more
    cdef int lane
    more.pending, more.acquired = turn["pending"], checked(rules, turn["acquired"])
    more.lane, more.progress, more.extra_turns = turn["lane"], turn["progress"], turn["extra_turns"]
    require(len(turn["tasks"]) <= TRIGGER_ROOM + 4 * MAX_PHRASES, "too many tasks")
    for what, subject, amount in reversed(turn["tasks"]):
        require(what <= EXTRA_TURN and subject < SUBJECT_LIMITS.get(what, 1), "a bad task")
        push_task(more, what, subject, amount)
    if table.phase == DISCARDING:  # the card has no power until it is paid for
        lose_power(rules, table, table.seat, &rules.more.card_powers[more.acquired])
        recount(rules, table, table.seat)
    require(more.lane < rules.market_lanes, "an unknown place in the market")
    for lane in range(rules.market_lanes if is_before_refill(table.phase) else 0):
        if table.deck_size[rules.lane_tier[lane]]:
            more.gaps |= bit(lane) & ~table.shown
    if table.phase == KEEPING:
        slot, first, second = turn["looking_at"]
        hold(rules, state, table.seat, slot, first, True)
        more.lane = rules.market_lanes + slot
        state.hands[table.seat].card[SECOND_CARD] = checked(rules, second)
        note_reserve(position, table.seat, first, True).other = second


def arrange(Position position not None, dict layout not None):
    """Put every piece where it is wanted. Python has checked that the position is possible."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef Table* table = &state.table
    cdef uint8_t tiles[MAX_NOBLES]
    cdef uint8_t cities[MAX_CITIES]
    cdef int owner, nobles = list_nobles(rules, layout, tiles)
    require(0 <= layout["phase"] <= CLEARING, "an unknown phase")
    list_cities(rules, layout["cities"], cities)
    setup.clear_table(rules, state)
    setup.lay_out(rules, state, tiles, cities)
    for owner, seat in enumerate(layout["players"]):
        give_cards(rules, table, owner, seat)
    for card in layout["discarded"]:
        mark_card(table.sold, checked(rules, card))
    seat_players(rules, state, layout, nobles)
    lay_cards(rules, state, layout["market"], layout["decks"])
    for owner, seat in enumerate(layout["players"]):
        give_pieces(rules, table, owner, seat)
    table.more.is_ending = layout["turn"]["is_ending"]
    if layout["triggers"] is not None:
        require(sorted(layout["triggers"]) == sorted(triggers(position)), "other triggers")
        for place, (owner, effect) in enumerate(layout["triggers"]):
            table.more.triggers[<int>place] = owner << SEAT_SHIFT | effect
    for owner in range(rules.players):
        recount(rules, table, owner)
    begin_log(position, layout, nobles)
    for card, witness in layout["under"]:
        bury(position, card, witness)
    resume_turn(position, layout["turn"])


def triggers(Position position not None):
    """The seat and the index of each effect, in the order gained."""
    cdef const MoreTable* more = &state_of(position).table.more
    cdef int at
    return [divmod(more.triggers[at], 1 << SEAT_SHIFT) for at in range(more.trigger_count)]


def turn(Position position not None):
    cdef const MoreTable* more = &state_of(position).table.more
    cdef int at
    return {
        "pending": more.pending,
        "acquired": more.acquired,
        "lane": more.lane,
        "progress": more.progress,
        "extra_turns": more.extra_turns,
        "is_ending": more.is_ending,
        "tasks": [
            (more.tasks[at].what, more.tasks[at].subject, more.tasks[at].amount)
            for at in reversed(range(more.task_count))
        ],
    }


def discarded(Position position not None):
    """The cards that have left the game."""
    cdef const Table* table = &state_of(position).table
    cdef int card
    return [
        card for card in range(rules_of(position).card_count)
        if is_marked(table.sold, card) and not table.more.holding[card]
    ]


cdef int witness_of(const Ruleset* rules, const State* state, int card, int number) noexcept:
    cdef const uint8_t* hand
    cdef int seat, slot
    for seat in range(rules.players):
        hand = &state.hands[seat].card[0]
        for slot in range(REMEMBERED):
            if hand[BURIED_CARDS + slot] == card and hand[BURIAL_NUMBERS + slot] == number:
                return seat
    return -1


def under(Position position not None):
    """Each card that lies under a deck, from the top down, and the seat that remembers it."""
    cdef const State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef int deck, depth, card, number
    cdef list cards = []
    for deck in range(DECKS):
        for depth in range(state.table.buried[deck] - 1, -1, -1):
            card = state.decks[rules.tier_start[deck] + depth]
            number = state.table.more.burials[deck] - depth
            cards.append((card, witness_of(rules, state, card, number)))
    return cards
