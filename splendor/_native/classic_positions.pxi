# What classic_positions.pyx and modules_positions.pyx share. Each has its own structs.
from libc.stdint cimport uint8_t
from libc.string cimport strcmp

from game cimport Event, Ruleset, State, game_name
from variant cimport DECKS

from splendor._core.engine cimport insist
from splendor._core.log cimport log_end, make_room
from splendor._core.position cimport Position
from splendor._engine.classic.enums cimport BUY, MAX_NOBLES, NOBLE, RESERVE
from splendor._engine.classic.state cimport Seat, Table, card_in, deck_lane, put_card
from splendor._engine.classic.turn cimport receive, receive_noble
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.support.machine cimport bit, has_bit, lowest_bits, prepare_bit_table

prepare_bit_table()


cdef State* state_of(Position position) except NULL:
    insist(strcmp(position.engine.table.game, game_name()) == 0, "a position of another game")
    return <State*>position.state.data


cdef int checked(const Ruleset* rules, int card) except -1:
    insist(0 <= card < rules.card_count, "an unknown card")
    return card


cdef int list_nobles(const Ruleset* rules, dict layout, uint8_t* places) except -1:
    """Those on the table, then each seat's. Gives their number; any further place is a filler."""
    cdef list tiles = layout["nobles"] + [at for seat in layout["players"] for at in seat["nobles"]]
    cdef int place
    insist(len(layout["players"]) == rules.players > layout["seat"] >= 0, "other seats")
    insist(len(tiles) <= rules.options.noble_count, "too many nobles")
    for place in range(rules.options.noble_count):
        places[place] = tiles[place] if place < len(tiles) else 0
        insist(places[place] < rules.noble_tiles, "an unknown noble")
    return len(tiles)


cdef void hold(
    const Ruleset* rules, State* state, int owner, int slot, int card, bint blind
) except *:
    cdef Seat* seat = &state.table.seats[owner]
    insist(0 <= slot < rules.options.reserve_limit, "an unknown place in a hand")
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
        insist(len(cards) <= rules.tier_start[deck + 1] - rules.tier_start[deck], "a long deck")
        table.deck_size[deck] = len(cards)
        table.stocked |= deck_lane(rules, deck) if cards else 0
        for depth, card in enumerate(reversed(cards)):
            state.decks[rules.tier_start[deck] + depth] = checked(rules, card)
    state.stacked = True


cdef Event* note(Position position, int seat, int kind) except NULL:
    make_room(&position.log, 1)
    cdef Event* event = <Event*>log_end(&position.log)
    begin_event(&state_of(position).table, kind, event)
    event.seat = seat
    position.log.count += 1
    return event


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


def passes(Position position not None):
    return state_of(position).table.passes


def hand_slots(Position position not None, int owner):
    """The slot of each card in a hand."""
    cdef const State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef int slot
    insist(0 <= owner < rules.players, "an unknown seat")
    return {
        card_in(&state.hands[owner], rules.market_lanes + slot): slot
        for slot in range(rules.options.reserve_limit)
        if has_bit(state.table.seats[owner].held, rules.market_lanes + slot)
    }
