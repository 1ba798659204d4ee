cpdef enum:
    MAX_CITIES = 7  # on the table
    STRONGHOLDS = 3  # each seat's
    FIRST_EDITION = 2  # of a module; 1 is the current one, and 0 is for none
    DOUBLED = 8  # in the index of a COPY: it gives two
    ANY_COLOUR = 1  # in the subject of a COPYING, with DOUBLED: it is a wild bonus
    STAGES_LEFT = 5  # a seat's stage is its points_short, in so many steps
    POWER_KINDS = 51  # that the network tells apart
    WORTHS = 25  # likewise

cpdef enum Step:  # further phases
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
    STEALING
    RESERVING  # by a power
    CLEARING  # a face-up card out of the game

cpdef enum Deed:  # what an effect does, if it is no Step
    TAKING_TOKENS = 18
    EXTRA_TURN
    TOKEN_LIMIT
    RESERVE_LIMIT
    DISCOUNT
    SCORE

cpdef enum When:
    ONCE
    WHILE_OWNED
    AFTER_PURCHASE
    AFTER_RESERVATION
    AFTER_PAIR  # a take of two alike
    EACH_TURN
    EACH_TURN_IF_LAST

cpdef enum Subject:  # of a DISCOUNT or a SCORE, after the five colours
    FIRST_TIER = 5
    PER_NOBLE = 8
    PER_SET
    PER_POST
    FLAT
    SUBJECTS

cpdef enum Progress:  # flags of the turn in progress
    BEFORE_ACTION = 1
    STIRRED = 2  # it is an extra turn or began with an effect, so a pass is no sign of stalemate
    VISITED = 4  # by a noble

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
    STEAL  # a colour, plus five for each seat between the thief and the rival
    CLEAR  # a market lane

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
