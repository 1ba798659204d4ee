"""Defaults that depend on the game.

Each equals the released default, and is told by its type from the same value given by a user.
"""


class UsualBot(str):
    __slots__ = ()


class EveryCount(tuple[int, ...]):
    __slots__ = ()


USUAL_BOT: str = UsualBot("heuristic")
EVERY_COUNT: tuple[int, ...] = EveryCount((2, 3, 4))
