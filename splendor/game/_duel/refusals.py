"""Words for the engine's reasons for refusing a move of Duel."""

from splendor import _core as core
from splendor._util.words import listing
from splendor.game._duel.packing import unpack
from splendor.game._moves import Move
from splendor.game._notation.duel import CELLS
from splendor.game._spec import Compiled
from splendor.games.duel import bindings
from splendor.games.duel.bindings import Refusal

# What each phase asks of the player.
DECISIONS = {
    "action": "move",
    "reserve": "reserve a card",
    "gold": "take a gold from the board",
    "colour": "choose the wild card's colour",
    "token": "take a token from the board",
    "steal": "steal a token",
    "royal": "choose a royal",
    "counterfeiter": "choose a counterfeiter",
    "ability": "use an ability or decline",
    "look": "choose a deck to look at",
    "keep": "keep one of the cards looked at",
    "bury": "choose the first card to put under the deck",
    "return": "return a token",
}
_PRICE = "{price} is due after bonuses, and the player holds {tokens}"
_WORDS: dict[int, str] = {
    Refusal.RESTRICTED: "this seat's restriction forbids it",
    Refusal.NOT_A_LINE: (
        "name one to three neighbouring cells along a row, column or diagonal, "
        "such as 'take a1 b2 c3'"
    ),
    Refusal.NOT_ONE_CELL: "a privilege takes from one cell, such as 'privilege c3'",
    Refusal.EMPTY_CELL: "cell {cell} is empty",
    Refusal.GOLD_TAKEN: "cell {cell} holds gold, which comes only with a reservation",
    Refusal.NO_PRIVILEGE: "the player has no privilege",
    Refusal.ALREADY_REPLENISHED: "the board has been replenished, so the main action comes next",
    Refusal.BAG_EMPTY: "the bag is empty",
    Refusal.BOARD_FULL: "the board is full",
    Refusal.NO_GOLD: "reserving needs a gold on the board",
    Refusal.HAND_FULL: "the hand is full",
    Refusal.DECK_EMPTY: "deck {move.tier} is empty",
    Refusal.NOT_FACE_UP: "{card} is not face up",
    Refusal.NOT_IN_REACH: "{card} is neither face up nor reserved by this player",
    Refusal.NO_BONUS: "a wild card needs a card with a bonus to join",
    Refusal.CANNOT_AFFORD: f"the player cannot afford it: {_PRICE}",
    Refusal.WRONG_PAYMENT: f"{{move.gems}} is not a way to pay: {_PRICE}",
    Refusal.MAY_NOT_PASS: "passing is legal only when nothing else is",
    Refusal.MAY_NOT_CLAIM: (
        "a claim needs the rule hoarding_claim, and an opponent who has begun three turns running "
        "with all the gold and pearls"
    ),
    Refusal.NOT_OFFERED: "the choices are {choices}",
}


def _wrong_phase(phase: str) -> str:
    if phase == "over":
        return "the game is over"
    if phase == "action":
        return "an action is due: spend a privilege, replenish, take, reserve or buy"
    return f"the player must first {DECISIONS[phase]}"


def in_words(compiled: Compiled, position: core.Position, move: Move) -> str:
    code, detail = compiled.encode(move)
    cell, refusal = divmod(position.why_illegal(code, detail), 256)
    if refusal == Refusal.WRONG_PHASE:
        return _wrong_phase(compiled.phase(position))
    is_priced = refusal in (Refusal.CANNOT_AFFORD, Refusal.WRONG_PAYMENT)
    is_counterfeiter = move.kind == "buy_counterfeiter"
    return _WORDS[refusal].format(
        move=move,
        cell=CELLS[cell],
        card=f"counterfeiter {move.details[0]}" if is_counterfeiter else f"card {move.card}",
        price=is_priced and unpack(bindings.amount_due(position, code % 256)),
        tokens=unpack(bindings.holdings(position, position.seat)["tokens"]),
        choices=listing(repr(str(legal)) for legal in position.legal_moves()),
    )
