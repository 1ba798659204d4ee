# When a game ends, and who wins it.
from libc.stdint cimport uint32_t

from variant cimport EXPANSIONS, MAX_SEATS

from splendor.engine.interface.enums cimport (
    FEWEST_CARDS, LATER_SEAT, MAX_CARDS, MOST_CARDS, MOST_TOKENS, ROUND_LIMIT, STALEMATE, TARGET,
    Ending,
)
from splendor.engine.interface.types cimport win_parts
from splendor.engine.support.machine cimport bit, only_if, rarely
from splendor.games.base.engine.enums cimport ACTING, AVENGERS_TILE, OVER
from splendor.games.base.engine.gems cimport total
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Seat, State, Table, has_power, points_short


cdef inline bint target_reached(const Ruleset* rules, const Table* table) noexcept nogil:
    return table.top_points >= rules.options.target_points


cdef inline bint is_fixed_end(const Ruleset* rules, const Table* table) noexcept nogil:
    """Whether the game ends with this round, though nobody may have the target."""
    return table.round == rules.options.end_after_rounds


cdef inline int last_to_move(const Ruleset* rules, int finisher) noexcept nogil:
    """Once someone has the target the round is played out, so all have had as many turns."""
    return rules.players - 1 if rules.options.finish_round else finisher


cdef inline void finish(Table* table, Ending ending) noexcept nogil:
    table.phase = OVER
    table.ending = ending


cdef inline void note_halfway_leaders(const Ruleset* rules, Table* table) noexcept nogil:
    """No rule needs them, only the count of comebacks."""
    cdef int seat, points
    for seat in range(rules.players):
        points = rules.options.target_points - points_short(rules, &table.seats[seat])
        table.halfway_leaders |= only_if(points >= table.milestone, bit(seat))
    table.milestone = rules.options.target_points


cdef inline void end_turn(const Ruleset* rules, Table* table, int mover) noexcept nogil:
    table.phase = ACTING
    if mover + 1 < rules.players:
        if rarely(last_to_move(rules, mover) == mover) and target_reached(rules, table):
            finish(table, TARGET)
        else:
            table.seat = mover + 1
    elif rarely(target_reached(rules, table)):
        finish(table, TARGET)
    elif rarely(table.passes == rules.players) or rarely(table.round == rules.last_round):
        if is_fixed_end(rules, table):
            finish(table, TARGET)
        else:
            finish(table, STALEMATE if table.passes == rules.players else ROUND_LIMIT)
    else:
        if rarely(table.top_points >= table.milestone):
            note_halfway_leaders(rules, table)
        table.round += 1
        table.seat = 0
        table.passes = 0


cdef inline int standing(const Ruleset* rules, int index, const Seat* seat) noexcept nogil:
    """Higher wins: by points, then by a handicap that wins ties, then by the tie-break."""
    cdef int tie_break = 0
    if rules.options.tie_break == FEWEST_CARDS:
        tie_break = MAX_CARDS - seat.cards
    elif rules.options.tie_break == MOST_CARDS:
        tie_break = seat.cards
    elif rules.options.tie_break == LATER_SEAT:
        tie_break = index
    elif rules.options.tie_break == MOST_TOKENS:
        tie_break = total(seat.tokens)
    return (seat.points * 2 + rules.seats[index].wins_ties) * 256 + tie_break


cdef inline int points_of(int standing) noexcept nogil:
    return standing // 512


cdef inline int tie_break_of(int standing) noexcept nogil:
    return standing % 512


cdef inline int target_standing(const Ruleset* rules) noexcept nogil:
    """The highest standing that is short of the target."""
    return rules.options.target_points * 512 - 1


cdef inline int standing_now(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    return standing(rules, seat, &table.seats[seat])


cdef inline int final_standing(const Ruleset* rules, const Table* table, int index) noexcept nogil:
    """Only a seat with what a city or Marvel asks can win, and the Avengers tile breaks a tie."""
    cdef const Seat* seat = &table.seats[index]
    cdef int plain = standing(rules, index, seat)
    if not EXPANSIONS:
        return plain
    cdef int by_points = plain // 256 * 2 + has_power(seat, AVENGERS_TILE)
    return (points_short(rules, seat) <= 0) << 28 | by_points << 8 | plain % 256


cdef inline uint32_t winners(const Ruleset* rules, const Table* table) noexcept nogil:
    """A bit for each seat that wins, or shares the win, as the game stands."""
    cdef int standings[MAX_SEATS]
    cdef int best = 0
    cdef uint32_t seats = 0
    cdef int seat
    for seat in range(rules.players):
        standings[seat] = final_standing(rules, table, seat)
        best = max(best, standings[seat])
    for seat in range(rules.players):
        seats |= only_if(standings[seat] == best, bit(seat))
    return seats


# noinline
cdef inline int share(const Ruleset* rules, const State* state, int seat) noexcept nogil:
    """The seat's parts of the win, as the game stands."""
    return win_parts(rules.players, winners(rules, &state.table), seat)
