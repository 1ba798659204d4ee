# Part of _core.pyx: observations and numbered actions, for one position or many side by side.
from cpython.bytearray cimport PyByteArray_FromStringAndSize
from libc.stdint cimport uint16_t
from libc.string cimport memset

from splendor.engine.interface.types cimport NO_MOVE, Header
from splendor.engine.support.machine cimport prefetch
from splendor.engine.support.rows cimport MAX_OBSERVATION, ROW

cdef enum:
    MAX_ACTIONS = 8192
    EVENT_ROOM = 32
    HOT_BYTES = 1024  # a state begins with what every step reads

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


cdef struct Slot:
    uint64_t games  # begun here
    int learner  # its seat, if there are opponents
    bint has_ended  # and that has been reported


@cython.final
cdef class Games:
    """Games side by side. Place i plays the deals i, i + count, i + 2 * count and so on of a seed.

    Without `opponents` the learner plays every seat. A negative `seat` moves on with each game.
    """

    cdef Encoder encoder
    cdef Ruleset ruleset
    cdef Lineup opponents
    cdef Bot bots[MAX_SEATS][MAX_SEATS]  # by the learner's seat
    cdef Buffer states, slots, masks, scratch
    cdef size_t count
    cdef uint64_t seed
    cdef int seat
    cdef bint is_dealt

    def __cinit__(self, Encoder encoder not None, size_t count, Lineup opponents, int seat):
        cdef const GameTable* table = encoder.ruleset.engine.table
        cdef int learner
        require(count > 0 and seat < encoder.ruleset.players, "no games or an unknown seat")
        self.encoder, self.ruleset, self.opponents = encoder, encoder.ruleset, opponents
        self.count, self.seat = count, seat
        self.states = blank_buffer(count * table.sizes.state)
        self.slots = blank_buffer(count * sizeof(Slot))
        self.masks = blank_buffer(count * encoder.action_count + 1)
        self.scratch = blank_buffer(EVENT_ROOM * table.sizes.event + MAX_SEATS * table.sizes.result)
        for learner in range(0 if opponents is None else MAX_SEATS):
            memcpy(self.bots[learner], opponents.native(self.ruleset), sizeof(self.bots[0]))
            self.bots[learner][learner].kind = EXTERNAL

    @staticmethod
    def bytes_each(Encoder encoder not None):
        return encoder.ruleset.engine.table.sizes.state + 2 * (encoder.size + encoder.action_count)

    cdef inline void* state(self, size_t at) noexcept nogil:
        return <char*>self.states.data + at * self.ruleset.engine.table.sizes.state

    cdef inline Slot* slot(self, size_t at) noexcept nogil:
        return <Slot*>self.slots.data + at

    cdef inline int seat_asked(self, size_t at) noexcept nogil:
        if self.opponents is None:
            return self.ruleset.engine.table.to_move(self.state(at))
        return self.slot(at).learner

    cdef inline void let_opponents_move(self, size_t at) noexcept nogil:
        cdef int played = 0 if self.opponents is None else EVENT_ROOM
        while played == EVENT_ROOM:
            played = self.ruleset.engine.table.play_on(
                self.ruleset.rules.data, self.state(at), self.bots[self.slot(at).learner],
                self.scratch.data, EVENT_ROOM,
            )

    cdef void deal(self, size_t at) noexcept nogil:
        cdef Slot* slot = self.slot(at)
        self.ruleset.engine.table.deal(
            self.ruleset.rules.data, self.ruleset.initial.data, self.state(at),
            game_key(self.seed, at + slot.games * self.count),
        )
        slot.learner = self.seat if self.seat >= 0 else (at + slot.games) % self.ruleset.players
        slot.games += 1
        slot.has_ended = False
        self.let_opponents_move(at)

    cdef inline void show(self, size_t at, uint8_t* observations, int64_t* seats) noexcept nogil:
        """In order, since each mask spills into the next. A finished game takes any action."""
        cdef uint8_t* mask = <uint8_t*>self.masks.data + at * self.encoder.action_count
        seats[at] = self.seat_asked(at)
        if at + 1 < self.count:  # so it may spill too, which saves a copy
            self.ruleset.engine.table.observe(
                self.ruleset.rules.data, self.state(at), seats[at],
                <const uint8_t*>self.encoder.rows.data, observations + at * self.encoder.size,
            )
        else:
            self.encoder.observe(self.state(at), seats[at], observations + at * self.encoder.size)
        if self.ruleset.engine.table.is_over(self.state(at)):
            memset(mask, True, self.encoder.action_count)
        else:
            self.encoder.mark_legal(self.state(at), mask)

    cdef bint settle(self, size_t at, float* rewards) noexcept nogil:
        """Whether the game was won, as against cut short. A sole win is 1, and rewards sum to 0."""
        cdef const GameTable* table = self.ruleset.engine.table
        cdef int seat, players = self.ruleset.players
        cdef const Header* header
        table.summarise(self.ruleset.rules.data, self.state(at), self.scratch.data)
        for seat in range(players):
            header = <const Header*>(<char*>self.scratch.data + seat * table.sizes.result)
            if header.ending == ROUND_LIMIT:
                return False
            rewards[seat] = <float>(header.twelfths * players - WHOLE_WIN) / (
                WHOLE_WIN * (players - 1)
            )
        return True

    def action_masks(self):
        require(self.is_dealt, "no seed")
        return PyByteArray_FromStringAndSize(<char*>self.masks.data, self.masks.size - 1)

    def snapshot(self):
        """Only the same version of the engine can read it."""
        require(self.is_dealt, "no seed")
        return self.seed, [
            (<char*>(<Buffer>part).data)[:(<Buffer>part).size]
            for part in (self.states, self.slots, self.masks)
        ]

    def restore(self, snapshot):
        seed, (states, slots, masks) = snapshot
        sizes = self.states.size, self.slots.size, self.masks.size
        require((len(states), len(slots), len(masks)) == sizes, "games of another kind")
        self.states, self.slots, self.masks = Buffer(states), Buffer(slots), Buffer(masks)
        self.seed, self.is_dealt = seed, True

    def reset(self, uint64_t seed, observations, seats):
        cdef uint8_t* seen = <uint8_t*>memory_of(observations, self.count * self.encoder.size, True)
        cdef int64_t* asked = <int64_t*>memory_of(seats, self.count * 8, True)
        cdef size_t at
        self.seed, self.is_dealt = seed, True
        memset(self.slots.data, 0, self.slots.size)
        for at in range(self.count):
            self.deal(at)
            self.show(at, seen, asked)

    def step(self, actions, observations, seats, rewards, terminated, truncated, final):
        """Gives the place of an illegal action, with nothing changed, or None.

        `rewards` and the two flags come as zeros. With an array for the `final` observations, a
        finished game is dealt again at once, and otherwise at the next step.
        """
        cdef const GameTable* table = self.ruleset.engine.table
        cdef size_t at, size = self.encoder.size, width = self.encoder.action_count
        cdef size_t players = self.ruleset.players
        cdef const int64_t* chosen = <const int64_t*>memory_of(actions, self.count * 8, True)
        cdef uint8_t* seen = <uint8_t*>memory_of(observations, self.count * size, True)
        cdef int64_t* asked = <int64_t*>memory_of(seats, self.count * 8, True)
        cdef float* earned = <float*>memory_of(rewards, self.count * players * sizeof(float), True)
        cdef uint8_t* won = <uint8_t*>memory_of(terminated, self.count, True)
        cdef uint8_t* cut_short = <uint8_t*>memory_of(truncated, self.count, True)
        cdef uint8_t* last = NULL
        cdef const uint8_t* masks = <const uint8_t*>self.masks.data
        cdef void* state
        require(self.is_dealt, "no seed")
        if final is not None:
            last = <uint8_t*>memory_of(final, self.count * size, True)
        for at in range(self.count):
            if not self.slot(at).has_ended:
                if <uint64_t>chosen[at] >= width or not masks[at * width + chosen[at]]:
                    return at
        # The GIL is held, so no other thread can change a game between the check and the move.
        for at in range(self.count):
            state = self.state(at)
            prefetch(self.state(min(at + 1, self.count - 1)), HOT_BYTES)
            if self.slot(at).has_ended:
                self.deal(at)
            else:
                if not table.is_over(state):
                    table.play_move(self.ruleset.rules.data, state, self.encoder.moves[chosen[at]])
                    self.let_opponents_move(at)
                if table.is_over(state):
                    won[at] = self.settle(at, earned + at * players)
                    cut_short[at] = not won[at]
                    self.slot(at).has_ended = True
                    if last:
                        self.encoder.observe(state, self.seat_asked(at), last + at * size)
                        self.deal(at)
            self.show(at, seen, asked)
        return None
