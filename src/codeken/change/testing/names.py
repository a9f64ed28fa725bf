"""The tests whose names or words match a change."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from math import log

from codeken.change.difference import Difference
from codeken.change.testing.signals import Signals, Tally
from codeken.change.testing.suite import Suite
from codeken.core.terms import terms, word_terms
from codeken.index.views import View
from codeken.store import search
from codeken.store.graph import Graph

_SAYS_NOTHING = frozenset(word_terms("test tests spec specs index init mod main lib src unit it e2e"))
_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]{2,}")
_MOST_FILES_READ = 40
_MOST_LINES = 5000
_MOST_WORDS = 150
# A word in more symbols than this points nowhere.
_COMMON_WORD = 300


def by_file_name(suite: Suite, paths: Iterable[str]) -> Signals:
    """`cart.py` and `test_cart.py`, the more so the more their folders are alike."""
    tests = {test: name_of(test) for test in suite.files}
    signals: dict[str, tuple[float, str]] = {}
    for path in paths:
        name, folders = name_of(path)
        package, _ = name_of(f"{_folder(path)}/")
        for test, (test_name, test_folders) in tests.items():
            if name & (test_name | test_folders) or package & test_name:
                alike = max(
                    likeness(name, test_name),
                    likeness(name | package, test_name),
                    likeness(name, test_name | test_folders) / 2,
                )
                nearness = 1 if _folder(test) == _folder(path) else likeness(folders, test_folders)
                signals[test] = max(signals.get(test, (0, "")), (alike * (1 + nearness) / 2, path))
    tally = Tally()
    for test, (strength, path) in signals.items():
        tally.add(test, strength, f"is named like {path}")
    return tally.signals(at_least=1)


def by_topic(suite: Suite, lines: list[str]) -> Signals:
    """`test_request.py` for lines that speak of a `request`, the more so the fewer tests are named so."""
    said = Counter(term for line in lines for term in set(word_terms(line)))
    test_names = {test: name_of(test)[0] for test in suite.files}
    namesakes = Counter(term for name in test_names.values() for term in name)
    tally = Tally()
    for test, name in test_names.items():
        for term in sorted(name & said.keys()):
            strength = log(1 + said[term]) / namesakes[term] ** 0.5 / len(name)
            tally.add(test, strength, "is named like a word of that code")
    return tally.signals(at_least=1)


def _folder(path: str) -> str:
    return posixpath.dirname(path)


def name_of(path: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words of a file's name and of its folders. `cart/index.ts` is named by its folder."""
    parts = [frozenset(word_terms(part)) - _SAYS_NOTHING for part in posixpath.splitext(path)[0].split("/")]
    *folders, name = [words for words in parts if words] or [frozenset[str]()]
    return name, frozenset[str]().union(*folders)


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1


def by_words(graph: Graph, suite: Suite, lines: list[str]) -> Signals:
    """The tests that hold rare words of a change: a setting's key, a header, or a name that no edge shows."""
    tally = Tally()
    for term, word in list(_words_of(lines).items())[:_MOST_WORDS]:
        if search.frequency(graph, term, _COMMON_WORD) >= _COMMON_WORD:
            continue
        counts = Counter(map(search.file_of, search.rows_with_term(graph, term, "body")))
        paths = {path: counts[file] for file, (path, _) in search.files_by_id(graph, counts).items()}
        holders = sorted(suite.files.intersection(paths))
        for path in holders:
            tally.add(path, (1 + log(paths[path])) / len(holders) / log(2 + len(paths)), f"mentions `{word}`")
    return tally.signals(at_least=1, power=0.5)


def by_data_file(graph: Graph, view: View, suite: Suite, paths: list[str]) -> Signals:
    """The tests that spell out the name of a template, a sample or another file that is not imported."""
    tally = Tally()
    for path in paths[:_MOST_FILES_READ]:
        name = posixpath.basename(path)
        for term in terms(name)[:1]:
            files = set(map(search.file_of, search.rows_with_term(graph, term, "body")))
            tests = suite.files.intersection(test for test, _ in search.files_by_id(graph, files).values())
            readers = [test for test in sorted(tests) if _spells(view.text(test) or "", name)]
            for test in readers:
                tally.add(test, len(readers) ** -0.5, f"names {name}")
    return tally.signals(at_least=1)


def _spells(text: str, file_name: str) -> bool:
    return re.search(rf"""["'`/]{re.escape(file_name)}["'`]""", text) is not None


def changed_lines(difference: Difference, paths: list[str]) -> list[str]:
    """Those that came or went."""
    lines: list[str] = []
    for path in paths[:_MOST_FILES_READ]:
        before, after = (
            Counter((view.text(path) or "").split("\n")) for view in (difference.before, difference.after)
        )
        lines += [*(after - before), *(before - after)]
    return lines[:_MOST_LINES]


def _words_of(lines: Iterable[str]) -> dict[str, str]:
    """Their search terms, each with a word as it was written there."""
    words = dict.fromkeys(word for line in lines for word in _IDENTIFIER.findall(line))
    # The last term of an identifier is the whole of it. Long ones say most, so they come first.
    return {found[-1]: word for word in sorted(words, key=len, reverse=True) if (found := terms(word))}
