"""A result on its way out, as JSON or as text. Both pass the redactor."""

from __future__ import annotations

import errno
import re
from collections.abc import Mapping
from typing import Any, cast

import msgspec

from codeken.core.errors import KenError, NotFoundError
from codeken.core.redact import may_hold_secret, redact, redact_data
from codeken.core.wording import on_one_line
from codeken.operations._operation import Operation
from codeken.operations._page import Line, Page

_PATH_WITH_AN_ESCAPE = re.compile(rb'"path":("[^"\\]*+(?:\\.[^"\\]*+)++")')


def json_text(result: object) -> str:
    text = msgspec.json.encode(result).decode()
    # Only `audit secrets --reveal` gives such a result.
    if getattr(result, "is_revealed", False) or not may_hold_secret(text):
        return text
    # Strings are redacted one by one, since JSON's escapes would hide quotes and line ends.
    return msgspec.json.encode(redact_data(msgspec.json.decode(text))).decode()


def json_data(result: object) -> Any:
    """What a reader of `json_text` gets."""
    return msgspec.json.decode(json_text(result))


def text_lines(
    operation: Operation, result: object, arguments: Mapping[str, Any], budget: int | None, here: str = ""
) -> list[Line]:
    if operation.text is None:
        return [Line(json_text(result), "code")]
    page = Page(arguments, _odd_names(result), here)
    operation.text(result, page)
    return page.fitted(budget)


def _odd_names(result: object) -> set[str]:
    """The names of files and folders in a result that hold a line end."""
    paths = [msgspec.json.decode(path) for path in _PATH_WITH_AN_ESCAPE.findall(msgspec.json.encode(result))]
    return {name for path in paths for name in path.split("/") if name.strip() and on_one_line(name) != name}


def negative_answer(error: NotFoundError) -> dict[str, object]:
    return {**error.data, "error": str(error)}


def _is_about_room(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return getattr(error, "sqlite_errorname", "") == "SQLITE_FULL"


def failure_text(error: Exception) -> str:
    """One sentence and a next step, whatever went wrong."""
    if isinstance(error, KenError):
        return redact(str(error))
    # Before Python 3.13, that is how `Path.resolve` reports a loop of links.
    if isinstance(error, RuntimeError) and getattr(error.__context__, "errno", None) == errno.ELOOP:
        error = cast(OSError, error.__context__)
    if _is_about_room(error):
        return "a disk is full, or a file is as large as it may be; check the free space"
    if isinstance(error, OSError) and error.filename:
        return redact(f"cannot use {error.filename} ({error.strerror}); check the path and its permissions")
    cause = f"{type(error).__name__}: {error}".splitlines()[0]
    return redact(f"internal error ({cause:.300}); KEN_DEBUG=1 shows the traceback, for a bug report")
