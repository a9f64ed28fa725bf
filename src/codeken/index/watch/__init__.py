"""Tells when the graph should be refreshed: once at the start, then once after each burst of changes.

Events only say when to look. The refresh compares the files itself, so a lost event delays it and no more.
"""

from __future__ import annotations

import errno
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path

from codeken.core.config import Config
from codeken.core.errors import KenError
from codeken.index.watch.bursts import Bursts
from codeken.index.watch.notifiers import system_notifier
from codeken.index.watch.scope import Scope

POLL_SECONDS = 1.0
# On a large tree, polling waits this many times as long as a look took, to stay cheap.
_POLL_REST_FACTOR = 10

_LIMIT_ADVICE = {
    errno.ENOSPC: "raise fs.inotify.max_user_watches, or leave folders out with `exclude`",
    errno.EMFILE: "raise fs.inotify.max_user_instances, or close other watchers",
}


def changes(
    root: Path, current_config: Callable[[], Config], warn: Callable[[str], None], *, poll: bool = False
) -> Generator[None, None, None]:
    """Yield whenever the files may differ from how they were at the last yield.

    All that changes while the caller is busy is merged into the next yield.
    """
    if not poll:
        try:
            while True:
                yield from _until_scope_changes(root, current_config)
        except OSError as error:
            advice = _LIMIT_ADVICE.get(error.errno or 0, "--poll skips the attempt")
            warn(f"the system cannot watch every folder ({error.strerror}), so ken polls instead; {advice}")
    while True:
        _require(root)
        started = time.monotonic()
        yield
        time.sleep(min(max(POLL_SECONDS, _POLL_REST_FACTOR * (time.monotonic() - started)), 30))


def _until_scope_changes(root: Path, current_config: Callable[[], Config]) -> Iterator[None]:
    """The watches are laid before the first yield, so what changed while there were none is seen then."""
    _require(root)
    scope = Scope(root)
    bursts = Bursts()

    def note(location: str) -> None:
        if scope.may_matter(location):
            bursts.add(location)

    with closing(system_notifier(root, note)) as notifier:
        scope.survey(current_config, notifier.add)
        while True:
            yield
            while not (locations := scope.relevant(bursts.next())):
                pass
            if any(map(scope.is_changed_by, locations)):
                return
            _require(root)


def _require(root: Path) -> None:
    if not root.is_dir():
        raise KenError(f"{root} is gone; run `ken watch` again where the repository is now")
