# What the bindings of the base game and of the expansions share. Each has its own structs.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from variant cimport DECKS, EXPANSIONS, MARKS, MAX_SEATS

from splendor.engine.interface.enums cimport (
    MAX_CARDS, MAX_NOBLE_TILES, MAX_NOBLES, MAX_RESERVES, MAX_STARTING_CARDS, MAX_WIDTH, NOTHING,
)
from splendor.engine.support.machine cimport bit, has_bit, lowest_bits
from splendor.games.base.engine.features cimport HOLDING, POINTS
from splendor.games.base.engine.gems cimport COLOURS
from splendor.games.base.engine.ruleset cimport Card
from splendor.games.base.engine.state cimport Seat, Table, card_in, deck_lane, draw, put_card
from splendor.games.base.engine.turn cimport receive, receive_noble

cimport splendor.games.base.engine.payment as payment
include "../../engine/bindings.pxi"


cdef void fill_rules(
    Ruleset* rules, dict house, supply, list seats, list cards, list nobles
) except *:
    cdef Card* card
    cdef int index, mark
    memset(rules, 0, sizeof(Ruleset))
    rules.players, rules.card_count, rules.noble_tiles = len(seats), len(cards), len(nobles)
    rules.options, rules.supply = house, supply
    require(
        2 <= rules.players <= MAX_SEATS and 0 < rules.card_count <= MAX_CARDS
        and 0 <= rules.options.noble_count <= min(MAX_NOBLES, rules.noble_tiles)
        and rules.noble_tiles <= MAX_NOBLE_TILES
        and 0 < min(house["market_widths"]) and max(house["market_widths"]) <= MAX_WIDTH
        and 0 <= rules.options.reserve_limit <= MAX_RESERVES and rules.options.token_limit >= 0
        and rules.options.take_two_stack >= 2,
        "rules beyond its limits",
    )
    for index in range(rules.players):
        rules.seats[index], starting = seats[index], seats[index]["starting_cards"]
        require(len(starting) <= MAX_STARTING_CARDS, "too many starting cards")
        for mark in range(len(starting)):
            rules.starting_cards[index][mark] = checked(rules, starting[mark])
        rules.starting_counts[index] = len(starting)
    starting = [at for seat in seats for at in seat["starting_cards"]]
    require(len(set(starting)) == len(starting), "a starting card twice")
    for index in range(rules.card_count):
        card = &rules.cards[index]
        rules.card_tier[index], card.cost, card.points, card.colour, marks = cards[index]
        for mark in range(MARKS):
            card.marks[mark] = marks >> 8 * mark & 255
        require(rules.card_tier[index] < DECKS, "a bad card")
        require(card.colour < COLOURS + 2 * EXPANSIONS, "a bad card")
    for index in range(rules.noble_tiles):
        rules.nobles[index] = nobles[index]


cdef void stack_decks(const Ruleset* rules, State* state, bytes cards, bytes nobles) except *:
    """Of a state that is not yet dealt."""
    cdef uint8_t* pile
    cdef int deck, size, index
    require(len(nobles) == rules.options.noble_count, "the wrong number of nobles")
    require(max(nobles, default=-1) < rules.noble_tiles, "an unknown noble")
    state.stacked = True
    for deck in range(DECKS):
        pile, size = &state.decks[rules.tier_start[deck]], state.table.deck_size[deck]
        require(sorted(cards[:size]) == sorted(<bytes>pile[:size]), "a wrong deck")
        for index in range(size):
            pile[index] = cards[size - 1 - index]
        cards = cards[size:]


cdef list starting_cards(const Ruleset* rules, int seat):
    require(0 <= seat < rules.players, "an unknown seat")
    return list(<bytes>rules.starting_cards[seat][:rules.starting_counts[seat]])


def phase(Position position not None):
    return state_of(position).table.phase


def round_number(Position position not None):
    return state_of(position).table.round


def ending(Position position not None):
    return state_of(position).table.ending


def bank(Position position not None):
    return state_of(position).table.bank


def deck_sizes(Position position not None):
    return state_of(position).table.deck_size


def market(Position position not None):
    cdef const Table* table = &state_of(position).table
    cdef int lane
    return [
        card_in(&table.market, lane) if has_bit(table.shown, lane) else <int>NOTHING
        for lane in range(rules_of(position).market_lanes)
    ]


def nobles(Position position not None):
    cdef const Table* table = &state_of(position).table
    cdef int place
    return [table.noble_tile[place] for place in range(MAX_NOBLES) if has_bit(table.nobles, place)]


def holdings(Position position not None, int index):
    """A seat's tokens, bonuses and points."""
    require(0 <= index < position.ruleset.players, "an unknown seat")
    cdef const Seat* seat = &state_of(position).table.seats[index]
    return seat.tokens, seat.bonuses, seat.points


def undrawn(Position position not None):
    """The cards of all the decks, each deck in the order in which it will be drawn."""
    cdef State future = state_of(position)[0]
    cdef list cards = []
    cdef int tier
    for tier in range(DECKS):
        while future.table.deck_size[tier]:
            cards.append(draw(rules_of(position), &future, tier))
    return cards


def amount_due(Position position not None, int card):
    """From the seat to move."""
    cdef const Table* table = &state_of(position).table
    require(0 <= card < rules_of(position).card_count, "an unknown card")
    return payment.amount_due(&table.seats[table.seat], rules_of(position).cards[card].cost)


# Setting up any position.

cdef int list_nobles(const Ruleset* rules, dict layout, uint8_t* places) except -1:
    """Those on the table, then each seat's. Gives their number; any further place is a filler."""
    cdef list tiles = layout["nobles"] + [at for seat in layout["players"] for at in seat["nobles"]]
    cdef int place
    require(len(layout["players"]) == rules.players > layout["seat"] >= 0, "other seats")
    require(len(tiles) <= rules.options.noble_count, "too many nobles")
    for place in range(rules.options.noble_count):
        places[place] = tiles[place] if place < len(tiles) else 0
        require(places[place] < rules.noble_tiles, "an unknown noble")
    return len(tiles)


cdef void hold(
    const Ruleset* rules, State* state, int owner, int slot, int card, bint blind
) except *:
    cdef Seat* seat = &state.table.seats[owner]
    require(0 <= slot < rules.options.reserve_limit, "an unknown place in a hand")
    put_card(rules, &state.hands[owner], rules.market_lanes + slot, checked(rules, card))
    seat.known[slot], seat.known_tier[slot] = NOTHING if blind else card, rules.card_tier[card]
    seat.held |= bit(rules.market_lanes + slot)


cdef void seat_players(const Ruleset* rules, State* state, dict layout, int nobles) except *:
    """Give them their nobles, hands and tokens."""
    cdef Table* table = &state.table
    cdef int owner, place
    table.round, table.bank, table.nobles = layout["round"], rules.supply, lowest_bits(nobles)
    for place in range(nobles, rules.options.noble_count):
        table.noble_points[place] = 0
    place = len(layout["nobles"])
    for owner, seat in enumerate(layout["players"]):
        table.seat = owner
        for _tile in seat["nobles"]:
            receive_noble(table, place)
            place += 1
        for slot, card, blind in seat["hand"]:
            hold(rules, state, owner, slot, card, blind)
        table.seats[owner].tokens, table.seats[owner].last_purchase = 0, table.round
        receive(table, &table.seats[owner], seat["tokens"])
    table.seat, table.phase = layout["seat"], layout["phase"]
    table.passes, table.ending = layout["passes"], layout["ending"]


cdef void lay_cards(const Ruleset* rules, State* state, list market, list decks) except *:
    cdef Table* table = &state.table
    cdef int lane, deck, depth
    table.shown = table.stocked = 0
    for lane in range(rules.market_lanes):
        put_card(rules, &table.market, lane, 0)
        if market[lane] != NOTHING:
            put_card(rules, &table.market, lane, checked(rules, market[lane]))
            table.shown |= bit(lane)
    for deck in range(DECKS):
        cards = decks[deck] if deck < len(decks) else []
        require(len(cards) <= rules.tier_start[deck + 1] - rules.tier_start[deck], "a long deck")
        table.deck_size[deck] = len(cards)
        table.stocked |= deck_lane(rules, deck) if cards else 0
        for depth, card in enumerate(reversed(cards)):
            state.decks[rules.tier_start[deck] + depth] = checked(rules, card)
    state.stacked = True


cdef Event* note_reserve(Position position, int seat, int card, bint blind) except NULL:
    cdef Event* event = note(position, seat, RESERVE)
    event.card, event.hidden = card, blind
    return event


cdef void begin_log(Position position, dict layout, int nobles) except *:
    """The order of a seat's belongings is read from the log, so it tells how they came."""
    cdef Event* events
    cdef size_t at, kept = 0
    position.begin_log()
    events = <Event*>position.log.events
    for at in range(position.log.count):
        nobles -= events[at].noble != NOTHING
        events[kept] = events[at]
        kept += events[at].noble == NOTHING or nobles >= 0
    position.log.count = kept
    for owner, seat in enumerate(layout["players"]):
        for card in seat["cards"]:
            note(position, owner, BUY).card = card
        for _slot, card, blind in seat["hand"]:
            note_reserve(position, owner, card, blind)
        for tile in seat["nobles"]:
            note(position, owner, NOBLE).noble = tile


def hand_slots(Position position not None, int owner):
    """The slot of each card in a hand."""
    cdef const State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef int slot
    require(0 <= owner < rules.players, "an unknown seat")
    return {
        card_in(&state.hands[owner], rules.market_lanes + slot): slot
        for slot in range(rules.options.reserve_limit)
        if has_bit(state.table.seats[owner].held, rules.market_lanes + slot)
    }
