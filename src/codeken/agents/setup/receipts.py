"""What was there before `ken init` that its removal could not tell from its own leavings.

Empty files, folders and sections are such things. The receipt holds no setting, and lies in the user's own
folder, where no checkout can forge it. Without it, as in a teammate's clone, whatever is left empty goes too.
"""

from __future__ import annotations

from hashlib import sha256
from pathlib import Path

import msgspec

from codeken.agents.setup.pieces import Notes, Place
from codeken.core.config import user_config_path
from codeken.core.settings_files import replace_whole


class Receipt(msgspec.Struct, omit_defaults=True):
    notes: dict[str, Notes] = {}
    """By file."""
    empty: set[str] = set()
    """Files and folders."""
    made_index: bool = False


def load(place: Place) -> Receipt:
    try:
        return msgspec.json.decode(_path(place).read_bytes(), type=Receipt)
    except (OSError, ValueError):
        return Receipt()


def store(place: Place, receipt: Receipt) -> None:
    receipt.notes = {file: notes for file, notes in receipt.notes.items() if notes}
    if receipt == load(place):
        return
    path = _path(place)
    if receipt == Receipt():
        path.unlink()
        return
    path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    replace_whole(path, msgspec.json.encode(receipt, order="sorted"))


def _path(place: Place) -> Path:
    name = "user" if place.root is None else sha256(bytes(place.root)).hexdigest()[:16]
    return user_config_path().parent / "receipts" / f"{name}.json"
