"""An agent without ken, as a script: it searches the code, and then reads whole files or just ranges."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from codeken.core.symbols import Symbol
from codeken.core.terms import without_filler, word_terms
from codeken.core.testfiles import is_test
from codeken.index import reading
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE
from codeken.navigate.sources import split_lines
from codeken.store.journal import READ_TOKENS

_WORDS_SEARCHED = 3
_LINES_OF_A_SEARCH = 50
_LONGEST_LINE = 200
_FILES_READ = 3
_LINES_OF_A_READ = 2000
_LINES_OF_A_RANGE = 100


class _Hit(NamedTuple):
    path: str
    line: int
    text: str


class Baseline:
    """Each method gives all that the agent saw: with whole files, and with ranges."""

    def __init__(self, repository: Repository) -> None:
        root, rules, config = repository.root, repository.rules, repository.config
        records = [one for one in repository.graph.files().values() if one.language not in NOT_CODE]
        paths = [one.path for one in records if not one.skipped and not is_test(one.path, config)]
        self._texts = {path: reading.load_text(root, path, rules) for path in paths}
        self._lowered = {path: text.lower() for path, text in self._texts.items()}

    def for_symbol(self, symbol: Symbol) -> tuple[str, str]:
        """It is told the file, as ken is, and reads on until the symbol ends."""
        search = _printed(self._hits(symbol.short_name.lower(), [symbol.path]))
        lines = split_lines(self._texts.get(symbol.path, ""))
        ranges = math.ceil((symbol.end_line - symbol.first_line + 1) / _LINES_OF_A_RANGE)
        part = lines[symbol.first_line - 1 :][: ranges * _LINES_OF_A_RANGE]
        return _read(lines[:_LINES_OF_A_READ]), search + _read(part)

    def for_task(self, task: str) -> tuple[str, str]:
        """It searches for the task's rarest words, and reads the files that have most of them."""
        files = {
            word: [path for path, text in self._lowered.items() if word in text] for word in _words(task)
        }
        words = sorted(filter(files.get, files), key=lambda word: len(files[word]))[:_WORDS_SEARCHED]
        hits = {word: self._hits(word, files[word]) for word in words}
        scores: dict[str, float] = defaultdict(float)
        for word in words:
            for path, count in Counter(hit.path for hit in hits[word]).items():
                scores[path] += (1 + math.log(count)) * math.log(1 + len(self._texts) / len(files[word]))
        whole = ranges = "".join(map(_printed, hits.values()))
        for path in sorted(scores, key=lambda path: -scores[path])[:_FILES_READ]:
            lines = split_lines(self._texts[path])
            numbers = [hit.line for found in hits.values() for hit in found if hit.path == path]
            whole += _read(lines[:_LINES_OF_A_READ])
            ranges += _read(lines[_densest(numbers) - 1 :][:_LINES_OF_A_RANGE])
        return whole, ranges

    def _hits(self, word: str, paths: list[str]) -> list[_Hit]:
        return [
            _Hit(path, number, line)
            for path in paths
            for number, line in enumerate(split_lines(self._texts.get(path, "")), 1)
            if word in line.lower()
        ]


def _words(task: str) -> list[str]:
    telling = set(without_filler(word_terms(task)))
    words = (word for word in re.findall(r"\w{3,}", task) if not telling.isdisjoint(word_terms(word)))
    return list(dict.fromkeys(word.lower() for word in words))


def _densest(numbers: list[int]) -> int:
    """The first line of the range with the most hits, which starts a little before one."""
    starts = [max(number - _LINES_OF_A_RANGE // 4, 1) for number in numbers[:_LINES_OF_A_READ]]
    return max(
        starts, key=lambda start: sum(start <= number < start + _LINES_OF_A_RANGE for number in numbers)
    )


def _printed(hits: list[_Hit]) -> str:
    return "".join(
        f"{hit.path}:{hit.line}:{hit.text:.{_LONGEST_LINE}}\n" for hit in hits[:_LINES_OF_A_SEARCH]
    )


def _read(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)[: 4 * READ_TOKENS]
