import random

import splendor as sp
from splendor.games.duel.spec import Duel

DUEL, COUNTERFEITERS = sp.preset("duel"), sp.preset("duel+counterfeiters")
BOTH = [DUEL, COUNTERFEITERS]
# Gold in the top left corner and both pearls beside it; three whites below them.
BOARD = "YPPBG WWWRK BGRKY GRKBW YBGRK"


def texts(game):
    return {str(move) for move in game.legal_moves()}


def dealt(rules=DUEL, first=(), *, board=BOARD, royals=(), counterfeiters=(), **more):
    """A game whose decks start with the given ids, and go on in the order of their ids."""

    def ordered(items, front):
        ids = [item.id for item in items]
        return [one for one in front if one in ids] + [one for one in ids if one not in front]

    decks = [ordered([c for c in rules.cards if c.tier == tier], first) for tier in (1, 2, 3)]
    in_play = [c for c in rules.counterfeiter_cards if rules.all_counterfeiters or c.id != 11]
    return sp.Game.from_deal(
        2,
        decks,
        ordered(rules.royals, royals),
        rules=rules,
        counterfeiters=ordered(in_play, counterfeiters),
        **({"board": board} if board else {}) | more,
    )


def play(game, moves):
    for move in moves.split(";"):
        game.play(move.strip())
    return game


def for_free(rules, *ids, field="cards"):
    items = getattr(rules, field)
    return rules.replace(
        **{field: [one._replace(cost=sp.DuelGems()) if one.id in ids else one for one in items]}
    )


def house_rules(seed):
    """From the rules that training tries, with the extremes that it leaves out."""
    rng = random.Random(seed)
    rules = Duel().varied_rules(rng, 2, BOTH[seed % 2])
    extremes = [
        {"hoarding_claim": True, "gold": 1, "pearls": 1},
        {"market_widths": (6, 6, 6), "reserve_limit": 6},
        {"market_widths": (1, 1, 1), "reserve_limit": 0},
        {"gems": 1, "max_rounds": 40},
        {"gems": 9, "gold": 8, "token_limit": 14},
        {"max_rounds": 12},
        {"target_crowns": 4, "target_colour_points": 4},
    ]
    changes = {"handicaps": {}} | extremes[seed // 2 % len(extremes)]
    if seed % 2:
        changes |= {"all_counterfeiters": True, "glass": 7}
    return rules.replace(**changes) if seed % 5 else rules


def eager_move(game, rng):
    """Random, but drawn to purchases and abilities, so that games reach the rarer decisions."""
    moves = game.legal_moves()
    weights = {"buy": 25, "buy_counterfeiter": 120, "use": 4, "replenish": 3, "claim": 8}
    return rng.choices(moves, [weights.get(move.kind, 1) for move in moves])[0]
