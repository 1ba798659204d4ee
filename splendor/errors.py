"""The errors that this package raises, and its warning."""

from splendor._pickles import public

__all__ = [
    "BotError",
    "FileFormatError",
    "IllegalMoveError",
    "InvalidValueError",
    "MalformedMoveError",
    "MissingExtraError",
    "SplendorError",
    "StorageError",
    "UntrainedRulesWarning",
    "WorkerError",
]


@public
class SplendorError(Exception):
    """The base of all our errors."""


@public
class InvalidValueError(SplendorError, ValueError):
    """A value that is not allowed."""


@public
class MalformedMoveError(InvalidValueError):
    """Text that is no move in any position."""


@public
class IllegalMoveError(InvalidValueError):
    """A move that cannot be made in this position."""


@public
class FileFormatError(InvalidValueError):
    """A file of cards, nobles, rules or moves that cannot be read."""


@public
class BotError(SplendorError):
    """A user's bot raised an exception or chose an illegal move."""


@public
class StorageError(SplendorError):
    """A file or folder that cannot be written, resumed or loaded."""


@public
class WorkerError(SplendorError):
    """An executor's worker was lost, or runs another version of the engine."""


@public
class MissingExtraError(SplendorError, ImportError):
    """An optional dependency is not installed."""


@public
class UntrainedRulesWarning(UserWarning):
    """The expert plays under rules unlike any that it was trained on."""


def missing_extra(need: str, extra: str, error: ImportError) -> MissingExtraError:
    if not isinstance(error, ModuleNotFoundError):
        return MissingExtraError(f"{need}, which is installed but does not load: {error}")
    return MissingExtraError(
        f"{need}, the extra '{extra}'; install it with: python -m pip install "
        f'"PATH[{extra}]", where PATH is splendor\'s checkout or wheel'
    )
