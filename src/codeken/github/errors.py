"""The ways in which asking GitHub fails."""

from __future__ import annotations

from codeken.core.errors import KenError


class GitHubError(KenError):
    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait
        """The seconds for which asking again is pointless."""


class RateLimitError(GitHubError):
    pass


class TooSlowError(GitHubError):
    """A smaller page may succeed."""


class ScopeError(GitHubError):
    """The token may not read a field that the query names, so nothing was answered."""
