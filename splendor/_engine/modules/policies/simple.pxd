# `random` and `greedy`. Their actions are chosen as in the base game.
from libc.stdint cimport uint32_t

from variant cimport MAX_MOVES

from splendor._engine.classic.moves cimport move_of
from splendor._engine.classic.policies.simple cimport (
    greedy_move as classic_greedy_move, random_bits, random_move as classic_random_move,
    with_most_points,
)
from splendor._engine.classic.policies.weighted_choice cimport draw_action
from splendor._engine.classic.ruleset cimport MAX_BLOCKS, Ruleset
from splendor._engine.classic.state cimport Observation, Table
from splendor._engine.modules.enums cimport (
    CONQUERING, DECLINE, DISCARD, DISCARDING, FORTIFYING, PLACE, REMOVE, TAKING_FREE,
)
from splendor._engine.modules.moves cimport Choices, choices_in, choices_of, is_step
from splendor._engine.modules.orient cimport list_discards
from splendor._engine.seam.types cimport Bot, Move
from splendor._engine.support.machine cimport either
from splendor._engine.support.rng cimport Rng, any_bit, below

cdef enum:
    DECLINING = 31  # among the removals, a lane that no market has


cdef inline uint32_t removals_or_declining(Choices choices, bint greedy) noexcept nogil:
    return choices.sets[2] | <uint32_t>(choices.may_decline and not greedy) << DECLINING


cdef inline Move draw_stronghold_step(
    uint32_t places, uint32_t lifts, uint32_t removals, uint32_t random
) noexcept nogil:
    """It has no branches, so that a batch can draw for many games in one vector."""
    cdef Move move = draw_action(places, lifts, removals, random, MAX_BLOCKS) + move_of(PLACE, 0)
    return either(move == move_of(REMOVE, DECLINING), move_of(DECLINE, 0), move)


cdef inline Move simple_step(
    const Ruleset* rules, const Table* table, int step, Choices choices, bint greedy, Rng* rng
) noexcept nogil:
    """At random, but `greedy` declines nothing, and takes a free card with the most points."""
    cdef Move moves[MAX_MOVES]
    if step == DISCARDING:
        return moves[below(rng, list_discards(rules, table, table.seat, moves))]
    if step == FORTIFYING:
        return draw_stronghold_step(
            choices.sets[0], choices.sets[1], removals_or_declining(choices, greedy),
            random_bits(rng),
        )
    if step == CONQUERING and not greedy and below(rng, 2):
        return move_of(DECLINE, 0)
    if step == TAKING_FREE and greedy:
        choices.sets[0] = with_most_points(rules, table, &table.market, choices.sets[0])
    return move_of(choices.kind, any_bit(rng, choices.sets[0]))


cdef inline Move step_move(
    const Ruleset* rules, const Table* table, bint greedy, Rng* rng
) noexcept nogil:
    cdef Choices choices = choices_of(DISCARD, 0)
    if table.phase != DISCARDING:
        choices = choices_in(rules, table, table.seat, table.phase)
    return simple_step(rules, table, table.phase, choices, greedy, rng)


cdef inline Move random_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if is_step(seen.table.phase):
        return step_move(rules, seen.table, False, rng)
    return classic_random_move(bot, rules, seen, rng)


cdef inline Move greedy_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if is_step(seen.table.phase):
        return step_move(rules, seen.table, True, rng)
    return classic_greedy_move(bot, rules, seen, rng)
