"""One game, a decision at a time."""
cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from splendor._core.engine cimport Buffer, Ruleset, blank_buffer, insist
from splendor._core.lineup cimport Lineup
from splendor._core.log cimport Log, log_bytes, log_deal, log_end, make_room, play_into
from splendor._engine.seam.enums cimport CERTAIN, EXPERT, MAX_SEATS
from splendor._engine.seam.table cimport GameTable
from splendor._engine.seam.types cimport MAX_PERFT_DEPTH, MOVE_LIMIT, Bot, Values
from splendor._engine.support.rng cimport SAMPLE_STREAM, branch, game_key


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
        insist(not table.is_over(state.data), "a finished game")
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
        insist(bot.kind == EXPERT, "no expert to move")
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
        insist(is_legal, "an illegal move")
        return shares

    def determinized(self, int viewer, uint64_t seed, uint64_t guess):
        """A copy in which all that the viewer cannot see is drawn afresh, in the log too."""
        insist(0 <= viewer < self.ruleset.players, "an unknown seat")
        cdef Position twin = self.copy()
        twin.script = None
        self.engine.table.determinize(
            self.rules, twin.state.data, viewer, branch(game_key(seed, guess), SAMPLE_STREAM),
            twin.log.events, twin.log.count,
        )
        return twin

    def sequences(self, int depth):
        """Perft: the number of sequences of that many decisions from here."""
        insist(0 <= depth <= MAX_PERFT_DEPTH, "too great a depth")
        return self.engine.table.perft(self.rules, self.state.data, depth)
