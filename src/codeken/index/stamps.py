"""Stamps: how a refresh tells, without opening a file, that it has not changed."""

from __future__ import annotations

import os

_SECOND = 1_000_000_000
# File times tick every few milliseconds, or every second or two where they have no fraction.
_FINE_TICK = _SECOND // 20
_COARSE_TICK = 2 * _SECOND


def stamp_of(status: os.stat_result) -> str:
    """The inode tells apart two files that were written at once, when their folders change places."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def may_hide_an_edit(changed_ns: int, now_ns: int) -> bool:
    """Whether a second edit could still get the same times as the first."""
    tick = _FINE_TICK if changed_ns % _SECOND else _COARSE_TICK
    return abs(now_ns - changed_ns) < tick
