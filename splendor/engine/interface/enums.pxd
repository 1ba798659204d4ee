cpdef enum:
    MAX_PLAYERS = 6  # in any game; each has its own MAX_SEATS
    MAX_CARDS = 255  # the engine knows a card or a tile by an index of one byte
    MAX_NOBLE_TILES = 255
    NOTHING = 255  # in the place of such an index
    CERTAIN = 1 << 20  # a chance of one
    RIVAL_MODELS = 8
    MAX_EXPERT_BUDGET = 1_000_000

cpdef enum:  # limits of the base game and its expansions, which rules are checked against
    MAX_WIDTH = 6
    MAX_ROW = 8  # a tier's places, the base game's and Orient's together
    MAX_RESERVES = 6
    MAX_NOBLES = 16  # on the table
    MAX_POSTS = 8
    MAX_STARTING_CARDS = 20  # of one seat
    MAX_PHRASES = 8  # in one power
    MAX_GAME_PHRASES = 1000
    MAX_TRIGGERS = 250  # among those

cpdef enum TieBreak:
    FEWEST_CARDS
    MOST_CARDS
    LATER_SEAT
    SHARED
    MOST_TOKENS

cpdef enum Ending:
    TARGET  # any win by the rules
    STALEMATE
    ROUND_LIMIT

cpdef enum BotKind:
    RANDOM
    GREEDY
    HEURISTIC
    SEARCH
    STRONG
    EXPERT
    EXTERNAL  # Python decides

cpdef enum TimedBan:  # flags
    NO_GAIN = 1
    NO_RESERVE = 2
    NO_NOBLE = 4
    NO_POST = 8
    NO_CITY = 16
