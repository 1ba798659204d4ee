cpdef enum:
    MAX_SEATS = 4
    MAX_CARDS = 255  # the engine knows a card or a tile by an index of one byte
    MAX_NOBLE_TILES = 255
    NOTHING = 255  # in the place of such an index
    WHOLE_WIN = 12  # so that a win shared by two, three or four is a whole number
    CERTAIN = 1 << 20  # a chance of one
    RIVAL_MODELS = 8
    MAX_EXPERT_BUDGET = 1_000_000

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
