"""A benchmark's cases: a question, and the lines that its answer needs."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

import msgspec

from codeken.core.commits import Commit, Person
from codeken.core.errors import KenError, NotFoundError
from codeken.core.redact import MASK, redact
from codeken.core.settings_files import read_settings_file
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.core.testfiles import is_test
from codeken.core.toml_text import toml_table
from codeken.index.history import History
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE
from codeken.navigate.refs import innermost, resolve
from codeken.navigate.sources import Sources

_MOST_FILES = 3
_MOST_NEEDS = 4
_FEWEST_WORDS = 3
_COMMITS_TRIED = 300
# A shorter line, such as `else:`, is found anywhere.
_SHORTEST_LINE = 8
_A_CASE = 'write each as [[case]] with task = "..." and needs = ["path#name"]'


class Need(NamedTuple):
    name: str
    lines: list[str]


class Case(NamedTuple):
    kind: Literal["symbol", "commit", "given"]
    question: str
    needs: list[Need]
    symbol: Symbol | None = None


class _Given(msgspec.Struct, forbid_unknown_fields=True):
    task: str
    needs: list[str] | str


def symbol_cases(repository: Repository, count: int) -> list[Case]:
    """Ids are hashes, so their order is a fair draw, and the same at each run."""
    graph, sources = repository.graph, Sources(repository)
    paths = (path for path in graph.files() if _is_product(repository, path))
    functions = (
        symbol for path in paths for symbol in graph.symbols_in(path) if symbol.kind in CALLABLE_KINDS
    )
    drawn = sorted((one for one in functions if one.end_line > one.line), key=lambda symbol: symbol.id)
    cases = (Case("symbol", one.ref, [_whole(sources, one)], one) for one in drawn)
    return list(islice((case for case in cases if case.needs[0].lines), count))


def commit_cases(repository: Repository, count: int, since: float) -> list[Case]:
    """A small commit's subject is the task, which needs the lines that it added and that still stand."""
    history = History.of(repository)
    if history is None:
        return []
    recent = (commit for commit in history.commits[:_COMMITS_TRIED] if commit.time >= since)
    cases = (
        Case("commit", one.subject, list(_added(repository, history, one)))
        for one in recent
        if _is_a_task(one)
    )
    return list(islice((case for case in cases if 0 < len(case.needs) <= _MOST_NEEDS), count))


def given_cases(repository: Repository, file: Path) -> list[Case]:
    if not os.path.isfile(file):
        raise KenError(f"there is no file {file}; give a TOML file, and {_A_CASE}")
    try:
        given = msgspec.convert(_tables(toml_table(normalize("NFC", read_settings_file(file)))), list[_Given])
    except ValueError as error:
        raise KenError(f"{file.name} is not a TOML file of cases ({error}); {_A_CASE}") from None
    if not given:
        raise KenError(f"{file.name} has no case; {_A_CASE}")
    sources = Sources(repository)
    return [
        _given(repository, sources, case, f"case {number} of {file.name}")
        for number, case in enumerate(given, 1)
    ]


def _tables(document: dict[str, Any]) -> list[Any]:
    lists = [value for key, value in document.items() if key.lower() in ("case", "cases")]
    tables = [table for value in lists for table in (value if isinstance(value, list) else [value])]
    return [
        {key.lower(): item for key, item in one.items()} if isinstance(one, dict) else one for one in tables
    ]


def _given(repository: Repository, sources: Sources, case: _Given, label: str) -> Case:
    refs = [case.needs] if isinstance(case.needs, str) else case.needs
    if not case.task.strip() or not refs:
        raise KenError(f"{label} has an empty task, or needs nothing; {_A_CASE}")
    try:
        symbols = [
            resolve(repository.graph, ref.strip().replace("\\", "/").removeprefix("./")) for ref in refs
        ]
    except NotFoundError as error:
        raise KenError(f"{label}: {error}") from None
    needs = [_whole(sources, symbol) for symbol in symbols]
    for need in needs:
        if not need.lines:
            raise KenError(f"{label} needs {need.name}, which has no text to look for; name other code")
    return Case("given", case.task.strip(), needs)


def _whole(sources: Sources, symbol: Symbol) -> Need:
    text, symbol = sources.holding(symbol)
    return Need(symbol.ref, _telling(text.of(symbol).split("\n")))


def _telling(lines: Iterable[str]) -> list[str]:
    stripped = (redact(line).strip() for line in lines)
    return [line for line in stripped if len(line) >= _SHORTEST_LINE and MASK not in line]


def _is_product(repository: Repository, path: str) -> bool:
    record = repository.graph.file(path)
    is_code = record is not None and not record.skipped and record.language not in NOT_CODE
    return is_code and not is_test(path, repository.config)


def _is_a_task(commit: Commit) -> bool:
    is_by_a_person = not Person(commit.name, commit.email).is_bot
    return (
        is_by_a_person and len(commit.subject.split()) >= _FEWEST_WORDS and len(commit.parents.split()) == 1
    )


def _added(repository: Repository, history: History, commit: Commit) -> Iterator[Need]:
    paths = [one.path for one in commit.changes if one.status == "M" and _is_product(repository, one.path)]
    for path in paths if len(paths) <= _MOST_FILES else ():
        patch = history.git.run(
            "diff-tree", "-p", "-U0", "--no-ext-diff", commit.id, "--", f":(literal){path}"
        )
        added = set(
            _telling(line[1:] for line in patch.decode(errors="replace").split("\n") if line[:1] == "+")
        )
        text = Sources(repository).required(path)
        lines = [line.strip() for line in text.lines]
        counts, by_symbol = Counter(lines), defaultdict(list)
        for number, line in enumerate(lines, 1):
            if (
                line in added
                and counts[line] == 1
                and (owner := innermost(text.symbols, number)).kind != FILE_KIND
            ):
                by_symbol[owner.ref].append(line)
        yield from (Need(*need) for need in by_symbol.items())
