"""The nodes of the graph tab's tree, and which operation gives the children of each."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from rich.text import Text

from codeken.core.symbols import FILE_KIND, SymbolData
from codeken.core.wording import counted
from codeken.surfaces.dashboard.backend import Backend
from codeken.surfaces.dashboard.drawing import cell

if TYPE_CHECKING:
    from codeken.operations.callees import Callees
    from codeken.operations.callers import Callers
    from codeken.operations.deps import Dependencies
    from codeken.operations.refs import References

Way = Literal["callers", "callees", "uses", "imports", "imported by"]

_SYMBOL_WAYS: tuple[Way, ...] = ("callers", "callees", "uses")
_IMPORT_WAYS: tuple[Way, ...] = ("imports", "imported by")
_LIMIT = 200


class Step(NamedTuple):
    label: Text
    ref: str = ""
    """Empty for a remark, which leads nowhere."""
    way: Way | None = None
    """The edges that lead to its children. Without one, its children are the ways."""
    site: tuple[str, int] | None = None
    """The line that makes the edge to it."""
    is_file: bool = False

    @property
    def key(self) -> str:
        """Among its siblings. It has no line number, so it survives edits."""
        return f"{self.ref} {self.way}"


def start_at(symbol: SymbolData) -> Step:
    return Step(
        _named(symbol, f"{symbol.path}:{symbol.line}"), symbol.handle, is_file=symbol.kind == FILE_KIND
    )


def remark(text: str) -> Step:
    return Step(cell(text, "dim italic"))


async def steps_from(backend: Backend, step: Step) -> list[Step]:
    if step.way is None:
        ways = _IMPORT_WAYS if step.is_file else (*_SYMBOL_WAYS, *_IMPORT_WAYS)
        return [Step(_way_label(way, step.is_file), step.ref, way) for way in ways]
    if step.way == "callers":
        steps = _callers((await backend.ask("callers", ref=step.ref, limit=_LIMIT)).data)
    elif step.way == "callees":
        steps = _callees((await backend.ask("callees", ref=step.ref, limit=_LIMIT)).data)
    elif step.way == "uses":
        steps = _uses((await backend.ask("refs", ref=step.ref, limit=_LIMIT)).data)
    else:
        answer = await backend.ask("deps", ref=step.ref, reverse=step.way == "imported by", limit=_LIMIT)
        steps = _files(answer.data, step.way)
    return steps or [remark("none")]


def _way_label(way: Way, is_file: bool) -> Text:
    whose = " (its file)" if way in _IMPORT_WAYS and not is_file else ""
    return Text.assemble((way, "bold"), (whose, "dim"))


def _named(symbol: SymbolData, place: str, prefix: str = "") -> Text:
    return Text.assemble((prefix, "yellow"), cell(symbol.name), cell(f"  {place}", "dim"))


def _callers(result: Callers) -> list[Step]:
    sites = [(call.caller, call.path, call.line, "") for call in result.calls]
    sites += [(call.caller, call.path, call.line, "possible ") for call in result.possible]
    steps = _once_each(
        Step(_named(caller, f"{path}:{line}", prefix), caller.handle, "callers", (path, line))
        for caller, path, line, prefix in sites
    )
    steps += _more(result.total + result.total_possible - len(sites), "calls")
    if result.other_uses and not steps:
        return [remark(f"none, but {counted(result.other_uses, 'other use')}")]
    return steps


def _uses(result: References) -> list[Step]:
    steps = _once_each(
        Step(
            _named(use.user, f"{use.role}, {use.path}:{use.line}"),
            use.user.handle,
            "uses",
            (use.path, use.line),
        )
        for use in result.refs
    )
    return steps + _more(sum(result.counts.values()) - len(result.refs), "uses")


def _callees(result: Callees) -> list[Step]:
    steps = _once_each(
        Step(_named(call.callee, f"{call.callee.path}:{call.callee.line}"), call.callee.handle, "callees")
        for call in result.calls
    )
    return [
        *steps,
        *_more(result.total - len(steps), "callees"),
        *_names("outside", (call.name for call in result.outside)),
        *_names("unknown receiver", (call.name for call in result.unresolved)),
    ]


def _files(result: Dependencies, way: Way) -> list[Step]:
    steps = [
        Step(cell(file.path), file.path, way, (file.via if way == "imports" else file.path, file.line))
        for file in result.files
    ]
    return [*steps, *_more(result.total - len(steps), "files"), *_names("outside", result.packages)]


def _once_each(steps: Iterable[Step]) -> list[Step]:
    first: dict[str, Step] = {}
    for step in steps:
        first.setdefault(step.key, step)
    return list(first.values())


def _more(count: int, noun: str) -> list[Step]:
    return [remark(f"... {count:,} more {noun}")] if count > 0 else []


def _names(caption: str, names: Iterable[str]) -> list[Step]:
    joined = ", ".join(dict.fromkeys(names))
    return [remark(f"{caption}: {joined}")] if joined else []
