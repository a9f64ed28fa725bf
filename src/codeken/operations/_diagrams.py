"""A diagram on its way out: in a format, and into a file or a browser."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec

from codeken.core.errors import KenError, NotFoundError
from codeken.core.platforms.desktop import open_on_desktop
from codeken.core.tokens import estimate
from codeken.diagrams.formats.dot import as_dot
from codeken.diagrams.formats.mermaid import as_mermaid
from codeken.diagrams.formats.page import Contents, Frame, as_html
from codeken.diagrams.model import Diagram
from codeken.diagrams.request import Request
from codeken.diagrams.timeline import Timeline
from codeken.operations._output import json_data
from codeken.operations._session import Session

Format = Literal["mermaid", "dot", "json", "html"]
Draw = Callable[[Request], Diagram]

_BY_SUFFIX: dict[str, Format] = {
    ".dot": "dot",
    ".gv": "dot",
    ".json": "json",
    ".html": "html",
    ".htm": "html",
}
_PICTURE_SUFFIXES = (".svg", ".png", ".pdf", ".jpg", ".jpeg", ".gif", ".webp")
_EARLIER_DIAGRAM = re.compile(
    rb"""flowchart |digraph |{"title":|<!doctype html>.*script-src 'sha256-""", re.DOTALL
)
# Each one indexes the files that differ at its commit.
_FRAMES = 8


def implied_format(output: str | None, is_for_a_browser: bool) -> Format:
    suffix = os.path.splitext(output or "")[1].lower()
    if suffix in _PICTURE_SUFFIXES:
        raise KenError(
            f"ken writes no {suffix} file; name an .html file, or pipe --format dot into `dot -T{suffix[1:]}`"
        )
    return _BY_SUFFIX.get(suffix, "html" if is_for_a_browser else "mermaid")


def within_budget(drawn: Draw, request: Request, format: Format, budget: int | None) -> Diagram:
    """No program could read a diagram that was cut, so a budget takes nodes away instead."""
    diagram = drawn(request)
    if budget is not None and format == "html":
        raise KenError("no budget applies to the HTML; leave --budget out, or give --output")
    while budget is not None and (cost := estimate(f"{written_as(format, Contents(diagram))}\n")) > budget:
        count = min(request.limit, sum(not node.is_open for node in diagram.nodes))
        if count <= 1:
            raise KenError(f"the smallest such diagram takes ~{cost} tokens; raise --budget")
        request = replace(request, limit=count * 3 // 4)
        diagram = drawn(request)
        diagram.notes.append("fitted to --budget")
    return diagram


def frames_of(session: Session, drawn: Draw, request: Request, timeline: Timeline) -> list[Frame]:
    """At evenly spaced periods, each against the one before it."""
    last, frames = len(timeline.periods) - 1, list[Frame]()
    places = sorted({round(last * step / (_FRAMES - 1)) for step in range(_FRAMES)}) if last >= 0 else []
    for done, place in enumerate(places):
        if session.progress:
            session.progress("history", done, len(places))
        period = timeline.periods[place]
        then = replace(request, at=period.last_commit, base=frames[-1].commit if frames else None)
        try:
            frames.append(Frame(period.last_commit, period.start, drawn(then)))
        except NotFoundError:
            continue  # The folder came later.
    return frames


def written_as(format: Format, contents: Contents) -> str:
    """Names are redacted first, since escapes would hide a secret from the redactor."""
    contents = msgspec.convert(json_data(contents), Contents)
    if format == "html":
        return as_html(contents)
    if format == "json":
        return msgspec.json.encode(contents.diagram).decode()
    return (as_mermaid if format == "mermaid" else as_dot)(contents.diagram)


def deliver(session: Session, text: str, output: str | None, opens: bool) -> str:
    """Returns the file's name. Without one of its own, it goes beside the graph."""
    name = output or str(session.repository.prepared_folder() / "diagram.html")
    target: Path = session.folder / os.path.expanduser(name)
    try:
        if _is_the_users(target, session.root):
            raise KenError(f"{name} is a file of this repository, and no diagram; name another, or delete it")
        target.write_text(f"{text}\n", encoding="utf-8", newline="\n")
    except OSError as error:
        raise KenError(f"cannot write {name} ({error.strerror}); name a file in a writable folder") from error
    if opens and not open_on_desktop(target.resolve().as_uri()):
        session.warn("there is no desktop to open it on; set BROWSER, or open the file yourself")
    return name


def _is_the_users(target: Path, root: Path) -> bool:
    if not target.is_file() or not target.resolve().is_relative_to(root):
        return False
    with target.open("rb") as file:
        start = file.read(1024)
    return bool(start.strip()) and not _EARLIER_DIAGRAM.match(start)
