# The summary of a finished game.
from libc.stdint cimport uint16_t, uint32_t, uint8_t
from libc.string cimport memset

from splendor._engine.duel.ending cimport best_colour_points, winners
from splendor._engine.duel.enums cimport (
    BY_COLOUR, BY_CROWNS, BY_POINTS, COUNTERFEITERS, ROYALS, SEATS,
)
from splendor._engine.duel.ruleset cimport Ruleset
from splendor._engine.duel.state cimport Seat, State, Table, jewel_cards
from splendor._engine.seam.types cimport Header, twelfths
from splendor._engine.support.machine cimport count_bits, has_bit, lowest_bit

# One for each seat of each game. Python reads it as a NumPy record with these names.
cdef struct Result:
    Header header
    uint16_t turns
    uint16_t extra_turns
    uint16_t takes
    uint16_t reserves
    uint16_t blind_reserves
    uint16_t privileges  # spent
    uint16_t replenishments
    uint16_t points
    uint16_t crowns
    uint16_t colour_points  # in its best colour
    uint8_t cards
    uint8_t tier_1
    uint8_t tier_2
    uint8_t tier_3
    uint8_t royals
    uint8_t counterfeiters
    # The rest is the same for both seats.
    uint16_t margin  # the difference in points
    uint8_t comeback  # the loser was the first to have half the points
    uint8_t victory  # the first Victory met, plus one; 0 if the game was stopped
    uint8_t by_points  # since a winner may meet several
    uint8_t by_crowns
    uint8_t by_colour


cdef inline void describe_play(const Seat* seat, Result* row) noexcept nogil:
    row.turns, row.extra_turns = seat.counts.turns, seat.counts.extra_turns
    row.takes, row.replenishments = seat.counts.takes, seat.counts.replenishments
    row.reserves, row.blind_reserves = seat.counts.reserves[0], seat.counts.reserves[1]
    row.privileges = seat.counts.privileges
    row.points, row.crowns, row.colour_points = seat.points, seat.crowns, best_colour_points(seat)
    row.tier_1, row.tier_2, row.tier_3 = seat.gained[0], seat.gained[1], seat.gained[2]
    row.cards = jewel_cards(seat)
    row.royals, row.counterfeiters = seat.gained[ROYALS], seat.gained[COUNTERFEITERS]


cdef inline void summarise(const Ruleset* rules, const State* state, Result* rows) noexcept nogil:
    cdef const Table* table = &state.table
    cdef uint32_t won = winners(rules, table)
    cdef uint32_t victories = table.seats[0].victories | table.seats[1].victories
    cdef int lead = table.seats[0].points - table.seats[1].points
    cdef Result* row
    cdef int seat
    memset(rows, 0, SEATS * sizeof(Result))
    for seat in range(SEATS):
        row = &rows[seat]
        row.header = Header(
            table.round, table.ending, count_bits(won), twelfths(won, seat), not has_bit(won, seat)
        )
        describe_play(&table.seats[seat], row)
        row.margin, row.comeback = max(lead, -lead), table.halfway_leader & ~won != 0
        row.victory = lowest_bit(victories) + 1 if victories else 0
        row.by_points, row.by_crowns = has_bit(victories, BY_POINTS), has_bit(victories, BY_CROWNS)
        row.by_colour = has_bit(victories, BY_COLOUR)
