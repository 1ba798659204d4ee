# Sure wins and blunders, by playing out whole turns with all their choices and extra turns. It
# states no rule, so it knows every power. No line may use a card that the mover has not seen.
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from variant cimport ANY_WAY, BY_EXTRA_TURN, DECKS, HAS_FREE, MAX_MOVES, MoreSeat, MoreTable

from splendor.engine.interface.enums cimport MOST_TOKENS
from splendor.engine.interface.types cimport NO_MOVE, Move, Perspective, seat_after
from splendor.engine.support.machine cimport has_bit, lowest_bit, without_lowest
from splendor.games.base.engine.ending cimport final_standing, is_fixed_end, target_reached
from splendor.games.base.engine.enums cimport ACTING, BUY, DEALT, OVER, RETURNING, TAKE
from splendor.games.base.engine.hidden cimport unknown_lanes
from splendor.games.base.engine.moves cimport index_of, kind_of, open_buys
from splendor.games.base.engine.nobles cimport (
    noble_distance, nobles_open_to, smallest, waiting_nobles,
)
from splendor.games.base.engine.ruleset cimport Ruleset, tier_of
from splendor.games.base.engine.state cimport (
    CardLanes, State, Table, card_at, copy_state, is_marked, mark_card, observe,
)
from splendor.games.expansions.engine.enums cimport (
    AFTER_PURCHASE, BEFORE_ACTION, CLEARING, CONQUERING, EACH_TURN, FORTIFYING, FREE, KEEPING,
    PER_NOBLE, PLACING, RESERVING, STEALING, TAKING_FREE, TAKING_GEM,
)
from splendor.games.expansions.engine.hidden cimport determinize
from splendor.games.expansions.engine.moves cimport list_moves
from splendor.games.expansions.engine.payment cimport bill_for, can_settle
from splendor.games.expansions.engine.powers cimport points_gained, task_due
from splendor.games.expansions.engine.turn cimport carry_on, make_move, open_turn

cdef enum Aim:  # of the seat whose turn is played out
    WIN_SURELY  # the mover, whatever is hidden
    END_IN_VIEW  # a rival, to end the game with the cards that all can see
    WIN_IN_VIEW  # likewise, and to beat the mover whatever it replies
    # Where the search gives up, these count as met, so that it never claims too much.
    AVOID_LOSS  # the mover
    REPLY  # the mover, after a rival has finished
    MATCH  # a rival, after the mover has finished, with any card that might turn up

cdef enum:
    MOST_POSITIONS = 400  # for one of the mover's moves
    GOAL_SLACK = 4  # a city or the Gauntlet counts each card that is lacking as points
    DEEPEST = 24  # each level has two states on the stack
    # In these phases one move is as good as another, unless a card can still be gained.
    IDLE_PHASES = (
        1 << RETURNING | 1 << KEEPING | 1 << TAKING_GEM | 1 << PLACING | 1 << FORTIFYING
        | 1 << STEALING | 1 << RESERVING | 1 << CLEARING
    )

cdef struct Probe:
    const Ruleset* rules
    const State* unseen  # whose decks hold the cards that are hidden
    uint64_t hidden[4]
    int positions_left
    int depth  # of the last line that was tried for END_IN_VIEW
    bint is_next  # in a MATCH: no other turn lies between the mover's and this one


cdef inline bint can_gain_more(const Ruleset* rules, const Table* table) noexcept nogil:
    """Whether a card may come after this decision, other than by it."""
    cdef const MoreTable* more = &table.more
    return (
        more.extra_turns or more.progress & BEFORE_ACTION or more.task_count > 1
        or more.seats[table.seat].stacks[1]
        or rules.more.has_noble_powers and waiting_nobles(rules, table, table.seat)
        or table.phase == ACTING and more.seats[table.seat].whens & HAS_FREE
    )


cdef inline int most_from_tiles(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    if rules.more.has_noble_powers:
        return 1000
    return rules.more.tile_points + max(0, <int>table.more.powers[seat].rates[<int>PER_NOBLE])


cdef inline bint falls_short(
    const Ruleset* rules, const Table* table, int seat, int gain, int cards
) noexcept nogil:
    """Whether so many points and cards, with any tiles that they bring, are too few to finish."""
    cdef uint32_t nobles = nobles_open_to(table, &table.seats[seat])
    if rules.more.editions.cities or rules.more.editions.marvel:
        gain += GOAL_SLACK * cards + most_from_tiles(rules, table, seat)
    elif table.more.goals or smallest(noble_distance(table, seat), nobles) <= 2 * cards:
        gain += most_from_tiles(rules, table, seat)
    return table.seats[seat].need > gain


cdef inline bint is_ending(const Ruleset* rules, const Table* table) noexcept nogil:
    return target_reached(rules, table) or is_fixed_end(rules, table)


cdef inline bint cannot_end(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    """Whether it is plain that an action will not bring the end."""
    cdef const Table* table = &state.table
    if table.phase != ACTING or is_ending(rules, table) or can_gain_more(rules, table):
        return False
    if kind_of(move) != BUY:
        return falls_short(rules, table, table.seat, 0, 0)
    cdef int card = card_at(table, &state.hands[table.seat], index_of(move))
    return not rules.more.card_powers[card].leads_on and falls_short(
        rules, table, table.seat, points_gained(rules, table, table.seat, card), 1
    )


cdef inline bint may_use_unseen(const Probe* probe, const State* state, int bar) noexcept nogil:
    """Whether a hidden card might now bring the seat to move to so many points."""
    cdef const Ruleset* rules = probe.rules
    cdef const Table* table = &state.table
    cdef uint32_t lanes = table.shown | table.seats[table.seat].held, decks = 0
    cdef int deck, at, card, seat = table.seat
    if table.phase != ACTING and table.phase != CONQUERING and table.phase != TAKING_FREE:
        return False
    while lanes:
        card, lanes = card_at(table, &state.hands[seat], lowest_bit(lanes)), without_lowest(lanes)
        decks |= is_marked(probe.hidden, card) << rules.card_tier[card]
    bar -= table.seats[seat].points + most_from_tiles(rules, table, seat)
    for deck in range(DECKS):
        for at in range(probe.unseen.table.deck_size[deck]):
            card = probe.unseen.decks[rules.tier_start[deck] + at]
            if (has_bit(decks, deck) or not probe.is_next) and (
                tier_of(deck) == task_due(table).subject if table.phase == TAKING_FREE
                else can_settle(bill_for(rules, table, seat, card), 0)
            ) and (
                rules.more.card_powers[card].leads_on or can_gain_more(rules, table)
                or points_gained(rules, table, seat, card) >= bar
            ):
                return True
    return False


cdef inline int lead_of(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    cdef int rival, best = 0
    for rival in range(rules.players):
        if rival != seat:
            best = max(best, final_standing(rules, table, rival))
    return final_standing(rules, table, seat) - best


cdef inline void skip_to(
    const Ruleset* rules, const State* state, int seat, State* later
) noexcept nogil:
    """The start of a seat's next turn, if nobody before it changes anything."""
    cdef MoreTable* more = &later.table.more
    copy_state(rules, state, later)
    if seat != state.table.seat:
        more.task_count = more.extra_turns = more.pending = more.gaps = 0
        later.table.round += seat < later.table.seat
        later.table.seat = seat
        open_turn(rules, &later.table, False)
        carry_on(rules, later, DEALT)


# noinline
cdef inline bint meets(
    Probe* probe, const State* state, Move move, Aim aim, int depth
) noexcept nogil:
    """Whether the seat to move can meet its aim in this turn, by `move` or with NO_MOVE by any."""
    cdef const Ruleset* rules = probe.rules
    cdef int me = probe.unseen.table.seat, seat = state.table.seat
    cdef const Table* table = &state.table
    cdef Move moves[MAX_MOVES]
    cdef State after, later
    cdef int at, kind, lead, rival, tried = 0
    cdef bint is_idle, has_idled = False, is_end, is_later
    if probe.positions_left <= 0 or depth > DEEPEST:
        return aim >= AVOID_LOSS
    if move == NO_MOVE:
        if aim == MATCH and may_use_unseen(probe, state, table.seats[me].points):
            return True
        for at in range(list_moves(rules, observe(state), moves)):
            kind = kind_of(moves[at])
            if kind == BUY or kind == FREE:
                if is_marked(probe.hidden, card_at(table, &state.hands[seat], index_of(moves[at]))):
                    continue
            if aim < AVOID_LOSS and cannot_end(rules, state, moves[at]):
                continue
            is_idle = kind != BUY if table.phase == ACTING else has_bit(IDLE_PHASES, table.phase)
            if aim == AVOID_LOSS and table.phase != RETURNING and table.phase != TAKING_GEM:
                is_idle = False  # it may stand in a rival's way
            if is_idle and has_idled and not can_gain_more(rules, table):
                continue
            has_idled, tried = has_idled or is_idle, tried + 1
            if meets(probe, state, moves[at], aim, depth + 1):
                return True
        return aim >= AVOID_LOSS and not tried
    probe.positions_left -= 1
    copy_state(rules, state, &after)
    make_move(rules, &after, move, NULL)
    table = &after.table
    if table.seat == seat and table.phase != OVER:
        return meets(probe, &after, NO_MOVE, aim, depth + 1)
    is_end = (
        table.phase == OVER or target_reached(rules, table)
        or is_fixed_end(rules, table) and table.seat > seat
    )
    lead = lead_of(rules, table, seat)
    if aim == MATCH:  # one idle move stood for all, though the tokens may break a tie
        return lead >= -255 * (rules.options.tie_break == MOST_TOKENS)
    if aim == END_IN_VIEW:
        probe.depth = depth
        return is_end
    if aim == REPLY:
        return not is_end or lead >= 0
    if aim == WIN_IN_VIEW:
        if not is_end or lead_of(rules, table, me) >= 0 or table.phase == OVER or me < seat:
            return is_end and lead_of(rules, table, me) < 0
        skip_to(rules, &after, me, &later)
        return not meets(probe, &later, NO_MOVE, REPLY, depth + 1)
    if (is_end and lead < 0) or (aim == WIN_SURELY and (not is_end or lead == 0)):
        return False
    for at in range(1, rules.players if table.phase != OVER else 0):
        rival, is_later = seat_after(rules.players, me, at), at > 1
        if is_end and rival < me:
            break
        if aim == WIN_SURELY and is_later:  # the turns between may pay anything into the bank
            after.table.bank = rules.supply
        probe.is_next = not is_later
        skip_to(rules, &after, rival, &later)
        if meets(probe, &later, NO_MOVE, MATCH if aim == WIN_SURELY else WIN_IN_VIEW, depth + 1):
            return False
    return True


cdef inline bint is_near_the_goal(
    const Ruleset* rules, const State* unseen, int seat
) noexcept nogil:
    """A generous guess for up to three cards, which spares most positions the search."""
    cdef const Table* table = &unseen.table
    cdef const MoreSeat* own = &table.more.seats[seat]
    cdef const CardLanes* hand = &unseen.hands[seat]
    cdef uint32_t lanes = table.shown | table.seats[seat].held, buys = lanes
    cdef uint32_t ways = ANY_WAY if own.whens & HAS_FREE or own.stacks[1] else 0
    cdef bint goes_on = False
    cdef int card, points, gain = 0, second = 0, best = 0
    if seat == table.seat and can_gain_more(rules, table):
        ways = ANY_WAY
    elif seat == table.seat and table.phase != ACTING:
        buys = table.shown if table.phase == TAKING_FREE else 0
    elif seat == table.seat or not own.whens >> EACH_TURN:
        buys = open_buys(rules, table, hand, seat)
    lanes &= ~unknown_lanes(rules, table, Perspective(table.seat, 0, 0), seat)
    buys &= lanes
    while buys:
        card, buys = card_at(table, hand, lowest_bit(buys)), without_lowest(buys)
        gain = max(gain, points_gained(rules, table, seat, card))
        ways |= rules.more.card_powers[card].leads_on
    if own.whens >> AFTER_PURCHASE and ways & BY_EXTRA_TURN:
        ways = ANY_WAY
    while ways and lanes:
        card, lanes = card_at(table, hand, lowest_bit(lanes)), without_lowest(lanes)
        points = points_gained(rules, table, seat, card)
        best = max(best, points)
        if has_bit(ways, tier_of(rules.card_tier[card])) or ways & BY_EXTRA_TURN and (
            can_settle(bill_for(rules, table, seat, card), 1)
        ):
            second = max(second, points)
            goes_on |= rules.more.card_powers[card].leads_on != 0
    return not falls_short(
        rules, table, seat, gain + second + best * goes_on, 1 + (ways != 0) + goes_on
    )


cdef inline void begin_probe(
    const Ruleset* rules, const State* unseen, Probe* probe, State* world
) noexcept nogil:
    cdef int deck, at
    probe.rules, probe.unseen, probe.positions_left = rules, unseen, MOST_POSITIONS
    memset(probe.hidden, 0, sizeof(probe.hidden))
    for deck in range(DECKS):
        for at in range(unseen.table.deck_size[deck]):
            mark_card(probe.hidden, unseen.decks[rules.tier_start[deck] + at])
    determinize(rules, unseen, unseen.table.seat, 0, world)


# noinline
cdef inline Move searched_win(
    const Ruleset* rules, const State* unseen, const Move* moves, int count
) noexcept nogil:
    cdef const Table* table = &unseen.table
    cdef Probe probe
    cdef State world
    cdef int at
    if not is_ending(rules, table) and not is_near_the_goal(rules, unseen, table.seat):
        return NO_MOVE
    begin_probe(rules, unseen, &probe, &world)
    for at in range(count):
        probe.positions_left = MOST_POSITIONS
        if not cannot_end(rules, &world, moves[at]):
            if meets(&probe, &world, moves[at], WIN_SURELY, 0):
                return moves[at]
    return NO_MOVE


# noinline
cdef inline int drop_searched_blunders(
    const Ruleset* rules, const State* unseen, Move* moves, int count
) noexcept nogil:
    cdef bint is_threatened = is_ending(rules, &unseen.table), has_begun = False
    cdef bint are_takes_alike = False, has_taken = False, is_kept = False, is_take
    cdef Probe probe
    cdef State world, later
    cdef int at, kept = 0
    for at in range(rules.players):
        if at != unseen.table.seat and not is_threatened and is_near_the_goal(rules, unseen, at):
            if not has_begun:
                begin_probe(rules, unseen, &probe, &world)
            skip_to(rules, &world, at, &later)
            has_begun, is_threatened = True, meets(&probe, &later, NO_MOVE, END_IN_VIEW, 0)
            # No take stops a single purchase, and the mover will have no reply to it.
            are_takes_alike = (
                is_threatened and probe.depth == 1 and at > unseen.table.seat
                and not unseen.table.more.seats[at].whens >> EACH_TURN
            )
    if not is_threatened:
        return count
    if not has_begun:
        begin_probe(rules, unseen, &probe, &world)
    for at in range(count):
        is_take, probe.positions_left = kind_of(moves[at]) == TAKE, MOST_POSITIONS
        if not (is_take and has_taken):
            is_kept = meets(&probe, &world, moves[at], AVOID_LOSS, 0)
        has_taken = is_take and are_takes_alike and not can_gain_more(rules, &unseen.table)
        if is_kept:
            moves[kept], kept = moves[at], kept + 1
    return kept if kept else count
