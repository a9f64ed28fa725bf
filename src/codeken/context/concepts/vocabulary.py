"""The concepts that a repository can be asked about: universal roles, and its own folders and packages.

Roles are data, in `roles/*.toml`. Each table there is one role:

    about  One line that says what it is.
    asked  The phrases in which people ask for it, between commas, the plainest first.
    signs  Words that code of this role uses, and little other code does. `max_age` is also `maxAge`.
           The first is the role's own word.
    hints  Words that it uses, and other code does too.
    uses   Outside packages or their members, in lower case, with a dot for `/`, `::` and `\\`.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from functools import cache
from typing import Literal

import msgspec

from codeken.core.errors import KenError
from codeken.core.suggest import did_you_mean
from codeken.index.repository import Repository
from codeken.navigate.remembered import remembered
from codeken.navigate.source_files import source_files
from codeken.store.outside import dotted, imported_packages
from codeken.store.web import importers

Origin = Literal["role", "folder", "package", "flavor"]

_ROLES_FOLDER = os.path.join(os.path.dirname(__file__), "roles")
_NAMESPACES = {"aspnet": "aspnetcore", "spring": "springframework"}
# A folder of one file says no more than the file's name.
_SMALLEST_FOLDER = 2
# These say where code is kept, and nothing of what it does.
_PLAIN_FOLDERS = re.compile(
    r"(?i)src|source|libs?|main|java|kotlin|scala|com|org|io|pkg|internal|include|packages|apps?|v?\d+|[^a-z].*"
)


class Concept(msgspec.Struct, frozen=True):
    name: str
    """`caching` for a role. Any other starts with its origin: `folder:billing`, `package:redis`."""
    origin: Origin
    summary: str
    asked: tuple[str, ...]
    signs: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()


@cache
def roles() -> tuple[Concept, ...]:
    """The concepts of every repository, by name."""
    tables: dict[str, dict[str, str]] = {}
    for name in os.listdir(_ROLES_FOLDER):
        with open(os.path.join(_ROLES_FOLDER, name), "rb") as file:
            tables |= msgspec.toml.decode(file.read())
    return tuple(
        Concept(
            name,
            "role",
            table["about"],
            asked=tuple(dict.fromkeys([name.replace("-", " "), *table["asked"].split(", ")])),
            signs=tuple(table["signs"].split()),
            hints=tuple(table["hints"].split()),
            uses=tuple(table.get("uses", "").split()),
        )
        for name, table in sorted(tables.items())
    )


def vocabulary(repository: Repository) -> list[Concept]:
    """The roles, and then the repository's own concepts, the largest of each origin first."""

    def own() -> list[Concept]:
        source = set(source_files(repository))
        return [*_flavors(repository), *_folders(source), *_packages(repository, source)]

    return [*roles(), *remembered(repository, "concepts", list[Concept], own)]


def concept_named(repository: Repository, name: str) -> Concept:
    """By its whole name, the part after the colon, or a phrase for a role. Roles come before folders."""
    wanted = name.strip().lower()
    for role in roles():
        if role.name == re.sub(r"[\s_]+", "-", wanted):
            return role
    concepts = vocabulary(repository)
    for concept in concepts:
        if wanted in (concept.name.lower(), concept.name.lower().partition(":")[2]):
            return concept
    if asked := [role for role in roles() if wanted in role.asked]:
        return asked[0]
    otherwise = "`ken concepts` lists them"
    raise KenError(f'no concept "{name:.60}"; {did_you_mean(wanted, (c.name for c in concepts), otherwise)}')


def _flavors(repository: Repository) -> list[Concept]:
    from codeken.languages.frameworks.flavors import DETECTORS, IMPORTED, packages

    found = packages(repository.work_tree().web.files(), importers(repository.graph, IMPORTED))
    names = {flavor.name for package in found for flavor in package.flavors}
    return [
        Concept(
            f"flavor:{detector.name}",
            "flavor",
            f"Code that is built on {detector.title}",
            asked=(detector.name, detector.title),
            signs=(detector.name,),
            uses=tuple(
                map(dotted, detector.imports.split() or [_NAMESPACES.get(detector.name, detector.name)])
            ),
        )
        for detector in DETECTORS
        if detector.name in names
    ]


def _folders(source: set[str]) -> list[Concept]:
    """Folders of one name are one concept, as the `admin` of each app is."""
    sizes = Counter(path[:end] for path in source for end, letter in enumerate(path) if letter == "/")
    named: dict[str, list[str]] = {}
    for folder in sorted(sizes):
        name = folder.rpartition("/")[2]
        if sizes[folder] < len(source) and not _PLAIN_FOLDERS.fullmatch(name):
            named.setdefault(name, []).append(folder)
    totals = {name: sum(sizes[folder] for folder in folders) for name, folders in named.items()}
    return [
        Concept(
            f"folder:{name}",
            "folder",
            f"The {totals[name]:,} files in {named[name][0]}/" + " and elsewhere" * (len(named[name]) > 1),
            asked=(name,),
            folders=tuple(named[name]),
        )
        for name in sorted(named, key=lambda name: (-totals[name], name))
        if totals[name] >= _SMALLEST_FOLDER
    ]


def _packages(repository: Repository, source: set[str]) -> list[Concept]:
    users = Counter(
        package
        for path, packages in imported_packages(repository.graph).items()
        if path in source
        for package in packages
    )
    return [
        Concept(
            f"package:{package}",
            "package",
            f"Code that uses {package}, which {count:,} {'file imports' if count == 1 else 'files import'}",
            asked=(package, _last_name(package)),
            uses=(dotted(package),),
        )
        for package, count in sorted(users.items(), key=lambda item: (-item[1], item[0]))
    ]


def _last_name(package: str) -> str:
    """What people call it: `redis` for `github.com/gomodule/redigo/redis/v2`."""
    return re.sub(r"(?:\.v\d+|\.h|\.hpp)$", "", dotted(package)).rpartition(".")[2]
