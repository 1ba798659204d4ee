# From rules to the first decision of a game.
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from splendor.engine.support.machine cimport bit, has_bit, lowest_bits, only_if
from splendor.engine.support.rng cimport SEAT_STREAMS, branch
from splendor.games.duel.engine.abilities cimport gain_crowns
from splendor.games.duel.engine.board cimport ALL_CELLS, fill_board, find_lines, step_of
from splendor.games.duel.engine.enums cimport (
    CELLS, COUNTERFEITERS, DECKS, NEEDS_A_BONUS, RESERVE_5_AND_2, ROYAL_WIDTH, ROYALS, SEATS, SIDE,
    TIERS, WILD,
)
from splendor.games.duel.engine.ruleset cimport (
    BLOCK, DIRECTIONS, SHAPES, TARGETS, Line, Ruleset, SeatRules,
)
from splendor.games.duel.engine.state cimport Seat, State, Table, refill, refill_royal

cdef enum:
    BAG_STREAM = 16
    DECK_STREAMS = 17  # one for each deck


cdef inline void prepare_lines(Ruleset* rules) noexcept nogil:
    cdef uint32_t starts[SHAPES]
    cdef Line* line = rules.lines
    cdef int shape, cell, at, step
    find_lines(ALL_CELLS, starts)
    for shape in range(SHAPES):
        step = step_of((shape + DIRECTIONS - 1) % DIRECTIONS)
        for cell in range(CELLS):
            if has_bit(starts[shape], cell):
                rules.line_at[shape][cell] = line - rules.lines
                line.size = 1 + (shape > 0) + (shape > DIRECTIONS)
                for at in range(3):
                    line.cells[at] = cell + min(at, line.size - 1) * step
                    line.mask |= bit(line.cells[at])
                line += 1


cdef inline void prepare_spiral(Ruleset* rules) noexcept nogil:
    """From the centre: down, left, up and right, with every second leg one cell longer."""
    cdef int cell = CELLS // 2, leg = 0, walked = 0
    cdef int at
    for at in range(CELLS):
        rules.spiral[at] = cell
        cell += SIDE if leg % 4 == 0 else -1 if leg % 4 == 1 else -SIDE if leg % 4 == 2 else 1
        walked += 1
        if walked == leg // 2 + 1:
            leg, walked = leg + 1, 0


cdef inline void prepare(Ruleset* rules) noexcept nogil:
    """Fill in the derived fields, which start as zeros."""
    cdef int hand = rules.options.reserve_limit
    cdef int index, deck
    for index in range(rules.card_count):
        rules.cards[index].bans |= (rules.cards[index].colour == WILD) << NEEDS_A_BONUS
        if rules.cards[index].ability == RESERVE_5_AND_2:
            hand = rules.options.reserve_limit + 2
        for deck in range(rules.cards[index].deck, DECKS):
            rules.deck_start[deck + 1] += 1
    for deck in range(ROYALS):
        rules.row_start[deck + 1] = rules.row_start[deck] + rules.widths[deck]
        memset(&rules.lane_deck[rules.row_start[deck]], deck, rules.widths[deck])
    rules.jewel_lanes = lowest_bits(rules.row_start[COUNTERFEITERS])
    rules.counterfeiter_lanes = lowest_bits(rules.row_start[ROYALS]) & ~rules.jewel_lanes
    rules.hand_lanes = lowest_bits(hand) << rules.row_start[ROYALS]
    rules.blocks = 1 if rules.row_start[ROYALS] + hand <= BLOCK else 2
    for index in range(SEATS):
        if rules.seats[index].may_reserve:
            rules.seat_reserves[index] = rules.jewel_lanes
            rules.seat_decks[index] = lowest_bits(TIERS * rules.seats[index].may_reserve_blind)
    prepare_lines(rules)
    prepare_spiral(rules)


cdef inline void init_state(const Ruleset* rules, State* state) noexcept nogil:
    """The part of setting up that every deal shares, so that a batch does it once."""
    cdef Table* table = &state.table
    cdef const SeatRules* given
    cdef Seat* seat
    cdef int index, at
    memset(state, 0, sizeof(State))
    table.bag, table.round = rules.supply, 1
    for index in range(SEATS):
        seat = &table.seats[index]
        given = &rules.seats[index]
        table.bag -= given.starting_tokens
        seat.tokens, seat.points = given.starting_tokens, given.starting_points
        seat.privileges = given.starting_privileges
        gain_crowns(seat, given.starting_crowns)
        for at in range(TARGETS):
            seat.targets[at] = given.targets[at]
    for index in range(rules.card_count):
        state.decks[index] = index
    for index in range(DECKS):
        table.deck_size[index] = rules.deck_start[index + 1] - rules.deck_start[index]
        table.stocked |= only_if(table.deck_size[index] != 0, bit(index))


cdef inline void lay_out(const Ruleset* rules, State* state) noexcept nogil:
    cdef int place
    for place in range(rules.row_start[ROYALS]):
        refill(rules, state, place)
    for place in range(ROYAL_WIDTH):
        refill_royal(rules, state, place)
    fill_board(rules, state)


cdef inline void seed_chance(State* state, uint64_t key) noexcept nogil:
    """The decks and the bag each have a stream, so a change to one leaves the others alone."""
    cdef int deck
    state.bag_stream = branch(key, BAG_STREAM)
    for deck in range(DECKS):
        state.deck_streams[deck] = branch(key, DECK_STREAMS + deck)


cdef inline void seed_bots(const Ruleset* rules, State* state, uint64_t key) noexcept nogil:
    state.bot_streams[0] = branch(key, SEAT_STREAMS)
    state.bot_streams[1] = branch(key, SEAT_STREAMS + 1)


cdef inline void deal(
    const Ruleset* rules, const State* initial, State* state, uint64_t key
) noexcept nogil:
    state[0] = initial[0]
    seed_chance(state, key)
    seed_bots(rules, state, key)
    lay_out(rules, state)
