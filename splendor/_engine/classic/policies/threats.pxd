# The heuristic at the end of a game: finish safely, or stop a rival from finishing.
from libc.stdint cimport uint32_t

from splendor._engine.classic.ending cimport target_reached, target_standing
from splendor._engine.classic.enums cimport BUY, RESERVE
from splendor._engine.classic.lookahead cimport (
    Finish, overtaking, points_needed, rival_finish, standing_after, worth_at_least,
)
from splendor._engine.classic.moves cimport Actions, move_of
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport CardLanes, Table, card_at
from splendor._engine.seam.types cimport NO_MOVE, Move
from splendor._engine.support.machine cimport is_single, lowest_bit, without_lowest


cdef inline Move block(Actions actions, Finish threat) noexcept nogil:
    """Take away the one card that a rival needs, if there is just one."""
    if threat.unstoppable or not is_single(threat.lanes):
        return NO_MOVE
    if actions.buys & threat.lanes:
        return move_of(BUY, lowest_bit(threat.lanes))
    if actions.reserves & threat.lanes:
        return move_of(RESERVE, lowest_bit(threat.lanes))
    return NO_MOVE


cdef inline Move closing_move(
    const Ruleset* rules, const Table* table, const CardLanes* hand, Actions actions, bint watchful
) noexcept nogil:
    """The move that the end of the game calls for, or NO_MOVE."""
    cdef bint last_turn = target_reached(rules, table)
    cdef uint32_t lanes = actions.buys
    cdef Finish threat = Finish(0, 0, False)
    cdef Move move = NO_MOVE
    cdef int bar = -1 if last_turn else target_standing(rules)
    cdef int best = -1
    cdef int safest = -1
    cdef int lane, reached, step, rival
    cdef Finish passing
    lanes &= worth_at_least(rules, table, hand, points_needed(rules, table, table.seat, bar))
    while lanes:
        lane = lowest_bit(lanes)
        lanes = without_lowest(lanes)
        reached = standing_after(rules, table, table.seat, card_at(table, hand, lane), table.nobles)
        if reached <= bar:
            continue
        passing = Finish(0, 0, False)
        if watchful:
            passing = overtaking(rules, table, hand, lane, reached)
        if passing.standing == 0 and reached > safest:
            safest = reached
            move = move_of(BUY, lane)
        elif safest < 0 and reached > best:
            best = reached
            threat = passing
            move = move_of(BUY, lane)
    if safest >= 0 or last_turn or not watchful:
        return move
    if move != NO_MOVE:
        return move if block(actions, threat) == NO_MOVE else block(actions, threat)
    for step in range(1, rules.players):
        rival = table.seat + step
        rival -= rules.players if rival >= rules.players else 0
        threat = rival_finish(rules, table, rival, table.shown, table.nobles, bar)
        if threat.standing:
            return block(actions, threat)
    return NO_MOVE
