"""From the shared flags to rules, bots and an executor."""

import contextlib
import functools
import logging
import runpy
import sys
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from splendor import _checks, _rule_files
from splendor._extras import missing_extra
from splendor.bots import Bot, PythonBot, to_bot
from splendor.errors import BotError, InvalidValueError, WorkerError
from splendor.rules import Rules, rule_named

Flags = Mapping[str, Any]

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
_CONNECTING_SECONDS = 10


def _value(text: str) -> object:
    """As in TOML, but text needs no quotation marks and a list no brackets."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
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


def has_house_rules(flags: Flags) -> bool:
    return any(flags[name] not in (None, ()) for name in ("rules", "cards", "nobles", "settings"))


def house_rules(flags: Flags) -> Rules:
    """The file, then the cards and nobles, then each setting."""
    data = {} if flags["rules"] is None else _rule_files.changes(Rules.load(flags["rules"]))
    for flag, rule in (("cards", "cards"), ("nobles", "noble_tiles")):
        if flags[flag] is not None:
            data[rule] = flags[flag]
    for setting in flags["settings"]:
        _apply(data, setting)
    return _rule_files.from_data(data, folder=Path())


def house_rules_name(flags: Flags) -> str:
    files = [Path(flags[name]).name for name in ("rules", "cards", "nobles") if flags[name]]
    return ", ".join([*files, *flags["settings"]])


@functools.cache
def _run_file(path: Path, changed: float) -> dict[str, Any]:
    sys.path.insert(0, str(path.parent))  # as `python FILE` does
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:
        raise BotError(f"{path} raised {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(path.parent))


def bot_named(text: str) -> Bot:
    """A native bot, or FILE.py:FUNCTION."""
    file, _, name = (text, "", "") if text.endswith(".py") else text.rpartition(":")
    if not file.endswith(".py"):
        return to_bot(text)
    path = _checks.file_path("a bot's file", file)
    if not path.is_file():
        raise InvalidValueError(f"there is no file {path} to take a bot from")
    found = _run_file(path, path.stat().st_mtime).get(name)
    if isinstance(found, Bot):
        return found
    if not callable(found):
        raise InvalidValueError(f"{text} names no function; write it as {file}:FUNCTION")
    return PythonBot(found, name=name)


def seated(flags: Flags, usual: str = "heuristic") -> tuple[int, Bot | list[Bot]]:
    """The number of players, and one bot for all or one for each."""
    bots = [bot_named(text) for text in flags["bot"] or [usual]]
    players = max(2, len(bots)) if flags["players"] is None else flags["players"]
    return _checks.player_count(players), bots[0] if len(bots) == 1 else bots


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise missing_extra("--scheduler needs Dask", "dask") from error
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
    if flags["scheduler"] is None:
        yield options
        return
    if not flags["scheduler"].strip():  # Dask would start a cluster of its own
        raise InvalidValueError("--scheduler needs an address, such as tcp://host:8786")
    with _cluster(flags["scheduler"]) as client:
        yield options | {"executor": client}
