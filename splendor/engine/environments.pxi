# Part of _core.pyx: a Batch whose games begin again when they end, for a learner.
from splendor.engine.interface.types cimport Header
from splendor.engine.support.machine cimport prefetch

cdef enum:
    HOT_BYTES = 1024  # a state begins with what every step reads

cdef struct Slot:
    uint64_t games  # begun here
    int learner  # its seat, if there are opponents
    bint has_ended  # and that has been reported
    bint is_fresh  # it began in this step

# What a step reports, by game. All but the observations and the seats come as zeros.
cdef struct Report:
    uint8_t* observations
    int64_t* seats
    float* rewards
    uint8_t* won
    uint8_t* cut_short
    uint8_t* final  # or null


@cython.final
cdef class Episodes:
    """Row i plays the games i, i + count, i + 2 * count and so on of a seed.

    Without `opponents` the learner plays every seat. A negative `seat` moves on with each deal, and
    is the one to move in a start. `ask` must make the moves of opponents that are Python's.
    """

    cdef readonly Batch batch
    cdef Lineup opponents
    cdef Bot bots[MAX_PLAYERS][MAX_PLAYERS]  # by the learner's seat
    cdef Buffer slots, masks
    cdef Starts starts
    cdef Source source
    cdef int seat

    def __cinit__(self, Encoder encoder not None, size_t count, Lineup opponents, int seat):
        cdef int learner
        require(count > 0 and seat < encoder.ruleset.players, "no games or an unknown seat")
        self.batch, self.opponents, self.seat = Batch(encoder, count, False), opponents, seat
        self.slots = blank_buffer(count * sizeof(Slot))
        self.masks = blank_buffer(count * encoder.action_count + 1)
        for learner in range(0 if opponents is None else MAX_PLAYERS):
            memcpy(self.bots[learner], opponents.seated(encoder.ruleset), sizeof(self.bots[0]))
            self.bots[learner][learner].kind, self.bots[learner][learner].then = EXTERNAL, NULL

    cdef inline Slot* slot(self, size_t at) noexcept:
        return <Slot*>self.slots.data + at

    cdef inline int seat_asked(self, size_t at) noexcept:
        if self.opponents is None:
            return self.source.table.to_move(self.batch.state(at))
        return self.slot(at).learner

    cdef inline int let_opponents_move(self, size_t at) except -1:
        if self.opponents is not None:
            self.batch.play_row(at, self.bots[self.slot(at).learner])
        return 0

    cdef int begin(self, size_t at) except -1:
        cdef Slot* slot = self.slot(at)
        self.batch.begin_row(at, &self.source, at + slot.games * self.batch.count)
        slot.learner = self.seat
        if self.seat < 0 and self.starts is not None:
            slot.learner = self.source.table.to_move(self.batch.state(at))
        elif self.seat < 0:
            slot.learner = (at + slot.games) % self.batch.ruleset.players
        slot.games += 1
        slot.has_ended, slot.is_fresh = False, True
        return self.let_opponents_move(at)

    cdef inline int move(self, size_t at, int action) except -1:
        if self.slot(at).has_ended:
            return self.begin(at)
        self.slot(at).is_fresh = False
        if not self.source.table.is_over(self.batch.state(at)):
            self.batch.act(at, action)
            self.let_opponents_move(at)
        return 0

    cdef inline int settle(self, size_t at, const Report* report) except -1:
        """A sole win is 1, and rewards sum to 0."""
        cdef const GameTable* table = self.source.table
        cdef char* results = <char*>self.batch.scratch.data
        cdef int seat, players = self.batch.ruleset.players
        cdef const Header* header
        cdef uint8_t* last
        if self.slot(at).is_fresh or not table.is_over(self.batch.state(at)):
            return 0
        table.summarise(self.source.rules, self.batch.state(at), results)
        report.cut_short[at] = (<const Header*>results).ending == ROUND_LIMIT
        report.won[at], self.slot(at).has_ended = not report.cut_short[at], True
        cdef int whole = types.whole_win(players)
        for seat in range(players if report.won[at] else 0):
            header = <const Header*>(results + seat * table.sizes.result)
            report.rewards[at * players + seat] = (
                <float>(header.win_parts * players - whole) / (whole * (players - 1))
            )
        if report.final:
            last = report.final + at * self.batch.encoder.size
            self.batch.encoder.observe(self.batch.state(at), self.seat_asked(at), last)
            self.begin(at)
        return 0

    cdef inline void show(self, size_t at, uint8_t* observations, int64_t* seats) noexcept:
        """In order, since each mask spills into the next. A finished game takes any action."""
        cdef size_t width = self.batch.encoder.action_count
        cdef uint8_t* mask = <uint8_t*>self.masks.data + at * width
        cdef uint8_t* out = observations + at * self.batch.encoder.size
        cdef const void* state = self.batch.state(at)
        cdef const uint8_t* rows = <const uint8_t*>self.batch.encoder.rows.data
        seats[at] = self.seat_asked(at)
        if at + 1 < self.batch.count:  # so it may spill too, which saves a copy
            self.source.table.observe(self.source.rules, state, seats[at], rows, out)
        else:
            self.batch.encoder.observe(state, seats[at], out)
        if self.source.table.is_over(state):
            memset(mask, True, width)
        else:
            self.batch.encoder.mark_legal(state, mask)

    def waiting(self):
        """Let the native opponents move. Gives the rows in which another is to."""
        cdef list rows = []
        cdef size_t at
        require(self.source.table != NULL, "no seed")
        for at in range(self.batch.count):
            self.let_opponents_move(at)
            if self.source.table.to_move(self.batch.state(at)) != self.seat_asked(at):
                if not self.source.table.is_over(self.batch.state(at)):
                    rows.append(at)
        return rows

    def action_masks(self):
        require(self.source.table != NULL, "no seed")
        return PyByteArray_FromStringAndSize(<char*>self.masks.data, self.masks.size - 1)

    def snapshot(self):
        """Only the same version of the engine can read it."""
        require(self.source.table != NULL, "no seed")
        return self.source.seed, [
            (<char*>(<Buffer>part).data)[:(<Buffer>part).size]
            for part in (self.batch.states, self.slots, self.masks)
        ]

    def restore(self, snapshot, Starts starts):
        seed, (states, slots, masks) = snapshot
        sizes = self.batch.states.size, self.slots.size, self.masks.size
        require((len(states), len(slots), len(masks)) == sizes, "games of another kind")
        self.batch.states, self.slots, self.masks = Buffer(states), Buffer(slots), Buffer(masks)
        self.source, self.starts = source_of(self.batch.ruleset, starts, seed), starts

    def reset(self, uint64_t seed, Starts starts, observations, seats, ask):
        cdef size_t at, count = self.batch.count, size = self.batch.encoder.size
        cdef uint8_t* seen = <uint8_t*>memory_of(observations, count * size, True)
        cdef int64_t* asked = <int64_t*>memory_of(seats, count * 8, True)
        self.source, self.starts = source_of(self.batch.ruleset, starts, seed), starts
        memset(self.slots.data, 0, self.slots.size)
        for at in range(count):
            self.begin(at)
        if ask is not None:
            ask()
        for at in range(count):
            self.show(at, seen, asked)

    def step(self, actions, observations, seats, rewards, terminated, truncated, final, ask):
        """Gives the place of an illegal action, with nothing changed, or None.

        With an array for the `final` observations, a finished game begins again at once, and
        otherwise at the next step.
        """
        cdef size_t at, count = self.batch.count, players = self.batch.ruleset.players
        cdef size_t size = self.batch.encoder.size, width = self.batch.encoder.action_count
        cdef const int64_t* chosen = <const int64_t*>memory_of(actions, count * 8, True)
        cdef const uint8_t* masks = <const uint8_t*>self.masks.data
        cdef Report report = Report(
            <uint8_t*>memory_of(observations, count * size, True),
            <int64_t*>memory_of(seats, count * 8, True),
            <float*>memory_of(rewards, count * players * sizeof(float), True),
            <uint8_t*>memory_of(terminated, count, True),
            <uint8_t*>memory_of(truncated, count, True),
            NULL,
        )
        require(self.source.table != NULL, "no seed")
        self.source.table = self.batch.ruleset.engine.table  # the kernel may have changed
        if final is not None:
            report.final = <uint8_t*>memory_of(final, count * size, True)
        for at in range(count):
            if not self.slot(at).has_ended:
                if <uint64_t>chosen[at] >= width or not masks[at * width + chosen[at]]:
                    return at
        # The GIL is held, so no other thread can change a game between the check and the move.
        for at in range(count):
            prefetch(self.batch.state(min(at + 1, count - 1)), HOT_BYTES)
            self.move(at, chosen[at])
            if ask is None:  # all in one visit to the game's memory
                self.settle(at, &report)
                self.show(at, report.observations, report.seats)
        if ask is not None:
            ask()
            for at in range(count):
                self.settle(at, &report)
            ask()
            for at in range(count):
                self.show(at, report.observations, report.seats)
        return None
