"""The kinds of diagram, and what each makes of a symbol, a folder or no ref at all."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from codeken.core.errors import KenError
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.diagrams import surveys
from codeken.diagrams.folding import fold
from codeken.diagrams.model import Diagram
from codeken.diagrams.modules import Modules
from codeken.diagrams.neighbourhoods import around
from codeken.diagrams.request import Request
from codeken.index.repository import Repository
from codeken.navigate.refs import candidates, folder_named, resolve_forms
from codeken.navigate.scope import Scope
from codeken.navigate.source_files import source_files

Kind = Literal["overview", "imports", "calls", "classes", "docs", "impact", "flow", "around"]

_EVERY_LEVEL = 100
_USUAL_KINDS = ("calls", "imports", "inherits")
_WHY_EMPTY = {
    "calls": "no function there calls another",
    "classes": "there is no class there",
    "flow": "no entry point or route was found; name a start, as in `ken graph flow NAME`",
}


def diagram_of(repository: Repository, kind: Kind, request: Request) -> Diagram:
    if request.kinds and kind not in ("overview", "around"):
        raise KenError("--kinds is for `ken graph overview` and `ken graph around`")
    if (request.at or (request.base and kind != "impact")) and kind not in ("overview", "imports"):
        raise KenError("only `ken graph overview` and `ken graph imports` draw another revision")
    if request.base and request.ref and kind == "impact":
        raise KenError("`ken graph impact` takes either a REF or --base")
    diagram = _unfolded(repository, kind, request)
    if not diagram.nodes and not diagram.notes:
        diagram.notes.append(f"nothing to draw: {_WHY_EMPTY.get(kind, 'there is no source file')}")
    fold(diagram)
    return diagram


def _unfolded(repository: Repository, kind: Kind, request: Request) -> Diagram:
    if kind in ("impact", "flow"):
        from codeken.diagrams.reach import flow_diagram, impact_diagram

        return (impact_diagram if kind == "impact" else flow_diagram)(repository, request)
    is_of_paths = kind == "overview" or request.at or request.base
    forms = [] if is_of_paths else _symbol_named(repository, request.ref)
    if kind == "docs":
        from codeken.diagrams.documents import documents_diagram

        scope = Scope(repository.graph, forms[0].path if forms else request.ref)
        paths = {path for path in repository.graph.languages() if path in scope}
        return documents_diagram(repository, paths, forms[0] if forms else None, request)
    if kind in ("calls", "classes"):
        return _of_symbols(repository, kind, forms, request)
    if forms and kind == "imports":
        file = repository.graph.symbols_in(forms[0].path)[:1]
        return around(repository, file, replace(request, kinds=["imports"]), f"Imports around {file[0].path}")
    if forms:
        request = replace(request, kinds=request.kinds or _USUAL_KINDS)
        return around(repository, forms, request, f"Around {forms[0].name}")
    if kind == "imports":
        return Modules(
            repository, replace(request, depth=request.depth or _EVERY_LEVEL), is_whole=True
        ).diagram()
    return Modules(repository, request).diagram()


def _symbol_named(repository: Repository, ref: str | None) -> list[Symbol]:
    """With its overloads. It is empty for a folder, a glob, or no ref."""
    if not ref or folder_named(repository.graph, ref) is not None:
        return []
    return (
        [] if "*" in ref and not candidates(repository.graph, ref) else resolve_forms(repository.graph, ref)
    )


def _of_symbols(repository: Repository, kind: Kind, forms: list[Symbol], request: Request) -> Diagram:
    graph = repository.graph
    if not forms or forms[0].kind == FILE_KIND:
        place = forms[0].path if forms else request.ref
        scope = Scope(graph, place)
        paths = {path for path in graph.languages() if path in scope}
        paths = paths if request.with_tests else set(source_files(repository, scope))
        survey = surveys.chief_calls if kind == "calls" else surveys.class_families
        return survey(graph, paths, request, f"{kind.capitalize()} in {place or 'the repository'}")
    title = f"{kind.capitalize()} around {forms[0].name}"
    if kind == "calls":
        return around(repository, forms, replace(request, kinds=["calls"], depth=request.depth or 2), title)
    if forms[0].kind not in ("class", "interface", "enum", "type"):
        raise KenError(f"{forms[0].name} is no class; name a class, a file or a folder")
    diagram = around(repository, forms, replace(request, kinds=["inherits"], depth=request.depth or 3), title)
    surveys.add_members(graph, diagram)
    return diagram
