# Cities. The game ends with the round in which a player meets a city, and only those who meet one
# can win. In the first edition the player takes the tile, so the others need another.
from libc.stdint cimport uint32_t

from variant cimport CITY_LANES, MoreSeat

from splendor.engine.support.machine cimport bit, only_if, rarely
from splendor.engine.support.simd cimport Lanes, load
from splendor.games.base.engine.nobles cimport smallest
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Table
from splendor.games.expansions.engine.enums cimport FIRST_EDITION
from splendor.games.expansions.engine.goals cimport (
    as_points, goals_open_to, points_lacking, withheld_goals,
)

cdef enum:
    USUAL_CITY_POINTS = 13


cdef inline uint32_t cities_to_take(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    cdef uint32_t met = table.more.seats[seat].met & table.more.goals & CITY_LANES
    return only_if(rules.more.editions.cities == FIRST_EDITION, met)


cdef inline void take_city(Table* table, int seat, int lane) noexcept nogil:
    table.more.goals &= ~bit(lane)
    table.more.seats[seat].goals |= bit(lane)


cdef inline uint32_t cities_of(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    """Those that let the seat win."""
    cdef const MoreSeat* own = &table.more.seats[seat]
    if rules.more.editions.cities == FIRST_EDITION:
        return own.goals & CITY_LANES
    return own.met & table.more.goals & CITY_LANES


cdef inline int short_of_a_city(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    """Zero or less exactly when the seat has one. Only the bots read how much more or less."""
    if cities_of(rules, table, seat):
        return min(0, USUAL_CITY_POINTS - table.seats[seat].points)
    cdef Lanes short = as_points(points_lacking(table, seat), load(table.more.seats[seat].distance))
    cdef uint32_t cities = goals_open_to(table, seat) & CITY_LANES
    if rarely(rules.has_windows):
        cities &= ~withheld_goals(rules, table, seat)
    return max(1, smallest(short, cities))
