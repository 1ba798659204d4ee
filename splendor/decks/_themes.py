"""Other words for the five colours and for gold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from splendor._util import checks
from splendor.decks._gems import KINDS, AnyGems, in_words
from splendor.errors import InvalidValueError

_LONGEST = 20
# In a move or a table these mean something else.
_TAKEN = (
    *("take", "reserve", "buy", "return", "noble", "pass", "deck", "with", "nothing", "and"),
    *("orient", "keep", "first", "second", "third", "discard", "copy", "free", "gem", "place"),
    *("lift", "remove", "decline", "post", "city", "privilege", "replenish", "counterfeiter"),
    *("colour", "steal", "royal", "use", "look", "bury", "done", "claim", "pearl", "glass", "wild"),
    *("none", "id", "name", "tier", "bonus", "points", "cost", "copies", "kind", "tile"),
    *("power", "nobles", "tags", "crowns", "ability"),
)


@dataclass(frozen=True)
class Theme:
    """The standard words always keep their meaning beside a theme's."""

    names: tuple[str, ...] = KINDS

    @property
    def changes(self) -> dict[str, str]:
        """The theme's word for each standard one that it replaces."""
        return {kind: name for kind, name in zip(KINDS, self.names, strict=True) if kind != name}

    @property
    def meanings(self) -> dict[str, str]:
        return {name: kind for kind, name in self.changes.items()}

    def word(self, kind: str) -> str:
        return self.changes.get(kind, kind)

    def gems(self, gems: AnyGems) -> str:
        return in_words({self.word(kind): count for kind, count in gems._asdict().items()})

    def text(self, standard: str) -> str:
        """For our own text, and never for a user's."""
        return _replaced(standard, self.changes)

    def standard(self, text: str) -> str:
        return _replaced(text.lower(), self.meanings) if self.names != KINDS else text


STANDARD = Theme()
MARVEL = Theme(("yellow", "blue", "orange", "red", "purple", "grey"))


def _replaced(text: str, words: dict[str, str]) -> str:
    if not words:
        return text
    return re.sub(rf"(?<![^\W\d])({'|'.join(words)})(?!\w)", lambda found: words[found[1]], text)


def checked_name(field: str, value: object, kind: str) -> str:
    name = value.strip().lower() if isinstance(value, str) else ""
    if not re.fullmatch(rf"[^\W\d_]{{1,{_LONGEST}}}", name):
        raise InvalidValueError(
            f"{field} takes single words of at most {_LONGEST} letters, not {checks.show(value)}"
        )
    if name in _TAKEN:
        raise InvalidValueError(f"{field} cannot use {name!r}, which moves and card files need")
    if name in KINDS and name != kind:
        raise InvalidValueError(
            f"{field} has {name!r} in the place of {kind}, so it would mean two things; the "
            f"places are {', '.join(KINDS)}, and each of those words may stand only in its own"
        )
    return name


def checked_theme(names: Sequence[object], gold: object) -> Theme:
    if len(names) != 5:
        raise InvalidValueError(f"colour_names must be five words, not {checks.show(names)}")
    pairs = zip([*names, gold], KINDS, strict=True)
    words = tuple(checked_name("colour_names", name, kind) for name, kind in pairs)
    if repeated := [word for word in words if words.count(word) > 1]:
        raise InvalidValueError(f"{repeated[0]!r} names two kinds of token; each needs its own")
    return Theme(words)
