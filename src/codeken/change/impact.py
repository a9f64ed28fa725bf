"""Impact: what depends on some symbols, level by level."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from posixpath import commonpath
from typing import NamedTuple

from codeken.change.difference import Difference
from codeken.core.changes import ADDED, EDITED, REMOVED, RENAMED
from codeken.core.edges import CALL_ROLES, Edge
from codeken.core.facts import ClassDef, FunctionDef, Role
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.index.views import View
from codeken.languages import registry

CALLS = "calls"
THROUGH_A_BASE = "may call"
OVERRIDES = "overrides"
INHERITS = "inherits"
USES = "uses"
IMPORTS = "imports"
REQUESTS = "requests"
# Where a symbol depends on the seeds in several ways, the first of these is the one told.
RELATIONS = (CALLS, REQUESTS, OVERRIDES, INHERITS, USES, THROUGH_A_BASE, IMPORTS)
_BY_ROLE = {Role.IMPORT: IMPORTS, Role.OVERRIDE: OVERRIDES, Role.INHERIT: INHERITS, Role.REQUEST: REQUESTS}
_TYPE_KINDS = ("class", "interface", "enum", "type")


class Reached(NamedTuple):
    symbol: Symbol
    depth: int
    relation: str
    target: Symbol
    """The symbol one level nearer, which it depends on."""
    line: int


class Changed(NamedTuple):
    how: str
    symbol: Symbol
    former: str = ""
    """The ref that a renamed symbol had."""


def with_members(view: View, symbol: Symbol) -> list[Symbol]:
    """Whoever uses a member uses its class, and its file."""
    if symbol.kind in CALLABLE_KINDS:
        return [symbol]
    found = {part.id: part for part in (symbol, *_other_parts(view, symbol))}
    for path in sorted({part.path for part in found.values()}):
        for other in view.symbols_in(path):
            if other.parent in found and found[other.parent].kind not in CALLABLE_KINDS:
                found[other.id] = other
    if symbol.kind in _TYPE_KINDS:
        paths = {symbol.path} | {edge.path for edge in view.edges_to(found)}
        found |= {one.id: one for path in sorted(paths) for one in _members_apart(view, symbol, path)}
    return list(found.values())


def _other_parts(view: View, symbol: Symbol) -> list[Symbol]:
    """The rest of a partial or reopened class."""

    def shared_name(part: Symbol) -> str:
        definitions = view.interface(part.path).definitions.values() if view.is_code(part.path) else ()
        classes = [one for one in definitions if type(one) is ClassDef and one.part_of]
        return next((one.parts for one in classes if one.symbol == part.id), "")

    name = shared_name(symbol)
    return [one for one in view.symbols_named(symbol.short_name) if shared_name(one) == name] if name else []


def _members_apart(view: View, owner: Symbol, path: str) -> list[Symbol]:
    """Those that a file defines as `Type.method`, outside the type's own text."""
    symbols = view.symbols_in(path)
    kinds = {symbol.id: symbol.kind for symbol in symbols}
    members = [
        symbol
        for symbol in symbols[1:]
        if symbol.name.split(".")[-2:-1] == [owner.short_name] and kinds[symbol.parent] not in _TYPE_KINDS
    ]
    if not members:
        return []
    used = view.symbols(edge.target for edge in view.edges_in(path)).values()
    namesakes = [s for s in (*symbols, *used) if s.kind in _TYPE_KINDS and s.short_name == owner.short_name]
    nearest = max([owner, *namesakes], key=lambda symbol: _nearness(symbol.path, path))
    return members if nearest.id == owner.id else []


def _nearness(home: str, path: str) -> tuple[int, int]:
    return len(commonpath([home, path])), -home.count("/")


def changed_symbols(difference: Difference) -> list[Changed]:
    """A rename is one change. A file is listed when it came, went or moved, or has nothing else to show."""
    changes, moved = difference.changes, difference.moved_files
    former = {new.id: old for old in difference.removed.values() if (new := difference.renamed_to(old))}
    old_paths = {new: old for old, new in moved.items()}
    unmoved = {(new, s.name, s.body) for old, new in moved.items() for s in difference.before.symbols_in(old)}
    still_there = {(old, s.name) for old, new in moved.items() for s in difference.after.symbols_in(new)}
    with_symbols = {symbol.path for _, symbol in changes if symbol.kind != FILE_KIND}
    renamed = {old.id for old in former.values()}
    listed = []
    for how, symbol in changes:
        if symbol.kind == FILE_KIND and symbol.path in old_paths:
            listed.append(Changed(RENAMED, symbol, old_paths[symbol.path]))
        elif symbol.kind == FILE_KIND:
            if symbol.path not in moved and (how != EDITED or symbol.path not in with_symbols):
                listed.append(Changed(how, symbol))
        elif how == ADDED and (old_paths.get(symbol.path), symbol.name) in still_there:
            if (symbol.path, symbol.name, symbol.body) not in unmoved:
                was_there = any(
                    s.name == symbol.name for s in difference.before.symbols_in(old_paths[symbol.path])
                )
                listed.append(Changed(EDITED if was_there else ADDED, symbol))
        elif symbol.id in former:
            listed.append(Changed(RENAMED, symbol, former[symbol.id].ref))
        elif how != REMOVED or (symbol.id not in renamed and (symbol.path, symbol.name) not in still_there):
            listed.append(Changed(how, symbol))
    for path in sorted(difference.touched - {symbol.path for _, symbol in changes}):
        listed += [Changed(EDITED, file) for file in difference.after.symbols_in(path)[:1]]
    return listed


def unhooked_imports(difference: Difference) -> list[Edge]:
    """The former imports that an edit of a manifest sent elsewhere."""
    before, after = difference.before, difference.after
    paths = (before.affected | after.affected) - difference.touched if difference.touches_a_manifest else ()
    lost = [edge for path in sorted(paths) for edge in difference.lost_edges(path)]
    return [edge for edge in lost if edge.role == Role.IMPORT]


def former_edges(difference: Difference) -> list[Edge]:
    """The edges that led to what a change removed or unhooked."""
    before, removed = difference.before, difference.removed
    return [*before.edges_to(removed), *unhooked_imports(difference), *before.web.edges_to(removed)]


def constructions(view: View, symbols: Iterable[Symbol]) -> list[Edge]:
    """The calls of each class whose constructor is made of one of these fields, and of its heirs."""
    owners = view.symbols(symbol.parent for symbol in symbols if symbol.kind == "field")
    level = {owner.id for owner in owners.values() if _has_generated_constructor(view, owner)}
    seen, calls = set(level), []
    while level:
        edges = view.edges_to(level)
        calls += [edge for edge in edges if edge.role == Role.CALL]
        level = {edge.source for edge in edges if edge.role == Role.INHERIT} - seen
        seen |= level
    return calls


def _has_generated_constructor(view: View, owner: Symbol) -> bool:
    key = f"{owner.name}.{registry.load(view.languages[owner.path]).constructor}"
    constructor = view.interface(owner.path).definitions.get(key)
    return type(constructor) is FunctionDef and constructor.generated


def reach(view: View, seeds: Iterable[Symbol], depth: int, more_edges: Iterable[Edge] = ()) -> list[Reached]:
    """`more_edges` count at the first level too, as do those to seeds that the view no longer has."""
    known = {seed.id: seed for seed in seeds}
    level, reached = list(known.values()), []
    edges = [(edge, _relation(edge)) for edge in more_edges]
    other_targets = view.symbols(edge.target for edge, _ in edges if edge.target not in known)
    for distance in range(1, depth + 1):
        edges += edges_into(view, level)
        edges.sort(key=lambda pair: (RELATIONS.index(pair[1]), pair[0].path, pair[0].line))
        sources = view.symbols(edge.source for edge, _ in edges if edge.source not in known)
        level = []
        for edge, relation in edges:
            if edge.source in sources and edge.source not in known:
                symbol = known[edge.source] = sources[edge.source]
                target = known.get(edge.target) or other_targets[edge.target]
                reached.append(Reached(symbol, distance, relation, target, edge.line))
                # Neither an import nor an override runs the changed code, so the effect ends there.
                if symbol.kind != FILE_KIND and relation not in (IMPORTS, OVERRIDES):
                    level.append(symbol)
        edges = []
    return reached


def _relation(edge: Edge) -> str:
    return CALLS if edge.role in CALL_ROLES else _BY_ROLE.get(edge.role, USES)


def edges_into(view: View, symbols: list[Symbol]) -> Iterator[tuple[Edge, str]]:
    """What depends on some symbols directly, each with its relation."""
    direct = view.edges_to(symbol.id for symbol in symbols)
    yield from ((edge, _relation(edge)) for edge in direct)
    for request in view.web.edges_to(symbol.id for symbol in symbols) if view.marks else ():
        yield request, REQUESTS
    # An unnamed handler has no symbol to go on from, so its requests follow at once.
    for edge in direct if view.marks else ():
        for request in view.web.edges_through(edge.path, edge.line):
            yield request._replace(target=edge.target), REQUESTS
    overriding = [edge for edge in direct if edge.role == Role.OVERRIDE]
    roots: dict[int, int] = {}
    while overriding:
        roots |= {edge.source: edge.target for edge in overriding}
        into = view.edges_to(edge.source for edge in overriding)
        below = [edge for edge in into if edge.role == Role.OVERRIDE and edge.source not in roots]
        overriding = [edge._replace(target=roots[edge.target]) for edge in below]
        yield from ((edge, OVERRIDES) for edge in overriding)

    # A call of a base's method may run the override. A call from an override is one of `super`.
    bases = _overridden_by(view, [symbol for symbol in symbols if symbol.kind in ("method", "property")])
    into_bases = view.edges_to(bases)
    overriders = {edge.source for edge in into_bases if edge.role == Role.OVERRIDE}
    for edge in into_bases:
        if edge.role in (Role.CALL, Role.READ) and edge.source not in overriders:
            yield edge._replace(target=bases[edge.target]), THROUGH_A_BASE


def _overridden_by(view: View, members: list[Symbol]) -> dict[int, int]:
    """Every member that one of these overrides, however far up, with the one that overrides it."""
    found: dict[int, int] = {}
    level = {member.id: member for member in members}
    while level:
        edges = [edge for member in level.values() for edge in view.edges_from(member)]
        above = [edge for edge in edges if edge.role == Role.OVERRIDE and edge.target not in found]
        found |= {edge.target: found.get(edge.source, edge.source) for edge in above}
        level = view.symbols(edge.target for edge in above)
    return found
