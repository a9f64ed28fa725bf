"""A model's view of a doubtful test link: a test file named like a source file, with no edge to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

import msgspec

from codeken.change.testing.names import likeness, name_of
from codeken.change.testing.suite import Suite
from codeken.context.enrichment.questions import Survey, excerpt
from codeken.context.enrichment.subjects import Bodies, digest
from codeken.context.enrichment.verdicts import Holds, Kind, LinkVerdict, Verdicts
from codeken.core.symbols import Symbol
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE, relatives
from codeken.navigate.scope import Scope
from codeken.navigate.sources import Sources
from codeken.navigate.wording import declaration
from codeken.store.graph import Graph

# Every app has a `models.py`, and only those in the most similar folders are worth a question.
_MOST_SOURCES = 2
_TEST_TOKENS, _SOURCE_TOKENS = 450, 200
_INSTRUCTIONS = (
    "Each question shows the start of a test file, and what a source file of a similar name defines. A "
    'static analysis found no direct use of the one by the other. Answer "yes" if the tests run that code '
    'all the same, such as through a command, a request or a registry; "no" if they are about something '
    'else; or "unsure".'
)


class Tested(msgspec.Struct, frozen=True):
    holds: Holds


TEST_LINK = Kind("test", Tested, "test links")


class LinkQuestion(NamedTuple):
    subject: str
    test: str
    source: str

    @property
    def form(self) -> Any:
        return Holds

    def text(self, sources: Sources) -> str | None:
        test, source = sources.text(self.test), sources.text(self.source)
        if test is None or source is None or _subject(test.symbols, self.source) != self.subject:
            return None
        outline = [declaration(symbol) for symbol in source.members(source.symbols[0])]
        return (
            f"The test file {self.test}:\n{excerpt(test.lines, _TEST_TOKENS)}\n"
            f"The source file {self.source}:\n{excerpt(outline, _SOURCE_TOKENS)}"
        )

    def answer(self, reply: Holds) -> Tested:
        return Tested(reply)

    def is_settled_by(self, answer: Tested) -> bool:
        return True


def _subject(test: list[Symbol], source: str) -> str:
    """The source's text is no part of it, since the verdict is wanted just when that has been edited."""
    return digest([(Bodies(test).subject(test[0]), source)])


def survey(repository: Repository, scope: Scope) -> Survey:
    graph = repository.graph
    questions = [
        LinkQuestion(_subject(graph.symbols_in(test), source), test, source)
        for test, source in _doubtful(repository)
        if test in scope or source in scope
    ]
    return Survey(TEST_LINK, _INSTRUCTIONS, questions)


def _doubtful(repository: Repository) -> Iterator[tuple[str, str]]:
    graph, suite = repository.graph, Suite(repository.work_tree(), repository.config)
    languages = graph.languages()
    named = defaultdict(list)
    for path in sorted(languages.keys() - suite.test_code):
        if languages[path] not in NOT_CODE:
            named[name_of(path)[0]].append(path)
    for test in sorted(suite.files):
        name, folders = name_of(test)
        sources = [path for path in named[name] if name and languages[path] in relatives(languages[test])]
        sources.sort(key=lambda path: -likeness(folders, name_of(path)[1]))
        used = graph.symbols(edge.target for edge in graph.edges_in(test)).values() if sources else ()
        # A test that provably uses one namesake is named for that one.
        if {symbol.path for symbol in used}.isdisjoint(sources):
            yield from (
                (test, source) for source in sources[:_MOST_SOURCES] if len(graph.symbols_in(source)) > 1
            )


def verdicts_on(
    graph: Graph, verdicts: Verdicts, tests: Collection[str], sources: Collection[str]
) -> dict[tuple[str, str], LinkVerdict]:
    """By test file and source file."""

    @cache
    def pairs() -> dict[str, tuple[str, str]]:
        names = {path: name_of(path)[0] for path in (*tests, *sources)}
        alike = [(test, source) for test in tests for source in sources if names[test] == names[source]]
        return {_subject(graph.symbols_in(test), source): (test, source) for test, source in alike}

    found = verdicts.about(TEST_LINK, pairs)
    return {pairs()[subject]: LinkVerdict(answer.holds, model) for subject, (answer, model) in found.items()}
