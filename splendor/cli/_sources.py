"""Files that hold a game or a position, beside the flags that describe one."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import splendor
from splendor._util import checks
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    from splendor.game._game import View


def refuse_beside(source: str, flags: dict[str, Any], *names: str) -> None:
    from splendor.cli._inputs import given
    from splendor.cli._rule_flags import RULE_FLAGS

    if extra := given(flags, *names, *RULE_FLAGS, "names", "encoding"):
        flag = extra[0].replace("_", "-")
        raise InvalidValueError(f"{source} says how it was played, so --{flag} does not apply")


def position_in(file: str, flags: dict[str, Any]) -> "View":
    """From a typed position, or from the end of a record."""
    from splendor.cli import _inputs, _rule_flags

    if Path(file).suffix.lower() == ".json":
        refuse_beside(file, flags)
        game = splendor.Game.load(file)
        return game.view(game.seat)
    has_rules = _inputs.given(flags, *_rule_flags.RULE_FLAGS)
    rules = _rule_flags.house_rules(flags | {"players": 4}) if has_rules else None
    return splendor.position(checks.file_path("the position", file), rules=rules)
