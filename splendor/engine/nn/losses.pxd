# What each head learns from a decision of self-play. A decision holds no position, which would
# take thirty times the memory: its game is played again.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from game cimport (
    GROUPS, MAX_SEATS, EffectBase, Features, Ruleset, State, advance, copy_state, deal,
    describe_move, determinize, extract_features, gather_unseen, item_blocks, next_to_act, observe,
    prepare_effects, to_move, write_effects,
)

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport (
    CANDIDATES, CHANNELS, EFFECT_BLOCK, EFFECTS, ITEM_BLOCK, PART_UNITS, SEAT_UNITS, SIBLINGS,
    TABLE_UNITS, Decision, MoveFeatures, Perspective, Sample, seat_after,
)
from splendor.engine.nn.encoder cimport MAX_PARTS
from splendor.engine.nn.gradient cimport (
    Encoding, Model, Models, Part, cross_entropy, dot, dot_backward, gradient_of, layer_backward,
    layer_forward, parts_backward, parts_forward, seat_backward, seat_forward,
)
from splendor.engine.nn.policy_head cimport ITEM_BLOCKS, order_of_mover
from splendor.engine.nn.trunk_gradient cimport Activations, Incoming, trunk_backward, trunk_forward
from splendor.engine.support.machine cimport has_bit
from splendor.engine.support.simd cimport add_floats, rectify, where_active


# noinline
cdef inline void recall(Sample sample, State* world) noexcept nogil:
    """The position in which the decision was made, with its guess at the hidden cards."""
    cdef const Ruleset* rules = <const Ruleset*>sample.rules
    cdef const Decision* earlier = sample.decision - sample.decision.number
    cdef State unseen
    deal(rules, <const State*>sample.initial, world, sample.decision.deal)
    while earlier != sample.decision:
        advance(rules, world, earlier.played)
        earlier += 1
    if sample.decision.is_searched:
        gather_unseen(rules, observe(world), to_move(world), &unseen)
        determinize(rules, &unseen, to_move(world), sample.decision.guess, world)


# The value head.

# What the way back needs of the way forward, for one position.
cdef struct Evaluation:
    Features by_seat[MAX_SEATS]
    Encoding encodings[MAX_SEATS]
    float seats[MAX_SEATS][SEAT_UNITS]
    float table[TABLE_UNITS]
    float errors[MAX_SEATS]  # the chances less the targets, in the order of the Features
    int first  # the seat of the first Features


cdef inline float value_forward(
    const Model* model, int players, const float* targets, Evaluation* done
) noexcept nogil:
    """Gives the cross-entropy, in bits. The targets are by seat."""
    cdef float in_order[MAX_SEATS]
    cdef int order
    for order in range(players):
        seat_forward(&model.value, &done.by_seat[order], &done.encodings[order], done.seats[order])
    memcpy(done.table, model.table_bias, sizeof(done.table))
    layer_forward(
        model.table_layers[0], 1, done.seats[0], players * SEAT_UNITS, done.table, TABLE_UNITS
    )
    rectify(done.table, done.table, TABLE_UNITS)
    for order in range(players):
        done.errors[order] = dot(done.table, model.scores[order], TABLE_UNITS)
        done.errors[order] += dot(done.seats[order], model.merit, SEAT_UNITS)
        in_order[order] = targets[seat_after(players, done.first, order)]
    return cross_entropy(done.errors, in_order, players)


cdef inline void value_backward(Models models, int players, const Evaluation* done) noexcept nogil:
    cdef const Model* model = models.weights
    cdef float of_table[TABLE_UNITS]
    cdef float of_seat[SEAT_UNITS]
    cdef Part of_parts[MAX_PARTS]
    cdef const float* seat
    cdef int order
    memset(of_table, 0, sizeof(of_table))
    for order in range(players):
        dot_backward(
            models, model.scores[order], done.table, TABLE_UNITS, done.errors[order], of_table
        )
    where_active(of_table, of_table, done.table, TABLE_UNITS)
    add_floats(gradient_of(models, model.table_bias), of_table, TABLE_UNITS)
    for order in range(players):
        seat = done.seats[order]
        memset(of_seat, 0, sizeof(of_seat))
        memset(of_parts, 0, done.encodings[order].count * sizeof(Part))
        dot_backward(models, model.merit, seat, SEAT_UNITS, done.errors[order], of_seat)
        layer_backward(
            models, model.table_layers[order], 1, seat, SEAT_UNITS, of_table, TABLE_UNITS, of_seat
        )
        where_active(of_seat, of_seat, seat, SEAT_UNITS)
        seat_backward(models, &model.value, &done.encodings[order], of_seat, of_parts)


cdef inline void centre_errors(
    Evaluation* siblings, int count, int players, float centring
) noexcept nogil:
    """An error that all of a decision's moves share does not change which is played. So that share
    of it is taken off, and the network spends its few weights on telling the moves apart."""
    cdef float shared[MAX_SEATS]
    cdef int at, order
    memset(shared, 0, sizeof(shared))
    for at in range(count):
        for order in range(players):
            shared[seat_after(players, siblings[at].first, order)] += siblings[at].errors[order]
    for at in range(count):
        for order in range(players):
            siblings[at].errors[order] -= (
                shared[seat_after(players, siblings[at].first, order)] * centring / count
            )


cdef inline float value_loss(Models models, Sample sample, float centring) noexcept nogil:
    """Of the positions after the decision's siblings. Adds its gradient."""
    cdef const Ruleset* rules = <const Ruleset*>sample.rules
    cdef const Decision* decision = sample.decision
    cdef Evaluation siblings[SIBLINGS]
    cdef Evaluation* done
    cdef State world, after
    cdef Perspective view
    cdef uint32_t revealed
    cdef float loss = 0
    cdef int at, count = 0
    recall(sample, &world)
    view.viewer = view.mover = to_move(&world)
    for at in range(SIBLINGS):
        if has_bit(decision.siblings, at):
            done, count = &siblings[count], count + 1
            copy_state(rules, &world, &after)
            revealed = advance(rules, &after, decision.moves[at])
            view.revealed = 0 if decision.face_up else revealed
            extract_features(rules, &after, view, decision.price_scale, done.by_seat, NOTHING)
            done.first = next_to_act(rules, &after)
            loss += value_forward(models.weights, rules.players, decision.values[at], done)
    centre_errors(siblings, count, rules.players, centring * (count > 1))
    for at in range(count):
        value_backward(models, rules.players, &siblings[at])
    return loss


# The policy.

cdef inline void weigh_channels(
    const Ruleset* rules, const EffectBase* base, const Encoding* own, MoveFeatures move,
    float* weights,
) noexcept nogil:
    """How much each channel of each part counts in the move's logit."""
    cdef uint8_t effects[ITEM_BLOCKS][EFFECT_BLOCK]
    cdef int part, place, at
    for at in range(item_blocks(rules)):
        write_effects(base, move.effect_key, at, effects[at])
    memset(weights, 0, own.count * CHANNELS * sizeof(float))
    for part in range(GROUPS):
        weights[part * CHANNELS + (move.roles >> 8 * part & 255)] = 1
    for part in range(GROUPS, own.count):
        place = own.places[part]
        for at in range(EFFECTS):
            weights[part * CHANNELS + at] = (
                effects[place // ITEM_BLOCK][at * ITEM_BLOCK + place % ITEM_BLOCK]
            )
        if move.target == place:
            weights[part * CHANNELS + move.target_channel] = 1


cdef inline float policy_loss(Models models, Sample sample, float outlook_weight) noexcept nogil:
    """Of the decision's candidates, and of the mover's chance. Adds its gradient."""
    cdef const Ruleset* rules = <const Ruleset*>sample.rules
    cdef const Decision* decision = sample.decision
    cdef const Model* model = models.weights
    cdef Features by_seat[MAX_SEATS]
    cdef Activations done
    cdef const Encoding* own = &done.encodings[rules.players - 1]
    cdef float channels[MAX_PARTS * CHANNELS]
    cdef float weights[CANDIDATES][MAX_PARTS * CHANNELS]
    cdef float logits[CANDIDATES]
    cdef int kinds[CANDIDATES]
    cdef float outlook[2]
    cdef float ends[2]
    cdef MoveFeatures move
    cdef EffectBase base
    cdef Incoming of
    cdef State world
    cdef float loss
    cdef int at, index
    recall(sample, &world)
    extract_features(
        rules, &world, Perspective(to_move(&world), 0, 0), decision.price_scale, by_seat, NOTHING
    )
    trunk_forward(&model.policy, by_seat, rules.players, order_of_mover(rules, &world), &done)
    memset(channels, 0, sizeof(channels))
    parts_forward(model.heads[0], own.count, done.parts[0], channels, CHANNELS)
    prepare_effects(rules, &world, &base)
    for at in range(decision.count):
        move = describe_move(rules, &world, decision.moves[at])
        weigh_channels(rules, &base, own, move, weights[at])
        kinds[at] = PART_UNITS + move.kind
        logits[at] = done.context[kinds[at]] + dot(weights[at], channels, own.count * CHANNELS)
    outlook[0], outlook[1] = dot(done.mover, model.outlook, SEAT_UNITS), 0
    ends[0], ends[1] = decision.outlook, 1 - decision.outlook
    loss = cross_entropy(logits, decision.policy, decision.count)
    loss += cross_entropy(outlook, ends, 2) * outlook_weight

    memset(&of, 0, sizeof(of))
    memset(channels, 0, sizeof(channels))
    for at in range(decision.count):
        of.context[kinds[at]] += logits[at]
        for index in range(own.count * CHANNELS):
            channels[index] += logits[at] * weights[at][index]
    dot_backward(
        models, model.outlook, done.mover, SEAT_UNITS, outlook[0] * outlook_weight, of.mover
    )
    parts_backward(
        models, model.heads[0], own.count, done.parts[0], channels, CHANNELS, of.parts[0]
    )
    trunk_backward(models, &model.policy, rules.players, &done, &of)
    return loss
