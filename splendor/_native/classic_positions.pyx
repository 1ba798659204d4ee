"""Setting up any position of the base game. Cards and nobles are indexes here, not ids."""
from libc.stdint cimport uint8_t
from libc.string cimport strcmp

from splendor._core.engine cimport insist
from splendor._core.log cimport log_end, make_room
from splendor._core.position cimport Position
from splendor._engine.classic cimport setup, turn
from splendor._engine.classic.consistency cimport check_consistency
from splendor._engine.classic.enums cimport BUY, MAX_NOBLES, NOBLE, OVER, RESERVE, TIERS
from splendor._engine.classic.events cimport Event, begin_event
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Seat, State, Table, card_in, deck_lane, put_card
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.support.machine cimport bit, has_bit, lowest_bits, prepare_bit_table

prepare_bit_table()


cdef State* state_of(Position position) except NULL:
    insist(strcmp(position.engine.table.game, "classic") == 0, "a position of another game")
    return <State*>position.state.data


cdef int checked(const Ruleset* rules, int card) except -1:
    insist(0 <= card < rules.card_count, "an unknown card")
    return card


cdef void lay_nobles(const Ruleset* rules, State* state, list tiles) except *:
    """Any places beyond the given tiles are left empty."""
    cdef uint8_t places[MAX_NOBLES]
    cdef int place
    insist(len(tiles) <= rules.options.noble_count, "too many nobles")
    for place in range(rules.options.noble_count):
        places[place] = tiles[place] if place < len(tiles) else 0
        insist(places[place] < rules.noble_tiles, "an unknown noble")
    setup.lay_out(rules, state, places)
    state.table.nobles = lowest_bits(len(tiles))
    for place in range(len(tiles), rules.options.noble_count):
        state.table.noble_points[place] = 0


cdef void lay_cards(const Ruleset* rules, State* state, list market, list decks) except *:
    cdef Table* table = &state.table
    cdef int lane, tier, depth
    table.shown = table.stocked = 0
    for lane in range(rules.market_lanes):
        put_card(rules, &table.market, lane, 0)
        if market[lane] != NOTHING:
            put_card(rules, &table.market, lane, checked(rules, market[lane]))
            table.shown |= bit(lane)
    for tier in range(TIERS):
        insist(len(decks[tier]) <= rules.tier_start[tier + 1] - rules.tier_start[tier], "a long deck")
        table.deck_size[tier] = len(decks[tier])
        table.stocked |= deck_lane(rules, tier) if decks[tier] else 0
        for depth, card in enumerate(reversed(decks[tier])):
            state.decks[rules.tier_start[tier] + depth] = checked(rules, card)
    state.stacked = True


cdef void hold(const Ruleset* rules, State* state, int owner, int slot, int card, bint blind) except *:
    cdef Seat* seat = &state.table.seats[owner]
    insist(0 <= slot < rules.options.reserve_limit, "an unknown place in a hand")
    put_card(rules, &state.hands[owner], rules.market_lanes + slot, checked(rules, card))
    seat.known[slot], seat.known_tier[slot] = NOTHING if blind else card, rules.card_tier[card]
    seat.held |= bit(rules.market_lanes + slot)


cdef Event* note(Position position, int seat, int kind) except NULL:
    """A seat's belongings are read from the log, so it must tell how they came."""
    make_room(&position.log, 1)
    cdef Event* event = <Event*>log_end(&position.log)
    begin_event(&state_of(position).table, kind, event)
    event.seat = seat
    position.log.count += 1
    return event


def arrange(Position position not None, dict layout not None):
    """Put every piece where it is wanted. Python has checked that the position is possible."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef Table* table = &state.table
    cdef list seats = layout["players"]
    cdef list tiles = layout["nobles"] + [tile for seat in seats for tile in seat["nobles"]]
    cdef int owner, place = len(layout["nobles"])
    cdef Event* event
    insist(len(seats) == rules.players and 0 <= layout["seat"] < rules.players, "other seats")
    insist(0 <= layout["phase"] <= OVER, "an unknown phase")
    setup.init_state(rules, state)
    lay_nobles(rules, state, tiles)
    table.round, table.bank = layout["round"], rules.supply
    for owner, seat in enumerate(seats):
        for card in seat["cards"]:
            put_card(rules, &table.market, 0, checked(rules, card))
            turn.buy(rules, state, owner, 0, 0)
        table.seat = owner
        for _tile in seat["nobles"]:
            turn.receive_noble(table, place)
            place += 1
        for slot, card, blind in seat["hand"]:
            hold(rules, state, owner, slot, card, blind)
        table.seats[owner].tokens, table.seats[owner].last_purchase = 0, table.round
        turn.receive(table, &table.seats[owner], seat["tokens"])
    lay_cards(rules, state, layout["market"], layout["decks"])
    table.seat, table.phase = layout["seat"], layout["phase"]
    table.passes, table.ending = layout["passes"], layout["ending"]
    check_consistency(rules, state)
    position.begin_log()
    position.log.count -= rules.options.noble_count - len(tiles)
    for owner, seat in enumerate(seats):
        for card in seat["cards"]:
            note(position, owner, BUY).card = card
        for _slot, card, blind in seat["hand"]:
            event = note(position, owner, RESERVE)
            event.card, event.hidden = card, blind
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
