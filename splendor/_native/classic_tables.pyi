from typing import Any

__test__: dict[str, str]  # Cython adds it to every module
TURN_PROBE: tuple[int, dict[str, Any]]
PURCHASE_PROBE: tuple[int, dict[str, Any]]

def turns(log: Any, games: Any, facts: Any) -> tuple[bytes, int, int]: ...
def purchases(log: Any, games: Any, facts: Any) -> tuple[bytes, int, int]: ...
