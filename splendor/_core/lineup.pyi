from typing import Any, Self, final

from splendor._core.engine import Engine

__test__: dict[str, str]  # Cython adds it to every module

@final
class Flag:
    @property
    def is_set(self) -> int: ...
    def set(self) -> None: ...

@final
class Lineup:
    def __new__(cls, engine: Engine, bots: list[dict[str, Any]], cancelled: Flag) -> Self: ...
