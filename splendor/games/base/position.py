"""The base game's positions."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from splendor import _core as core
from splendor.decks.gems import KINDS, Gems, pack
from splendor.engine.records import ENDINGS
from splendor.games.base import bindings
from splendor.games.base.adapter import PHASES
from splendor.games.positions import writing
from splendor.games.positions.entries import Entry
from splendor.games.positions.parser import PositionParser, decks_by_tier
from splendor.games.positions.pieces import Inventory, price_of
from splendor.games.positions.seats import Seat
from splendor.games.spec import GameAdapter
from splendor.rules.fields import as_number, widths_of
from splendor.rules.rules import supply
from splendor.rules.seats import MAX_TOKENS
from splendor.util.words import counted

_PHASES = {name: phase for phase, name in PHASES.items()}
_WITHIN_THE_LIMIT = ("action", "noble", "post", "city", "over")
_LARGEST_GAIN = 6  # tokens in one turn, with every trading post


def add_starting_cards(
    parser: PositionParser, at: int, seat: Seat, discarded: Sequence[Any] = ()
) -> list[Any]:
    """A seat has them whether they are listed or not. Gives those that were not."""
    listed, entry = {card.id for card in (*seat.cards, *discarded)}, seat.entry["cards"]
    own = parser.adapter.rules.handicaps[at].cards
    added = [parser.cards.take(entry.holding(card)) for card in own if card not in listed]
    seat.cards[:0] = added
    return added


def visitors(
    parser: PositionParser, box: Inventory, seats: Sequence[Seat], key: str
) -> list[list[Any]]:
    """Each seat's nobles: a list, or how many it has, to be guessed from its bonuses."""
    entries = [seat.entry[key] for seat in seats]
    listed = [None if type(one.value) is int else box.take_all(one) for one in entries]
    return [
        _guessed_visitors(parser, box, seat, entry) if own is None else own
        for seat, entry, own in zip(seats, entries, listed, strict=True)
    ]


def _guessed_visitors(
    parser: PositionParser, box: Inventory, seat: Seat, entry: Entry
) -> list[Any]:
    stated = seat.entry["bonuses"]
    bonuses = parser.counts(stated) if stated.is_given else seat.bonuses
    met = [noble for noble in box.left() if not price_of(noble) - bonuses]
    if len(met) < entry.number(0, core.MAX_NOBLE_TILES):
        entry.refuse(
            f"its bonuses meet {counted(len(met), box.what)} that are not on the table, so not "
            f"{entry.value}; for one by its id, write [{entry.value}]"
        )
    return [box.mark(noble, entry) for noble in met[: entry.value]]


def check_nobles(
    parser: PositionParser, box: Inventory, entry: Entry, tiles: Sequence[Any]
) -> None:
    """All that are on the table or with the seats."""
    adapter = parser.adapter
    if len(tiles) > (dealt := as_number(adapter.rules, "noble_count", adapter.players)):
        entry.refuse(f"that makes {len(tiles)} with the players' own, and {dealt} are dealt")
    check_faces(box, entry, tiles)


def check_faces(box: Inventory, entry: Entry, faces: Sequence[Any]) -> None:
    for one, other in itertools.combinations(faces, 2):
        if getattr(one, "tile", None) is not None and one.tile == other.tile:
            entry.refuse(f"{box.typed(one)} is on the back of {box.typed(other)}")


def check_met(box: Inventory, seat: Seat, entry: Entry, tiles: Sequence[Any]) -> None:
    for tile in (tile for tile in tiles if price_of(tile) - seat.bonuses):
        entry.refuse(f"this seat's bonuses do not meet {box.typed(tile)}")


def check_tokens(
    parser: PositionParser,
    seats: Sequence[Seat],
    held: Sequence[int],
    phase: str,
    limits: Sequence[int] = (),
) -> None:
    """`held` counts all that each seat has towards the limit. Powers give `limits` of their own."""
    rules = parser.adapter.rules
    gain = MAX_TOKENS * len(KINDS) if limits else _LARGEST_GAIN
    limits = limits or [rules.token_limit] * len(seats)
    parser.check_supply(seats, Counter(supply(rules, len(seats))._asdict()))
    for at, (seat, limit) in enumerate(zip(seats, limits, strict=True)):
        may_exceed = at == parser.seat and phase not in _WITHIN_THE_LIMIT
        if held[at] > limit + gain * may_exceed:
            seat.entry["tokens"].refuse(f"that is {held[at]} tokens, and the limit is {limit}")
    if phase == "return" and held[parser.seat] <= limits[parser.seat]:
        parser.top["phase"].refuse(f"seat {parser.seat} is within the limit, so returns nothing")


def check_race(parser: PositionParser, qualifies: Sequence[bool], phase: str) -> None:
    """A seat that has what it takes to win must have had its turn in this last round."""
    first = 0 if parser.adapter.rules.finish_round else parser.seat
    for at, entry in enumerate(parser.players):
        if (
            phase != "over"
            and qualifies[at]
            and at not in range(first, parser.seat + (phase != "action"))
        ):
            entry["points"].refuse(
                f"seat {at} has reached the goal, so the game would have ended before this turn "
                f"of seat {parser.seat}"
            )


def layout_of(
    parser: PositionParser,
    seats: Sequence[Seat],
    box: Inventory,
    nobles: Sequence[Sequence[Any]],
    phase: str,
) -> dict[str, Any]:
    """What both of this source's engines take. `nobles` has the table's, then each seat's."""
    top = parser.top
    return {
        "round": parser.round,
        "seat": parser.seat,
        "ending": ENDINGS.index(top["ending"].word(ENDINGS)),
        "passes": top["passes"].number(0, parser.seat + (phase != "action")),
        "market": parser.market_indexes(),
        "nobles": box.indexes(nobles[0]),
        "players": [
            {
                "tokens": pack(Gems(**seat.tokens)),
                "cards": parser.cards.indexes(seat.cards),
                "hand": parser.hand_indexes(seat),
                "nobles": box.indexes(own),
            }
            for seat, own in zip(seats, nobles[1:], strict=True)
        ],
    }


def read(parser: PositionParser) -> core.Position:
    adapter, top, rules = parser.adapter, parser.top, parser.adapter.rules
    parser.allow_only(("nobles", "passes", "ending"), ("nobles",))
    parser.begin(KINDS, decks_by_tier(adapter.cards, widths_of(rules)))
    box, phase = Inventory("noble", adapter.nobles, parser.words), top["phase"].word(_PHASES)
    waiting = box.take_all(top["nobles"])
    seats = [
        parser.holdings(at, parser.cards.take_all(entry["cards"]), rules.reserve_limit)
        for at, entry in enumerate(parser.players)
    ]
    for at, seat in enumerate(seats):
        add_starting_cards(parser, at, seat)
    nobles = visitors(parser, box, seats, "nobles")
    check_nobles(parser, box, top["nobles"], [*waiting, *itertools.chain(*nobles)])
    for seat, own, handicap in zip(seats, nobles, rules.handicaps, strict=False):
        seat.other_scores["points"] = handicap.points + sum(noble.points for noble in own)
    check_tokens(parser, seats, [seat.tokens.total() for seat in seats], phase)
    parser.guess_cards(seats, list)
    for seat, own in zip(seats, nobles, strict=True):
        check_met(box, seat, seat.entry["nobles"], own)
    target = as_number(rules, "target_points", adapter.players)
    check_race(parser, [seat.score("points") >= target for seat in seats], phase)
    more = {"decks": parser.undrawn(seats, parser.dealt("decks")), "phase": _PHASES[phase]}
    position = core.Position(adapter.ruleset, 0, 0)
    bindings.arrange(position, layout_of(parser, seats, box, [waiting, *nobles], phase) | more)
    return position


def write(adapter: GameAdapter, position: core.Position, viewer: int | None) -> dict[str, Any]:
    players = [
        writing.holdings(
            adapter, position, seat, viewer, bindings.hand_slots(position, seat), "nobles"
        )
        for seat in range(adapter.players)
    ]
    return writing.turn(adapter, position, viewer, bindings.passes(position)) | {
        "market": writing.market(adapter.market(position)),
        "nobles": writing.ids(adapter.nobles_left(position)),
        "players": players,
    }
