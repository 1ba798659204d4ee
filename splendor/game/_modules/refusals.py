"""Words for the reasons that the modules add for refusing a move."""

from splendor.game._classic import refusals
from splendor.games.base.bindings import Refusal
from splendor.games.expansions.bindings import StepRefusal

_STEPS = {
    "keep": "keep one of the two cards",
    "discard": "discard a card for the sacrifice",
    "copy": "pair the copy card",
    "reserve_noble": "reserve a noble",
    "free": "take the free card",
    "gem": "take the trading post's gem",
    "place": "place the stronghold that was lifted",
    "stronghold": "place, lift or remove a stronghold",
    "conquest": "buy the card under three strongholds, or decline",
    "post": "choose a trading post",
    "city": "choose a city",
}
DUE = refusals.DUE | {phase: f"the player must first {step}" for phase, step in _STEPS.items()}
WORDS: dict[int, str] = refusals.WORDS | {
    Refusal.WRONG_PAYMENT: (
        refusals.WORDS[Refusal.WRONG_PAYMENT] + "; nobody overpays, and `payments` lists the ways"
    ),
    StepRefusal.OCCUPIED: "a rival's stronghold stands on card {move.card}",
    StepRefusal.NOTHING_TO_COPY: "a copy card needs a card with a bonus to pair with",
    StepRefusal.TOO_FEW_TO_DISCARD: "it costs two {colour} cards, and the player has too few",
    StepRefusal.COPIES_FIRST: "copy cards of that colour go first; the choices are {choices}",
    StepRefusal.NOT_THE_CONQUEST: "only the card under three strongholds can be bought now",
    StepRefusal.NO_STRONGHOLD_LEFT: "all three strongholds are in play; lift one to move it",
    StepRefusal.NO_OWN_STRONGHOLD: "the player has no stronghold on card {move.card}",
    StepRefusal.NO_RIVAL_STRONGHOLD: "no rival has a stronghold on card {move.card}",
    StepRefusal.NOT_ALONE: "only a stronghold that stands alone on its card can be removed",
    StepRefusal.SAME_CARD: "a stronghold must move to another card that no rival occupies",
    StepRefusal.WRONG_TIER: "the free card comes from the tier below; the choices are {choices}",
    StepRefusal.MAY_NOT_DECLINE: "this step cannot be declined: {due}",
}
