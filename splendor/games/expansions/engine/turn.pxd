# A turn with the expansions. Moves that reach here are legal.
#
# 1. The action.
# 2. After a purchase: the card's effects to the end of any chain, the post's gem, a stronghold.
# 3. At most one conquest, which is a purchase, so 2 runs again.
# 4. The refill, then returns, a noble, a post and a city.
#
# A move leaves the steps that it calls for in MoreTable.pending, and they are taken lowest first.
from libc.stdint cimport uint32_t

from splendor.engine.interface.types cimport Move, Window
from splendor.engine.support.machine cimport (
    bit, has_bit, invariant, lowest_bit, rarely, without_lowest,
)
from splendor.engine.support.simd cimport Lanes, from_word
from splendor.games.base.engine.ending cimport end_turn
from splendor.games.base.engine.enums cimport (
    ACTING, BUY, CHOOSING_NOBLE, NOBLE, PASS, RESERVE, RETURN, TAKE, TIERS,
)
from splendor.games.base.engine.gems cimport Gems, one
from splendor.games.base.engine.moves cimport index_of, kind_of
from splendor.games.base.engine.nobles cimport measure_nobles, waiting_nobles
from splendor.games.base.engine.ruleset cimport Ruleset, tier_of
from splendor.games.base.engine.state cimport (
    Seat, State, Table, card_at, card_in, mark_card, refill,
)
from splendor.games.base.engine.turn cimport (
    begin_returns, leaves_gap, must_return, pass_turn, receive, receive_noble, reserve,
    return_token, take,
)
from splendor.games.base.engine.windows cimport window_of
from splendor.games.expansions.engine.cities cimport cities_to_take, short_of_a_city, take_city
from splendor.games.expansions.engine.consistency cimport check_consistency
from splendor.games.expansions.engine.enums cimport (
    CHOOSING_CITY, CHOOSING_POST, CITY, CONQUERING, COPY, DECLINE, DISCARD, DISCARDING,
    FIRST_EDITION, FORTIFYING, FREE, GEM, KEEP, LIFT, PLACE, POST, REMOVE, RESERVE_NOBLE,
)
from splendor.games.expansions.engine.goals cimport (
    counted_cards, goals_met, goals_open_to, measure_goals, withheld_goals,
)
from splendor.games.expansions.engine.marvel cimport recruit, short_of_the_gauntlet
from splendor.games.expansions.engine.moves cimport Choices, choices_in, is_skipped
from splendor.games.expansions.engine.orient cimport (
    begin_effect, discard, give_colour, note_orient_cards, pair_copy, reserve_noble,
    spend_gold_card,
)
from splendor.games.expansions.engine.payment cimport gold_cards_for, thrifty_payment
from splendor.games.expansions.engine.strongholds cimport (
    lift_stronghold, occupier, place_stronghold, send_strongholds_home, take_off_stronghold,
)
from splendor.games.expansions.engine.trading_posts cimport (
    gain_post, gem_after_purchase, gem_after_take, keep, look_at_second, posts_to_gain,
)

# Keeping what follows from a seat's cards and points up to date.

cdef inline void note_need(const Ruleset* rules, Table* table, int seat) noexcept nogil:
    """After any change to its points or its goals. Points can fall, so the lead is found afresh."""
    cdef Seat* player = &table.seats[seat]
    cdef int least, other
    if table.more.goals | table.more.seats[seat].goals:
        table.more.seats[seat].met = goals_met(table, seat)
        if rarely(rules.has_windows):
            table.more.seats[seat].met &= ~withheld_goals(rules, table, seat)
    if rules.more.editions.cities:
        player.need = short_of_a_city(rules, table, seat)
    elif rules.more.editions.marvel:
        player.need = short_of_the_gauntlet(rules, player)
    else:
        player.need = rules.options.target_points - player.points
    least = player.need
    for other in range(rules.players):
        least = min(least, <int>table.seats[other].need)
    table.top_points = rules.options.target_points - least


cdef inline void recount(const Ruleset* rules, Table* table, int seat) noexcept nogil:
    """After any change to its cards or its nobles."""
    if rules.orient_width:
        note_orient_cards(rules, table, seat)
    cdef Lanes counts = from_word(counted_cards(rules, table, seat))
    if table.nobles:
        measure_nobles(table, seat, counts)
    if table.more.goals:
        measure_goals(table, seat, counts)
    note_need(rules, table, seat)


cdef inline void allow_conquest(const Ruleset* rules, Table* table, int mover) noexcept nogil:
    table.more.pending |= has_bit(rules.more.conquerors, mover) << CONQUERING


# noinline
cdef inline void heed_window(const Ruleset* rules, Table* table, int mover) noexcept nogil:
    """As a turn begins, since a restriction for some rounds may have begun or ended."""
    cdef const Window* window = window_of(rules, table, mover)
    if window and window.no_conquest:
        table.more.pending &= ~bit(CONQUERING)
    note_need(rules, table, mover)


cdef inline void vacate(const Ruleset* rules, Table* table, int mover, int lane) noexcept nogil:
    """A place in the market stays empty until the turn's steps are done."""
    table.more.gaps |= table.shown & bit(lane)
    table.shown &= ~bit(lane)
    if rules.more.editions.strongholds:
        send_strongholds_home(table, mover, lane)


cdef inline void refill_gaps(const Ruleset* rules, State* state) noexcept nogil:
    cdef uint32_t gaps = state.table.more.gaps
    state.table.shown |= gaps
    state.table.more.gaps = 0
    while gaps:
        refill(rules, state, lowest_bit(gaps))
        gaps = without_lowest(gaps)


cdef inline bint is_orient(const Ruleset* rules, int card) noexcept nogil:
    return rules.card_tier[card] >= TIERS


cdef inline void acquire_as(
    const Ruleset* rules, Table* table, int mover, int card, bint is_bought, bint has_effect
) noexcept nogil:
    table.seats[mover].cards += 1
    table.seats[mover].points += rules.cards[card].points
    table.more.acquired = card
    mark_card(table.sold, card)
    if has_effect:
        begin_effect(rules, table, mover, card, is_bought)
    else:
        give_colour(table, mover, card, rules.cards[card].colour)
    if rules.more.editions.marvel:
        recruit(rules, table, mover, card)


cdef inline void acquire(
    const Ruleset* rules, Table* table, int mover, int card, bint is_bought
) noexcept nogil:
    """Give the seat a card that has left its place. `recount` must follow."""
    acquire_as(rules, table, mover, card, is_bought, is_orient(rules, card))


cdef inline Gems default_payment(
    const Ruleset* rules, const State* state, int mover, int lane
) noexcept nogil:
    cdef int card = card_at(&state.table, &state.hands[mover], lane)
    return thrifty_payment(&state.table.seats[mover], rules.cards[card].cost)


cdef inline void spend_gold_cards(
    const Ruleset* rules, Table* table, int mover, int card, Gems payment
) noexcept nogil:
    cdef int _spent
    for _spent in range(gold_cards_for(&table.seats[mover], rules.cards[card].cost, payment)):
        spend_gold_card(rules, table, mover)


cdef inline void pay_for(
    const Ruleset* rules, Table* table, int mover, int lane, int card, Gems payment
) noexcept nogil:
    """A purchase earns the post's gem and a stronghold step, which a free card does not."""
    cdef Seat* seat = &table.seats[mover]
    seat.tokens -= payment
    table.bank += payment
    seat.held &= ~bit(lane)
    seat.last_purchase = table.round
    seat.counts.buys[tier_of(rules.card_tier[card])] += 1
    vacate(rules, table, mover, lane)
    gem_after_purchase(table, mover)
    table.more.pending |= (rules.more.editions.strongholds != 0) << FORTIFYING


cdef inline void purchase(
    const Ruleset* rules, State* state, int mover, int lane, Gems payment
) noexcept nogil:
    cdef Table* table = &state.table
    cdef int card = card_at(table, &state.hands[mover], lane)
    spend_gold_cards(rules, table, mover, card, payment)
    pay_for(rules, table, mover, lane, card, payment)
    acquire(rules, table, mover, card, True)
    recount(rules, table, mover)


cdef inline void take_tokens(
    const Ruleset* rules, Table* table, int mover, int which
) noexcept nogil:
    take(rules, table, mover, which)
    gem_after_take(table, mover, which)


cdef inline void reserve_card(
    const Ruleset* rules, State* state, int mover, int lane
) noexcept nogil:
    cdef int hand_lane = lowest_bit(rules.hand_lanes & ~state.table.seats[mover].held)
    reserve(rules, state, mover, lane)
    if leaves_gap(rules, lane):
        vacate(rules, &state.table, mover, lane)
    else:
        look_at_second(rules, state, mover, lane - rules.market_lanes, hand_lane)


cdef inline void take_step(
    const Ruleset* rules, State* state, int mover, int kind, int index
) noexcept nogil:
    """Any move between the action and the refill, but a conquest."""
    cdef Table* table = &state.table
    if kind == PLACE:
        place_stronghold(table, mover, index)
    elif kind == LIFT:
        lift_stronghold(table, mover, index)
    elif kind == REMOVE:
        take_off_stronghold(table, occupier(table, index), index)
        table.more.seats[mover].counts.removals += 1
    elif kind == GEM:
        receive(table, &table.seats[mover], one(index))
    elif kind == KEEP:
        keep(rules, state, mover, index)
    elif kind == RESERVE_NOBLE:
        reserve_noble(table, mover, index)
    elif kind != DECLINE:
        if kind == COPY:
            pair_copy(table, mover, index)
        elif kind == DISCARD:
            discard(rules, table, mover, index)
        else:
            invariant(kind == FREE, "a move is of a known kind")
            vacate(rules, table, mover, index)
            acquire(rules, table, mover, card_in(&table.market, index), False)
            table.more.seats[mover].counts.free_cards += 1
        recount(rules, table, mover)


cdef inline bint begin_step(
    const Ruleset* rules, State* state, int mover, int step, Choices* choices
) noexcept nogil:
    """Of a step that is pending. False if it offers nothing, and so is skipped."""
    state.table.more.pending &= ~bit(step)
    if step == CONQUERING and rules.more.options.refill_before_conquest:
        refill_gaps(rules, state)
    if step == DISCARDING:
        return True
    choices[0] = choices_in(rules, &state.table, mover, step)
    return not is_skipped(choices[0])


cdef inline bint next_step(const Ruleset* rules, State* state, int mover) noexcept nogil:
    """False if none is left."""
    cdef Choices choices
    cdef int step
    while state.table.more.pending:
        step = lowest_bit(state.table.more.pending)
        if begin_step(rules, state, mover, step, &choices):
            state.table.phase = step
            return True
    return False


cdef inline void welcome_noble(const Ruleset* rules, Table* table, int place) noexcept nogil:
    receive_noble(table, place)
    recount(rules, table, table.seat)


cdef inline void gain_posts(const Ruleset* rules, Table* table, uint32_t posts) noexcept nogil:
    while posts:
        gain_post(rules, table, table.seat, lowest_bit(posts))
        posts = without_lowest(posts)
    note_need(rules, table, table.seat)


cdef inline void claim_city(const Ruleset* rules, Table* table, int lane) noexcept nogil:
    cdef int seat
    take_city(table, table.seat, lane)
    for seat in range(rules.players):
        note_need(rules, table, seat)


cdef inline bint award_tiles(
    const Ruleset* rules, Table* table, int mover, int done
) noexcept nogil:
    """A noble, a post and a city, after the choice of kind `done`. False if the player must choose.

    One of each comes in a turn, but the first edition gives every post that is met.
    """
    cdef uint32_t waiting = waiting_nobles(rules, table, mover)
    if done == RETURN and waiting:
        if without_lowest(waiting):
            table.phase = CHOOSING_NOBLE
            return False
        welcome_noble(rules, table, lowest_bit(waiting))
    waiting = posts_to_gain(table, mover)
    if done != POST and waiting:
        if without_lowest(waiting) and rules.more.editions.trading_posts != FIRST_EDITION:
            table.phase = CHOOSING_POST
            return False
        gain_posts(rules, table, waiting)
    waiting = cities_to_take(rules, table, mover)
    if without_lowest(waiting):
        table.phase = CHOOSING_CITY
        return False
    if waiting:
        claim_city(rules, table, lowest_bit(waiting))
    return True


cdef inline bint may_gain_tile(const Ruleset* rules, const Table* table, int mover) noexcept nogil:
    cdef uint32_t goals = table.more.seats[mover].met & goals_open_to(table, mover)
    return goals | waiting_nobles(rules, table, mover) != 0


cdef inline void close_turn(const Ruleset* rules, Table* table, int mover, int done) noexcept nogil:
    if not may_gain_tile(rules, table, mover) or award_tiles(rules, table, mover, done):
        end_turn(rules, table, mover)


# noinline
cdef inline void make_move(
    const Ruleset* rules, State* state, Move move, const Gems* payment
) noexcept nogil:
    cdef Table* table = &state.table
    cdef int kind = kind_of(move)
    cdef int index = index_of(move)
    cdef int mover = table.seat
    cdef int done = RETURN
    cdef Gems gems
    if table.phase == ACTING:
        allow_conquest(rules, table, mover)
        if rarely(rules.has_windows):
            heed_window(rules, table, mover)
    if kind == TAKE:
        take_tokens(rules, table, mover, index)
    elif kind == BUY:
        table.more.seats[mover].counts.conquests += table.phase == CONQUERING
        gems = payment[0] if payment else default_payment(rules, state, mover, index)
        purchase(rules, state, mover, index, gems)
    elif kind == RESERVE:
        reserve_card(rules, state, mover, index)
    elif kind == RETURN:
        return_token(table, mover, index)
    elif kind == PASS:
        pass_turn(table)
    elif kind == NOBLE:
        welcome_noble(rules, table, index)
        done = NOBLE
    elif kind == POST:
        gain_posts(rules, table, bit(index))
        done = POST
    elif kind == CITY:
        claim_city(rules, table, index)
        end_turn(rules, table, mover)
        return
    else:
        take_step(rules, state, mover, kind, index)
    if next_step(rules, state, mover):
        return
    refill_gaps(rules, state)
    if must_return(rules, table, mover):
        begin_returns(table)
    else:
        close_turn(rules, table, mover, done)


cdef inline void play_paying(
    const Ruleset* rules, State* state, Move move, const Gems* payment
) noexcept nogil:
    """Make a move and go on to the next decision. A null payment is the thrifty one."""
    make_move(rules, state, move, payment)
    check_consistency(rules, state)


cdef inline void play(const Ruleset* rules, State* state, Move move) noexcept nogil:
    play_paying(rules, state, move, NULL)


cdef inline uint32_t known_after(const Table* table, Move move) noexcept nogil:
    """The market lanes whose card a move leaves in place."""
    cdef int kind = kind_of(move)
    if kind == BUY or kind == RESERVE or kind == FREE:
        return table.shown & ~bit(index_of(move))
    return table.shown
