"""Finding the user's own programs."""

from __future__ import annotations

import os
import shutil
from pathlib import Path


def program_outside(name: str, work_tree: Path | None) -> str | None:
    """Nothing in a checkout is run, even if PATH leads there."""
    for folder in path_outside(work_tree):
        program = shutil.which(name, path=folder)
        if program and not _lies_in(program, work_tree):
            return program
    return None


def path_outside(work_tree: Path | None) -> list[str]:
    """The folders of PATH that a checkout cannot fill."""
    return [
        folder for folder in os.get_exec_path() if os.path.isabs(folder) and not _lies_in(folder, work_tree)
    ]


def _lies_in(path: str, work_tree: Path | None) -> bool:
    return work_tree is not None and Path(path).resolve().is_relative_to(work_tree)
