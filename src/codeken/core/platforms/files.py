"""Opening files, and who owns them. Windows has no owner's bits: a user's own folders are private there."""

from __future__ import annotations

import os
import sys

if sys.platform == "win32":
    AS_BYTES = os.O_BINARY
    ONLY_THE_FILE = 0
else:
    AS_BYTES = 0
    # Neither through a link, nor waiting for the writer of a pipe.
    ONLY_THE_FILE = os.O_NOFOLLOW | os.O_NONBLOCK


def user_id() -> int | None:
    if sys.platform == "win32":
        return None
    return os.geteuid()


def is_open_to_others(status: os.stat_result) -> bool:
    return user_id() is not None and bool(status.st_mode & 0o077)


def is_mine_alone(status: os.stat_result) -> bool:
    return user_id() in (None, status.st_uid) and not is_open_to_others(status)


def keep_owner(new: os.PathLike[str], old: os.stat_result) -> None:
    """Run by root, as in a container, a file that replaces another would no longer be its owner's."""
    if sys.platform != "win32" and user_id() == 0 and old.st_uid != 0:
        os.chown(new, old.st_uid, old.st_gid)
