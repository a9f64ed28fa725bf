"""Commits, as history keeps them."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import Struct


class FileChange(Struct, array_like=True, gc=False):
    status: str
    """Git's letter: A for added, M for modified, D for deleted, R for renamed and T for a new type."""
    path: str
    former: str = ""
    """The path that a renamed file had."""
    added: int = 0
    deleted: int = 0


class Commit(Struct, array_like=True, gc=False):
    id: str
    parents: str
    """Their ids between spaces. A shallow clone hides those of its oldest commits."""
    name: str
    email: str
    """The author's, as written: `.mailmap` may change, so it is applied later."""
    time: int
    subject: str
    changes: list[FileChange]
    """None are kept for a merge, whose changes are those of the commits that it brings."""


class Person(NamedTuple):
    name: str
    email: str

    @property
    def is_bot(self) -> bool:
        return "[bot]" in self.name or "[bot]" in self.email
