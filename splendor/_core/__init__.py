"""The boundary between Python and the engine. It reaches a game only through its table.

Cards and nobles are indexes here, not ids. The Python layer checks input and words the errors;
the checks here keep memory safe.
"""

from splendor._core.batch import measure_luck, play_games, play_logged_games
from splendor._core.engine import CHECKED, Buffer, Engine, Ruleset, cpu_kernels
from splendor._core.lineup import Flag, Lineup
from splendor._core.position import Position
from splendor._engine.seam.enums import (
    CERTAIN,
    MAX_CARDS,
    MAX_EXPERT_BUDGET,
    MAX_NOBLE_TILES,
    NOTHING,
    RIVAL_MODELS,
    WHOLE_WIN,
    BotKind,
    Ending,
)

__all__ = [
    "CERTAIN",
    "CHECKED",
    "MAX_CARDS",
    "MAX_EXPERT_BUDGET",
    "MAX_NOBLE_TILES",
    "NOTHING",
    "RIVAL_MODELS",
    "WHOLE_WIN",
    "BotKind",
    "Buffer",
    "Ending",
    "Engine",
    "Flag",
    "Lineup",
    "Position",
    "Ruleset",
    "cpu_kernels",
    "measure_luck",
    "play_games",
    "play_logged_games",
]
