"""What the commands about output share, be their result data or a stream of bytes."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Annotated

from codeken.core.config import Config
from codeken.core.errors import KenError
from codeken.core.places import is_switched_on, project_around
from codeken.operations._parameters import Param
from codeken.operations._session import Session
from codeken.store import journal

if TYPE_CHECKING:
    from codeken.output.request import Request

Raw = Annotated[bool, Param("Filter nothing, as KEN_RAW=1 does")]
FilterName = Annotated[str, Param("The filter to use, whatever the command", metavar="NAME")]
Conversation = Annotated[
    str, Param("A name for this conversation: the same output is shown to it only once", metavar="ID")
]


def root_of(session: Session) -> str:
    """As `ken run` finds it. Empty outside a repository."""
    if session.given_root is not None:
        return str(session.root)
    return project_around(str(session.folder.resolve())) or ""


def words_of(command: list[str] | None) -> list[str]:
    """A command may also be given as one quoted word."""
    with suppress(ValueError):
        if command and len(command) == 1:
            return shlex.split(command[0])
    return command or []


def request_to_apply(session: Session, command: list[str] | None, filter: str | None, raw: bool) -> Request:
    from codeken.output.request import Request
    from codeken.output.shelves import filter_files

    root, words = root_of(session), words_of(command)
    if not filter and len(words) == 1 and any(file.name == words[0] for file in filter_files(root)):
        filter = words[0]
    return Request(words, root, filter_name=filter or "", is_raw=raw or is_switched_on("KEN_RAW"))


def retrieval(session: Session, key: str, lines: str | None) -> Iterator[bytes]:
    from codeken.output.recall import Original, line_range
    from codeken.output.runs import tokens_in

    first, last = (1, None) if lines is None else line_range(lines)
    settings, size = Config().filters, 0
    # Broken settings must not keep anyone from output that was cut.
    with suppress(KenError):
        settings = session.config.filters
    with closing(Original(key.strip("[]`'\" "), settings)) as original:
        label, root, conversation = original.about
        try:
            for piece in original.pieces(first, last):
                size += len(piece)
                yield piece
        finally:
            journal.record_refetch(
                journal.FILTER, label, root, tokens=tokens_in(size), conversation=conversation
            )
        if not original.is_whole:
            session.warn(
                "only the start of this output was kept; see filters.keep_megabytes, and the disk's room"
            )
        elif lines is not None and not size:
            session.warn(f"the output has no line {first:,}")
