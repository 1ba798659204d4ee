# The summary of a finished game.
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from splendor._engine.classic.ending cimport final_standing, winners
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Seat, State, Table
from splendor._engine.seam.enums cimport MAX_SEATS
from splendor._engine.seam.types cimport Header, twelfths
from splendor._engine.support.machine cimport count_bits

# One for each seat of each game. Python reads it as a NumPy record with these names.
cdef struct Result:
    Header header
    uint16_t takes
    uint16_t pair_takes
    uint16_t reserves
    uint16_t blind_reserves
    uint16_t tier_1
    uint16_t tier_2
    uint16_t tier_3
    uint16_t points
    uint8_t cards
    uint8_t nobles
    # The rest is the same for every seat.
    uint16_t margin  # the most points less the next most
    uint8_t comeback  # no winner was among the first to end a round on half the target


cdef inline void summarise(const Ruleset* rules, const State* state, Result* rows) noexcept nogil:
    cdef const Table* table = &state.table
    cdef uint32_t winning_seats = winners(rules, table)
    cdef int standings[MAX_SEATS]
    cdef int most = 0
    cdef int next_most = 0
    cdef const Seat* seat
    cdef int index, rival, ahead
    for index in range(rules.players):
        seat = &table.seats[index]
        standings[index] = final_standing(rules, table, index)
        next_most = max(next_most, min(most, seat.points))
        most = max(most, seat.points)
    for index in range(rules.players):
        seat = &table.seats[index]
        ahead = 0
        for rival in range(rules.players):
            ahead += standings[rival] > standings[index]
        rows[index] = Result(
            header=Header(
                rounds=table.round,
                ending=table.ending,
                winners=count_bits(winning_seats),
                twelfths=twelfths(winning_seats, index),
                ahead=ahead,
            ),
            takes=seat.counts.takes[0],
            pair_takes=seat.counts.takes[1],
            reserves=seat.counts.reserves[0],
            blind_reserves=seat.counts.reserves[1],
            tier_1=seat.counts.buys[0],
            tier_2=seat.counts.buys[1],
            tier_3=seat.counts.buys[2],
            points=seat.points,
            cards=seat.cards,
            nobles=count_bits(seat.nobles),
            margin=most - next_most,
            comeback=table.halfway_leaders != 0 and table.halfway_leaders & winning_seats == 0,
        )
