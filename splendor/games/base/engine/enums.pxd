cpdef enum:
    TIERS = 3
    STAGES = 16  # of a game, as the heuristic sees it

cpdef enum Phase:
    ACTING
    RETURNING
    CHOOSING_NOBLE
    OVER

cpdef enum MoveKind:  # with what a move's index is
    TAKE  # one of Ruleset.take_gems
    RESERVE  # a market or deck lane
    BUY  # a market or hand lane
    PASS
    RETURN  # a colour or gold
    NOBLE  # a noble place
    RESERVE_DECK  # only in codes
    DEALT  # only in events: a card or noble of the opening layout

cpdef enum Ban:  # a seat's bits in Card.marks, after two for each earlier seat
    MAY_NOT_BUY
    MAY_NOT_RESERVE

cpdef enum Power:  # bits of Seat.powers: what trading posts give, then what Marvel does
    GEM_AFTER_PURCHASE
    THIRD_GEM_AFTER_PAIR
    GOLD_COUNTS_DOUBLE
    FIVE_POINTS
    POINT_PER_POST
    DRAW_TWO_KEEP_ONE
    TIME_TOKEN
    AVENGERS_TILE

cpdef enum Refusal:
    ALLOWED
    WRONG_PHASE
    RESTRICTED
    GOLD_TAKEN
    NO_SUCH_TAKE
    STACK_TOO_SMALL
    STACK_EMPTY
    TOO_FEW_COLOURS
    HAND_FULL
    DECK_EMPTY
    NOT_FACE_UP
    NOT_IN_REACH
    CANNOT_AFFORD
    WRONG_PAYMENT
    MAY_NOT_PASS
    NOT_OFFERED

cpdef enum Motive:  # the heuristic's, for reserving
    ANY_MOTIVE
    NO_MOTIVE
    TO_SECURE  # the card that it aims at
    TO_DENY  # a card that the next seat can afford
    FOR_GOLD  # when the gold makes its aim affordable
