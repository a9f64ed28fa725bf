"""Tasks with known answers: read from a file of bug reports, or made from a repository's commits."""

from __future__ import annotations

import argparse
import gzip
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from subprocess import CalledProcessError

import msgspec
from trees import git, git_folder

from codeken.context.locate.files import OTHER, SOURCE, TEST, Sorts
from codeken.context.locate.units import FUNCTION_KINDS
from codeken.core.config import Config
from codeken.index import reading

_MOST_CHANGED, _MOST_WANTED, _FEWEST_WORDS = 8, 3, 4
_NO_TASK = re.compile(
    r"(?i)(?:merge|revert|release|bump|prepare|v?\d+\.\d+)\b|.*\b(?:typos?|lint|format(?:ting)?)\b"
)
_OLD_LINES = re.compile(r"(?m)^@@ -(\d+)(?:,(\d+))? ")


class KnownTask(msgspec.Struct):
    id: str
    repo: str
    base_commit: str
    text: str
    files: list[str]
    functions: list[str]
    """The existing ones that were edited, as `path::Class.method`."""

    @property
    def is_commit(self) -> bool:
        return bool(re.fullmatch("[0-9a-f]{12}", self.id))


def read_tasks(path: Path) -> list[KnownTask]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return msgspec.json.Decoder(KnownTask).decode_lines(data)


def commit_tasks(source: Path, repo: str, tip: str = "HEAD") -> Iterator[KnownTask]:
    """Newest first. The answer is the source that a commit edited, or else its tests, or else the rest."""
    sorts = Sorts(Config())
    for commit in git(source, "rev-list", "--no-merges", "--min-parents=1", tip).split():
        with suppress(CalledProcessError):  # A mirror may lack a file.
            fields = git(source, "diff-tree", "-r", "-z", "--no-commit-id", "--name-status", commit).split(
                "\0"
            )
            changed = dict(zip(fields[1::2], fields[::2], strict=False))
            sort = next((sort for sort in (SOURCE, TEST) if sort in map(sorts.of, changed)), OTHER)
            files = [path for path in changed if sorts.of(path) == sort]
            if len(changed) > _MOST_CHANGED or not 0 < len(files) <= _MOST_WANTED:
                continue
            parent, _, text = git(source, "log", "-1", "--format=%P%n%B", commit).strip().partition("\n")
            if (
                len(text.split()) < _FEWEST_WORDS
                or _NO_TASK.match(text)
                or any(changed[f] != "M" for f in files)
            ):
                continue
            functions = [
                f"{path}::{name}"
                for path in files
                for name in edited_functions(
                    source, parent, path, git(source, "diff", "-U0", parent, commit, "--", path)
                )
            ]
            yield KnownTask(commit[:12], repo, parent, text, files, functions)


def edited_functions(source: Path, base: str, path: str, diff: str) -> list[str]:
    """The outermost functions of a file that a diff without context edits."""
    rules = reading.Rules.of(Config())
    reading.make_room_for_recursion(rules)
    symbols = reading.read(path, git(source, "show", f"{base}:{path}").encode(), rules).facts.symbols
    functions = [symbol for symbol in symbols if symbol.kind in FUNCTION_KINDS]
    edited = []
    for start, count in _OLD_LINES.findall(diff):
        # An insertion lies within a function only if the lines on both sides of it do.
        first, last = int(start), int(start) + int(count or 1) - 1
        edited += [
            symbol
            for symbol in functions
            if (
                symbol.first_line <= first < symbol.end_line
                if count == "0"
                else symbol.first_line <= last and first <= symbol.end_line
            )
        ]
    ids = {symbol.id for symbol in edited}
    return list(dict.fromkeys(symbol.name for symbol in edited if symbol.parent not in ids))


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Print a repository's newest commits as tasks, in JSON Lines."
    )
    parser.add_argument("repo", help="owner/name")
    parser.add_argument("--repos", type=Path, required=True, help="holds its clone at owner+name")
    parser.add_argument("--limit", type=int, default=100)
    parser.add_argument("--code", action="store_true", help="only those whose answer is source or tests")
    arguments = parser.parse_args()
    tasks = commit_tasks(git_folder(arguments.repos, arguments.repo), arguments.repo)
    sorts = Sorts(Config())
    wanted = (task for task in tasks if not arguments.code or sorts.of(task.files[0]) != OTHER)
    for task in islice(wanted, arguments.limit):
        print(msgspec.json.encode(task).decode())


if __name__ == "__main__":
    main()
