"""A plan: the operations that answer a question, as plain data."""

from __future__ import annotations

from msgspec import Struct

Value = str | int | bool | list[str]


class Commits(Struct, omit_defaults=True):
    """Which commits of a log are kept."""

    after: str = ""
    until: str = ""
    release: str = ""
    """A tag. Its commits are those since the tag before it."""
    newest: int = 0
    """So many of the whole repository's."""
    message: list[str] = []
    """Texts that it must hold, in any letter case."""


class Keep(Struct, omit_defaults=True):
    """What is kept of an operation's list, where the operation has no argument that says so."""

    kinds: list[str] = []
    tests: bool | None = None
    """True keeps only what is in tests, and False only the rest."""
    inside: list[str] = []
    """Folders, files, globs or `path#name`."""
    outside: list[str] = []
    suffixes: list[str] = []
    """Its file's name ends in one of these."""
    only_code: bool = False
    """Its file is no document and no data."""
    name: str = ""
    """A glob for the short name, in any letter case."""
    traits: list[str] = []
    """Those of `Thing.traits` that must be there."""
    before: str = ""
    """A date."""
    commits: Commits | None = None
    tested: bool | None = None
    """Whether a test must lead to it, or none may."""
    unit: str = ""
    """Such as file, class or person: each thing gives way to the one that it belongs to."""
    among: Step | None = None
    not_among: Step | None = None
    ranked_by: str = ""
    """commits, lines or tokens: what `Thing.amount` counts. The greatest comes first."""
    first: int = 0
    """So many from the start, or if negative from the end."""


class Step(Struct, omit_defaults=True):
    operation: str
    arguments: dict[str, Value] = {}
    each: str = ""
    """The argument that takes each of `refs` in turn, or each thing that `source` finds."""
    refs: list[str] = []
    source: Step | None = None
    keep: Keep | None = None
    reply: str = ""
    """count or whether: what is said before the list."""


class Plan(Struct, omit_defaults=True):
    steps: list[Step]
    notes: list[str] = []
