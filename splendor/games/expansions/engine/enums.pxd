cpdef enum:
    MAX_CITIES = 7  # on the table
    STRONGHOLDS = 3  # each seat's
    FIRST_EDITION = 2  # of a module; 1 is the current one, and 0 is for none
    DOUBLED = 8  # in the index of a COPY: it gives two

cpdef enum Step:  # further phases, in the order in which a turn comes to them
    KEEPING = 4
    DISCARDING
    COPYING
    RESERVING_NOBLE
    TAKING_FREE
    TAKING_GEM
    PLACING  # a stronghold that was lifted
    FORTIFYING  # the stronghold step
    CONQUERING
    CHOOSING_POST
    CHOOSING_CITY

cpdef enum StepKind:  # further kinds of move, with what the index is
    KEEP = 8  # 0 for the first card seen, 1 for the second
    DISCARD  # a card
    COPY  # a colour, plus DOUBLED
    RESERVE_NOBLE  # a noble place
    FREE  # a market lane
    GEM  # a colour
    PLACE  # a market lane
    LIFT  # likewise
    REMOVE  # likewise
    DECLINE
    POST  # a goal lane
    CITY  # likewise

cpdef enum Trait:  # of a card
    PLAIN
    GOLD_CARD
    COPY_CARD
    DOUBLE_CARD
    COPY_FREE_CARD
    RESERVE_NOBLE_CARD
    FREE_CARD
    SACRIFICE_CARD  # plus the colour to discard
    ONE_TAG = 12
    TWO_TAGS

cpdef enum StepRefusal:  # further reasons
    OCCUPIED = 16
    NOTHING_TO_COPY
    TOO_FEW_TO_DISCARD
    COPIES_FIRST
    NOT_THE_CONQUEST
    NO_STRONGHOLD_LEFT
    NO_OWN_STRONGHOLD
    NO_RIVAL_STRONGHOLD
    NOT_ALONE
    SAME_CARD
    WRONG_TIER
    MAY_NOT_DECLINE
