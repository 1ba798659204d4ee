"""Cards and nobles, and the limits on users' own."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from splendor._util.words import counted, printable
from splendor.decks._gems import Gems
from splendor.errors import InvalidValueError

__all__ = ["Card", "HiddenCard", "Noble"]

MAX_COST = 50  # of one colour, so that five of them sum within a byte
MAX_POINTS = 50
MAX_ID = 999_999_999
MAX_NAME = 200


def label(item: "Card | Noble") -> str:
    return f"{item.id} ({printable(item.name)})" if item.name else str(item.id)


class Card(NamedTuple):
    """A development card. `tier` is 1 to 3, and `bonus` is a colour."""

    id: int
    tier: int
    bonus: str
    points: int
    cost: Gems
    name: str = ""

    def __str__(self) -> str:
        return f"card {label(self)}: {self.bonus}, {counted(self.points, 'point')}, for {self.cost}"


class HiddenCard(NamedTuple):
    """A card that a rival reserved blind. Only its tier is known."""

    tier: int

    @property
    def id(self) -> None:
        return None

    def __str__(self) -> str:
        return f"a hidden card of tier {self.tier}"


class Noble(NamedTuple):
    """A noble tile. `needs` counts bonuses."""

    id: int
    points: int
    needs: Gems
    name: str = ""

    def __str__(self) -> str:
        return f"noble {label(self)}: {counted(self.points, 'point')}, for {self.needs}"


def gems_of(item: Card | Noble) -> Gems:
    return item.cost if isinstance(item, Card) else item.needs


def refuse_repeats(what: str, ids: Sequence[object]) -> None:
    for repeated, times in Counter(ids).items():
        if times > 1:
            raise InvalidValueError(
                f"{what} {repeated} appears {times} times; each may appear once"
            )
