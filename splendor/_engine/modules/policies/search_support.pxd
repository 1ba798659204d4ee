# What the searches ask of this game, beyond its rules. The checks of the last turn play it out,
# so they know every module's rules. `unseen` is the game as the mover knows it.
from libc.stdint cimport uint32_t

from splendor._engine.classic.ending cimport last_to_move, target_reached, winners
from splendor._engine.classic.enums cimport BUY, CHOOSING_NOBLE, OVER, RESERVE, RETURN, RETURNING
from splendor._engine.classic.gems cimport GOLD, count_of, total
from splendor._engine.classic.lookahead cimport within_reach
from splendor._engine.classic.moves cimport index_of, kind_of, move_of, open_returns
from splendor._engine.classic.policies.heuristic cimport best_noble
from splendor._engine.classic.policies.search_support cimport CARD, POINT, TOKEN
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Observation, Seat, State, Table
from splendor._engine.classic.turn cimport leaves_gap
from splendor._engine.modules.enums cimport DISCARDING, FORTIFYING, LIFT
from splendor._engine.modules.hidden cimport determinize
from splendor._engine.modules.moves cimport Choices, choices_in, is_step, list_moves
from splendor._engine.modules.policies.heuristic cimport cheapest_discard
from splendor._engine.modules.policies.simple cimport step_move
from splendor._engine.modules.strongholds cimport open_places
from splendor._engine.modules.turn cimport known_after, play
from splendor._engine.seam.types cimport NO_MOVE, Move
from splendor._engine.support.machine cimport bit, has_bit, is_single, lowest_bit, only_if
from splendor._engine.support.rng cimport Rng


cdef inline int progress(const State* state, int index) noexcept nogil:
    cdef const Seat* seat = &state.table.seats[index]
    cdef int tokens = total(seat.tokens) + count_of(seat.tokens, GOLD)  # gold counts twice
    return POINT * (2048 - seat.need) + CARD * total(seat.bonuses) + TOKEN * tokens


cdef inline int list_candidates(const Ruleset* rules, Observation seen, Move* moves) noexcept nogil:
    """The legal moves, less lifting a stronghold while another could be placed."""
    cdef int count = list_moves(rules, seen, moves)
    cdef int index, kept = 0
    if seen.table.phase != FORTIFYING or not open_places(seen.table, seen.table.seat):
        return count
    for index in range(count):
        moves[kept] = moves[index]
        kept += kind_of(moves[index]) != LIFT
    return kept


cdef inline Move routine_move(const Ruleset* rules, const State* state) noexcept nogil:
    """The next move if it needs no search, or else NO_MOVE."""
    cdef const Table* table = &state.table
    cdef Choices choices
    if table.phase == CHOOSING_NOBLE:
        return best_noble(rules, table)
    if table.phase == RETURNING and target_reached(rules, table):
        return move_of(RETURN, lowest_bit(open_returns(table, table.seat)))
    if table.phase == DISCARDING:
        return cheapest_discard(rules, table)
    if not is_step(table.phase):
        return NO_MOVE
    choices = choices_in(rules, table, table.seat, table.phase)
    if is_single(choices.sets[0]) and not choices.sets[1] | choices.sets[2] | choices.may_decline:
        return move_of(choices.kind, lowest_bit(choices.sets[0]))
    return NO_MOVE


cdef inline uint32_t advance(const Ruleset* rules, State* state, Move move) noexcept nogil:
    """Play a move and what follows that needs no search. Gives the lanes of any cards drawn."""
    cdef Table* table = &state.table
    cdef uint32_t free = rules.hand_lanes & ~table.seats[table.seat].held
    cdef uint32_t known = table.shown
    cdef bint is_blind = kind_of(move) == RESERVE and not leaves_gap(rules, index_of(move))
    while move != NO_MOVE:
        known &= known_after(table, move)
        play(rules, state, move)
        move = routine_move(rules, state)
    return table.shown & ~known | only_if(is_blind, free & -free)


cdef inline bint is_last_turn(const Ruleset* rules, const Table* table) noexcept nogil:
    """If anyone qualifies when it ends."""
    return last_to_move(rules, table.seat) == table.seat


cdef inline uint32_t winners_after(
    const Ruleset* rules, const State* unseen, Move move
) noexcept nogil:
    """If the game ends with this turn, when the mover takes its steps as `greedy` does; or 0."""
    cdef int mover = unseen.table.seat
    cdef Rng rng = 0
    cdef State after
    determinize(rules, unseen, mover, 0, &after)
    advance(rules, &after, move)
    while is_step(after.table.phase):
        advance(rules, &after, step_move(rules, &after.table, True, &rng))
    return winners(rules, &after.table) if after.table.phase == OVER else 0


cdef inline Move sure_win(
    const Ruleset* rules, const State* unseen, const Move* moves, int count
) noexcept nogil:
    """A purchase that ends the game and wins it outright, or NO_MOVE."""
    cdef const Table* table = &unseen.table
    cdef int index
    if not is_last_turn(rules, table):
        return NO_MOVE
    if not within_reach(rules, rules.options.target_points - table.seats[table.seat].need):
        return NO_MOVE
    for index in range(count):
        if kind_of(moves[index]) == BUY:
            if winners_after(rules, unseen, moves[index]) == bit(table.seat):
                return moves[index]
    return NO_MOVE


cdef inline int drop_blunders(
    const Ruleset* rules, const State* unseen, Move* moves, int count
) noexcept nogil:
    """In Marvel, taking the Avengers tile can put off the end. If so, only that is kept."""
    cdef const Table* table = &unseen.table
    cdef uint32_t seats
    cdef int index, kept = 0
    if not (rules.more.editions.marvel and target_reached(rules, table)):
        return count
    for index in range(count if is_last_turn(rules, table) else 0):
        if kind_of(moves[index]) == BUY:
            seats = winners_after(rules, unseen, moves[index])
            if seats == 0 or has_bit(seats, table.seat):
                moves[kept] = moves[index]
                kept += 1
    return kept if kept else count
