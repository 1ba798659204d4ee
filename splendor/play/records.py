"""A game as a small JSON record of its rules, deal and moves. No bot is needed to replay it."""

import json
from pathlib import Path
from typing import Any

from splendor._version import __version__
from splendor.errors import FileFormatError, InvalidValueError, StorageError
from splendor.play.moves import adapter_for
from splendor.rules import files as rule_files
from splendor.rules.rules import rules_from_data
from splendor.util import checks, files

KIND = "game"
FORMAT = f"splendor-{KIND}"
FORMAT_VERSION = 2
MAX_RECORD_BYTES = 20_000_000

AnyGame = Any  # a Game, whose module imports this one


class OtherGameError(StorageError):
    """A file holds a game that saving would lose."""


def record_of(game: AnyGame) -> dict[str, Any]:
    deal = game._deal()
    return {
        "format": FORMAT,
        # A record that needs nothing of version 2 stays readable by release 0.1.0.
        "format_version": FORMAT_VERSION if deal.keys() - {"decks", "nobles"} else 1,
        "package_version": __version__,
        "players": len(game.players),
        "seed": game.seed,
        "number": game.number,
        "rules": rule_files.to_data(game.rules),
        **deal,
        "moves": [str(move) for move in game.history],
    }


def as_text(record: dict[str, Any]) -> str:
    lines = [f" {json.dumps(name)}: {json.dumps(value)}" for name, value in record.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _continues(game: AnyGame, earlier: AnyGame) -> bool:
    """Whether `game` has the rules, the deal and every move of `earlier`."""
    if (game.rules, len(game.players)) != (earlier.rules, len(earlier.players)):
        return False
    # Duel's bag adds to the draws in play, and its seed moves on with each.
    old, new = earlier._deal(), game._deal()
    old.update(moves=earlier.history, bag_seed=None)
    new.update(moves=game.history, bag_seed=None)
    for growing in old.keys() & {"moves", "draws"}:
        new[growing] = new[growing][: len(old[growing])]
    return bool(old == new)


def moves_kept(game: AnyGame, path: Path, *, only_records: bool = False) -> list[str]:
    """Those of a record at `path`, which `game` must continue if it is to be saved there.

    With `only_records`, a file that is no record is refused too.
    """
    files.require_writable(path, KIND)
    if not files.has_content(path):
        return []
    try:
        earlier = load(type(game), path)
    except FileFormatError:
        if only_records or FORMAT.encode() in files.opening(path):
            raise StorageError(f"{path} holds something else; choose another name") from None
        return []
    if not _continues(game, earlier):
        raise OtherGameError(
            f"{path} holds a game that this does not continue; choose another name"
        )
    return [str(move) for move in earlier.history]


def save(game: AnyGame, path: Path, *, only_records: bool = False) -> None:
    moves_kept(game, path, only_records=only_records)
    files.write_text(path, as_text(record_of(game)), KIND)


def replay(kind: Any, record: Any) -> AnyGame:
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InvalidValueError(f'it is no game record: it lacks "format": "{FORMAT}"')
    checks.check_version(record.get("format_version"), FORMAT_VERSION)
    for name in ("players", "rules", "decks", "nobles", "moves"):
        if name not in record:
            raise InvalidValueError(f"it has no {name!r}")
    rules = rules_from_data(record["rules"])
    players = checks.player_count(record["players"])
    keys = *adapter_for(rules, players).deal_keys, "start"
    more = {key: record[key] for key in keys if key in record}
    game = kind.from_deal(players, record["decks"], record["nobles"], rules=rules, **more)
    if record.get("seed") is not None:
        game._seed = checks.seed_or_fresh(record["seed"])
    game._number = checks.whole_number("number", record.get("number", 0), 0, 2 * checks.MAX_GAMES)
    if not isinstance(record["moves"], list):
        raise InvalidValueError(f"'moves' must be a list, not {checks.show(record['moves'])}")
    for number, move in enumerate(record["moves"], 1):
        try:
            game.play(move)
        except InvalidValueError as error:
            raise InvalidValueError(f"move {number}: {error}") from None
    game._adapter.check_replay(game._position, more)
    return game


def load(kind: Any, path: Path, encoding: str | None = None) -> AnyGame:
    text = files.read_text(path, MAX_RECORD_BYTES, encoding, KIND)
    try:
        return replay(kind, json.loads(text))
    except json.JSONDecodeError as error:
        raise FileFormatError(f"{path} is not valid JSON: {error}") from None
    except (ValueError, RecursionError) as error:
        raise FileFormatError(f"{path}: {error}") from None
