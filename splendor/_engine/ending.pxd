from libc.stdint cimport uint32_t

from splendor._engine.machine cimport bit, only_if, rarely
from splendor._engine.ruleset cimport (
    FEWEST_CARDS, LATER_SEAT, MAX_CARDS, MAX_SEATS, MOST_CARDS, Ruleset,
)
from splendor._engine.state cimport (
    ACTING, OVER, ROUND_LIMIT, STALEMATE, TARGET, Ending, Table,
)


cdef inline bint target_reached(const Ruleset* rules, const Table* table) noexcept nogil:
    return table.top_points >= rules.target_points


cdef inline void finish(Table* table, Ending ending) noexcept nogil:
    table.phase = OVER
    table.ending = ending


cdef inline void note_halfway_leaders(const Ruleset* rules, Table* table) noexcept nogil:
    """No rule needs them, only the count of comebacks."""
    cdef int seat
    for seat in range(rules.players):
        table.halfway_leaders |= only_if(table.seats[seat].points >= table.milestone, bit(seat))
    table.milestone = rules.target_points


cdef inline void end_turn(const Ruleset* rules, Table* table, int mover) noexcept nogil:
    """Once someone has the target the round is played out, so all have had as many turns."""
    table.phase = ACTING
    if mover + 1 < rules.players:
        if rarely(not rules.finish_round) and target_reached(rules, table):
            finish(table, TARGET)
        else:
            table.seat = mover + 1
    elif rarely(target_reached(rules, table)):
        finish(table, TARGET)
    elif rarely(table.passes == rules.players):
        finish(table, STALEMATE)
    elif rarely(table.round == rules.max_rounds):
        finish(table, ROUND_LIMIT)
    else:
        if rarely(table.top_points >= table.milestone):
            note_halfway_leaders(rules, table)
        table.round += 1
        table.seat = 0
        table.passes = 0


cdef inline int standing(const Ruleset* rules, int seat, int points, int cards) noexcept nogil:
    """Higher wins: by points, then by a handicap that wins ties, then by the tie-break."""
    cdef int tie_break = 0
    if rules.tie_break == FEWEST_CARDS:
        tie_break = MAX_CARDS - cards
    elif rules.tie_break == MOST_CARDS:
        tie_break = cards
    elif rules.tie_break == LATER_SEAT:
        tie_break = seat
    return (points * 2 + rules.seats[seat].wins_ties) * 256 + tie_break


cdef inline int points_of(int standing) noexcept nogil:
    return standing // 512


cdef inline int tie_break_of(int standing) noexcept nogil:
    return standing % 512


cdef inline int standing_now(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    return standing(rules, seat, table.seats[seat].points, table.seats[seat].cards)


cdef inline uint32_t winners(const Ruleset* rules, const Table* table) noexcept nogil:
    """A bit for each seat that wins, or shares the win, as the game stands."""
    cdef int standings[MAX_SEATS]
    cdef int best = 0
    cdef uint32_t seats = 0
    cdef int seat
    for seat in range(rules.players):
        standings[seat] = standing_now(rules, table, seat)
        best = max(best, standings[seat])
    for seat in range(rules.players):
        seats |= only_if(standings[seat] == best, bit(seat))
    return seats
