# Written by `make docs` from the table of operations. Edit the operation, not this file.
from collections.abc import Generator, Sequence
from os import PathLike
from typing import Any, Literal

class Methods:
    def watch(
        self,
        *,
        poll: bool = False,
        jobs: int | None = None,
    ) -> Generator[dict[str, Any], None, None]:
        """Refresh the graph as files change, until stopped."""

    def config(
        self,
        *,
        template: bool = False,
    ) -> dict[str, Any]:
        """Show each setting's value, and where it comes from."""

    def config_set(
        self,
        key: str,
        value: str,
    ) -> dict[str, Any]:
        """Store a setting in your own config, for every repository."""
