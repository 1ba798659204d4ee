# Exact checks at the end of a game, so that no search leaves a win or a block to luck.
# `unseen` is the game as the mover knows it, from hidden.gather_unseen.
from libc.stdint cimport uint32_t

from splendor._engine.classic.ending cimport (
    last_to_move, standing_now, target_reached, target_standing, winners,
)
from splendor._engine.classic.enums cimport (
    BUY, CHOOSING_NOBLE, OVER, RESERVE, RETURN, RETURNING, TIERS,
)
from splendor._engine.classic.hidden cimport determinize, holds_in_slot
from splendor._engine.classic.lookahead cimport (
    could_buy, rival_finish, standing_after, within_reach,
)
from splendor._engine.classic.moves cimport index_of, kind_of, move_of, open_buys, open_returns
from splendor._engine.classic.policies.heuristic cimport best_noble
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Seat, State, Table, card_at
from splendor._engine.classic.turn cimport leaves_gap, play
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.seam.types cimport NO_MOVE, Move
from splendor._engine.support.machine cimport bit, has_bit, lowest_bit, lowest_bits, without_lowest


cdef inline uint32_t play_turn(
    const Ruleset* rules, const State* unseen, Move move, State* after
) noexcept nogil:
    """Play an action and the rest of its turn. Gives the market lanes that are still known."""
    cdef Table* table = &after.table
    cdef uint32_t known = unseen.table.shown
    if (kind_of(move) == BUY or kind_of(move) == RESERVE) and leaves_gap(rules, index_of(move)):
        known &= ~bit(index_of(move))
    determinize(rules, unseen, unseen.table.seat, 0, after)
    while True:
        play(rules, after, move)
        if table.phase == RETURNING:
            move = move_of(RETURN, lowest_bit(open_returns(table, table.seat)))
        elif table.phase == CHOOSING_NOBLE:
            move = best_noble(rules, table)
        else:
            return known


cdef inline uint32_t blind_tiers(const Ruleset* rules, const Seat* seat) noexcept nogil:
    cdef uint32_t tiers = 0
    cdef int slot
    for slot in range(rules.options.reserve_limit):
        if holds_in_slot(rules, seat, slot) and seat.known[slot] == NOTHING:
            tiers |= bit(seat.known_tier[slot])
    return tiers


cdef inline bint could_be_passed(
    const Ruleset* rules, const State* unseen, const Table* after, uint32_t known
) noexcept nogil:
    """Whether a seat still to move could match the mover, with any card that might turn up."""
    cdef int bar = standing_now(rules, after, unseen.table.seat) - 1
    cdef uint32_t refilled = after.shown & ~known
    cdef uint32_t turned_up = bit(rules.lane_tier[lowest_bit(refilled)]) if refilled else 0
    cdef int rival, tier, index, card
    for rival in range(after.seat, last_to_move(rules, unseen.table.seat) + 1):
        if rival_finish(rules, after, rival, known, after.nobles, bar).standing:
            return True
        for tier in range(TIERS):
            if not has_bit(turned_up | blind_tiers(rules, &after.seats[rival]), tier):
                continue
            for index in range(unseen.table.deck_size[tier]):
                card = unseen.decks[rules.tier_start[tier] + index]
                if could_buy(rules, after, rival, card):
                    if standing_after(rules, after, rival, card, after.nobles) > bar:
                        return True
        turned_up = lowest_bits(TIERS)  # that rival's turn may reveal any card to the next
    return False


cdef inline Move sure_win(
    const Ruleset* rules, const State* unseen, const Move* moves, int count
) noexcept nogil:
    """An action that wins outright whatever is hidden and whatever follows, or NO_MOVE."""
    cdef int me = unseen.table.seat
    cdef State after
    cdef uint32_t known
    cdef int index
    if not within_reach(rules, unseen.table.seats[me].points):
        return NO_MOVE
    for index in range(count):
        if kind_of(moves[index]) != BUY and not unseen.table.seats[me].claims & unseen.table.nobles:
            continue
        known = play_turn(rules, unseen, moves[index], &after)
        if target_reached(rules, &after.table) and winners(rules, &after.table) == bit(me):
            if after.table.phase == OVER or not could_be_passed(rules, unseen, &after.table, known):
                return moves[index]
    return NO_MOVE


cdef inline int best_reply(
    const Ruleset* rules, const State* state, int me, uint32_t known
) noexcept nogil:
    """The highest standing that a seat can reach on its next turn, with cards that it knows."""
    cdef const Table* table = &state.table
    cdef uint32_t lanes = open_buys(rules, table, &state.hands[me], me) & (known | ~table.shown)
    cdef int best = standing_after(rules, table, me, NOTHING, table.nobles)
    cdef int card
    while lanes:
        card = card_at(table, &state.hands[me], lowest_bit(lanes))
        best = max(best, standing_after(rules, table, me, card, table.nobles))
        lanes = without_lowest(lanes)
    return best


cdef inline bint is_blunder(const Ruleset* rules, const State* unseen, Move move) noexcept nogil:
    """Whether the move loses, or leaves a rival a winning turn that is there for all to see."""
    cdef int me = unseen.table.seat
    cdef State after
    cdef uint32_t known = play_turn(rules, unseen, move, &after)
    cdef const Table* table = &after.table
    cdef int rival, bar
    if table.phase == OVER:
        return not has_bit(winners(rules, table), me)
    if target_reached(rules, table) and not has_bit(winners(rules, table), me):
        return True
    for rival in range(rules.players):
        if rival == me or (rival < me and target_reached(rules, table)):
            continue
        bar = standing_now(rules, table, me)
        if rival < me <= last_to_move(rules, rival):
            bar = best_reply(rules, &after, me, known)
        bar = max(bar, target_standing(rules))
        if rival_finish(rules, table, rival, known, table.nobles, bar).standing:
            return True
    return False


cdef inline int drop_blunders(
    const Ruleset* rules, const State* unseen, Move* moves, int count
) noexcept nogil:
    """Remove the actions that lose at once, unless all do. Gives the number left."""
    cdef bint threatened = target_reached(rules, &unseen.table)
    cdef int kept = 0
    cdef int index
    for index in range(rules.players):
        if index != unseen.table.seat:
            threatened |= rival_finish(
                rules, &unseen.table, index, unseen.table.shown, unseen.table.nobles,
                target_standing(rules),
            ).standing != 0
    if not threatened:
        return count
    for index in range(count):
        if not is_blunder(rules, unseen, moves[index]):
            moves[kept] = moves[index]
            kept += 1
    return kept if kept else count
