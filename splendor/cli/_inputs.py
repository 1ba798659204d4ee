"""From the shared flags to rules, bots and an executor."""

import contextlib
import functools
import hashlib
import logging
import re
import runpy
import sys
import tomllib
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from splendor import _checks, _files, _rule_files
from splendor._extras import missing_extra
from splendor._playing import raised
from splendor._words import listing
from splendor.bots import Bot, PythonBot, to_bot
from splendor.components import refuse_repeats
from splendor.errors import BotError, FileFormatError, InvalidValueError, WorkerError
from splendor.game import Game
from splendor.rules import Rules, rule_named

Flags = Mapping[str, Any]

RULE_FLAGS = ("rules", "cards", "nobles", "set")
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
_CONNECTING_SECONDS = 10


def _value(text: str) -> object:
    """As in TOML, but text needs no quotation marks and a list no brackets."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch("[0-9]{1,3}(,[0-9]{3})+", text):
        return int(text.replace(",", ""))
    for written in (text, f"[{text}]")[: 1 + ("," in text)]:
        with contextlib.suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {written}")["value"]
    return text


def _apply(data: dict[str, Any], setting: str) -> None:
    path, equals, text = setting.partition("=")
    if not equals or not text.strip():
        raise InvalidValueError(f"--set takes RULE=VALUE, as in target_points=21, not {setting!r}")
    rule, *inner = (part.strip().replace("-", "_") for part in path.split("."))
    *parents, last = rule_named(rule), *inner
    for name in parents:
        data = data.setdefault(name, {})
        if not isinstance(data, dict):
            raise InvalidValueError(f"--set {setting}: {name} has no parts; give its whole value")
    data[last] = _value(text.strip())


def given(flags: Flags, *names: str) -> list[str]:
    return [name for name in names if flags[name] not in (None, ())]


def is_sheet(file: str) -> bool:
    return Path(file).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls")


def _warn_of_empty_seats(flags: Flags) -> None:
    counts = flags["players"] or max(2, len(flags.get("bot", ())))
    for setting in flags["set"]:
        seat = re.match(r"\w+\.([0-9])\.", setting)
        if seat and int(seat[1]) >= max(_checks.one_or_several("players", counts)):
            warnings.warn(f"{setting} is for an empty seat; seats count from 0", stacklevel=1)


def house_rules(flags: Flags) -> Rules:
    """The file, then the cards and nobles, then each setting."""
    if flags["rules"] is not None and is_sheet(flags["rules"]):
        raise InvalidValueError(f"--rules takes a TOML file; for {flags['rules']}, use --cards")
    refuse_repeats("--set", [setting.partition("=")[0].strip().lower() for setting in flags["set"]])
    _warn_of_empty_seats(flags)
    data = {} if flags["rules"] is None else _rule_files.changes(Rules.load(flags["rules"]))
    for flag, rule in (("cards", "cards"), ("nobles", "noble_tiles")):
        if flags[flag] is not None:
            data[rule] = flags[flag]
    for setting in flags["set"]:
        _apply(data, setting)
    return _rule_files.from_data(data, folder=Path())


def house_rules_name(flags: Flags) -> str:
    files = [Path(flags[name]).name for name in ("rules", "cards", "nobles") if flags[name]]
    return ", ".join([*files, *flags["set"]])


@functools.cache
def _run_file(path: Path, content: bytes) -> dict[str, Any]:
    sys.path.append(str(path.resolve().parent))  # so that it can import its neighbours
    try:
        with bots_speaking():
            return runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:
        raise BotError(f"{path} {raised(error)}") from error


def bots_speaking() -> contextlib.AbstractContextManager[object]:
    """What a user's bot prints must not get into the results."""
    return contextlib.redirect_stdout(sys.stderr)


def bot_named(text: str) -> Bot:
    """A native bot, or FILE.py:FUNCTION, whose version follows the whole file."""
    file, _, name = (text, "", "") if text.endswith(".py") else text.rpartition(":")
    if not file.endswith(".py"):
        return to_bot(text)
    path = _checks.file_path("a bot's file", file)
    content = _files.read_bytes(path)
    names = _run_file(path, content)
    if isinstance(names.get(name), Bot):
        return to_bot(names[name])
    if not callable(names.get(name)):
        own = [key for key, value in names.items() if getattr(value, "__module__", "") == path.stem]
        raise InvalidValueError(
            f"write the bot as {file}:FUNCTION; the file has {listing(own, 'and')}"
        )
    version = f"file-{hashlib.sha256(content).hexdigest()[:8]}"
    return PythonBot(names[name], name=name, version=version)


def seated(flags: Flags) -> tuple[int, Bot | list[Bot]]:
    """The number of players, and one bot for all or one for each."""
    bots = [bot_named(text) for text in flags["bot"] or ["heuristic"]]
    players = max(2, len(bots)) if flags["players"] is None else flags["players"]
    return _checks.player_count(players), bots[0] if len(bots) == 1 else bots


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[Any]:
    if not address.strip():  # Dask would start a cluster of its own
        raise InvalidValueError("--scheduler needs an address, such as tcp://host:8786")
    try:
        from distributed import Client
    except ImportError as error:
        raise missing_extra("--scheduler needs Dask", "dask", error) from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call, unused-ignore]
    except (OSError, ValueError, RuntimeError) as error:
        raise WorkerError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():  # type: ignore[no-untyped-call, unused-ignore]
            print(f"splendor: waiting for a worker to join {address}", file=sys.stderr)
        yield client


@contextlib.contextmanager
def playing(flags: Flags) -> Iterator[dict[str, Any]]:
    """The arguments that `simulate` and the studies share."""
    options = {name: flags[name] for name in ("seed", "workers", "progress")}
    options["rules"] = house_rules(flags)
    with contextlib.ExitStack() as stack:
        stack.enter_context(bots_speaking())
        if flags["scheduler"] is not None:
            options["executor"] = stack.enter_context(_cluster(flags["scheduler"]))
        yield options


def folder(flags: Flags) -> str | None:
    out: str | None = flags["out"]
    if out is not None and Path(out).suffix.lower() in (".csv", ".json", ".html", ".png", ".xlsx"):
        raise InvalidValueError(
            f"--out is a folder for resuming, so not {out}; for a file, use --plot, or --format "
            "csv with > FILE"
        )
    return out


def record_to_write(file: str, game: Game) -> Path:
    """A file may be replaced only by a record of the same deal."""
    path = _checks.file_path("the file to save", file)
    _files.require_writable(path)
    if path.exists():
        with contextlib.suppress(FileFormatError):
            if Game.load(path)._deal() == game._deal():
                return path
        raise InvalidValueError(f"{path} exists and holds something else; choose another name")
    return path
