# Splendor Duel, as the searches, the network and the drivers see any game.
from splendor._engine.duel.ending cimport winners
from splendor._engine.duel.enums cimport ACTING, OVER
from splendor._engine.seam.types cimport twelfths

from splendor._engine.duel.ruleset cimport Ruleset  # no-cython-lint
from splendor._engine.duel.state cimport Observation, State, observe  # no-cython-lint
from splendor._engine.duel.setup cimport deal, seed_bots  # no-cython-lint
from splendor._engine.duel.moves cimport MAX_MOVES, list_moves  # no-cython-lint
from splendor._engine.duel.turn cimport play  # no-cython-lint
from splendor._engine.duel.codes cimport code_of, legal_move  # no-cython-lint
from splendor._engine.duel.refusals cimport why_illegal  # no-cython-lint

from splendor._engine.duel.results cimport Result, summarise  # no-cython-lint
from splendor._engine.duel.events cimport MAX_OPENING, Event, log_opening  # no-cython-lint
from splendor._engine.duel.events cimport logged_move, play_logged  # no-cython-lint
from splendor._engine.duel.events cimport replay, rewrite_log  # no-cython-lint

from splendor._engine.duel.hidden cimport count_outcomes, determinize  # no-cython-lint
from splendor._engine.duel.hidden cimport fix_outcome, gather_unseen  # no-cython-lint
from splendor._engine.duel.hidden cimport has_secrets, reshuffle  # no-cython-lint

from splendor._engine.duel.in_step cimport choose_in_step, play_in_step  # no-cython-lint

from splendor._engine.duel.plan_facts cimport plan_facts  # no-cython-lint
from splendor._engine.duel.policies.simple cimport greedy_move, random_move  # no-cython-lint
from splendor._engine.duel.policies.candidates cimport list_candidates  # no-cython-lint
from splendor._engine.duel.policies.heuristic cimport HeuristicParams, is_stuck  # no-cython-lint
from splendor._engine.duel.policies.heuristic cimport heuristic_move, rank_moves  # no-cython-lint
from splendor._engine.duel.policies.tactics cimport advance, drop_blunders  # no-cython-lint
from splendor._engine.duel.policies.tactics cimport progress, sure_win  # no-cython-lint

from splendor._engine.duel.feature_rows cimport GLOBAL_ROWS, GROUP_LINKS, GROUPS  # no-cython-lint
from splendor._engine.duel.feature_rows cimport ITEM_TABLES, MAX_ITEMS, Features  # no-cython-lint
from splendor._engine.duel.feature_rows cimport PART_TABLES, TABLE_ROWS  # no-cython-lint
from splendor._engine.duel.feature_rows cimport group_links  # no-cython-lint
from splendor._engine.duel.features cimport extract_features, next_to_act  # no-cython-lint
from splendor._engine.duel.move_features cimport EffectBase, describe_move  # no-cython-lint
from splendor._engine.duel.move_features cimport item_blocks, prepare_effects  # no-cython-lint
from splendor._engine.duel.move_features cimport write_effects  # no-cython-lint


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


cdef inline int share(const Ruleset* rules, const State* state, int seat) noexcept nogil:
    return twelfths(winners(rules, &state.table), seat)


cdef inline void copy_state(const Ruleset* rules, const State* state, State* copy) noexcept nogil:
    copy[0] = state[0]
