# Splendor Duel, as the searches, the network and the drivers see any game.
from libc.stdint cimport uint8_t, uint16_t

from splendor.games.duel.engine.ending cimport winners
from splendor.games.duel.engine.enums cimport ACTING, OVER, SEATS
from splendor.engine.interface.types cimport win_parts

from splendor.games.duel.engine.ruleset cimport Ruleset
from splendor.games.duel.engine.state cimport Observation, State, card_at, observe
from splendor.games.duel.engine.setup cimport deal, seed_bots
from splendor.games.duel.engine.moves cimport MAX_MOVES, list_moves
from splendor.games.duel.engine.turn cimport play
from splendor.games.duel.engine.refusals cimport code_of, legal_move, why_illegal

from splendor.games.duel.engine.records cimport (
    MAX_OPENING, Event, PurchaseRow, begin_event, Result, TurnRow, log_opening, logged_move,
    play_logged, replay, rewrite_log, summarise, write_purchases, write_turns,
)
from splendor.games.duel.engine.records cimport begins_turn, describe_state, offers_in
from splendor.games.duel.engine.observation cimport put_observation

from splendor.games.duel.engine.hidden cimport (
    count_outcomes, determinize, fix_outcome, gather_unseen, has_secrets, reshuffle,
)

from splendor.games.duel.engine.lockstep cimport choose_lockstep, play_lockstep

from splendor.games.duel.engine.tactics cimport is_last_round, is_late, plan_facts, standing_of
from splendor.games.duel.engine.simple cimport greedy_move, random_move
from splendor.games.duel.engine.heuristic cimport (
    HeuristicParams, heuristic_move, is_stuck, list_candidates, rank_moves,
)
from splendor.games.duel.engine.tactics cimport advance, drop_blunders, progress, sure_win

from splendor.games.duel.engine.features cimport (
    GLOBAL_ROWS, GROUP_LINKS, GROUPS, ITEM_TABLES, MAX_ITEMS, PART_TABLES, TABLE_ROWS, Features,
    extract_features, group_links, next_to_act,
)
from splendor.games.duel.engine.move_features cimport (
    EffectBase, describe_move, item_blocks, prepare_effects, write_effects,
)

cdef enum:
    MAX_SEATS = 4  # that the layers of its stored networks have room for


cdef inline const char* game_name() noexcept nogil:
    return "duel"


cdef inline int to_move(const State* state) noexcept nogil:
    return state.table.seat


cdef inline int round_of(const State* state) noexcept nogil:
    return state.table.round


cdef inline bint is_over(const State* state) noexcept nogil:
    return state.table.phase == OVER


cdef inline bint is_main_action(Observation seen) noexcept nogil:
    """Privileges and replenishments are chosen beside the main actions, so they count as such."""
    return seen.table.phase == ACTING


cdef inline int observer(Observation seen) noexcept nogil:
    return seen.table.seat


cdef inline Observation observe_as(const State* state, int seat) noexcept nogil:
    return Observation(&state.table, &state.hands[seat])


# noinline
cdef inline int share(const Ruleset* rules, const State* state, int seat) noexcept nogil:
    return win_parts(SEATS, winners(rules, &state.table), seat)


cdef inline void copy_state(const Ruleset* rules, const State* state, State* copy) noexcept nogil:
    copy[0] = state[0]


cdef inline bint mark_actions(
    const Ruleset* rules, Observation seen, const uint16_t* numbers, uint8_t* mask
) noexcept nogil:
    """Duel has no quicker way than listing the moves."""
    return False


cdef inline bint is_checked(const Ruleset* rules, Observation seen) noexcept nogil:
    return is_main_action(seen)


cdef inline bint opens_with_steps(const Ruleset* rules) noexcept nogil:
    return False
