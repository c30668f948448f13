"""Expected failures. Each message names the cause and the next step."""


class FingerpostError(Exception):
    """A failure that the command line prints without a traceback."""

    exit_code = 2


class InputError(FingerpostError):
    """A flag, file or setting cannot be used."""


class LimitExceeded(InputError):
    """Input is past one of the limits in `fingerpost.core.limits`."""


class MissingExtra(InputError):
    """A feature needs an optional dependency."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return (
            f"{feature} needs the '{extra}' extra. "
            f'In a clone of fingerpost, run: pip install ".[{extra}]"'
        )


class StoreError(FingerpostError):
    """The store cannot be opened or written."""


class CouldNotMeasure(FingerpostError):
    """The site or the provider did not give enough to measure."""

    exit_code = 3


class SiteBlocked(CouldNotMeasure):
    """The site answered, and refused: robots.txt, a login or a bot challenge."""


def require_unicode(typed: str, what: str) -> None:
    """A name in a legacy encoding is text that JSON and SQLite cannot hold. It may be a secret."""
    try:
        typed.encode()
    except UnicodeEncodeError:
        raise InputError(
            f"{what} holds bytes that are not UTF-8. Rename it, or type it in a UTF-8 terminal."
        ) from None
