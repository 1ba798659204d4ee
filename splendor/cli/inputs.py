"""From flags to rules, bots, positions and a cluster."""

import contextlib
import functools
import hashlib
import logging
import pkgutil
import re
import runpy
import shlex
import sys
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import splendor
from splendor.bots.base import Bot
from splendor.bots.python import PythonBot
from splendor.bots.seating import SWITCH, Switch, to_bot
from splendor.cli.options import RULE_FILES, RULE_FLAGS, Flags
from splendor.decks.components import refuse_repeats
from splendor.errors import BotError, InvalidValueError, WorkerError, missing_extra
from splendor.play.playing import raised
from splendor.rules import files as rule_files
from splendor.rules.domains import BySeat, Whole
from splendor.rules.fields import FIELDS, fields_of, rule_named
from splendor.rules.presets import BASE
from splendor.rules.rules import Rules
from splendor.rules.seats import Restriction
from splendor.util import checks, files
from splendor.util.words import decoded, listing

if TYPE_CHECKING:
    from splendor.play.game import View

_PAIR = "([^=]+)=([^=,]+)"  # a heading of yours may hold commas
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
_NEIGHBOURS: dict[str, set[str]] = {}  # by a bot's folder, the modules that came from it
_CONNECTING_SECONDS = 10
_CLOSING_SECONDS = 3


def given(flags: Flags, *names: str) -> list[str]:
    return [name for name in names if flags[name] not in (None, (), [])]


def rule_value(text: str) -> object:
    """As in TOML, but text needs no quotation marks and a list no brackets."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    for written in (text, f"[{text}]")[: 1 + ("," in text)]:
        with contextlib.suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {written}")["value"]
    return text


def rule_path(setting: str) -> list[str]:
    """The rule that a setting changes, and then the parts of it."""
    path = setting.partition("=")[0]
    rule, *parts = (part.strip().replace("-", "_") for part in path.split("."))
    return [rule_named(rule), *parts]


def _deck_spec(data: dict[str, Any], rule: str) -> dict[str, Any]:
    """The cards or nobles so far, in the form that takes further parts."""
    if not isinstance(data.get(rule), dict):
        data[rule] = {"from": data.get(rule)}
    spec: dict[str, Any] = data[rule]
    return spec


def _apply(data: dict[str, Any], setting: str, seats: int) -> None:
    if not (text := setting.partition("=")[2].strip()):
        raise InvalidValueError(f"--set takes RULE=VALUE, as in target_points=21, not {setting!r}")
    path = rule_path(setting)
    rule, *parts = path
    if parts and rule in rule_files.COMPONENTS:
        _deck_spec(data, rule)
    if parts and rule in fields_of(BySeat) and parts[0] in map(str, range(seats, 10)):
        raise InvalidValueError(
            f"--set {setting} is for an empty seat: seats count from 0, so the last is {seats - 1}"
        )
    # Commas part the thousands only where no list could be meant.
    if isinstance(FIELDS[rule].domain, Whole) and re.fullmatch("[1-9][0-9]{,2},[0-9]{3}", text):
        text = text.replace(",", "")
    for name in path[:-1]:
        data = data.setdefault(name, {})
        if not isinstance(data, dict):
            raise InvalidValueError(f"--set {setting}: {name} has no parts; give its whole value")
    data[path[-1]] = rule_value(text)


def _refuse_overruling(flags: Flags) -> None:
    """A setting may change what a rule file says, but may not undo another flag."""
    earlier = {
        f"--{flag.replace('_', '-')}": RULE_FILES[flag] for flag in given(flags, *RULE_FILES)
    }
    paths: dict[str, Sequence[str]] = earlier | {"--preset": ("preset",) * bool(flags["preset"])}
    for setting in flags["set"]:
        path = [part.lower() for part in rule_path(setting)]
        for other, undone in paths.items():
            if list(undone[: len(path)]) == path and other != f"--set {setting}":
                raise InvalidValueError(f"--set {setting} would undo {other}; give one of them")
        paths[f"--set {setting}"] = path


def _is_sheet(file: str) -> bool:
    return Path(file).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".json")


def _reading(flags: Flags) -> dict[str, Any]:
    """How every file is to be read."""
    pairs = []
    for text in flags["names"]:
        if not re.fullmatch(f"{_PAIR}(,{_PAIR})*,?", text):
            raise InvalidValueError(f"--names takes YOURS=OURS, as in Feuer=red, not {text!r}")
        pairs += [(yours.strip(", "), ours.strip()) for yours, ours in re.findall(_PAIR, text)]
    refuse_repeats("in --names, the word", [yours for yours, _ in set(pairs)])
    return {"names": dict(pairs), "encoding": flags["encoding"]}


def _rules_in(file: str, flags: Flags) -> Rules:
    """From a file of rules, or of cards, on top of any --preset."""
    if _is_sheet(file):
        return Rules(preset=flags["preset"] or BASE, cards={"from": file, **_reading(flags)})
    return rule_files.load(Rules, checks.file_path("path", file), _reading(flags), flags["preset"])


def house_rules(flags: Flags) -> Rules:
    """The preset, then the file, then the cards and nobles, then each setting."""
    if flags["rules"] is not None and _is_sheet(flags["rules"]):
        raise InvalidValueError(f"--rules takes a TOML file; for {flags['rules']}, use --cards")
    _refuse_overruling(flags)
    data = {} if flags["rules"] is None else rule_files.as_fields(_rules_in(flags["rules"], flags))
    data |= {} if flags["preset"] is None else {"preset": flags["preset"]}
    for flag in given(flags, *RULE_FILES):
        rule, part = RULE_FILES[flag]
        _deck_spec(data, rule)[part] = list(flags[flag])
    seats = max(checks.player_counts(flags.get("players") or checks.PLAYER_COUNTS))
    for setting in flags["set"]:
        _apply(data, setting, seats)
    return Rules(**rule_files.to_fields(data, Path(), _reading(flags)))


def _settings_in(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InvalidValueError(f"cannot read {text!r}: {error}") from None


def _rules_named(text: str, flags: Flags, *, takes_settings: bool = True) -> Rules:
    """From a file of rules or cards, the name of a preset, or settings such as "gold=3 gems=5"."""
    if "=" in text and not Path(text).exists():
        if not takes_settings:
            raise InvalidValueError(f"there is no file {text}; for a rule, write --set {text}")
        blank = dict.fromkeys(("rules", *RULE_FILES))
        return house_rules({**flags, **blank, "set": _settings_in(text)})
    if Path(text).is_file() or any(mark in text for mark in "./\\"):
        return _rules_in(text, flags)
    return splendor.preset(text)


def compared(flags: Flags, sources: Sequence[str]) -> tuple[dict[str, Rules], Rules]:
    """The variants, and their base: a preset that they change, or else the base game."""
    found = {file: _rules_named(file, flags, takes_settings=False) for file in sources}
    found |= {text: _rules_named(text, flags) for text in flags["variant"]}
    changes = given(flags, *RULE_FLAGS)
    if changes and (changes != ["preset"] or not found):
        named = [flags["rules"], *(file for flag in RULE_FILES for file in flags[flag])]
        names = [flags["preset"], *(Path(file).name for file in named if file), *flags["set"]]
        name, rules = ", ".join(filter(None, names)), house_rules(flags)
        found[name if found.get(name, rules) == rules else f"{name} #2"] = rules
    if flags["base"] is not None:
        return found, _rules_named(flags["base"], flags)
    games = {splendor.preset(rules.preset) for rules in found.values()}
    is_changed = len(games) == 1 and set(found.values()) != games
    return found, games.pop() if is_changed else Rules()


def restrictions(flags: Flags) -> dict[str, Restriction]:
    """From --restrict."""
    found = {}
    for text in flags["restrict"]:
        words = [one if "=" in one else f"{one}=true" for one in _settings_in(text)]
        settings = [one for one in flags["set"] if not one.lower().startswith("restrictions")]
        settings += [f"restrictions.0.{one}" for one in words]
        found[text] = house_rules({**flags, "set": settings}).restrictions[0]
    return found


def refuse_beside(source: str, flags: Flags, *names: str) -> None:
    if extra := given(flags, *names, *RULE_FLAGS, "names"):
        flag = extra[0].replace("_", "-")
        raise InvalidValueError(f"{source} says how it was played, so --{flag} does not apply")


def position_in(file: str, flags: Flags) -> "View":
    """From a typed position, or from the end of a record."""
    if Path(file).suffix.lower() == ".json":
        refuse_beside(file, flags)
        game = splendor.Game.load(file, encoding=flags["encoding"])
        return game.view(game.seat)
    path, has_rules = checks.file_path("the position", file), given(flags, *RULE_FLAGS)
    rules = house_rules(flags) if has_rules else None
    view = splendor.position(path, rules=rules, encoding=flags["encoding"])
    if flags["set"]:  # only now is it known which seats are empty
        house_rules({**flags, "players": len(view.players)})
    return view


@contextlib.contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """A file imports its own neighbours, even if those of another bot have the same names."""
    for other, names in _NEIGHBOURS.items():
        if other != str(folder):
            while names:
                sys.modules.pop(names.pop(), None)
    earlier = [at for at, entry in enumerate(sys.path) if entry in _NEIGHBOURS]
    sys.path.insert(min(earlier, default=len(sys.path)), str(folder))
    loaded, beside = set(sys.modules), {one.name for one in pkgutil.iter_modules([str(folder)])}
    beside -= loaded
    yield
    own = {name for name in set(sys.modules) - loaded if name.partition(".")[0] in beside}
    _NEIGHBOURS.setdefault(str(folder), set()).update(own)


@functools.cache
def _run_file(path: Path, resolved: Path, content: bytes) -> dict[str, Any]:
    try:
        with bots_speaking(), _beside(resolved.parent):
            return runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:
        raise BotError(f"{path} {raised(error)}") from error


def bots_speaking() -> contextlib.AbstractContextManager[object]:
    """What a user's bot prints must not get into the results."""
    return contextlib.redirect_stdout(sys.stderr)


def bot_named(text: str) -> Bot:
    """A native bot, or FILE.py:FUNCTION, whose version follows the whole file."""
    if parts := re.fullmatch(SWITCH, text):
        return Switch(bot_named(parts[1]), bot_named(parts[2]), int(parts[3]))
    file, _, name = (text, "", "") if text.endswith(".py") else text.rpartition(":")
    if not file.endswith(".py"):
        return to_bot(text)
    path = checks.file_path("a bot's file", file)
    name = decoded(name)
    content = files.read_bytes(path)
    names = _run_file(path, path.resolve(), content)
    if isinstance(names.get(name), Bot):
        return to_bot(names[name])
    if not callable(names.get(name)):
        own = [key for key, value in names.items() if getattr(value, "__module__", "") == path.stem]
        raise InvalidValueError(
            f"write the bot as {file}:FUNCTION; the file has {listing(own, 'and')}"
        )
    version = f"file-{hashlib.sha256(content).hexdigest()[:8]}"
    return PythonBot(names[name], name=name, version=version)._with(_file=str(path))


def bots_named(texts: str | Sequence[str] | None) -> Any:
    """One bot, a list of several, or None for the default."""
    bots = list(map(bot_named, [texts] if isinstance(texts, str) else texts or ()))
    return bots[0] if len(bots) == 1 else bots or None


def bots_in(texts: Sequence[str]) -> list[Bot]:
    """Bots parted by commas. A comma before `name=` belongs to a bot's own options."""
    return [bot_named(one.strip()) for text in texts for one in re.split(r",(?!\s*\w+\s*=)", text)]


def table_size(flags: Flags, others: int = 0) -> int:
    """By default there is a seat for each bot that is named, and for the `others`."""
    players = flags["players"]
    return checks.player_count(max(2, len(flags["bot"]) + others) if players is None else players)


def metrics(flags: Flags, sides: Sequence[Rules]) -> dict[str, Any] | None:
    """The user's own. A wrong --metric is refused here, before any game."""
    from splendor.studies.comparison import by_seat, shared_metrics

    own = {}
    for text in dict.fromkeys(flags["measure"]):
        if ".py:" not in text or not isinstance(function := bot_named(text), PythonBot):
            raise InvalidValueError(f"--measure takes FILE.py:FUNCTION, not {text}")
        if function.name in own:
            raise InvalidValueError(f"two of --measure are called {function.name}; rename one")
        own[function.name] = function.choose
    if flags.get("metric") not in (None, *own):
        most = max(checks.player_counts(flags["players"]))
        checks.one_of(
            "metric",
            flags["metric"],
            [
                *shared_metrics(sides, most),
                *own,
                *(by_seat(name, seat) for name in own for seat in range(most)),
            ],
        )
    return own or None


def folder(flags: Flags) -> str | None:
    out: str | None = flags["out"]
    if out is not None and Path(out).suffix.lower() in (".csv", ".json", ".html", ".png", ".xlsx"):
        raise InvalidValueError(
            f"--out is a folder for resuming, so not {out}; for a file, use --plot, or --format "
            "csv with > FILE"
        )
    return out


@contextlib.contextmanager
def _connected(address: str) -> Iterator[Any]:
    if not address.strip():  # Dask would start a cluster of its own
        raise InvalidValueError("--scheduler needs an address, such as tcp://host:8786")
    try:
        from distributed import Client
    except ImportError as error:
        raise missing_extra("--scheduler needs Dask", "dask", error) from error
    for logger in ("distributed", "distributed.client"):  # each has a level of its own
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call, unused-ignore]
    except (OSError, ValueError, RuntimeError) as error:
        raise WorkerError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        yield client
    finally:
        with contextlib.suppress(OSError):  # a lost scheduler must not hide the result or the cause
            client.close(timeout=_CLOSING_SECONDS)  # type: ignore[no-untyped-call, unused-ignore]


@contextlib.contextmanager
def playing(flags: Flags) -> Iterator[dict[str, Any]]:
    """The arguments that say how games are run, while bots' printing goes to stderr."""
    options = {name: flags[name] for name in ("seed", "workers", "progress")}
    with contextlib.ExitStack() as stack:
        stack.enter_context(bots_speaking())
        if flags.get("scheduler") is not None:
            options["executor"] = stack.enter_context(_connected(flags["scheduler"]))
        yield options
