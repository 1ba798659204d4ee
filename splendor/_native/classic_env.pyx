"""The base game, for the environments."""
from libc.stdint cimport uint8_t, uint16_t

from game cimport Observation, Ruleset, State, is_main_action, observe_as, to_move

from splendor._engine.classic.enums cimport BUY, RESERVE, TAKE, TIERS
from splendor._engine.classic.moves cimport Actions, move_of, must_pass, open_actions
from splendor._engine.classic.ruleset cimport TAKES
from splendor._engine.seam.table cimport RulesIn, StateIn
from splendor._native.classic_observation cimport put_observation
from splendor._native.encoding cimport Encoding, put_bits
from splendor._native.encoding_export cimport export, mark_legal


cdef uint8_t* observe(
    RulesIn rules, StateIn state, int seat, const uint8_t* rows, uint8_t* out
) noexcept nogil:
    return put_observation(
        out, <const Ruleset*>rules, rows, observe_as(<const State*>state, seat), seat
    )


cdef void mark_actions(
    RulesIn ruleset, StateIn game, const uint16_t* numbers, uint8_t* mask
) noexcept nogil:
    """The engine has the main actions as sets of bits, and listing them would take longer."""
    cdef const Ruleset* rules = <const Ruleset*>ruleset
    cdef Observation seen = observe_as(<const State*>game, to_move(<const State*>game))
    cdef Actions actions = open_actions(rules, seen.table, seen.hand, seen.table.seat)
    cdef int lanes = rules.market_lanes
    if not is_main_action(seen) or must_pass(actions):
        mark_legal(ruleset, game, numbers, mask)
        return
    put_bits(mask + numbers[move_of(TAKE, 0)], actions.takes, TAKES)
    put_bits(mask + numbers[move_of(RESERVE, 0)], actions.reserves, lanes + TIERS)
    put_bits(mask + numbers[move_of(BUY, 0)], actions.buys, lanes + rules.options.reserve_limit)


cdef Encoding encoding
encoding.observe = observe
capsule = export(&encoding)
encoding.mark_legal = mark_actions
