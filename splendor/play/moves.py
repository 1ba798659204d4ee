"""Moves, as objects and as text, and the adapter that plays them under some rules."""

import functools
from typing import Any

from splendor._pickles import public
from splendor.decks.gems import STANDARD, Theme
from splendor.errors import InvalidValueError, MalformedMoveError
from splendor.games.registry import GAMES, spec_of
from splendor.games.spec import GameAdapter, Notation
from splendor.games.types import Decision, in_theme
from splendor.rules.domains import theme_of
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules, rules_or_official
from splendor.util import checks
from splendor.util.frozen import freeze
from splendor.util.words import listing

_NOTATIONS: list[Notation] = [game.notation for game in GAMES]
_BLANK = dict.fromkeys(("gems", "card", "tier", "noble")) | {"details": ()}


def forms_of(rules: Rules | None) -> dict[str, str]:
    """An example of each kind of move, with any remark on it. Without rules, those of all games."""
    if rules is None:
        found = [form for one in _NOTATIONS for form in one.forms(rules_or_official(None))]
    else:
        found = [form for form, exists in spec_of(rules).notation.forms(rules).items() if exists]
    return dict(form.partition(", ")[::2] for form in found)


def _parse(text: str, rules: Rules | None) -> tuple[str, dict[str, Any]]:
    """The standard text, and the fields."""
    words = text.lower().replace(",", " ").split()
    for notation in reversed(_NOTATIONS):  # the later games add to the base game's moves
        if parsed := notation.parse(words):
            return parsed
    verbs: dict[str, list[str]] = {}
    for example, remark in forms_of(rules).items():
        verbs.setdefault(example.split()[0], []).append(f"'{example}' {remark}".strip())
    verb = checks.one_of("kind of move", words[0] if words else "", verbs)
    raise InvalidValueError(f"write it as {listing(verbs[verb])}")


@public
class Move(Decision):
    """One decision, made from its text: `Move("take white blue red")`.

    `kind` is "take", "reserve", "reserve_deck", "buy", "return", "noble" or "pass". `gems` are
    those taken, returned or named as a payment; `card` and `noble` are ids; `tier` is a deck's.
    Fields that do not apply are None. The other games have further kinds, whose `details` hold the
    rest, such as the cells of Duel's board. With `rules`, the text may use their `colour_names`.
    """

    __slots__ = ()

    def __init__(self, text: str, *, rules: Rules | None = None) -> None:
        theme = STANDARD if rules is None else theme_of(rules_or_official(rules))
        try:
            if not isinstance(text, str) or len(text) > 2000:
                raise InvalidValueError("give a Move, or text such as 'take white blue red'")
            standard, fields = _parse(theme.standard(text), rules)
        except InvalidValueError as error:
            reason = theme.text(str(error))
            raise MalformedMoveError(f"{checks.show(text)} is not a move: {reason}") from None
        freeze(self, _BLANK | fields | {"_text": standard, "_theme": theme})

    def __str__(self) -> str:
        return self._text if self._theme is STANDARD else self._theme.text(self._text)

    def __repr__(self) -> str:
        return f"Move({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        plain = Move, (self._text,)
        return plain if self._theme == STANDARD else (*plain, self._theme.names)

    def __setstate__(self, names: tuple[str, ...]) -> None:
        freeze(self, {"_theme": Theme(names)})


def themed_move(standard_text: str, theme: Theme) -> Move:
    """As pickles of release 0.2.0 make one."""
    move: Move = in_theme(Move, standard_text, theme)
    return move


@functools.lru_cache(maxsize=2048)
def _adapter(rules: Rules, players: int, spelling: object) -> GameAdapter:
    if players not in (allowed := variant_of(rules).players):
        raise InvalidValueError(
            f"players must be {listing(allowed)} in the game {rules.preset!r}, not {players}"
        )
    return spec_of(rules, players).adapt(rules, players, Move)


def adapter_for(rules: Rules, players: int) -> GameAdapter:
    """Equal rules may be spelt differently, and a game shows those that it was given."""
    return _adapter(rules, players, rules._spelling)
