"""Moves, as objects and as text."""

import functools
from dataclasses import dataclass, field
from typing import Any

from splendor._util import checks
from splendor._util.frozen import freeze
from splendor.decks.gems import STANDARD, AnyGems, Theme
from splendor.errors import InvalidValueError, MalformedMoveError
from splendor.game._notation import classic, duel, modules
from splendor.rules._rules import Rules, rules_or_official, theme_of

__all__ = ["Move"]

_NOTATIONS = (modules, duel, classic)
_BLANK = dict.fromkeys(("gems", "card", "tier", "noble")) | {"details": ()}


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    """The standard text, and the fields."""
    words = text.lower().replace(",", " ").split()
    for notation in _NOTATIONS:
        parsed: tuple[str, dict[str, Any]] | None = notation.parse(words)
        if parsed:
            return parsed
    verbs = {verb: None for notation in _NOTATIONS[::-1] for verb in notation.FORMS}
    verb = checks.one_of("kind of move", words[0] if words else "", verbs)
    forms = [notation.FORMS[verb] for notation in _NOTATIONS[::-1] if verb in notation.FORMS]
    raise InvalidValueError(f"write it as {'; or as '.join(forms)}")


@dataclass(frozen=True, init=False, repr=False, slots=True)
class Move:
    """One decision, made from its text: `Move("take white blue red")`.

    `kind` is "take", "reserve", "reserve_deck", "buy", "return", "noble" or "pass". `gems` are
    those taken, returned or named as a payment; `card` and `noble` are ids; `tier` is a deck's.
    Fields that do not apply are None. The other games have further kinds, whose `details` hold the
    rest, such as the cells of Duel's board. With `rules`, the text may use their `colour_names`.
    """

    kind: str
    gems: AnyGems | None
    card: int | None
    tier: int | None
    noble: int | None
    details: tuple[Any, ...]
    _text: str = field(compare=False)  # in the standard words
    _theme: Theme = field(compare=False)

    def __init__(self, text: str, *, rules: Rules | None = None) -> None:
        theme = STANDARD if rules is None else theme_of(rules_or_official(rules))
        try:
            if not isinstance(text, str) or len(text) > 2000:
                raise InvalidValueError("give a Move, or text such as 'take white blue red'")
            standard, fields = _parse(theme.standard(text))
        except InvalidValueError as error:
            reason = theme.text(str(error))
            raise MalformedMoveError(f"{checks.show(text)} is not a move: {reason}") from None
        freeze(self, _BLANK | fields | {"_text": standard, "_theme": theme})

    def __str__(self) -> str:
        return self._text if self._theme is STANDARD else self._theme.text(self._text)

    def __repr__(self) -> str:
        return f"Move({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        if self._theme == STANDARD:
            return Move, (self._text,)
        return in_theme, (self._text, self._theme)


@functools.lru_cache(maxsize=8192)
def in_theme(standard_text: str, theme: Theme) -> Move:
    move = Move(standard_text)
    freeze(move, {"_theme": theme})
    return move


def code_of(kind: int, index: int = 0) -> int:
    """How every engine is told a move."""
    return int(kind) << 8 | index
