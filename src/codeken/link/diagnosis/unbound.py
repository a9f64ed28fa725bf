"""Whether the name that a site starts from is in no scope, as `fmt` in `fmt.Println` without its import.

Where unknown names are taken to come from a dependency, such a site seems merely to leave the repository.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Reference, bare_name
from codeken.link.problems import UNBOUND, Problem, Proof
from codeken.link.shared import is_found
from codeken.link.tree import File
from codeken.link.values import Found, Lack, Missing

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator, Frame


class UnboundChecks:
    def __init__(self, evaluator: Evaluator, file: File, frame: Frame) -> None:
        self._evaluator = evaluator
        self._file = file
        self._frame = frame

    def of(self, reference: Reference) -> Problem | None:
        """Its proof is likely where nothing that the linker cannot read could supply the name."""
        for step in reversed(list(self._steps(reference.expr))):
            missing = self._missing(step)
            if missing is None:
                continue
            is_sealed = missing.closed and not self._has_a_rival(step, missing.name)
            is_local = missing.lack == Lack.NAME
            message = (
                f"`{missing.name}` is not defined" if is_local else f"{missing.owner} has no `{missing.name}`"
            )
            problem = Problem.at(reference, UNBOUND, message, Proof.LIKELY if is_sealed else Proof.ABSENT)
            return problem._replace(missing=missing)
        return None

    def _steps(self, expr: Expr) -> Iterator[Expr]:
        """`a.b.c`, `a.b` and `a`, for that path or a call of it."""
        node = self._file.nodes[expr]
        expr = node.callee if type(node) is e.Call else expr
        while expr:
            yield expr
            owners = [node.owner for node in self._options(expr) if type(node) is e.Member]
            is_first = any(type(node) is e.Global for node in self._options(expr))
            expr = owners[0] if owners and not is_first else UNKNOWN

    def _options(self, expr: Expr) -> Iterator[e.Node]:
        return (self._file.nodes[option] for option in self._alternatives(expr))

    def _alternatives(self, expr: Expr) -> list[Expr]:
        node = self._file.nodes[expr]
        if type(node) is not e.FirstOf:
            return [expr]
        return [inner for option in node.options for inner in self._alternatives(option)]

    def _missing(self, step: Expr) -> Missing | None:
        file, targets = self._file, self._frame.targets(step)
        name = next((node.name for node in self._options(step) if type(node) is e.Global), "")
        first = targets[0] if targets else None
        if not name:
            lacks_it = type(first) is Missing and first.lack == Lack.EXPORT
            return first if type(first) is Missing and lacks_it and self._may_lack(first.name) else None
        # A prelude also describes types that have to be imported.
        is_the_preludes = type(first) is Found and not first.declaration.file.ours
        if not self._may_lack(name) or file.header.broken or (is_found(targets) and not is_the_preludes):
            return None
        names = self._evaluator.names
        exported = names.export(file, name, as_type=False)
        if any(type(target) is not Missing for target in exported):
            return None
        return Missing(Lack.NAME, name, file.path, names.is_closed(file))

    def _may_lack(self, name: str) -> bool:
        return self._file.language.needs_import(name) is not False

    def _has_a_rival(self, step: Expr, name: str) -> bool:
        """Whether the name is also sought in a place that cannot be read."""
        for option in self._alternatives(step):
            node = self._file.nodes[option]
            if option == UNKNOWN:
                return True
            if type(node) is e.Member and bare_name(node.name) == name:
                targets = self._frame.targets(option)
                if not all(type(target) is Missing and target.closed for target in targets):
                    return True
        return False
