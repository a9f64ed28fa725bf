"""An index that takes too long for a hook, as a first one does, runs once in a process of its own."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from codeken.core.platforms.processes import start_and_leave
from codeken.index.repository import Repository

if TYPE_CHECKING:
    from codeken.languages.frameworks.records import Survey

NOTICE = (
    "ken is indexing this repository in the background. Until that ends, edits are not checked, and its "
    "commands wait."
)
# The time that a new process gets to take the writer's lock, or a failed one rests.
_PAUSE_SECONDS = 60


def index(repository: Repository, even_if_busy: bool = False) -> None:
    """Unless another process is at it, or was just started for it."""
    from filelock import FileLock

    folder = repository.prepared_folder()
    mark = folder / "indexing"
    with FileLock(folder / "indexing.lock"):
        is_recent = mark.exists() and abs(time.time() - mark.stat().st_mtime) < _PAUSE_SECONDS
        if is_recent or (not even_if_busy and repository.is_being_written()):
            return
        mark.touch()
    # -P keeps the current folder off the path, since nothing in a checkout may be imported.
    command = [sys.executable, "-P", "-m", __name__, str(repository.root)]
    start_and_leave(command)


def _survey_routes(repository: Repository) -> Survey | None:
    web = repository.work_tree().web
    return web.product if web.has_clients else None


def _index(root: str) -> None:
    from pathlib import Path

    from codeken.agents.hooks import log
    from codeken.core.config import load_config

    try:
        repository = Repository(Path(root), load_config(Path(root)))
        repository.refresh(background=True)
        # The check of an edit needs the routes, and their first survey may outlast every hook too.
        repository.answer(lambda: _survey_routes(repository), refresh=False)
        (repository.folder / "indexing").unlink(missing_ok=True)
    except Exception as error:
        log.record(root, f"the index in the background failed: {error}")


if __name__ == "__main__":
    _index(sys.argv[1])
