from typing import Self, final

__test__: dict[str, str]  # Cython adds it to every module
__pyx_capi__: dict[str, object]  # what the .pxd shares
CHECKED: bool

def cpu_kernels() -> list[str]: ...

@final
class Buffer:
    def __init__(self, content: bytes) -> None: ...

@final
class Engine:
    def __new__(cls, capsule: object) -> Self: ...
    def use_kernel(self, capsule: object) -> None: ...

@final
class Ruleset:
    def __new__(
        cls, engine: Engine, players: int, rules: bytes, initial: bytes, moves: tuple[object, ...]
    ) -> Self: ...
    @property
    def engine(self) -> Engine: ...
    @property
    def players(self) -> int: ...
