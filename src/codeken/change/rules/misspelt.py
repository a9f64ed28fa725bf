"""`missing-symbol`: a new call is one slip away from a definition, in a language with macros.

A macro or a trait can supply any name there, so a name that is merely absent proves nothing.
"""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.change.slips import meant_by
from codeken.core.facts import ClassDef, Role
from codeken.core.symbols import CALLABLE_KINDS, Symbol
from codeken.index.views import View
from codeken.link.problems import MISSING_SYMBOL, Proof
from codeken.link.values import Missing


def findings(evidence: Evidence) -> Iterator[Finding]:
    """A sweep has no base to show which unknown names are in use, and so exist."""
    for path, problem in () if evidence.is_sweep else evidence.problems_of(MISSING_SYMBOL):
        missing, language = problem.missing, evidence.language_of(path)
        if missing is None or problem.role != Role.CALL or problem.proof != Proof.ABSENT:
            continue
        if not language.has_macros or evidence.loss_at(path, problem.source, problem.name):
            continue
        if owner := evidence.after.symbols([missing.owner_symbol]).get(missing.owner_symbol):
            homes, is_plain = _parts_of(evidence.after, owner)
            is_sure = is_plain and language.marks_macros and not evidence.is_newly_broken(path)
            names = _members(evidence.after, owner, homes)
        else:
            is_sure, names = False, _callables_near(evidence.after, path)
        meant = meant_by(missing.name, names)
        if meant and not _exists(evidence, missing):
            message = f"{problem.message}; did you mean `{meant}`?"
            yield Finding(MISSING_SYMBOL, ERROR if is_sure else WARNING, path, problem.line, message)


def _exists(evidence: Evidence, missing: Missing) -> bool:
    """Whether something has that name, or the base used it."""
    name = missing.name
    if evidence.after.symbols_named(name) or evidence.before.guesses_named(name):
        return True
    return any(lack.name == name for lack in evidence.old_lacks)


def _parts_of(view: View, owner: Symbol) -> tuple[list[str], bool]:
    """The files that give a type its members, and whether no macro is used in any of them."""
    definitions = view.interface(owner.path).definitions.values()
    whole = next((one for one in definitions if type(one) is ClassDef and one.symbol == owner.id), None)
    if whole is None or not whole.parts:
        return [owner.path], False
    homes = sorted({owner.path, *view.files_sharing(whole.parts)})
    is_open = whole.open
    for interface in map(view.interface, homes):
        parts = [interface.definitions.get(key) for key in interface.shared.get(whole.parts, ())]
        is_open |= interface.open or any(type(part) is ClassDef and part.open for part in parts)
    return homes, not is_open


def _members(view: View, owner: Symbol, homes: list[str]) -> set[str]:
    symbols = (symbol for path in homes for symbol in view.symbols_in(path))
    return {
        symbol.short_name
        for symbol in symbols
        if symbol.kind != "field" and symbol.name.split(".")[-2:-1] == [owner.short_name]
    }


def _callables_near(view: View, path: str) -> set[str]:
    """Those of a file, and of the files that it uses."""
    used = view.symbols(edge.target for edge in view.edges_in(path)).values()
    symbols = (symbol for home in {path, *(one.path for one in used)} for symbol in view.symbols_in(home))
    return {symbol.short_name for symbol in symbols if symbol.kind in CALLABLE_KINDS}
