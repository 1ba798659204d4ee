"""The one boundary between Python and the engines. It reaches a game only through its table.

Cards and nobles are indexes here, not ids. The Python layer checks input and words the errors; the
checks here keep memory safe.
"""
cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, strcmp

from splendor.engine.interface.table cimport GameTable, NetworkTable, Sizes
from splendor.engine.interface.types cimport (
    LOCKSTEP, MAX_PERFT_DEPTH, MOVE_LIMIT, NO_MOVE, Bot, Move, Values,
)
from splendor.engine.support.rng cimport SAMPLE_STREAM, branch, game_key

cimport splendor.engine.interface.types as types
cimport splendor.engine.support.machine as machine
cimport splendor.engine.support.rows as row_types
cdef enum:
    CACHE_LINE = 64
    LOG_STEP = 256  # events

CHECKED = machine.SPLENDOR_CHECKED
MAX_FACTS = row_types.MAX_FACTS


def cpu_kernels():
    """The kinds of kernel that this CPU can run, the fastest first."""
    runs = {"avx512": machine.cpu_has_avx512(), "avx2": machine.cpu_has_avx2(), "baseline": True}
    return [name for name in runs if runs[name]]


cdef void require(bint condition, str what) except *:
    if not condition:
        raise ValueError(f"the engine was given {what}")


cdef void* memory_of(array, size_t size, bint to_write) except NULL:
    """Of an array that the caller keeps alive. Cython's memoryviews are slow to compile."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_WRITABLE if to_write else PyBUF_SIMPLE)
    cdef void* memory = view.buf
    cdef size_t length = view.len
    PyBuffer_Release(&view)
    require(length == size and memory, "an array of another shape")
    return memory


@cython.final
cdef class Buffer:
    """A copy of some bytes that starts on a cache line."""

    def __init__(self, bytes content not None):
        allocate(self, len(content))
        memcpy(self.data, PyBytes_AS_STRING(content), self.size)


cdef void allocate(Buffer buffer, size_t size) except *:
    buffer.memory = PyBytes_FromStringAndSize(NULL, size + CACHE_LINE)
    cdef size_t start = <size_t>PyBytes_AS_STRING(buffer.memory)
    buffer.data, buffer.size = <void*>((start + CACHE_LINE) // CACHE_LINE * CACHE_LINE), size


cdef Buffer blank_buffer(size_t size):
    cdef Buffer buffer = Buffer.__new__(Buffer)
    allocate(buffer, size)
    return buffer


@cython.final
cdef class Engine:
    """One game, on one of its kernels, with the network's arithmetic from the same or another."""

    def __cinit__(self, game_capsule, network_capsule):
        self.use_kernel(game_capsule, network_capsule)

    def use_kernel(self, game_capsule, network_capsule):
        """A game's kernels lay out memory alike, so its positions carry over."""
        cdef void* game = PyCapsule_GetPointer(game_capsule, "splendor.game_table")
        cdef GameTable* table = <GameTable*>game
        cdef void* network = PyCapsule_GetPointer(network_capsule, "splendor.network_table")
        require(not self.table or strcmp(table.game, self.table.game) == 0, "another game's kernel")
        require(table.sizes.event <= MAX_EVENT_WORDS * sizeof(uint64_t), "too large an event")
        table.network = (<const NetworkTable*>network)[0]
        self.table = table


@cython.final
cdef class Ruleset:
    """Rules for one number of players, the state before a deal, and the object for each code."""

    def __cinit__(
        self, Engine engine not None, int players, bytes rules not None, bytes initial not None,
        tuple moves not None,
    ):
        require(2 <= players <= <int>engine.table.sizes.seats, "too many players or too few")
        require(
            <size_t>len(rules) == engine.table.sizes.rules
            and <size_t>len(initial) == engine.table.sizes.state,
            "another game's rules",
        )
        self.engine, self.players, self.moves = engine, players, moves
        self.rules, self.initial = Buffer(rules), Buffer(initial)


def whole_win(int players):
    return types.whole_win(players)


# Bots, in the engine's terms.

@cython.final
cdef class Flag:
    """Set from any thread to make native play return early, with results that mean nothing."""

    def set(self):
        self.is_set = 1


@cython.final
cdef class Lineup:
    """The bot in each seat, for one thread at a time."""

    def __cinit__(self, Engine engine not None, list bots not None, Flag cancelled not None):
        cdef int seat
        require(0 < len(bots) <= MAX_PLAYERS, "too many bots or none")
        self.engine, self.kept_alive = engine, [cancelled]
        for seat in range(MAX_PLAYERS):
            self.fill(&self.bots[seat], bots[seat % len(bots)], cancelled)

    cdef void fill(self, Bot* bot, dict fields, Flag cancelled) except *:
        cdef Sizes sizes = self.engine.table.sizes
        cdef size_t workspace
        cdef int index
        bot.kind = fields["kind"]
        bot.noise = fields.get("noise", 0)
        bot.budget = fields.get("budget", 0)
        bot.style_bonus = fields.get("style_bonus", 0)
        bot.plan = fields.get("plan", 0)
        bot.cancelled = &cancelled.is_set
        if bot.kind in (HEURISTIC, SEARCH, STRONG, EXPERT):
            bot.params = self.keep(fields["params"], sizes.params)
        if bot.kind == SEARCH:
            for index in range(RIVAL_MODELS):
                bot.rival_params[index] = self.keep(fields["rival_params"][index], sizes.params)
        if bot.kind in (STRONG, EXPERT):
            require(0 < bot.budget <= MAX_EXPERT_BUDGET, "too large a budget or none")
            bot.network = self.keep(fields["network"], sizes.network)
            bot.has_policy = fields["has_policy"]
            bot.search = fields["search"]
        if bot.kind == EXPERT:
            workspace = self.engine.table.workspace_bytes(bot.budget)
            bot.workspace = self.keep(blank_buffer(workspace), workspace)
        self.has_external |= bot.kind == EXTERNAL
        if "then" in fields:
            bot.until = fields["until"]
            bot.then = <Bot*>self.keep(Buffer(bytes(sizeof(Bot))), sizeof(Bot))
            self.fill(<Bot*>bot.then, fields["then"], cancelled)

    cdef void* keep(self, object buffer, size_t size) except NULL:
        require(type(buffer) is Buffer and (<Buffer>buffer).size == size, "unfitting weights")
        self.kept_alive.append(buffer)
        return (<Buffer>buffer).data

    cdef const Bot* seated(self, Ruleset rules) except NULL:
        require(rules.engine is self.engine, "bots for another game")
        return self.bots

    cdef const Bot* native(self, Ruleset rules) except NULL:
        require(not self.has_external, "a bot that it cannot run")
        return self.seated(rules)


# One game, a decision at a time.

cdef bytes log_bytes(const Log* log):
    return log.events[:log.count * log.event_bytes]


cdef int extend(Log* log, const char* events, size_t count) except -1 nogil:
    make_room(log, count + 1)
    if count:
        memcpy(log_end(log), events, count * log.event_bytes)
    log.count += count
    return 0


cdef int log_deal(
    Log* log, const GameTable* table, const void* rules, const void* state
) except -1 nogil:
    make_room(log, table.sizes.opening_events)
    log.count += table.log_opening(rules, state, log_end(log))
    return 0


cdef int play_into(
    Log* log, const GameTable* table, const void* rules, void* state, const Bot* bots
) except -1 nogil:
    """Play on for as long as native bots can."""
    cdef int played = LOG_STEP
    while played == LOG_STEP:
        make_room(log, LOG_STEP)
        played = table.play_on(rules, state, bots, log_end(log), LOG_STEP)
        log.count += played
    return 0


cdef uint64_t guess_key(uint64_t seed, uint64_t guess) noexcept nogil:
    return branch(game_key(seed, guess), SAMPLE_STREAM)


@cython.final
cdef class Position:
    """A game and its log. Methods that release the GIL work on a copy, so threads may share one.

    A move is given by its code, and by a `detail` such as its payment, or None.
    """

    def __init__(self, Ruleset ruleset not None, uint64_t seed, uint64_t game):
        self.ruleset, self.engine, self.rules = ruleset, ruleset.engine, ruleset.rules.data
        self.state = blank_buffer(ruleset.initial.size)
        self.engine.table.deal(
            self.rules, ruleset.initial.data, self.state.data, game_key(seed, game)
        )
        self.begin_log()

    def __dealloc__(self):
        free(self.log.events)

    cdef void begin_log(self) except *:
        self.log.event_bytes, self.log.count = self.engine.table.sizes.event, 0
        log_deal(&self.log, self.engine.table, self.rules, self.state.data)

    cdef Buffer copy_of_state(self):
        cdef Buffer state = blank_buffer(self.state.size)
        memcpy(state.data, self.state.data, state.size)
        return state

    cpdef Position copy(self):
        cdef Position twin = Position.__new__(Position)
        twin.ruleset, twin.engine, twin.rules = self.ruleset, self.engine, self.rules
        twin.state, twin.start, twin.script = self.copy_of_state(), self.start, self.script
        twin.log = Log(self.log.event_bytes, NULL, 0, 0)
        extend(&twin.log, self.log.events, self.log.count)
        return twin

    @property
    def seat(self):
        return self.engine.table.to_move(self.state.data)

    @property
    def is_over(self):
        return self.engine.table.is_over(self.state.data)

    def shares(self):
        """Each seat's parts of the win, as the game stands."""
        cdef uint8_t shares[MAX_PLAYERS]
        self.engine.table.shares(self.rules, self.state.data, shares)
        return [shares[seat] for seat in range(self.ruleset.players)]

    def events(self):
        return log_bytes(&self.log)

    def results(self):
        cdef size_t size = self.ruleset.players * self.engine.table.sizes.result
        cdef bytes rows = PyBytes_FromStringAndSize(NULL, size)
        self.engine.table.summarise(self.rules, self.state.data, PyBytes_AS_STRING(rows))
        return rows

    @cython.boundscheck(True)
    def legal_moves(self):
        cdef uint32_t codes[MOVE_LIMIT]
        cdef int count = self.engine.table.list_moves(self.rules, self.state.data, codes)
        cdef tuple objects = self.ruleset.moves
        cdef list listed = [None] * count
        cdef int index
        for index in range(count):
            listed[index] = objects[codes[index]]
        return listed

    def why_illegal(self, uint32_t code, detail=None):
        """The game's number for the reason, or 0 if the move is legal."""
        cdef uint64_t word = 0 if detail is None else detail
        return self.engine.table.why_illegal(
            self.rules, self.state.data, code, NULL if detail is None else &word
        )

    def play(self, uint32_t code, detail=None):
        """Make the move and return True, or change nothing and return False."""
        cdef uint64_t word = 0 if detail is None else detail
        cdef const uint64_t* given = NULL if detail is None else &word
        cdef Move move = self.engine.table.legal_move(self.rules, self.state.data, code, given)
        if move != NO_MOVE:
            make_room(&self.log, 1)
            self.engine.table.play(self.rules, self.state.data, move, given, log_end(&self.log))
            self.log.count += 1
        return move != NO_MOVE

    def seed_bots(self, uint64_t seed, uint64_t game):
        self.engine.table.seed_bots(self.rules, self.state.data, game_key(seed, game))

    def suggest(self, Lineup lineup not None, uint64_t seed):
        cdef const GameTable* table = self.engine.table
        cdef const Bot* bots = lineup.native(self.ruleset)
        cdef Buffer state = self.copy_of_state()
        cdef uint32_t code
        cdef Move move
        require(not table.is_over(state.data), "a finished game")
        table.seed_bots(self.rules, state.data, game_key(seed, 0))
        with nogil:
            move = table.suggest(self.rules, state.data, bots)
            code = table.code_of(self.rules, state.data, move)
        return self.ruleset.moves[<object>code]

    def chances(self, Lineup lineup not None, uint64_t seed, uint64_t guess):
        """Each seat's chance out of CERTAIN, by the search of the expert that is to move."""
        cdef const GameTable* table = self.engine.table
        cdef Buffer state = self.copy_of_state()
        cdef const Bot* bot = lineup.native(self.ruleset) + table.to_move(state.data)
        cdef Values values
        require(bot.kind == EXPERT, "no expert to move")
        with nogil:
            values = table.search_values(self.rules, state.data, bot, game_key(seed, guess))
        return [
            min(max(values.seats[seat], 0), <int>CERTAIN) for seat in range(self.ruleset.players)
        ]

    def played_on(self, Lineup lineup not None):
        """A copy, played to the end or to a decision that is Python's."""
        cdef const Bot* bots = lineup.seated(self.ruleset)
        cdef Position twin = self.copy()
        with nogil:
            play_into(&twin.log, twin.engine.table, twin.rules, twin.state.data, bots)
        return twin

    def determinized(self, int viewer, uint64_t seed, uint64_t guess):
        """A copy in which all that the viewer cannot see is drawn afresh, in the log too."""
        require(0 <= viewer < self.ruleset.players, "an unknown seat")
        cdef const GameTable* table = self.engine.table
        cdef Position twin = self.copy()
        cdef Buffer unseen = blank_buffer(self.state.size)
        twin.script = None
        table.gather(self.rules, self.state.data, viewer, unseen.data)
        table.sample(self.rules, unseen.data, viewer, guess_key(seed, guess), twin.state.data)
        table.rewrite_log(
            self.rules, self.state.data, twin.state.data, twin.log.events, twin.log.count
        )
        return twin

    def sequences(self, int depth):
        """Perft: the number of sequences of that many decisions from here."""
        require(0 <= depth <= MAX_PERFT_DEPTH, "too great a depth")
        return self.engine.table.perft(self.rules, self.state.data, depth)


include "engine/runs.pxi"
include "engine/training.pxi"
include "engine/batches.pxi"
include "engine/environments.pxi"
