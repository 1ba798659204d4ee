# The widths of the network's layers, which are the same for every game.

cdef enum:
    WORDS = 32  # in a vector
    PART_UNITS = WORDS
    POOLED_UNITS = 3 * PART_UNITS
    SEAT_VECTORS = 2
    SEAT_UNITS = SEAT_VECTORS * WORDS
    TABLE_UNITS = WORDS
    MOVE_KINDS = WORDS
    CONTEXT_UNITS = PART_UNITS + MOVE_KINDS
    CHANNELS = 8  # the policy's scores for each part
    EFFECTS = 4  # an item's first channels; the rest are for being a move's target
    ITEM_BLOCK = 16  # effects are laid out by block of items, then effect, then item
    EFFECT_BLOCK = EFFECTS * ITEM_BLOCK
    UNIT_BITS = 9  # below the binary point, in rows, in units' values and in logits
    WEIGHT_BITS = 10  # likewise, in the layers
