"""The ways in which asking a model fails. None is retried or rerouted: that is the user's choice."""

from __future__ import annotations

from codeken.core.errors import KenError


class ModelError(KenError):
    pass


class TooSlowError(ModelError):
    def __init__(self, route: str, seconds: float) -> None:
        super().__init__(f"the route {route} gave no reply in {seconds:g} s; raise models.timeout_seconds")


class TooLongError(ModelError):
    """The request would not fit the model's context, so it was not sent."""


class MalformedReplyError(ModelError):
    """The model replied, and was paid, but not in the form that was asked for."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text
        """The reply, of which a part may still be of use."""
