"""What every diagram is made of, whatever it shows and whatever draws it."""

from __future__ import annotations

from typing import Literal

import msgspec

from codeken.core.symbols import FILE_KIND, Symbol

EdgeKind = Literal["calls", "imports", "inherits", "overrides", "references"]
Change = Literal["added", "removed", "edited"]

FOLDER, GROUP = "folder", "group"


class Node(msgspec.Struct):
    id: str
    """A symbol's handle, a file's path, or a folder's path with a last `/`."""
    label: str
    kind: str
    """A symbol's kind, or `folder`, `document`, `route`, or `group` for several nodes in one."""
    ref: str = ""
    """What other commands take for it."""
    path: str = ""
    line: int = 0
    detail: str = ""
    """A second line for its label."""
    members: list[str] = []
    parent: str | None = None
    """The open folder that it is drawn in."""
    size: int = 1
    """How many files or symbols it stands for."""
    is_seed: bool = False
    is_open: bool = False
    """It is a box around other nodes, and has no edges of its own."""
    can_expand: bool = False
    in_cycle: bool = False
    """It is, or holds, a file of an import cycle."""
    hub_of: int = 0
    """For a hub, how many nodes use it. Their edges are folded."""
    change: Change | None = None
    url: str | None = None


class Edge(msgspec.Struct):
    source: str
    target: str
    kind: str
    count: int = 1
    is_weak: bool = False
    """A lazy import, a call that an override may take, or a mere mention."""
    in_cycle: bool = False
    is_folded: bool = False
    """It is drawn only on request, to keep the rest legible."""
    change: Change | None = None


class Diagram(msgspec.Struct):
    title: str
    nodes: list[Node]
    edges: list[Edge]
    left_out: int = 0
    """The nodes that the limit left out."""
    notes: list[str] = []
    """What else is not drawn."""


def id_of(symbol: Symbol) -> str:
    return symbol.path if symbol.kind == FILE_KIND else symbol.handle


def short_path(path: str) -> str:
    return "/".join(path.split("/")[-2:])


def symbol_node(symbol: Symbol) -> Node:
    if symbol.kind == FILE_KIND:
        return file_node(symbol.path)
    place = short_path(symbol.path)
    return Node(symbol.handle, symbol.name, symbol.kind, symbol.ref, symbol.path, symbol.line, place)


def file_node(path: str, kind: str = FILE_KIND) -> Node:
    folder, slash, name = path.rpartition("/")
    return Node(path, name, kind, path, path, detail=folder + slash)
