# Keeping what follows from a seat's cards and points up to date.
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Seat, Table
from splendor._engine.modules.cities cimport short_of_a_city
from splendor._engine.modules.goals cimport counted_cards, goals_met, measure_goals, measure_nobles
from splendor._engine.modules.marvel cimport short_of_the_gauntlet
from splendor._engine.modules.orient cimport note_orient_cards
from splendor._engine.seam.enums cimport MAX_SEATS
from splendor._engine.support.simd8 cimport Lanes, from_word


cdef inline void note_need(const Ruleset* rules, Table* table, int seat) noexcept nogil:
    """After any change to its points or its goals. Points can fall, so the lead is found afresh."""
    cdef Seat* player = &table.seats[seat]
    cdef int least, other
    if table.more.goals | table.more.seats[seat].goals:
        table.more.seats[seat].met = goals_met(table, seat)
    if rules.more.editions.cities:
        player.need = short_of_a_city(rules, table, seat)
    elif rules.more.editions.marvel:
        player.need = short_of_the_gauntlet(rules, player)
    else:
        player.need = rules.options.target_points - player.points
    least = player.need
    for other in range(MAX_SEATS):
        least = min(least, <int>table.seats[other].need)
    table.top_points = rules.options.target_points - least


cdef inline void recount(const Ruleset* rules, Table* table, int seat) noexcept nogil:
    """After any change to its cards or its nobles."""
    if rules.orient_width:
        note_orient_cards(rules, table, seat)
    cdef Lanes counts = from_word(counted_cards(rules, table, seat))
    if table.nobles:
        measure_nobles(table, seat, counts)
    if table.more.goals:
        measure_goals(table, seat, counts)
    note_need(rules, table, seat)
