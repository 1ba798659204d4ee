"""Every field of `Rules`. Its checks, files, flags, docs and training follow from this list."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

from splendor import _core as core
from splendor.decks import schemas
from splendor.decks.components import (
    MAX_POINTS,
    City,
    Counterfeiter,
    OrientCard,
    Post,
    Royal,
    power_of,
)
from splendor.decks.gems import COLOURS, MARVEL
from splendor.decks.schemas import CARDS, NOBLES, Schema
from splendor.engine.records import names_of
from splendor.rules.domains import (
    ByPlayers,
    BySeat,
    ByTier,
    Choice,
    ColourNames,
    Components,
    Domain,
    Flag,
    FlagOr,
    GoldName,
    Override,
    PowerText,
    Preset,
    Scalar,
    Whole,
    WholeOrNone,
    for_preset,
)
from splendor.rules.presets import BASE, FIRST_EDITIONS, MODULES, variant_of
from splendor.rules.seats import MAX_ROUNDS, MAX_TARGET, MAX_TOKENS, Handicap, Restriction
from splendor.util import checks
from splendor.util.frozen import changed_fields

TIE_BREAKS = names_of(core.TieBreak)
OFFICIAL_GEMS = (4, 5, 7)
SCARCE = "scarce"


_CITIES, _POSTS, _ORIENT, _STRONGHOLDS = zip(MODULES, FIRST_EDITIONS, strict=True)
_MARVEL, _DUEL, _COUNTERFEITERS = ("marvel",), ("duel",), ("counterfeiters",)


class RuleField(NamedTuple):
    default: Any
    domain: Domain
    help: str
    trained: Sequence[object] = ()  # other values that self-play tries
    # These three name parts of presets.
    only: Sequence[str] = ()
    not_in: Sequence[str] = ()
    defaults: Mapping[str, object] = MappingProxyType({})

    def applies_to(self, rules: "RuleFields") -> bool:
        parts = set(variant_of(rules).parts)
        return parts.isdisjoint(self.not_in) and not (self.only and parts.isdisjoint(self.only))


def _rule(default: object, *rest: Any, **scope: Any) -> Any:
    return dataclasses.field(default=default, metadata={"rule": RuleField(default, *rest, **scope)})


def tile_count(faces: Sequence[Any]) -> int:
    """The faces of one tile count once."""
    tiles = [getattr(face, "tile", None) for face in faces]
    return tiles.count(None) + len(set(tiles) - {None})


def _official(name: str) -> Callable[["RuleFields"], tuple[int, ...]]:
    def numbers(rules: "RuleFields") -> tuple[int, ...]:
        number = for_preset(rules, FIELDS[name].defaults, FIELDS[name].default)
        return (number,) * len(checks.OFFICIAL_COUNTS)

    return numbers


def _default_nobles(rules: "RuleFields") -> tuple[int, ...]:
    spare, most = not variant_of(rules).marvel, tile_count(rules.noble_tiles)
    return tuple(min(players + spare, most) for players in checks.OFFICIAL_COUNTS)


def _most_nobles(rules: "RuleFields") -> int:
    return min(tile_count(rules.noble_tiles), core.MAX_NOBLES)


@dataclass(frozen=True, init=False, repr=False)
class RuleFields:
    target_points: int | tuple[int, ...] = _rule(
        15,
        ByPlayers(1, MAX_TARGET, _official("target_points")),
        "The prestige points that end the game, given like gems.",
        range(5, 36),
        not_in=_CITIES,
        defaults={"marvel": 16, "duel": 20},
    )
    gems: int | tuple[int, ...] = _rule(
        OFFICIAL_GEMS,
        ByPlayers(0, MAX_TOKENS, lambda rules: OFFICIAL_GEMS, growth=1),
        "The tokens of each colour: one number, three for 2, 3 and 4 players, or five for 2 to 6.",
        [(2, 3, 5), (3, 4, 6), (5, 6, 8), (6, 7, 9), 4, 7, 10],
        defaults={"duel": 4},
    )
    gold: int | tuple[int, ...] = _rule(
        5,
        ByPlayers(0, MAX_TOKENS, _official("gold")),
        "The gold tokens, given like gems.",
        [0, 1, 2, 3, 4, 6, 7, 10],
        defaults={"duel": 3},
    )
    token_limit: int = _rule(
        10,
        Whole(1, 6 * MAX_TOKENS),
        "The tokens that a player may keep.",
        [6, 7, 8, 9, 11, 12, 15, 20],
    )
    reserve_limit: int = _rule(
        3,
        Whole(0, core.MAX_RESERVES),
        "The reserved cards that a hand holds.",
        [0, 1, 2, 4, 5, 6],
    )
    take_two_stack: int = _rule(
        4,
        Whole(2, MAX_TOKENS + 1),
        "The stack that is needed to take two of a colour.",
        [2, 3, 5, 6, 7],
        not_in=_DUEL,
    )
    market_width: int = _rule(
        4,
        Whole(1, core.MAX_WIDTH),
        "The face-up cards in a tier.",
        [1, 2, 2, 3, 3, 5, 6],
        not_in=_DUEL,
    )
    noble_count: int | tuple[int, ...] | None = _rule(
        None,
        ByPlayers(0, core.MAX_NOBLES, _default_nobles, growth=1, most=_most_nobles),
        "The nobles dealt, given like gems. Officially it is one more than the players.",
        [0, 1, 2, (2, 3, 4), 10, (5, 6, 7), (4, 5, 6)],
        not_in=(*_CITIES, *_DUEL),
    )
    noble_points: int | None = _rule(
        None,
        Override(Whole(0, MAX_POINTS), lambda rules: [tile.points for tile in rules.noble_tiles]),
        "What every noble is worth. Officially each tile has its own points.",
        [0, 1, 2, 10, 8, 6, 5, 4],
        not_in=(*_CITIES, *_DUEL),
    )
    short_takes: bool | str = _rule(
        False,
        FlagOr(SCARCE),
        "Whether a player may take fewer colours than the bank offers. With `scarce`, only when "
        "it offers two.",
        [True],
        not_in=_DUEL,
        defaults={"marvel": SCARCE},
    )
    tie_break: str = _rule(
        "fewest_cards",
        Choice(TIE_BREAKS),
        "Who wins among those with equal points.",
        TIE_BREAKS,
        not_in=_DUEL,
    )
    finish_round: bool = _rule(
        True,
        Flag(),
        "Whether the round is played out once a player has the target.",
        [False],
        not_in=_DUEL,
    )
    max_rounds: int = _rule(200, Whole(1, MAX_ROUNDS), "The rounds after which a game is stopped.")
    gold_per_reserve: int = _rule(
        1,
        Whole(0, 2),
        "The gold that a reservation gives, as far as the bank has it.",
        [0, 2],
        not_in=_DUEL,
    )
    handicaps: tuple[Handicap, ...] = _rule((), BySeat(Handicap), "Head starts, by seat.")
    restrictions: tuple[Restriction, ...] = _rule(
        (), BySeat(Restriction), "What a seat may not do, by seat."
    )
    cards: tuple[Any, ...] = _rule(
        None,
        Components(
            CARDS,
            dict.fromkeys(_ORIENT, schemas.CARDS_BESIDE_ORIENT)
            | {"marvel": schemas.MARVEL_CARDS, "duel": schemas.DUEL_CARDS},
        ),
        "Your own deck: a DataFrame, a path or a list of cards.",
    )
    noble_tiles: tuple[Any, ...] = _rule(
        None,
        Components(NOBLES, {"extra-nobles": schemas.EXTRA_NOBLES, "marvel": schemas.LOCATIONS}),
        "Your own nobles, or Marvel's locations, given like cards.",
        not_in=(*_CITIES, *_DUEL),
    )
    preset: str = _rule(BASE, Preset(), "The game, which sets the defaults of the other rules.")
    colour_names: tuple[str, ...] = _rule(
        COLOURS,
        ColourNames(),
        "Your words for white, blue, green, red and black.",
        defaults={"marvel": MARVEL.names[:-1]},
    )
    gold_name: str = _rule(
        "gold", GoldName(), "Your word for gold.", defaults={"marvel": MARVEL.names[-1]}
    )

    city_count: int = _rule(3, Whole(1, 7), "The cities dealt.", [1, 2, 4, 5], only=_CITIES)
    city_tiles: tuple[City, ...] = _rule(
        None,
        Components(schemas.CITIES, {"cities-2017": schemas.CITIES_2017}),
        "Your own cities, a row for each face.",
        only=_CITIES,
    )
    posts: tuple[Post, ...] = _rule(
        None,
        Components(schemas.POSTS, {"trading-posts-2017": schemas.POSTS_2017}),
        "Your own trading posts.",
        only=_POSTS,
    )
    orient_width: int = _rule(
        2, Whole(1, 4), "The face-up Orient cards in a tier.", [1, 3], only=_ORIENT
    )
    double_card_counts: int = _rule(
        1,
        Whole(1, 2),
        "What a double card counts for towards nobles, cities and posts.",
        [1, 2],
        not_in=_DUEL,
        defaults={"orient-2017": 2},
    )
    copy_of_double: int = _rule(
        2,
        Whole(1, 2),
        "The bonuses of a copy card that is paired with a double card.",
        [1, 2],
        only=_ORIENT,
        defaults={"orient-2017": 1},
    )
    several_gold_cards: bool = _rule(
        True, Flag(), "Whether one purchase may use several gold cards.", [False], only=_ORIENT
    )
    orient_cards: tuple[OrientCard, ...] = _rule(
        None,
        Components(schemas.ORIENT_CARDS, {"orient-2017": schemas.ORIENT_CARDS_2017}),
        "Your own Orient cards.",
        only=_ORIENT,
    )
    refill_before_conquest: bool = _rule(
        False,
        Flag(),
        "Whether the market is refilled before a conquest.",
        [True],
        only=_STRONGHOLDS,
    )
    avengers_points: int = _rule(
        3, Whole(0, MAX_POINTS), "What the Avengers tile is worth.", [0, 2, 4, 5], only=_MARVEL
    )
    avengers_tags: int = _rule(
        3, Whole(1, 50), "The tags that first take the Avengers tile.", [2, 4, 5], only=_MARVEL
    )

    target_crowns: int = _rule(
        10, Whole(1, 100), "The crowns that win.", [7, 8, 9, 11, 12, 14], only=_DUEL
    )
    target_colour_points: int = _rule(
        10, Whole(1, 100), "The points in one colour that win.", [7, 8, 9, 11, 12, 14], only=_DUEL
    )
    pearls: int = _rule(2, Whole(0, MAX_TOKENS), "The pearl tokens.", [1, 3, 4], only=_DUEL)
    privileges: int = _rule(3, Whole(0, 7), "The privileges in the game.", [1, 2, 4, 5], only=_DUEL)
    second_player_privileges: int = _rule(
        1, Whole(0, 7), "The privileges that the second player starts with.", [0, 0, 2], only=_DUEL
    )
    market_widths: tuple[int, ...] | None = _rule(
        None,
        ByTier(Whole(1, core.MAX_WIDTH)),
        "The face-up cards in tiers 1, 2 and 3, in the place of one width for all.",
        [(4, 3, 2), (4, 4, 4), (3, 3, 3), (6, 5, 4)],
        defaults={"duel": (5, 4, 3)},
    )
    hoarding_claim: bool = _rule(
        False,
        Flag(),
        "Whether a player may claim the win from a rival who hoards the gold and the pearls.",
        [True],
        only=_DUEL,
    )
    royals: tuple[Royal, ...] = _rule(
        None,
        Components(schemas.ROYALS, {"counterfeiters": schemas.ALL_ROYALS}),
        "Your own royals.",
        only=_DUEL,
    )
    glass: int = _rule(
        4, Whole(0, MAX_TOKENS), "The glassware tokens.", [2, 3, 5], only=_COUNTERFEITERS
    )
    all_counterfeiters: bool = _rule(
        False,
        Flag(),
        "Whether the 17th counterfeiter, `buy_steal`, is in the deck.",
        [True],
        only=_COUNTERFEITERS,
    )
    counterfeiter_cards: tuple[Counterfeiter, ...] = _rule(
        None, Components(schemas.COUNTERFEITERS), "Your own counterfeiters.", only=_COUNTERFEITERS
    )

    power: str = _rule(
        "",
        PowerText(),
        "A power that every player has, such as `each turn: take 1 gem`.",
        not_in=_DUEL,
    )
    end_after_rounds: int | None = _rule(
        None,
        WholeOrNone(1, MAX_ROUNDS),
        "The round that ends the game if nobody has reached the target. The most points win.",
        [15, 25, 20],
        not_in=_DUEL,
    )

    def _changes(self) -> dict[str, Any]:
        """The preset unless it is the base game, and the fields that differ from its own."""
        kind: Any = type(self)
        changes = changed_fields(self, _unchanged(kind, self.preset))
        return changes if self.preset == BASE else {"preset": self.preset} | changes


@functools.cache
def _unchanged(kind: Any, preset: str) -> Any:
    return kind(preset=preset)


FIELDS: dict[str, RuleField] = {
    field.name: field.metadata["rule"] for field in dataclasses.fields(RuleFields)
}


def fields_of(domain: type[Domain]) -> tuple[str, ...]:
    return tuple(name for name, field in FIELDS.items() if isinstance(field.domain, domain))


def fields_for(rules: RuleFields) -> tuple[str, ...]:
    """Those that mean something in these rules' game."""
    return tuple(name for name, field in FIELDS.items() if field.applies_to(rules))


def schemas_of(rules: RuleFields) -> dict[str, Schema[Any]]:
    """For each field of this game's cards and tiles."""
    return {
        name: domain.schema_in(rules)
        for name in fields_for(rules)
        if isinstance(domain := FIELDS[name].domain, Components)
    }


def rule_named(name: object) -> str:
    return checks.one_of("rule", name, FIELDS)


def as_number(rules: RuleFields, name: str, players: int) -> int:
    """A rule at a table of so many players, as the engine takes it."""
    domain = FIELDS[name].domain
    assert isinstance(domain, Scalar)
    return domain.number(getattr(rules, name), rules, players)


def widths_of(rules: RuleFields) -> tuple[int, ...]:
    """The face-up cards in each tier, apart from Orient's."""
    return rules.market_widths or (rules.market_width,) * 3


def powers_of(rules: RuleFields) -> list[str]:
    """Of each card and noble, of each seat, and everybody's once for each seat that could play."""
    pieces = (*rules.cards, *rules.orient_cards, *rules.noble_tiles)
    everybody = [rules.power] * max(variant_of(rules).players)
    powers = [*map(power_of, pieces), *(one.power for one in rules.handicaps), *everybody]
    return list(filter(None, powers))


def at_each_table(rules: RuleFields, name: str) -> list[int]:
    """`as_number` for each number of players that the game takes."""
    return [as_number(rules, name, players) for players in variant_of(rules).players]
