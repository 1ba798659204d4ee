"""From what users give, such as a name or a function, to a bot in each seat."""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from splendor import _core as core
from splendor._pickles import public
from splendor.bots.base import Bot, options_of
from splendor.bots.builtin import FAMILIES
from splendor.bots.learned import ExpertBot
from splendor.bots.python import Chooser, PythonBot, python_bots
from splendor.bots.versions import noting_scratch
from splendor.errors import InvalidValueError
from splendor.games.spec import GameAdapter
from splendor.rules.seats import MAX_ROUNDS
from splendor.util import checks
from splendor.util.frozen import freeze
from splendor.util.words import listing, numbered, printable

BotLike = Bot | str | Chooser
SWITCH = r"(.{1,2000}) then (.{1,2000}) from round (\d{1,9})"


@public
@dataclass(frozen=True, init=False)
class Switch(Bot):
    """Plays as `first` before that `round`, and as `then` from it on. Either may be any bot.

    As text it is "greedy then strong from round 6".
    """

    first: Bot
    then: Bot
    round: int

    def __init__(self, first: BotLike, then: BotLike, round: int) -> None:
        bots = to_bots([first, then])
        round = checks.whole_number("round", round, 1, MAX_ROUNDS)
        freeze(self, {"first": bots[0], "then": bots[1], "round": round})
        freeze(self, {"_first_chunk": min(bot._first_chunk for bot in bots)})

    def _stages(self) -> dict[int, Bot]:
        earlier = {at: bot for at, bot in self.first._stages().items() if at < self.round}
        later = {max(at, self.round): bot for at, bot in self.then._stages().items()}
        return earlier | later

    def _told(self, word: Callable[[Bot], str]) -> str:
        first, *later = self._stages().items()
        return word(first[1]) + "".join(f" then {word(bot)} from round {at}" for at, bot in later)

    def __str__(self) -> str:
        return self._told(str)

    def _stored_name(self) -> str:
        return self._told(lambda bot: bot._stored_name())

    @property
    def version(self) -> str:
        return "+".join(bot.version for bot in self._stages().values())

    def _version_in(self, adapter: GameAdapter) -> str:
        return "+".join(bot._version_in(adapter) for bot in self._stages().values())

    def _native(self, adapter: GameAdapter) -> dict[str, Any]:
        following: dict[str, Any] = {}
        for first, bot in reversed(self._stages().items()):
            following = {"then": bot._native(adapter) | following, "until": first}
        return dict(following["then"])

    def _effort(self) -> int:
        return max(self.first._effort(), self.then._effort())

    def _is_slow(self) -> bool:
        return self.first._is_slow() or self.then._is_slow()

    def _prepare_for(self, adapter: GameAdapter) -> None:
        for bot in self._stages().values():
            bot._prepare_for(adapter)


def _option_value(text: str) -> object:
    for convert in (int, float):
        try:
            return convert(text)
        except ValueError:
            continue
    return text


def _from_text(text: str) -> Bot:
    if parts := re.fullmatch(SWITCH, text):
        return Switch(parts[1], parts[2], int(parts[3]))
    family, _, settings = text.partition(":")
    kind = FAMILIES[checks.one_of("bot", family, FAMILIES)]
    known = [option.name for option in options_of(kind)]
    options: dict[str, object] = {}
    separator = r",(?=\s*\w+\s*=)" if "weights=" in settings else ","  # a path may hold commas
    for setting in filter(str.strip, re.split(separator, settings)):
        if not known:
            raise InvalidValueError(f"the bot {kind._family} has no options, so not {setting!r}")
        name, equals, value = setting.partition("=")
        name = checks.one_of(f"option of {kind._family}", name, known)
        if not equals or name in options:
            raise InvalidValueError(f"give the option {name} once, as {name}=value, in {text!r}")
        options[name] = value.strip() if name == "weights" else _option_value(value)
    return kind(**options)


def to_bot(value: object) -> Bot:
    if isinstance(value, Bot):
        if type(value)._native is Bot._native:
            raise InvalidValueError("a bot of your own is a function, or a PythonBot made from one")
        return value
    if isinstance(value, str):
        return _from_text(value)
    if callable(value) and not isinstance(value, type):
        return PythonBot(value)
    raise InvalidValueError(
        f"a bot is a name ({listing(FAMILIES)}), a Bot such as HeuristicBot() or a "
        f"function, not {checks.show(value)}"
    )


def to_expert(name: str, value: object) -> ExpertBot:
    bot = to_bot(value)
    if not isinstance(bot, ExpertBot):
        raise InvalidValueError(f"{name} must be an expert, as in 'expert:budget=100', not {bot}")
    return bot


def _file_labels(bots: Sequence[PythonBot]) -> list[str]:
    """FILE:NAME, with as few folders as tell the files apart; nothing if they are not apart."""
    paths = [path.parts for bot in bots if (path := bot._source())]
    if len(paths) < len(bots) or len(set(paths)) == 1:
        return [""] * len(bots)
    depth = next(n for n in itertools.count(1) if len({p[-n:] for p in paths}) == len(set(paths)))
    files = [printable("/".join(path[-depth:])) for path in paths]
    return numbered(f"{file}:{bot.name}" for file, bot in zip(files, bots, strict=True))


def to_bots(values: Iterable[object]) -> list[Bot]:
    """Different functions of one name get a number each, and show their files if those differ."""
    bots = list(map(to_bot, values))
    own: list[PythonBot] = []
    for bot in bots:
        if isinstance(bot, PythonBot) and bot not in own:
            own.append(bot)
    renamed = []
    for bot, name in zip(own, numbered(bot.name for bot in own), strict=True):
        namesakes = [other for other in own if other.name == bot.name]
        label = _file_labels(namesakes)[namesakes.index(bot)] if namesakes[1:] else bot._label
        renamed.append(bot._with(name=name, _label=label))
    return [renamed[own.index(bot)] if isinstance(bot, PythonBot) else bot for bot in bots]


def to_seats(value: object, players: int) -> tuple[Bot, ...]:
    """One bot for all the seats, or a list with one for each."""
    if not checks.is_collection(value):
        return (to_bot(value),) * players
    bots = tuple(to_bots(checks.one_or_several("bots", value)))
    if len(bots) != players:
        raise InvalidValueError(
            f"{players} players need one bot for all or a list of {players}, not of {len(bots)}"
        )
    return bots


@contextlib.contextmanager
def resumable(bots: Iterable[Bot]) -> Iterator[None]:
    """Around play into a folder, so that bots keep their versions whatever they note meanwhile."""
    functions = {id(bot.choose): bot.choose for bot in python_bots(bots)}
    with contextlib.ExitStack() as stack:
        for choose in functions.values():
            stack.enter_context(noting_scratch(choose))
        yield


def lineup(adapter: GameAdapter, bots: Sequence[Bot], cancelled: core.Flag) -> core.Lineup:
    return core.Lineup(adapter.spec.engine, [bot._native(adapter) for bot in bots], cancelled)
