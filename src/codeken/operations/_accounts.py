"""What the reports on usage and transcripts share."""

from __future__ import annotations

import os
import re
import time
from typing import Annotated

from codeken.agents.transcripts.records import Skipped
from codeken.audit.selection import Selection
from codeken.core.errors import KenError
from codeken.core.times import iso_time, parse_time
from codeken.operations import Page, Param, Session, Surface, counted

AllProjects = Annotated[bool, Param("Cover every project", is_personal=True)]
ThisProject = Annotated[bool, Param("Cover this project alone")]


def selected(
    session: Session,
    since: str | None,
    all_projects: bool = False,
    this_project: bool = False,
    *,
    starts_wide: bool = False,
) -> Selection:
    """Outside any project, as in the home folder, a person gets them all."""
    if all_projects and this_project:
        raise KenError("--all-projects and --this-project exclude each other; give one of them")
    root = session.root if this_project or session.surface in Surface.SERVED else session.root_if_any
    is_wide = all_projects or (starts_wide and not this_project)
    return Selection(None if is_wide else root, parse_time(since) if since else 0)


def moment(seconds: float) -> str | None:
    """A time for JSON. None if it is unknown."""
    return iso_time(int(seconds)) if seconds else None


def local(when: str | None, pattern: str = "%Y-%m-%d %H:%M") -> str:
    """A `moment` for people."""
    return time.strftime(pattern, time.localtime(parse_time(when))) if when else "-"


def from_home(path: str) -> str:
    home = os.path.expanduser("~")
    return f"~{path.removeprefix(home)}" if path.startswith(home + os.sep) else path


def scope_of(project: str | None) -> str:
    return f"in {from_home(project)}" if project else "in any project"


def none_found(page: Page, what: str, project: str | None) -> None:
    given = str(page.arguments.get("since") or "").strip()
    is_an_age = re.fullmatch(r"[\d.]+ ?[A-Za-z]+", given)
    since = f" in the last {given}" if is_an_age else f" since {given}" if given else ""
    wider = "; --all-projects looks in all" if project and "all_projects" in page.arguments else ""
    page.line(f"no {what} {scope_of(project)}{since}{wider}")


def note_skipped(page: Page, skipped: Skipped) -> None:
    counts = {
        "torn record": skipped.torn,
        "unknown record": skipped.unknown,
        "unreadable file": skipped.files,
    }
    if parts := [counted(count, noun) for noun, count in counts.items() if count]:
        page.note(f"skipped {', '.join(parts)}")


def share(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "-"
