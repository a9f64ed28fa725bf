"""Each source file with its layer and role, and the files that the others hinge on."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import msgspec

from codeken.core.symbols import Symbol
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE
from codeken.navigate.entries import entry_points
from codeken.navigate.file_graph import FileGraph, chief_symbols, product_graph
from codeken.navigate.remembered import remembered
from codeken.navigate.source_files import source_files
from codeken.navigate.sources import Sources
from codeken.navigate.wording import VALUE_KINDS, first_sentence, some_of

LAYERS = {
    "top": "uses the rest",
    "middle": "uses and is used",
    "base": "the rest leans on it",
    "apart": "no ties to other files",
    "beside": "examples, scripts and copied code",
}
"""From the top down, with what each means."""
OTHER = "other"

# The share of a file's ties that lead out of it.
_TOP, _BASE = 0.7, 0.3
# Paths are counted among the best-connected files only, since the time grows with files times ties.
_MOST_ON_PATHS = 2500
# Past this product of the two, the ways are counted from an even sample of the files.
_MOST_STEPS = 4_000_000
_SUMMARY_WIDTH, _SUMMARY_NAMES = 70, 3
_BOILERPLATE = re.compile(
    r"(?i)copyright|licen[sc]e|\(c\)|eslint|@author|\$Id|file is part of|^\W|^package \S+$"
)
# Javadoc's links, reStructuredText's roles and underlines, and XML's tags.
_DOC_MARKUP = re.compile(r"\{@\w+ ([^}]*)\}|:\w+:`~?([^`]*)`|[~=*-]{4,}|</?(?:summary|p)>")
_BY_NAME = {
    "helpers": re.compile(
        r"(?i)(?:^|[/_.-])(?:utils?|utilities|helpers?|common|misc|tools)(?:\.\w+$|/[^/]+$)"
    ),
    "models": re.compile(r"(?i)(?:^|[/_.-])(?:models?|entity|dtos?)(?:\.\w+$|/[^/]+$)"),
    "handlers": re.compile(r"(?i)(?:^|[/_.-])(?:views|handlers?|controllers?)(?:\.\w+$|/[^/]+$)"),
    "services": re.compile(r"(?i)services?(?:\.\w+$|/[^/]+$)"),
}
_PACKAGE_FILE = re.compile(r"(?:^|/)(?:__init__\.py|index\.\w+|mod\.rs|lib\.rs|package-info\.java|doc\.go)$")

RoleOf = Callable[[str, Sequence[Symbol]], str | None]
"""Names what a file is for, from its path and its symbols."""


class Described(msgspec.Struct, frozen=True):
    path: str
    layer: str
    role: str
    summary: str
    lines: int
    used_by: int
    """How many source files use it."""
    uses: int
    through: float
    """The share of the shortest ways between other files that run through it."""


def described_files(repository: Repository, role_of: RoleOf) -> list[Described]:
    """By path."""
    return remembered(repository, "overview", list[Described], lambda: _described(repository, role_of))


def _described(repository: Repository, role_of: RoleOf) -> list[Described]:
    graph = repository.graph
    every = source_files(repository)
    files = product_graph(graph, every)
    product = set(files.paths)
    used_by, uses, through = files.used_by(), files.uses(), _through(files)
    manifests = [path for path, language in graph.languages().items() if language in NOT_CODE]
    starts = entry_points(graph, Sources(repository), product, manifests)
    # Many a module ends in a demonstration, which makes it no entry point.
    entries = {symbol.path for symbol, why in starts if why != "script" or not used_by[symbol.path]}
    described = []
    for path in every:
        file, *_ = symbols = graph.symbols_in(path)
        chiefs = chief_symbols(symbols, files.users)
        layer = _layer(used_by[path], uses[path]) if path in product else "beside"
        role = "entry" if path in entries else _role(path, symbols, chiefs, role_of)
        counts = file.end_line, used_by[path], uses[path], through.get(path, 0.0)
        described.append(Described(path, layer, role, _summary(file, chiefs), *counts))
    return described


def _layer(used_by: int, uses: int) -> str:
    if not used_by + uses:
        return "apart"
    outward = uses / (used_by + uses)
    return "top" if outward >= _TOP else "base" if outward <= _BASE else "middle"


def _role(path: str, symbols: Sequence[Symbol], chiefs: Sequence[Symbol], role_of: RoleOf) -> str:
    kinds = {symbol.kind for symbol in chiefs}
    if _PACKAGE_FILE.search(path) and not kinds:
        return "package"
    if role := role_of(path, symbols):
        return role
    if "component" in kinds:
        return "user-interface"
    if kinds and kinds <= VALUE_KINDS:
        return "constants"
    if kinds and kinds <= {"interface", "type", "enum", "declaration", *VALUE_KINDS}:
        return "types"
    return next((role for role, pattern in _BY_NAME.items() if pattern.search(path)), OTHER)


def _summary(file: Symbol, chiefs: Sequence[Symbol]) -> str:
    """Its own description if it has one, and else what it defines."""
    own = _plain_sentence(file.doc)
    if own.count(" ") > 1 and not _BOILERPLATE.search(own):
        return own
    names = some_of([symbol.name for symbol in chiefs], _SUMMARY_NAMES)
    # Where a file is named for its class, the class's description is the file's.
    is_namesake = bool(chiefs) and f"/{chiefs[0].short_name}.".lower() in f"/{file.path}".lower().replace(
        "_", ""
    )
    described = _plain_sentence(chiefs[0].doc) if is_namesake else ""
    return described if described[:1].isalpha() else names


def _plain_sentence(doc: str) -> str:
    return first_sentence(_DOC_MARKUP.sub(lambda found: found[1] or found[2] or "", doc), _SUMMARY_WIDTH)


def _through(files: FileGraph) -> dict[str, float]:
    import networkx

    degrees = files.used_by() + files.uses()
    paths = sorted(degrees, key=lambda path: (-degrees[path], path))[:_MOST_ON_PATHS]
    place = {path: index for index, path in enumerate(paths)}
    graph = networkx.DiGraph()
    graph.add_nodes_from(place.values())
    graph.add_edges_from(sorted((place[a], place[b]) for a, b in files.ties if a in place and b in place))
    starts = range(0, len(paths), 1 + len(paths) * graph.size() // _MOST_STEPS)
    counts = networkx.betweenness_centrality_subset(graph, starts, graph)
    ways = sum(len(networkx.descendants(graph, start)) for start in starts) or 1
    return {path: round(counts[index] / ways, 4) for path, index in place.items()}
