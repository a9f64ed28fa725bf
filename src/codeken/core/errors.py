"""The errors that a user can cause. Each message is one sentence and a next step."""

from __future__ import annotations


class KenError(Exception):
    """Misuse or failure. The command exits with 2."""

    exit_code = 2


class MendedError(KenError):
    """Something was broken and has been put right, so a second try can succeed."""

    def __init__(self, news: str) -> None:
        super().__init__(f"{news}; try again")
        self.news = news


class NotFoundError(KenError):
    """A negative answer, such as an unknown or ambiguous ref. The command exits with 1."""

    exit_code = 1

    def __init__(self, message: str, data: dict[str, object] | None = None) -> None:
        super().__init__(message)
        self.data = data or {}
        """What `--json` prints beside the message, such as the candidates of an ambiguous ref."""
