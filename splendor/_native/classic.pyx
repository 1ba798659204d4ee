"""The base game's structs, to and from Python. Cards and nobles are indexes here, not ids."""
from libc.string cimport memset

from splendor._core.position cimport Position
from splendor._engine.classic cimport setup
from splendor._engine.classic.enums cimport BUY, DEALT, RESERVE
from splendor._engine.classic.events cimport Event
from splendor._engine.classic.features cimport HOLDING, POINTS, TABLE_ROWS
from splendor._engine.classic.policies.parameters cimport HeuristicParams
from splendor._engine.classic.results cimport Result
from splendor._engine.classic.ruleset cimport Options

include "classic.pxi"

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
    fill_rules(&rules, house, supply, seats, cards, nobles)
    setup.prepare(&rules)
    setup.init_state(&rules, &initial)
    return (<char*>&rules)[:sizeof(Ruleset)], (<char*>&initial)[:sizeof(State)]


def stack(Position position not None, bytes cards not None, bytes nobles not None):
    """Deal again from real decks: all the cards, tier by tier, each in the order of drawing."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    check_deal(rules, cards, nobles)
    setup.init_state(rules, state)
    stack_decks(rules, state, cards)
    setup.lay_out(rules, state, <const uint8_t*><char*>nobles)
    position.begin_log()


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
