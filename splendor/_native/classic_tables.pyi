from typing import Any

TURN: Any
PURCHASE: Any

def turns(log: Any, games: Any, card_ids: Any, noble_ids: Any) -> Any: ...
def purchases(log: Any, games: Any, cards: Any) -> Any: ...
