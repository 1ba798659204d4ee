# Splendor Marvel. Its locations are nobles. To win, a player needs the target, a bonus in every
# colour and the Time token.
from libc.stdint cimport uint32_t

from variant cimport MoreSeat

from splendor.engine.support.machine cimport bit, count_bits
from splendor.engine.support.simd cimport every, to_word
from splendor.games.base.engine.enums cimport AVENGERS_TILE, TIME_TOKEN
from splendor.games.base.engine.gems cimport ALL_COLOURS, kinds_with
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Seat, Table, has_power
from splendor.games.expansions.engine.enums cimport ONE_TAG
from splendor.games.expansions.engine.goals cimport as_points
from splendor.games.expansions.engine.powers cimport rescore

cdef enum:
    TIME_TIER = 2  # from 0
    TIME_AS_CARDS = 2  # how much the bots take the Time token to be, in cards lacking


cdef inline int tags_of(int trait) noexcept nogil:
    return max(0, trait - ONE_TAG + 1)


cdef inline int tags_for_the_tile(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    """The first with three takes the Avengers tile; then whoever has more than its holder."""
    cdef int needed = rules.more.options.avengers_tags
    cdef int rival
    for rival in range(rules.players):
        if rival != seat and has_power(&table.seats[rival], AVENGERS_TILE):
            needed = table.more.seats[rival].tags + 1
    return needed


cdef inline void take_avengers_tile(const Ruleset* rules, Table* table, int seat) noexcept nogil:
    cdef int rival
    for rival in range(rules.players):
        if has_power(&table.seats[rival], AVENGERS_TILE):
            table.seats[rival].powers &= ~bit(AVENGERS_TILE)
            table.seats[rival].points -= rules.more.options.avengers_points
            rescore(table, rival)
            table.seats[rival].need = short_of_the_gauntlet(rules, &table.seats[rival])
    table.seats[seat].powers |= bit(AVENGERS_TILE)
    table.seats[seat].points += rules.more.options.avengers_points


cdef inline void recruit(const Ruleset* rules, Table* table, int seat, int card) noexcept nogil:
    """A first card of tier 3 brings the Time token, which is never spent or returned."""
    cdef MoreSeat* own = &table.more.seats[seat]
    table.seats[seat].powers |= (rules.card_tier[card] == TIME_TIER) << TIME_TOKEN
    own.tags += tags_of(rules.card_trait[card])
    if (own.tags >= tags_for_the_tile(rules, table, seat)) & (
        not has_power(&table.seats[seat], AVENGERS_TILE)
    ):
        take_avengers_tile(rules, table, seat)


cdef inline uint32_t colours_missing(const Seat* seat) noexcept nogil:
    return ~kinds_with(seat.bonuses, 1) & ALL_COLOURS


cdef inline int stones_missing(const Seat* seat) noexcept nogil:
    return count_bits(colours_missing(seat)) + TIME_AS_CARDS * (not has_power(seat, TIME_TOKEN))


cdef inline int short_of_the_gauntlet(const Ruleset* rules, const Seat* seat) noexcept nogil:
    """Zero or less exactly when the seat qualifies."""
    cdef int points = rules.options.target_points - seat.points
    cdef int stones = stones_missing(seat)
    if stones == 0:
        return points
    return to_word(as_points(every(max(0, min(points, 255))), every(stones))) & 255
