"""What a survey of a tree finds. Paths may hold `HOLE` where the source does not show a part."""

from __future__ import annotations

from itertools import takewhile
from typing import Final

from msgspec import Struct

ANY: Final = "ANY"
"""The method of a route that takes every method, and of a request whose method is unknown."""
VERBS: Final = ("get", "post", "put", "patch", "delete", "head", "options")


def nearness(path: str, other: str) -> int:
    """How many folders two files have in common."""
    pairs = zip(path.split("/")[:-1], other.split("/")[:-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


class Place(Struct, frozen=True, array_like=True):
    path: str
    line: int
    name: str = ""
    """Of what is defined there, if it has one."""
    end_line: int = 0


class Route(Struct, frozen=True, array_like=True):
    method: str
    path: str
    framework: str
    shapes: tuple[str, ...]
    """The path in the spelling that `shapes.py` gives all frameworks."""
    site: Place
    handler: Place | None
    name: str = ""
    mounted: bool = True
    """False where no application is seen to include its router, so that `path` may lack a prefix."""
    layouts: tuple[str, ...] = ()
    middleware: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """Other paths that the framework derives from it."""
    generated: bool = False
    """It is one of a stock set that the framework makes by itself, as Django's admin does for each model."""


class Gap(Struct, frozen=True, array_like=True):
    """A place that may serve routes which the source does not show."""

    prefix: str
    framework: str
    site: Place
    package: str = ""
    """The package that supplies them; empty where code that could not be followed does."""
    is_mount: bool = True
    """False where a router is only handed to other code."""


class Request(Struct, frozen=True, array_like=True):
    method: str
    url: str
    site: Place


class Survey(Struct):
    routes: list[Route] = []
    requests: list[Request] = []
    gaps: list[Gap] = []
    abandoned: list[str] = []
    """The files that may serve routes, and were too intricate to follow to its end."""
