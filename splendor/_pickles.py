"""How pickles name things. A new one names only what is public, so `_RELEASED` never grows."""

import pkgutil
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, TypeVar

Named = TypeVar("Named", bound=Callable[..., Any])

_BOTS = "Bot ExpertBot GreedyBot HeuristicBot PythonBot RandomBot SearchBot"
_READERS = "cards nobles read_cards read_nobles"
_KERNELS = "kernel kernels use_kernel"
# What pickles of releases 0.1.0 and 0.2.0 name, by the modules that no longer hold it.
_RELEASED = {
    "_engine_loader": _KERNELS,
    "_native": "",
    "_native.loader": _KERNELS,
    "_storage": "",
    "_storage.parts": "Part",
    "_storage.runs": "_read_table",
    "batch": "_frame load simulate",
    "batch._run": "Origin Run",
    "batch._simulate": "_frame load simulate",
    "batch._storage": "",
    "batch._storage.parts": "Part",
    "batch._storage.runs": "_read_table",
    "board": "Outcome Player",
    "bots": _BOTS,
    "bots._base": "Bot",
    "bots._builtin": "GreedyBot HeuristicBot RandomBot SearchBot",
    "bots._learned": "ExpertBot StrongBot",
    "bots._python": "PythonBot",
    "components": "Card HiddenCard Noble",
    "decks": f"Checked {_READERS}",
    "decks._components": "Card City Counterfeiter DuelCard HiddenCard Location MarvelCard Noble "
    "OrientCard Post Royal",
    "decks._gems": "DuelGems Gems",
    "decks._items": _READERS,
    "decks._rows": "Checked",
    "decks._themes": "Theme",
    "envs._aec": "SplendorEnv env",
    "envs._encoding": "Layout layout observe",
    "envs._policy": "PolicyBot _Asker",
    "envs._vector": "VectorEnv",
    "game": "Game _rebuild",
    "game._duel": "",
    "game._duel.extras": "DuelExtras DuelSeat",
    "game._game": "Game View _rebuild",
    "game._modules": "",
    "game._modules.extras": "Extras SeatExtras",
    "game._moves": "Move in_theme",
    "game._players": "Outcome Player",
    "game._position_files": "_view position",
    "gems": "Gems",
    "moves": "Move",
    "results": "Origin Run",
    "rules": "Rules",
    "rules._rules": "Rules preset presets",
    "rules._seats": "Handicap Restriction",
    "seat_rules": "Handicap Restriction",
    "studies._chart": "Chart",
    "studies.analysis": "Advice analyse win_chances",
    "studies.review": "Review review",
    "view": "View",
}
# Where those are that were never public.
_PRIVATE = {
    "_Asker": "splendor.envs.policy:_Asker",
    "_frame": "splendor.batch.run:Run._read",
    "_read_table": "splendor.batch.run:Run._read",
    "_rebuild": "splendor.play.game:rebuild",
    "_view": "splendor.play.position:typed_view",
    "Chart": "splendor.plots.chart:Chart",
    "Checked": "splendor.decks.schemas:Checked",
    "in_theme": "splendor.play.moves:themed_move",
    "Origin": "splendor.batch.run:Origin",
    "Part": "splendor.batch.parts:Part",
    "Theme": "splendor.decks.gems:Theme",
}


def _home(module: str) -> str:
    return "splendor.envs" if module.startswith("splendor.envs.") else "splendor"


def public(value: Named) -> Named:
    """Has a class or a function go by its public name, in pickles and in messages."""
    value.__module__ = _home(value.__module__)
    return value


def released_names(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of a module in the table."""

    def find(name: str) -> Any:
        if name not in _RELEASED[module.removeprefix("splendor.")].split():
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        if name in _PRIVATE:
            return pkgutil.resolve_name(_PRIVATE[name])
        return getattr(sys.modules[_home(module)], name)

    return find


class Finder:
    """Stands in for the modules of the table that are gone."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        is_known = name.startswith("splendor.") and name.removeprefix("splendor.") in _RELEASED
        return ModuleSpec(name, self, is_package=True) if is_known else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = released_names(module.__name__)
