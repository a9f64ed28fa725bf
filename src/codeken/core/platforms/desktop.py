"""Opening a page in the user's browser."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from codeken.core.platforms.processes import start_and_leave


def open_on_desktop(address: str) -> bool:
    """False without a desktop: a browser for terminals would take over the one that ken or git runs in."""
    if not _has_desktop():
        return False
    # A browser that kept git's streams open would keep an agent waiting, and git's variables are not for it.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    with suppress(OSError):
        start_and_leave([sys.executable, "-I", "-m", "webbrowser", "-t", address], environment)
    return True


def _has_desktop() -> bool:
    """An editor's remote terminal sets BROWSER to a program that opens pages on the user's own machine."""
    if any(os.environ.get(name) for name in ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")):
        return True
    return sys.platform in ("darwin", "win32") and "SSH_CONNECTION" not in os.environ
