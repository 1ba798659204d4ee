# `random` and `greedy`. Their actions are chosen as in the base game.
from libc.stdint cimport uint32_t

from variant cimport MAX_MOVES

from splendor._engine.classic.moves cimport move_of
from splendor._engine.classic.policies.simple cimport (
    greedy_move as classic_greedy_move, random_move as classic_random_move, with_most_points,
)
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Observation, Table
from splendor._engine.modules.enums cimport DECLINE, DISCARD, DISCARDING, TAKING_FREE
from splendor._engine.modules.moves cimport Choices, choices_in, choices_of, is_step
from splendor._engine.modules.orient cimport list_discards
from splendor._engine.seam.types cimport Bot, Move
from splendor._engine.support.machine cimport count_bits, either, nth_bit, only_if
from splendor._engine.support.rng cimport Rng, below


cdef inline Move any_choice(Choices choices, Rng* rng) noexcept nogil:
    cdef int first = count_bits(choices.sets[0])
    cdef int second = first + count_bits(choices.sets[1])
    cdef int count = second + count_bits(choices.sets[2])
    cdef int rank = below(rng, count + choices.may_decline)
    if choices.may_decline and rank == count:
        return move_of(DECLINE, 0)
    cdef uint32_t indexes = either(
        rank >= second, choices.sets[2], either(rank >= first, choices.sets[1], choices.sets[0])
    )
    cdef int kind = choices.kind + (rank >= first) + (rank >= second)
    rank -= either(rank >= second, second, only_if(rank >= first, first))
    return move_of(kind, nth_bit(indexes, rank))


cdef inline Move simple_step(
    const Ruleset* rules, const Table* table, int step, Choices choices, bint greedy, Rng* rng
) noexcept nogil:
    """At random, but `greedy` declines nothing, and takes a free card with the most points."""
    cdef Move moves[MAX_MOVES]
    if step == DISCARDING:
        return moves[below(rng, list_discards(rules, table, table.seat, moves))]
    if greedy:
        choices.may_decline = False
        if step == TAKING_FREE:
            choices.sets[0] = with_most_points(rules, table, &table.market, choices.sets[0])
    return any_choice(choices, rng)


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
