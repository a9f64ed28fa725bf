"""What can be read from git's own files, where starting git would take longer than the whole answer."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path


def own_folder(work_tree: Path) -> Path:
    """That of this work tree's HEAD and index."""
    folder = work_tree / ".git"
    return work_tree / _text_of(folder).removeprefix("gitdir:").strip() if folder.is_file() else folder


def common_folder(work_tree: Path) -> Path | None:
    """The one that all work trees share."""
    with suppress(OSError):
        folder = own_folder(work_tree)
        if (folder / "commondir").is_file():
            folder /= _text_of(folder / "commondir")
        if (folder / "HEAD").is_file():
            return folder.resolve()
    return None


def loose_head(work_tree: Path) -> str | None:
    """The commit that is checked out. None where only git can tell, as for a packed branch."""
    with suppress(OSError, ValueError):
        head = _text_of(own_folder(work_tree) / "HEAD")
        if head.startswith("ref: refs/heads/") and ".." not in head and (common := common_folder(work_tree)):
            head = _text_of(common / head.removeprefix("ref: "))
        if re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", head):
            return head
    return None


def branch_of(work_tree: Path) -> str | None:
    """None where no branch is checked out."""
    with suppress(OSError, ValueError):
        head = _text_of(own_folder(work_tree) / "HEAD")
        if head.startswith("ref: refs/heads/"):
            return os.fsencode(head.removeprefix("ref: refs/heads/")).decode(errors="replace")
    return None


def _text_of(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip() if file.is_file() else ""
