"""The error for an optional dependency that is not installed."""

from splendor.errors import MissingExtraError


def missing_extra(need: str, extra: str, error: ImportError) -> MissingExtraError:
    if not isinstance(error, ModuleNotFoundError):
        return MissingExtraError(f"{need}, which is installed but does not load: {error}")
    return MissingExtraError(
        f"{need}, the extra '{extra}'; install it with: python -m pip install "
        f'"PATH[{extra}]", where PATH is splendor\'s checkout or wheel'
    )
