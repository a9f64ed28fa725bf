"""Ranking files and symbols for a task, a bug report or a traceback. docs/locate.md lists the signals."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from codeken.context.locate.evidence import Evidence
from codeken.context.locate.files import OTHER
from codeken.context.locate.ranker import Ranking, load_weights
from codeken.context.locate.task import Task
from codeken.context.locate.units import Unit
from codeken.core.collector import collector_paused
from codeken.core.errors import KenError, NotFoundError
from codeken.core.symbols import FILE_KIND, MINOR_KINDS, Symbol
from codeken.index.repository import Repository
from codeken.navigate.mentions import is_foreign
from codeken.navigate.scope import Scope

# A task that names few symbols is about them; a bug report names many in passing.
_FEW_MENTIONS, _FEW_LINES = 3, 3
# The chance that a bare name is what is meant, and that the fault is in a frame of a bare trace.
_CERTAIN, _IN_A_TRACE = 0.9, 0.6
NOTHING_MATCHES = "no code shares a word with the task; name a file or a symbol, or see `ken map`"
_KEY_FILES = ("json", "yaml", "toml")


class Match(NamedTuple):
    symbol: Symbol
    score: float
    """The chance that the task needs it edited."""
    is_named: bool = False
    """The task names it outright, and little else."""


class Located:
    def __init__(self, repository: Repository, text: str, scope: Scope) -> None:
        if not text.strip():
            raise KenError("the task is empty; describe it in a few words, or name a file or a symbol")
        self.task = Task(text)
        weights = load_weights(os.environ.get("KEN_LOCATE_WEIGHTS"))
        with collector_paused():
            self._evidence = evidence = Evidence(repository, self.task, scope)
            self._ranking = ranking = Ranking(weights, self.task, evidence.units)
        self.term_weights = evidence.search.weights
        self._units = {unit.symbol.id: unit for unit in evidence.units}

        named = [symbol for symbol in self._subjects() if symbol.path in scope]
        self._pinned = {symbol.id: chance for symbol, chance in self._pins(named) if symbol.path in scope}
        rest = 1 - sum(self._pinned.values())
        has_code = any(file.sort != OTHER for file in ranking.files)
        matches = {
            unit.symbol.id: Match(unit.symbol, chance * rest)
            for unit, chance in ranking.units.items()
            if unit.is_matched and not (has_code and self._is_stray_key(unit))
        }
        files = defaultdict(float, {file.path: chance * rest for file, chance in ranking.files.items()})
        for symbol in {one.id: one for one in [*named, *(frame for frame, _ in evidence.frames())]}.values():
            if (pinned := self._pinned.get(symbol.id, 0)) or symbol in named:
                ranked = matches[symbol.id].score if symbol.id in matches else 0
                matches[symbol.id] = Match(symbol, ranked + pinned, symbol in named)
                files[symbol.path] += pinned
        self.matches = sorted(matches.values(), key=_best_first)
        """A file's own symbol stands for its top-level code."""
        paths = sorted({match.symbol.path for match in self.matches}, key=lambda p: (-round(files[p], 9), p))
        self.files = {path: files[path] for path in paths}

    def required(self) -> Located:
        if not self.matches:
            raise NotFoundError(NOTHING_MATCHES)
        return self

    def best_symbols(self, limit: int) -> list[Match]:
        """Without files, a second overload, or a class that one of its members stands for."""
        best: dict[str, Match] = {}
        owners: set[str] = set()
        for match in self.matches:
            symbol = match.symbol
            if len(best) == limit:
                break
            if symbol.kind != FILE_KIND and (match.is_named or symbol.ref not in owners):
                best.setdefault(symbol.ref, match)
                owners.add(f"{symbol.path}#{symbol.name.rpartition('.')[0]}")
        return list(best.values())

    def shares(self, symbol: Symbol) -> dict[str, float]:
        """What part of the evidence for a match each group of signals gave."""
        unit = self._units.get(symbol.id)
        if unit is None or symbol.id in self._pinned:
            return {"frames" if self.task.is_a_trace else "names": 1.0}
        return self._ranking.shares(unit)

    def best_in(self, paths: Collection[str]) -> list[Match]:
        """By words alone, whatever the sort of file. The best in the source would have 1."""
        return [Match(*pair) for pair in self._evidence.by_words_in(paths)]

    def _pins(self, named: list[Symbol]) -> list[tuple[Symbol, float]]:
        """The chances that need no ranking: of a bare trace's frames, or of all that a text names."""
        if self.task.is_a_trace and (frames := self._evidence.frames()):
            total = sum(strength**2 for _, strength in frames)
            return [(symbol, _IN_A_TRACE * strength**2 / total) for symbol, strength in frames]
        return [(symbol, _CERTAIN / len(named)) for symbol in named] if self._only_names(named) else []

    def _subjects(self) -> list[Symbol]:
        mentions = self._evidence.mentions
        if len(mentions) > _FEW_MENTIONS or len(self.task.lines) > _FEW_LINES:
            return []
        subjects = []
        for written, symbols in mentions:
            rivals = [
                symbol for symbol in symbols if not self._evidence.sorts.is_test(symbol.path)
            ] or symbols
            is_whole_task = written == self.task.text
            is_in_passing = rivals[0].kind in (*MINOR_KINDS, "field") and not re.search(r"[.#@]", written)
            if is_whole_task or (len(rivals) == 1 and not is_in_passing):
                subjects += rivals
        return list({symbol.id: symbol for symbol in subjects}.values())

    def _only_names(self, named: list[Symbol]) -> bool:
        """Whether the text says nothing else that the code could match, as in a foreign sentence."""
        rest = self.task.text
        for mention in self._evidence.mentions:
            rest = rest.replace(mention.written, " ")
        is_silent = is_foreign(self.task.text) or self.term_weights.keys().isdisjoint(Task(rest).term_counts)
        return bool(named) and is_silent

    def _is_stray_key(self, unit: Unit) -> bool:
        is_config = unit.file.record.language in _KEY_FILES and unit.symbol.kind in ("key", FILE_KIND)
        return is_config and not self.task.is_about_config and not unit.file.signals.get("names.path_in_file")


def _best_first(match: Match) -> tuple[float, str, int]:
    return -round(match.score, 9), match.symbol.path, match.symbol.line
