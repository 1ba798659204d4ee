# The base game, as the searches, the network and the drivers see any game. They cimport from
# `game`, and setup.py compiles them once with each game's file of that name.
from splendor._engine.seam.types cimport Move

# The rules. A Ruleset has `players`, and a State has `bot_streams`.
from splendor._engine.classic.ruleset cimport Ruleset  # no-cython-lint
from splendor._engine.classic.state cimport Observation, State, observe  # no-cython-lint
from splendor._engine.classic.setup cimport deal, seed_bots  # no-cython-lint
from variant cimport MAX_MOVES  # no-cython-lint
from splendor._engine.classic.moves cimport list_moves  # no-cython-lint
from splendor._engine.classic.turn cimport play  # no-cython-lint
from splendor._engine.classic.codes cimport code_of, legal_move  # no-cython-lint
from splendor._engine.classic.refusals cimport why_illegal  # no-cython-lint
from splendor._engine.classic.queries cimport copy_state, is_main_action, is_over  # no-cython-lint
from splendor._engine.classic.queries cimport observe_as, observer, round_of  # no-cython-lint
from splendor._engine.classic.queries cimport share, to_move  # no-cython-lint

# What is written down. A Result starts with a Header.
from splendor._engine.classic.results cimport Result, summarise  # no-cython-lint
from splendor._engine.classic.events cimport MAX_OPENING, Event, log_opening  # no-cython-lint
from splendor._engine.classic.events cimport play_logged, rewrite_log  # no-cython-lint
from splendor._engine.classic.events cimport logged_move, replay  # no-cython-lint

# Hidden information and chance.
from splendor._engine.classic.hidden cimport determinize, gather_unseen  # no-cython-lint
from splendor._engine.classic.hidden cimport has_secrets, reshuffle  # no-cython-lint
from splendor._engine.classic.hidden cimport count_outcomes, fix_outcome  # no-cython-lint

# Turns of many games at once, for speed.
from splendor._engine.classic.in_step cimport choose_in_step, play_in_step  # no-cython-lint

# Simple policies, and what the searches ask.
from splendor._engine.classic.policies.simple cimport greedy_move, random_move  # no-cython-lint
from splendor._engine.classic.policies.parameters cimport HeuristicParams  # no-cython-lint
from splendor._engine.classic.policies.heuristic cimport heuristic_move, is_stuck  # no-cython-lint
from splendor._engine.classic.policies.tactics cimport drop_blunders, sure_win  # no-cython-lint
from splendor._engine.classic.policies.search_support cimport advance, progress  # no-cython-lint
from splendor._engine.classic.policies.search_support cimport rank_moves  # no-cython-lint
from splendor._engine.classic.plan_facts cimport plan_facts  # no-cython-lint

# The network's inputs. Features have `items`, `item`, `globals` and `global_count`.
from splendor._engine.classic.features cimport GLOBAL_ROWS, GROUP_LINKS, GROUPS  # no-cython-lint
from splendor._engine.classic.features cimport ITEM_TABLES, MAX_ITEMS, PART_TABLES  # no-cython-lint
from splendor._engine.classic.features cimport TABLE_ROWS, Features, group_links  # no-cython-lint
from splendor._engine.classic.features cimport extract_features, next_to_act  # no-cython-lint
from splendor._engine.classic.move_features cimport EffectBase, describe_move  # no-cython-lint
from splendor._engine.classic.move_features cimport item_blocks, prepare_effects  # no-cython-lint
from splendor._engine.classic.move_features cimport write_effects  # no-cython-lint


cdef inline const char* game_name() noexcept nogil:
    return "classic"


cdef inline int list_candidates(const Ruleset* rules, Observation seen, Move* moves) noexcept nogil:
    """The legal moves that are worth a bot's time: here, all."""
    return list_moves(rules, seen, moves)
