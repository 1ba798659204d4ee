"""The cards and tiles of every game, and the limits on users' own."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, Self, TypeVar, cast

from splendor._pickles import public
from splendor.decks.gems import MARVEL, AnyGems, DuelGems, Gems
from splendor.decks.powers import BONUSES, checked_power
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.words import counted, printable

__all__ = [
    "Card",
    "City",
    "Counterfeiter",
    "DuelCard",
    "HiddenCard",
    "Location",
    "MarvelCard",
    "Noble",
    "OrientCard",
    "Post",
    "Royal",
]

MAX_COST = 50  # of one colour, so that five of them sum within a byte
MAX_POINTS = 50
MAX_ID = 999_999_999
MAX_NAME = 200

ORIENT_KINDS = ("gold", "copy", "double", "copy_free", "reserve_noble", "free", "sacrifice")
POST_POWERS = (
    *("gem_after_purchase", "third_gem_after_pair", "gold_counts_double", "five_points"),
    *("point_per_post", "draw_two_keep_one"),
)
CARD_ABILITIES = ("extra_turn", "take_token", "privilege", "steal")
ROYAL_ABILITIES = (
    *("steal", "extra_turn", "privilege", "reserve_without_gold", "win_at_9_in_one_colour"),
    *("win_at_9_crowns", "take_up_to_4_alike", "free_counterfeiter", "draw_2_from_bag"),
    *("take_gold", "take_any_3"),
)
COUNTERFEITER_ABILITIES = (
    *("cut_white", "cut_blue", "cut_green", "cut_red", "cut_black", "cut_one_colour_by_3"),
    *("cut_pearl", "cut_any_by_1", "buy_royal", "buy_extra_turn", "buy_steal"),
    *("glass_outside_limit", "privilege_takes_2", "two_crowns", "reserve_5_and_2"),
    *("better_take_token", "look_3_reserve_1"),
)
WILD = "wild"

Powered = TypeVar("Powered")


class Piece(Protocol):
    """Any of the named tuples below that has an id."""

    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...

    def _asdict(self) -> dict[str, Any]: ...

    def _replace(self, *args: Any, **kwargs: Any) -> Self: ...


def _described(what: str, item: Piece, *facts: object) -> str:
    said = (str(fact).replace("_", " ") for fact in facts if fact)
    return f"{what} {label(item)}: {', '.join(said)}"


def label(item: Piece) -> str:
    return f"{item.id} ({printable(item.name)})" if item.name else str(item.id)


@public
class Card(NamedTuple):
    """A development card. `tier` is 1 to 3, and `bonus` is a colour."""

    id: int
    tier: int
    bonus: str
    points: int
    cost: Gems
    name: str = ""

    @property
    def power(self) -> str:
        """What it does, if anything. See `with_power`."""
        return ""

    def __str__(self) -> str:
        points = counted(self.points, "point")
        return _described("card", self, self.bonus, points, f"for {self.cost}")


@public
class HiddenCard(NamedTuple):
    """A card that a rival reserved blind. Only its tier is known."""

    tier: int

    @property
    def id(self) -> None:
        return None

    def __str__(self) -> str:
        return f"a hidden card of tier {self.tier}"


@public
class Noble(NamedTuple):
    """A noble tile. `needs` counts bonuses."""

    id: int
    points: int
    needs: Gems
    name: str = ""

    @property
    def power(self) -> str:
        """What it does, if anything. See `with_power`."""
        return ""

    def __str__(self) -> str:
        return f"noble {label(self)}: {counted(self.points, 'point')}, for {self.needs}"


@public
class OrientCard(NamedTuple):
    """A card of the Orient expansion.

    `kind` is "gold", "copy", "double", "copy_free", "reserve_noble", "free" or "sacrifice". Gold
    and copy cards have no `bonus`. A sacrifice is paid with cards of the colour `discard`.
    """

    id: int
    tier: int
    bonus: str | None
    points: int
    cost: Gems
    name: str = ""
    kind: str = "double"
    discard: str | None = None

    @property
    def power(self) -> str:
        """What it does, if anything. See `with_power`."""
        return ""

    def __str__(self) -> str:
        price = f"for two {self.discard} cards" if self.discard else f"for {self.cost}"
        return _described("card", self, self.kind, self.bonus, counted(self.points, "point"), price)


@public
class MarvelCard(NamedTuple):
    """A character of Splendor Marvel. `tags` counts its Avengers tags.

    Its `bonus` and `cost` go by the standard colours, in whose places Marvel's own stand.
    """

    id: int
    tier: int
    bonus: str
    points: int
    cost: Gems
    name: str = ""
    tags: int = 0

    @property
    def power(self) -> str:
        """What it does, if anything. See `with_power`."""
        return ""

    def __str__(self) -> str:
        points, tags = counted(self.points, "point"), self.tags and counted(self.tags, "tag")
        price = f"for {MARVEL.gems(self.cost)}"
        return _described("card", self, MARVEL.word(self.bonus or ""), points, tags, price)


@public
class Location(NamedTuple):
    """Splendor Marvel's noble. Two with one `tile` are its faces, and are never dealt together."""

    id: int
    points: int
    needs: Gems
    name: str = ""
    tile: int | None = None

    @property
    def power(self) -> str:
        """What it does, if anything. See `with_power`."""
        return ""

    def __str__(self) -> str:
        return _described(
            "location", self, counted(self.points, "point"), f"for {MARVEL.gems(self.needs)}"
        )


@public
class City(NamedTuple):
    """One face of a city tile, met with `points` prestige and the cards in `needs`.

    It also needs `other_colour` cards of any one colour that it does not name. The faces of one
    `tile` are never dealt together.
    """

    id: int
    points: int
    needs: Gems
    name: str = ""
    tile: int | None = None
    other_colour: int = 0

    def __str__(self) -> str:
        other = self.other_colour and f"{self.other_colour} of another colour"
        points = f"needs {counted(self.points, 'point')}"
        return _described("city", self, points, any(self.needs) and self.needs, other)


@public
class Post(NamedTuple):
    """A trading post. A player with the cards in `needs` and so many `nobles` gains its `power`."""

    id: int
    power: str
    needs: Gems
    name: str = ""
    nobles: int = 0

    def __str__(self) -> str:
        nobles = self.nobles and counted(self.nobles, "noble")
        return _described("post", self, self.power, f"for {self.needs}", nobles)


@public
class DuelCard(NamedTuple):
    """A jewel card of Splendor Duel. `bonus` is a colour, "wild" or None."""

    id: int
    tier: int
    bonus: str | None
    points: int
    cost: DuelGems
    name: str = ""
    bonus_count: int = 1
    crowns: int = 0
    ability: str | None = None

    def __str__(self) -> str:
        bonus = f"{self.bonus_count} {self.bonus}" if self.bonus_count > 1 else self.bonus
        gives = counted(self.points, "point"), self.crowns and counted(self.crowns, "crown")
        return _described("card", self, bonus, *gives, self.ability, f"for {self.cost}")


@public
class Royal(NamedTuple):
    """A royal card of Splendor Duel."""

    id: int
    points: int
    ability: str | None = None
    name: str = ""

    def __str__(self) -> str:
        return _described("royal", self, counted(self.points, "point"), self.ability)


@public
class Counterfeiter(NamedTuple):
    """A card of Duel's expansion, The Counterfeiters."""

    id: int
    ability: str
    crowns: int
    cost: DuelGems
    name: str = ""

    def __str__(self) -> str:
        return _described("counterfeiter", self, self.ability, f"for {self.cost}")


AnyCard = Card | OrientCard | MarvelCard | DuelCard
AnyNoble = Noble | Location | Royal


_POWERED = (Card, Noble, OrientCard, MarvelCard, Location)
_OWN_BONUSES = ("gold", "copy", "copy_free", "double")


class _WithPower:
    """The power is no field, so that such a card unpacks like any other."""

    _plain: Any
    _power: str

    @property
    def power(self) -> str:
        return self._power

    def _asdict(self) -> dict[str, Any]:
        return {**self._plain._asdict(), "power": self._power}

    def _replace(self, **changes: Any) -> Any:
        power = changes.pop("power", self._power)
        return with_power(self._plain._replace(**changes), power)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _WithPower) and self.__reduce__() == other.__reduce__()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self._plain, self._power))

    def __reduce__(self) -> tuple[Any, ...]:
        return with_power, (self._plain, self._power)

    def __repr__(self) -> str:
        return f"with_power({self._plain!r}, {self._power!r})"

    def __str__(self) -> str:
        return f"{self._plain}; {self._power}"


_SISTERS = {
    kind: type(f"Power{kind.__name__}", (_WithPower, kind), {"__module__": "splendor"})
    for kind in _POWERED
}


@public
def with_power(item: Powered, power: str | None) -> Powered:
    """A card or a noble with that power in the place of its own, as in "take 2 red; -1 point"."""
    plain: Any = getattr(item, "_plain", item)
    if type(plain) not in _SISTERS:
        raise InvalidValueError(f"a card or a noble may have a power, not {checks.show(item)}")
    text = checked_power(power, {}, on_card=hasattr(plain, "tier"))
    if getattr(plain, "kind", None) in _OWN_BONUSES and any(one in text for one in BONUSES):
        raise InvalidValueError(f"a {plain.kind} card has its own kind of bonus")
    if text:
        made = _SISTERS[type(plain)](*plain)
        vars(made).update(_plain=plain, _power=text)
    return cast(Powered, made if text else plain)


def power_of(item: object) -> str:
    """Of any card or tile. A trading post's is a name, and no such text."""
    return item.power if isinstance(item, _POWERED) else ""


def colour_of(card: Any) -> str | None:
    """Of its bonus, unless that is yet to be chosen."""
    return None if "wild bonus" in power_of(card) else card.bonus


def gems_of(item: Piece) -> AnyGems:
    """What it costs or needs."""
    gems: AnyGems = getattr(item, "cost", getattr(item, "needs", Gems()))
    return gems


def refuse_repeats(what: str, ids: Sequence[object]) -> None:
    for repeated, times in Counter(ids).items():
        if times > 1:
            raise InvalidValueError(
                f"{what} {repeated} appears {times} times; each may appear once"
            )
