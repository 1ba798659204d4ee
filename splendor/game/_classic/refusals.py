"""Words for the engine's reasons for refusing a move."""

from collections.abc import Mapping
from types import ModuleType

from splendor import _core as core
from splendor._util.words import listing
from splendor.decks.gems import COLOURS, KINDS, unpack
from splendor.game._moves import Move
from splendor.game._spec import Compiled
from splendor.games.base.bindings import Refusal

DUE = {
    "action": "an action is due: take, reserve or buy",
    "return": "the player is over the token limit and must first return a token",
    "noble": "the player must first choose a noble",
    "over": "the game is over",
}
_PRICE = "{price} is due after bonuses, and the player holds {tokens}"
WORDS: dict[int, str] = {
    Refusal.WRONG_PHASE: "{due}",
    Refusal.RESTRICTED: "this seat's restriction forbids it",
    Refusal.GOLD_TAKEN: "gold comes only with a reservation",
    Refusal.NO_SUCH_TAKE: "take three different colours, or two of one",
    Refusal.STACK_TOO_SMALL: (
        "two of a colour needs {rules.take_two_stack} in the stack, "
        "and the bank has {stack} {colour}"
    ),
    Refusal.STACK_EMPTY: "the bank has no {colour}",
    Refusal.TOO_FEW_COLOURS: "the bank offers {offered} colours, so take {number} different ones",
    Refusal.HAND_FULL: "the hand is full: it holds at most {rules.reserve_limit} reserved cards",
    Refusal.DECK_EMPTY: "{deck} is empty",
    Refusal.NOT_FACE_UP: "card {move.card} is not face up",
    Refusal.NOT_IN_REACH: "card {move.card} is neither face up nor reserved by this player",
    Refusal.CANNOT_AFFORD: f"the player cannot afford it: {_PRICE}",
    Refusal.WRONG_PAYMENT: f"{{move.gems}} is not a way to pay: {_PRICE}",
    Refusal.MAY_NOT_PASS: "passing is legal only when nothing else is",
    Refusal.NOT_OFFERED: "the choices are {choices}",
}


def in_words(
    compiled: Compiled,
    position: core.Position,
    move: Move,
    native: ModuleType,
    words: Mapping[int, str],
    due: Mapping[str, str],
) -> str:
    code, detail = compiled.encode(move)
    number, refusal = divmod(position.why_illegal(code, detail), 256)
    is_priced = refusal in (Refusal.CANNOT_AFFORD, Refusal.WRONG_PAYMENT)
    return words[refusal].format(
        move=move,
        deck=move._text.removeprefix("reserve ").replace("orient", "Orient deck"),
        rules=compiled.rules,
        number=number,
        colour=KINDS[number],
        stack=compiled.bank(position)[number],
        offered=sum(map(bool, compiled.bank(position)[: len(COLOURS)])),
        due=due[compiled.phase(position)],
        price=is_priced and unpack(native.amount_due(position, code % 256)),
        tokens=unpack(native.holdings(position, position.seat)[0]),
        choices=listing(repr(str(legal)) for legal in position.legal_moves()),
    )
