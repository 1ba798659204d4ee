# From one seat's Features to SEAT_UNITS numbers, in integers.
#
# A game describes a seat by parts: items, such as cards, and groups, such as colours. A part is
# the rectified sum of some rows of weights (embeddings). The seat is the sum and the maximum of its
# items and the sum of its groups, through one layer, plus the rows of its global features.
from libc.stdint cimport int16_t, uint8_t, uint32_t

from game cimport (
    GLOBAL_ROWS, GROUP_LINKS, GROUPS, ITEM_TABLES, MAX_ITEMS, PART_TABLES, TABLE_ROWS, Features,
    group_links,
)

from splendor.engine.interface.types cimport (
    PART_UNITS, POOLED_UNITS, SEAT_UNITS, SEAT_VECTORS, WEIGHT_BITS, WORDS, Links,
)
from splendor.engine.support.machine cimport lowest_bit, without_lowest
from splendor.engine.support.simd cimport (
    SUMS_AT_ONCE, Sums, Words, add_pair, add_sums, add_words, can_use_vnni, larger_words,
    load_words, narrow, no_sums, no_words, rectified, store_words,
)

cdef enum:
    MAX_PARTS = MAX_ITEMS + GROUPS

cdef struct Encoder:
    int16_t parts[PART_TABLES * TABLE_ROWS][PART_UNITS]
    int16_t globals[GLOBAL_ROWS][SEAT_UNITS]
    int16_t layer[POOLED_UNITS * SEAT_UNITS]  # by pair of inputs, unit, and one of the pair


cdef inline Words row_of(const Encoder* encoder, size_t table, size_t row) noexcept nogil:
    """The table is found first, so that its place is a constant in the instruction."""
    return load_words((&encoder.parts[table * TABLE_ROWS])[row])


cdef inline void add_links(Words* groups, const Encoder* encoder, Links links) noexcept nogil:
    cdef const uint8_t* rows
    cdef Words owned[GROUPS]  # apart, so that the others stay in registers
    cdef int group, place
    if links.stride == 0:
        for group in range(GROUPS):
            owned[group] = groups[group]
        while links.places:
            place, links.places = lowest_bit(links.places), without_lowest(links.places)
            group = links.owners[place]
            owned[group] = add_words(owned[group], row_of(encoder, links.table, links.rows[place]))
        for group in range(GROUPS):
            groups[group] = owned[group]
    while links.places:
        rows, links.places = links.rows + lowest_bit(links.places), without_lowest(links.places)
        for group in range(GROUPS):
            groups[group] = add_words(
                groups[group], row_of(encoder, links.table, rows[group * links.stride])
            )


cdef inline void add_tables(
    Words* groups, const Encoder* encoder, const Features* features
) noexcept nogil:
    """Spelt out for the six that every game has, since GCC will not unroll so large a loop."""
    cdef int table
    add_links(groups, encoder, group_links(features, 0))
    add_links(groups, encoder, group_links(features, 1))
    add_links(groups, encoder, group_links(features, 2))
    add_links(groups, encoder, group_links(features, 3))
    add_links(groups, encoder, group_links(features, 4))
    add_links(groups, encoder, group_links(features, 5))
    for table in range(6, GROUP_LINKS):
        add_links(groups, encoder, group_links(features, table))


cdef inline void pool(
    const Encoder* encoder, const Features* features, int16_t* pooled, Words* parts
) noexcept nogil:
    cdef Words items = no_words(), peak = no_words(), groups = no_words()
    cdef uint32_t places = features.items
    cdef Words by_group[GROUPS]
    cdef Words part
    cdef size_t place
    cdef int table, group
    while places:
        place, places = lowest_bit(places), without_lowest(places)
        part = row_of(encoder, 0, features.item[0][place])
        for table in range(1, ITEM_TABLES):
            part = add_words(part, row_of(encoder, table, features.item[table][place]))
        part = rectified(part)
        items, peak = add_words(items, part), larger_words(peak, part)
        if parts:
            parts[place] = part
    for group in range(GROUPS):
        by_group[group] = no_words()
    add_tables(by_group, encoder, features)
    for group in range(GROUPS):
        groups = add_words(groups, rectified(by_group[group]))
        if parts:
            parts[MAX_ITEMS + group] = rectified(by_group[group])
    store_words(pooled, items)
    store_words(pooled + PART_UNITS, peak)
    store_words(pooled + 2 * PART_UNITS, groups)


cdef inline void multiply(
    const int16_t* weights, const int16_t* inputs, int count, Words* units, int vectors, bint vnni
) noexcept nogil:
    """A layer of one vector alternates between two sums, so that neither waits for the other."""
    cdef Sums first = no_sums(), second = no_sums()
    cdef const int16_t* end = inputs + count
    cdef size_t _
    while inputs != end:
        for _ in range(4):
            first = add_pair(first, inputs, weights, vnni)
            second = add_pair(second, inputs + 2 * (vectors == 1), weights + 2 * WORDS, vnni)
            inputs, weights = inputs + 4 // vectors, weights + 4 * WORDS
    if vectors == 1:
        units[0] = narrow(add_sums(first, second), WEIGHT_BITS)
    else:
        units[0], units[1] = narrow(first, WEIGHT_BITS), narrow(second, WEIGHT_BITS)


cdef inline void apply_layer(
    const int16_t* weights, const int16_t* inputs, int count, Words* units, int vectors
) noexcept nogil:
    if can_use_vnni():
        multiply(weights, inputs, count, units, vectors, True)
    else:
        multiply(weights, inputs, count, units, vectors, False)


cdef inline void multiply_each(
    const int16_t* weights, int width, const int16_t* inputs, int count, Words* units, int rows,
    bint vnni,
) noexcept nogil:
    cdef Sums sums[SUMS_AT_ONCE]
    cdef int first = 0, row, at
    while first < rows:
        for row in range(SUMS_AT_ONCE):
            sums[row] = no_sums()
        for at in range(0, count, 2):
            for row in range(SUMS_AT_ONCE):
                if first + row < rows:
                    sums[row] = add_pair(
                        sums[row], inputs + (first + row) * count + at, weights + at * width, vnni
                    )
        for row in range(SUMS_AT_ONCE):
            if first + row < rows:
                units[first + row] = narrow(sums[row], WEIGHT_BITS)
        first += SUMS_AT_ONCE


cdef inline void apply_to_each(
    const int16_t* weights, int width, const Words* inputs, int count, Words* units, int rows
) noexcept nogil:
    """One vector of a layer of `width` units, for several rows of `count` inputs.

    The rows share each load of the weights, and no sum waits for another.
    """
    if can_use_vnni():
        multiply_each(weights, width, <const int16_t*>inputs, count, units, rows, True)
    else:
        multiply_each(weights, width, <const int16_t*>inputs, count, units, rows, False)


cdef inline void sum_seat(
    const Encoder* encoder, const Features* features, Words* sums, Words* parts
) noexcept nogil:
    """`parts` may be null. It gets the items by their places, then the groups."""
    cdef int16_t pooled[POOLED_UNITS]
    cdef Words units[SEAT_VECTORS]
    cdef const int16_t* row
    cdef int index, at
    pool(encoder, features, pooled, parts)
    apply_layer(encoder.layer, pooled, POOLED_UNITS, units, SEAT_VECTORS)
    for index in range(features.global_count):
        row = encoder.globals[features.globals[index]]
        for at in range(SEAT_VECTORS):
            units[at] = add_words(units[at], load_words(row + WORDS * at))
    for at in range(SEAT_VECTORS):
        sums[at] = units[at]


cdef inline void store_seat(int16_t* seat, const Words* sums) noexcept nogil:
    cdef int at
    for at in range(SEAT_VECTORS):
        store_words(seat + WORDS * at, rectified(sums[at]))


cdef inline void encode_seat(
    const Encoder* encoder, const Features* features, int16_t* seat
) noexcept nogil:
    cdef Words sums[SEAT_VECTORS]
    sum_seat(encoder, features, sums, NULL)
    store_seat(seat, sums)
