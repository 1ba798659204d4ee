"""The one boundary between Python and the engine. Cards and nobles are indexes here, not ids.

The Python layer checks input and words the errors; the checks here keep memory safe.
"""
cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from splendor._engine cimport machine, ruleset
from splendor._engine.bots cimport base
from splendor._engine.decks cimport draw
from splendor._engine.ending cimport winners
from splendor._engine.gems cimport Gems
from splendor._engine.hidden cimport gather_unseen, imagine
from splendor._engine.kernel cimport IN_STEP, Kernel
from splendor._engine.learned cimport network
from splendor._engine.learned.tree cimport Chances, final_chances, tree_bytes
from splendor._engine.log cimport Log, make_room, play_into
from splendor._engine.moves cimport (
    BUY, MAX_MOVES, NO_MOVE, NOBLE, RESERVE, Move, index_of, kind_of, list_moves, move_of,
)
from splendor._engine.payment cimport amount_due, settles
from splendor._engine.perft cimport MAX_DEPTH, perft
from splendor._engine.rng cimport SAMPLE_STREAM, branch, game_key
from splendor._engine.ruleset cimport MAX_SEATS, NOTHING, TIERS
from splendor._engine.setup cimport deal, lay_out, prepare, seed_bots, unbox
from splendor._engine.state cimport OVER, Rack, Seat, State, card_at, card_in
from splendor._engine.tally cimport (
    DEALT, MAX_OPENING, Event, Result, log_opening, play_logged, summarise,
)

# A code names a move by its card, tier or noble tile, where the engine names a lane or place.
cdef enum:
    RESERVE_DECK = 6
    CODES = 7 * 256
    CACHE_LINE = 64
    MAX_EVALUATIONS = 1_000_000

CHECKED = machine.SPLENDOR_CHECKED
RESULT_BYTES = sizeof(Result)
EVENT_BYTES = sizeof(Event)
MAX_CARDS = ruleset.MAX_CARDS
MAX_WIDTH = ruleset.MAX_WIDTH
MAX_RESERVES = ruleset.MAX_RESERVES
MAX_NOBLES = ruleset.MAX_NOBLES
MAX_NOBLE_TILES = ruleset.MAX_NOBLE_TILES
MAX_EXPERT_BUDGET = MAX_EVALUATIONS
CERTAIN = network.CERTAIN

machine.prepare_bit_table()
cdef const Kernel* kernel = NULL


def use_kernel(capsule):
    global kernel
    kernel = <const Kernel*>PyCapsule_GetPointer(capsule, "splendor.kernel")


cdef const Kernel* kernel_in_use() except NULL:
    insist(kernel != NULL, "no kernel")
    return kernel


def cpu_has_avx2():
    return machine.cpu_has_avx2()


cdef void insist(bint condition, str what) except *:
    if not condition:
        raise ValueError(f"the engine was given {what}")


cdef void* on_cache_line(void* memory) noexcept:
    """The first such place in memory that has a cache line to spare."""
    return <void*>((<size_t>memory + CACHE_LINE) // CACHE_LINE * CACHE_LINE)


@cython.final
cdef class Ruleset:
    """Rules for one number of players, with the Python object that stands for each move code."""

    def __cinit__(self, dict fields, list seats, list cards, list nobles, tuple moves):
        cdef ruleset.Ruleset* rules = &self.rules
        cdef ruleset.Card* card
        cdef int index
        rules.players, rules.card_count, rules.noble_tiles = len(seats), len(cards), len(nobles)
        rules.target_points = fields["target_points"]
        rules.token_limit = fields["token_limit"]
        rules.reserve_limit = fields["reserve_limit"]
        rules.take_two_stack = fields["take_two_stack"]
        rules.market_width = fields["market_width"]
        rules.noble_count = fields["noble_count"]
        rules.max_rounds = fields["max_rounds"]
        rules.short_takes = fields["short_takes"]
        rules.finish_round = fields["finish_round"]
        rules.tie_break = fields["tie_break"]
        rules.supply = fields["supply"]
        insist(
            2 <= rules.players <= MAX_SEATS and 0 < rules.card_count <= MAX_CARDS
            and 0 <= rules.noble_count <= min(MAX_NOBLES, rules.noble_tiles)
            and rules.noble_tiles <= MAX_NOBLE_TILES and 0 < rules.market_width <= MAX_WIDTH
            and 0 <= rules.reserve_limit <= MAX_RESERVES and rules.token_limit >= 0
            and rules.take_two_stack >= 2 and len(moves) == CODES,
            "rules beyond its limits",
        )
        for index in range(rules.players):
            rules.seats[index] = seats[index]
        for index in range(rules.card_count):
            card = &rules.cards[index]
            rules.card_tier[index], card.cost, card.points, card.colour, card.bans = cards[index]
            insist(rules.card_tier[index] < TIERS and card.colour < 5, "a bad card")
        for index in range(rules.noble_tiles):
            rules.nobles[index] = nobles[index]
        prepare(rules)
        unbox(rules, &self.unboxed)
        self.moves = moves


@cython.final
cdef class Plan:
    """The heuristic's tastes at each stage of a game."""

    def __cinit__(self, dict fields):
        self.plan = fields


@cython.final
cdef class Network:
    """The expert's weights for one number of players."""

    def __cinit__(self, bytes weights not None):
        insist(len(weights) == sizeof(network.Network), "weights of another shape")
        self.memory = blank_bytes(len(weights) + CACHE_LINE)
        self.network = <network.Network*>on_cache_line(PyBytes_AS_STRING(self.memory))
        memcpy(self.network, PyBytes_AS_STRING(weights), len(weights))


@cython.final
cdef class Flag:
    """Set from any thread to make native play return early, with results that mean nothing."""

    def set(self):
        self.is_set = 1


@cython.final
cdef class Lineup:
    """The bot in each seat, for one thread at a time."""

    def __cinit__(self, list bots, Flag cancelled not None):
        cdef base.Bot* bot
        cdef int seat, index
        insist(0 < len(bots) <= MAX_SEATS, "too many bots or none")
        self.cancelled = cancelled
        self.kept_alive = []
        for seat in range(MAX_SEATS):
            fields = bots[seat % len(bots)]
            bot = &self.bots[seat]
            bot.kind = fields["kind"]
            bot.noise = fields.get("noise", 0)
            bot.budget = fields.get("budget", 0)
            bot.loyalty = fields.get("loyalty", 0)
            bot.cancelled = &cancelled.is_set
            if bot.kind == base.EXPERT:
                self.equip_expert(bot, fields["network"])
            if bot.kind in (base.HEURISTIC, base.SEARCH, base.EXPERT):
                bot.plan = self.keep_plan(fields["plan"])
            if bot.kind == base.SEARCH:
                for index in range(base.RIVAL_PLANS):
                    bot.rival_plans[index] = self.keep_plan(fields["rival_plans"][index])
            self.has_external |= bot.kind == base.EXTERNAL

    cdef const base.Plan* keep_plan(self, Plan plan) except NULL:
        insist(plan is not None, "no plan")
        self.kept_alive.append(plan)
        return &plan.plan

    cdef void equip_expert(self, base.Bot* bot, Network weights) except *:
        insist(weights is not None and 0 < bot.budget <= MAX_EVALUATIONS, "an unfit expert")
        cdef bytes workspace = blank_bytes(tree_bytes(bot.budget) + CACHE_LINE)
        self.kept_alive += [weights, workspace]
        bot.network, bot.workspace = weights.network, on_cache_line(PyBytes_AS_STRING(workspace))

    cdef const base.Bot* native(self) except NULL:
        insist(kernel != NULL and not self.has_external, "a bot that it cannot run")
        return self.bots


cdef bytes blank_bytes(Py_ssize_t size):
    return PyBytes_FromStringAndSize(NULL, size)


def play_games(
    Ruleset rules not None, Lineup lineup not None, uint64_t seed, uint64_t first, int count
):
    """The Result of every seat in a range of games."""
    cdef const base.Bot* bots = lineup.native()
    cdef bytes results = blank_bytes(<Py_ssize_t>count * rules.rules.players * RESULT_BYTES)
    cdef Result* rows = <Result*>PyBytes_AS_STRING(results)
    cdef void* memory = malloc(IN_STEP * sizeof(State) + CACHE_LINE)
    cdef State* states = <State*>on_cache_line(memory)
    if memory == NULL:
        raise MemoryError
    with nogil:
        kernel.play_batch(&rules.rules, &rules.unboxed, bots, seed, first, count, states, rows)
    free(memory)
    return results


def play_logged_games(
    Ruleset rules not None, Lineup lineup not None, uint64_t seed, uint64_t first, int count
):
    """The same Results, all the Events, and as 64-bit integers where each game's Events end."""
    cdef const base.Bot* bots = lineup.native()
    cdef bytes results = blank_bytes(<Py_ssize_t>count * rules.rules.players * RESULT_BYTES)
    cdef bytes boundaries = blank_bytes(<Py_ssize_t>count * 8)
    cdef Result* rows = <Result*>PyBytes_AS_STRING(results)
    cdef uint64_t* ends = <uint64_t*>PyBytes_AS_STRING(boundaries)
    cdef Log log = Log(NULL, 0, 0)
    cdef bint has_memory = True
    cdef State state
    cdef Py_ssize_t game
    with nogil:
        for game in range(count):
            deal(&rules.rules, &rules.unboxed, &state, game_key(seed, first + game))
            has_memory = make_room(&log, MAX_OPENING)
            if has_memory:
                log.count += log_opening(&rules.rules, &state.table, log.events + log.count)
                has_memory = play_into(&log, kernel, &rules.rules, &state, bots)
            if not has_memory:
                break
            summarise(&rules.rules, &state.table, rows + game * rules.rules.players)
            ends[game] = log.count
    try:
        if not has_memory:
            raise MemoryError
        return results, (<char*>log.events)[:log.count * sizeof(Event)], boundaries
    finally:
        free(log.events)


@cython.final
cdef class Position:
    """A game and its log. Methods that release the GIL work on a copy, so threads may share one."""
    cdef State state
    cdef Log log
    cdef Ruleset owner
    cdef const ruleset.Ruleset* rules

    def __cinit__(self, Ruleset rules not None):
        self.owner = rules
        self.rules = &rules.rules
        self.state = rules.unboxed
        self.state.table.shown = self.state.table.nobles = 0
        self.state.table.phase = OVER  # until it is dealt
        self.reserve_events(MAX_OPENING)

    def __dealloc__(self):
        free(self.log.events)

    cdef void reserve_events(self, size_t extra) except *:
        if not make_room(&self.log, extra):
            raise MemoryError

    def deal(self, uint64_t seed, uint64_t game):
        deal(self.rules, &self.owner.unboxed, &self.state, game_key(seed, game))
        self.log.count = log_opening(self.rules, &self.state.table, self.log.events)

    def stack(self, bytes cards not None, bytes nobles not None):
        """Deal from real decks: all the cards, tier by tier, each in the order of drawing."""
        cdef int tier, start, stop, index
        for tier in range(TIERS):
            start, stop = self.rules.tier_start[tier], self.rules.tier_start[tier + 1]
            insist(sorted(cards[start:stop]) == list(range(start, stop)), "a wrong deck")
        insist(len(nobles) == self.rules.noble_count, "the wrong number of nobles")
        insist(max(nobles, default=-1) < self.rules.noble_tiles, "an unknown noble")
        self.state = self.owner.unboxed
        self.state.stacked = True
        for tier in range(TIERS):
            start, stop = self.rules.tier_start[tier], self.rules.tier_start[tier + 1]
            for index in range(start, stop):
                self.state.decks[index] = cards[start + stop - 1 - index]
        lay_out(self.rules, &self.state, <const uint8_t*>PyBytes_AS_STRING(nobles))
        self.log.count = log_opening(self.rules, &self.state.table, self.log.events)

    cpdef Position copy(self):
        cdef Position twin = Position(self.owner)
        twin.reserve_events(self.log.count)
        twin.state = self.state
        twin.log.count = self.log.count
        memcpy(twin.log.events, self.log.events, self.log.count * sizeof(Event))
        return twin

    @property
    def seat(self):
        return self.state.table.seat

    @property
    def phase(self):
        return <int>self.state.table.phase

    @property
    def round(self):
        return self.state.table.round

    @property
    def bank(self):
        return self.state.table.bank

    @property
    def ending(self):
        return <int>self.state.table.ending

    @property
    def winners(self):
        return winners(self.rules, &self.state.table)

    @property
    def deck_sizes(self):
        return self.state.table.deck_size

    def market(self):
        return [
            card_in(&self.state.table.market, lane) if self.state.table.shown >> lane & 1
            else NOTHING
            for lane in range(self.rules.market_lanes)
        ]

    def nobles(self):
        return [
            self.state.table.noble_tile[place] for place in range(self.rules.noble_count)
            if self.state.table.nobles >> place & 1
        ]

    def holdings(self, int index):
        """A seat's tokens, bonuses and points."""
        insist(0 <= index < self.rules.players, "an unknown seat")
        cdef const Seat* seat = &self.state.table.seats[index]
        return seat.tokens, seat.bonuses, seat.points

    def belongings(self, int seat):
        """A seat's cards, its hand (each card, and whether it came blind) and nobles, in order."""
        cdef list cards = [], nobles = []
        cdef dict hand = {}
        cdef Event event
        cdef size_t index = 0
        while index < self.log.count:
            event = self.log.events[index]
            index += 1
            if event.seat != seat or event.kind == DEALT:
                continue
            if event.kind == RESERVE:
                hand[event.card] = event.hidden
            elif event.kind == BUY:
                hand.pop(event.card, None)
                cards.append(event.card)
            if event.noble != NOTHING:
                nobles.append(event.noble)
        return cards, hand, nobles

    def undrawn(self):
        """Each deck, in the order in which it will be drawn."""
        cdef State future = self.state
        return [
            [draw(self.rules, &future, tier) for _ in range(self.state.table.deck_size[tier])]
            for tier in range(TIERS)
        ]

    def events(self):
        return (<char*>self.log.events)[:self.log.count * sizeof(Event)]

    def results(self):
        cdef Result rows[MAX_SEATS]
        summarise(self.rules, &self.state.table, rows)
        return (<char*>rows)[:self.rules.players * sizeof(Result)]

    cdef inline int write_moves(self, Move* moves) noexcept:
        cdef int seat = self.state.table.seat
        return list_moves(self.rules, &self.state.table, &self.state.hands[seat], moves)

    cdef inline Move code_of(self, Move move) noexcept:
        cdef int kind = kind_of(move)
        cdef int index = index_of(move)
        if kind == RESERVE and index >= self.rules.market_lanes:
            return move_of(RESERVE_DECK, index - self.rules.market_lanes)
        if kind == RESERVE or kind == BUY:
            index = card_at(&self.state.table, &self.state.hands[self.state.table.seat], index)
        elif kind == NOBLE:
            index = self.state.table.noble_tile[index]
        return move_of(kind, index)

    cdef Move legal_move(self, Move code) noexcept:
        cdef Move moves[MAX_MOVES]
        cdef Move kind = RESERVE if kind_of(code) == RESERVE_DECK else kind_of(code)
        cdef int index
        for index in range(self.write_moves(moves)):
            if kind_of(moves[index]) == kind and self.code_of(moves[index]) == code:
                return moves[index]
        return NO_MOVE

    def legal_moves(self):
        cdef Move moves[MAX_MOVES]
        cdef int count = self.write_moves(moves)
        cdef tuple objects = self.owner.moves
        cdef list listed = [None] * count
        cdef int index
        for index in range(count):
            listed[index] = objects[self.code_of(moves[index])]
        return listed

    def amount_due(self, int card):
        insist(0 <= card < self.rules.card_count, "an unknown card")
        cdef const Seat* buyer = &self.state.table.seats[self.state.table.seat]
        return amount_due(buyer, self.rules.cards[card].cost)

    cpdef bint accepts(self, int card, Gems payment) except -1:
        insist(0 <= card < self.rules.card_count, "an unknown card")
        cdef const Seat* buyer = &self.state.table.seats[self.state.table.seat]
        return settles(buyer, self.rules.cards[card].cost, payment) and payment >> 48 == 0

    def play(self, Move code, payment=None):
        """Make the move and return True, or change nothing and return False."""
        cdef Gems gems = 0 if payment is None else payment
        cdef Move move = self.legal_move(code)
        if move == NO_MOVE:
            return False
        if payment is not None:
            if kind_of(code) != BUY or not self.accepts(index_of(code), gems):
                return False
        self.reserve_events(1)
        play_logged(
            self.rules, &self.state, move, NULL if payment is None else &gems,
            self.log.events + self.log.count,
        )
        self.log.count += 1
        return True

    def seed_bots(self, uint64_t seed, uint64_t game):
        seed_bots(self.rules, &self.state, game_key(seed, game))

    def suggest(self, Lineup lineup not None, uint64_t seed):
        cdef const base.Bot* bots = lineup.native()
        cdef Position twin = self.copy()
        cdef Move move
        insist(twin.state.table.phase != OVER, "a finished game")
        seed_bots(self.rules, &twin.state, game_key(seed, 0))
        with nogil:
            move = kernel.decide(twin.rules, &twin.state, bots)
        return self.owner.moves[twin.code_of(move)]

    def chances(self, Lineup lineup not None, uint64_t seed, uint64_t guess):
        """Each seat's chance out of CERTAIN, by the search of the expert that is to move."""
        cdef State state = self.state
        cdef int seat = state.table.seat
        cdef const Rack* hand = &state.hands[seat]
        cdef const base.Bot* bot = lineup.native() + seat
        cdef uint64_t rng = game_key(seed, guess)
        cdef Chances chances
        insist(bot.kind == base.EXPERT, "no expert to move")
        if state.table.phase == OVER:
            final_chances(self.rules, &state.table, &chances)
        else:
            with nogil:
                kernel.foresee(bot, self.rules, &state.table, hand, &rng, chances.seats)
        return [min(max(chances.seats[seat], 0), CERTAIN) for seat in range(self.rules.players)]

    def played_on(self, Lineup lineup not None):
        """A copy, played to the end or to a decision that is Python's."""
        cdef Position twin = self.copy()
        cdef bint has_memory
        kernel_in_use()
        with nogil:
            has_memory = play_into(&twin.log, kernel, twin.rules, &twin.state, lineup.bots)
        if not has_memory:
            raise MemoryError
        return twin

    def try_move(self, Lineup lineup not None, Move code, uint64_t seed, uint64_t first, int count):
        """The mover's twelfths of a win after the move, in each of a range of imagined worlds."""
        cdef const base.Bot* bots = lineup.native()
        cdef bytes shares = blank_bytes(count)
        cdef uint8_t* cells = <uint8_t*>PyBytes_AS_STRING(shares)
        cdef State state = self.state
        cdef Move move = self.legal_move(code)
        insist(move != NO_MOVE, "an illegal move")
        with nogil:
            kernel.try_move(self.rules, &state, bots, move, seed, first, count, cells)
        return shares

    def imagined(self, int viewer, uint64_t seed, uint64_t guess):
        """A copy in which all that the viewer cannot see is drawn afresh, in the log too."""
        insist(0 <= viewer < self.rules.players, "an unknown seat")
        cdef Position twin = self.copy()
        cdef uint64_t key = branch(game_key(seed, guess), SAMPLE_STREAM)
        cdef uint8_t stand_in[256]
        cdef State unseen
        cdef int seat, lane
        cdef size_t index
        gather_unseen(self.rules, &self.state.table, &self.state.hands[viewer], viewer, &unseen)
        imagine(self.rules, &unseen, viewer, key, &twin.state)
        for index in range(256):
            stand_in[index] = index
        for seat in range(self.rules.players):
            for lane in range(32):
                if machine.has_bit(self.state.table.seats[seat].held, lane):
                    index = card_in(&self.state.hands[seat], lane)
                    stand_in[index] = card_in(&twin.state.hands[seat], lane)
        for index in range(twin.log.count):
            twin.log.events[index].card = stand_in[twin.log.events[index].card]
        return twin

    def sequences(self, int depth):
        """Perft: the number of sequences of that many decisions from here."""
        insist(0 <= depth <= MAX_DEPTH, "too great a depth")
        return perft(self.rules, &self.state, depth)
