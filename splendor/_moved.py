"""Module paths of release 0.1.0 that programs import and pickles name, and where each went."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "splendor.board": "splendor.game._players",
    "splendor.components": "splendor.decks.components",
    "splendor.decks._components": "splendor.decks.components",
    "splendor.decks._gems": "splendor.decks.gems",
    "splendor.decks._items": "splendor.decks.building",
    "splendor.decks._rows": "splendor.decks.schemas",
    "splendor.decks._themes": "splendor.decks.gems",
    "splendor.gems": "splendor.decks.gems",
    "splendor.moves": "splendor.game._moves",
    "splendor.results": "splendor.batch._run",
    "splendor.seat_rules": "splendor.rules._seats",
    "splendor.view": "splendor.game._game",
    "splendor._engine_loader": "splendor.engine.loader",
    "splendor._native.loader": "splendor.engine.loader",
    "splendor._storage": "splendor.batch._storage",
    "splendor._storage.parts": "splendor.batch._storage.parts",
    "splendor._storage.runs": "splendor.batch._storage.runs",
}


class _Redirector:
    """A finder and loader that gives the module itself under its old name, and not a copy."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(MOVED[module.__name__])


def install() -> None:
    # First, or the usual finder would load a moved package's modules a second time.
    sys.meta_path.insert(0, _Redirector())
