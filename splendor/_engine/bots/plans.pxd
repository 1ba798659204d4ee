# Holding a learned bot to a plan: it chooses as it likes among the actions that the plan allows.
from game cimport Observation, Ruleset, plan_facts

from splendor._engine.seam.types cimport Move, PlanFacts

cdef enum:  # as in studies/_plans.py, which also puts these numbers in words
    ENGINE = 1
    RUSH = 2
    NOBLES = 3
    FEW_COLOURS = 4
    HOARDING = 5

cdef enum:
    ENGINE_CARDS = 7
    RUSH_CARDS = 3
    MOST_COLOURS = 3
    FULL_TAKE = 3


cdef inline bint breaks_plan(int plan, PlanFacts move) noexcept nogil:
    if plan == ENGINE:
        return move.cards < ENGINE_CARDS and (move.buys or move.reserves) and move.tier > 0
    if plan == RUSH:
        return move.cards >= RUSH_CARDS and move.buys and move.points == 0
    if plan == NOBLES:
        return not move.has_tile and move.buys and not move.helps_tile
    if plan == FEW_COLOURS:
        return move.colours >= MOST_COLOURS and move.buys and move.is_new_colour and not move.points
    return plan == HOARDING and move.buys and move.room >= FULL_TAKE


cdef inline int keep_to_plan(
    int plan, const Ruleset* rules, Observation seen, Move* moves, int count
) noexcept nogil:
    """Remove the actions that break the plan, unless all do. Gives the number left."""
    cdef int kept = 0
    cdef int index
    for index in range(count):
        if not breaks_plan(plan, plan_facts(rules, seen, moves[index])):
            moves[kept] = moves[index]
            kept += 1
    return kept if kept else count
