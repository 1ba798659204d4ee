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
from splendor.engine.interface.types cimport LOCKSTEP, MAX_PERFT_DEPTH, MOVE_LIMIT, Bot, Values
from splendor.engine.support.rng cimport SAMPLE_STREAM, branch, game_key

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
        table.network = (<const NetworkTable*>network)[0]
        self.table = table


@cython.final
cdef class Ruleset:
    """Rules for one number of players, the state before a deal, and the object for each code."""

    def __cinit__(
        self, Engine engine not None, int players, bytes rules not None, bytes initial not None,
        tuple moves not None,
    ):
        require(2 <= players <= MAX_SEATS, "too many players or too few")
        require(
            <size_t>len(rules) == engine.table.sizes.rules
            and <size_t>len(initial) == engine.table.sizes.state,
            "another game's rules",
        )
        self.engine, self.players, self.moves = engine, players, moves
        self.rules, self.initial = Buffer(rules), Buffer(initial)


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
        cdef Sizes sizes = engine.table.sizes
        cdef size_t workspace
        cdef Bot* bot
        cdef int seat, index
        require(0 < len(bots) <= MAX_SEATS, "too many bots or none")
        self.engine, self.kept_alive = engine, [cancelled]
        for seat in range(MAX_SEATS):
            fields = bots[seat % len(bots)]
            bot = &self.bots[seat]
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
                workspace = engine.table.workspace_bytes(bot.budget)
                bot.workspace = self.keep(blank_buffer(workspace), workspace)
            self.has_external |= bot.kind == EXTERNAL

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
        make_room(&twin.log, self.log.count + 1)
        twin.log.count = self.log.count
        memcpy(twin.log.events, self.log.events, self.log.count * self.log.event_bytes)
        return twin

    @property
    def seat(self):
        return self.engine.table.to_move(self.state.data)

    @property
    def is_over(self):
        return self.engine.table.is_over(self.state.data)

    def shares(self):
        """Each seat's twelfths of the win, as the game stands."""
        cdef uint8_t shares[MAX_SEATS]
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
        make_room(&self.log, 1)
        cdef bint played = self.engine.table.play(
            self.rules, self.state.data, code, NULL if detail is None else &word,
            log_end(&self.log),
        )
        self.log.count += played
        return played

    def seed_bots(self, uint64_t seed, uint64_t game):
        self.engine.table.seed_bots(self.rules, self.state.data, game_key(seed, game))

    def suggest(self, Lineup lineup not None, uint64_t seed):
        cdef const GameTable* table = self.engine.table
        cdef const Bot* bots = lineup.native(self.ruleset)
        cdef Buffer state = self.copy_of_state()
        cdef uint32_t code
        require(not table.is_over(state.data), "a finished game")
        table.seed_bots(self.rules, state.data, game_key(seed, 0))
        with nogil:
            code = table.suggest(self.rules, state.data, bots)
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

    def try_move(
        self, Lineup lineup not None, uint32_t code, uint64_t seed, uint64_t first, int count
    ):
        """The mover's twelfths of a win after the move, in each of a range of sampled worlds."""
        cdef const Bot* bots = lineup.native(self.ruleset)
        cdef bytes shares = PyBytes_FromStringAndSize(NULL, count)
        cdef uint8_t* cells = <uint8_t*>PyBytes_AS_STRING(shares)
        cdef Buffer state = self.copy_of_state()
        cdef bint is_legal
        with nogil:
            is_legal = self.engine.table.try_move(
                self.rules, state.data, bots, code, seed, first, count, cells
            )
        require(is_legal, "an illegal move")
        return shares

    def determinized(self, int viewer, uint64_t seed, uint64_t guess):
        """A copy in which all that the viewer cannot see is drawn afresh, in the log too."""
        require(0 <= viewer < self.ruleset.players, "an unknown seat")
        cdef Position twin = self.copy()
        twin.script = None
        self.engine.table.determinize(
            self.rules, twin.state.data, viewer, branch(game_key(seed, guess), SAMPLE_STREAM),
            twin.log.events, twin.log.count,
        )
        return twin

    def sequences(self, int depth):
        """Perft: the number of sequences of that many decisions from here."""
        require(0 <= depth <= MAX_PERFT_DEPTH, "too great a depth")
        return self.engine.table.perft(self.rules, self.state.data, depth)


# A range of games, played without the GIL.

cdef enum:
    LOCKSTEP_ROOM = 171  # events after the opening; an odd number spreads the logs over the cache


def play_games(
    Ruleset rules not None, Lineup lineup not None, uint64_t seed, uint64_t first, int count
):
    """The Result of every seat in a range of games."""
    cdef const GameTable* table = rules.engine.table
    cdef const Bot* bots = lineup.native(rules)
    cdef Py_ssize_t game_bytes = rules.players * table.sizes.result
    cdef bytes results = PyBytes_FromStringAndSize(NULL, count * game_bytes)
    cdef char* rows = PyBytes_AS_STRING(results)
    cdef Buffer states = blank_buffer(LOCKSTEP * table.sizes.state)
    with nogil:
        table.play_batch(
            rules.rules.data, rules.initial.data, bots, seed, first, count, states.data, rows
        )
    return results


def play_logged_games(
    Ruleset rules not None, Lineup lineup not None, uint64_t seed, uint64_t first, int count
):
    """The same Results, all the Events, and as 64-bit integers where each game's Events end."""
    cdef const GameTable* table = rules.engine.table
    cdef const Bot* bots = lineup.native(rules)
    cdef Py_ssize_t game_bytes = rules.players * table.sizes.result
    cdef bytes results = PyBytes_FromStringAndSize(NULL, count * game_bytes)
    cdef bytes boundaries = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>count * 8)
    cdef char* rows = PyBytes_AS_STRING(results)
    cdef uint64_t* ends = <uint64_t*>PyBytes_AS_STRING(boundaries)
    cdef int room = table.sizes.opening_events + LOCKSTEP_ROOM
    cdef Buffer states = blank_buffer(LOCKSTEP * table.sizes.state)
    cdef Buffer logs = blank_buffer(LOCKSTEP * room * table.sizes.event)
    cdef const void* ruleset = rules.rules.data
    cdef Log log = Log(table.sizes.event, NULL, 0, 0)
    cdef int counts[LOCKSTEP]
    cdef int together
    cdef uint64_t key
    cdef Py_ssize_t at, game = 0
    cdef char* state
    cdef char* own
    try:
        with nogil:
            while game < count:
                together = min(<int>LOCKSTEP, count - game)
                for at in range(together):
                    state = <char*>states.data + at * table.sizes.state
                    own = <char*>logs.data + at * room * log.event_bytes
                    key = game_key(seed, first + game + at)
                    table.deal(ruleset, rules.initial.data, state, key)
                    counts[at] = table.log_opening(ruleset, state, own)
                table.play_logged_lockstep(
                    ruleset, states.data, together, bots, logs.data, room, counts
                )
                for at in range(together):
                    state = <char*>states.data + at * table.sizes.state
                    own = <char*>logs.data + at * room * log.event_bytes
                    make_room(&log, counts[at])
                    memcpy(log_end(&log), own, counts[at] * log.event_bytes)
                    log.count += counts[at]
                    play_into(&log, table, ruleset, state, bots)
                    table.summarise(ruleset, state, rows + game * game_bytes)
                    ends[game] = log.count
                    game += 1
        return results, log_bytes(&log), boundaries
    finally:
        free(log.events)


def measure_luck(
    Ruleset rules not None, Buffer network not None, uint64_t seed, uint64_t first,
    bytes events not None, bytes boundaries not None,
):
    """Each seat's luck, as 32-bit integers out of CERTAIN, in the logs of a range of games."""
    cdef const GameTable* table = rules.engine.table
    cdef const uint64_t* ends = <const uint64_t*>PyBytes_AS_STRING(boundaries)
    cdef const char* log = PyBytes_AS_STRING(events)
    cdef Py_ssize_t game, count = len(boundaries) // 8
    cdef bytes luck = PyBytes_FromStringAndSize(NULL, count * rules.players * sizeof(int32_t))
    cdef int32_t* rows = <int32_t*>PyBytes_AS_STRING(luck)
    cdef uint64_t start = 0
    require(network.size == table.sizes.network, "weights of another shape")
    require(count and ends[count - 1] * table.sizes.event == <size_t>len(events), "another log")
    with nogil:
        for game in range(count):
            table.measure_luck(
                network.data, rules.rules.data, rules.initial.data, game_key(seed, first + game),
                log + start * table.sizes.event, ends[game] - start, rows + game * rules.players,
            )
            start = ends[game]
    return luck


# A run's tables.

cdef tuple table_rows(Engine engine, log, games, facts, bint of_turns):
    cdef const GameTable* table = engine.table
    cdef size_t count = len(games), size = table.sizes.turn if of_turns else table.sizes.purchase
    cdef row_types.Chunk chunk = row_types.Chunk(
        count,
        memory_of(log, count * table.sizes.event, False),
        <const int64_t*>memory_of(games, count * sizeof(int64_t), False),
        <row_types.ByIndex*>memory_of(facts, MAX_FACTS * sizeof(row_types.ByIndex), False),
    )
    cdef bytes content = PyBytes_FromStringAndSize(NULL, (count + 2) * size)
    cdef char* first = PyBytes_AS_STRING(content) + size
    with nogil:
        count = table.write_turns(chunk, first) if of_turns else table.write_purchases(chunk, first)
    return content, count


def turn_rows(Engine engine not None, log, games, facts):
    """Memory that holds a spare row and then the game's TurnRows, and their number."""
    return table_rows(engine, log, games, facts, True)


def purchase_rows(Engine engine not None, log, games, facts):
    return table_rows(engine, log, games, facts, False)


include "engine/training.pxi"
include "engine/environments.pxi"
