"""The players: native bots, and users' own."""

from splendor.bots._base import Bot
from splendor.bots._builtin import GreedyBot, HeuristicBot, RandomBot, SearchBot
from splendor.bots._learned import ExpertBot, StrongBot
from splendor.bots._python import PythonBot

__all__ = [
    "Bot",
    "ExpertBot",
    "GreedyBot",
    "HeuristicBot",
    "PythonBot",
    "RandomBot",
    "SearchBot",
    "StrongBot",
]
