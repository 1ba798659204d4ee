# What the searches ask of this game beyond its rules, and exact checks at the end of a game.
# `unseen` is the game as the mover knows it, from hidden.gather_unseen.
from libc.stdint cimport uint32_t

from splendor.engine.interface.types cimport NO_MOVE, Move, PlanFacts
from splendor.engine.support.machine cimport count_bits, lowest_bit
from splendor.games.duel.engine.ending cimport best_colour_points, standing
from splendor.games.duel.engine.enums cimport (
    ACTING, BUY, BY_COLOUR, BY_CROWNS, BY_POINTS, CLAIM, COUNTERFEITERS, RESERVE, RESERVE_DECK,
    RETURNING, ROYALS, SPEND_PRIVILEGE, TIERS,
)
from splendor.games.duel.engine.heuristic cimport list_candidates
from splendor.games.duel.engine.hidden cimport blind_lanes, determinize
from splendor.games.duel.engine.lookahead cimport winning_lanes
from splendor.games.duel.engine.moves cimport (
    MAX_MOVES, index_of, kind_of, move_of, open_buys, open_royals, token_room,
)
from splendor.games.duel.engine.payment cimport amount_due
from splendor.games.duel.engine.ruleset cimport (
    COLOURS, GOLD, Card, Ruleset, Tokens, beyond, count_of, kinds_in, total,
)
from splendor.games.duel.engine.state cimport (
    OTHER_CHANCE, Hand, Observation, Seat, State, Table, card_at, jewel_cards, observe,
)
from splendor.games.duel.engine.turn cimport play_one

cdef enum:  # a playout's payoff is the lead in these
    POINT = 14
    CROWN = 12
    COLOUR_POINT = 4
    CARD = 10
    TOKEN = 2
    VICTORY = 120


cdef inline int standing_of(const Ruleset* rules, const State* state, int seat) noexcept nogil:
    return standing(rules, &state.table, seat)


cdef inline bint is_late(const Ruleset* rules, const State* state) noexcept nogil:
    """Whether the mover's rival is over halfway to a victory."""
    cdef const Seat* rival = &state.table.seats[1 - state.table.seat]
    return (
        2 * rival.points > rival.targets[<int>BY_POINTS]
        or 2 * rival.crowns > rival.targets[<int>BY_CROWNS]
        or 2 * best_colour_points(rival) > rival.targets[<int>BY_COLOUR]
    )


cdef inline bint is_last_round(const Ruleset* rules, const State* state) noexcept nogil:
    """A victory ends the game at once."""
    return False


cdef inline int progress(const State* state, int index) noexcept nogil:
    cdef const Seat* seat = &state.table.seats[index]
    cdef int tokens = total(seat.tokens) + count_of(seat.tokens, GOLD) + seat.privileges
    return (
        POINT * seat.points + CROWN * seat.crowns + COLOUR_POINT * best_colour_points(seat)
        + CARD * (jewel_cards(seat) + seat.gained[COUNTERFEITERS]) + TOKEN * tokens
        + VICTORY * (seat.victories != 0)
    )


# noinline
cdef inline uint32_t advance(const Ruleset* rules, State* state, Move move) noexcept nogil:
    """Play a move and what follows that needs no search. Gives what chance revealed."""
    cdef Move moves[MAX_MOVES]
    state.trace.revealed = 0
    while True:
        play_one(rules, state, move, NULL)
        if (
            state.table.phase == ACTING or state.trace.revealed >> OTHER_CHANCE
            or list_candidates(rules, observe(state), moves) != 1
        ):
            return state.trace.revealed
        move = moves[0]


cdef inline uint32_t wins_for(const Ruleset* rules, const State* state, int seat) noexcept nogil:
    return winning_lanes(rules, &state.table, &state.hands[seat], seat)


# noinline
cdef inline Move sure_win(
    const Ruleset* rules, const State* unseen, const Move* moves, int count
) noexcept nogil:
    """A claim, a purchase that wins, or a privilege that leads to one; or else NO_MOVE."""
    cdef const Table* table = &unseen.table
    cdef const Seat* seat = &table.seats[table.seat]
    cdef const Hand* hand = &unseen.hands[table.seat]
    cdef uint32_t lanes = wins_for(rules, unseen, table.seat)
    cdef uint32_t affordable = lanes & open_buys(rules, table, hand, table.seat) if lanes else 0
    cdef Tokens lacking = 0
    cdef int at
    if affordable:
        return move_of(BUY, lowest_bit(affordable))
    if lanes:
        at = card_at(table, hand, lowest_bit(lanes))
        lacking = beyond(amount_due(seat, rules.cards[at].cost), seat.tokens)
    for at in range(count):
        if kind_of(moves[at]) == CLAIM or (
            kind_of(moves[at]) == SPEND_PRIVILEGE
            and count_of(lacking, table.token_at[index_of(moves[at])])
        ):
            return moves[at]
    return NO_MOVE


cdef inline bint is_threatened(const Ruleset* rules, const State* state, int me) noexcept nogil:
    """By a card that the seat knows of."""
    cdef uint32_t unknown = state.trace.revealed & ~rules.hand_lanes
    unknown |= blind_lanes(rules, &state.table.seats[1 - me])
    return wins_for(rules, state, 1 - me) & ~unknown != 0


# noinline
cdef inline int drop_blunders(
    const Ruleset* rules, const State* unseen, Move* moves, int count
) noexcept nogil:
    """Remove the actions that leave the rival a win, unless all do. Gives the number left."""
    cdef int me = unseen.table.seat
    cdef State world, after
    cdef const Table* table = &after.table
    cdef int at, kept = 0
    cdef bint hands_over
    if not is_threatened(rules, unseen, me):
        return count
    determinize(rules, unseen, me, 0, &world)
    for at in range(count):
        after = world
        advance(rules, &after, moves[at])
        hands_over = table.seat != me or (table.phase == RETURNING and not table.turn.extra_turn)
        if not (hands_over and is_threatened(rules, &after, me)):
            moves[kept] = moves[at]
            kept += 1
    return kept if kept else count


# A main action as a plan sees it. Crowns count as points, and royals stand for nobles.

cdef inline PlanFacts plan_facts(const Ruleset* rules, Observation seen, Move move) noexcept nogil:
    cdef const Seat* seat = &seen.table.seats[seen.table.seat]
    cdef int kind = kind_of(move)
    cdef const Card* card
    cdef PlanFacts facts = PlanFacts(
        buys=kind == BUY,
        reserves=kind == RESERVE or kind == RESERVE_DECK,
        tier=index_of(move) if kind == RESERVE_DECK else 0,
        points=0,
        is_new_colour=False,
        helps_tile=open_royals(rules, seen.table, seen.table.seat) == 0,
        has_tile=seat.gained[ROYALS] != 0,
        cards=jewel_cards(seat),
        colours=count_bits(kinds_in(seat.bonuses)),
        room=token_room(rules, seat),
    )
    if kind == BUY or kind == RESERVE:
        card = &rules.cards[card_at(seen.table, seen.hand, index_of(move))]
        facts.tier = card.deck if card.deck < TIERS else 0
        facts.points = card.points + card.crowns
        facts.is_new_colour = card.colour < COLOURS and not count_of(seat.bonuses, card.colour)
        facts.helps_tile |= card.crowns != 0
    return facts
