# From Features to each seat's chance of winning, in integers.
#
# A game describes a seat by parts: items, such as cards, and groups, such as colours. A part is
# the rectified sum of some rows of weights (embeddings). A seat is the sum and the maximum of its
# items, the sum of its groups and its global features, through one layer; all seats share those
# weights. A seat's score is its own merit, and what a second layer makes of all the seats side by
# side.
from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t

from game cimport (
    GLOBAL_ROWS, GROUPS, GROUP_LINKS, ITEM_TABLES, PART_TABLES, TABLE_ROWS, Features, group_links,
)

from splendor._engine.seam.enums cimport CERTAIN, MAX_SEATS
from splendor._engine.seam.layers cimport (
    PART_UNITS, PART_VECTORS, POOLED_UNITS, SEAT_UNITS, SEAT_VECTORS, TABLE_UNITS, TABLE_VECTORS,
    UNIT_BITS, WEIGHT_BITS, WORDS,
)
from splendor._engine.seam.types cimport Links
from splendor._engine.support.machine cimport lowest_bit, without_lowest
from splendor._engine.support.simd16 cimport (
    Sums, Words, add_pair, add_words, larger_words, load_words, narrow, no_sums, no_words,
    rectified, store_words,
)

cdef struct Network:
    int16_t parts[PART_TABLES * TABLE_ROWS][PART_UNITS]
    int16_t globals[GLOBAL_ROWS][SEAT_UNITS]
    int16_t seat_layer[POOLED_UNITS * SEAT_UNITS]  # by pair of inputs, unit, and one of the pair
    int16_t table_layer[MAX_SEATS * SEAT_UNITS * TABLE_UNITS]  # likewise
    int16_t table_bias[TABLE_UNITS]
    int16_t scores[MAX_SEATS][TABLE_UNITS]
    int16_t merit[SEAT_UNITS]

cdef struct Part:
    Words units[PART_VECTORS]


cdef inline Part no_part() noexcept nogil:
    cdef Part part
    cdef int at
    for at in range(PART_VECTORS):
        part.units[at] = no_words()
    return part


cdef inline void add_row(Part* part, const Network* net, size_t table, size_t row) noexcept nogil:
    cdef const int16_t* weights = net.parts[table * TABLE_ROWS + row]
    cdef int at
    for at in range(PART_VECTORS):
        part.units[at] = add_words(part.units[at], load_words(weights + WORDS * at))


cdef inline void add_links(Part* part, const Network* net, Links links) noexcept nogil:
    while links.places:
        add_row(part, net, links.table, links.rows[<size_t>lowest_bit(links.places)])
        links.places = without_lowest(links.places)


cdef inline void pool(const Network* net, const Features* features, int16_t* pooled) noexcept nogil:
    cdef Part items = no_part(), peak = no_part(), groups = no_part()
    cdef uint32_t places = features.items
    cdef Part part
    cdef size_t place
    cdef int table, group, at
    while places:
        place, places, part = lowest_bit(places), without_lowest(places), no_part()
        for table in range(ITEM_TABLES):
            add_row(&part, net, table, features.item[table][place])
        for at in range(PART_VECTORS):
            items.units[at] = add_words(items.units[at], rectified(part.units[at]))
            peak.units[at] = larger_words(peak.units[at], part.units[at])
    for group in range(GROUPS):
        part = no_part()
        for table in range(GROUP_LINKS):
            add_links(&part, net, group_links(features, group, table))
        for at in range(PART_VECTORS):
            groups.units[at] = add_words(groups.units[at], rectified(part.units[at]))
    for at in range(PART_VECTORS):
        store_words(pooled + WORDS * at, items.units[at])
        store_words(pooled + WORDS * at + PART_UNITS, peak.units[at])
        store_words(pooled + WORDS * at + 2 * PART_UNITS, groups.units[at])


cdef inline void apply_layer(
    const int16_t* weights, const int16_t* inputs, int count, Words* units, int vectors
) noexcept nogil:
    cdef Sums sums[SEAT_VECTORS]
    cdef int pair, at
    for at in range(vectors):
        sums[at] = no_sums()
    for pair in range(0, count, 2):
        for at in range(vectors):
            sums[at] = add_pair(sums[at], inputs + pair, weights + 2 * WORDS * at)
        weights += 2 * WORDS * vectors
    for at in range(vectors):
        units[at] = narrow(sums[at], WEIGHT_BITS)


cdef inline void encode_seat(
    const Network* net, const Features* features, int16_t* seat
) noexcept nogil:
    cdef int16_t pooled[POOLED_UNITS]
    cdef Words units[SEAT_VECTORS]
    cdef const int16_t* row
    cdef int index, at
    pool(net, features, pooled)
    apply_layer(net.seat_layer, pooled, POOLED_UNITS, units, SEAT_VECTORS)
    for index in range(features.global_count):
        row = net.globals[features.globals[index]]
        for at in range(SEAT_VECTORS):
            units[at] = add_words(units[at], load_words(row + WORDS * at))
    for at in range(SEAT_VECTORS):
        store_words(seat + WORDS * at, rectified(units[at]))


cdef inline int64_t halved(int64_t times) noexcept nogil:
    """2**30 halved so many times, given in 2**-16. The parabola is within 0.3% of the curve."""
    cdef int64_t fraction = times & 0xffff
    cdef int64_t drop = fraction * (44012 - (fraction * 11244 >> 16)) >> 2
    return ((<int64_t>1 << 30) - drop) >> min(times >> 16, 18)


cdef inline void forward(
    const Network* net, const Features* by_seat, int players, int32_t* chances
) noexcept nogil:
    """In the order of the Features. A score is the binary logarithm of a seat's odds."""
    cdef int16_t seats[MAX_SEATS * SEAT_UNITS]
    cdef int16_t table[TABLE_UNITS]
    cdef Words units[TABLE_VECTORS]
    cdef int64_t odds[MAX_SEATS]
    cdef int64_t best = 0, all_odds = 0
    cdef uint32_t score
    cdef int order, at
    for order in range(players):
        encode_seat(net, &by_seat[order], seats + order * SEAT_UNITS)
    apply_layer(net.table_layer, seats, players * SEAT_UNITS, units, TABLE_VECTORS)
    for at in range(TABLE_VECTORS):
        units[at] = add_words(units[at], load_words(net.table_bias + WORDS * at))
        store_words(table + WORDS * at, rectified(units[at]))
    for order in range(players):
        score = <uint32_t>1 << 31
        for at in range(TABLE_UNITS):
            score += <uint32_t>(table[at] * net.scores[order][at])
        for at in range(SEAT_UNITS):
            score += <uint32_t>(seats[order * SEAT_UNITS + at] * net.merit[at])
        odds[order] = score
        best = max(best, odds[order])
    for order in range(players):
        odds[order] = halved((best - odds[order]) >> UNIT_BITS + WEIGHT_BITS - 16)
        all_odds += odds[order]
    all_odds = (<int64_t>CERTAIN << 32) // all_odds
    for order in range(players):
        chances[order] = odds[order] * all_odds >> 32
