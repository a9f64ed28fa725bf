"""How far documents are behind: the commits that their code has had since their own last one."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from codeken.core.documents import ANY_CLAIM, Claim
from codeken.core.git import Git
from codeken.core.times import iso_time
from codeken.index import reading
from codeken.index.repository import Repository
from codeken.index.views import differing_paths
from codeken.knowledge.coverage import Coverage, Files, Library, anchored
from codeken.knowledge.documents import Document, Tie

# Each further call to git reads four times as many commits.
_FIRST_BATCH = 256
_LARGEST_BATCH = 4096


class Behind(NamedTuple):
    document: Document
    """Its ties hold only the code that changed."""
    commits: int
    last_commit: str


class _Edit(NamedTuple):
    commit: str
    path: str
    old_blob: str
    new_blob: str


class _History(NamedTuple):
    last_commits: dict[str, str]
    edits: dict[str, list[tuple[_Edit, int]]]
    """By path, newest first. Each has a bit set for every document that was committed with it or after it."""

    def edits_after(self, place: int, path: str) -> list[_Edit]:
        """Those that came after the document with this bit."""
        return [edit for edit, seen_by in self.edits[path] if not seen_by >> place & 1]


def documents_behind(
    repository: Repository, git: Git, library: Library, only: Sequence[str] | None = None
) -> list[Behind]:
    """Furthest behind first. One that is retired, or has uncommitted edits, is never behind."""
    coverages = [
        coverage
        for coverage in library.sharing(ANY_CLAIM)
        if (only is None or coverage.path in only) and _can_fall_behind(coverage)
    ]
    if coverages:
        uncommitted = set(differing_paths(repository.view("HEAD"), library.view))
        coverages = [coverage for coverage in coverages if coverage.path not in uncommitted]
    if not coverages:
        return []
    history = _read_history(git, [coverage.path for coverage in coverages])
    edited, symbols = Files(history.edits), _SymbolHistory(repository, git)
    found = []
    for place, coverage in enumerate(coverages):
        if last_commit := history.last_commits.get(coverage.path):
            commits, ties = _changes(coverage, edited, partial(history.edits_after, place), symbols)
            if commits:
                found.append(Behind(Document.of(coverage, ties), commits, last_commit))
    return sorted(found, key=lambda behind: -behind.commits)


def changes_since(repository: Repository, git: Git, coverage: Coverage, time: int) -> tuple[int, list[Tie]]:
    """For a document that has a date and no commit: the later commits of its code, and its ties to that."""
    if git.head() is None:
        return 0, []
    listing = git.run("rev-list", f"--since={iso_time(time)}", "--timestamp", "HEAD", "--").decode()
    later = [commit for seconds, commit in map(str.split, listing.splitlines()) if int(seconds) > time]
    by_path: dict[str, list[_Edit]] = defaultdict(list)
    for edits in _edits(git, later).values():
        for edit in edits:
            by_path[edit.path].append(edit)
    return _changes(coverage, Files(by_path), by_path.__getitem__, _SymbolHistory(repository, git))


def _changes(
    coverage: Coverage, edited: Files, edits_of: Callable[[str], list[_Edit]], symbols: _SymbolHistory
) -> tuple[int, list[Tie]]:
    """How many commits the edits of its code are in, and its ties to that code."""
    refs: dict[Claim, list[str]] = defaultdict(list)
    commits: set[str] = set()
    for path, claim in coverage.claims_among(edited):
        edits = edits_of(path)
        if counted := symbols.edits_of(claim.anchor, edits) if claim.anchor else edits:
            commits.update(edit.commit for edit in counted)
            refs[claim].append(f"{path}#{claim.anchor}" if claim.anchor else path)
    claims = sorted(refs, key=lambda claim: claim.line)
    return len(commits), [Tie(claim.how, claim.written, claim.line, refs[claim]) for claim in claims]


def is_shallow(git: Git) -> bool:
    return git.run("rev-parse", "--is-shallow-repository").strip() == b"true"


def _can_fall_behind(coverage: Coverage) -> bool:
    """A link to a file that is gone counts. One without an extension is a page of a site."""
    return not coverage.is_retired and any(
        "." in claim.target.rpartition("/")[2] or coverage.files_of(claim) for claim in coverage.governing
    )


def _read_history(git: Git, documents: Sequence[str]) -> _History:
    """Goes by ancestry, not by date, so a branch that was merged after a document's last commit counts."""
    bits = {path: 1 << place for place, path in enumerate(documents)}
    paths_then = dict(zip(documents, documents, strict=True))
    everyone = (1 << len(documents)) - 1
    history = _History({}, defaultdict(list))
    waiting: dict[str, int] = {}
    for commit, parents, edits in _commits(git):
        seen_by = waiting.pop(commit, 0)
        by_path = {edit.path: edit for edit in edits}
        for document, path in paths_then.items():
            if path not in by_path:
                continue
            if former := _moved_from(by_path[path], edits):
                paths_then[document] = former
            else:
                seen_by |= bits[document]
                history.last_commits.setdefault(document, commit)
        for edit in edits if seen_by != everyone else ():
            history.edits[edit.path].append((edit, seen_by))
        for parent in parents:
            waiting[parent] = waiting.get(parent, 0) | seen_by
        if all(mask == everyone for mask in waiting.values()):
            break
    return history


def _moved_from(edit: _Edit, edits: list[_Edit]) -> str | None:
    """The former path of a file that a commit moved without changing a word."""
    move = (edit.new_blob, edit.old_blob)
    is_new = not edit.old_blob.strip("0")
    return next((one.path for one in edits if is_new and (one.old_blob, one.new_blob) == move), None)


def _commits(git: Git) -> Iterator[tuple[str, list[str], list[_Edit]]]:
    """Each before its parents. A merge has no edits of its own."""
    listing = git.run("rev-list", "--topo-order", "--parents", "HEAD", "--").decode()
    rows = [line.split() for line in listing.splitlines()]
    start, size = 0, _FIRST_BATCH
    while batch := rows[start : start + size]:
        edits = _edits(git, [row[0] for row in batch])
        yield from ((commit, parents, edits[commit]) for commit, *parents in batch)
        start, size = start + size, min(size * 4, _LARGEST_BATCH)


def _edits(git: Git, commits: Sequence[str]) -> dict[str, list[_Edit]]:
    options = ("--stdin", "-r", "-z", "--raw", "--root", "--no-renames", "--no-abbrev", "--relative")
    output = git.run("diff-tree", *options, send="".join(f"{commit}\n" for commit in commits).encode())
    fields = map(os.fsdecode, output.split(b"\0")[:-1])
    edits, commit = defaultdict(list), ""
    for field in fields:
        if not field.startswith(":"):
            commit = field
            continue
        (_, _, old_blob, new_blob, _), path = field.split(), next(fields)
        if old_blob != new_blob:
            edits[commit].append(_Edit(commit, path, old_blob, new_blob))
    return edits


class _SymbolHistory:
    """Tells the commits that changed a symbol from those that only changed its file."""

    def __init__(self, repository: Repository, git: Git) -> None:
        self._rules, self._git = repository.rules, git
        self._read = cache(lambda path, data: reading.read(path, data, self._rules).facts.symbols)

    def edits_of(self, anchor: str, edits: Sequence[_Edit]) -> list[_Edit]:
        if not edits:
            return []
        reading.make_room_for_recursion(self._rules)
        ids = [blob for edit in edits for blob in (edit.old_blob, edit.new_blob)]
        blobs = self._git.blobs(ids, self._rules.file_bytes)

        def shape(blob: str) -> list[tuple[str, int]]:
            symbols = self._read(edits[0].path, blobs[blob]) if blob in blobs else []
            return [(symbol.name, symbol.body) for symbol in anchored(symbols, anchor)]

        if shape(edits[-1].old_blob) == shape(edits[0].new_blob):
            return []
        return [edit for edit in edits if shape(edit.old_blob) != shape(edit.new_blob)]
