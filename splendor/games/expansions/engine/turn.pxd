# A turn with the expansions. Moves that reach here are legal.
#
# 1. The effects that come before the action, and a refill.
# 2. The action.
# 3. Its effects to the end of any chain, then the triggers'. After a purchase, a stronghold.
# 4. At most one conquest, which is a purchase, so 3 runs again.
# 5. The refill, returns and a noble, whose effects bring another refill and more returns.
# 6. A post and a city. Then any extra turn, or else the end is tested.
#
# A move leaves the effects that it calls for on the stack of tasks, and the strongholds' steps in
# MoreTable.pending. `carry_on` goes from there to the next decision.
from libc.stdint cimport uint32_t

from variant cimport GIVES_TWO, IS_SPECIAL, MARKS, MAX_SEATS, Effects, Task

from splendor.engine.interface.types cimport Move, Window, seat_after
from splendor.engine.support.machine cimport (
    bit, has_bit, invariant, lowest_bit, rarely, without_lowest,
)
from splendor.engine.support.simd cimport Lanes, from_word
from splendor.games.base.engine.ending cimport end_turn, target_reached
from splendor.games.base.engine.enums cimport (
    ACTING, BUY, CHOOSING_NOBLE, NOBLE, OVER, PASS, RESERVE, RETURN, TAKE, TIERS,
)
from splendor.games.base.engine.gems cimport Gems, one
from splendor.games.base.engine.moves cimport index_of, kind_of
from splendor.games.base.engine.nobles cimport measure_nobles, waiting_nobles
from splendor.games.base.engine.ruleset cimport Ruleset, tier_of
from splendor.games.base.engine.state cimport (
    Seat, State, Table, card_at, card_in, mark_card, refill,
)
from splendor.games.base.engine.turn cimport (
    begin_returns, leaves_gap, must_return, pass_turn, put_in_hand, receive_noble, reserve,
    return_token, take,
)
from splendor.games.base.engine.windows cimport window_of
from splendor.games.expansions.engine.cities cimport cities_to_take, short_of_a_city, take_city
from splendor.games.expansions.engine.consistency cimport check_consistency
from splendor.games.expansions.engine.enums cimport (
    AFTER_PURCHASE, AFTER_RESERVATION, BEFORE_ACTION, CHOOSING_CITY, CHOOSING_POST, CITY, CLEAR,
    CONQUERING, COPY, COPYING, DECLINE, DISCARD, DISCARDING, EACH_TURN, EACH_TURN_IF_LAST,
    FIRST_EDITION, FORTIFYING, FREE, GEM, GOLD_CARD, KEEP, LIFT, PLACE, POST, REMOVE, RESERVE_NOBLE,
    STEAL, STIRRED, TAKING_TOKENS, VISITED,
)
from splendor.games.expansions.engine.goals cimport (
    counted_cards, goals_met, goals_open_to, measure_goals, withheld_goals,
)
from splendor.games.expansions.engine.marvel cimport recruit, short_of_the_gauntlet
from splendor.games.expansions.engine.moves cimport Choices, choices_in, is_skipped
from splendor.games.expansions.engine.orient cimport (
    SACRIFICE_TRAITS, SACRIFICED, discard, give_colour, note_orient_cards, pair_copy, reserve_noble,
    spend_gold_card,
)
from splendor.games.expansions.engine.payment cimport bill_for, gold_cards_for, thrifty_payment
from splendor.games.expansions.engine.powers cimport (
    act_unasked, count_off, draw_tokens, fire, gain_power, has_scoring_power, is_last, note_effect,
    own_power, push_task, queue_once, rescore, steal, task_due,
)
from splendor.games.expansions.engine.strongholds cimport (
    lift_stronghold, occupier, place_stronghold, send_strongholds_home, take_off_stronghold,
)
from splendor.games.expansions.engine.trading_posts cimport (
    gain_post, gem_after_take, keep, look_at_second, posts_to_gain,
)

# Keeping what follows from a seat's cards and points up to date.

cdef inline void note_need(const Ruleset* rules, Table* table, int seat) noexcept nogil:
    """After any change to its points or its goals. Points can fall, so the lead is found afresh."""
    cdef Seat* player = &table.seats[seat]
    cdef int other, least = 0 if table.more.is_ending else 0x7fff
    if has_scoring_power(table, seat):
        rescore(table, seat)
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
    for other in range(MAX_SEATS):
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


cdef inline bint is_special(const Ruleset* rules, int card) noexcept nogil:
    return rules.cards[card].marks[MARKS - 1] >= IS_SPECIAL


cdef inline void receive_card(
    const Ruleset* rules, Table* table, int mover, int card, bint is_special
) noexcept nogil:
    """A card that has left its place, without its effects. `recount` must follow."""
    cdef int gift = rules.cards[card].colour
    table.seats[mover].cards += 1
    table.seats[mover].points += rules.cards[card].points
    table.more.acquired = card
    mark_card(table.sold, card)
    if is_special:
        gift |= GIVES_TWO * rules.more.card_powers[card].doubles
        table.more.seats[mover].counts.orient_cards += rules.card_tier[card] >= TIERS
        table.more.seats[mover].gold_cards += rules.card_trait[card] == GOLD_CARD
    give_colour(table, mover, card, gift)
    if rules.has_powers:
        table.more.powers[mover].tiers[tier_of(rules.card_tier[card])] += 1
    if rules.more.editions.marvel:
        recruit(rules, table, mover, card)


cdef inline void start_with(const Ruleset* rules, Table* table, int seat, int card) noexcept nogil:
    """Without what it does once."""
    receive_card(rules, table, seat, card, True)
    own_power(rules, table, seat, &rules.more.card_powers[card])


cdef inline void after_paying(
    const Ruleset* rules, Table* table, int mover, int card, bint is_special
) noexcept nogil:
    """The triggers are queued first, so that they act last, and the card's own are left out."""
    fire(rules, table, mover, bit(AFTER_PURCHASE))
    if is_special:
        gain_power(rules, table, mover, &rules.more.card_powers[card], card)


cdef inline void acquire_bought(
    const Ruleset* rules, Table* table, int mover, int card, bint is_special
) noexcept nogil:
    receive_card(rules, table, mover, card, is_special)
    if is_special and has_bit(SACRIFICE_TRAITS, rules.card_trait[card]):
        push_task(&table.more, DISCARDING, 0, SACRIFICED)
    else:
        after_paying(rules, table, mover, card, is_special)


cdef inline Gems default_payment(
    const Ruleset* rules, const State* state, int mover, int lane
) noexcept nogil:
    cdef int card = card_at(&state.table, &state.hands[mover], lane)
    return thrifty_payment(bill_for(rules, &state.table, mover, card))


cdef inline void spend_gold_cards(
    const Ruleset* rules, Table* table, int mover, int card, Gems payment
) noexcept nogil:
    cdef int _spent
    for _spent in range(gold_cards_for(bill_for(rules, table, mover, card), payment)):
        spend_gold_card(rules, table, mover)


cdef inline void pay_for(
    const Ruleset* rules, Table* table, int mover, int lane, int card, Gems payment
) noexcept nogil:
    """A purchase earns a stronghold step, which a free card does not."""
    cdef Seat* seat = &table.seats[mover]
    seat.tokens -= payment
    table.bank += payment
    seat.held &= ~bit(lane)
    seat.last_purchase = table.round
    seat.counts.buys[tier_of(rules.card_tier[card])] += 1
    vacate(rules, table, mover, lane)
    table.more.pending |= (rules.more.editions.strongholds != 0) << FORTIFYING


cdef inline void purchase(
    const Ruleset* rules, State* state, int mover, int lane, Gems payment
) noexcept nogil:
    cdef Table* table = &state.table
    cdef int card = card_at(table, &state.hands[mover], lane)
    spend_gold_cards(rules, table, mover, card, payment)
    pay_for(rules, table, mover, lane, card, payment)
    acquire_bought(rules, table, mover, card, is_special(rules, card))
    recount(rules, table, mover)


cdef inline void take_tokens(
    const Ruleset* rules, Table* table, int mover, int which
) noexcept nogil:
    take(rules, table, mover, which)
    gem_after_take(rules, table, mover, which)


cdef inline void reserve_card(
    const Ruleset* rules, State* state, int mover, int lane
) noexcept nogil:
    cdef int hand_lane = lowest_bit(rules.hand_lanes & ~state.table.seats[mover].held)
    reserve(rules, state, mover, lane)
    fire(rules, &state.table, mover, bit(AFTER_RESERVATION))
    if leaves_gap(rules, lane):
        vacate(rules, &state.table, mover, lane)
    else:
        look_at_second(rules, state, mover, lane - rules.market_lanes, hand_lane)


cdef inline void pass_action(Table* table) noexcept nogil:
    if not table.more.progress & STIRRED:
        pass_turn(table)


cdef inline void fortify(Table* table, int mover, int kind, int lane) noexcept nogil:
    if kind == PLACE:
        place_stronghold(table, mover, lane)
    elif kind == LIFT:
        lift_stronghold(table, mover, lane)
    else:
        take_off_stronghold(table, occupier(table, lane), lane)
        table.more.seats[mover].counts.removals += 1


cdef inline void sacrifice(const Ruleset* rules, Table* table, int mover, int card) noexcept nogil:
    cdef int tasks = table.more.task_count
    count_off(&table.more, discard(rules, table, mover, card))
    if table.more.task_count < tasks:
        after_paying(rules, table, mover, table.more.acquired, True)


cdef inline void take_free(const Ruleset* rules, Table* table, int mover, int lane) noexcept nogil:
    cdef int card = card_in(&table.market, lane)
    vacate(rules, table, mover, lane)
    receive_card(rules, table, mover, card, True)
    gain_power(rules, table, mover, &rules.more.card_powers[card], card)
    table.more.seats[mover].counts.free_cards += 1


cdef inline void do_task_of_kind(
    const Ruleset* rules, State* state, int mover, int kind, int index
) noexcept nogil:
    """A choice that the task which is due calls for."""
    cdef Table* table = &state.table
    if kind != DISCARD:
        count_off(&table.more, 255 if kind == COPY else 1)
    note_effect(&table.more, 0)
    if kind == GEM:
        draw_tokens(table, mover, one(index))
    elif kind == STEAL:
        steal(rules, table, mover, index)
    elif kind == KEEP:
        keep(rules, state, mover, index)
    elif kind == RESERVE_NOBLE:
        reserve_noble(table, mover, index)
    elif kind == CLEAR:
        mark_card(table.sold, card_in(&table.market, index))
        vacate(rules, table, mover, index)
    elif kind == RESERVE:
        put_in_hand(rules, state, mover, index)
        vacate(rules, table, mover, index)
    else:
        if kind == COPY:
            pair_copy(table, mover, table.more.acquired, index)
        elif kind == DISCARD:
            sacrifice(rules, table, mover, index)
        else:
            invariant(kind == FREE, "a move is of a known kind")
            take_free(rules, table, mover, index)
        recount(rules, table, mover)


# noinline
cdef inline void do_task(const Ruleset* rules, State* state, int mover, Move move) noexcept nogil:
    do_task_of_kind(rules, state, mover, kind_of(move), index_of(move))


# noinline
cdef inline bint next_task(
    const Ruleset* rules, Table* table, int mover, Choices* choices
) noexcept nogil:
    """Do those that need no choice, and skip those that offer none. False if none is left."""
    cdef const Task* task
    while table.more.task_count:
        task = task_due(table)
        if task.what == DISCARDING:
            return True
        if task.what >= TAKING_TOKENS:
            act_unasked(table, mover, task)
        else:
            if task.what == COPYING:
                table.more.acquired = task.amount
            choices[0] = choices_in(rules, table, mover, task.what)
            if not is_skipped(choices[0]):
                return True
        table.more.task_count -= 1
    return False


cdef inline bint begin_step(
    const Ruleset* rules, State* state, int mover, int step, Choices* choices
) noexcept nogil:
    """Of a step that is pending. False if it offers nothing, and so is skipped."""
    state.table.more.pending &= ~bit(step)
    if step == CONQUERING and rules.more.options.refill_before_conquest:
        refill_gaps(rules, state)
    choices[0] = choices_in(rules, &state.table, mover, step)
    return not is_skipped(choices[0])


cdef inline bint next_step(const Ruleset* rules, State* state, int mover) noexcept nogil:
    """False if none is left."""
    cdef Choices choices
    cdef int step
    if state.table.more.task_count and next_task(rules, &state.table, mover, &choices):
        state.table.phase = task_due(&state.table).what
        return True
    while state.table.more.pending:
        step = lowest_bit(state.table.more.pending)
        if begin_step(rules, state, mover, step, &choices):
            state.table.phase = step
            return True
    return False


cdef inline void welcome_noble(const Ruleset* rules, Table* table, int place) noexcept nogil:
    cdef const Effects* power = &rules.more.noble_powers[table.noble_tile[place]]
    receive_noble(table, place)
    table.more.progress |= VISITED
    if power.count:
        gain_power(rules, table, table.seat, power, 0)
        table.passes = 0  # the next round may go otherwise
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


cdef inline bint award_goals(
    const Ruleset* rules, Table* table, int mover, int done
) noexcept nogil:
    """A post and a city, after a move of kind `done`. False if the player must choose.

    One of each comes in a turn, but the first edition gives every post that is met.
    """
    cdef uint32_t waiting = posts_to_gain(table, mover)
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


cdef inline void open_turn(const Ruleset* rules, Table* table, bint is_extra) noexcept nogil:
    """Queue what comes before the action of the seat to move."""
    cdef int at, card, seat = table.seat
    table.more.progress, table.more.opening_gems = BEFORE_ACTION | STIRRED * is_extra, 0
    fire(rules, table, seat, bit(EACH_TURN) | is_last(rules, table, seat) << EACH_TURN_IF_LAST)
    if table.round == 1 and not is_extra:
        for at in range(rules.starting_counts[seat] - 1, -1, -1):
            card = rules.starting_cards[seat][at]
            queue_once(rules, table, &rules.more.card_powers[card], card)
        queue_once(rules, table, &rules.more.seat_powers[seat], 0)


cdef inline bint has_openings(const Ruleset* rules) noexcept nogil:
    return rules.has_powers | rules.has_starting_cards


cdef inline bint is_plain_end(const Ruleset* rules, const Table* table, int mover) noexcept nogil:
    """Whether `hand_over` would come to no more than `end_turn`."""
    cdef uint32_t whens = table.more.seats[seat_after(rules.players, mover, 1)].whens
    return not (
        table.more.progress | table.more.extra_turns | whens >> EACH_TURN | (table.round == 1)
        | target_reached(rules, table)
    )


cdef inline bint hand_over(const Ruleset* rules, Table* table, int mover) noexcept nogil:
    """End a turn. True if the next one has been opened, and so has yet to come to a decision."""
    cdef bint is_extra = table.more.extra_turns > 0
    table.more.progress = 0
    if is_extra:
        table.more.extra_turns -= 1
        table.more.powers[mover].extra_turns += 1
    else:
        table.more.is_ending = rules.has_powers and target_reached(rules, table)
        end_turn(rules, table, mover)
        if not has_openings(rules) or table.phase == OVER:
            return False
    open_turn(rules, table, is_extra)
    return True


# noinline
cdef inline void carry_on(const Ruleset* rules, State* state, int done) noexcept nogil:
    """To the next decision, after a move of kind `done`."""
    cdef Table* table = &state.table
    cdef uint32_t nobles
    while not next_step(rules, state, table.seat):
        refill_gaps(rules, state)
        if table.more.progress & BEFORE_ACTION:
            table.more.progress &= ~BEFORE_ACTION
            table.phase = ACTING
            return
        if must_return(rules, table, table.seat):
            begin_returns(table)
            return
        if done != CITY and may_gain_tile(rules, table, table.seat):
            nobles = waiting_nobles(rules, table, table.seat)
            if nobles and done != POST and not table.more.progress & VISITED:
                if without_lowest(nobles):
                    table.phase = CHOOSING_NOBLE
                    return
                welcome_noble(rules, table, lowest_bit(nobles))
                continue
            if not award_goals(rules, table, table.seat, done):
                return
        if not hand_over(rules, table, table.seat):
            return


# noinline
cdef inline void make_move(
    const Ruleset* rules, State* state, Move move, const Gems* payment
) noexcept nogil:
    cdef Table* table = &state.table
    cdef int kind = kind_of(move)
    cdef int index = index_of(move)
    cdef int mover = table.seat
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
    elif kind == RESERVE and table.phase == ACTING:
        reserve_card(rules, state, mover, index)
    elif kind == RETURN:
        return_token(table, mover, index)
    elif kind == PASS:
        pass_action(table)
    elif kind == NOBLE:
        welcome_noble(rules, table, index)
    elif kind == POST:
        gain_posts(rules, table, bit(index))
    elif kind == CITY:
        claim_city(rules, table, index)
    elif PLACE <= kind <= REMOVE:
        fortify(table, mover, kind, index)
    elif kind != DECLINE:
        do_task(rules, state, mover, move)
    carry_on(rules, state, kind)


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
    if kind == BUY or kind == RESERVE or kind == FREE or kind == CLEAR:
        return table.shown & ~bit(index_of(move))
    return table.shown
