# `random` picks any legal move. `greedy` buys a card with the most points and crowns; or else takes
# as many tokens as it can; or else replenishes; and leaves all other decisions to chance.
from libc.stdint cimport uint32_t

from splendor.engine.interface.types cimport Bot, Move
from splendor.engine.support.machine cimport (
    count_bits, has_bit, lowest_bit, nth_bit, nth_bit_of_byte, only_if, without_lowest,
)
from splendor.engine.support.rng cimport Rng, below
from splendor.games.duel.engine.enums cimport ACTING, CLAIM, DECLINE, RETURN, RETURNING
from splendor.games.duel.engine.moves cimport (
    BLIND_RESERVES, BUYS, OTHERS, PRIVILEGES, RESERVES, RUNS, Actions, Choices, action_of, move_of,
    open_actions, open_choices, open_returns,
)
from splendor.games.duel.engine.ruleset cimport DIRECTIONS, SHAPES, Card, Ruleset
from splendor.games.duel.engine.state cimport Observation, card_at


cdef inline Move any_action(const Ruleset* rules, const Actions* actions, Rng* rng) noexcept nogil:
    cdef uint32_t before[RUNS + 1]
    cdef uint32_t number
    cdef int at, run = 0
    before[0] = 0
    for at in range(RUNS):
        before[at + 1] = before[at] + count_bits(actions.runs[at])
    number = below(rng, before[RUNS])
    for at in range(1, RUNS):
        run += before[at] <= number
    return action_of(rules, run, nth_bit(actions.runs[run], number - before[run]))


cdef inline Move any_choice(Choices choices, Rng* rng) noexcept nogil:
    cdef uint32_t first = count_bits(choices.indexes), second = count_bits(choices.decks)
    cdef uint32_t number = below(rng, first + second + choices.may_stop)
    if number < first:
        return move_of(choices.kind, nth_bit(choices.indexes, number))
    if number < first + second:
        return move_of(choices.deck_kind, nth_bit(choices.decks, number - first))
    return move_of(DECLINE, 0)


cdef inline Move random_action(const Ruleset* rules, Observation seen, Rng* rng) noexcept nogil:
    cdef Actions actions
    open_actions(rules, seen, &actions)
    return any_action(rules, &actions, rng)


cdef inline Move random_return(Observation seen, Rng* rng) noexcept nogil:
    cdef uint32_t kinds = open_returns(&seen.table.seats[seen.table.seat])
    return move_of(RETURN, nth_bit_of_byte(kinds, below(rng, count_bits(kinds))))


# noinline
cdef inline Move random_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if seen.table.phase == ACTING:
        return random_action(rules, seen, rng)
    if seen.table.phase == RETURNING:
        return random_return(seen, rng)
    return any_choice(open_choices(rules, seen), rng)


cdef inline uint32_t richest(const Ruleset* rules, Observation seen, uint32_t lanes) noexcept nogil:
    cdef const Card* card
    cdef uint32_t best = 0
    cdef int worth, most = 0
    while lanes:
        card = &rules.cards[card_at(seen.table, seen.hand, lowest_bit(lanes))]
        worth = card.points + card.crowns
        best = only_if(worth <= most, best) | only_if(worth >= most, lanes & -lanes)
        most, lanes = max(most, worth), without_lowest(lanes)
    return best


cdef inline Move greedy_action(const Ruleset* rules, Observation seen, Rng* rng) noexcept nogil:
    cdef Actions actions
    cdef uint32_t* runs = actions.runs
    cdef uint32_t better, found = 0
    cdef int run
    open_actions(rules, seen, &actions)
    if has_bit(runs[OTHERS], CLAIM):
        return move_of(CLAIM, 0)
    better = runs[BUYS] = richest(rules, seen, runs[BUYS])
    for run in range(SHAPES - 1, -1, -1):  # the longest lines first
        runs[run] = only_if(better == 0, runs[run])
        found |= runs[run]
        if run % DIRECTIONS == 1 or run == 0:
            better |= found
    runs[PRIVILEGES] = 0
    runs[OTHERS] = only_if(better == 0, runs[OTHERS])
    runs[RESERVES] = only_if(better | runs[OTHERS] == 0, runs[RESERVES])
    runs[BLIND_RESERVES] = only_if(better | runs[OTHERS] == 0, runs[BLIND_RESERVES])
    return any_action(rules, &actions, rng)


cdef inline Move greedy_move(
    const Bot* bot, const Ruleset* rules, Observation seen, Rng* rng
) noexcept nogil:
    if seen.table.phase == ACTING:
        return greedy_action(rules, seen, rng)
    return any_choice(open_choices(rules, seen), rng)
