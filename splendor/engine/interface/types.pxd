# The types that games, bots and drivers all use.
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from splendor.engine.interface.enums cimport MAX_PLAYERS, RIVAL_MODELS
from splendor.engine.support.machine cimport count_bits, has_bit, only_if
from splendor.engine.support.simd cimport equal, every, load, to_bits

ctypedef uint32_t Move  # below NO_MOVE; only its game knows what it means
ctypedef uint64_t Games  # a bit for each of the LOCKSTEP games

cdef enum:
    NO_MOVE = 0xffff
    LOCKSTEP = 64  # games that a batch plays side by side
    MOVE_LIMIT = 512  # no game lists more moves at once
    MAX_PERFT_DEPTH = 8
    MAX_DECISIONS = 512  # in one game of self-play; a longer one is cut short
    CANDIDATES = 10  # the moves of a decision that self-play evaluates
    SIBLINGS = 4  # and the first of those, which it searches
    FULL_SCALE = 16  # a network's price_scale where it reads tokens as they are

# The start of every game's Result, of which there is one for each seat.
cdef struct Header:
    uint16_t rounds
    uint8_t ending
    uint8_t winners  # how many
    uint8_t win_parts  # this seat's, out of whole_win
    uint8_t ahead  # seats that finished above it

cdef struct Values:  # each seat's chance of winning, out of CERTAIN
    int32_t seats[MAX_PLAYERS]

# Whose knowledge a position is described by.
cdef struct Perspective:
    int viewer
    uint32_t revealed  # a chance outcome to treat as not yet seen, as `advance` gave it, or 0
    int mover  # whose move revealed it

# Rows of one table of a network's weights. For each bit of `places`, each group gets the row
# rows[group * stride + place]. The row NOTHING is never trained, so it adds zeros: that is quicker
# than a branch.
cdef struct Links:
    int table
    const uint8_t* rows
    size_t stride
    const uint8_t* owners  # with a stride of 0, only the group owners[place] gets the row
    uint32_t places

# A move, by the things that it touches.
cdef struct MoveFeatures:
    uint64_t effect_key  # moves with the same key have the same effects on the items
    uint64_t roles  # a byte for each group: the channel that stands for its part in the move
    uint8_t kind  # below MOVE_KINDS
    uint8_t target  # an item's place, or NOTHING
    uint8_t target_channel

# A main action and its mover, as a plan sees them.
cdef struct PlanFacts:
    bint buys  # a card
    bint reserves
    int tier  # from 0, of the card bought or reserved
    int points  # that card's, with any crowns; 0 if it is unseen
    bint is_new_colour  # it gives a bonus in a colour of which the seat has none
    bint helps_tile  # it brings the nearest open noble or the like closer, or none is open
    bint has_tile  # the seat already has one
    int cards  # that the seat has bought
    int colours  # in which it has a bonus
    int room  # for tokens, within the limit

# The learned bots' constants, which tools/tune_search.py finds.
cdef struct SearchParams:
    float prior_sharpness  # halvings of a prior for each unit of log odds that a move trails
    float exploration  # PUCT's constant
    float gap_weight  # how far an untried move is taken to trail, as a share of the policy's gap
    float first_play_reduction  # and further, in log odds
    float own_weight  # in visits, of the network's value in a node's mean
    float backup_sharpness  # how quickly a move's weight in that mean falls as it trails
    float widening  # the visits before a second outcome of chance; n outcomes need n squared
    float root_exploration  # times `exploration`
    float caution  # against playing a move that was visited little
    float prior_caution  # and more, for each unit by which its prior trailed
    float root_policy_share  # in the root's priors; the rest is the value head's
    float afterstate_weight  # in cards turned up, of the network's idea of the average card
    float close_margin  # in logits: `strong` evaluates the moves that trail by less
    float policy_weight  # of the policy's logit, beside that evaluation
    float beaten_chance  # with less of one, a seat plays for its place and its points

cdef struct Bot:
    int kind  # a BotKind
    uint32_t noise  # the chance of a random action, out of 2**16
    int budget  # playouts or evaluations for each decision, at the most
    int style_bonus  # what search must gain to overrule its policy, in payoff for each playout
    int plan  # that a learned bot keeps to, or 0
    const void* params  # of the game's heuristic policy
    # How search expects the others to play. With one model it would learn to exploit that model.
    const void* rival_params[RIVAL_MODELS]
    const void* network
    SearchParams search
    bint has_policy  # weights of version 1 have only values
    void* workspace  # for its tree, so one Bot serves one thread
    const int* cancelled
    const Bot* then  # that takes over from the round `until` on, or null
    int until

# Begins the games of a batch, where they are not dealt.
cdef struct Dealer:
    void (*begin)(const void* source, uint64_t game, void* state) noexcept nogil  # or null
    const void* source

# A seat's restriction for some rounds. Each game reads the fields that it has a use for.
cdef struct Window:
    int first_round
    int last_round  # 0 for a seat that has none
    bint no_reserve
    bint no_blind_reserve
    bint no_take_two
    bint no_conquest
    bint no_privileges
    bint no_blind_gain
    uint32_t victories
    uint8_t bans[256]  # each TimedBan, by the index of its kind of card or tile

cdef struct SelfPlayOptions:
    float td_lambda
    uint32_t epsilon  # in a thousand decisions, those that go to a sibling at random
    bint searches
    float luck_kept  # in the target of a move that draws a card

# One decision of self-play. Those of a game lie in a row, in order.
cdef struct Decision:
    uint64_t deal  # the game's key
    uint64_t guess  # and the key of the guess at hidden cards, in which it was searched
    uint16_t number  # in its game, from 0
    uint16_t played
    uint8_t count  # of candidates
    uint8_t siblings  # a bit for each whose afterstate has `values`
    uint8_t face_up  # whether those count the card that the move turned up
    uint8_t is_searched
    int price_scale
    uint16_t moves[CANDIDATES]
    float policy[CANDIDATES]  # how the search shared its liking among them
    float outlook  # the mover's chance
    float values[SIBLINGS][MAX_PLAYERS]

cdef struct Sample:
    const void* rules
    const void* initial
    const Decision* decision


cdef inline const Window* window_in(const Window* window, int round) noexcept nogil:
    """Null if it does not hold in that round."""
    return window if window.first_round <= round <= window.last_round else NULL


cdef inline Games only_game(size_t at) noexcept nogil:
    return <Games>1 << at


cdef inline Games of_kind(const uint8_t* kinds, int kind) noexcept nogil:
    """The games whose byte, of LOCKSTEP, has that value."""
    cdef Games games = 0
    cdef int block
    for block in range(LOCKSTEP // 16):
        games |= <Games>to_bits(equal(load(&kinds[16 * block]), every(kind))) << 16 * block
    return games


cdef inline int whole_win(int players) noexcept nogil:
    """Any winners can share so many parts. Stored tallies of two to four players count twelfths."""
    return 12 if players <= 4 else 60


cdef inline int win_parts(int players, uint32_t winning_seats, int seat) noexcept nogil:
    return only_if(has_bit(winning_seats, seat), whole_win(players) // count_bits(winning_seats))


cdef inline int seat_after(int players, int first, int steps) noexcept nogil:
    return first + steps - (players if first + steps >= players else 0)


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
