"""`cycle`: an import closes a loop among files that were not tangled before."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.cycles import Cycles, described
from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding
from codeken.change.imports import Imports

RULE = "cycle"


def findings(evidence: Evidence) -> Iterator[Finding]:
    if evidence.is_off(RULE):
        return
    after = Cycles(Imports(evidence.after))
    if not evidence.is_sweep:
        yield from _new_cycles(evidence, Cycles(Imports(evidence.before)), after)
        return
    for files, cycle in after.tangles(evidence.after.languages):
        more = f"; {len(files):,} files are tangled, and `ken cycles` lists them" * (len(files) > len(cycle))
        yield Finding(RULE, WARNING, cycle[0].path, cycle[0].line, f"import cycle: {described(cycle)}{more}")


def _new_cycles(evidence: Evidence, before: Cycles, after: Cycles) -> Iterator[Finding]:
    old_paths = {new: old for old, new in evidence.moved_files.items()}
    told: set[frozenset[str]] = set()
    # The edited files come first, so that a cycle is told where its author is working.
    for path in sorted(evidence.reached, key=lambda path: path not in evidence.touched):
        old_path = old_paths.get(path, path)
        if path not in evidence.touched and not evidence.adds_or_removes_files:
            continue
        known = {one.target for one in before.imports_in(old_path)}
        for one in after.imports_in(path):
            old_target = old_paths.get(one.target, one.target)
            back = None if old_target in known else after.way(one.target, path)
            if back is None or (before.way(old_path, old_target) and before.way(old_target, old_path)):
                continue
            files = frozenset(step.target for step in [one, *back])
            if files not in told:
                told.add(files)
                yield Finding(RULE, WARNING, path, one.line, f"import cycle: {described([one, *back])}")
