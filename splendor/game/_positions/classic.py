"""The base game's positions."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from splendor._engine.classic.enums import TIERS, Phase
from splendor._native import classic_positions as native
from splendor._native.loader import core
from splendor._native.records import ENDINGS
from splendor._util.words import counted
from splendor.decks._gems import KINDS, Gems, pack
from splendor.game._positions import writing
from splendor.game._positions.entries import Entry
from splendor.game._positions.pieces import Box, price_of
from splendor.game._positions.reading import Reading, Seat, decks_by_tier
from splendor.game._spec import Compiled
from splendor.rules._fields import as_number
from splendor.rules._rules import supply

_PHASES = {
    "action": Phase.ACTING,
    "return": Phase.RETURNING,
    "noble": Phase.CHOOSING_NOBLE,
    "over": Phase.OVER,
}
_LARGEST_GAIN = 3  # tokens in one turn


def visitors(reading: Reading, box: Box, seat: Seat, entry: Entry) -> list[Any]:
    """A seat's nobles: a list, or how many it has, to be guessed from its bonuses."""
    if type(entry.value) is not int:
        return box.take_all(entry)
    stated = seat.entry["bonuses"]
    bonuses = reading.counts(stated) if stated.is_given else seat.bonuses
    met = [noble for noble in box.left() if not price_of(noble) - bonuses]
    if len(met) < entry.number(0, core.MAX_NOBLE_TILES):
        entry.refuse(
            f"its bonuses meet {counted(len(met), box.what)} that are not on the table, so not "
            f"{entry.value}; for one by its id, write [{entry.value}]"
        )
    return [box.mark(noble, entry) for noble in met[: entry.value]]


def check_room(reading: Reading, entry: Entry, tiles: int) -> None:
    compiled = reading.compiled
    if tiles > (dealt := as_number(compiled.rules, "noble_count", compiled.players)):
        entry.refuse(f"that makes {tiles} with the players' own, and {dealt} are dealt")


def check_tokens(reading: Reading, seats: Sequence[Seat], phase: str) -> None:
    rules = reading.compiled.rules
    reading.check_supply(seats, Counter(supply(rules, len(seats))._asdict()))
    for at, seat in enumerate(seats):
        is_returning, held = at == reading.seat and phase == "return", seat.tokens.total()
        reading.check_limit(seat, held, rules.token_limit + _LARGEST_GAIN * is_returning)
        if is_returning and held <= rules.token_limit:
            reading.top["phase"].refuse(f"seat {at} has {held} tokens, so it need return none")


def _check_race(reading: Reading, seats: Sequence[Seat], phase: str) -> None:
    """A seat at the target must have had its turn in this last round."""
    rules = reading.compiled.rules
    moved = range(0 if rules.finish_round else reading.seat, reading.seat + (phase != "action"))
    for at, seat in enumerate(seats):
        if phase != "over" and seat.score("points") >= rules.target_points and at not in moved:
            seat.entry["points"].refuse(
                f"with {seat.score('points')} points for seat {at}, the game would have ended "
                f"before this turn of seat {reading.seat}"
            )


def read(reading: Reading) -> core.Position:
    compiled, top, rules = reading.compiled, reading.top, reading.compiled.rules
    reading.allow_only(("nobles", "passes", "ending"), ("nobles",))
    reading.begin(KINDS, decks_by_tier(compiled.cards, [rules.market_width] * TIERS))
    box, phase = Box("noble", compiled.nobles, reading.words), top["phase"].word(_PHASES)
    waiting = box.take_all(top["nobles"])
    seats = [
        reading.holdings(at, reading.cards.take_all(entry["cards"]), rules.reserve_limit)
        for at, entry in enumerate(reading.players)
    ]
    nobles = [visitors(reading, box, seat, seat.entry["nobles"]) for seat in seats]
    check_room(reading, top["nobles"], len(waiting) + sum(map(len, nobles)))
    for seat, own, handicap in zip(seats, nobles, rules.handicaps, strict=False):
        seat.other_scores["points"] = handicap.points + sum(noble.points for noble in own)
    check_tokens(reading, seats, phase)
    reading.guess_cards(seats, ["points"], lambda card: True)
    for seat, own in zip(seats, nobles, strict=True):
        for noble in (noble for noble in own if price_of(noble) - seat.bonuses):
            seat.entry["nobles"].refuse(f"its bonuses do not meet {box.typed(noble)}")
    _check_race(reading, seats, phase)
    layout = {
        "round": reading.round,
        "seat": reading.seat,
        "phase": _PHASES[phase],
        "ending": ENDINGS.index(top["ending"].word(ENDINGS)),
        "passes": top["passes"].number(0, reading.seat + (phase != "action")),
        "decks": reading.undrawn(seats),
        "market": reading.market_indexes(),
        "nobles": box.indexes(waiting),
    }
    layout["players"] = [
        {
            "tokens": pack(Gems(**seat.tokens)),
            "cards": reading.cards.indexes(seat.cards),
            "hand": reading.hand_indexes(seat),
            "nobles": box.indexes(own),
        }
        for seat, own in zip(seats, nobles, strict=True)
    ]
    position = core.Position(compiled.ruleset, 0, 0)
    native.arrange(position, layout)
    return position


def write(compiled: Compiled, position: core.Position, viewer: int | None) -> dict[str, Any]:
    players = [
        writing.holdings(compiled, position, seat, viewer, native.hand_slots(position, seat))
        | writing.unless_empty(
            nobles=writing.ids(compiled.player(position, seat, sees_hand=False).nobles)
        )
        for seat in range(compiled.players)
    ]
    return (
        writing.turn(compiled, position, viewer)
        | writing.unless_empty(
            ending=position.is_over and compiled.ending(position), passes=native.passes(position)
        )
        | {
            "market": writing.market(compiled.market(position)),
            "nobles": writing.ids(compiled.nobles_left(position)),
            "players": players,
        }
    )
