# All that the boundary knows of a game: one table, which each of its kernels fills in.
# Rules, states, events, results, features and weights are memory of the sizes given here.
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from splendor._engine.seam.types cimport Bot, Samples, SelfPlayOptions, Values

ctypedef const void* RulesIn
ctypedef const void* StateIn
ctypedef void* StateOut

cdef struct Sizes:
    size_t rules
    size_t state
    size_t params
    size_t event
    size_t result
    size_t features
    size_t decision
    size_t network
    size_t model
    size_t opening_events  # at the most
    size_t part_rows
    size_t global_rows

cdef struct GameTable:
    const char* game
    Sizes sizes

    # One decision at a time. A code names a move to Python, and a `detail`, which may be null,
    # says more of it, such as its payment.
    void (*deal)(RulesIn, StateIn initial, StateOut, uint64_t key) noexcept nogil
    void (*seed_bots)(RulesIn, StateOut, uint64_t key) noexcept nogil
    int (*log_opening)(RulesIn, StateIn, void* events) noexcept nogil
    int (*to_move)(StateIn) noexcept nogil
    bint (*is_over)(StateIn) noexcept nogil
    int (*list_moves)(RulesIn, StateIn, uint32_t* codes) noexcept nogil
    int (*why_illegal)(RulesIn, StateIn, uint32_t code, const uint64_t* detail) noexcept nogil
    bint (*play)(
        RulesIn, StateOut, uint32_t code, const uint64_t* detail, void* event
    ) noexcept nogil
    void (*shares)(RulesIn, StateIn, uint8_t* twelfths) noexcept nogil
    void (*summarise)(RulesIn, StateIn, void* results) noexcept nogil
    void (*determinize)(
        RulesIn, StateOut, int viewer, uint64_t key, void* events, size_t count
    ) noexcept nogil

    # The drivers, compiled for the game, so that the table is crossed once for many moves.
    uint32_t (*suggest)(RulesIn, StateOut, const Bot*) noexcept nogil
    int (*play_on)(RulesIn, StateOut, const Bot*, void* events, int room) noexcept nogil
    void (*play_logged_in_step)(
        RulesIn, StateOut states, int count, const Bot*, void* events, int room, int* counts
    ) noexcept nogil
    bint (*try_move)(
        RulesIn, StateIn, const Bot*, uint32_t code, uint64_t seed, uint64_t first, int count,
        uint8_t* twelfths,
    ) noexcept nogil
    void (*play_batch)(
        RulesIn, StateIn initial, const Bot*, uint64_t seed, uint64_t first, int count,
        StateOut scratch, void* results,
    ) noexcept nogil
    uint64_t (*perft)(RulesIn, StateIn, int depth) noexcept nogil
    size_t (*workspace_bytes)(int budget) noexcept nogil
    Values (*search_values)(RulesIn, StateIn, const Bot*, uint64_t key) noexcept nogil
    void (*measure_luck)(
        const void* network, RulesIn, StateIn initial, uint64_t key, const void* events,
        size_t count, int32_t* by_seat,
    ) noexcept nogil
    void (*self_play)(
        RulesIn, StateIn initial, const Bot* learner, const Bot* rivals, SelfPlayOptions,
        uint64_t key, Samples*,
    ) noexcept nogil
    double (*value_gradient)(
        const void* model, const void* features, int players, const float* targets,
        const uint32_t* chosen, int count, void* gradients,
    ) noexcept nogil
    double (*policy_gradient)(
        const void* model, const void* decisions, const uint32_t* chosen, int count, void* gradients
    ) noexcept nogil
