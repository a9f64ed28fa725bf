"""Regular expressions that users write. They run on RE2, which no pattern can make slow."""

from __future__ import annotations

from typing import Any

DIALECT = "it is RE2, without look-around or back-references"


def compiled_regex(pattern: str, **settings: bool | int) -> Any:
    """For bytes. Raises a ValueError with the reason."""
    import re2

    try:
        return re2.compile(pattern.encode(), quiet_options(**settings))
    except re2.error as error:
        reason = error.args[0]
        raise ValueError(reason.decode(errors="replace") if isinstance(reason, bytes) else reason) from None


def quiet_options(**settings: bool | int) -> Any:
    """By default RE2 writes each error to standard error too."""
    import re2

    options = re2.Options()
    options.log_errors = False
    for name, value in settings.items():
        setattr(options, name, value)
    return options
