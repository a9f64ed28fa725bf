"""Which frameworks each package of a repository uses."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import translate
from functools import cache
from posixpath import basename, dirname
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from codeken.languages.frameworks.manifests import dependencies, package_of

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Sources


class Detector(NamedTuple):
    name: str
    title: str
    dependencies: str
    """The names that it is published under, separated by spaces. Their version is the flavor's."""
    imports: str = ""
    files: str = ""
    text: str = ""
    """A pattern for the files that are marked as holding routes or client calls."""
    companions: str = ""
    """Globs for other dependencies that imply it."""


DETECTORS = (
    Detector("react", "React", "react", "react react-dom"),
    Detector("nextjs", "Next.js", "next", "next", "next.config.*"),
    Detector("vite", "Vite", "vite", "vite", "vite.config.*"),
    Detector("vue", "Vue", "vue", "vue", "*.vue"),
    Detector("nuxt", "Nuxt", "nuxt nuxt3", "nuxt", "nuxt.config.*"),
    Detector("svelte", "Svelte", "svelte", "svelte", "*.svelte"),
    Detector("sveltekit", "SvelteKit", "@sveltejs/kit", "@sveltejs/kit", "+page.svelte +server.?s"),
    Detector("express", "Express", "express", "express"),
    Detector("fastapi", "FastAPI", "fastapi fastapi-slim", "fastapi"),
    Detector("flask", "Flask", "flask", "flask"),
    Detector("django", "Django", "django", "django"),
    Detector(
        "aspnet",
        "ASP.NET",
        "microsoft.net.sdk.web microsoft.aspnetcore.app",
        companions="microsoft.aspnetcore.mvc* microsoft.aspnet.*",
        text=r"using Microsoft\.AspNetCore\.Mvc\b|WebApplication\.Create",
    ),
    Detector(
        "spring",
        "Spring",
        "spring-boot-starter-parent org.springframework.boot spring-boot-dependencies spring-context",
        companions="spring-boot-starter* spring-web*",
        text=r"import org\.springframework\b",
    ),
    Detector(
        "graphql",
        "GraphQL",
        "graphql graphql-core graphql-java",
        "graphql graphene strawberry ariadne @apollo/client @apollo/server",
        "*.graphql *.graphqls *.gql",
        companions="graphene* strawberry-graphql ariadne @apollo/* apollo-server* graphql-* hotchocolate*"
        " spring-boot-starter-graphql",
    ),
    Detector(
        "htmx",
        "HTMX",
        "htmx.org",
        "htmx.org django_htmx",
        "htmx.js htmx.min.js",
        r"hx-(?:get|post|put|patch|delete)=",
        companions="django-htmx flask-htmx htmx*",
    ),
)
IMPORTED = sorted({name for detector in DETECTORS for name in detector.imports.split()})


class Clue(Struct, frozen=True):
    kind: str
    """dependency, import, file or text."""
    path: str
    """The first file that shows it."""
    detail: str
    files: int
    """How many files show it."""


class Flavor(Struct, frozen=True):
    name: str
    title: str
    version: str | None
    """As the manifest declares it."""
    confidence: str
    """high where it is declared and used, medium where it is only declared or only used, else low."""
    evidence: list[Clue]


class Package(Struct, frozen=True):
    path: str
    flavors: list[Flavor]


class _Sign(NamedTuple):
    detector: Detector
    kind: str
    path: str
    detail: str
    version: str = ""


@cache
def _matcher(glob: str) -> Callable[[str], object]:
    return re.compile("|".join(map(translate, glob.split())) or "(?!)").match


def packages(sources: Sources, importers: Mapping[str, Iterable[str]]) -> list[Package]:
    """`importers` has the files that import each of `IMPORTED`. A file is of the nearest manifest above."""
    homes = {home for path in sources.paths if (home := package_of(path)) is not None}
    found: dict[str, dict[Detector, list[_Sign]]] = defaultdict(lambda: defaultdict(list))
    for sign in _signs(sources, importers):
        home = dirname(sign.path)
        while home and home not in homes:
            home = dirname(home)
        found[home][sign.detector].append(sign)
    return [
        Package(
            home or ".",
            [_flavor(one, signs[one], _version(found, home, one)) for one in DETECTORS if one in signs],
        )
        for home, signs in sorted(found.items())
    ]


def _version(found: dict[str, dict[Detector, list[_Sign]]], home: str, detector: Detector) -> str | None:
    """A package that declares none has that of the package around it."""
    for sign in found.get(home, {}).get(detector, ()):
        if sign.version and sign.detail in detector.dependencies.split():
            return sign.version
    return _version(found, dirname(home), detector) if home else None


def _signs(sources: Sources, importers: Mapping[str, Iterable[str]]) -> Iterator[_Sign]:
    declared = {p: dependencies(p, sources.text(p)) for p in sources.paths if package_of(p) is not None}
    names = [(path, basename(path)) for path in sources.paths]
    for detector in DETECTORS:
        for glob in f"{detector.dependencies} {detector.companions}".split():
            for path, versions in declared.items():
                for name in filter(_matcher(glob), versions):
                    yield _Sign(detector, "dependency", path, name, versions[name])
        for name in detector.imports.split():
            yield from (_Sign(detector, "import", path, name) for path in importers.get(name, ()))
        for glob in detector.files.split():
            matches = _matcher(glob)
            yield from (_Sign(detector, "file", path, glob) for path, name in names if matches(name))
    for path in sources.marks:
        text = sources.text(path)
        for detector in DETECTORS:
            if detector.text and (shown := re.search(detector.text, text)):
                yield _Sign(detector, "text", path, shown[0])


def _flavor(detector: Detector, signs: list[_Sign], version: str | None) -> Flavor:
    groups = defaultdict(list)
    for sign in signs:
        groups[sign.kind, "" if sign.kind == "text" else sign.detail].append(sign)
    clues = [Clue(g[0].kind, g[0].path, g[0].detail, len({sign.path for sign in g})) for g in groups.values()]
    kinds = {clue.kind for clue in clues}
    confidence = (
        "high" if "dependency" in kinds and len(kinds) > 1 else "low" if kinds == {"file"} else "medium"
    )
    return Flavor(detector.name, detector.title, version, confidence, clues)


def homes_of(sources: Sources, name: str, wanted: str) -> list[str]:
    """The folders, each empty or ending in `/`, of the npm packages that use a framework.

    Only those that hold a path with `wanted` in it are considered, which spares reading the others.
    """
    detector = next(detector for detector in DETECTORS if detector.name == name)
    candidates = [path for path in sources.paths if re.search(wanted, path)]
    homes = []
    for manifest in sources.files_named("package.json") if candidates else ():
        home = manifest.removesuffix("package.json")
        if any(path.startswith(home) for path in candidates):
            declared = dependencies(manifest, sources.text(manifest))
            homes += [home] if any(map(_matcher(detector.dependencies), declared)) else []
    for glob in (glob for glob in detector.files.split() if glob.endswith(".config.*") and candidates):
        configs = [path for end in ("js", "mjs", "ts") for path in sources.files_named(glob[:-1] + end)]
        homes += [path.removesuffix(basename(path)) for path in configs]
    return sorted(set(homes))
