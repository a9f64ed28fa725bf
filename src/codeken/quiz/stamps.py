"""A cache of which check a change has, so that a hook can find a pass without loading the config.

A check's id comes from the parsed settings. A stamp's name comes from their bytes, so any edit voids it.
"""

from __future__ import annotations

import os
import time

from codeken import __version__
from codeken.core.places import CONFIG_NAME, common_git_folder, start_of, user_config_file

_KEPT_SECONDS = 7 * 24 * 60 * 60


def check_of(root: str, before: str, after: str) -> str | None:
    return start_of(_stamp(root, before, after)).decode(errors="replace") or None


def put(root: str, before: str, after: str, check: str) -> None:
    """The id must come from the settings as they are now."""
    stamp = _stamp(root, before, after)
    try:
        if not os.path.isdir(folder := os.path.dirname(stamp)):
            os.mkdir(folder)
        for old in os.scandir(folder):
            if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                os.unlink(old)
        with open(stamp, "w", encoding="utf-8") as file:
            file.write(check)
    except OSError:
        return  # The hook then takes the slow way.


def _stamp(root: str, before: str, after: str) -> str:
    from hashlib import blake2b

    files = [start_of(path) for path in (user_config_file(), os.path.join(root, CONFIG_NAME))]
    variables = sorted(item for item in os.environ.items() if item[0].startswith("KEN_"))
    name = blake2b(ascii((__version__, before, after, files, variables)).encode(), digest_size=16).hexdigest()
    return os.path.join(common_git_folder(root), "ken", "stamps", name)
