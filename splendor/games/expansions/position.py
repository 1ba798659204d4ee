"""The positions of the expansions and Marvel."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from splendor import _core as core
from splendor.decks.components import OrientCard, power_of
from splendor.decks.gems import COLOURS, KINDS
from splendor.decks.powers import phrases_of
from splendor.games.base import position as base
from splendor.games.base.bindings import TIERS
from splendor.games.expansions import bindings, midturn, packing
from splendor.games.expansions.bindings import DOUBLED, FIRST_EDITION, STRONGHOLDS
from splendor.games.positions import writing
from splendor.games.positions.entries import Entry
from splendor.games.positions.parser import PositionParser, decks_by_tier
from splendor.games.positions.pieces import Inventory
from splendor.games.positions.seats import MOST_POINTS, Held, Seat
from splendor.rules.fields import widths_of
from splendor.rules.presets import variant_of
from splendor.rules.rules import supply
from splendor.util.words import counted


def _keys(adapter: Any) -> tuple[list[str], list[str]]:
    """Of the table, and of a seat."""
    variant, has_powers = adapter.variant, adapter.rules._has_powers
    nobles = [] if variant.cities else ["locations" if variant.marvel else "nobles"]
    top, seat = [*nobles, "passes", "ending"], nobles.copy()
    for is_in_play, own_top, own_seat in (
        (variant.cities, ["cities"], ["cities"] * (variant.cities == FIRST_EDITION)),
        (variant.trading_posts, ["under"], ["posts"]),
        (variant.orient, ["discarded"], ["reserved_nobles"]),
        (has_powers, ["discarded"], ["gained"]),
        (variant.strongholds, [], ["strongholds"]),
        (variant.marvel, [], ["tags", "avengers_tile", "time_token"]),
    ):
        top, seat = (top + own_top, seat + own_seat) if is_in_play else (top, seat)
    return top + ["turn"] * (adapter.has_effects or not variant.marvel), seat


def _seat(
    parser: PositionParser, at: int, phase: str, discarded: Sequence[Any]
) -> tuple[Seat, dict[int, int]]:
    """And the engine's number for what each of its copy and wild cards gives, by their indexes."""
    adapter: Any = parser.adapter
    owned, rules, copies = parser.owned(parser.players[at]["cards"]), adapter.rules, {}
    seat = parser.holdings(at, [card for card, *_ in owned], adapter.hand_size)
    added = base.add_starting_cards(parser, at, seat, discarded)
    # Only a starting card can stay without a colour, and with effects several may wait for one.
    starting, is_midturn = rules.handicaps[at].cards, at == parser.seat and phase in midturn.STEPS
    may_wait = len(owned) if is_midturn and adapter.has_effects else is_midturn and phase == "copy"
    for card, colours, entry in [*((one, Counter[str](), seat.entry) for one in added), *owned]:
        kind, power = getattr(card, "kind", ""), power_of(card)
        is_double = kind == "double" or "double" in power
        counts = [1 + is_double] if "wild" in power else range(1, rules.copy_of_double + 1)
        if not kind.startswith("copy") and "wild" not in power:
            if colours:
                entry.refuse(f"{parser.cards.typed(card)} copies no colour")
            seat.other_bonuses[card.bonus] += is_double
        elif len(colours) == 1 and ("wild" in power or colours.total() in counts):
            ((colour, count),) = colours.items()
            count = counts[0] if "wild" in power else count
            copies[parser.cards.index[card.id]] = COLOURS.index(colour) + DOUBLED * (count - 1)
            seat.other_bonuses[colour] += count
        elif not colours and (may_wait or card.id in starting):
            may_wait -= card.id not in starting
        else:
            example = parser.words.theme.text(f"{card.id} as red")
            entry.refuse(f'say which colour this card copies, as in "{example}"')
    seat.other_bonuses = +seat.other_bonuses
    return seat, copies


def _is_plain(card: Any) -> bool:
    """Only such cards are guessed."""
    return not isinstance(card, OrientCard) and not power_of(card)


def _add_power_points(
    parser: PositionParser, at: int, seat: Seat, nobles: Sequence[Any], posts: Sequence[Any]
) -> Entry:
    """Where cards are to be guessed. Otherwise the engine checks any points, which this gives."""
    rules, stated = parser.adapter.rules, seat.entry["points"]
    powers = [rules.power, rules.handicaps[at].power, *map(power_of, (*seat.cards, *nobles))]
    scores = [one for power in powers for one in phrases_of(power) if one.verb == "points"]
    if scores and not seat.entry["bonuses"].is_given:
        seat.entry = seat.entry.holding(seat.entry.value | {"points": None})
        return stated
    known = {"": 1, "noble": len(nobles)}
    if unknown := [one for one in scores if one.subject not in known or one.amount < 0]:
        seat.entry["bonuses"].refuse(
            f"its points depend on '{unknown[0]}', so list its cards instead"
        )
    of_post = {"five_points": 5, "point_per_post": len(posts)}
    seat.other_scores["points"] += sum(one.amount * known[one.subject] for one in scores)
    seat.other_scores["points"] += sum(of_post.get(post.power, 0) for post in posts)
    return stated.holding(None)


def _trigger_sources(adapter: Any) -> list[object]:
    """By the index of each effect, its piece as a position names it; None for a seat's own."""
    posts = adapter.rules.posts
    first = {post.power: post.id for post in reversed(posts)}  # a second of a kind has no trigger
    names: dict[str, Sequence[object]] = {
        "seat": [None] * adapter.players,
        "card": writing.ids(adapter.cards),
        "noble": [f"noble {noble.id}" for noble in adapter.nobles],
        "post": [f"post {first[post.power]}" for post in posts],
    }
    powers = packing.powers_by_kind(adapter.rules, adapter.players, adapter.cards, adapter.nobles)
    pairs = (pair for kind in names for pair in zip(names[kind], powers[kind], strict=True))
    return [name for name, power in pairs for _ in power.get("effects", ())]


def _ordered_triggers(parser: PositionParser, position: core.Position) -> list[tuple[int, int]]:
    sources, triggers = _trigger_sources(parser.adapter), bindings.triggers(position)
    ordered = []
    for at, entry in enumerate(parser.players):
        own = [one for one in triggers if one[0] == at]
        if entry["gained"].is_given:
            order = [None, *(one.value for one in entry["gained"].items())]
            if missing := [sources[index] for _, index in own if sources[index] not in order]:
                entry["gained"].refuse(f"it must also list {missing[0]!r}, which has a trigger")
            own.sort(key=lambda one: order.index(sources[one[1]]))
        ordered += own
    return ordered


def _order_gained(adapter: Any, position: core.Position, seat: int) -> list[object]:
    """Of the pieces with triggers, unless they are all cards, whose order is known."""
    indexes = [index for owner, index in bindings.triggers(position) if owner == seat]
    if len(indexes) < 2 or not adapter.rules._has_powers:
        return []
    sources = _trigger_sources(adapter)
    order = [one for one in dict.fromkeys(sources[at] for at in indexes) if one is not None]
    return order if order[1:] and any(isinstance(one, str) for one in order) else []


def _avengers(parser: PositionParser, seats: Sequence[Seat]) -> int | None:
    """The seat that holds the tile, and with that the limits on guessed cards."""
    least = parser.adapter.rules.avengers_tags
    tags = [seat.entry["tags"].number(0, MOST_POINTS, seat.score("tags")) for seat in seats]
    said = [at for at, seat in enumerate(seats) if seat.entry["avengers_tile"].flag()]
    holders = said or [at for at, own in enumerate(tags) if own == max(tags) >= least]
    if holders[1:]:
        seats[holders[1]].entry["avengers_tile"].refuse(
            "give avengers_tile = true for just one seat"
        )
    needed = max(least, *tags)
    for at, seat in enumerate(seats):
        entry, is_known = (
            seat.entry,
            seat.entry["tags"].is_given or not seat.entry["bonuses"].is_given,
        )
        if at in holders and is_known and tags[at] < needed:
            entry["avengers_tile"].refuse(
                f"its holder needs {counted(needed, 'tag')}, not {tags[at]}"
            )
        seat.limits["tags"] = (
            range(needed, MOST_POINTS) if at in holders else range(needed + len(holders))
        )
        if entry["time_token"].is_given:
            seat.limits["top_tier"] = (
                range(1, MOST_POINTS) if entry["time_token"].flag() else range(1)
            )
    return holders[0] if holders else None


def _has_time_token(seat: Seat) -> bool:
    entry, has_it = seat.entry["time_token"], seat.score("top_tier") > 0
    if entry.is_given and entry.flag() != has_it:
        entry.refuse("a seat has the Time token exactly when it has a card of tier 3")
    return has_it


def _strongholds(parser: PositionParser, seats: Sequence[Seat]) -> list[list[int]]:
    """The place in the market of each seat's."""
    owners: dict[int, int] = {}
    places: list[list[int]] = [[] for _ in seats]
    market = [card for row in parser.market for card in row]
    for at, seat in enumerate(seats):
        for entry in seat.entry["strongholds"].items():
            card = Inventory("face-up card", list(filter(None, market)), parser.words).take(entry)
            if owners.setdefault(card.id, at) != at:
                entry.refuse(f"seat {owners[card.id]} already occupies card {card.id}")
            places[at].append(market.index(card))
        if len(places[at]) > STRONGHOLDS:
            seat.entry["strongholds"].refuse(f"a seat has {STRONGHOLDS}, not {len(places[at])}")
    return places


def _cities(parser: PositionParser, seats: Sequence[Seat]) -> tuple[list[int], list[list[int]]]:
    """The indexes of all that were dealt, and the places among them of those that seats took."""
    adapter: Any = parser.adapter
    box, entry = Inventory("city", adapter.cities, parser.words), parser.top["cities"]
    dealt = box.take_all(entry)
    taken = [box.take_all(seat.entry["cities"], 1) for seat in seats]
    dealt += itertools.chain(*taken)
    if len(dealt) != (wanted := adapter.rules.city_count * bool(adapter.variant.cities)):
        entry.refuse(f"the game has {wanted} cities, not {len(dealt)}")
    base.check_faces(box, entry, dealt)
    return box.indexes(dealt), [list(map(dealt.index, own)) for own in taken]


def _under(parser: PositionParser) -> list[tuple[Held, int]]:
    """Each card under a deck, and the seat that remembers it or -1."""
    cards = []
    for entry in parser.top["under"].items():
        found = re.fullmatch(r"(.*) seen by ([0-5])", str(entry.value)[:100])
        witness = entry.holding(found[2]).number(0, len(parser.players) - 1) if found else -1
        held = parser.held(entry.holding(found[1]) if found else entry, None)
        cards.append(
            (held, witness if held.card is None or parser.viewer is None else parser.viewer)
        )
    return cards


def read(parser: PositionParser) -> core.Position:
    adapter: Any = parser.adapter
    top, rules, variant = parser.top, adapter.rules, variant_of(adapter.rules)
    position, phase = core.Position(adapter.ruleset, 0, 0), top["phase"].word(midturn.PHASES)
    plain = [card for card in adapter.cards if not isinstance(card, OrientCard)]
    decks = decks_by_tier(plain, widths_of(rules))
    if variant.orient:
        decks += decks_by_tier(adapter.cards[len(plain) :], [rules.orient_width] * TIERS, "orient ")
    parser.allow_only(*_keys(adapter))
    parser.begin(KINDS, decks)
    key = "locations" if variant.marvel else "nobles"
    box = Inventory(key[:-1], adapter.nobles, parser.words)
    waiting, discarded = box.take_all(top[key]), parser.cards.take_all(top["discarded"])
    seats, copies = zip(
        *(_seat(parser, at, phase, discarded) for at in range(adapter.players)), strict=True
    )
    set_aside = [box.take_all(seat.entry["reserved_nobles"]) for seat in seats]
    waiting += itertools.chain(*set_aside)
    nobles, under = base.visitors(parser, box, seats, key), _under(parser)
    base.check_nobles(parser, box, top[key], [*waiting, *itertools.chain(*nobles)])
    turn = midturn.Turn(parser, seats[parser.seat], copies[parser.seat], phase)
    post_boxes = [Inventory("post", rules.posts, parser.words) for _ in seats]
    posts = [own.take_all(seat.entry["posts"]) for own, seat in zip(post_boxes, seats, strict=True)]
    holder = _avengers(parser, seats) if variant.marvel else None
    for at, seat in enumerate(seats):
        seat.other_scores["points"] = (
            rules.handicaps[at].points
            + sum(noble.points for noble in nobles[at])
            + rules.avengers_points * (at == holder)
        )
    stated = [
        _add_power_points(parser, at, seats[at], nobles[at], posts[at]) for at in range(len(seats))
    ]
    parser.guess_cards(seats, lambda left: list(filter(_is_plain, left)))
    held = [seat.tokens.total() + (variant.marvel and _has_time_token(seat)) for seat in seats]
    parser.check_supply(seats, Counter(supply(rules, len(seats))._asdict()))
    if not rules._has_powers:
        base.check_tokens(parser, seats, held, phase)
    for at, seat in enumerate(() if variant.orient else seats):  # a sacrifice may undo them
        base.check_met(box, seat, seat.entry[key], nobles[at])
        base.check_met(post_boxes[at], seat, seat.entry["posts"], posts[at])
    given = parser.dealt("decks") + parser.dealt("orient_decks")
    orders = parser.undrawn(seats, given, [*(card for card, _ in under), *turn.looking_at])
    (cities, taken), strongholds = _cities(parser, seats), _strongholds(parser, seats)
    layout: dict[str, Any] = base.layout_of(parser, seats, box, [waiting, *nobles], phase) | {
        "phase": midturn.PHASES[phase],
        "decks": orders,
        "cities": cities,
        "discarded": parser.cards.indexes(discarded),
        "under": [(parser.cards.index[one.card.id], witness) for one, witness in under],
        "triggers": None,
        "turn": turn.fields(len(strongholds[parser.seat])),
    }
    for at, player in enumerate(layout["players"]):
        player |= {"copies": copies[at], "cities": taken[at], "strongholds": strongholds[at]}
        player |= {"posts": post_boxes[at].indexes(posts[at]), "avengers": at == holder}
        player["reserved_nobles"] = list(map(waiting.index, set_aside[at]))
    bindings.arrange(position, layout)
    if any(seat.entry["gained"].is_given for seat in seats):
        bindings.arrange(position, layout | {"triggers": _ordered_triggers(parser, position)})
    if [move.kind for move in position.legal_moves()] == ["decline"]:  # play skips such a step
        top["phase"].refuse(f"seat {parser.seat} has no such decision to make")
    extras = adapter.extras(position, lambda seat: False).seats
    qualifies = [own.qualifies for own in extras]
    for at, entry in enumerate(stated):
        if entry.is_given and entry.number(0, MOST_POINTS) != (
            points := adapter.points(position, at)
        ):
            entry.refuse(f"what is listed for this seat gives {points}, not {entry.value}")
    if rules._has_powers:  # which may give a seat tokens and points before its action
        limits = [own.token_limit for own in extras]
        last = len(seats) if parser.round == 1 else parser.seat + 1
        for at in range(parser.seat, last):
            qualifies[at] = False
            if at > parser.seat or phase not in ("return", "noble", "post", "city", "over"):
                held[at] = 0
        base.check_tokens(parser, seats, held, phase, limits)
    base.check_race(parser, qualifies, phase)
    return position


def _written_seat(
    adapter: Any, position: core.Position, seat: int, viewer: int | None, extras: Any
) -> dict[str, Any]:
    variant, own = adapter.variant, extras.seats[seat]
    colours = {
        card: writing.spelt(adapter, gems).removeprefix("1 ") for card, gems in own.copies.items()
    }
    key = "locations" if variant.marvel else "nobles"
    slots = bindings.hand_slots(position, seat)
    data = writing.holdings(adapter, position, seat, viewer, slots, key, colours)
    if extras.looking_at and seat == position.seat:  # the first of the two lies in the hand
        data = {
            key: value[:-1] if key in ("reserved", "slots") else value
            for key, value in data.items()
        }
    return data | writing.unless_empty(
        gained=_order_gained(adapter, position, seat),
        posts=writing.ids(own.posts),
        cities=writing.ids(own.cities) if variant.cities == FIRST_EDITION else [],
        reserved_nobles=writing.ids(own.reserved_nobles),
        strongholds=list(Counter(own.strongholds).elements()),
        avengers_tile=own.has_avengers_tile,
    )


def write(adapter: Any, position: core.Position, viewer: int | None) -> dict[str, Any]:
    extras, cards = adapter.extras(position, lambda seat: True), adapter.cards
    set_aside = [noble for own in extras.seats for noble in own.reserved_nobles]
    under = [
        cards[at].id
        if witness == viewer
        else writing.deck_name(cards[at]) + f" seen by {witness}" * (witness >= 0)
        for at, witness in bindings.under(position)
    ]
    data = writing.turn(adapter, position, viewer, bindings.passes(position))
    lanes = (None if at == core.NOTHING else cards[at] for at in bindings.market(position))
    data["market"] = writing.market([lanes])
    if adapter.variant.cities:
        data["cities"] = writing.ids(extras.cities)
    else:
        waiting = (noble for noble in adapter.nobles_left(position) if noble not in set_aside)
        data["locations" if adapter.variant.marvel else "nobles"] = writing.ids(waiting)
    seats = range(adapter.players)
    return data | writing.unless_empty(
        discarded=[cards[at].id for at in bindings.discarded(position)],
        under=under,
        players=[_written_seat(adapter, position, seat, viewer, extras) for seat in seats],
        turn=midturn.write(adapter, position, viewer, extras),
    )
