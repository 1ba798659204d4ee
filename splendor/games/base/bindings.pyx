"""The base game's structs, to and from Python. Cards and nobles are indexes here, not ids."""
cimport splendor.games.base.engine.setup as setup
from splendor.games.base.engine.consistency cimport check_consistency
from splendor.games.base.engine.heuristic cimport HeuristicParams
from splendor.games.base.engine.ruleset cimport Options
from splendor.games.base.engine.turn cimport buy

include "engine/enums.pxd"  # included, so that Python gets them from this module
include "bindings.pxi"

OPTIONS = tuple(<object>(<Options*><char*>counting)[0])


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
    setup.init_state(rules, state)
    stack_decks(rules, state, cards, nobles)
    setup.lay_out(rules, state, <const uint8_t*><char*>nobles)
    position.begin_log()


def belongings(Position position not None, int seat):
    """A seat's cards, its hand (each card, and whether it came blind) and nobles, in order."""
    state_of(position)
    cdef list cards = starting_cards(rules_of(position), seat), visitors = []
    cdef dict hand = {}
    cdef Event entry
    cdef size_t index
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
    return list(dict.fromkeys(cards)), hand, visitors


def arrange(Position position not None, dict layout not None):
    """Put every piece where it is wanted. Python has checked that the position is possible."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = rules_of(position)
    cdef uint8_t tiles[MAX_NOBLES]
    cdef int owner, nobles = list_nobles(rules, layout, tiles)
    require(0 <= layout["phase"] <= OVER, "an unknown phase")
    setup.clear_table(rules, state)
    setup.lay_out(rules, state, tiles)
    for owner, seat in enumerate(layout["players"]):
        for card in seat["cards"]:
            put_card(rules, &state.table.market, 0, checked(rules, card))
            buy(rules, state, owner, 0, 0)
    seat_players(rules, state, layout, nobles)
    lay_cards(rules, state, layout["market"], layout["decks"])
    check_consistency(rules, state)
    begin_log(position, layout, nobles)
