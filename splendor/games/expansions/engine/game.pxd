# The expansions and Marvel, under the same names as base/engine/game.pxd gives.
from splendor.games.base.engine.state cimport (
    copy_state, is_main_action, is_over, observe_as, observer, round_of, to_move,
)
from splendor.games.base.engine.ending cimport share

# The rules.
from variant cimport MAX_MOVES, MAX_SEATS
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Observation, State, card_at, observe
from splendor.games.base.engine.setup cimport seed_bots
from splendor.games.expansions.engine.setup cimport deal
from splendor.games.expansions.engine.moves cimport list_moves
from splendor.games.expansions.engine.turn cimport has_openings, play
from splendor.games.expansions.engine.refusals cimport code_of, legal_move, why_illegal

# What is written down.
from splendor.games.expansions.engine.records cimport (
    MAX_OPENING, Event, ExpansionResult as Result, PurchaseRow, begin_event, TurnRow, log_opening,
    logged_move, play_logged, replay, rewrite_log, summarise, write_purchases, write_turns,
)
from splendor.games.base.engine.records cimport begins_turn, describe_state, offers_in
from splendor.games.expansions.engine.observation cimport put_observation
from splendor.games.base.engine.observation cimport mark_actions

# Hidden information and chance.
from splendor.games.base.engine.hidden cimport has_secrets, reshuffle
from splendor.games.expansions.engine.hidden cimport (
    count_outcomes, determinize, fix_outcome, gather_unseen,
)

# Turns of many games at once, for speed.
from splendor.games.base.engine.lockstep cimport choose_lockstep
from splendor.games.expansions.engine.lockstep cimport play_lockstep

# Simple policies, and what the searches ask.
from splendor.games.base.engine.heuristic cimport HeuristicParams
from splendor.games.base.engine.tactics cimport is_last_round, is_late, rank_moves, standing_of
from splendor.games.expansions.engine.policies cimport (
    greedy_move, heuristic_move, is_stuck, random_move,
)
from splendor.games.expansions.engine.tactics cimport (
    advance, drop_blunders, is_checked, list_candidates, plan_facts, progress, sure_win,
)

# The network's inputs.
from splendor.games.base.engine.features cimport (
    GROUP_LINKS, GROUPS, ITEM_TABLES, MAX_ITEMS, PART_TABLES, TABLE_ROWS, Features, next_to_act,
)
from splendor.games.base.engine.move_features cimport (
    EffectBase, item_blocks, prepare_effects, write_effects,
)
from splendor.games.expansions.engine.feature_rows cimport GLOBAL_ROWS
from splendor.games.expansions.engine.features cimport extract_features, group_links
from splendor.games.expansions.engine.move_features cimport describe_move


cdef inline const char* game_name() noexcept nogil:
    return "modules"


cdef inline bint opens_with_steps(const Ruleset* rules) noexcept nogil:
    return has_openings(rules)
