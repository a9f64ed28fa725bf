"""What a diagram is asked to show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Request:
    ref: str | None
    limit: int
    """The most nodes. Open folders do not count."""
    depth: int | None = None
    kinds: Sequence[str] = ()
    expand: Sequence[str] = ()
    collapse: Sequence[str] = ()
    with_tests: bool = False
    at: str | None = None
    """The full id of the commit to draw, in place of the work tree."""
    base: str | None = None
    """The full id of the commit to compare with."""
    met: set[str] = field(default_factory=set, compare=False)
    """Drawing adds the folders, files and groups that it could open or close. Copies share it."""

    def unmet(self, names: Sequence[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if self.met.isdisjoint({name, f"{name}/"})]
