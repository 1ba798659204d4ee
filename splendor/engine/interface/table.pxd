# All that the boundary knows of a game: one table, which each of its kernels fills in.
# Rules, states, events, results and weights are memory of the sizes given here.
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from splendor.engine.interface.types cimport (
    Bot, Dealer, Decision, Move, Perspective, Sample, SelfPlayOptions, Values,
)
from splendor.engine.support.rows cimport Chunk, Scribe

ctypedef const void* RulesIn
ctypedef const void* StateIn
ctypedef void* StateOut

cdef struct Sizes:
    size_t seats
    size_t rules
    size_t state
    size_t params
    size_t event
    size_t result
    size_t turn
    size_t purchase
    size_t network
    size_t model
    size_t opening_events  # at the most
    size_t part_rows
    size_t global_rows

# The network's arithmetic. It alone gains from AVX-512, so it may come from another kernel.
cdef struct NetworkTable:
    void (*values)(const void* network, RulesIn, StateIn, Perspective, Values*) noexcept nogil
    int32_t (*logits)(
        const void* network, RulesIn, StateIn, int viewer, const Move* moves, int count,
        int32_t* logits,
    ) noexcept nogil
    # The value head's, with its centring; then the policy's, with the weight of its outlook.
    float (*losses[2])(
        const void* model, const void* transposed, void* gradients, Sample, float setting
    ) noexcept nogil

cdef struct GameTable:
    const char* game
    Sizes sizes
    NetworkTable network

    # One decision at a time. A code names a move to Python, and a `detail`, which may be null,
    # says more of it, such as its payment. A move without a detail needs no `event`.
    void (*deal)(RulesIn, StateIn initial, StateOut, uint64_t key) noexcept nogil
    void (*seed_bots)(RulesIn, StateOut, uint64_t key) noexcept nogil
    int (*log_opening)(RulesIn, StateIn, void* events) noexcept nogil
    int (*to_move)(StateIn) noexcept nogil
    int (*round_of)(StateIn) noexcept nogil
    bint (*is_over)(StateIn) noexcept nogil
    int (*list_moves)(RulesIn, StateIn, uint32_t* codes) noexcept nogil
    int (*why_illegal)(RulesIn, StateIn, uint32_t code, const uint64_t* detail) noexcept nogil
    Move (*legal_move)(RulesIn, StateIn, uint32_t code, const uint64_t* detail) noexcept nogil
    uint32_t (*code_of)(RulesIn, StateIn, Move) noexcept nogil
    void (*play)(RulesIn, StateOut, Move, const uint64_t* detail, void* event) noexcept nogil
    void (*shares)(RulesIn, StateIn, uint8_t* win_parts) noexcept nogil
    void (*summarise)(RulesIn, StateIn, void* results) noexcept nogil

    # Hidden cards. `sample` makes a whole game from what `gather` left, and `rewrite_log` makes
    # the log of the first state tell of the second. `reshuffle` changes only what is to come.
    void (*gather)(RulesIn, StateIn, int viewer, StateOut unseen) noexcept nogil
    void (*sample)(RulesIn, StateIn unseen, int viewer, uint64_t key, StateOut) noexcept nogil
    void (*rewrite_log)(RulesIn, StateIn, StateIn world, void* events, size_t count) noexcept nogil
    void (*reshuffle)(StateOut, int outcome) noexcept nogil

    # The drivers, compiled for the game, so that the table is crossed once for many moves.
    Move (*suggest)(RulesIn, StateOut, const Bot*) noexcept nogil
    int (*play_on)(RulesIn, StateOut, const Bot*, void* events, int room) noexcept nogil
    void (*play_logged_lockstep)(
        RulesIn, StateOut states, int count, const Bot*, void* events, int room, int* counts
    ) noexcept nogil
    void (*play_batch)(
        RulesIn, StateIn initial, Dealer, const Bot*, uint64_t seed, uint64_t first, int count,
        StateOut scratch, void* results,
    ) noexcept nogil
    uint64_t (*perft)(RulesIn, StateIn, int depth) noexcept nogil
    size_t (*workspace_bytes)(int budget) noexcept nogil
    Values (*search_values)(RulesIn, StateIn, const Bot*, uint64_t key) noexcept nogil
    int (*judge)(RulesIn, StateIn, const Bot*, Move*, int32_t* logits, Values*) noexcept nogil
    void (*measure_luck)(
        const void* network, RulesIn, StateIn initial, uint64_t key, const void* events,
        size_t count, int32_t* by_seat,
    ) noexcept nogil
    int (*self_play)(
        RulesIn, StateIn initial, const Bot* learner, const Bot* rivals, SelfPlayOptions,
        uint64_t key, Decision*,
    ) noexcept nogil

    # For the environments. `mark_legal` sets mask[actions[move]] for each legal move. `observe`
    # writes what the seat sees, and gives the end of it.
    void (*mark_legal)(RulesIn, StateIn, const uint16_t* actions, uint8_t* mask) noexcept nogil
    uint8_t* (*observe)(
        RulesIn, StateIn, int seat, const uint8_t* rows, uint8_t* out
    ) noexcept nogil
    uint64_t (*key)(RulesIn, StateIn, int seat, const uint8_t* rows) noexcept nogil

    # For a run's tables. Each gives its number of rows, and may scribble on one at either end.
    size_t (*write_turns)(Chunk, void* rows) noexcept nogil
    size_t (*write_purchases)(Chunk, void* rows) noexcept nogil
    void (*write_states)(
        RulesIn, StateOut, const void* events, size_t count, uint64_t game, Scribe*
    ) noexcept nogil
