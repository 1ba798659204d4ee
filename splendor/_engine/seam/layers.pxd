# The widths of the network's layers, which are the same for every game.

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
