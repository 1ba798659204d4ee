# What the searches ask of this game, beyond its rules. The checks of the last turn play it out,
# so they know every module's rules. `unseen` is the game as the mover knows it.
from libc.stdint cimport uint32_t

from variant cimport CITY_LANES, COPY_COLOUR

from splendor.engine.interface.types cimport NO_MOVE, Move, PlanFacts
from splendor.engine.support.machine cimport bit, has_bit, is_single, lowest_bit, only_if
from splendor.engine.support.rng cimport Rng
from splendor.engine.support.simd cimport Lanes, at_most, from_word, is_zero, load, repeat, to_bits
from splendor.games.base.engine.ending cimport last_to_move, target_reached, winners
from splendor.games.base.engine.enums cimport (
    ACTING, BUY, CHOOSING_NOBLE, OVER, RESERVE, RETURN, RETURNING,
)
from splendor.games.base.engine.features cimport sees_powers
from splendor.games.base.engine.gems cimport COLOURS, GOLD, count_of, total
from splendor.games.base.engine.heuristic cimport best_noble
from splendor.games.base.engine.lookahead cimport within_reach
from splendor.games.base.engine.moves cimport index_of, kind_of, move_of, open_returns
from splendor.games.base.engine.nobles cimport (
    nearest_among, noble_distance, nobles_open_to, smallest,
)
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Observation, Seat, State, Table
from splendor.games.base.engine.tactics cimport (
    CARD, POINT, TOKEN, colour_of_move, plan_facts as base_plan_facts,
)
from splendor.games.base.engine.turn cimport leaves_gap
from splendor.games.expansions.engine.endgame cimport drop_searched_blunders, searched_win
from splendor.games.expansions.engine.enums cimport DISCARDING, FORTIFYING, LIFT, RESERVING
from splendor.games.expansions.engine.goals cimport (
    counted_cards, goal_lacking, goals_open_to, most_unnamed,
)
from splendor.games.expansions.engine.hidden cimport determinize
from splendor.games.expansions.engine.moves cimport Choices, choices_in, is_step, list_moves
from splendor.games.expansions.engine.policies cimport cheapest_discard, step_move
from splendor.games.expansions.engine.strongholds cimport open_places
from splendor.games.expansions.engine.turn cimport known_after, play


cdef inline int progress(const State* state, int index) noexcept nogil:
    cdef const Seat* seat = &state.table.seats[index]
    cdef int tokens = total(seat.tokens) + count_of(seat.tokens, GOLD)  # gold counts twice
    return POINT * (2048 - seat.need) + CARD * total(seat.bonuses) + TOKEN * tokens


# noinline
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
    if table.phase == CHOOSING_NOBLE and not rules.more.has_noble_powers:
        return best_noble(rules, table)
    if table.phase == RETURNING and target_reached(rules, table) and not table.more.extra_turns:
        return move_of(RETURN, lowest_bit(open_returns(table, table.seat)))
    if table.phase == DISCARDING:
        return cheapest_discard(rules, table)
    if not is_step(table.phase) or table.phase == RESERVING:
        return NO_MOVE
    choices = choices_in(rules, table, table.seat, table.phase)
    if is_single(choices.sets[0]) and not choices.sets[1] | choices.sets[2] | choices.may_decline:
        return move_of(choices.kind, lowest_bit(choices.sets[0]))
    return NO_MOVE


# noinline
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


cdef inline bint is_searched(const Ruleset* rules) noexcept nogil:
    """Whether endgame.pxd checks the end. The official games do with the quicker checks below."""
    return rules.has_powers or rules.players > 4 or rules.options.end_after_rounds


cdef inline bint is_checked(const Ruleset* rules, Observation seen) noexcept nogil:
    cdef int phase = seen.table.phase
    if sees_powers(rules, seen.table.seat):
        return phase != RETURNING or seen.table.more.extra_turns
    return phase == ACTING and not rules.has_powers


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


# noinline
cdef inline Move sure_win(
    const Ruleset* rules, const State* unseen, const Move* moves, int count
) noexcept nogil:
    """A purchase that ends the game and wins it outright, or NO_MOVE."""
    cdef const Table* table = &unseen.table
    cdef int index
    if is_searched(rules):
        return searched_win(rules, unseen, moves, count)
    if not is_last_turn(rules, table):
        return NO_MOVE
    if not within_reach(rules, rules.options.target_points - table.seats[table.seat].need):
        return NO_MOVE
    for index in range(count):
        if kind_of(moves[index]) == BUY:
            if winners_after(rules, unseen, moves[index]) == bit(table.seat):
                return moves[index]
    return NO_MOVE


# noinline
cdef inline int drop_blunders(
    const Ruleset* rules, const State* unseen, Move* moves, int count
) noexcept nogil:
    """In Marvel, taking the Avengers tile can put off the end. If so, only that is kept."""
    cdef const Table* table = &unseen.table
    cdef uint32_t seats
    cdef int index, kept = 0
    if is_searched(rules):
        return drop_searched_blunders(rules, unseen, moves, count)
    if not (rules.more.editions.marvel and target_reached(rules, table)):
        return count
    for index in range(count if is_last_turn(rules, table) else 0):
        if kind_of(moves[index]) == BUY:
            seats = winners_after(rules, unseen, moves[index])
            if seats == 0 or has_bit(seats, table.seat):
                moves[kept] = moves[index]
                kept += 1
    return kept if kept else count


cdef inline PlanFacts plan_facts(const Ruleset* rules, Observation seen, Move move) noexcept nogil:
    """A plan for nobles goes for the nearest city. A copy card can be of any colour."""
    cdef const Table* table = seen.table
    cdef PlanFacts facts = base_plan_facts(rules, seen, move)
    cdef uint32_t cities = goals_open_to(table, table.seat) & CITY_LANES
    cdef int colour = colour_of_move(rules, seen, move)
    cdef Lanes distance = load(table.more.seats[table.seat].distance)
    cdef Lanes counts = from_word(counted_cards(rules, table, table.seat))
    cdef uint32_t nobles = nobles_open_to(table, &table.seats[table.seat])
    if nobles and colour < COLOURS:  # they may count a double card as one
        nobles = nearest_among(noble_distance(table, table.seat), nobles)
        nobles &= ~to_bits(at_most(load(table.noble_needs[colour]), repeat(counts, colour)))
        facts.helps_tile = nobles != 0
    if cities:
        facts.has_tile, facts.helps_tile = smallest(distance, cities) == 0, False
    if cities and colour < COLOURS:
        cities = nearest_among(distance, cities)
        distance = goal_lacking(table, counts, most_unnamed(table, counts), colour)
        facts.helps_tile = cities & ~to_bits(is_zero(distance)) != 0
    facts.helps_tile |= colour == COPY_COLOUR
    return facts
