from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, groupby
from typing import Annotated

import msgspec
from msgspec.structs import replace

from codeken.core.errors import KenError, NotFoundError
from codeken.core.tokens import estimate
from codeken.navigate.file_graph import shared_folder
from codeken.navigate.overviews import LAYERS, OTHER, Described, described_files
from codeken.navigate.scope import Scope
from codeken.navigate.wording import some_of
from codeken.operations import Budget, Group, Page, Param, PathGlob, Session, counted, operation

_NAMED = 5
_LONGEST_KEYWORD = 200
_LEAST_USERS, _LEAST_THROUGH = 2, 0.02
_ASIDE = ("apart", "beside")
# The roles of a layer and the files of a role that are named, from the longest form down.
_SHORTER_FORMS = ((30, 4), (16, 4), (10, 4), (8, 3), (5, 2), (3, 1), (1, 1))


class Overview(msgspec.Struct, frozen=True):
    files: list[Described]
    """By layer from the top, then by role, and then the weightiest first."""
    hubs: list[str]
    """The files that most others use."""
    bottlenecks: list[str]
    """The files that most ways between others run through."""


def write_overview(result: Overview, page: Page) -> None:
    if not result.files:
        page.line("no source files")
        return
    folder = shared_folder(file.path for file in result.files if file.layer not in _ASIDE)
    files = [replace(file, path=_within(folder, file.path)) for file in result.files]
    head = _head(result, folder)
    layers = {layer: list(members) for layer, members in groupby(files, lambda file: file.layer)}
    headings = [f"{layer} ({LAYERS[layer]}): {len(members):,}" for layer, members in layers.items()]

    def cost(lists: list[list[str]], *more: str) -> int:
        return estimate("\n".join([*head, *headings, *chain(*lists), *more, ""]))

    shown, note = [_by_file(members) for members in layers.values()], ""
    if (needed := cost(shown)) > page.arguments["budget"]:
        note = (
            f"a line for each role; for each file, narrow with a KEYWORD or --path, or give --budget {needed}"
        )
        for roles, named in _SHORTER_FORMS:
            shown = [
                _by_role(group, 1 if layer in _ASIDE else roles, named) for layer, group in layers.items()
            ]
            if cost(shown, note) <= page.arguments["budget"]:
                break
    for line in head:
        page.line(line)
    for heading, lines in zip(headings, shown, strict=True):
        page.heading(heading)
        page.items(lines)
    if note:
        page.note(note)


def _head(result: Overview, folder: str) -> list[str]:
    by_path = {file.path: file for file in result.files}
    hubs = [f"{_within(folder, path)} {by_path[path].used_by:,}" for path in result.hubs]
    narrow = [f"{_within(folder, path)} {by_path[path].through:.0%}" for path in result.bottlenecks]
    place = f"; paths start in {folder}" if folder else ""
    place += "" if all(path.startswith(folder) for path in by_path) else ", except ./"
    head = [counted(len(result.files), "source file") + place]
    head += [f"hubs (files that use each): {', '.join(hubs)}"] if hubs else []
    return head + ([f"bottlenecks (ways through each): {', '.join(narrow)}"] if narrow else [])


def _within(folder: str, path: str) -> str:
    return path.removeprefix(folder) if path.startswith(folder) else f"./{path}"


def _by_file(files: Sequence[Described]) -> list[str]:
    return [f"  {file.role}  {file.path}  {file.summary}".rstrip() for file in files]


def _by_role(files: Sequence[Described], most_roles: int, most_files: int) -> list[str]:
    groups = [(role, list(members)) for role, members in groupby(files, lambda file: file.role)]
    groups.sort(key=lambda group: (group[0] != "entry", -sum(map(_weight, group[1]))))
    lines = [
        f"  {role}  {some_of([f.path for f in group], most_files)}" for role, group in groups[:most_roles]
    ]
    rest = [f"{role} {len(group):,}" for role, group in groups[most_roles:]]
    return lines + ([f"  also {some_of(rest, 2 * most_files)}"] if rest else [])


def _weight(file: Described) -> float:
    return float((1 + file.used_by + file.uses) * file.lines**0.5)


@operation(group=Group.NAVIGATE, example="ken overview caching", text=write_overview)
def overview(
    session: Session,
    keyword: Annotated[str, Param("Only the files about this")] | None = None,
    *,
    path: PathGlob | None = None,
    budget: Budget = 2500,
) -> Overview:
    """List the source files by layer and role, with the hubs and bottlenecks.

    A file's layer follows from whether it mostly uses others or is used. Where the budget has no line for
    each file, each role gets one. KEYWORD keeps the files that have it in their path, or in whose code
    `where` finds it.
    """
    from codeken.context.concepts.file_roles import role_of_file

    scope = Scope(session.repository.graph, path)
    files = [file for file in described_files(session.repository, role_of_file) if file.path in scope]
    if keyword and keyword.strip():
        files = _about(session, keyword.strip(), files, scope)
    order = list(LAYERS)
    files.sort(key=lambda f: (order.index(f.layer), f.role != "entry", f.role == OTHER, f.role, -_weight(f)))
    hubs = sorted((f for f in files if f.used_by >= _LEAST_USERS), key=lambda f: (-f.used_by, f.path))
    narrow = sorted((f for f in files if f.through >= _LEAST_THROUGH), key=lambda f: (-f.through, f.path))
    return Overview(files, [file.path for file in hubs[:_NAMED]], [file.path for file in narrow[:_NAMED]])


def _about(session: Session, keyword: str, files: list[Described], scope: Scope) -> list[Described]:
    """A file that is kept for its code names that code, in place of its summary."""
    from codeken.context.concepts.ranking import answer
    from codeken.context.concepts.scoring import STRONG

    if len(keyword) > _LONGEST_KEYWORD:
        raise KenError(f"the keyword is over {_LONGEST_KEYWORD} characters; `ken locate` takes a long text")
    matches = answer(session.repository, keyword, scope, embed=False).matches
    found: dict[str, list[str]] = {}
    for match in matches:
        if match.fit >= max(STRONG, matches[0].fit * 0.7) and match.symbol.parent:
            found.setdefault(match.symbol.path, []).append(match.symbol.name)
    kept = []
    for file in files:
        if keyword.lower() in file.path.lower() or keyword.lower() == file.role:
            kept.append(file)
        elif file.path in found:
            kept.append(replace(file, summary=some_of(found[file.path], 2)))
    if not kept:
        raise NotFoundError(f'no source file is about "{keyword}"; `ken where` also shows weak matches')
    return kept
