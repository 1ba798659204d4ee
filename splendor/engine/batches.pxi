# Part of _core.pyx: observations and numbered actions, for one position or many side by side.
from cpython.bytearray cimport PyByteArray_FromStringAndSize
from libc.string cimport memset

from splendor.engine.support.rows cimport MAX_OBSERVATION, ROW

cdef enum:
    MAX_ACTIONS = 8192
    EVENT_ROOM = 32

ROW_BYTES = ROW


@cython.final
cdef class Encoder:
    """One set of rules. `moves` has the engine's move for each action."""

    cdef Ruleset ruleset
    cdef Buffer rows
    cdef uint16_t moves[MAX_ACTIONS]
    cdef uint16_t actions[NO_MOVE]
    cdef readonly int action_count
    cdef readonly int size

    def __cinit__(self, Ruleset ruleset not None, list moves not None, bytes rows not None):
        cdef uint8_t scratch[MAX_OBSERVATION]
        cdef Position sample = Position(ruleset, 0, 0)
        cdef int index
        require(len(moves) < MAX_ACTIONS and max(moves) < NO_MOVE, "too many actions")
        self.ruleset, self.rows, self.action_count = ruleset, Buffer(rows), len(moves)
        for index in range(NO_MOVE):
            self.actions[index] = self.action_count
        for index in range(self.action_count):
            self.moves[index] = moves[index]
            self.actions[self.moves[index]] = index
        self.size = self.ruleset.engine.table.observe(
            sample.rules, sample.state.data, 0, <const uint8_t*>self.rows.data, scratch
        ) - scratch
        require(self.size >= ROW, "too short an observation")

    cdef void observe(self, const void* state, int seat, uint8_t* out) noexcept nogil:
        cdef uint8_t scratch[MAX_OBSERVATION]
        self.ruleset.engine.table.observe(
            self.ruleset.rules.data, state, seat, <const uint8_t*>self.rows.data, scratch
        )
        memcpy(out, scratch, self.size)

    cdef void mark_legal(self, const void* state, uint8_t* mask) noexcept nogil:
        """The mask has a spare byte, which a move without an action would set."""
        memset(mask, 0, self.action_count + 1)
        self.ruleset.engine.table.mark_legal(self.ruleset.rules.data, state, self.actions, mask)

    cdef const void* state_of(self, Position position) except NULL:
        require(position.ruleset is self.ruleset, "a position of other rules")
        return position.state.data

    def observation(self, Position position not None, int seat):
        cdef bytearray out = bytearray(self.size)
        require(0 <= seat < self.ruleset.players, "an unknown seat")
        self.observe(self.state_of(position), seat, out)
        return out

    def key(self, Position position not None, int seat):
        require(0 <= seat < self.ruleset.players, "an unknown seat")
        return self.ruleset.engine.table.key(
            position.rules, self.state_of(position), seat, <const uint8_t*>self.rows.data
        )

    def mask(self, Position position not None):
        cdef uint8_t mask[MAX_ACTIONS]
        self.mark_legal(self.state_of(position), mask)
        require(not mask[self.action_count], "a move that has no action")
        return bytearray(mask[:self.action_count])

    def move(self, Position position not None, int64_t action):
        """The object for the action in this position, or None if it is illegal."""
        cdef uint8_t mask[MAX_ACTIONS]
        self.mark_legal(self.state_of(position), mask)
        if not 0 <= action < self.action_count or not mask[action]:
            return None
        cdef uint32_t code = self.ruleset.engine.table.code_of(
            position.rules, position.state.data, self.moves[action]
        )
        return self.ruleset.moves[<object>code]


cdef struct Row:
    Log log
    size_t begun  # the events that tell of what came before its start

cdef struct Futures:
    const GameTable* table
    const void* rules
    const char* states
    uint64_t seed


cdef void change_future(const Futures* futures, uint64_t row, void* state) noexcept nogil:
    futures.table.reshuffle(state, guess_key(futures.seed, row) >> 33)
    futures.table.seed_bots(futures.rules, state, game_key(futures.seed, row))


cdef void begin_future(const void* source, uint64_t row, void* state) noexcept nogil:
    cdef const Futures* futures = <const Futures*>source
    memcpy(state, futures.states + row * futures.table.sizes.state, futures.table.sizes.state)
    change_future(futures, row, state)


cdef bytearray blank_array(size_t size):
    """With room for what a row may spill."""
    return PyByteArray_FromStringAndSize(NULL, size + ROW)


@cython.final
@cython.no_gc_clear
cdef class Batch:
    """Games side by side, for one thread at a time. `rows` are arrays of 64-bit integers.

    An array that a method gives may be longer than its content.
    """

    cdef Encoder encoder
    cdef Ruleset ruleset
    cdef const void* rules
    cdef Buffer states, rows, scratch
    cdef list origins  # each game's Position.start
    cdef bint is_logged
    cdef readonly size_t count

    def __cinit__(self, Encoder encoder not None, size_t count, bint is_logged):
        cdef Sizes sizes = encoder.ruleset.engine.table.sizes
        cdef size_t at
        self.encoder, self.ruleset = encoder, encoder.ruleset
        self.rules = self.ruleset.rules.data
        self.states = blank_buffer(count * sizes.state)
        self.rows = blank_buffer(count * sizeof(Row))
        self.scratch = blank_buffer(
            max(<size_t>EVENT_ROOM, sizes.opening_events) * sizes.event + MAX_PLAYERS * sizes.result
        )
        self.origins, self.is_logged = [None] * <Py_ssize_t>count, is_logged
        for at in range(count):
            self.row(at)[0] = Row(Log(sizes.event, NULL, 0, 0), 0)
        self.count = count

    def __dealloc__(self):
        cdef size_t at
        for at in range(self.count):
            free(self.row(at).log.events)

    @staticmethod
    def bytes_each(Encoder encoder not None):
        """With its arrays, and without a log."""
        return encoder.ruleset.engine.table.sizes.state + 2 * (encoder.size + encoder.action_count)

    cdef inline void* state(self, size_t at) noexcept nogil:
        return <char*>self.states.data + at * self.ruleset.engine.table.sizes.state

    cdef inline Row* row(self, size_t at) noexcept nogil:
        return <Row*>self.rows.data + at

    cdef const int64_t* among(self, rows) except NULL:
        cdef const int64_t* numbers = <const int64_t*>memory_of(rows, len(rows) * 8, False)
        cdef size_t at
        for at in range(<size_t>len(rows)):
            require(<uint64_t>numbers[at] < self.count, "an unknown row")
        return numbers

    cdef int begin_row(self, size_t at, const Source* source, uint64_t game) except -1 nogil:
        cdef Log* log = &self.row(at).log
        if not self.is_logged:
            begin_game(source, game, self.state(at))
            return 0
        cdef const Start* start = lay_out(source, game, self.state(at))
        log.count = 0
        if start:
            extend(log, start.log.events, start.log.count)
            source.table.rewrite_log(self.rules, start.state, self.state(at), log.events, log.count)
        self.row(at).begun = log.count
        cdef int opening = open_log(source, start, self.state(at), self.scratch.data)
        return extend(log, <char*>self.scratch.data, opening)

    cdef inline int act(self, size_t at, int action) except -1 nogil:
        cdef Log* log = &self.row(at).log
        cdef char* event = NULL
        if self.is_logged:
            make_room(log, 1)
            event = log_end(log)
            log.count += 1
        self.ruleset.engine.table.play(
            self.rules, self.state(at), self.encoder.moves[action], NULL, event
        )
        return 0

    cdef inline int play_row(self, size_t at, const Bot* bots) except -1 nogil:
        """For as long as native bots can."""
        cdef const GameTable* table = self.ruleset.engine.table
        cdef int played = EVENT_ROOM
        while played == EVENT_ROOM:
            played = table.play_on(self.rules, self.state(at), bots, self.scratch.data, EVENT_ROOM)
            if self.is_logged:
                extend(&self.row(at).log, <char*>self.scratch.data, played)
        return 0

    def begin(self, uint64_t seed, uint64_t first, Starts starts):
        """Row r becomes game first + r."""
        cdef Source source = source_of(self.ruleset, starts, seed)
        cdef size_t at
        for at in range(self.count):
            self.begin_row(at, &source, first + at)
            if starts is not None:
                entry = (first + at - source.first) % source.count
                self.origins[at] = starts.positions[entry].start

    def take(self, rows):
        cdef const int64_t* chosen = self.among(rows)
        cdef Batch taken = Batch(self.encoder, len(rows), self.is_logged)
        cdef const Row* row
        cdef size_t at
        for at in range(taken.count):
            row = self.row(chosen[at])
            memcpy(taken.state(at), self.state(chosen[at]), self.ruleset.initial.size)
            taken.row(at).begun, taken.origins[at] = row.begun, self.origins[chosen[at]]
            if self.is_logged:
                extend(&taken.row(at).log, row.log.events, row.log.count)
        return taken

    def position(self, size_t at):
        require(self.is_logged and at < self.count, "an unknown row")
        cdef Position position = Position(self.ruleset, 0, 0)
        memcpy(position.state.data, self.state(at), position.state.size)
        position.log.count, position.start = 0, self.origins[at]
        extend(&position.log, self.row(at).log.events, self.row(at).log.count)
        return position

    def put(self, size_t at, Position position not None):
        """A later position of that row's game."""
        require(self.is_logged and at < self.count and position.script is None, "an unknown row")
        require(position.log.count >= self.row(at).begun, "an earlier position")
        memcpy(self.state(at), self.encoder.state_of(position), position.state.size)
        self.row(at).log.count = 0
        extend(&self.row(at).log, position.log.events, position.log.count)

    def progress(self, rows):
        """As 64-bit integers, for each: the seat to move, the round, and whether it is over."""
        cdef const GameTable* table = self.ruleset.engine.table
        cdef const int64_t* chosen = self.among(rows)
        cdef bytearray out = blank_array(len(rows) * 3 * 8)
        cdef int64_t* cells = <int64_t*><char*>out
        cdef size_t at
        for at in range(<size_t>len(rows)):
            cells[3 * at] = table.to_move(self.state(chosen[at]))
            cells[3 * at + 1] = table.round_of(self.state(chosen[at]))
            cells[3 * at + 2] = table.is_over(self.state(chosen[at]))
        return out

    def observe(self, rows):
        cdef const GameTable* table = self.ruleset.engine.table
        cdef const int64_t* chosen = self.among(rows)
        cdef size_t at, size = self.encoder.size
        cdef bytearray out = blank_array(len(rows) * size)
        cdef void* state
        for at in range(<size_t>len(rows)):
            state = self.state(chosen[at])
            table.observe(
                self.rules, state, table.to_move(state), <const uint8_t*>self.encoder.rows.data,
                <uint8_t*><char*>out + at * size,
            )
        return out

    def masks(self, rows):
        cdef const int64_t* chosen = self.among(rows)
        cdef size_t at, width = self.encoder.action_count
        cdef bytearray out = blank_array(len(rows) * width)
        for at in range(<size_t>len(rows)):
            self.encoder.mark_legal(self.state(chosen[at]), <uint8_t*><char*>out + at * width)
        return out

    def keys(self):
        cdef const GameTable* table = self.ruleset.engine.table
        cdef bytearray out = blank_array(self.count * 8)
        cdef size_t at
        for at in range(self.count):
            (<uint64_t*><char*>out)[at] = table.key(
                self.rules, self.state(at), table.to_move(self.state(at)),
                <const uint8_t*>self.encoder.rows.data,
            )
        return out

    def step(self, rows, actions):
        """Gives the place of an illegal action, with nothing changed, or None.

        No row may be given twice. A game that is over ignores its action.
        """
        cdef const GameTable* table = self.ruleset.engine.table
        cdef const int64_t* chosen = self.among(rows)
        cdef const int64_t* given = <const int64_t*>memory_of(actions, len(rows) * 8, False)
        cdef uint8_t mask[MAX_ACTIONS]
        cdef size_t at, count = len(rows)
        for at in range(count):
            require(at == 0 or chosen[at] > chosen[at - 1], "rows out of order")
            if not table.is_over(self.state(chosen[at])):
                self.encoder.mark_legal(self.state(chosen[at]), mask)
                if not 0 <= given[at] < self.encoder.action_count or not mask[given[at]]:
                    return at
        for at in range(count):
            if not table.is_over(self.state(chosen[at])):
                self.act(chosen[at], given[at])
        return None

    def play_on(self, rows, Lineup lineup not None):
        """To the end, or to a decision that is Python's."""
        cdef const int64_t* chosen = self.among(rows)
        cdef const Bot* bots = lineup.seated(self.ruleset)
        cdef size_t at, count = len(rows)
        with nogil:
            for at in range(count):
                self.play_row(chosen[at], bots)

    def suggest(self, rows, Lineup lineup not None):
        """As 64-bit integers. It uses up the bots' streams as play would."""
        cdef const GameTable* table = self.ruleset.engine.table
        cdef const int64_t* chosen = self.among(rows)
        cdef const Bot* bots = lineup.native(self.ruleset)
        cdef size_t at, count = len(rows)
        cdef bytearray out = blank_array(count * 8)
        cdef int64_t* actions = <int64_t*><char*>out
        cdef void* state
        with nogil:
            for at in range(count):
                state, actions[at] = self.state(chosen[at]), -1
                if not table.is_over(state) and not machine.flag_is_set(bots.cancelled):
                    actions[at] = self.encoder.actions[table.suggest(self.rules, state, bots)]
        return out

    def judge(self, Lineup lineup not None, logits, chances):
        """Write the logits of the legal actions, and each seat's chance out of CERTAIN."""
        cdef const GameTable* table = self.ruleset.engine.table
        cdef const Bot* bot = lineup.native(self.ruleset)
        cdef size_t at, width = self.encoder.action_count, players = self.ruleset.players
        cdef float* scores = <float*>memory_of(logits, self.count * width * sizeof(float), True)
        cdef int32_t* by_seat = <int32_t*>memory_of(chances, self.count * players * 4, True)
        cdef Move moves[MOVE_LIMIT]
        cdef int32_t own[MOVE_LIMIT]
        cdef Values values
        cdef int index, legal
        require(bot.network != NULL, "a bot without a network")
        with nogil:
            for at in range(self.count):
                legal = table.judge(self.rules, self.state(at), bot, moves, own, &values)
                for index in range(legal):
                    if <size_t>self.encoder.actions[moves[index]] < width:
                        scores[at * width + self.encoder.actions[moves[index]]] = own[index]
                memcpy(by_seat + at * players, values.seats, players * sizeof(int32_t))

    def reshuffle(self, uint64_t seed):
        """Give each game another future: the one that `playout` plays with this seed."""
        cdef Futures futures = self.futures(seed)
        cdef size_t at
        for at in range(self.count):
            change_future(&futures, at, self.state(at))

    cdef Futures futures(self, uint64_t seed) noexcept:
        return Futures(self.ruleset.engine.table, self.rules, <const char*>self.states.data, seed)

    def playout(self, Lineup lineup not None, uint64_t seed):
        """The Results of copies, in which the cards to come are drawn afresh."""
        cdef Futures futures = self.futures(seed)
        return results_of(self.ruleset, Dealer(begin_future, &futures), lineup, seed, 0, self.count)

    def records(self):
        """As `play_logged_games` gives them."""
        cdef const GameTable* table = self.ruleset.engine.table
        cdef size_t at, game_bytes = self.ruleset.players * table.sizes.result
        cdef bytes results = PyBytes_FromStringAndSize(NULL, self.count * game_bytes)
        cdef bytes boundaries = PyBytes_FromStringAndSize(NULL, self.count * 8)
        cdef Log log = Log(table.sizes.event, NULL, 0, 0)
        cdef const Row* row
        cdef const char* since
        try:
            for at in range(self.count):
                table.summarise(self.rules, self.state(at), <char*>results + at * game_bytes)
                row = self.row(at)
                if self.is_logged:
                    since = row.log.events + row.begun * log.event_bytes
                    extend(&log, since, row.log.count - row.begun)
                (<uint64_t*><char*>boundaries)[at] = log.count
            return results, log_bytes(&log) if log.count else b"", boundaries
        finally:
            free(log.events)
