"""What a model's verdicts say of the tests that are ranked for some code."""

from __future__ import annotations

from collections.abc import Collection

from codeken.context.enrichment import guesses, tested
from codeken.context.enrichment.verdicts import LinkVerdict, Verdicts
from codeken.core.symbols import Symbol
from codeken.store.graph import Graph

# From the weakest case for running a test to the strongest.
_VIEWS = {"no": "denies that it", "unsure": "is unsure whether it", "yes": "says that it"}


class SuiteVerdict(LinkVerdict, frozen=True):
    claim: str
    """What was judged, such as "calls Cart.total"."""

    def __str__(self) -> str:
        return f"a model {_VIEWS[self.holds]} {self.claim}"


def verdicts_on_tests(
    graph: Graph, verdicts: Verdicts, tests: Collection[str], subject: Collection[Symbol]
) -> dict[str, SuiteVerdict]:
    """For each test file, the verdict that speaks most for running it."""
    links = tested.verdicts_on(graph, verdicts, tests, {symbol.path for symbol in subject})
    found = [(test, verdict, f"tests {source}") for (test, source), verdict in links.items()]
    for guess, symbol, verdict in guesses.verdicts_on(graph, verdicts, subject, tests):
        found.append((guess.path, verdict, f"calls {symbol.name}"))
    found.sort(key=lambda entry: (list(_VIEWS).index(entry[1].holds), entry[2]))
    return {test: SuiteVerdict(verdict.holds, verdict.model, claim) for test, verdict, claim in found}
