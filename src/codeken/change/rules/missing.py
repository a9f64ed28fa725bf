"""`missing-symbol` and `broken-import`: a name that leads nowhere.

One tree can rarely prove that a name is absent, since code can add names as it runs. Two trees can: the
name led to a definition, and the change took that definition away.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches

from codeken.change.evidence import Evidence, Loss
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.change.losses import after_a_loss
from codeken.change.silence import upsets_a_type_checker
from codeken.core.facts import ForwardDef, Role
from codeken.core.git import Git
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND
from codeken.core.testfiles import is_test
from codeken.link.problems import BROKEN_IMPORT, MISSING_SYMBOL, Problem, Proof
from codeken.link.values import Lack, Missing
from codeken.store.web import importers

# How alike a name and a member must be for the name to count as a misspelling of it.
_TYPO_LIKENESS = 0.65
# The same, where the name may as well be one that a dependency adds.
_SLIP_LIKENESS = 0.85
_NATIVE_SUFFIXES = (".c", ".cc", ".cpp", ".rs")
_WITHOUT_MARKUP = {".tsx": ".ts", ".jsx": ".js"}


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path, problem in evidence.problems_of(MISSING_SYMBOL, BROKEN_IMPORT):
        loss = evidence.loss_at(path, problem.source, problem.name)
        severity, message = (
            _with_a_loss(evidence, path, problem, loss)
            if loss
            else (_on_its_own(evidence, path, problem), problem.message)
        )
        if severity and not _may_be_imported_by_the_build(evidence, path, problem, loss):
            severity = WARNING if evidence.is_newly_broken(path) else severity
            yield Finding(problem.rule, severity, path, problem.line, message)


def _may_be_imported_by_the_build(evidence: Evidence, path: str, problem: Problem, loss: Loss | None) -> bool:
    if problem.missing is None or problem.missing.lack != Lack.NAME or (loss and loss.is_gone):
        return False
    return evidence.imports_by_itself(path)


def _with_a_loss(evidence: Evidence, path: str, problem: Problem, loss: Loss) -> tuple[str, str]:
    if evidence.is_unreadable(loss.target.path):
        return "", ""
    severity, message = after_a_loss(evidence, path, problem, loss)
    if not severity or _only_changed_case(evidence, path, loss) or _is_now_imported(evidence, path, problem):
        return "", ""
    site = evidence, path, problem, loss
    if _is_an_idle_import(*site) or _may_come_from_a_new_wildcard(*site):
        return WARNING, message
    return ERROR if _left_its_package(*site) else severity, message


def _only_changed_case(evidence: Evidence, path: str, loss: Loss) -> bool:
    target = loss.target
    if not (loss.is_gone and target.kind in CALLABLE_KINDS and evidence.language_of(path).ignores_case):
        return False
    return any(other.name.lower() == target.name.lower() for other in evidence.after.symbols_in(target.path))


def _is_now_imported(evidence: Evidence, path: str, problem: Problem) -> bool:
    """A bare name lost its definition, but the file newly imports one of that name from a dependency."""
    if problem.missing is None or problem.missing.lack != Lack.NAME:
        return False
    return any(
        where == path and one.name == problem.name and one.proof == Proof.OUTSIDE
        for where, one in evidence.problems_of(BROKEN_IMPORT)
    )


def _may_come_from_a_new_wildcard(evidence: Evidence, path: str, problem: Problem, loss: Loss) -> bool:
    """As after `using static System.Math`, whose members are not known."""
    missing = problem.missing
    if missing is None or missing.closed or missing.lack != Lack.NAME or not loss.is_gone:
        return False
    if not (evidence.language_of(path).unbound_is_outside and evidence.before.is_code(path)):
        return False
    old, new = (view.interface(path).stars for view in (evidence.before, evidence.after))
    return len(new) > len(old) and not evidence.renamed_to(loss.target)


def _is_an_idle_import(evidence: Evidence, path: str, problem: Problem, loss: Loss) -> bool:
    if problem.role != Role.IMPORT or evidence.language_of(path).checks_imports:
        return False
    names = {problem.name} | {e.name for e in evidence.before.edges_in(path) if e.target == loss.target.id}
    references = evidence.after.references(path)
    is_used = any(one.name in names and one.role != Role.IMPORT for one in references)
    return loss.target.kind != FILE_KIND and not is_used


def _left_its_package(evidence: Evidence, path: str, problem: Problem, loss: Loss) -> bool:
    """An imported class is still in its file, which now declares another package or namespace."""
    if loss.is_gone or problem.role != Role.IMPORT or problem.missing is None:
        return False
    old, new = (view.interface(loss.target.path).shared for view in (evidence.before, evidence.after))
    return path not in evidence.touched and old.keys() != new.keys()


def _is_compiled(evidence: Evidence, path: str) -> bool:
    return evidence.language_of(path).compiled


def _on_its_own(evidence: Evidence, path: str, problem: Problem) -> str:
    missing = problem.missing
    if missing is None or problem.role == Role.FIXTURE:
        return ""
    if problem.proof < Proof.LIKELY:
        return _of_a_possible_global(evidence, path, missing) if missing.lack == Lack.NAME else ""
    if upsets_a_type_checker(evidence.after, path, problem.line):
        return ""
    if missing.stem and _is_outside_the_graph(evidence, missing.stem):
        return ""
    if missing.stem and _is_not_built_yet(evidence, path, missing.stem):
        return ""
    if missing.stem and _may_be_native(evidence, path, missing.stem):
        return WARNING
    if missing.lack == Lack.MEMBER:
        return "" if missing in evidence.old_lacks else _of_a_new_call(evidence, path, missing)
    if (
        missing.lack == Lack.EXPORT
        and not _is_compiled(evidence, path)
        and _is_only_read(evidence, path, problem)
    ):
        # Other code may set it on the module.
        return "" if missing in evidence.old_lacks or _is_assigned(evidence, path, missing) else WARNING
    return WARNING if _imports_itself(evidence, path, missing) else ERROR


def _imports_itself(evidence: Evidence, path: str, missing: Missing) -> bool:
    """A script that is named after the dependency it imports gets that, unless it is run from its folder."""
    if missing.lack != Lack.EXPORT or missing.owner != path or missing.stem or _is_compiled(evidence, path):
        return False
    return any(problem.missing == missing for _, problem in evidence.problems_of(BROKEN_IMPORT))


def _of_a_possible_global(evidence: Evidence, path: str, missing: Missing) -> str:
    """A host can define any global, but hardly one that the file used to import."""
    name, before = missing.name, evidence.before
    is_global = evidence.language_of(path).is_host_global(name)
    if is_global or (evidence.after.interface(path).unchecked and _is_compiled(evidence, path)):
        return ""
    if before.is_code(path) and type(before.interface(path).definitions.get(name)) is ForwardDef:
        return ERROR if missing not in evidence.old_lacks else ""
    if not _is_compiled(evidence, path) or any(lack.name == name for lack in evidence.old_lacks):
        return ""
    is_ours = any(symbol.exported and symbol.name == name for symbol in evidence.after.symbols_named(name))
    return WARNING if is_ours or is_global is False else ""


def _is_only_read(evidence: Evidence, path: str, problem: Problem) -> bool:
    named = [reference for reference in evidence.after.references(path) if reference.name == problem.name]
    roles = {reference.role for reference in named if reference.line == problem.line}
    return roles == {Role.READ} and all(reference.role != Role.IMPORT for reference in named)


def _is_assigned(evidence: Evidence, path: str, missing: Missing) -> bool:
    return any(r.role == Role.WRITE and r.name == missing.name for r in evidence.after.references(path))


def _of_a_new_call(evidence: Evidence, path: str, missing: Missing) -> str:
    """The receiver may be of a subclass, or have been given the member by other code."""
    after = evidence.after
    if evidence.language_of(path).extension_scope:
        # A dependency may extend any type, as a test library does with `Should()`.
        if evidence.before.guesses_named(missing.name):
            return ""
        own = _own_members(evidence, missing.owner_symbol) or []
        if not get_close_matches(missing.name, own, cutoff=_SLIP_LIKENESS):
            return "" if evidence.is_sweep else WARNING
    if evidence.language_of(path).reopens_modules and _is_a_dependency(evidence, missing.owner):
        return ""
    if not _is_compiled(evidence, path):
        uses = {edge.role for edge in after.edges_to([missing.owner_symbol])}
        if Role.INHERIT in uses or "mixin" in missing.owner.lower() or _is_assigned(evidence, path, missing):
            return ""
        if any(lack.name == missing.name for lack in evidence.old_lacks):
            return WARNING  # Working code gets it from another class that lacks it, as through a proxy.
        members = _own_members(evidence, missing.owner_symbol)
        if members is None:
            return ""
        if evidence.language_of(path).ignores_case and missing.name.lower() in map(str.lower, members):
            return ""
        if not uses and not get_close_matches(missing.name, members, cutoff=_TYPO_LIKENESS):
            return WARNING  # It may be meant as a base for code elsewhere.
    return WARNING if any("." in symbol.name for symbol in after.symbols_named(missing.name)) else ERROR


def _is_a_dependency(evidence: Evidence, owner: str) -> bool:
    """Whether the code requires a package that goes by the name of the owner's outermost module."""
    outermost = owner.partition(".")[0]
    words = re.findall(r"[A-Z]+[a-z\d]*", outermost)
    spellings = {joint.join(words).lower() for joint in ("", "_", "-")} - {""}
    entry_points = tuple(f"lib/{name}.rb" for name in spellings)
    if any(path.endswith(entry_points) for path in evidence.after.languages):
        return False
    return any(importers(evidence.repository.graph, sorted(spellings)).values())


def _own_members(evidence: Evidence, owner: int) -> list[str] | None:
    """None for a class with neither members nor bases, which is a bag for others to fill."""
    after = evidence.after
    for symbol in after.symbols([owner]).values():
        members = [other.short_name for other in after.symbols_in(symbol.path) if other.parent == owner]
        if members or any(edge.role == Role.INHERIT for edge in after.edges_from(symbol)):
            return members
    return None


def _is_outside_the_graph(evidence: Evidence, stem: str) -> bool:
    """Whether a file that is generated, ignored or in another language may be the module."""
    repository = evidence.repository
    folder, _, name = stem.rpartition("/")
    try:
        entries = [
            entry for entry in os.scandir(repository.root / folder) if f"{entry.name}.".startswith(f"{name}.")
        ]
        paths = [f"{folder}/{entry.name}".lstrip("/") for entry in entries if not _is_a_husk(entry)]
    except (OSError, ValueError):
        return False
    work_tree = repository.work_tree().languages
    is_only_on_disk = [p for p in paths if p in evidence.after.languages or p not in work_tree]
    return any(not is_test(path, repository.config) for path in is_only_on_disk)


def _is_not_built_yet(evidence: Evidence, path: str, stem: str) -> bool:
    """Whether git ignores the place of the module, which a fresh checkout therefore lacks."""
    git = Git.at(evidence.repository.root)
    # Only the importer's own extension is asked about, as `*.js` is ignored beside TypeScript.
    extension = os.path.splitext(path)[1]
    places = [stem + extension, stem + _WITHOUT_MARKUP.get(extension, extension), f"{stem}/"]
    ignored = git.ignored([path, *places]) if git else set()
    return bool(ignored) and path not in ignored


def _may_be_native(evidence: Evidence, path: str, stem: str) -> bool:
    """Whether the module may be built from a source in another language, as `_speed` is from `speed.c`."""
    name = stem.rpartition("/")[2]
    sources = {spelling + suffix for spelling in (name, name.lstrip("_")) for suffix in _NATIVE_SUFFIXES}
    is_there = any(other.rpartition("/")[2] in sources for other in evidence.after.languages)
    return is_there and not _is_compiled(evidence, path)


def _is_a_husk(entry: os.DirEntry[str]) -> bool:
    """A deleted package leaves its bytecode behind."""
    return entry.is_dir(follow_symlinks=False) and set(os.listdir(entry)) <= {"__pycache__"}
