"""The base game's structs, to and from Python. Cards and nobles are indexes here, not ids."""
from libc.stdint cimport uint8_t
from libc.string cimport memset, strcmp

from splendor._core.engine cimport insist
from splendor._core.position cimport Position
from splendor._engine.classic cimport payment, setup
from splendor._engine.classic.decks cimport draw
from splendor._engine.classic.enums cimport (
    BUY, DEALT, MAX_NOBLES, MAX_RESERVES, MAX_WIDTH, RESERVE, TIERS,
)
from splendor._engine.classic.events cimport Event
from splendor._engine.classic.features cimport HOLDING, POINTS, TABLE_ROWS
from splendor._engine.classic.gems cimport COLOURS
from splendor._engine.classic.policies.parameters cimport HeuristicParams
from splendor._engine.classic.results cimport Result
from splendor._engine.classic.ruleset cimport Card, Options, Ruleset
from splendor._engine.classic.state cimport Seat, State, Table, card_in
from splendor._engine.seam.enums cimport MAX_CARDS, MAX_NOBLE_TILES, MAX_SEATS, NOTHING
from splendor._engine.support.machine cimport has_bit, prepare_bit_table

prepare_bit_table()


cdef void number_bytes(void* memory, size_t size) noexcept:
    cdef size_t at
    for at in range(size):
        (<uint8_t*>memory)[at] = at + 1


cdef Options options
cdef Result result
cdef Event event
number_bytes(&result, sizeof(Result))
number_bytes(&event, sizeof(Event))

OPTIONS = tuple(<object>options)
# Each struct's size, and its fields when its bytes count up from one; see records.py.
RESULT_PROBE = sizeof(Result), <object>result
EVENT_PROBE = sizeof(Event), <object>event
# The rows of a new network that start at random: one table of the items, and one of the groups.
SEEDED_ROWS = [range(at * TABLE_ROWS, (at + 1) * TABLE_ROWS) for at in (<int>POINTS, <int>HOLDING)]


def takes():
    """The gems of each take, by its index."""
    cdef Ruleset rules
    memset(&rules, 0, sizeof(Ruleset))
    setup.prepare_takes(&rules)
    return rules.take_gems


def pack_params(dict fields):
    cdef HeuristicParams params = fields
    return (<char*>&params)[:sizeof(HeuristicParams)]


def pack_rules(dict house, supply, list seats, list cards, list nobles):
    """The Ruleset, and the State that every deal starts from."""
    cdef Ruleset rules
    cdef State initial
    cdef Card* card
    cdef int index
    memset(&rules, 0, sizeof(Ruleset))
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
        insist(rules.card_tier[index] < TIERS and card.colour < COLOURS, "a bad card")
    for index in range(rules.noble_tiles):
        rules.nobles[index] = nobles[index]
    setup.prepare(&rules)
    setup.init_state(&rules, &initial)
    return (<char*>&rules)[:sizeof(Ruleset)], (<char*>&initial)[:sizeof(State)]


cdef State* state_of(Position position) except NULL:
    insist(strcmp(position.engine.table.game, "classic") == 0, "a position of another game")
    return <State*>position.state.data


cdef const Ruleset* rules_of(Position position) noexcept:
    return <const Ruleset*>position.rules


def stack(Position position not None, bytes cards not None, bytes nobles not None):
    """Deal again from real decks: all the cards, tier by tier, each in the order of drawing."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef int tier, start, stop, index
    for tier in range(TIERS):
        start, stop = rules.tier_start[tier], rules.tier_start[tier + 1]
        insist(sorted(cards[start:stop]) == list(range(start, stop)), "a wrong deck")
    insist(len(nobles) == rules.options.noble_count, "the wrong number of nobles")
    insist(max(nobles, default=-1) < rules.noble_tiles, "an unknown noble")
    setup.init_state(rules, state)
    state.stacked = True
    for tier in range(TIERS):
        start, stop = rules.tier_start[tier], rules.tier_start[tier + 1]
        for index in range(start, stop):
            state.decks[index] = cards[start + stop - 1 - index]
    setup.lay_out(rules, state, <const uint8_t*><char*>nobles)
    position.begin_log()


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


def belongings(Position position not None, int seat):
    """A seat's cards, its hand (each card, and whether it came blind) and nobles, in order."""
    cdef list cards = [], visitors = []
    cdef dict hand = {}
    cdef Event entry
    cdef size_t index
    state_of(position)
    for index in range(position.log.count):
        entry = (<const Event*>position.log.events)[index]
        if entry.seat != seat or entry.kind == DEALT:
            continue
        if entry.kind == RESERVE:
            hand[entry.card] = entry.hidden
        elif entry.kind == BUY:
            hand.pop(entry.card, None)
            cards.append(entry.card)
        if entry.noble != NOTHING:
            visitors.append(entry.noble)
    return cards, hand, visitors


def undrawn(Position position not None):
    """The cards of all the decks, each deck in the order in which it will be drawn."""
    cdef State future = state_of(position)[0]
    cdef list cards = []
    cdef int tier
    for tier in range(TIERS):
        while future.table.deck_size[tier]:
            cards.append(draw(rules_of(position), &future, tier))
    return cards


def amount_due(Position position not None, int card):
    """From the seat to move."""
    cdef const Table* table = &state_of(position).table
    insist(0 <= card < rules_of(position).card_count, "an unknown card")
    return payment.amount_due(&table.seats[table.seat], rules_of(position).cards[card].cost)
