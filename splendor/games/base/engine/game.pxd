# The base game, as the searches, the network and the drivers see any game. They cimport from
# `game`, and setup.py compiles them once with each game's file of that name.
from splendor.engine.interface.types cimport Move

# The rules. A Ruleset has `players`, and a State has `bot_streams`.
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Observation, State, card_at, observe
from splendor.games.base.engine.setup cimport deal, seed_bots
from variant cimport MAX_MOVES, MAX_SEATS
from splendor.games.base.engine.moves cimport list_moves
from splendor.games.base.engine.turn cimport play
from splendor.games.base.engine.refusals cimport code_of, legal_move, why_illegal
from splendor.games.base.engine.state cimport (
    copy_state, is_main_action, is_over, observe_as, observer, round_of, to_move,
)
from splendor.games.base.engine.ending cimport share

# What is written down. A Result starts with a Header.
from splendor.games.base.engine.records cimport (
    MAX_OPENING, Event, PurchaseRow, begin_event, Result, TurnRow, log_opening, logged_move,
    play_logged, replay, rewrite_log, summarise, write_purchases, write_turns,
)
from splendor.games.base.engine.records cimport begins_turn, describe_state, offers_in
from splendor.games.base.engine.observation cimport mark_actions, put_observation

# Hidden information and chance.
from splendor.games.base.engine.hidden cimport (
    count_outcomes, determinize, fix_outcome, gather_unseen, has_secrets, reshuffle,
)

# Turns of many games at once, for speed.
from splendor.games.base.engine.lockstep cimport choose_lockstep, play_lockstep

# Simple policies, and what the searches ask.
from splendor.games.base.engine.simple cimport greedy_move, random_move
from splendor.games.base.engine.heuristic cimport HeuristicParams, heuristic_move, is_stuck
from splendor.games.base.engine.tactics cimport (
    advance, drop_blunders, is_last_round, is_late, plan_facts, progress, rank_moves, standing_of,
    sure_win,
)

# The network's inputs. Features have `items`, `item`, `globals` and `global_count`.
from splendor.games.base.engine.features cimport (
    GLOBAL_ROWS, GROUP_LINKS, GROUPS, ITEM_TABLES, MAX_ITEMS, PART_TABLES, TABLE_ROWS, Features,
    extract_features, group_links, next_to_act,
)
from splendor.games.base.engine.move_features cimport (
    EffectBase, describe_move, item_blocks, prepare_effects, write_effects,
)


cdef inline const char* game_name() noexcept nogil:
    return "classic"


# noinline
cdef inline int list_candidates(const Ruleset* rules, Observation seen, Move* moves) noexcept nogil:
    """The legal moves that are worth a bot's time: here, all."""
    return list_moves(rules, seen, moves)


cdef inline bint is_checked(const Ruleset* rules, Observation seen) noexcept nogil:
    """Whether `sure_win` and `drop_blunders` can judge this decision."""
    return is_main_action(seen)


cdef inline bint opens_with_steps(const Ruleset* rules) noexcept nogil:
    """Whether a turn may begin with another decision than a main action."""
    return False
