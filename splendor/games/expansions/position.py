"""The positions of the expansions and Marvel."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from splendor import _core as core
from splendor.decks.components import OrientCard
from splendor.decks.gems import COLOURS, KINDS
from splendor.games.base import position as base
from splendor.games.base.bindings import TIERS
from splendor.games.expansions import bindings, midturn
from splendor.games.expansions.bindings import DOUBLED, FIRST_EDITION, STRONGHOLDS
from splendor.games.positions import writing
from splendor.games.positions.parser import PositionParser, decks_by_tier
from splendor.games.positions.pieces import Inventory
from splendor.games.positions.seats import MOST_POINTS, Held, Seat
from splendor.rules.fields import widths_of
from splendor.rules.presets import Variant, variant_of
from splendor.util.words import counted


def _keys(variant: Variant) -> tuple[list[str], list[str]]:
    """Of the table, and of a seat."""
    nobles = [] if variant.cities else ["locations" if variant.marvel else "nobles"]
    top, seat = [*nobles, "passes", "ending"], nobles.copy()
    for is_in_play, own_top, own_seat in (
        (variant.cities, ["cities"], ["cities"] * (variant.cities == FIRST_EDITION)),
        (variant.trading_posts, ["under"], ["posts"]),
        (variant.orient, ["discarded"], ["reserved_nobles"]),
        (variant.strongholds, [], ["strongholds"]),
        (variant.marvel, [], ["tags", "avengers_tile", "time_token"]),
    ):
        top, seat = (top + own_top, seat + own_seat) if is_in_play else (top, seat)
    return top + ["turn"] * (not variant.marvel), seat


def _seat(parser: PositionParser, at: int, phase: str) -> tuple[Seat, dict[int, int]]:
    """And the engine's number for what each of its copy cards gives, by the card's index."""
    owned, rules, copies = parser.owned(parser.players[at]["cards"]), parser.adapter.rules, {}
    seat = parser.holdings(at, [card for card, *_ in owned], rules.reserve_limit)
    may_wait = phase == "copy" and at == parser.seat
    for card, colours, entry in owned:
        kind = getattr(card, "kind", "")
        if not kind.startswith("copy"):
            if colours:
                entry.refuse(f"{parser.cards.typed(card)} copies no colour")
            seat.other_bonuses[card.bonus] += kind == "double"
        elif len(colours) == 1 and colours.total() <= rules.copy_of_double:
            ((colour, count),) = colours.items()
            copies[parser.cards.index[card.id]] = COLOURS.index(colour) + DOUBLED * (count - 1)
            seat.other_bonuses += colours
        elif may_wait and not colours:
            may_wait = False
        else:
            example = parser.words.theme.text(f"{card.id} as red")
            entry.refuse(f'say which colour this card copies, as in "{example}"')
    seat.other_bonuses = +seat.other_bonuses
    return seat, copies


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
    parser.allow_only(*_keys(variant))
    parser.begin(KINDS, decks)
    key = "locations" if variant.marvel else "nobles"
    box = Inventory(key[:-1], adapter.nobles, parser.words)
    waiting, discarded = box.take_all(top[key]), parser.cards.take_all(top["discarded"])
    seats, copies = zip(*(_seat(parser, at, phase) for at in range(adapter.players)), strict=True)
    base.add_starting_cards(parser, seats, discarded)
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
            + bindings.post_points(position, sum(1 << n for n in post_boxes[at].indexes(posts[at])))
            + rules.avengers_points * (at == holder)
        )
    parser.guess_cards(seats, lambda left: [c for c in left if not isinstance(c, OrientCard)])
    held = [seat.tokens.total() + (variant.marvel and _has_time_token(seat)) for seat in seats]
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
        "turn": turn.fields(len(strongholds[parser.seat])),
    }
    for at, player in enumerate(layout["players"]):
        player |= {"copies": copies[at], "cities": taken[at], "strongholds": strongholds[at]}
        player |= {"posts": post_boxes[at].indexes(posts[at]), "avengers": at == holder}
        player["reserved_nobles"] = list(map(waiting.index, set_aside[at]))
    bindings.arrange(position, layout)
    if [move.kind for move in position.legal_moves()] == ["decline"]:  # play skips such a step
        top["phase"].refuse(f"seat {parser.seat} has no such decision to make")
    qualifies = [own.qualifies for own in adapter.extras(position, lambda seat: False).seats]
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
