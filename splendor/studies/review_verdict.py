"""A review, in a few sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from splendor._util.words import ORDINALS, counted, listing
from splendor.game._game import Game

_NOTABLE_LUCK = 0.05
_MUCH_UNFORESEEN = 0.2


def _ending(game: Game) -> str:
    if game.outcome is None:
        return f"The game is unfinished, in round {game.round}, so a result is a seat's chance now."
    winners = listing((ORDINALS[seat] for seat in game.outcome.winners), "and")
    won = "player won" if len(game.outcome.winners) == 1 else "players shared the win"
    return f"The {winners} {won} after {counted(game.round, 'round')}."


def _at(row: Any) -> str:
    return f"the {ORDINALS[row['seat']]} player's '{row['move']}' in round {row['round']}"


def lines(game: Game, table: pd.DataFrame, details: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    yield f"{_ending(game)} Errors, skill and luck are in percentage points of the chance to win."
    for seat in details["seats"].itertuples():
        yield (
            f"The {ORDINALS[seat.seat]} player started at {seat.start:.0%} and ended at "
            f"{seat.result:.0%}: {100 * seat.skill:+z.0f} by skill and {100 * seat.luck:+z.0f} by "
            f"luck. Its errors cost {100 * seat.loss:.0f} in all."
        )
    most = details["seats"].loc[details["seats"]["unforeseen"].idxmax()]
    if most["unforeseen"] >= _MUCH_UNFORESEEN:
        yield (
            f"The {ORDINALS[int(most['seat'])]} player's skill includes "
            f"{100 * most['unforeseen']:+z.0f} that nobody's errors explain: its position proved "
            "better than the judge had thought."
        )
    if details["turning_points"].empty:
        yield "No decision cost much."
    else:
        worst = details["turning_points"].iloc[0]
        yield (
            f"The costliest decision was {_at(worst)}, which cost {100 * worst['loss']:.0f}; "
            f"'{worst['best']}' was better."
        )
    draw = table.loc[table["luck"].abs().idxmax()]
    if abs(draw["luck"]) >= _NOTABLE_LUCK:
        yield (
            f"The draw that mattered most followed {_at(draw)}, and changed that player's chance "
            f"by {100 * draw['luck']:+z.0f}."
        )
