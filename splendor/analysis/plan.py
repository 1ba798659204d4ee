"""The plan behind a move: the cards in sight that the mover goes on to buy."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from splendor import _core as core
from splendor.bots.learned import StrongBot
from splendor.bots.seating import lineup
from splendor.games.board import card_in_words
from splendor.play.game import View
from splendor.play.moves import Move
from splendor.play.playing import make_move
from splendor.play.position import world_of

_PLAYOUTS = 100
_PURCHASES = 4  # that count in each
_STEPS = 3
_OFTEN = 0.2


class Plan(NamedTuple):
    cards: tuple[int, ...]  # ids, in their usual order
    text: str


def plan_after(view: View, move: Move, seed: int) -> Plan:
    """From games that `strong` plays out."""
    adapter, seat = view._adapter, view.viewer
    bots = lineup(adapter, [StrongBot()] * adapter.players, core.Flag())
    in_sight = {card.id: card for row in (*view.market, view.me.reserved) for card in row if card}
    places: defaultdict[int, list[int]] = defaultdict(list)
    for number in range(_PLAYOUTS):
        world = world_of(view, seed, number)
        make_move(adapter, world, move)
        owned = set(adapter.player(world, seat, sees_hand=True).cards)
        at_the_end = adapter.player(world.played_on(bots), seat, sees_hand=True).cards
        bought = [card.id for card in at_the_end if card not in owned]
        for place, card in enumerate(bought[:_PURCHASES]):
            if card in in_sight:
                places[card].append(place)
    often = [card for card in places if len(places[card]) >= _OFTEN * _PLAYOUTS]
    often = sorted(often, key=lambda card: -len(places[card]))[:_STEPS]
    cards = tuple(sorted(often, key=lambda card: fmean(places[card])))
    if not cards:
        return Plan((), f"After '{move}', the plan depends on no card that is now in sight.")
    steps = [
        f"{card_in_words(view, in_sight[card])} in {len(places[card]) / _PLAYOUTS:.0%}"  # type: ignore[arg-type]
        for card in cards
    ]
    steps[0] += " of trial games"
    return Plan(cards, f"After '{move}', the plan is to buy {', then '.join(steps)}.")
