# Trading Posts. Each player may gain each post once, at the end of a turn, and keeps its power.
# Python writes four of them as effects. Doubled gold is in payment.pxd, and the sixth is here.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memmove

from variant cimport POST_LANES, Effects, MoreTable

from splendor.engine.support.machine cimport bit, has_bit
from splendor.games.base.engine.enums cimport DRAW_TWO_KEEP_ONE
from splendor.games.base.engine.moves cimport colours_in_bank
from splendor.games.base.engine.ruleset cimport BLOCK, FIRST_PAIR, MAX_BLOCKS, Ruleset
from splendor.games.base.engine.state cimport (
    CardLanes, State, Table, card_in, deck_lane, draw, has_power, put_card,
)
from splendor.games.expansions.engine.enums cimport AFTER_PAIR, KEEPING
from splendor.games.expansions.engine.goals cimport goals_open_to
from splendor.games.expansions.engine.powers cimport own_power, push_task, queue_triggers, task_due

cdef enum:  # a hand's secrets, as places in CardLanes.card
    SECOND_CARD = BLOCK * MAX_BLOCKS  # of the two that it is looking at
    REMEMBERED = 15  # of the cards that it has put under a deck, the latest
    BURIED_CARDS = SECOND_CARD + 1
    BURIAL_NUMBERS = BURIED_CARDS + REMEMBERED  # each one's among its deck's burials, from 1


cdef inline uint32_t posts_to_gain(const Table* table, int seat) noexcept nogil:
    return table.more.seats[seat].met & goals_open_to(table, seat) & POST_LANES


cdef inline void gain_post(const Ruleset* rules, Table* table, int seat, int lane) noexcept nogil:
    """A second post of one kind adds its points, but no second gem."""
    cdef const Effects* power = &rules.more.post_powers[lane]
    if power.scores or not has_power(&table.seats[seat], rules.more.posts[lane].power):
        own_power(rules, table, seat, power)
    table.more.seats[seat].goals |= bit(lane)
    table.seats[seat].powers |= bit(rules.more.posts[lane].power)


cdef inline void gem_after_take(
    const Ruleset* rules, Table* table, int seat, int which
) noexcept nogil:
    """Two alike earn one of another colour."""
    if has_bit(table.more.seats[seat].whens, AFTER_PAIR) & (which >= FIRST_PAIR):
        queue_triggers(rules, &table.more, seat, bit(AFTER_PAIR), ~bit(which - FIRST_PAIR))


cdef inline uint32_t open_gems(const Table* table) noexcept nogil:
    return colours_in_bank(table) & task_due(table).subject


cdef inline void look_at_second(
    const Ruleset* rules, State* state, int seat, int deck, int lane
) noexcept nogil:
    """The deck's top card is already in that lane of the hand. A last card is seen alone."""
    if has_power(&state.table.seats[seat], DRAW_TWO_KEEP_ONE) and state.table.deck_size[deck]:
        state.hands[seat].card[SECOND_CARD] = draw(rules, state, deck)
        state.table.more.lane = lane
        push_task(&state.table.more, KEEPING, 0, 1)


cdef inline void put_under(const Ruleset* rules, State* state, int card) noexcept nogil:
    cdef int deck = rules.card_tier[card]
    cdef uint8_t* cards = &state.decks[rules.tier_start[deck]]
    memmove(cards + 1, cards, state.table.deck_size[deck])
    cards[0] = card
    state.table.deck_size[deck] += 1
    state.table.buried[deck] += 1
    state.table.stocked |= deck_lane(rules, deck)


cdef inline void keep(const Ruleset* rules, State* state, int seat, bint second) noexcept nogil:
    """The other card goes under its deck, and the seat remembers it."""
    cdef MoreTable* more = &state.table.more
    cdef CardLanes* hand = &state.hands[seat]
    cdef int other = card_in(hand, more.lane if second else <int>SECOND_CARD)
    cdef int slot = more.seats[seat].looks % REMEMBERED
    if second:
        put_card(rules, hand, more.lane, hand.card[SECOND_CARD])
    put_under(rules, state, other)
    more.seats[seat].looks += 1
    more.burials[rules.card_tier[other]] += 1
    hand.card[SECOND_CARD] = 0
    hand.card[BURIED_CARDS + slot] = other
    hand.card[BURIAL_NUMBERS + slot] = more.burials[rules.card_tier[other]]
