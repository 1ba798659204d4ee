"""Duel's structs, to and from Python. Cards are indexes here, not ids."""
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from splendor.engine.interface.enums cimport MAX_CARDS, NOTHING
from splendor.engine.support.machine cimport bit, count_bits, has_bit, lowest_bits
from splendor.games.duel.engine.abilities cimport carry_out, gain_card, place_card
from splendor.games.duel.engine.board cimport place_token
from splendor.games.duel.engine.features cimport HOLDING, POINTS
from splendor.games.duel.engine.heuristic cimport HeuristicParams
from splendor.games.duel.engine.reserving cimport hold_card
from splendor.games.duel.engine.ruleset cimport (
    COLOURS, KINDS, LANES, Card, Options, beyond, count_of, one,
)
from splendor.games.duel.engine.state cimport (
    LOOK_DEPTH, Seat, Table, bury, draw, is_in_set, put_card, slot_of,
)

cimport splendor.games.duel.engine.moves as moves
cimport splendor.games.duel.engine.payment as payment
cimport splendor.games.duel.engine.setup as setup
include "engine/enums.pxd"  # included, so that Python gets them from this module
include "../../engine/bindings.pxi"

OPTIONS = tuple(<object>(<Options*><char*>counting)[0])


def geometry():
    """The cells of each line, by its index; and the cells in the order of filling."""
    cdef Ruleset rules
    cdef int at, cell
    memset(&rules, 0, sizeof(Ruleset))
    setup.prepare_lines(&rules)
    setup.prepare_spiral(&rules)
    lines = [
        [cell for cell in range(CELLS) if has_bit(rules.lines[at].mask, cell)]
        for at in range(LINES)
    ]
    return lines, list(rules.spiral[:CELLS])


def pack_params(dict fields):
    cdef HeuristicParams params = fields
    return (<char*>&params)[:sizeof(HeuristicParams)]


def pack_rules(dict house, supply, list widths, list seats, list cards):
    """The Ruleset, and the State that every deal starts from."""
    cdef Ruleset rules
    cdef State initial
    cdef Card* card
    cdef int at
    memset(&rules, 0, sizeof(Ruleset))
    rules.players, rules.card_count = SEATS, len(cards)
    rules.options, rules.supply, rules.widths = house, supply, widths
    counts = [count_of(rules.supply, at) for at in range(KINDS)]
    require(
        rules.card_count <= MAX_CARDS and 0 <= min(widths) <= max(widths) <= MAX_WIDTH
        and rules.widths[<int>COUNTERFEITERS] <= COUNTERFEITER_WIDTH
        and 0 <= rules.options.reserve_limit <= MAX_RESERVES and rules.options.token_limit >= 0
        and max(counts) <= MAX_OF_A_KIND and sum(counts) <= 255,
        "rules beyond its limits",
    )
    for at in range(SEATS):
        rules.seats[at] = seats[at]
    taken = rules.seats[0].starting_tokens + rules.seats[1].starting_tokens
    require(beyond(taken, rules.supply) == 0, "handicaps beyond the supply")
    for at in range(rules.card_count):
        card = &rules.cards[at]
        card[0] = cards[at]
        require(
            rules.cards[max(at - 1, 0)].deck <= card.deck < DECKS
            and card.colour <= COLOURLESS and card.ability <= BETTER_TAKE_TOKEN,
            "a bad card",
        )
    setup.prepare(&rules)
    setup.init_state(&rules, &initial)
    return (<char*>&rules)[:sizeof(Ruleset)], (<char*>&initial)[:sizeof(State)]


cdef const Seat* seat_of(Position position, int index) except NULL:
    require(0 <= index < SEATS, "an unknown seat")
    return &state_of(position).table.seats[index]


def stack(Position position not None, list decks, bytes draws not None, uint64_t bag_seed):
    """Deal again from real decks, each in the order of drawing. The bag gives the kinds in `draws`,
    starting with the board's, and after them follows the seed."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef int deck, at
    require(len(decks) == DECKS and max(draws, default=0) < KINDS, "a wrong deal")
    for deck in range(DECKS):
        whole = range(rules.deck_start[deck], rules.deck_start[deck + 1])
        require(sorted(decks[deck]) == list(whole), "a wrong deck")
    setup.init_state(rules, state)
    for at, card in enumerate([card for cards in decks for card in reversed(cards)]):
        state.decks[at] = card
    position.script = draws
    state.script, state.script_left = <const uint8_t*><char*>draws, len(draws)
    state.stacked, state.bag_stream = True, bag_seed
    setup.lay_out(rules, state)
    position.begin_log()


def future(Position position not None):
    """The cards that have never left their decks, each deck in the order of drawing; the bag's
    draws that are already set; and its seed."""
    cdef State state = state_of(position)[0]
    cdef list cards = []
    cdef int deck
    for deck in range(DECKS):
        while state.table.deck_size[deck] > state.table.buried[deck]:
            cards.append(draw(rules_of(position), &state, deck))
    return cards, state.script[:state.script_left] if state.script_left else b"", state.bag_stream


def progress(Position position not None):
    """The phase, the round, the ending, and whether an extra turn is due."""
    cdef const Table* table = &state_of(position).table
    return table.phase, table.round, table.ending, table.turn.extra_turn


def tokens(Position position not None):
    """Each cell's kind or NOTHING, and the bag."""
    cdef const Table* table = &state_of(position).table
    cdef int at
    return [
        table.token_at[at] if has_bit(table.filled, at) else <int>NOTHING for at in range(CELLS)
    ], table.bag


def deck_sizes(Position position not None):
    return list(state_of(position).table.deck_size[:DECKS])


def rows(Position position not None):
    """The face-up cards of each deck, with NOTHING in a gap."""
    cdef const Table* table = &state_of(position).table
    cdef const Ruleset* rules = rules_of(position)
    cdef int deck, lane
    return [
        [
            table.market.card[lane] if has_bit(table.shown, lane) else <int>NOTHING
            for lane in range(rules.row_start[deck], rules.row_start[deck + 1])
        ]
        for deck in range(ROYALS)
    ] + [list(table.royals[:sizeof(table.royals)])]


def holdings(Position position not None, int index):
    cdef Seat seat = seat_of(position, index)[0]
    return {
        "tokens": seat.tokens,
        "bonuses": seat.bonuses,
        "points": seat.points,
        "crowns": seat.crowns,
        "colour_points": seat.colour_points,
        "targets": seat.targets,
        "privileges": seat.privileges,
        "victories": seat.victories,
    }


def owned(Position position not None, int index):
    """A seat's cards of all decks."""
    cdef const Seat* seat = seat_of(position, index)
    cdef int card
    return [card for card in range(MAX_CARDS) if is_in_set(seat.owned, card)]


def hand(Position position not None, int index):
    """A seat's reserved cards, and for each whether it came blind."""
    cdef const Seat* seat = seat_of(position, index)
    cdef const uint8_t* cards = state_of(position).hands[index].lanes.card
    cdef int lane
    return {
        cards[lane]: seat.known[slot_of(rules_of(position), lane)] == NOTHING
        for lane in range(LANES) if has_bit(seat.held, lane)
    }


def arrivals(Position position not None):
    """For each card, the last event in which it came to a seat; or 0."""
    cdef const Event* events = <const Event*>position.log.events
    cdef size_t times[256]
    cdef size_t at
    state_of(position)
    memset(times, 0, sizeof(times))
    for at in range(position.log.count):
        times[events[at].card] = at
        times[events[at].drawn_1 if events[at].unseen > 0 else NOTHING] = at
        times[events[at].drawn_2 if events[at].unseen > 1 else NOTHING] = at
    return times


def looked_at(Position position not None):
    """The cards from the top of a deck that the mover is choosing among, by their places."""
    cdef const State* state = state_of(position)
    cdef const uint8_t* cards = &state.hands[state.table.seat].looked_at[0]
    cdef int at
    return {at: cards[at] for at in range(LOOK_DEPTH) if has_bit(state.table.turn.looked, at)}


def amount_due(Position position not None, int card):
    """From the seat to move."""
    cdef const Ruleset* rules = rules_of(position)
    cdef const Seat* seat = seat_of(position, position.seat)
    require(0 <= card < rules.card_count, "an unknown card")
    return payment.amount_due(seat, rules.cards[card].cost)


# Setting up any position.

cdef void note_unseen(Position position, int seat, int kind, int card) except *:
    cdef Event* event = note(position, seat, kind)
    event.drawn_1, event.unseen = card, 1


cdef void lay_table(const Ruleset* rules, State* state, dict layout) except *:
    cdef Table* table = &state.table
    cdef int at, deck
    table.bag, table.stocked, table.round = rules.supply, 0, layout["round"]
    for at in range(CELLS):
        if (kind := layout["board"][at]) != NOTHING:
            require(0 <= kind < KINDS, "an unknown token")
            place_token(table, at, kind)
            table.bag -= one(kind)
    for at in range(rules.row_start[ROYALS]):
        if (card := layout["market"][at]) != NOTHING:
            put_card(rules, &table.market, at, checked(rules, card))
            table.shown |= bit(at)
    for at in range(ROYAL_WIDTH):
        card = layout["royals"][at]
        table.royals[at] = card if card == NOTHING else checked(rules, card)
    for deck in range(DECKS):
        cards = layout["decks"][deck]
        require(len(cards) <= rules.deck_start[deck + 1] - rules.deck_start[deck], "a long deck")
        table.deck_size[deck] = len(cards)
        table.stocked |= bit(deck) if cards else 0
        for at, card in enumerate(reversed(cards)):
            state.decks[rules.deck_start[deck] + at] = checked(rules, card)


cdef void seat_player(Position position, int owner, dict given) except *:
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef Table* table = &state.table
    cdef Seat* seat = &table.seats[owner]
    cdef const Card* card
    cdef unsigned int held
    table.seat = owner
    for index, colour in given["cards"]:
        card = &rules.cards[checked(rules, index)]
        gain_card(rules, table, index)
        note(position, owner, ROYAL if card.deck == ROYALS else BUY).card = index
        if colour is not None:
            require(0 <= colour < COLOURS, "an unknown colour")
            place_card(card, table, seat, colour)
            note(position, owner, CHOOSE_COLOUR).choice = colour
        if card.ability == WIN_AT_9_CROWNS or card.ability == WIN_AT_9_IN_ONE_COLOUR:
            table.phase = ACTING
            carry_out(rules, state, card.ability)
    for slot, index, blind in given["hand"]:
        require(0 <= slot < count_bits(rules.hand_lanes), "an unknown place in a hand")
        # A card goes to the first free lane, so those before its own count as taken.
        held, seat.held = seat.held, lowest_bits(rules.row_start[ROYALS] + slot)
        seat.held = held | bit(hold_card(rules, state, owner, checked(rules, index), blind))
        if blind:
            note_unseen(position, owner, RESERVE_DECK, index)
        else:
            note(position, owner, RESERVE).card = index
    seat.tokens, seat.privileges = given["tokens"], given["privileges"]
    seat.royals_due, seat.hoarding = given["royals_due"], given["hoarding"]
    seat.counts.last_purchase = table.round
    table.bag -= seat.tokens


def arrange(Position position not None, dict layout not None):
    """Put every piece where it is wanted. Python has checked that the position is possible."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef Table* table = &state.table
    cdef bytes draws = layout["draws"]
    cdef int at
    require(0 <= layout["seat"] < SEATS and 0 <= layout["phase"] <= OVER, "an unknown turn")
    require(max(draws, default=0) < KINDS, "an unknown token")
    setup.init_state(rules, state)
    lay_table(rules, state, layout)
    position.begin_log()
    for at in range(SEATS):
        seat_player(position, at, layout["players"][at])
    table.seat, table.phase, table.turn = layout["seat"], layout["phase"], layout["turn"]
    table.passes, table.ending = layout["passes"], layout["ending"]
    require(table.turn.looked_tier < TIERS and table.turn.blind < bit(TIERS), "an unknown deck")
    if layout["claim"]:
        table.seats[table.seat].victories = bit(BY_CLAIM)
    if table.phase == RESERVING or table.phase == TAKING_GOLD:
        table.turn.gaps = rules.jewel_lanes & ~table.shown
    for card in layout["under"]:
        bury(rules, state, rules.cards[checked(rules, card)].deck, card)
        note_unseen(position, table.seat, BURY, card)
    for at in range(LOOK_DEPTH):
        if has_bit(table.turn.looked, at):
            state.hands[table.seat].looked_at[at] = checked(rules, layout["looking_at"][at])
            note_unseen(position, table.seat, LOOK, layout["looking_at"][at])
    position.script = draws
    state.script, state.script_left = <const uint8_t*><char*>draws, len(draws)
    state.stacked, state.bag_stream = True, layout["bag_seed"]


def turn(Position position not None):
    return state_of(position).table.turn


def buried(Position position not None):
    """How many cards were put under each tier's deck."""
    return list(state_of(position).table.buried[:TIERS])


def seat_state(Position position not None, int owner):
    """`slots` has the place of each card in the hand. A room is negative over its limit."""
    cdef const State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef int lane
    require(0 <= owner < SEATS, "an unknown seat")
    cdef const Seat* seat = &state.table.seats[owner]
    return {
        "royals_due": seat.royals_due,
        "hoarding": seat.hoarding,
        "token_room": moves.token_room(rules, seat),
        "hand_room": moves.hand_room(rules, seat),
        "slots": {
            state.hands[owner].lanes.card[lane]: slot_of(rules, lane)
            for lane in range(LANES) if has_bit(seat.held, lane)
        },
    }
