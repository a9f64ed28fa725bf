"""Text that a task and the code have in common, word for word: messages, and pasted lines."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from codeken.context.locate.clues import Clues
from codeken.context.locate.task import Task
from codeken.context.locate.units import File
from codeken.core.terms import terms
from codeken.store.graph import Graph
from codeken.store.postings import files_with_all

_MESSAGE = re.compile(
    r"""(?:(?:Error|Exception|Warning|panic|error|warning|fatal)\w{0,20}:\s+|["“'`])"""
    r"""([^\n"“”`]{0,100}?\w \w+ \w[^\n"“”`]{0,200})"""
)
_MOST_MESSAGES = 8
_WINDOW = 4
_MOST_HOLDERS = 12
_PHRASE_IN_A_LITERAL = re.compile(r"""["'`]([^"'`\n]{14,300})""")
_PLACEHOLDER = re.compile(r"%\(\w+\)\w|%[-+#\d.]*\w|[$#]?\{[^}]*\}|\\.")
_SHORTEST_PHRASE, _SHORTEST_LINE = 14, 20
# A line of a diff, of a traceback or of a numbered listing.
_MARGIN = re.compile(r"^(?:[-+>E]\s|-*>)?\s*(?:\d+\s)?\s*")
_IMPORT = re.compile(r"(?:from|import|use|using|package|#include)\b")


def files_with_messages(graph: Graph, task: Task) -> list[int]:
    """The ids of the files where one symbol has several words in a row of a message."""
    files: list[int] = []
    for message in list(dict.fromkeys(_MESSAGE.findall(task.text)))[:_MOST_MESSAGES]:
        words = terms(message)[:16]
        for start in range(0, max(len(words) - _WINDOW + 1, len(words) > 1), 2):
            files += files_with_all(graph, words[start : start + _WINDOW], _MOST_HOLDERS)
    return files


def mark_quotes(task: Task, files: list[File], clues: Clues) -> None:
    """A quote is worth less the more places have it."""
    spaced = " ".join(task.text.split())
    pasted = {_MARGIN.sub("", line).rstrip() for line in task.lines}
    pasted = {line for line in pasted if len(line) >= _SHORTEST_LINE and not _IMPORT.match(line)}
    places: dict[tuple[str, str], list[tuple[File, int]]] = defaultdict(list)
    for file in files:
        for phrase, line in _phrases_in(file.text, spaced):
            places["quotes.message", phrase].append((file, line))
        if not pasted.isdisjoint(map(str.strip, file.lines)):
            for line, text in enumerate(map(str.strip, file.lines), 1):
                if text in pasted:
                    places["quotes.lines", text].append((file, line))
    totals: dict[tuple[str, int], float] = defaultdict(float)
    for (signal, quote), found in places.items():
        rivals = sum(file.sort == "source" for file, _ in found) or len(found)
        for file, line in found:
            symbol = file.unit_at(line).symbol
            totals[signal, symbol.id] += len(quote) / rivals
            clues.mark(signal, symbol, totals[signal, symbol.id] / (totals[signal, symbol.id] + 40))


def _phrases_in(source: str, task_text: str) -> Iterator[tuple[str, int]]:
    """The parts of string literals, between their placeholders, that the task holds. Each has its line."""
    for literal in set(_PHRASE_IN_A_LITERAL.findall(source)):
        for part in _PLACEHOLDER.split(literal) if " " in literal else ():
            phrase = part.strip(" .:,")
            if len(phrase) >= _SHORTEST_PHRASE and phrase in task_text and re.search(r"\w \w", phrase):
                yield phrase, source.count("\n", 0, source.index(literal)) + 1
