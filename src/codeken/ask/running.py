"""Running a plan. Each step leaves a part of the answer."""

from __future__ import annotations

from collections.abc import Collection
from itertools import chain, zip_longest
from typing import Any, Protocol

from msgspec import Struct

from codeken.ask.keeping import changed_ones, described, kept, overlaps, ranked
from codeken.ask.names import Names
from codeken.ask.plan import Keep, Plan, Step, Value
from codeken.ask.things import CHANGED, LISTINGS, Thing
from codeken.core.errors import NotFoundError
from codeken.core.symbols import FILE_KIND

# More runs than this would bury the answer, and take long.
MOST_RUNS = 50
# The runs of a filtered outline, or of "which of these changed", are not printed.
MOST_UNSEEN_RUNS = 400
_OTHER_USES = "it is also used as a value, and may be called that way; `ken refs` lists those uses"
_PLURALS = {"person": "people", "class": "classes", "branch": "branches"}
_NOUNS_OF_ROLES = {"inherit": "subclass", "override": "override", "import": "importer", "write": "writer"}


class Run(Struct, omit_defaults=True):
    command: str
    operation: str
    arguments: dict[str, Any]
    result: Any = None
    error: str = ""
    is_negative: bool = False


class Operations(Protocol):
    """The table of operations, as far as the asker's surface offers it."""

    def parameters(self, operation: str) -> Collection[str] | None:
        """None if it is not offered."""

    def run(self, operation: str, arguments: dict[str, Value]) -> Run:
        """A name that is not found is the run's `error`."""


class Part(Struct):
    runs: list[Run]
    form: str
    """results: each run speaks for itself. list: `things` is the answer. step: it feeds a later part."""
    summary: str
    things: list[Thing]
    notes: list[str]


class Runner:
    def __init__(self, operations: Operations, names: Names) -> None:
        self._operations = operations
        self._names = names
        self._parts: list[Part] = []

    def run(self, plan: Plan) -> list[Part]:
        for step in plan.steps:
            self._step(step, is_last=True)
        return self._parts

    def _step(self, step: Step, is_last: bool) -> Part:
        notes: list[str] = []
        runs = [self._operations.run(step.operation, arguments) for arguments in self._calls(step, notes)]
        if runs and all(run.error for run in runs) and not step.source:
            raise NotFoundError(f"{runs[0].error}\n(it ran: {runs[0].command})", runs[0].result)
        is_whole = not notes
        things = self._things(step, runs)
        is_merged = len(runs) != 1 and step.source is not None and step.operation in ("tests", "deps")
        form = "step" if not is_last else "list" if step.keep or is_merged or not runs else "results"
        if form != "results":
            results = [run.result for run in runs if not run.error]
            notes += dict.fromkeys(filter(None, (getattr(one, "incomplete", None) for one in results)))
            notes += [run.error for run in runs if run.error]
        if step.reply == "whether" and step.operation == "callers" and not things:
            notes += [_OTHER_USES] * any(run.result.other_uses for run in runs if not run.error)
        summary = _summary(step, runs, things, is_whole) if step.reply or form != "results" else ""
        self._parts.append(Part(runs, form, summary, things, notes))
        return self._parts[-1]

    def _calls(self, step: Step, notes: list[str]) -> list[dict[str, Value]]:
        if not step.each:
            return [step.arguments]
        refs = step.refs or self._refs_from(step.source)
        if step.each == "refs":
            return [{"refs": refs, **step.arguments}] if refs else []
        is_unseen = step.keep and (step.operation == "outline" or step.keep.unit == CHANGED)
        most = MOST_UNSEEN_RUNS if is_unseen else MOST_RUNS
        if len(refs) > most:
            notes.append(
                f'only the first {most} of {len(refs):,} were followed; narrow it, as with "in src/"'
            )
        return [{step.each: ref, **step.arguments} for ref in refs[:most]]

    def _refs_from(self, source: Step | None) -> list[str]:
        part = self._step(source, is_last=False) if source else None
        things = [one for one in part.things if one.is_code and "possible" not in one.traits] if part else []
        return list(dict.fromkeys(self._names.ref_of(one.address, one.handle) for one in things))

    def _things(self, step: Step, runs: list[Run]) -> list[Thing]:
        listing, keep = LISTINGS.get(step.operation), step.keep or Keep()
        if listing is None:
            return []
        lists = [list(listing.things(run.result)) if not run.error else [] for run in runs]
        if keep.unit == CHANGED:
            logs = {run.arguments[step.each]: log for run, log in zip(runs, lists, strict=True)}
            things = changed_ones(logs, keep, self._names)
        elif len(runs) > 1 and listing.is_of_files:
            things = kept(_in_turns(lists), keep, self._names)
        else:
            things = kept(chain.from_iterable(lists), keep, self._names)
        for other, is_wanted in ((keep.among, True), (keep.not_among, False)):
            if other:
                others = [
                    one for one in self._step(other, is_last=False).things if "possible" not in one.traits
                ]
                if step.operation == "routes":
                    handlers = self._handlers_among(others, other.refs)
                    things = [one for one in things if (one.address in handlers) == is_wanted]
                else:
                    things = [one for one in things if overlaps(one, others) == is_wanted]
        if keep.ranked_by:
            things = ranked(things, keep.ranked_by)
        return things[keep.first :][::-1] if keep.first < 0 else things[: keep.first or None]

    def _handlers_among(self, dependents: list[Thing], refs: list[str]) -> set[str]:
        """A route's handler must itself be one of these. To share a file with one is not enough."""
        named = {target.address for ref in refs for target in self._names.targets(ref)}
        return named | {one.address for one in dependents if one.kind != FILE_KIND}


def _in_turns(rankings: list[list[Thing]]) -> list[Thing]:
    """Each file once, at the best place that it has in any of the rankings."""
    best: dict[str, Thing] = {}
    for thing in filter(None, chain.from_iterable(zip_longest(*rankings))):
        best.setdefault(thing.address, thing)
    return list(best.values())


def _summary(step: Step, runs: list[Run], things: list[Thing], is_whole: bool) -> str:
    proven = [thing for thing in things if "possible" not in thing.traits]
    if step.reply == "whether":
        is_one_step = step.operation in ("callers", "refs", "deps") and "depth" not in step.arguments
        is_one_step = is_one_step and step.arguments.get("role") not in ("inherit", "override")
        return "yes" if proven else "possibly" if things else "no, not directly" if is_one_step else "no"
    listing, keep = LISTINGS[step.operation], step.keep or Keep()
    noun = keep.unit or _NOUNS_OF_ROLES.get(str(step.arguments.get("role")), listing.noun)
    if "outside" in keep.traits:
        noun = "outside package" if step.operation == "deps" else "outside name"
    elif "partner" in keep.traits:
        noun = "file"
    count = len({thing.address for thing in proven})
    if step.operation in ("grep", "routes") and not keep.unit:
        count = len(proven)
    if step.reply and listing.is_cut and not step.keep and len(runs) == 1:
        count, is_whole = runs[0].result.total, not getattr(runs[0].result, "incomplete", None)
    plural = _PLURALS.get(noun, noun + ("es" if noun.endswith("s") else "s"))
    text = f"{'' if is_whole else 'at least '}{count:,} {noun if count == 1 else plural}"
    if len(proven) > count and step.operation in ("callers", "refs"):
        text += f", in {len(proven):,} places"
    if len(things) > len(proven):
        text += f", and {len(things) - len(proven):,} possible"
    return f"{text} ({filters})" if (filters := described(keep)) else text
