"""What the frameworks that route by the paths of files have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from codeken.languages.frameworks.records import VERBS, Place, Route
from codeken.languages.frameworks.shapes import shapes_of, with_brackets
from codeken.languages.frameworks.tracing import values as v

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

SCRIPT_ENDS = (".js", ".jsx", ".mjs", ".ts", ".tsx")


class Folder:
    """The files of one package, by their paths within it."""

    def __init__(self, tracer: Tracer, home: str, framework: str) -> None:
        self._tracer, self._framework = tracer, framework
        self._paths = {path[len(home) :]: path for path in tracer.sources.paths if path.startswith(home)}

    def under(self, folder: str, ends: tuple[str, ...]) -> Iterator[tuple[list[str], str, str]]:
        """Each file's folders below `folder`, its name without the extension, and its path."""
        for inner, path in self._paths.items():
            if inner.startswith(folder) and inner.endswith(ends) and not inner.endswith(".d.ts"):
                *folders, name = inner[len(folder) :].split("/")
                yield folders, name.rpartition(".")[0], path

    def find(self, stems: Iterable[str], ends: tuple[str, ...] = SCRIPT_ENDS) -> tuple[str, ...]:
        return tuple(self._paths[stem + end] for stem in stems for end in ends if stem + end in self._paths)

    def route(self, method: str, path: str, handler: Place) -> Route:
        shapes = shapes_of(with_brackets(path))
        return Route(method, path, self._framework, shapes, handler, handler)

    def export(self, path: str, name: str) -> Place | None:
        """Where what a file exports under a name is defined, if it exports that."""
        module = self._tracer.module(path)
        value = v.Member(module, name)
        if name in module.exports:
            return self._tracer.handler(value) or Place(path, 1)
        return self._tracer.handler(value) if module.stars and name != "default" else None

    def default(self, path: str) -> Place:
        return self.export(path, "default") or Place(path, 1)

    def verbs(self, path: str) -> dict[str, Place]:
        """The handlers that a file exports under the names of methods."""
        return {verb.upper(): place for verb in VERBS if (place := self.export(path, verb.upper()))}


def is_group(folder: str) -> bool:
    return folder.startswith("(") and folder.endswith(")")


def url_of(segments: Iterable[str]) -> str:
    return "/" + "/".join(segment for segment in segments if segment and not is_group(segment))


def ancestors(root: str, folders: list[str]) -> list[str]:
    """From the root down to the last folder, each ending in `/`."""
    return [root + "".join(f"{folder}/" for folder in folders[:depth]) for depth in range(len(folders) + 1)]
