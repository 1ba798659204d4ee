# The expansions and Marvel, under the same names as classic/game.pxd gives.
from splendor._engine.classic.queries cimport copy_state, is_main_action, is_over  # no-cython-lint
from splendor._engine.classic.queries cimport observe_as, observer, round_of  # no-cython-lint
from splendor._engine.classic.queries cimport share, to_move  # no-cython-lint

# The rules.
from variant cimport MAX_MOVES  # no-cython-lint
from splendor._engine.classic.ruleset cimport Ruleset  # no-cython-lint
from splendor._engine.classic.state cimport Observation, State, observe  # no-cython-lint
from splendor._engine.classic.setup cimport seed_bots  # no-cython-lint
from splendor._engine.modules.setup cimport deal  # no-cython-lint
from splendor._engine.modules.moves cimport list_moves  # no-cython-lint
from splendor._engine.modules.turn cimport play  # no-cython-lint
from splendor._engine.modules.codes cimport code_of, legal_move  # no-cython-lint
from splendor._engine.modules.refusals cimport why_illegal  # no-cython-lint

# What is written down.
from splendor._engine.modules.results cimport ModuleResult as Result  # no-cython-lint
from splendor._engine.modules.results cimport summarise  # no-cython-lint
from splendor._engine.modules.events cimport MAX_OPENING, Event, log_opening  # no-cython-lint
from splendor._engine.modules.events cimport play_logged, rewrite_log  # no-cython-lint
from splendor._engine.modules.events cimport logged_move, replay  # no-cython-lint

# Hidden information and chance.
from splendor._engine.classic.hidden cimport has_secrets, reshuffle  # no-cython-lint
from splendor._engine.modules.hidden cimport determinize, gather_unseen  # no-cython-lint
from splendor._engine.modules.hidden cimport count_outcomes, fix_outcome  # no-cython-lint

# Turns of many games at once, for speed.
from splendor._engine.classic.in_step cimport choose_in_step  # no-cython-lint
from splendor._engine.modules.in_step cimport play_in_step  # no-cython-lint

# Simple policies, and what the searches ask.
from splendor._engine.classic.policies.parameters cimport HeuristicParams  # no-cython-lint
from splendor._engine.classic.policies.search_support cimport rank_moves  # no-cython-lint
from splendor._engine.modules.policies.simple cimport greedy_move, random_move  # no-cython-lint
from splendor._engine.modules.policies.heuristic cimport heuristic_move  # no-cython-lint
from splendor._engine.modules.policies.heuristic cimport is_stuck  # no-cython-lint
from splendor._engine.modules.policies.search_support cimport advance  # no-cython-lint
from splendor._engine.modules.policies.search_support cimport progress  # no-cython-lint
from splendor._engine.modules.policies.search_support cimport drop_blunders  # no-cython-lint
from splendor._engine.modules.policies.search_support cimport sure_win  # no-cython-lint
from splendor._engine.modules.policies.search_support cimport list_candidates  # no-cython-lint
from splendor._engine.modules.plan_facts cimport plan_facts  # no-cython-lint

# The network's inputs.
from splendor._engine.classic.features cimport GROUP_LINKS, GROUPS, ITEM_TABLES  # no-cython-lint
from splendor._engine.classic.features cimport MAX_ITEMS, PART_TABLES, TABLE_ROWS  # no-cython-lint
from splendor._engine.classic.features cimport Features, next_to_act  # no-cython-lint
from splendor._engine.classic.move_features cimport EffectBase, write_effects  # no-cython-lint
from splendor._engine.classic.move_features cimport item_blocks, prepare_effects  # no-cython-lint
from splendor._engine.modules.features cimport GLOBAL_ROWS, group_links  # no-cython-lint
from splendor._engine.modules.features cimport extract_features  # no-cython-lint
from splendor._engine.modules.move_features cimport describe_move  # no-cython-lint


cdef inline const char* game_name() noexcept nogil:
    return "modules"
