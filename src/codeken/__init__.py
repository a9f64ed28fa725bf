"""A live, local graph of a repository.

    with codeken.open(".") as ken:
        symbols = ken.find("checkout")["symbols"]

Importing this package loads next to nothing, because the `ken` command starts here too.
"""

from __future__ import annotations

from codeken.core.errors import KenError, NotFoundError

TYPE_CHECKING = False  # Importing `typing` for this would slow every start.
if TYPE_CHECKING:
    from os import PathLike

    from codeken.surfaces.api import Ken

__all__ = ["Ken", "KenError", "NotFoundError", "__version__", "open"]
__version__ = "0.1.0"


def open(root: str | PathLike[str] | None = None, *, refresh: bool = True) -> Ken:
    """Open a repository: the folder `root`, or else the work tree around the current folder.

    Every call reflects the files on disk. With `refresh=False`, calls read the graph as it was last indexed.
    """
    from codeken.surfaces.api import Ken

    return Ken(root, refresh=refresh)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name != "Ken":
            raise AttributeError(f"module 'codeken' has no attribute '{name}'")
        from codeken.surfaces.api import Ken

        return Ken
