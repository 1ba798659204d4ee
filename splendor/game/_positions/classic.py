"""The base game's positions."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from splendor import _core as core
from splendor._util.words import counted
from splendor.decks.gems import KINDS, Gems, pack
from splendor.engine.records import ENDINGS
from splendor.game._classic.compiled import PHASES
from splendor.game._positions import writing
from splendor.game._positions.entries import Entry
from splendor.game._positions.pieces import Box, price_of
from splendor.game._positions.reading import PositionParser, decks_by_tier
from splendor.game._positions.seats import Seat
from splendor.game._spec import Compiled
from splendor.games.base import bindings
from splendor.games.base.bindings import TIERS
from splendor.rules._fields import as_number
from splendor.rules._rules import supply

_PHASES = {name: phase for phase, name in PHASES.items()}
_WITHIN_THE_LIMIT = ("action", "noble", "post", "city", "over")
_LARGEST_GAIN = 6  # tokens in one turn, with every trading post


def visitors(reading: PositionParser, box: Box, seats: Sequence[Seat], key: str) -> list[list[Any]]:
    """Each seat's nobles: a list, or how many it has, to be guessed from its bonuses."""
    entries = [seat.entry[key] for seat in seats]
    listed = [None if type(one.value) is int else box.take_all(one) for one in entries]
    return [
        _guessed_visitors(reading, box, seat, entry) if own is None else own
        for seat, entry, own in zip(seats, entries, listed, strict=True)
    ]


def _guessed_visitors(reading: PositionParser, box: Box, seat: Seat, entry: Entry) -> list[Any]:
    stated = seat.entry["bonuses"]
    bonuses = reading.counts(stated) if stated.is_given else seat.bonuses
    met = [noble for noble in box.left() if not price_of(noble) - bonuses]
    if len(met) < entry.number(0, core.MAX_NOBLE_TILES):
        entry.refuse(
            f"its bonuses meet {counted(len(met), box.what)} that are not on the table, so not "
            f"{entry.value}; for one by its id, write [{entry.value}]"
        )
    return [box.mark(noble, entry) for noble in met[: entry.value]]


def check_nobles(reading: PositionParser, box: Box, entry: Entry, tiles: Sequence[Any]) -> None:
    """All that are on the table or with the seats."""
    compiled = reading.compiled
    if len(tiles) > (dealt := as_number(compiled.rules, "noble_count", compiled.players)):
        entry.refuse(f"that makes {len(tiles)} with the players' own, and {dealt} are dealt")
    check_faces(box, entry, tiles)


def check_faces(box: Box, entry: Entry, faces: Sequence[Any]) -> None:
    for one, other in itertools.combinations(faces, 2):
        if getattr(one, "tile", None) is not None and one.tile == other.tile:
            entry.refuse(f"{box.typed(one)} is on the back of {box.typed(other)}")


def check_met(box: Box, seat: Seat, entry: Entry, tiles: Sequence[Any]) -> None:
    for tile in (tile for tile in tiles if price_of(tile) - seat.bonuses):
        entry.refuse(f"this seat's bonuses do not meet {box.typed(tile)}")


def check_tokens(
    reading: PositionParser, seats: Sequence[Seat], held: Sequence[int], phase: str
) -> None:
    """`held` counts all that each seat has towards the limit."""
    limit, rules = reading.compiled.rules.token_limit, reading.compiled.rules
    reading.check_supply(seats, Counter(supply(rules, len(seats))._asdict()))
    for at, seat in enumerate(seats):
        may_exceed = at == reading.seat and phase not in _WITHIN_THE_LIMIT
        if held[at] > limit + _LARGEST_GAIN * may_exceed:
            seat.entry["tokens"].refuse(f"that is {held[at]} tokens, and the limit is {limit}")
    if phase == "return" and held[reading.seat] <= limit:
        reading.top["phase"].refuse(f"seat {reading.seat} is within the limit, so returns nothing")


def check_race(reading: PositionParser, qualifies: Sequence[bool], phase: str) -> None:
    """A seat that has what it takes to win must have had its turn in this last round."""
    first = 0 if reading.compiled.rules.finish_round else reading.seat
    for at, entry in enumerate(reading.players):
        if (
            phase != "over"
            and qualifies[at]
            and at not in range(first, reading.seat + (phase != "action"))
        ):
            entry["points"].refuse(
                f"seat {at} has reached the goal, so the game would have ended before this turn "
                f"of seat {reading.seat}"
            )


def layout_of(
    reading: PositionParser,
    seats: Sequence[Seat],
    box: Box,
    nobles: Sequence[Sequence[Any]],
    phase: str,
) -> dict[str, Any]:
    """What both of this source's engines take. `nobles` has the table's, then each seat's."""
    top = reading.top
    return {
        "round": reading.round,
        "seat": reading.seat,
        "ending": ENDINGS.index(top["ending"].word(ENDINGS)),
        "passes": top["passes"].number(0, reading.seat + (phase != "action")),
        "market": reading.market_indexes(),
        "nobles": box.indexes(nobles[0]),
        "players": [
            {
                "tokens": pack(Gems(**seat.tokens)),
                "cards": reading.cards.indexes(seat.cards),
                "hand": reading.hand_indexes(seat),
                "nobles": box.indexes(own),
            }
            for seat, own in zip(seats, nobles[1:], strict=True)
        ],
    }


def read(reading: PositionParser) -> core.Position:
    compiled, top, rules = reading.compiled, reading.top, reading.compiled.rules
    reading.allow_only(("nobles", "passes", "ending"), ("nobles",))
    reading.begin(KINDS, decks_by_tier(compiled.cards, [rules.market_width] * TIERS))
    box, phase = Box("noble", compiled.nobles, reading.words), top["phase"].word(_PHASES)
    waiting = box.take_all(top["nobles"])
    seats = [
        reading.holdings(at, reading.cards.take_all(entry["cards"]), rules.reserve_limit)
        for at, entry in enumerate(reading.players)
    ]
    nobles = visitors(reading, box, seats, "nobles")
    check_nobles(reading, box, top["nobles"], [*waiting, *itertools.chain(*nobles)])
    for seat, own, handicap in zip(seats, nobles, rules.handicaps, strict=False):
        seat.other_scores["points"] = handicap.points + sum(noble.points for noble in own)
    check_tokens(reading, seats, [seat.tokens.total() for seat in seats], phase)
    reading.guess_cards(seats, list)
    for seat, own in zip(seats, nobles, strict=True):
        check_met(box, seat, seat.entry["nobles"], own)
    check_race(reading, [seat.score("points") >= rules.target_points for seat in seats], phase)
    more = {"decks": reading.undrawn(seats, reading.dealt("decks")), "phase": _PHASES[phase]}
    position = core.Position(compiled.ruleset, 0, 0)
    bindings.arrange(position, layout_of(reading, seats, box, [waiting, *nobles], phase) | more)
    return position


def write(compiled: Compiled, position: core.Position, viewer: int | None) -> dict[str, Any]:
    players = [
        writing.holdings(
            compiled, position, seat, viewer, bindings.hand_slots(position, seat), "nobles"
        )
        for seat in range(compiled.players)
    ]
    return writing.turn(compiled, position, viewer, bindings.passes(position)) | {
        "market": writing.market(compiled.market(position)),
        "nobles": writing.ids(compiled.nobles_left(position)),
        "players": players,
    }
