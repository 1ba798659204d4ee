"""Moves, as objects and as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from splendor._util import checks
from splendor._util.frozen import freeze
from splendor.decks._gems import Gems, spell, to_gems
from splendor.errors import InvalidValueError, MalformedMoveError

__all__ = ["Move"]

_FORMS = {
    "take": "'take white blue red' or 'take red red'",
    "reserve": "'reserve 57' or 'reserve deck 2'",
    "buy": "'buy 12' or 'buy 12 with red red gold'",
    "return": "'return gold', one token at a time",
    "noble": "'noble 3'",
    "pass": "'pass'",
}


def _is_id(word: str) -> bool:
    return re.fullmatch("[0-9]{1,9}", word) is not None


def _gems(words: Sequence[str]) -> Gems:
    return to_gems("the count", " ".join(words), 255)


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    """The standard text, and the fields."""
    words = text.lower().replace(",", " ").split()
    match words:
        case ["take", *colours] if colours:
            return f"take {spell(_gems(colours))}", {"kind": "take", "gems": _gems(colours)}
        case ["reserve", "deck", "1" | "2" | "3" as tier]:
            return f"reserve deck {tier}", {"kind": "reserve_deck", "tier": int(tier)}
        case ["reserve" | "buy" as kind, card] if _is_id(card):
            return f"{kind} {int(card)}", {"kind": kind, "card": int(card)}
        case ["buy", card, "with", *paid] if _is_id(card) and paid:
            gems = Gems() if paid == ["nothing"] else _gems(paid)
            fields = {"kind": "buy", "card": int(card), "gems": gems}
            return f"buy {int(card)} with {spell(gems) or 'nothing'}", fields
        case ["return", colour]:
            return f"return {spell(_gems([colour]))}", {"kind": "return", "gems": _gems([colour])}
        case ["noble", noble] if _is_id(noble):
            return f"noble {int(noble)}", {"kind": "noble", "noble": int(noble)}
        case ["pass"]:
            return "pass", {"kind": "pass"}
    verb = checks.one_of("kind of move", words[0] if words else "", _FORMS)
    raise InvalidValueError(f"write it as {_FORMS[verb]}")


@dataclass(frozen=True, init=False, repr=False, slots=True)
class Move:
    """One decision, made from its text: `Move("take white blue red")`.

    `kind` is "take", "reserve", "reserve_deck", "buy", "return", "noble" or "pass". `gems` are
    those taken, returned or named as a payment; `card` and `noble` are ids; `tier` is a deck's.
    Fields that do not apply are None.
    """

    kind: str
    gems: Gems | None
    card: int | None
    tier: int | None
    noble: int | None
    _text: str = field(compare=False)

    def __init__(self, text: str) -> None:
        try:
            if not isinstance(text, str) or len(text) > 2000:
                raise InvalidValueError("give a Move, or text such as 'take white blue red'")
            standard, fields = _parse(text)
        except InvalidValueError as error:
            raise MalformedMoveError(f"{checks.show(text)} is not a move: {error}") from None
        freeze(
            self, dict.fromkeys(("gems", "card", "tier", "noble")) | fields | {"_text": standard}
        )

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Move({self._text!r})"

    def __reduce__(self) -> tuple[type["Move"], tuple[str]]:
        return Move, (self._text,)
