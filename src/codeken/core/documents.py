"""What a Markdown file says by itself about the code that it describes."""

from __future__ import annotations

from typing import Final

from msgspec import Struct

COVERS: Final = "covers"
LINK: Final = "link"
FENCE: Final = "fence"
MENTION: Final = "mention"

# A document shares these names, so that the index finds it without opening the others.
ANY_CLAIM: Final = "document:claims"
ANY_COVERS: Final = "document:covers"
ANY_FAULT: Final = "document:faults"


def naming(last_part: str) -> str:
    """What a document shares when it names a file or a symbol, by the last part of that name."""
    return f"document:names {last_part}"


class Claim(Struct, array_like=True, frozen=True, gc=False):
    """A glob, path or name in a document. Which code it means is settled against a view."""

    how: str
    target: str
    line: int
    anchor: str = ""
    """What follows `#`."""

    @property
    def written(self) -> str:
        return f"{self.target}#{self.anchor}" if self.anchor else self.target


class Fault(Struct, array_like=True, frozen=True, gc=False):
    line: int
    message: str


class DocumentFacts(Struct, array_like=True):
    title: str = ""
    description: str = ""
    owner: str = ""
    status: str = ""
    claims: list[Claim] = []
    faults: list[Fault] = []
