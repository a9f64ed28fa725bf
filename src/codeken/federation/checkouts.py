"""Finding the checkouts below a folder, and naming them."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from codeken.core.config.remote_sources import SOURCE_SCOPE
from codeken.core.errors import KenError
from codeken.index.listing import DEPENDENCY_FOLDERS

# Deep enough for host/owner/repository.
DEPTH = 3
_NAME = re.compile(r"[\w.@+-]+(?:/[\w.@+-]+)*")
_LONGEST_NAME = 100


def checkouts_in(folder: Path, depth: int = DEPTH) -> list[Path]:
    """By path. Nothing within a checkout is searched, and no link is followed."""
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if entry.is_dir(follow_symlinks=False))
    except OSError:
        return []
    found = []
    for name in names:
        if os.path.lexists(folder / name / ".git"):
            found.append(folder / name)
        elif depth > 1 and name not in DEPENDENCY_FOLDERS and not name.startswith("."):
            found += checkouts_in(folder / name, depth - 1)
    return found


def names_for(roots: Iterable[Path], taken: Collection[str] = ()) -> dict[Path, str]:
    """A folder's own name, with as many of its parents' as it takes to tell equal ones apart."""
    parts = {root: [re.sub(r"[^\w.@+-]+", "-", part) for part in root.parts[1:]] for root in roots}
    lengths = dict.fromkeys(parts, 1)
    while True:
        names = {root: "/".join(parts[root][-length:]) for root, length in lengths.items()}
        counts = Counter([*names.values(), *taken])
        alike = [root for root, name in names.items() if counts[name] > 1]
        if not alike:
            return names
        for root in alike:
            if lengths[root] < len(parts[root]):
                lengths[root] += 1
            else:
                parts[root][-1] += "+"
                break


def checked_name(name: str, what: str) -> str:
    """It stands before the colon of a ref, so it holds none."""
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME or {".", ".."} & set(name.split("/")):
        raise KenError(f'"{name:.60}" cannot name a {what}; use letters, digits and . @ + - _ /')
    if name == SOURCE_SCOPE:
        raise KenError(f'"{name}" cannot name a {what}, since refs to remote sources start so; pick another')
    return name
