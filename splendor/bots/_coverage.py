"""Which rules a network was trained under, and a warning for the others."""

import sys
import warnings
from collections.abc import Mapping, Sequence
from types import FrameType
from typing import TYPE_CHECKING

from splendor._util.words import listing
from splendor.errors import UntrainedRulesWarning
from splendor.rules._rules import preset

if TYPE_CHECKING:
    from splendor.game._spec import Compiled

FAR_LIMIT = 60  # rounds; a network cannot see a limit, and from here on it need not
Coverage = Mapping[str, Sequence[float]]  # the least and the most of each measure


def joined(first: Coverage, second: Coverage) -> Coverage:
    ends = {name: [*first.get(name, ()), *second.get(name, ())] for name in {**first, **second}}
    return {name: (min(values), max(values)) for name, values in ends.items()}


def _depth_of_the_users_call() -> int:
    frame: FrameType | None = sys._getframe(1)
    depth = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("splendor."):
        frame, depth = frame.f_back, depth + 1
    return depth


def untrained(trained: Coverage, compiled: "Compiled") -> list[str]:
    """Training older than a rule played its official value, and knows no other."""
    spec, players, causes = compiled.spec, compiled.players, []
    known = {**spec.coverage(preset(compiled.rules.preset), players), **trained}
    for name, (least, most) in spec.coverage(compiled.rules, players).items():
        if " == " in name:  # one choice of a rule, as 1 if it is chosen
            if most > known.get(name, (0, 0))[1]:
                causes.append(f"{name.replace(' == ', ' is ')} (never trained on)")
        elif name not in known:
            causes.append(f"{name} is {most:g} (never trained on)")
        elif least < known[name][0] or most > known[name][1]:
            low, high = known[name]
            value = least if least < low else most
            causes.append(f"{name} is {value:g} (trained on {low:g} to {high:g})")
    return causes


def warn_of(causes: Sequence[str], players: int, bot: str) -> None:
    if causes:
        warnings.warn(
            f"{bot} may play these rules badly with {players} players: "
            f"{listing(causes, 'and')}; train_expert can fine-tune it for them",
            UntrainedRulesWarning,
            stacklevel=_depth_of_the_users_call(),
        )
