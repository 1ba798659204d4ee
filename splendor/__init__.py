"""An unofficial simulator of the board game Splendor, for Monte Carlo balance studies.

The names in `__all__` are the whole public interface.
"""

import importlib
from typing import TYPE_CHECKING

from splendor._engine_loader import kernel, kernels, use_kernel
from splendor._version import __version__
from splendor.errors import (
    BotError,
    FileFormatError,
    IllegalMoveError,
    InvalidValueError,
    MalformedMoveError,
    MissingExtraError,
    SplendorError,
    StorageError,
    UntrainedRulesWarning,
    WorkerError,
)

if TYPE_CHECKING:
    from splendor.batch import load, simulate
    from splendor.board import Outcome, Player
    from splendor.bots import (
        Bot,
        ExpertBot,
        GreedyBot,
        HeuristicBot,
        PythonBot,
        RandomBot,
        SearchBot,
    )
    from splendor.components import Card, HiddenCard, Noble
    from splendor.decks import cards, nobles, read_cards, read_nobles
    from splendor.game import Game
    from splendor.gems import Gems
    from splendor.moves import Move
    from splendor.reporting.report import Report, report
    from splendor.results import Run
    from splendor.rules import Rules
    from splendor.seat_rules import Handicap, Restriction
    from splendor.studies.advantage import first_player_advantage
    from splendor.studies.advice import usual_advice
    from splendor.studies.analysis import analyse, win_chances
    from splendor.studies.cards import card_effects
    from splendor.studies.compare import compare, sweep
    from splendor.studies.handicap import fair_handicap
    from splendor.studies.profile import play_profile
    from splendor.studies.restricted import restricted_play
    from splendor.studies.study import Study
    from splendor.studies.tournament import sequential_test, tournament
    from splendor.training.train import train_expert
    from splendor.view import View

__all__ = [
    "Bot",
    "BotError",
    "Card",
    "ExpertBot",
    "FileFormatError",
    "Game",
    "Gems",
    "GreedyBot",
    "Handicap",
    "HeuristicBot",
    "HiddenCard",
    "IllegalMoveError",
    "InvalidValueError",
    "MalformedMoveError",
    "MissingExtraError",
    "Move",
    "Noble",
    "Outcome",
    "Player",
    "PythonBot",
    "RandomBot",
    "Report",
    "Restriction",
    "Rules",
    "Run",
    "SearchBot",
    "SplendorError",
    "StorageError",
    "Study",
    "UntrainedRulesWarning",
    "View",
    "WorkerError",
    "__version__",
    "analyse",
    "card_effects",
    "cards",
    "compare",
    "fair_handicap",
    "first_player_advantage",
    "kernel",
    "kernels",
    "load",
    "nobles",
    "play_profile",
    "read_cards",
    "read_nobles",
    "report",
    "restricted_play",
    "sequential_test",
    "simulate",
    "sweep",
    "tournament",
    "train_expert",
    "use_kernel",
    "usual_advice",
    "win_chances",
]

# Imported on first use, so that `splendor --help` is instant.
_MODULES = {
    "batch": ("load", "simulate"),
    "board": ("Outcome", "Player"),
    "bots": (
        "Bot",
        "ExpertBot",
        "GreedyBot",
        "HeuristicBot",
        "PythonBot",
        "RandomBot",
        "SearchBot",
    ),
    "components": ("Card", "HiddenCard", "Noble"),
    "decks": ("cards", "nobles", "read_cards", "read_nobles"),
    "game": ("Game",),
    "gems": ("Gems",),
    "moves": ("Move",),
    "reporting.report": ("Report", "report"),
    "results": ("Run",),
    "rules": ("Rules",),
    "seat_rules": ("Handicap", "Restriction"),
    "studies.advantage": ("first_player_advantage",),
    "studies.advice": ("usual_advice",),
    "studies.analysis": ("analyse", "win_chances"),
    "studies.cards": ("card_effects",),
    "studies.compare": ("compare", "sweep"),
    "studies.handicap": ("fair_handicap",),
    "studies.profile": ("play_profile",),
    "studies.restricted": ("restricted_play",),
    "studies.study": ("Study",),
    "studies.tournament": ("sequential_test", "tournament"),
    "training.train": ("train_expert",),
    "view": ("View",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'splendor' has no attribute {name!r}")
        value = getattr(importlib.import_module(f"splendor.{_HOMES[name]}"), name)
        return globals().setdefault(name, value)


def __dir__() -> list[str]:
    return __all__
