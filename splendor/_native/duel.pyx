"""Duel's structs, to and from Python. Cards are indexes here, not ids."""
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memset, strcmp

from splendor._core.engine cimport insist
from splendor._core.position cimport Position
from splendor._engine.duel cimport payment, setup
from splendor._engine.duel.decks cimport draw
from splendor._engine.duel.enums cimport (
    BETTER_TAKE_TOKEN, CELLS, COLOURLESS, COUNTERFEITERS, COUNTERFEITER_WIDTH, DECKS, LINES,
    MAX_OF_A_KIND, MAX_RESERVES, MAX_WIDTH, ROYALS, SEATS,
)
from splendor._engine.duel.events cimport Event
from splendor._engine.duel.feature_rows cimport HOLDING, POINTS, TABLE_ROWS
from splendor._engine.duel.policies.heuristic cimport HeuristicParams
from splendor._engine.duel.results cimport Result
from splendor._engine.duel.ruleset cimport LANES, Card, Options, Ruleset
from splendor._engine.duel.state cimport LOOK_DEPTH, Seat, State, Table, is_in_set, slot_of
from splendor._engine.duel.tokens cimport KINDS, beyond, count_of
from splendor._engine.seam.enums cimport MAX_CARDS, NOTHING
from splendor._engine.support.machine cimport has_bit

# Each struct's size, and its fields when its bytes count up from one; see records.py.
cdef bytes counting = bytes(range(1, 256))
RESULT_PROBE = sizeof(Result), <object>(<Result*><char*>counting)[0]
EVENT_PROBE = sizeof(Event), <object>(<Event*><char*>counting)[0]
OPTIONS = tuple(<object>(<Options*><char*>counting)[0])
# The rows of a new network that start at random: one table of the items, and one of the groups.
SEEDED_ROWS = [range(at * TABLE_ROWS, (at + 1) * TABLE_ROWS) for at in (<int>POINTS, <int>HOLDING)]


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
    insist(
        rules.card_count <= MAX_CARDS and 0 <= min(widths) <= max(widths) <= MAX_WIDTH
        and rules.widths[<int>COUNTERFEITERS] <= COUNTERFEITER_WIDTH
        and 0 <= rules.options.reserve_limit <= MAX_RESERVES and rules.options.token_limit >= 0
        and max(counts) <= MAX_OF_A_KIND and sum(counts) <= 255,
        "rules beyond its limits",
    )
    for at in range(SEATS):
        rules.seats[at] = seats[at]
    taken = rules.seats[0].starting_tokens + rules.seats[1].starting_tokens
    insist(beyond(taken, rules.supply) == 0, "handicaps beyond the supply")
    for at in range(rules.card_count):
        card = &rules.cards[at]
        card[0] = cards[at]
        insist(
            rules.cards[max(at - 1, 0)].deck <= card.deck < DECKS
            and card.colour <= COLOURLESS and card.ability <= BETTER_TAKE_TOKEN,
            "a bad card",
        )
    setup.prepare(&rules)
    setup.init_state(&rules, &initial)
    return (<char*>&rules)[:sizeof(Ruleset)], (<char*>&initial)[:sizeof(State)]


cdef State* state_of(Position position) except NULL:
    insist(strcmp(position.engine.table.game, "duel") == 0, "a position of another game")
    return <State*>position.state.data


cdef const Seat* seat_of(Position position, int index) except NULL:
    insist(0 <= index < SEATS, "an unknown seat")
    return &state_of(position).table.seats[index]


def stack(Position position not None, list decks, bytes draws not None, uint64_t bag_seed):
    """Deal again from real decks, each in the order of drawing. The bag gives the kinds in `draws`,
    starting with the board's, and after them follows the seed."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef int deck, at
    insist(len(decks) == DECKS and max(draws, default=0) < KINDS, "a wrong deal")
    for deck in range(DECKS):
        whole = range(rules.deck_start[deck], rules.deck_start[deck + 1])
        insist(sorted(decks[deck]) == list(whole), "a wrong deck")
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
            cards.append(draw(<const Ruleset*>position.rules, &state, deck))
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
    cdef const Ruleset* rules = <const Ruleset*>position.rules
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
        cards[lane]: seat.known[slot_of(<const Ruleset*>position.rules, lane)] == NOTHING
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
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef const Seat* seat = seat_of(position, position.seat)
    insist(0 <= card < rules.card_count, "an unknown card")
    return payment.amount_due(seat, rules.cards[card].cost)
