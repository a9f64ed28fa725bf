"""What `ken enrich` answers in each of its modes, and how that reads."""

from __future__ import annotations

import msgspec

from codeken.models.conversation import Usage
from codeken.operations import Page, counted

_NOUNS = {"symbols": "symbol", "guesses": "guess", "test links": "test link"}


class Count(msgspec.Struct, frozen=True):
    kind: str
    """One of "symbols", "guesses" and "test links"."""
    judged: int
    left: int


class Status(msgspec.Struct, frozen=True):
    counts: list[Count]
    models: dict[str, int]
    """How many of the verdicts each gave."""


class Pass(msgspec.Struct, frozen=True):
    """What a pass did, or with --estimate what it would do."""

    counts: list[Count]
    route: str | None
    model: str | None
    usage: Usage


class Filed(msgspec.Struct, frozen=True):
    name: str
    symbols: int
    high_risk: int


class Concepts(msgspec.Struct, frozen=True):
    concepts: list[Filed]
    """All that a model may choose, the fullest first."""


class Cleared(msgspec.Struct, frozen=True):
    cleared: int


def write_enrichment(result: Status | Pass | Concepts | Cleared, page: Page) -> None:
    if isinstance(result, Status):
        _write_status(result, page)
    elif isinstance(result, Pass):
        _write_pass(result, page)
    elif isinstance(result, Concepts):
        _write_concepts(result, page)
    else:
        page.line(f"removed {counted(result.cleared, 'verdict')}")


def _write_status(status: Status, page: Page) -> None:
    page.table((count.kind, f"{count.judged:,} judged", f"{count.left:,} left") for count in status.counts)
    if status.models:
        page.note("by " + ", ".join(f"{model} ({count:,})" for model, count in status.models.items()))
    if any(count.left for count in status.counts):
        page.note("`ken enrich` judges symbols, and --edges the others; --estimate says what that takes")


def _write_pass(result: Pass, page: Page) -> None:
    left = sum(count.left for count in result.counts)
    if not result.usage.requests and not left:
        page.line(f"no {' or '.join(count.kind for count in result.counts)} are left to judge")
        return
    amounts = " and ".join(counted(count.judged, _NOUNS[count.kind], count.kind) for count in result.counts)
    verb = "would judge" if page.arguments["estimate"] else "judged"
    page.line(f"{result.model or 'a model'} {verb} {amounts}, leaving {left:,}")
    page.line(str(result.usage))
    if page.arguments["estimate"] and result.route is None:
        page.note("no route is chosen; `ken models` lists yours")
    elif page.arguments["estimate"] and result.usage.cost is None:
        page.note(
            f"{result.route} is a paid route; with its input_price and output_price, ken tells the cost"
        )


def _write_concepts(result: Concepts, page: Page) -> None:
    filled = [concept for concept in result.concepts if concept.symbols]
    if filled:
        page.heading("concepts, as a model judged them")
        page.table(map(_cells, filled), "concepts")
    else:
        page.line("no symbol is judged yet; `ken enrich` files each under one of these")
        names = [concept.name for concept in result.concepts]
        page.items(f"  {', '.join(names[start : start + 6])}" for start in range(0, len(names), 6))


def _cells(concept: Filed) -> tuple[str, str, str]:
    risky = f"{concept.high_risk:,} of high risk" if concept.high_risk else ""
    return concept.name, counted(concept.symbols, "symbol"), risky
