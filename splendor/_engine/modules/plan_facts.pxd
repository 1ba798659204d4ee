from libc.stdint cimport uint32_t

from variant cimport CITY_LANES, COPY_COLOUR

from splendor._engine.classic.gems cimport COLOURS
from splendor._engine.classic.nobles cimport nearest_among, noble_distance, nobles_open_to, smallest
from splendor._engine.classic.plan_facts cimport colour_of_move, plan_facts as classic_plan_facts
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Observation, Table
from splendor._engine.modules.goals cimport counted_cards, goal_lacking, goals_open_to, most_unnamed
from splendor._engine.seam.types cimport Move, PlanFacts
from splendor._engine.support.simd8 cimport (
    Lanes, at_most, from_word, is_zero, load, repeat, to_bits,
)


cdef inline PlanFacts plan_facts(const Ruleset* rules, Observation seen, Move move) noexcept nogil:
    """A plan for nobles goes for the nearest city. A copy card can be of any colour."""
    cdef const Table* table = seen.table
    cdef PlanFacts facts = classic_plan_facts(rules, seen, move)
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
