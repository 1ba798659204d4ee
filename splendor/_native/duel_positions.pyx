"""Setting up any position of Duel. Cards are indexes here, not ids."""
from libc.stdint cimport uint8_t
from libc.string cimport strcmp

from splendor._core.engine cimport insist
from splendor._core.log cimport log_end, make_room
from splendor._core.position cimport Position
from splendor._engine.duel cimport moves, setup
from splendor._engine.duel.abilities cimport carry_out, gain_card, place_card
from splendor._engine.duel.board cimport place_token
from splendor._engine.duel.decks cimport bury
from splendor._engine.duel.enums cimport (
    ACTING, BURY, BUY, BY_CLAIM, CELLS, CHOOSE_COLOUR, DECKS, LOOK, OVER, RESERVE, RESERVE_DECK,
    RESERVING, ROYAL, ROYAL_WIDTH, ROYALS, SEATS, TAKING_GOLD, TIERS, WIN_AT_9_CROWNS,
    WIN_AT_9_IN_ONE_COLOUR,
)
from splendor._engine.duel.events cimport Event, begin_event
from splendor._engine.duel.reserving cimport hold_card
from splendor._engine.duel.ruleset cimport LANES, Card, Ruleset
from splendor._engine.duel.state cimport LOOK_DEPTH, Seat, State, Table, put_card, slot_of
from splendor._engine.duel.tokens cimport COLOURS, KINDS, one
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.support.machine cimport (
    bit, count_bits, has_bit, lowest_bits, prepare_bit_table,
)

prepare_bit_table()


cdef State* state_of(Position position) except NULL:
    insist(strcmp(position.engine.table.game, "duel") == 0, "a position of another game")
    return <State*>position.state.data


cdef int checked(const Ruleset* rules, int card) except -1:
    insist(0 <= card < rules.card_count, "an unknown card")
    return card


cdef Event* note(Position position, int seat, int kind, int card) except NULL:
    """The order of a seat's cards, and of each deck, is read from the log."""
    make_room(&position.log, 1)
    cdef Event* event = <Event*>log_end(&position.log)
    begin_event(&state_of(position).table, kind, event)
    event.seat, event.card = seat, card
    position.log.count += 1
    return event


cdef void note_unseen(Position position, int seat, int kind, int card) except *:
    cdef Event* event = note(position, seat, kind, NOTHING)
    event.drawn_1, event.unseen = card, 1


cdef void lay_table(const Ruleset* rules, State* state, dict layout) except *:
    cdef Table* table = &state.table
    cdef int at, deck
    table.bag, table.stocked, table.round = rules.supply, 0, layout["round"]
    for at in range(CELLS):
        if (kind := layout["board"][at]) != NOTHING:
            insist(0 <= kind < KINDS, "an unknown token")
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
        insist(len(cards) <= rules.deck_start[deck + 1] - rules.deck_start[deck], "a long deck")
        table.deck_size[deck] = len(cards)
        table.stocked |= bit(deck) if cards else 0
        for at, card in enumerate(reversed(cards)):
            state.decks[rules.deck_start[deck] + at] = checked(rules, card)


cdef void seat_player(Position position, int owner, dict given) except *:
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef Table* table = &state.table
    cdef Seat* seat = &table.seats[owner]
    cdef const Card* card
    cdef unsigned int held
    table.seat = owner
    for index, colour in given["cards"]:
        card = &rules.cards[checked(rules, index)]
        gain_card(rules, table, index)
        note(position, owner, ROYAL if card.deck == ROYALS else BUY, index)
        if colour is not None:
            insist(0 <= colour < COLOURS, "an unknown colour")
            place_card(card, table, seat, colour)
            note(position, owner, CHOOSE_COLOUR, NOTHING).choice = colour
        if card.ability == WIN_AT_9_CROWNS or card.ability == WIN_AT_9_IN_ONE_COLOUR:
            table.phase = ACTING
            carry_out(rules, state, card.ability)
    for slot, index, blind in given["hand"]:
        insist(0 <= slot < count_bits(rules.hand_lanes), "an unknown place in a hand")
        # A card goes to the first free lane, so those before its own count as taken.
        held, seat.held = seat.held, lowest_bits(rules.row_start[ROYALS] + slot)
        seat.held = held | bit(hold_card(rules, state, owner, checked(rules, index), blind))
        if blind:
            note_unseen(position, owner, RESERVE_DECK, index)
        else:
            note(position, owner, RESERVE, index)
    seat.tokens, seat.privileges = given["tokens"], given["privileges"]
    seat.royals_due, seat.hoarding = given["royals_due"], given["hoarding"]
    seat.counts.last_purchase = table.round
    table.bag -= seat.tokens


def arrange(Position position not None, dict layout not None):
    """Put every piece where it is wanted. Python has checked that the position is possible."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef Table* table = &state.table
    cdef bytes draws = layout["draws"]
    cdef int at
    insist(0 <= layout["seat"] < SEATS and 0 <= layout["phase"] <= OVER, "an unknown turn")
    insist(max(draws, default=0) < KINDS, "an unknown token")
    setup.init_state(rules, state)
    lay_table(rules, state, layout)
    position.begin_log()
    for at in range(SEATS):
        seat_player(position, at, layout["players"][at])
    table.seat, table.phase, table.turn = layout["seat"], layout["phase"], layout["turn"]
    table.passes, table.ending = layout["passes"], layout["ending"]
    insist(table.turn.looked_tier < TIERS and table.turn.blind < bit(TIERS), "an unknown deck")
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


def passes(Position position not None):
    return state_of(position).table.passes


def buried(Position position not None):
    """How many cards were put under each tier's deck."""
    return list(state_of(position).table.buried[:TIERS])


def seat_state(Position position not None, int owner):
    """`slots` has the place of each card in the hand. A room is negative over its limit."""
    cdef const State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef int lane
    insist(0 <= owner < SEATS, "an unknown seat")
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
