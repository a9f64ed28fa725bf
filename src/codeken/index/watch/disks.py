"""Whether the system reports every change below a folder."""

from __future__ import annotations

import re
from pathlib import Path

from codeken.core.platforms import IS_LINUX

# On any other, such as a network share or a container's mount, a change from the far side has no event.
_LOCAL = frozenset(
    {"bcachefs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "jfs", "overlay", "ramfs", "tmpfs", "xfs", "zfs"}
)


def reports_every_change(root: Path, mounts: Path = Path("/proc/self/mounts")) -> bool:
    """Only Linux is known to keep the events of different folders in order."""
    try:
        rows = [line.split() for line in mounts.read_text(errors="surrogateescape").splitlines()]
    except OSError:
        return False
    kinds = {Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), row[1])): row[2] for row in rows}
    nearest = next((folder for folder in (root, *root.parents) if folder in kinds), None)
    used = {kind for folder, kind in kinds.items() if folder == nearest or folder.is_relative_to(root)}
    return IS_LINUX and bool(used) and used <= _LOCAL
