"""The installed packages, read from their metadata folders.

Every command asks, and `importlib.metadata` takes longer to import than a lookup takes to run.
"""

from __future__ import annotations

import os
import sys
from functools import cache
from typing import NamedTuple

LANGUAGE_GROUP = "codeken.languages"


class Plugin(NamedTuple):
    target: str
    """The entry point's module and attribute."""
    package: str


@cache
def distributions() -> dict[str, str]:
    """The path of each metadata folder, by its name, which holds the package's name and version."""
    found: dict[str, str] = {}
    # A relative entry follows the current folder, and nothing in a checkout may be imported.
    for folder in filter(os.path.isabs, sys.path):
        try:
            names = os.listdir(folder)
        except OSError:
            continue
        for name in sorted(names):
            if name.endswith((".dist-info", ".egg-info")):
                found.setdefault(name, f"{folder}{os.sep}{name}")
    return found


@cache
def language_plugins() -> dict[str, Plugin]:
    """The languages that other packages add, by name. Nothing is imported."""
    plugins: dict[str, Plugin] = {}
    for name, folder in distributions().items():
        text = read_metadata(folder, "entry_points.txt")
        _, _, section = text.partition(f"[{LANGUAGE_GROUP}]".encode())
        for line in map(str.strip, section.decode(errors="replace").splitlines()):
            if line.startswith("["):
                break
            language, _, target = line.partition("=")
            if target and not line.startswith(("#", ";")):
                package = name.rpartition(".")[0].partition("-")[0].replace("_", "-")
                plugin = Plugin(target.partition("[")[0].replace(" ", ""), package)
                plugins.setdefault(language.strip().lower(), plugin)
    return plugins


def read_metadata(folder: str, name: str) -> bytes:
    try:
        with open(f"{folder}{os.sep}{name}", "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""
