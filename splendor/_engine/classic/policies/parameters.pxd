# What the heuristic likes.
from libc.stdint cimport uint8_t

from splendor._engine.classic.enums cimport STAGES

# What the heuristic likes at one stage of the game; bots/_eval_weights.py makes these.
# Arrays are curves, by the count named. All are in one unit: a card's score, from 0 to 255.
cdef struct EvalWeights:
    uint8_t points[16]  # a card's worth, by its points
    uint8_t price[16]  # less: by the tokens due
    uint8_t lacking[16]  # less: by the tokens still to be found
    uint8_t bottleneck[16]  # less: by the most lacking of one colour
    uint8_t scarce[16]  # less: by the lacking tokens that the bank has not got
    uint8_t over_limit[16]  # less: by the tokens due beyond the token limit
    uint8_t demand[16]  # a card's demand for bonuses, by its points
    uint8_t demand_price[16]  # less: by the tokens due
    uint8_t noble_pull[16]  # a noble's demand for bonuses, for each point, by the cards missing
    uint8_t engine[16]  # a bonus's own worth, by those of its colour already owned
    uint8_t engine_size[16]  # less: by the cards owned
    uint8_t focus[16]  # a card's weight in which gems to take, by quarters of its gap to the best
    uint8_t deep_focus[16]  # its further weight for the colour that it lacks most
    uint8_t conflict[16]  # a purchase's cost, by the tokens that the aim also needs
    uint8_t gold_spent[16]  # likewise, by the gold spent
    uint8_t secure[16]  # a reservation's worth, by the card's points
    uint8_t remote[16]  # less: by the tokens still to be found
    uint8_t deny[16]  # the worth of removing a card that the next seat can afford, by its points
    uint8_t held  # a card is safe in the hand
    uint8_t held_demand
    uint8_t finishing  # a card reaches the target
    uint8_t serves_aim  # a purchase's bonus is one that the aim lacks
    uint8_t pair_want  # how much two of a kind gains from that further weight, in quarters
    int take_bias
    int take_useful  # for each gem that the aim lacks
    int take_completes  # the aim becomes affordable
    int overflow  # less: for each token to be returned
    int reserve_bias
    int reserve_gold
    int reserve_clog  # less: for each card already in the hand

cdef struct HeuristicParams:
    EvalWeights stages[STAGES]  # by the points that the leader still needs
    bint watches_the_end
    bint takes_at_random
    int reserves_for  # a Motive
    int pair_habit  # two of a kind: 1 whenever a wanted one is open, -1 never, 0 on its merits
