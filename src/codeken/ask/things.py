"""The lists in the operations' results, in one shape, so that one answer can feed or filter another."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from codeken.ask.names import FOLDER
from codeken.core.symbols import FILE_KIND, SymbolData
from codeken.navigate.wording import located, site_line

COMMIT, PERSON, PULL_REQUEST, PACKAGE, OTHER = "commit", "person", "pull request", "package", "entry"
CHANGED = "changed one"
"""The unit in which a log gives way to the code that it is of."""
SHORT_ID = 10
STATEMENTS = "statements"
"""The trait of a line that raises or catches, and does not only speak of it in a string or a comment."""
_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:^|\s)(?:#|//|/\*).*|^\s*\*\s.*""")
_KEYWORD = re.compile(r"\b(?:raise|throw|panic|except|catch|rescue)\b")


class Thing(Struct, frozen=True, omit_defaults=True):
    address: str
    """For code, `path#name` or a path. Otherwise an id or a name."""
    kind: str
    text: str
    """Its line in an answer."""
    handle: str = ""
    traits: tuple[str, ...] = ()
    """Such as possible, indirect or outside."""
    date: str = ""
    author: str = ""
    paths: tuple[str, ...] = ()
    """The files that a commit changed."""
    amount: int = 0
    """What its list can be ranked by, such as a symbol's lines."""

    @property
    def is_code(self) -> bool:
        return self.kind not in (COMMIT, PERSON, PULL_REQUEST, PACKAGE, OTHER)

    @property
    def path(self) -> str:
        return self.address.partition("#")[0]

    @property
    def name(self) -> str:
        return self.address.partition("#")[2] or self.address


class Listing(NamedTuple):
    noun: str
    things: Callable[[Any], Iterator[Thing]]
    is_of_files: bool = False
    is_cut: bool = False
    """Its operation has a default limit, and its result a `total`."""


def _symbol(symbol: SymbolData, text: str = "", *traits: str) -> Thing:
    address = symbol.path if symbol.kind == FILE_KIND else f"{symbol.path}#{symbol.name}"
    return Thing(address, symbol.kind, text or located(symbol), symbol.handle, tuple(filter(None, traits)))


def _file(path: str, *details: str) -> Thing:
    return Thing(path, FILE_KIND, "  ".join(filter(None, (path, *details))))


def _possible(result: Any) -> Iterator[Thing]:
    for call in result.possible:
        yield _symbol(call.caller, f"possible: {site_line(call.caller, call.line, call.text)}", "possible")


def _callers(result: Any) -> Iterator[Thing]:
    yield from (_symbol(call.caller, site_line(call.caller, call.line, call.text)) for call in result.calls)
    yield from _possible(result)


def _callees(result: Any) -> Iterator[Thing]:
    yield from (_symbol(call.callee) for call in result.calls)
    yield from (Thing(call.name, PACKAGE, call.name, traits=("outside",)) for call in result.outside)


def _refs(result: Any) -> Iterator[Thing]:
    for use in result.refs:
        text = f"{use.role} {site_line(use.user, use.line, use.text)}"
        yield _symbol(use.user, text, "" if use.via else "direct")
    yield from _possible(result)


def _deps(result: Any) -> Iterator[Thing]:
    yield from (_file(file.path, ", ".join(file.names[:5])) for file in result.files)
    yield from (Thing(name, PACKAGE, name, traits=("outside",)) for name in result.packages)


def _impact(result: Any) -> Iterator[Thing]:
    for one in result.impacted:
        yield _symbol(
            one, site_line(one, one.site, f"{one.relation} {one.target}"), "direct" * (one.depth == 1)
        )
    listed = {one.path for one in result.impacted}
    yield from (_file(test.path) for test in result.tests if test.path not in listed)
    for one in result.cochange:
        text = f"{one.path}  in {one.together} of the {one.commits} commits to {one.of}"
        yield Thing(one.path, FILE_KIND, text, traits=("partner",))


def _outline(result: Any) -> Iterator[Thing]:
    for symbol in result.symbols:
        thing = _symbol(symbol, "", "top-level" * (symbol.depth == 0))
        yield replace(thing, amount=symbol.end_line - symbol.line + 1)
    yield from (
        Thing(one.path.rstrip("/"), FOLDER, f"{one.path}  {one.files:,} files") for one in result.folders
    )
    yield from (_file(file.path) for file in result.files)


def _commits(result: Any) -> Iterator[Thing]:
    for one in result.commits:
        text = f"{one.id[:SHORT_ID]}  {one.date[:10]}  {one.author}  {one.subject}"
        paths = tuple(file.path for file in one.files)
        yield Thing(one.id[:SHORT_ID], COMMIT, text, date=one.date, author=one.author, paths=paths)


def _routes(result: Any) -> Iterator[Thing]:
    for one in result.routes:
        text = f"{one.method} {one.route}  {one.path}:{one.line}"
        yield _symbol(one.handler, text) if one.handler else Thing(one.path, FILE_KIND, text)


def _symbols(result: Any) -> Iterator[Thing]:
    return map(_symbol, result.symbols)


def _each(name: str, thing: Callable[[Any], Thing]) -> Callable[[Any], Iterator[Thing]]:
    return lambda result: map(thing, getattr(result, name))


def _other(text: object) -> Thing:
    return Thing(str(text), OTHER, str(text))


def _person(one: Any) -> Thing:
    return Thing(one.name, PERSON, f"{one.name} <{one.email}>")


def _dead(one: Any) -> Thing:
    return _symbol(one, f"{located(one)}  ({one.reason})", "only-tests" * ("tests" in one.reason))


def _hit(hit: Any) -> Thing:
    is_statement = _KEYWORD.search(_STRING_OR_COMMENT.sub(" ", hit.text)) is not None
    return _symbol(hit.symbol, site_line(hit.symbol, hit.line, hit.text), STATEMENTS * is_statement)


def _hotspot(one: Any) -> Thing:
    return replace(_file(one.path), amount=one.commits)


def _weighed_files(result: Any) -> Iterator[Thing]:
    files = (one for one in result.entries if not one.path.endswith("/"))
    return (replace(_file(one.path), amount=one.tokens) for one in files)


def _pull_request(one: Any) -> Thing:
    return Thing(str(one.number), PULL_REQUEST, f"#{one.number}  {one.title}")


LISTINGS = {
    "callers": Listing("caller", _callers),
    "callees": Listing("callee", _callees),
    "refs": Listing("user", _refs),
    "bases": Listing("base", _each("bases", _symbol)),
    "deps": Listing("file", _deps, is_of_files=True),
    "tests": Listing("test file", _each("tests", lambda one: _file(one.path, one.reason)), is_of_files=True),
    "impact": Listing("dependent", _impact),
    "outline": Listing("symbol", _outline),
    "show": Listing("definition", _symbols),
    "find": Listing("symbol", _symbols),
    "locate": Listing("symbol", _symbols),
    "where": Listing("symbol", _symbols),
    "dead": Listing("unused symbol", _each("symbols", _dead)),
    "routes": Listing("route", _routes),
    "grep": Listing("hit", _each("hits", _hit), is_cut=True),
    "diff": Listing(
        "changed file", _each("files", lambda one: _file(one.path, one.change)), is_of_files=True
    ),
    "hotspots": Listing("hotspot", _each("hotspots", _hotspot), is_of_files=True, is_cut=True),
    "tokenmap": Listing("file", _weighed_files, is_of_files=True),
    "cycles": Listing("cycle", _each("cycles", lambda one: _other(", ".join(one.files))), is_cut=True),
    "git_log": Listing(COMMIT, _commits, is_cut=True),
    "git_authors": Listing(PERSON, _each("authors", _person), is_cut=True),
    "git_owners": Listing(PERSON, _each("owners", _person), is_cut=True),
    "git_branches": Listing("branch", _each("branches", lambda one: _other(one.name)), is_cut=True),
    "note_list": Listing("note", _each("notes", lambda one: _other(f"{one.id}  {one.text}"))),
    "github_prs": Listing(PULL_REQUEST, _each("pull_requests", _pull_request), is_cut=True),
    "github_issues": Listing("issue", _each("issues", lambda one: _other(f"#{one.number}")), is_cut=True),
}
