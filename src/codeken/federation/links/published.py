"""What a repository publishes: the starts of the import paths by which other code can reach it."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from posixpath import basename, dirname, join
from typing import Any, NamedTuple

from codeken.core import jsonc
from codeken.core.facts import SCOPE_MARK
from codeken.core.testfiles import is_beside_the_product, is_test
from codeken.index.repository import Repository
from codeken.index.views import View

_NOT_PUBLISHED = re.compile(
    r"tests?|testing|docs?|examples?|scripts|tools|benchmarks?|setup|conftest|noxfile"
)


class Name(NamedTuple):
    family: str
    """That of the languages which import it."""
    path: str


def published_by(repository: Repository) -> set[Name]:
    """A manifest among tests or examples publishes nothing."""
    view, names = repository.work_tree(), set[Name]()
    for path in view.languages:
        reader = next((read for pattern, read in _READERS if pattern.fullmatch(basename(path))), None)
        if reader and not is_test(path, repository.config) and not is_beside_the_product(path):
            # A manifest that cannot be parsed is its own project's trouble.
            with suppress(ValueError, RecursionError):
                names.update(reader(_Project(repository, view, dirname(path)), path, view.text(path) or ""))
    return names


def is_within(imported: str, published: str) -> bool:
    """Whole parts must match: `flask_cors` is not within `flask`."""
    return imported == published or (imported.startswith(published) and imported[len(published)] in "./\\:")


class _Project(NamedTuple):
    repository: Repository
    view: View
    folder: str

    def files(self, below: str = "") -> list[str]:
        """From that folder of the project."""
        start = join(self.folder, below, "").lstrip("/")
        return [path.removeprefix(start) for path in self.view.languages if path.startswith(start)]

    def scopes(self, language: str, mark: str) -> set[str]:
        """The packages or namespaces that its source declares."""
        paths = (join(self.folder, path) for path in self.files())
        own = [
            p for p in paths if self.view.languages[p] == language and not is_test(p, self.repository.config)
        ]
        # A file shares each scope on the way to its own, which is the longest.
        shared = (
            [name for name in self.view.interface(path).shared if name.endswith(SCOPE_MARK)] for path in own
        )
        return {max(names, key=len).removeprefix(mark).strip(".") for names in shared if names} - {""}


def _python(project: _Project, path: str, text: str) -> Iterator[Name]:
    """Its packages, and a lone module that has the project's name."""
    named = re.search(r"""(?mi)^\s*name\s*[=:]\s*["']?([\w.-]+)""", text)
    if named is None and basename(path) != "setup.py":
        return
    own = re.sub(r"[.-]", "_", named[1]).lower() if named else ""
    for below in ("", "src", "lib"):
        for file in project.files(below):
            top, _, rest = file.partition("/")
            is_package = rest == "__init__.py" or (below == "src" and rest.endswith("/__init__.py"))
            if (is_package and not _NOT_PUBLISHED.fullmatch(top)) or file.lower() == f"{own}.py":
                yield Name("python", top.removesuffix(".py"))


def _npm(project: _Project, path: str, text: str) -> Iterator[Name]:
    if isinstance(name := _at(jsonc.loads(text), "name"), str):
        yield Name("script", name)


def _go(project: _Project, path: str, text: str) -> Iterator[Name]:
    if module := re.search(r'(?m)^\s*module\s+"?([^\s"]+)', text):
        yield Name("go", module[1])


def _cargo(project: _Project, path: str, text: str) -> Iterator[Name]:
    manifest = tomllib.loads(text)
    if isinstance(name := _at(manifest, "lib", "name") or _at(manifest, "package", "name"), str):
        yield Name("rust", name.replace("-", "_"))


def _maven_or_gradle(project: _Project, path: str, text: str) -> Iterator[Name]:
    """Their coordinates are no import paths, so the packages of its source stand for them."""
    yield from (Name("java", package) for package in project.scopes("java", "java:"))


def _nuget(project: _Project, path: str, text: str) -> Iterator[Name]:
    if not re.search(r"(?i)<IsTestProject>\s*true|Microsoft\.NET\.Test\.Sdk", text):
        yield from (Name("csharp", namespace) for namespace in project.scopes("csharp", "cs:"))


def _composer(project: _Project, path: str, text: str) -> Iterator[Name]:
    manifest = jsonc.loads(text)
    for standard in ("psr-4", "psr-0"):
        if isinstance(namespaces := _at(manifest, "autoload", standard), dict):
            yield from (
                Name("php", namespace.strip("\\")) for namespace in namespaces if namespace.strip("\\")
            )


def _gem(project: _Project, path: str, text: str) -> Iterator[Name]:
    yield from (Name("ruby", file.partition("/")[0].removesuffix(".rb")) for file in project.files("lib"))


def _at(table: Any, *keys: str) -> object:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


_Reader = Callable[[_Project, str, str], Iterator[Name]]
_READERS: list[tuple[re.Pattern[str], _Reader]] = [
    (re.compile(r"pyproject\.toml|setup\.py|setup\.cfg"), _python),
    (re.compile(r"package\.json"), _npm),
    (re.compile(r"go\.mod"), _go),
    (re.compile(r"Cargo\.toml"), _cargo),
    (re.compile(r"pom\.xml|build\.gradle(?:\.kts)?"), _maven_or_gradle),
    (re.compile(r".+\.(?:csproj|nuspec)"), _nuget),
    (re.compile(r"composer\.json"), _composer),
    (re.compile(r".+\.gemspec"), _gem),
]
