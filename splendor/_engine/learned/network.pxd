# From Outlooks to each seat's chance of winning, in integers.
#
# A card's rows are added and rectified, and so are a colour's. A seat is the sum and the peak of
# its cards, the sum of its colours and its traits, through one layer; all seats share those
# weights. A seat's score is its own merit, and what a second layer makes of all the seats side by
# side.
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t

from splendor._engine.gems cimport COLOURS
from splendor._engine.learned.outlook cimport (
    CALL, CARD_TABLES, HELD_CALL, HOLDING, OFFER, PART_TABLES, PATRON, SUPPLY, TABLE_ROWS,
    TRAIT_ROWS, Outlook,
)
from splendor._engine.machine cimport lowest_bit, without_lowest
from splendor._engine.ruleset cimport MAX_SEATS
from splendor._engine.words cimport (
    Sums, Words, add_pair, add_words, larger_words, load_words, narrow, no_sums, no_words,
    rectified, store_words,
)

cdef enum:
    WORDS = 16  # in a vector
    PART_VECTORS = 2
    SEAT_VECTORS = 4
    TABLE_VECTORS = 2
    PART_UNITS = PART_VECTORS * WORDS
    POOLED_UNITS = 3 * PART_UNITS
    SEAT_UNITS = SEAT_VECTORS * WORDS
    TABLE_UNITS = TABLE_VECTORS * WORDS
    UNIT_BITS = 9  # below the binary point, in rows and in units' values
    WEIGHT_BITS = 10  # likewise, in the layers
    CERTAIN = 1 << 20  # a chance of one

cdef struct Network:
    int16_t parts[PART_TABLES * TABLE_ROWS][PART_UNITS]
    int16_t traits[TRAIT_ROWS][SEAT_UNITS]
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


cdef inline void add_rows(
    Part* part, const Network* net, size_t table, const uint8_t* rows, uint32_t lanes
) noexcept nogil:
    while lanes:
        add_row(part, net, table, rows[<size_t>lowest_bit(lanes)])
        lanes = without_lowest(lanes)


cdef inline void pool(const Network* net, const Outlook* outlook, int16_t* pooled) noexcept nogil:
    cdef Part cards = no_part(), peak = no_part(), colours = no_part()
    cdef uint32_t lanes = outlook.cards
    cdef Part part
    cdef size_t lane
    cdef int table, colour, at
    while lanes:
        lane, lanes, part = lowest_bit(lanes), without_lowest(lanes), no_part()
        for table in range(CARD_TABLES):
            add_row(&part, net, table, outlook.card[table][lane])
        for at in range(PART_VECTORS):
            cards.units[at] = add_words(cards.units[at], rectified(part.units[at]))
            peak.units[at] = larger_words(peak.units[at], part.units[at])
    for colour in range(COLOURS):
        part, lanes = no_part(), outlook.calls[colour]
        add_row(&part, net, HOLDING, outlook.holding[colour])
        add_row(&part, net, SUPPLY, outlook.supply[colour])
        add_rows(&part, net, CALL, outlook.call[colour], lanes & ~outlook.held)
        add_rows(&part, net, HELD_CALL, outlook.call[colour], lanes & outlook.held)
        add_rows(&part, net, OFFER, outlook.offer, outlook.offers[colour])
        add_rows(&part, net, PATRON, outlook.patron[colour], outlook.patrons[colour])
        for at in range(PART_VECTORS):
            colours.units[at] = add_words(colours.units[at], rectified(part.units[at]))
    for at in range(PART_VECTORS):
        store_words(pooled + WORDS * at, cards.units[at])
        store_words(pooled + WORDS * at + PART_UNITS, peak.units[at])
        store_words(pooled + WORDS * at + 2 * PART_UNITS, colours.units[at])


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


cdef inline void weigh_seat(
    const Network* net, const Outlook* outlook, int16_t* seat
) noexcept nogil:
    cdef int16_t pooled[POOLED_UNITS]
    cdef Words units[SEAT_VECTORS]
    cdef const int16_t* row
    cdef int index, at
    pool(net, outlook, pooled)
    apply_layer(net.seat_layer, pooled, POOLED_UNITS, units, SEAT_VECTORS)
    for index in range(outlook.trait_count):
        row = net.traits[outlook.traits[index]]
        for at in range(SEAT_VECTORS):
            units[at] = add_words(units[at], load_words(row + WORDS * at))
    for at in range(SEAT_VECTORS):
        store_words(seat + WORDS * at, rectified(units[at]))


cdef inline int64_t halved(int64_t times) noexcept nogil:
    """2**30 halved so many times, given in 2**-16. The parabola is within 0.3% of the curve."""
    cdef int64_t fraction = times & 0xffff
    cdef int64_t drop = fraction * (44012 - (fraction * 11244 >> 16)) >> 2
    return ((<int64_t>1 << 30) - drop) >> min(times >> 16, 18)


cdef inline void judge(
    const Network* net, const Outlook* outlooks, int players, int32_t* chances
) noexcept nogil:
    """In the order of the Outlooks. A score is the binary logarithm of a seat's odds."""
    cdef int16_t seats[MAX_SEATS * SEAT_UNITS]
    cdef int16_t table[TABLE_UNITS]
    cdef Words units[TABLE_VECTORS]
    cdef int64_t odds[MAX_SEATS]
    cdef int64_t best = 0, all_odds = 0
    cdef uint32_t score
    cdef int order, at
    for order in range(players):
        weigh_seat(net, &outlooks[order], seats + order * SEAT_UNITS)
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
