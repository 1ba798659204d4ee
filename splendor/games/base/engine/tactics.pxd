# Exact checks at the end of a game, so that no search leaves a win or a block to luck.
# `unseen` is the game as the mover knows it, from hidden.gather_unseen.
from libc.stdint cimport uint32_t
from libc.string cimport memset

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport NO_MOVE, Bot, Move, PlanFacts
from splendor.engine.support.machine cimport (
    bit, count_bits, has_bit, lowest_bit, lowest_bits, without_lowest,
)
from splendor.engine.support.rng cimport Rng
from splendor.engine.support.simd cimport Lanes, equal, to_bits
from splendor.games.base.engine.ending cimport (
    final_standing, is_fixed_end, last_to_move, standing_now, target_reached, target_standing,
    winners,
)
from splendor.games.base.engine.enums cimport (
    BUY, CHOOSING_NOBLE, OVER, PASS, RESERVE, RETURN, RETURNING, TAKE, TIERS,
)
from splendor.games.base.engine.gems cimport ALL_COLOURS, COLOURS, GOLD, count_of, kinds_with, total
from splendor.games.base.engine.heuristic cimport HeuristicParams, best_action, best_noble
from splendor.games.base.engine.hidden cimport determinize, holds_in_slot
from splendor.games.base.engine.lookahead cimport (
    could_buy, rival_finish, standing_after, within_reach,
)
from splendor.games.base.engine.moves cimport (
    Actions, index_of, kind_of, move_of, open_buys, open_returns,
)
from splendor.games.base.engine.nobles cimport (
    distance_with, nearest_among, noble_distance, nobles_open_to,
)
from splendor.games.base.engine.ruleset cimport Ruleset, tier_of
from splendor.games.base.engine.state cimport (
    Observation, Seat, State, Table, card_at, token_limit_of, tokens_held,
)
from splendor.games.base.engine.turn cimport leaves_gap, play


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


# noinline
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


# noinline
cdef inline int keep_highest(
    const Ruleset* rules, const State* unseen, Move* moves, int count
) noexcept nogil:
    """The actions after which the mover stands highest. Gives their number."""
    cdef State after
    cdef int index, reached, best = 0, kept = 0
    for index in range(count):
        play_turn(rules, unseen, moves[index], &after)
        reached = standing_now(rules, &after.table, unseen.table.seat)
        if reached > best:
            best, kept = reached, 0
        moves[kept] = moves[index]
        kept += reached == best
    return kept


# noinline
cdef inline int drop_blunders(
    const Ruleset* rules, const State* unseen, Move* moves, int count
) noexcept nogil:
    """Remove the actions that lose at once, unless all do. Gives the number left."""
    cdef bint threatened = target_reached(rules, &unseen.table)
    cdef int kept = 0
    cdef int index
    if is_fixed_end(rules, &unseen.table):
        return keep_highest(rules, unseen, moves, count)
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


# What the searches ask of this game, beyond its rules.

cdef enum:  # a playout's payoff is the lead in these
    POINT = 16
    CARD = 10
    TOKEN = 2


cdef inline int standing_of(const Ruleset* rules, const State* state, int seat) noexcept nogil:
    """Higher finishes in a better place."""
    return final_standing(rules, &state.table, seat)


cdef inline bint is_late(const Ruleset* rules, const State* state) noexcept nogil:
    """Whether some seat is over halfway to winning."""
    return 2 * state.table.top_points > rules.options.target_points


cdef inline bint is_last_round(const Ruleset* rules, const State* state) noexcept nogil:
    return target_reached(rules, &state.table) or is_fixed_end(rules, &state.table)


cdef inline int progress(const State* state, int index) noexcept nogil:
    cdef const Seat* seat = &state.table.seats[index]
    cdef int tokens = total(seat.tokens) + count_of(seat.tokens, GOLD)  # gold counts twice
    return POINT * seat.points + CARD * seat.cards + TOKEN * tokens


# noinline
cdef inline void rank_moves(
    const Bot* bot, const Ruleset* rules, Observation seen, Move* moves, int count, Move first,
    int wanted, Rng* rng,
) noexcept nogil:
    """Put so many of the actions in front, in the heuristic's order of liking."""
    cdef uint32_t left[<int>PASS + 1]  # by kind
    cdef Move move = first
    cdef int index
    memset(left, 0, sizeof(left))
    for index in range(count):
        left[kind_of(moves[index])] |= bit(index_of(moves[index]))
    for index in range(wanted):
        if not has_bit(left[kind_of(move)], index_of(move)):
            move = best_action(
                <const HeuristicParams*>bot.params, rules, seen.table, seen.hand,
                Actions(left[<int>TAKE], left[<int>RESERVE], left[<int>BUY]), rng,
            )
        if not has_bit(left[kind_of(move)], index_of(move)):  # it does not rank short takes
            move = move_of(TAKE, lowest_bit(left[<int>TAKE]))
        left[kind_of(move)] &= ~bit(index_of(move))
        moves[index] = move


# noinline
cdef inline uint32_t advance(const Ruleset* rules, State* state, Move move) noexcept nogil:
    """Play a move and what follows that needs no search. Gives the lane of any card drawn."""
    cdef Table* table = &state.table
    cdef uint32_t free = rules.hand_lanes & ~table.seats[table.seat].held
    cdef uint32_t revealed = 0
    if kind_of(move) == BUY or kind_of(move) == RESERVE:
        if leaves_gap(rules, index_of(move)):
            revealed = bit(index_of(move))
        elif kind_of(move) == RESERVE:
            revealed = free & -free
    while True:
        play(rules, state, move)
        if table.phase == CHOOSING_NOBLE:
            move = best_noble(rules, table)
        elif table.phase == RETURNING and target_reached(rules, table):
            move = move_of(RETURN, lowest_bit(open_returns(table, table.seat)))
        else:
            return revealed & (table.shown | rules.hand_lanes)


# A main action and its mover, as a plan sees them.

cdef inline int colour_of_move(const Ruleset* rules, Observation seen, Move move) noexcept nogil:
    """Of the card that is bought or reserved face up; COLOURS or more if there is none."""
    cdef int lane = index_of(move)
    if kind_of(move) == BUY or (kind_of(move) == RESERVE and lane < rules.market_lanes):
        return rules.cards[card_at(seen.table, seen.hand, lane)].colour
    return COLOURS


cdef inline PlanFacts plan_facts(const Ruleset* rules, Observation seen, Move move) noexcept nogil:
    cdef const Table* table = seen.table
    cdef const Seat* seat = &table.seats[table.seat]
    cdef uint32_t owned = kinds_with(seat.bonuses, 1) & ALL_COLOURS
    cdef uint32_t nobles = nobles_open_to(table, seat)
    cdef int colour = colour_of_move(rules, seen, move)
    cdef Lanes distance = noble_distance(table, table.seat)
    cdef PlanFacts facts = PlanFacts(
        buys=kind_of(move) == BUY, reserves=kind_of(move) == RESERVE, tier=0, points=0,
        is_new_colour=has_bit(ALL_COLOURS & ~owned, colour), helps_tile=nobles == 0,
        has_tile=seat.nobles != 0, cards=seat.cards, colours=count_bits(owned),
        room=token_limit_of(rules, table, table.seat) - tokens_held(seat),
    )
    cdef int card
    if facts.reserves and <int>index_of(move) >= rules.market_lanes:
        facts.tier = tier_of(index_of(move) - rules.market_lanes)
    elif facts.buys or facts.reserves:
        card = card_at(table, seen.hand, index_of(move))
        facts.tier, facts.points = tier_of(rules.card_tier[card]), rules.cards[card].points
    if nobles and colour < COLOURS:
        nobles = nearest_among(distance, nobles)
        nobles &= ~to_bits(equal(distance_with(table, table.seat, colour), distance))
        facts.helps_tile = nobles != 0
    return facts
