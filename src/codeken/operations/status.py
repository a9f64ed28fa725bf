from __future__ import annotations

from collections import Counter
from typing import Annotated

import msgspec

from codeken.core.config import Config
from codeken.core.edges import Rule
from codeken.core.facts import Role
from codeken.languages import registry
from codeken.languages.registry import TEXT
from codeken.operations import Group, Page, Param, Session, counted, operation
from codeken.store.database import size_on_disk
from codeken.store.graph import Graph
from codeken.store.rows import FileRecord


class LanguageCount(msgspec.Struct, frozen=True):
    language: str
    files: int
    lines: int
    symbols: int


class RuleCount(msgspec.Struct, frozen=True):
    rule: str
    confidence: float
    calls: int


class Skipped(msgspec.Struct, frozen=True):
    path: str
    reason: str


class Unparsed(msgspec.Struct, frozen=True):
    path: str
    line: int


class Unavailable(msgspec.Struct, frozen=True):
    language: str
    files: int
    problem: str


class Status(msgspec.Struct, frozen=True):
    root: str
    epoch: int
    fresh: bool
    stale: list[str]
    """The files that have changed since they were read. Only --no-refresh leaves any."""
    files: int
    symbols: int
    edges: int
    calls: int
    guesses: int
    confidence: float | None
    """The mean over all calls."""
    rules: list[RuleCount]
    languages: list[LanguageCount]
    text_only: dict[str, int]
    """The files that are searched but have no symbols, counted by extension."""
    skipped: list[Skipped]
    syntax_errors: list[Unparsed]
    bytes: int
    unavailable: list[Unavailable]
    """The languages that failed to load. Their files are indexed as text."""


def write_status(status: Status, page: Page) -> None:
    if page.arguments["skipped"]:
        rows = [(file.path, file.reason) for file in status.skipped]
        rows += [
            (f"{file.path}:{file.line}", "syntax error; the rest was read") for file in status.syntax_errors
        ]
        page.table(rows, "files")
        page.line(f"{counted(len(status.skipped), 'file')} skipped")
        return
    freshness = "up to date" if status.fresh else f"{counted(len(status.stale), 'file')} changed since"
    page.heading(f"{status.root}  epoch {status.epoch}, {freshness}, {status.bytes / 1e6:,.1f} MB on disk")
    page.line(", ".join(counted(getattr(status, f"{noun}s"), noun) for noun in ("file", "symbol", "edge")))
    page.table(
        (
            one.language,
            counted(one.files, "file"),
            counted(one.lines, "line"),
            counted(one.symbols, "symbol") * (one.symbols > 0),
        )
        for one in status.languages
    )
    if status.confidence is not None:
        guesses = counted(status.guesses, "guess", "guesses")
        page.line(f"{counted(status.calls, 'call')} resolved, mean confidence {status.confidence}; {guesses}")
    if status.text_only:
        page.note(f"as text only: {_most_common(status.text_only)}")
    for one in status.unavailable:
        files = f" ({counted(one.files, 'file')}, as text only)" if one.files else ""
        page.line(f"{one.language} is unavailable{files}: {one.problem}")
    reasons = Counter(file.reason for file in status.skipped)
    if reasons:
        page.note(f"skipped: {_most_common(reasons)}; --skipped lists them")
    if status.syntax_errors:
        page.note(f"{counted(len(status.syntax_errors), 'file')} with syntax errors; --skipped lists them")


def _most_common(counts: dict[str, int]) -> str:
    ranked = Counter(counts).most_common()
    rest = sum(count for _, count in ranked[6:])
    return ", ".join(
        f"{count:,} {name}" for name, count in [*ranked[:6], *([("other", rest)] if rest else [])]
    )


@operation(group=Group.INDEX, example="ken status --skipped", text=write_status)
def status(
    session: Session, *, skipped: Annotated[bool, Param("List the skipped files, with reasons")] = False
) -> Status:
    """Show what the graph holds, how sure it is, and whether it is fresh."""
    repository = session.repository
    graph = repository.graph
    files, edges = list(graph.files().values()), graph.edge_counts()
    languages = _languages(graph, files)
    rules = [RuleCount(rule.label, rule.confidence, edges.get((Role.CALL, rule), 0)) for rule in Rule]
    calls = sum(rule.calls for rule in rules)
    stale = [] if session.refresh else repository.stale_paths()
    return Status(
        root=str(repository.root),
        epoch=graph.epoch,
        fresh=not stale,
        stale=stale,
        files=len(files),
        symbols=sum(language.symbols for language in languages),
        edges=sum(edges.values()),
        calls=calls,
        guesses=graph.guess_count(),
        confidence=round(sum(rule.calls * rule.confidence for rule in rules) / calls, 3) if calls else None,
        rules=rules,
        languages=languages,
        text_only=dict(
            Counter(_extension(f.path) for f in files if f.language == TEXT and not f.skipped).most_common()
        ),
        skipped=[Skipped(file.path, file.skipped) for file in files if file.skipped],
        syntax_errors=[Unparsed(file.path, file.error_line) for file in files if file.error_line],
        bytes=size_on_disk(repository.path),
        unavailable=_unavailable(files, repository.config),
    )


def _unavailable(files: list[FileRecord], config: Config) -> list[Unavailable]:
    texts = [file.path for file in files if file.language == TEXT and not file.skipped]
    counts = Counter(registry.language_name(path, config.extensions) for path in texts)
    names = counts.keys() | filter(registry.is_plugin, registry.entries())
    problems = {name: registry.problem(name) for name in names - {TEXT, *config.disabled_languages}}
    problems |= registry.refused_plugins()
    return [Unavailable(name, counts[name], why) for name, why in sorted(problems.items()) if why]


def _languages(graph: Graph, files: list[FileRecord]) -> list[LanguageCount]:
    symbols = graph.symbol_counts()
    counts: Counter[str] = Counter()
    lines: Counter[str] = Counter()
    for file in files:
        if not file.skipped:
            counts[file.language] += 1
            lines[file.language] += file.lines
    names = sorted(counts, key=lambda name: (-symbols.get(name, 0), name))
    return [LanguageCount(name, counts[name], lines[name], symbols.get(name, 0)) for name in names]


def _extension(path: str) -> str:
    stem, dot, extension = path.rpartition("/")[2].rpartition(".")
    return dot + extension.lower() if stem else "without an extension"
