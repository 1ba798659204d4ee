# Part of _core.pyx: a range of games, played without the GIL, and the rows of their tables.
from cpython.buffer cimport PyBUF_RECORDS_RO
from libc.stdint cimport int8_t, uint16_t

from splendor.engine.interface.types cimport Dealer

cdef enum:
    LOCKSTEP_ROOM = 171  # events after the opening; an odd number spreads the logs over the cache
    MAX_EVENT_WORDS = 16

cdef struct Start:
    const void* state
    const Log* log
    void* unseen
    int viewer  # negative if nothing is to be drawn afresh
    Move move  # that is forced, or NO_MOVE
    bint has_detail
    uint64_t detail


@cython.final
cdef class Starts:
    """Game n begins from entry (n - first) % len(entries), and not from its deal.

    An entry is a position, its viewer or None, and the code and the detail of a move or None.
    """

    cdef Ruleset ruleset
    cdef list positions
    cdef Buffer entries, unseen
    cdef uint64_t first

    def __cinit__(self, Ruleset ruleset not None, list entries not None, uint64_t first):
        cdef const GameTable* table = ruleset.engine.table
        cdef Position position
        cdef Start* start
        cdef size_t at
        require(len(entries) > 0, "no position to start from")
        self.ruleset, self.positions, self.first = ruleset, [], first
        self.entries = blank_buffer(len(entries) * sizeof(Start))
        self.unseen = blank_buffer(len(entries) * table.sizes.state)
        for at, (given, viewer, code, detail) in enumerate(entries):
            position, start = (<Position?>given).copy(), <Start*>self.entries.data + at
            require(position.engine is ruleset.engine, "a position of another game")
            require(position.script is None, "a position whose draws are set")
            require(viewer is None or 0 <= viewer < ruleset.players, "an unknown seat")
            self.positions.append(position)
            start[0] = Start(
                position.state.data, &position.log,
                <char*>self.unseen.data + at * table.sizes.state, -1 if viewer is None else viewer,
                NO_MOVE, detail is not None, detail or 0,
            )
            if viewer is not None:
                table.gather(ruleset.rules.data, start.state, viewer, start.unseen)
            if code is not None:
                require(viewer in (None, position.seat), "a move out of turn")
                start.move = table.legal_move(position.rules, start.state, code, detail_of(start))
                require(start.move != NO_MOVE, "an illegal move")


cdef inline const uint64_t* detail_of(const Start* start) noexcept nogil:
    return &start.detail if start.has_detail else NULL


# Where the games of a seed begin.
cdef struct Source:
    const GameTable* table
    const void* rules
    const void* initial
    uint64_t seed
    const Start* starts  # null for deals
    size_t count
    uint64_t first


cdef Source source_of(Ruleset rules, Starts starts, uint64_t seed) except *:
    cdef Source source = Source(
        rules.engine.table, rules.rules.data, rules.initial.data, seed, NULL, 0, 0
    )
    if starts is not None:
        require(starts.ruleset is rules, "positions of other rules")
        source.starts, source.first = <const Start*>starts.entries.data, starts.first
        source.count = len(starts.positions)
    return source


cdef const Start* lay_out(const Source* source, uint64_t game, void* state) noexcept nogil:
    """The game before any forced move. Gives its start, or null for a deal."""
    cdef const GameTable* table = source.table
    if source.starts == NULL:
        table.deal(source.rules, source.initial, state, game_key(source.seed, game))
        return NULL
    cdef const Start* start = source.starts + (game - source.first) % source.count
    if start.viewer < 0:
        memcpy(state, start.state, table.sizes.state)
    else:
        table.sample(source.rules, start.unseen, start.viewer, guess_key(source.seed, game), state)
    table.seed_bots(source.rules, state, game_key(source.seed, game))
    return start


cdef int open_log(
    const Source* source, const Start* start, void* state, void* events
) noexcept nogil:
    """Note a deal, or make a start's forced move. Gives the number of events."""
    if start == NULL:
        return source.table.log_opening(source.rules, state, events)
    if start.move != NO_MOVE:
        source.table.play(source.rules, state, start.move, detail_of(start), events)
    return start.move != NO_MOVE


cdef void begin_game(const void* source, uint64_t game, void* state) noexcept nogil:
    cdef uint64_t event[MAX_EVENT_WORDS]
    cdef const Start* start = lay_out(<const Source*>source, game, state)
    if start:
        open_log(<const Source*>source, start, state, event)


cdef bytes results_of(
    Ruleset rules, Dealer dealer, Lineup lineup, uint64_t seed, uint64_t first, int count
):
    cdef const GameTable* table = rules.engine.table
    cdef const Bot* bots = lineup.native(rules)
    cdef Py_ssize_t game_bytes = rules.players * table.sizes.result
    cdef bytes results = PyBytes_FromStringAndSize(NULL, count * game_bytes)
    cdef char* rows = PyBytes_AS_STRING(results)
    cdef Buffer states = blank_buffer(LOCKSTEP * table.sizes.state)
    with nogil:
        table.play_batch(
            rules.rules.data, rules.initial.data, dealer, bots, seed, first, count, states.data,
            rows,
        )
    return results


def play_games(
    Ruleset rules not None, Lineup lineup not None, uint64_t seed, uint64_t first, int count,
    Starts starts=None,
):
    """The Result of every seat in a range of games."""
    cdef Source source = source_of(rules, starts, seed)
    cdef Dealer dealer = Dealer(NULL, &source)
    if starts is not None:
        dealer.begin = begin_game
    return results_of(rules, dealer, lineup, seed, first, count)


def play_logged_games(
    Ruleset rules not None, Lineup lineup not None, uint64_t seed, uint64_t first, int count,
    Starts starts=None,
):
    """The same Results, the Events since each began, and as 64-bit integers where those end."""
    cdef Source source = source_of(rules, starts, seed)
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
    cdef const Start* start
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
                    start = lay_out(&source, first + game + at, state)
                    counts[at] = open_log(&source, start, state, own)
                table.play_logged_lockstep(
                    ruleset, states.data, together, bots, logs.data, room, counts
                )
                for at in range(together):
                    state = <char*>states.data + at * table.sizes.state
                    own = <char*>logs.data + at * room * log.event_bytes
                    extend(&log, own, counts[at])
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


cdef bytes counting = bytes(range(1, 256))  # as in bindings.pxi
STATE_PROBE = sizeof(row_types.StateRow), <object>(<row_types.StateRow*><char*>counting)[0]
OFFER_PROBE = sizeof(row_types.OfferRow), <object>(<row_types.OfferRow*><char*>counting)[0]


def state_rows(
    Ruleset rules not None, uint64_t seed, uint64_t first, Starts starts, log, boundaries,
    bint of_offers,
):
    """Memory that holds the StateRows or the OfferRows of some logs, and their number."""
    cdef Source source = source_of(rules, starts, seed)
    cdef size_t game, count = len(boundaries), event_bytes = source.table.sizes.event
    cdef const uint64_t* ends = <const uint64_t*>memory_of(boundaries, count * 8, False)
    cdef size_t begun = 0, total = ends[count - 1] if count else 0
    cdef const char* events = <const char*>memory_of(log, total * event_bytes, False)
    cdef size_t size = sizeof(row_types.OfferRow) if of_offers else sizeof(row_types.StateRow)
    cdef size_t most = total * (row_types.MAX_OFFERS if of_offers else 1)
    cdef bytes content = PyBytes_FromStringAndSize(NULL, most * size)
    cdef char* rows = PyBytes_AS_STRING(content)
    cdef Buffer state = blank_buffer(source.table.sizes.state)
    cdef row_types.Scribe scribe = row_types.Scribe(<row_types.StateRow*>rows, NULL)
    if of_offers:
        scribe = row_types.Scribe(NULL, <row_types.OfferRow*>rows)
    with nogil:
        for game in range(count):
            lay_out(&source, first + game, state.data)
            source.table.write_states(
                source.rules, state.data, events + begun * event_bytes, ends[game] - begun,
                first + game, &scribe,
            )
            begun = ends[game]
    return content, ((<char*>scribe.offers if of_offers else <char*>scribe.states) - rows) // size


# Widening rows into columns. NumPy would read all the rows again for each column.

cdef enum:
    MAX_COLUMNS = 64
    BLOCK_ROWS = 256  # that stay in the nearest cache

ctypedef fused Wide:
    int8_t
    int32_t
    int64_t


cdef inline void widen_block(
    Wide* column, const Py_buffer* field, Py_ssize_t first, Py_ssize_t end
) noexcept nogil:
    cdef const char* rows = <const char*>field.buf
    cdef Py_ssize_t at, step = field.strides[0]
    if field.itemsize == 8:
        for at in range(first, end):
            column[at] = <Wide>(<const int64_t*>(rows + at * step))[0]
    elif field.itemsize == 4:
        for at in range(first, end):
            column[at] = <Wide>(<const int32_t*>(rows + at * step))[0]
    elif field.itemsize == 2:
        for at in range(first, end):
            column[at] = <Wide>(<const uint16_t*>(rows + at * step))[0]
    elif field.format[0] == b"b":
        for at in range(first, end):
            column[at] = <Wide>(<const int8_t*>rows)[at * step]
    else:
        for at in range(first, end):
            column[at] = <Wide>(<const uint8_t*>rows)[at * step]


def widen(list fields not None, list columns not None):
    """Copy each array of a field of some rows into its column."""
    cdef Py_buffer views[MAX_COLUMNS]
    cdef void* outs[MAX_COLUMNS]
    cdef int sizes[MAX_COLUMNS]
    cdef Py_ssize_t at, end, first = 0, held = 0, rows = len(columns[0])
    require(len(fields) == len(columns) <= MAX_COLUMNS, "too many columns")
    try:
        for field, column in zip(fields, columns):
            sizes[held] = column.itemsize
            outs[held] = memory_of(column, rows * sizes[held], True)
            require(field.shape == (rows,) and sizes[held] in (1, 4, 8), "an unfitting column")
            PyObject_GetBuffer(field, &views[held], PyBUF_RECORDS_RO)
            held += 1
        with nogil:
            while first < rows:
                end = min(first + BLOCK_ROWS, rows)
                for at in range(held):
                    if sizes[at] == 8:
                        widen_block(<int64_t*>outs[at], &views[at], first, end)
                    elif sizes[at] == 4:
                        widen_block(<int32_t*>outs[at], &views[at], first, end)
                    else:
                        widen_block(<int8_t*>outs[at], &views[at], first, end)
                first = end
    finally:
        for at in range(held):
            PyBuffer_Release(&views[at])
