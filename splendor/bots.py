"""The players: native bots, and users' own."""

import dataclasses
import functools
import hashlib
import math
import random
import re
import types
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from splendor import _checks, _files
from splendor._engine_loader import core
from splendor._tastes import HABITS, STYLES, Tweaks, rival_plans, tuned_plan
from splendor._words import listing
from splendor.errors import InvalidValueError
from splendor.moves import Move
from splendor.seat_rules import freeze

if TYPE_CHECKING:
    from splendor._networks import Weights
    from splendor.rules import Rules
    from splendor.view import View

__all__ = ["Bot", "ExpertBot", "GreedyBot", "HeuristicBot", "PythonBot", "RandomBot", "SearchBot"]

Chooser = Callable[["View", list[Move], random.Random], Move | str]

_RANDOM, _GREEDY, _HEURISTIC, _SEARCH, _EXPERT, _EXTERNAL = range(6)  # BotKind, in bots/base.pxd
# A search leaves its style's move only for a gain of a point, or it would wash the style out.
_STYLE_LOYALTY = 16
EXTERNAL_SEAT = {"kind": _EXTERNAL}


@dataclass(frozen=True)
class Bot:
    """The base of the bots below. `str(bot)` names one, with its options.

    A bot's `version` changes whenever its play does.
    """

    _family: ClassVar[str]
    _version: ClassVar[str] = "1"

    @property
    def version(self) -> str:
        return self._version

    def __str__(self) -> str:
        options = [
            f"{option.name}={getattr(self, option.name)}"
            for option in _options(type(self))
            if getattr(self, option.name) != option.default
        ]
        return f"{self._family}:{','.join(options)}" if options else self._family

    def _native(self, players: int) -> dict[str, Any]:
        """The fields that `core.Lineup` takes."""
        raise InvalidValueError("a bot of your own is a function, or a PythonBot made from one")

    def _effort(self) -> int:
        """Roughly, the playouts behind one decision."""
        return 0

    def _is_slow(self) -> bool:
        """Whether a game takes milliseconds or more."""
        return self._effort() > 0

    def _prepare_for(self, rules: "Rules", players: int) -> None:
        """Refuse, or warn of, a game that this bot is not made for."""


def _options(kind: type[Bot]) -> list[dataclasses.Field[Any]]:
    return [option for option in dataclasses.fields(kind) if option.init]


@dataclass(frozen=True)
class RandomBot(Bot):
    """Uniform over the legal moves."""

    _family = "random"

    def _native(self, players: int) -> dict[str, Any]:
        return {"kind": _RANDOM}


@dataclass(frozen=True)
class GreedyBot(Bot):
    """Buys an affordable card with the most points; else takes; else reserves."""

    _family = "greedy"

    def _native(self, players: int) -> dict[str, Any]:
        return {"kind": _GREEDY}


@dataclass(frozen=True, kw_only=True)
class _Planner(Bot):
    style: str = "balanced"
    noise: float = 0.0

    def __post_init__(self) -> None:
        style = _checks.one_of("style", self.style, STYLES)
        freeze(self, {"style": style, "noise": _checks.number("noise", self.noise, 0, 1)})

    def _tweaks(self) -> Tweaks:
        return STYLES[self.style]

    def _native(self, players: int) -> dict[str, Any]:
        plan = tuned_plan(players, self._tweaks())
        return {"kind": _HEURISTIC, "plan": plan, "noise": round(self.noise * 2**16)}


@dataclass(frozen=True, kw_only=True)
class HeuristicBot(_Planner):
    """Plans without search.

    `style` is "balanced", "engine", "rusher", "nobles", "specialist" or "denier". `noise` is the
    chance of a random action in the place of its own. `habit` is one of the quirks by which
    `usual_advice` follows or ignores a piece of advice.
    """

    _family = "heuristic"

    habit: str = "none"

    def __post_init__(self) -> None:
        super().__post_init__()
        freeze(self, {"habit": _checks.one_of("habit", self.habit, HABITS)})

    def _tweaks(self) -> Tweaks:
        return super()._tweaks() + HABITS[self.habit]


@dataclass(frozen=True, kw_only=True)
class SearchBot(_Planner):
    """Looks ahead with playouts of the heuristic, at most `budget` of them for each turn.

    `style` and `noise` are as for `HeuristicBot`.
    """

    _family = "search"

    budget: int = 200

    def __post_init__(self) -> None:
        super().__post_init__()
        freeze(self, {"budget": _checks.whole_number("budget", self.budget, 1, 10**8)})

    def _native(self, players: int) -> dict[str, Any]:
        return super()._native(players) | {
            "kind": _SEARCH,
            "budget": self.budget,
            "rival_plans": rival_plans(players),
            "loyalty": 0 if self.style == "balanced" else _STYLE_LOYALTY,
        }

    def _effort(self) -> int:
        return self.budget


def expert_fields(network: core.Network, budget: int, players: int) -> dict[str, Any]:
    """The plan is for breaking a deadlock."""
    plan = tuned_plan(players, STYLES["balanced"])
    return {"kind": _EXPERT, "network": network, "budget": budget, "plan": plan}


@dataclass(frozen=True, kw_only=True)
class ExpertBot(Bot):
    """Searches with a learned evaluation, about `budget` positions at most for each turn.

    A position of three or four seats takes longer, so it counts as 1.5 or 2.
    `weights` is a file from `train_expert`, in the place of the shipped one. It is read at once,
    and travels with the bot.
    """

    _family = "expert"

    budget: int = 4000
    weights: _checks.PathLike | None = None
    _file: bytes = field(default=b"", init=False, repr=False)

    def __post_init__(self) -> None:
        budget = _checks.whole_number("budget", self.budget, 1, core.MAX_EXPERT_BUDGET)
        freeze(self, {"budget": budget})
        if self.weights is not None:
            path = _checks.file_path("weights", self.weights)
            freeze(self, {"weights": str(path), "_file": _files.read_bytes(path)})
            self._loaded()

    @property
    def version(self) -> str:
        return f"{self._version}-{self._loaded().digest}"

    def _loaded(self) -> "Weights":
        from splendor import _networks

        if self.weights is None:
            return _networks.shipped()
        return _networks.parse(self._file, str(self.weights))

    def _native(self, players: int) -> dict[str, Any]:
        evaluations = math.ceil(2 * self.budget / players)
        return expert_fields(self._loaded().for_players(players).native, evaluations, players)

    def _effort(self) -> int:
        return 1 + self.budget // 10

    def _prepare_for(self, rules: "Rules", players: int) -> None:
        from splendor._coverage import warn_outside

        warn_outside(self._loaded().for_players(players).coverage, rules, players, str(self))


def _outline(code: object) -> object:
    """A function's instructions and constants, without its file and line numbers."""
    if isinstance(code, types.CodeType):
        return code.co_code, code.co_names, [_outline(item) for item in code.co_consts]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else code


def _code_version(choose: Any) -> str:
    while isinstance(choose, functools.partial):
        choose = choose.func
    code = getattr(choose, "__code__", None) or getattr(choose.__call__, "__code__", None)
    return "code-" + hashlib.sha256(repr(_outline(code)).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class PythonBot(Bot):
    """A function `choose(view, moves, rng)` that returns a move, with a name and a version.

    A bare function works as a bot too. A stored run resumes only with the same name and version.
    They default to the function's name and a digest of its own code, which does not cover what
    it calls or reads; if that changes, give a version of your own.
    """

    choose: Chooser
    name: str = field(default="", kw_only=True)
    version: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        if not callable(self.choose):
            raise InvalidValueError(f"a bot must be callable, not {_checks.show(self.choose)}")
        name = str(self.name or getattr(self.choose, "__name__", type(self.choose).__name__))
        if name.partition(":")[0].strip().lower() in FAMILIES:
            name = f"my {name}"  # or results and folders would take it for the native bot
        freeze(self, {"name": name, "version": str(self.version) or _code_version(self.choose)})

    def __str__(self) -> str:
        return self.name

    def _native(self, players: int) -> dict[str, Any]:
        return EXTERNAL_SEAT

    def _is_slow(self) -> bool:
        return True


BotLike = Bot | str | Chooser

FAMILIES: dict[str, type[Bot]] = {
    kind._family: kind for kind in (RandomBot, GreedyBot, HeuristicBot, SearchBot, ExpertBot)
}


def _option_value(text: str) -> object:
    for convert in (int, float):
        try:
            return convert(text)
        except ValueError:
            continue
    return text


def _from_text(text: str) -> Bot:
    family, _, settings = text.partition(":")
    kind = FAMILIES[_checks.one_of("bot", family, FAMILIES)]
    known = [option.name for option in _options(kind)]
    options: dict[str, object] = {}
    separator = r",(?=\s*\w+\s*=)" if "weights=" in settings else ","  # a path may hold commas
    for setting in filter(str.strip, re.split(separator, settings)):
        if not known:
            raise InvalidValueError(f"the bot {kind._family} has no options, so not {setting!r}")
        name, equals, value = setting.partition("=")
        name = _checks.one_of(f"option of {kind._family}", name, known)
        if not equals or name in options:
            raise InvalidValueError(f"give the option {name} once, as {name}=value, in {text!r}")
        options[name] = value.strip() if name == "weights" else _option_value(value)
    return kind(**options)


def to_bot(value: object) -> Bot:
    if isinstance(value, Bot):
        if type(value)._native is Bot._native:
            value._native(2)  # refuses the bare base class
        return value
    if isinstance(value, str):
        return _from_text(value)
    if callable(value) and not isinstance(value, type):
        return PythonBot(value)
    raise InvalidValueError(
        f"a bot is a name ({listing(FAMILIES)}), a Bot such as HeuristicBot() or a "
        f"function, not {_checks.show(value)}"
    )


def to_expert(name: str, value: object) -> ExpertBot:
    bot = to_bot(value)
    if not isinstance(bot, ExpertBot):
        raise InvalidValueError(f"{name} must be an expert, as in 'expert:budget=100', not {bot}")
    return bot


def to_bots(values: Iterable[object]) -> list[Bot]:
    """Different functions of one name, such as two lambdas, get a number each."""
    bots, named = [], dict[str, PythonBot]()
    for bot in map(to_bot, values):
        if isinstance(bot, PythonBot):
            name, copy = bot.name, 1
            while named.setdefault(name, bot) != bot:
                copy += 1
                name = f"{bot.name} #{copy}"
            bot = dataclasses.replace(bot, name=name)
        bots.append(bot)
    return bots


def to_seats(value: object, players: int) -> tuple[Bot, ...]:
    """One bot for all the seats, or a list with one for each."""
    if not _checks.is_collection(value):
        return (to_bot(value),) * players
    bots = tuple(to_bots(_checks.one_or_several("bots", value)))
    if len(bots) != players:
        raise InvalidValueError(
            f"{players} players need one bot for all or a list of {players}, not of {len(bots)}"
        )
    return bots


def lineup(bots: Sequence[Bot], cancelled: core.Flag) -> core.Lineup:
    return core.Lineup([bot._native(len(bots)) for bot in bots], cancelled)
