# What nobles, posts and cities ask of a seat's cards, and how far a seat is from that.
from libc.stdint cimport uint32_t

from variant cimport FIRST_CITY, Goal, MoreSeat, MoreTable

from splendor.engine.interface.enums cimport NO_CITY, NO_POST
from splendor.engine.interface.types cimport Window
from splendor.engine.support.machine cimport bit, count_bits, has_bit, only_if
from splendor.engine.support.simd cimport (
    Lanes, add, equal, every, is_zero, larger, load, merge, quarter, repeat, smaller, store, sub,
    to_bits, where,
)
from splendor.games.base.engine.gems cimport COLOURS, Gems, count_of
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Table
from splendor.games.base.engine.windows cimport window_of


cdef inline Gems counted_cards(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    """A double card counts as one, or as its two bonuses."""
    if rules.more.options.double_card_counts == 2:
        return table.seats[seat].bonuses
    return table.more.seats[seat].pile


cdef inline Lanes most_unnamed(const Table* table, Lanes counts) noexcept nogil:
    """For each goal, the most cards in one colour that it does not name."""
    cdef Lanes most = every(0)
    cdef int colour
    for colour in range(COLOURS):
        most = larger(
            most, where(repeat(counts, colour), is_zero(load(table.more.goal_needs[colour])))
        )
    return most


cdef inline Lanes goal_lacking(
    const Table* table, Lanes counts, Lanes unnamed, int colour
) noexcept nogil:
    """For each goal. A city's other colour is whichever the seat has most of."""
    cdef Lanes needs = load(table.more.goal_needs[colour])
    cdef Lanes owned = repeat(counts, colour)
    cdef Lanes is_other = where(is_zero(needs), equal(owned, unnamed))
    return sub(merge(needs, where(load(table.more.goal_other_colour), is_other)), owned)


cdef inline void measure_goals(Table* table, int seat, Lanes counts) noexcept nogil:
    cdef MoreTable* more = &table.more
    cdef Lanes distance = add(
        sub(load(more.goal_nobles), every(count_bits(table.seats[seat].nobles))),
        sub(load(more.goal_other_colour), most_unnamed(table, counts)),
    )
    cdef int colour
    for colour in range(COLOURS):
        distance = add(distance, sub(load(more.goal_needs[colour]), repeat(counts, colour)))
    store(more.seats[seat].distance, distance)


cdef inline Lanes points_lacking(const Table* table, int seat) noexcept nogil:
    return sub(load(table.more.goal_points), every(min(table.seats[seat].points, 255)))


cdef inline uint32_t goals_met(const Table* table, int seat) noexcept nogil:
    cdef const MoreSeat* own = &table.more.seats[seat]
    return to_bits(is_zero(merge(load(own.distance), points_lacking(table, seat)))) & ~own.barred


# noinline
cdef inline uint32_t withheld_goals(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    """By a restriction for some rounds."""
    cdef const Window* window = window_of(rules, table, seat)
    cdef uint32_t lanes = 0
    cdef int lane
    for lane in range(FIRST_CITY if window else 0):
        lanes |= only_if(window.bans[lane] & NO_POST != 0, bit(lane))
        lanes |= only_if(window.bans[table.more.city[lane]] & NO_CITY != 0, bit(FIRST_CITY + lane))
    return lanes


cdef inline uint32_t goals_open_to(const Table* table, int seat) noexcept nogil:
    return table.more.goals & ~(table.more.seats[seat].goals | table.more.seats[seat].barred)


cdef inline Lanes as_points(Lanes points, Lanes cards) noexcept nogil:
    """One measure of lacking both points and cards. They come together, so the larger leads."""
    cards = add(cards, cards)
    return add(larger(points, cards), quarter(smaller(points, cards)))


cdef inline void put_goal(
    const Ruleset* rules, Table* table, int lane, const Goal* goal
) noexcept nogil:
    cdef int colour, seat
    table.more.goals |= bit(lane)
    for colour in range(COLOURS):
        table.more.goal_needs[colour][lane] = count_of(goal.needs, colour)
    table.more.goal_points[lane] = goal.points
    table.more.goal_other_colour[lane] = goal.other_colour
    table.more.goal_nobles[lane] = goal.nobles
    for seat in range(rules.players):
        table.more.seats[seat].barred |= has_bit(goal.bans, seat) << lane
