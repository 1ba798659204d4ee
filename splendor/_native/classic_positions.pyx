"""Setting up any position of the base game. Cards and nobles are indexes here, not ids."""
from splendor._engine.classic cimport setup
from splendor._engine.classic.consistency cimport check_consistency
from splendor._engine.classic.enums cimport OVER
from splendor._engine.classic.events cimport begin_event
from splendor._engine.classic.turn cimport buy

include "classic_positions.pxi"


def arrange(Position position not None, dict layout not None):
    """Put every piece where it is wanted. Python has checked that the position is possible."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef uint8_t tiles[MAX_NOBLES]
    cdef int owner, nobles = list_nobles(rules, layout, tiles)
    insist(0 <= layout["phase"] <= OVER, "an unknown phase")
    setup.init_state(rules, state)
    setup.lay_out(rules, state, tiles)
    for owner, seat in enumerate(layout["players"]):
        for card in seat["cards"]:
            put_card(rules, &state.table.market, 0, checked(rules, card))
            buy(rules, state, owner, 0, 0)
    seat_players(rules, state, layout, nobles)
    lay_cards(rules, state, layout["market"], layout["decks"])
    check_consistency(rules, state)
    begin_log(position, layout, nobles)
