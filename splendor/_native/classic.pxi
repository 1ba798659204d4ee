# What classic.pyx and modules.pyx share. Each compiles it with its own structs.
from libc.stdint cimport uint8_t
from libc.string cimport memset, strcmp

from variant cimport DECKS, MODULES

from splendor._core.engine cimport insist
from splendor._core.position cimport Position
from splendor._engine.classic cimport payment
from splendor._engine.classic.decks cimport draw
from splendor._engine.classic.enums cimport MAX_NOBLES, MAX_RESERVES, MAX_WIDTH
from splendor._engine.classic.gems cimport COLOURS
from splendor._engine.classic.ruleset cimport Card, Ruleset
from splendor._engine.classic.state cimport Seat, State, Table, card_in
from splendor._engine.seam.enums cimport MAX_CARDS, MAX_NOBLE_TILES, MAX_SEATS, NOTHING
from splendor._engine.support.machine cimport has_bit, prepare_bit_table

prepare_bit_table()


cdef void number_bytes(void* memory, size_t size) noexcept:
    cdef size_t at
    for at in range(size):
        (<uint8_t*>memory)[at] = at + 1


cdef void fill_rules(
    Ruleset* rules, dict house, supply, list seats, list cards, list nobles
) except *:
    cdef Card* card
    cdef int index
    memset(rules, 0, sizeof(Ruleset))
    rules.players, rules.card_count, rules.noble_tiles = len(seats), len(cards), len(nobles)
    rules.options, rules.supply = house, supply
    insist(
        2 <= rules.players <= MAX_SEATS and 0 < rules.card_count <= MAX_CARDS
        and 0 <= rules.options.noble_count <= min(MAX_NOBLES, rules.noble_tiles)
        and rules.noble_tiles <= MAX_NOBLE_TILES and 0 < rules.options.market_width <= MAX_WIDTH
        and 0 <= rules.options.reserve_limit <= MAX_RESERVES and rules.options.token_limit >= 0
        and rules.options.take_two_stack >= 2,
        "rules beyond its limits",
    )
    for index in range(rules.players):
        rules.seats[index] = seats[index]
    for index in range(rules.card_count):
        card = &rules.cards[index]
        rules.card_tier[index], card.cost, card.points, card.colour, card.bans = cards[index]
        insist(rules.card_tier[index] < DECKS and card.colour < COLOURS + 2 * MODULES, "a bad card")
    for index in range(rules.noble_tiles):
        rules.nobles[index] = nobles[index]


cdef void check_deal(const Ruleset* rules, bytes cards, bytes nobles) except *:
    cdef int deck, start, stop
    for deck in range(DECKS):
        start, stop = rules.tier_start[deck], rules.tier_start[deck + 1]
        insist(sorted(cards[start:stop]) == list(range(start, stop)), "a wrong deck")
    insist(len(nobles) == rules.options.noble_count, "the wrong number of nobles")
    insist(max(nobles, default=-1) < rules.noble_tiles, "an unknown noble")


cdef void stack_decks(const Ruleset* rules, State* state, bytes cards) except *:
    cdef int deck, start, stop, index
    state.stacked = True
    for deck in range(DECKS):
        start, stop = rules.tier_start[deck], rules.tier_start[deck + 1]
        for index in range(start, stop):
            state.decks[index] = cards[start + stop - 1 - index]


cdef State* state_of(Position position) except NULL:
    cdef bytes game = b"modules" if MODULES else b"classic"
    insist(strcmp(position.engine.table.game, game) == 0, "a position of another game")
    return <State*>position.state.data


cdef const Ruleset* rules_of(Position position) noexcept:
    return <const Ruleset*>position.rules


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
    insist(0 <= index < position.ruleset.players, "an unknown seat")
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
    insist(0 <= card < rules_of(position).card_count, "an unknown card")
    return payment.amount_due(&table.seats[table.seat], rules_of(position).cards[card].cost)
