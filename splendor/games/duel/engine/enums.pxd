cpdef enum:
    SEATS = 2
    SIDE = 5  # of the board
    CELLS = 25  # row by row from the top left
    LINES = 145  # the sets of cells that one take may cover; the first CELLS are single
    TIERS = 3  # the first decks
    COUNTERFEITERS = 3  # the number of their deck, and of their row in the market
    ROYALS = 4  # the number of their deck
    DECKS = 5
    MAX_WIDTH = 6
    MAX_RESERVES = 6  # by the rules; an ability adds two
    COUNTERFEITER_WIDTH = 3
    ROYAL_WIDTH = 4
    MAX_OF_A_KIND = 48  # tokens
    WILD = 5  # in the place of a card's colour
    COLOURLESS = 6
    OUT_OF_REACH = 30000  # a target that a restriction has taken away

cpdef enum Phase:
    ACTING  # privileges, a replenishment, and then the main action
    RESERVING  # a second card, or one without gold
    TAKING_GOLD  # to end a reservation
    CHOOSING_COLOUR  # of a wild card
    TAKING_TOKENS  # one cell at a time, by an ability
    STEALING
    CHOOSING_ROYAL
    CHOOSING_COUNTERFEITER
    USING_ABILITY
    CHOOSING_DECK  # to look at
    KEEPING  # one of the cards looked at
    BURYING  # the others
    RETURNING
    OVER

cpdef enum MoveKind:  # with what a move's index is
    TAKE  # one of Ruleset.lines
    RESERVE  # a market lane
    RESERVE_DECK  # a tier
    BUY  # a market or hand lane
    PASS
    CLAIM
    SPEND_PRIVILEGE  # a cell
    REPLENISH
    RETURN  # a kind of token
    CHOOSE_COLOUR  # a colour
    STEAL_TOKEN  # a kind of token
    ROYAL  # a place in Table.royals
    COUNTERFEITER  # a market lane
    COUNTERFEITER_DECK
    USE  # an Ability
    LOOK  # a tier
    KEEP  # a place in Hand.looked_at
    BURY  # likewise
    DECLINE  # what is optional
    DEALT  # only in events: a part of the opening layout

cpdef enum Ability:
    NO_ABILITY
    # Carried out once, when the card is gained.
    EXTRA_TURN
    TAKE_TOKEN
    PRIVILEGE
    STEAL
    RESERVE_WITHOUT_GOLD
    WIN_AT_9_IN_ONE_COLOUR
    WIN_AT_9_CROWNS
    TAKE_UP_TO_4_ALIKE
    FREE_COUNTERFEITER
    DRAW_2_FROM_BAG
    TAKE_GOLD
    TAKE_ANY_3
    TWO_CROWNS  # does nothing more than the card's crowns do
    # From here on they last, and are called powers. These cut a price.
    CUT_WHITE
    CUT_BLUE
    CUT_GREEN
    CUT_RED
    CUT_BLACK
    CUT_ANY_BY_1
    CUT_ONE_COLOUR_BY_3
    CUT_PEARL
    # These are paid for at the end of a turn.
    BUY_ROYAL
    BUY_EXTRA_TURN
    BUY_STEAL
    LOOK_3_RESERVE_1
    # These always apply.
    GLASS_OUTSIDE_LIMIT
    PRIVILEGE_TAKES_2
    RESERVE_5_AND_2
    BETTER_TAKE_TOKEN

cpdef enum Victory:  # the numbers of bits, and for the first three of targets
    BY_POINTS
    BY_CROWNS
    BY_COLOUR
    BY_CLAIM

cpdef enum Ban:  # the numbers of bits in Card.bans; the seat is added to the first two
    MAY_NOT_GAIN = 0
    MAY_NOT_RESERVE = 2
    NEEDS_A_BONUS = 4

cpdef enum Refusal:
    ALLOWED
    WRONG_PHASE
    RESTRICTED
    NOT_A_LINE
    NOT_ONE_CELL
    EMPTY_CELL
    GOLD_TAKEN
    NO_PRIVILEGE
    ALREADY_REPLENISHED
    BAG_EMPTY
    BOARD_FULL
    NO_GOLD
    HAND_FULL
    DECK_EMPTY
    NOT_FACE_UP
    NOT_IN_REACH
    NO_BONUS
    CANNOT_AFFORD
    WRONG_PAYMENT
    MAY_NOT_PASS
    MAY_NOT_CLAIM
    NOT_OFFERED
