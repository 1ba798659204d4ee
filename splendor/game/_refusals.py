"""Words for why the engine refused a move. Nothing here decides what is legal."""

from splendor._util.words import listing
from splendor.decks._gems import KINDS, Gems, unpack
from splendor.game._board import Board
from splendor.game._moves import Move

_RESTRICTED = "this seat's restriction forbids it"
_PHASE_OF = {"return": "return", "noble": "noble"}
_DUE = {
    "action": "an action is due: take, reserve or buy",
    "return": "the player is over the token limit and must first return a token",
    "noble": "the player must first choose a noble",
    "over": "the game is over",
}


def _take(board: Board, gems: Gems) -> str:
    bank = board.bank
    if gems.gold:
        return "gold comes only with a reservation"
    if sum(gems) > 3 or (max(gems) > 1 and sum(gems) != 2):
        return "take three different colours, or two of one"
    for kind, wanted, there in zip(KINDS, gems, bank, strict=True):
        if wanted == 2 and there < board.rules.take_two_stack:
            return (
                f"two of a colour needs {board.rules.take_two_stack} in the stack, "
                f"and the bank has {there} {kind}"
            )
        if wanted > there:
            return f"the bank has no {kind}"
    if max(gems) == 2:
        return _RESTRICTED
    offered = sum(count > 0 for count in bank[:5])
    return f"the bank offers {offered} colours, so take {min(offered, 3)} different ones"


def _is_face_up(board: Board, card_id: int | None) -> bool:
    return any(card and card.id == card_id for row in board.market for card in row)


def _reserve(board: Board, move: Move) -> str:
    if len(board.players[board.seat].reserved) >= board.rules.reserve_limit:
        return f"the hand is full: it holds at most {board.rules.reserve_limit} reserved cards"
    if move.tier is not None:
        return _RESTRICTED if board.deck_sizes[move.tier - 1] else f"deck {move.tier} is empty"
    return _RESTRICTED if _is_face_up(board, move.card) else f"card {move.card} is not face up"


def _buy(board: Board, card_id: int, offered: Gems | None) -> str:
    player = board.players[board.seat]
    if not _is_face_up(board, card_id) and card_id not in [card.id for card in player.reserved]:
        return f"card {card_id} is neither face up nor reserved by this player"
    due = unpack(board._position.amount_due(board._compiled.card_index[card_id]))
    facts = f"{due} is due after bonuses, and the player holds {player.tokens}"
    if board.payments(card_id):
        return f"{offered} is not a way to pay: {facts}"
    restriction = board.rules.restrictions[board.seat]
    card = board._compiled.cards[board._compiled.card_index[card_id]]
    named = card.id in restriction.cards
    if named or card.tier in restriction.tiers or card.bonus in restriction.colours:
        return _RESTRICTED
    return f"the player cannot afford it: {facts}"


def why_not(board: Board, move: Move) -> str:
    if board.phase != _PHASE_OF.get(move.kind, "action"):
        return _DUE[board.phase]
    if move.kind == "take" and move.gems is not None:
        return _take(board, move.gems)
    if move.kind == "buy" and move.card is not None:
        return _buy(board, move.card, move.gems)
    if move.kind in ("reserve", "reserve_deck"):
        return _reserve(board, move)
    if move.kind == "pass":
        return "passing is legal only when nothing else is"
    return f"the choices are {listing(repr(str(legal)) for legal in board.legal_moves())}"
