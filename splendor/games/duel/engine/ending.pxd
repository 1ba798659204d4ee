# The end of a turn, and of the game.
from libc.stdint cimport uint32_t
from libc.string cimport memset

from splendor.engine.interface.enums cimport ROUND_LIMIT, STALEMATE, TARGET
from splendor.engine.interface.types cimport Window
from splendor.engine.support.machine cimport rarely
from splendor.games.duel.engine.enums cimport ACTING, BY_COLOUR, BY_CROWNS, BY_POINTS, OVER, SEATS
from splendor.games.duel.engine.ruleset cimport COLOURS, GOLD, PEARL, Ruleset, Tokens, one
from splendor.games.duel.engine.state cimport Seat, Table, Turn, window_of


cdef inline int best_colour_points(const Seat* seat) noexcept nogil:
    cdef int colour, best = 0
    for colour in range(COLOURS):
        best = max(best, seat.colour_points[colour])
    return best


cdef inline void note_victories(Seat* seat) noexcept nogil:
    """After any gain. They take effect at the end of the turn."""
    seat.victories = (
        (seat.points >= seat.targets[<int>BY_POINTS]) << BY_POINTS
        | (seat.crowns >= seat.targets[<int>BY_CROWNS]) << BY_CROWNS
        | (best_colour_points(seat) >= seat.targets[<int>BY_COLOUR]) << BY_COLOUR
    )


cdef inline void finish(Table* table, int ending) noexcept nogil:
    table.phase, table.ending = OVER, ending


cdef inline bint is_hoarding(const Ruleset* rules, const Seat* seat) noexcept nogil:
    """Whether it holds all the gold and all the pearls."""
    cdef Tokens precious = 255 * (one(GOLD) + one(PEARL))
    return seat.tokens & precious == rules.supply & precious != 0


cdef inline void count_hoarding(const Ruleset* rules, Seat* giver, Seat* receiver) noexcept nogil:
    """When the move changes hands. A purchase clears the count too."""
    if not is_hoarding(rules, giver):
        giver.hoarding = 0
    if is_hoarding(rules, receiver):
        receiver.hoarding = min(receiver.hoarding + 1, 255)


cdef inline void end_turn(const Ruleset* rules, Table* table) noexcept nogil:
    cdef int mover = table.seat
    cdef Seat* seat = &table.seats[mover]
    cdef bint goes_again = table.turn.extra_turn
    cdef const Window* window = window_of(rules, table, mover)
    if rarely(rules.has_windows):  # a victory that was withheld counts once the rounds are over
        note_victories(seat)
        seat.victories &= ~(window.victories if window else 0)
    seat.counts.turns += 1
    memset(&table.turn, 0, sizeof(Turn))
    table.phase = ACTING
    if rarely(seat.victories != 0):
        finish(table, TARGET)
    elif goes_again:
        seat.counts.extra_turns += 1
    elif rarely(table.passes >= SEATS) and not seat.hoarding | table.seats[1 - mover].hoarding:
        finish(table, STALEMATE)
    elif rarely(table.round + mover > rules.options.max_rounds):
        finish(table, ROUND_LIMIT)
    else:
        table.round += mover
        table.seat = 1 - mover
        if rarely(rules.options.hoarding_claim):
            count_hoarding(rules, seat, &table.seats[1 - mover])


cdef inline int standing(const Ruleset* rules, const Table* table, int index) noexcept nogil:
    """Higher wins: by a victory; in a game that is stopped by points, and then by a handicap."""
    cdef const Seat* seat = &table.seats[index]
    return (seat.victories != 0) << 20 | seat.points << 1 | rules.seats[index].wins_ties


cdef inline uint32_t winners(const Ruleset* rules, const Table* table) noexcept nogil:
    """A bit for each seat that wins, or shares the win, as the game stands."""
    cdef int lead = standing(rules, table, 0) - standing(rules, table, 1)
    return (lead >= 0) | (lead <= 0) << 1
