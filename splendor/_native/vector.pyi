from typing import Any, final

from splendor._core import Lineup, Position, Ruleset

__test__: dict[str, str]  # Cython adds it to every module
ROW_BYTES: int

@final
class Encoder:
    def __new__(
        cls, ruleset: Ruleset, capsule: object, moves: list[int], rows: bytes
    ) -> Encoder: ...
    @property
    def action_count(self) -> int: ...
    @property
    def size(self) -> int: ...
    def observation(self, position: Position, seat: int) -> bytearray: ...
    def mask(self, position: Position) -> bytearray: ...
    def move(self, position: Position, action: int) -> Any: ...

@final
class Games:
    def __new__(
        cls, encoder: Encoder, count: int, opponents: Lineup | None, seat: int
    ) -> Games: ...
    @staticmethod
    def bytes_each(encoder: Encoder) -> int: ...
    def action_masks(self) -> bytearray: ...
    def reset(self, seed: int, observations: Any, seats: Any) -> None: ...
    def step(
        self,
        actions: Any,
        observations: Any,
        seats: Any,
        rewards: Any,
        terminated: Any,
        truncated: Any,
        final: Any,
    ) -> int | None: ...
