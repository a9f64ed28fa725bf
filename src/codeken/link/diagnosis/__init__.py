"""Finding the problems of one file's references, as it is linked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeken.core.facts import Reference, Role
from codeken.link.diagnosis.calls import CallChecks
from codeken.link.diagnosis.classes import ClassChecks
from codeken.link.diagnosis.unbound import UnboundChecks
from codeken.link.problems import BROKEN_IMPORT, MISSING_SYMBOL, Problem, Proof
from codeken.link.tree import Declaration, File
from codeken.link.values import External, Lack, Missing, Targets

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator, Frame


class Diagnosis:
    def __init__(self, evaluator: Evaluator, file: File, frame: Frame) -> None:
        self._file = file
        self._frame = frame
        self._unbound = UnboundChecks(evaluator, file, frame)
        self._calls = CallChecks(evaluator, file)
        self._classes = ClassChecks(evaluator, file)
        self.problems: list[Problem] = []

    def constructors(self, declaration: Declaration) -> tuple[Declaration, ...]:
        return self._calls.constructors(declaration)

    def check_implementation(self, reference: Reference) -> None:
        self.problems += self._classes.of_heir(reference)

    def check_literal(self, reference: Reference) -> None:
        self.problems += self._classes.of_literal(reference)

    def check_fields(self, reference: Reference) -> None:
        self.problems += self._classes.of_fields(reference, self._frame)

    def _report(
        self, reference: Reference, rule: str, message: str, proof: Proof, missing: Missing | None = None
    ) -> None:
        self.problems.append(Problem.at(reference, rule, message, proof)._replace(missing=missing))

    def check_reference(self, reference: Reference, targets: Targets) -> None:
        if reference.tolerant or not targets:
            return
        if self._file.language.unbound_is_outside and (unbound := self._unbound.of(reference)):
            self.problems.append(unbound)
        first = targets[0]
        rule = BROKEN_IMPORT if reference.role == Role.IMPORT else MISSING_SYMBOL
        if type(first) is Missing and all(type(target) is Missing for target in targets):
            self._check_missing(reference, first, rule)
        elif all(type(target) in (External, Missing) for target in targets):
            self._report(reference, rule, f"`{reference.name}` is not in the repository", Proof.OUTSIDE)
        elif reference.role == Role.CALL:
            problem = self._classes.of_construction(reference, targets) or self._calls.of(reference, targets)
            self.problems += [problem] if problem else []

    def _check_missing(self, reference: Reference, missing: Missing, rule: str) -> None:
        # A use under another name is mended at its import. With no compiler, a write makes its own member.
        is_renamed = missing.name != reference.name and reference.role not in (Role.IMPORT, Role.FIXTURE)
        is_checked = self._file.language.compiled and not self._file.header.unchecked
        if is_renamed or (reference.role == Role.WRITE and not is_checked):
            return
        if reference.role == Role.FIXTURE:
            message = f"there is no fixture `{reference.name}`"
        elif missing.lack == Lack.MODULE:
            message = f"there is no module `{missing.name}`"
        elif missing.lack == Lack.NAME:
            message = f"`{missing.name}` is not defined"
        else:
            message = f"{missing.owner} has no `{missing.name}`"
        may_be_absent = reference.role == Role.READ and not self._file.language.checks_reads
        if not missing.closed or may_be_absent or reference.role == Role.FIXTURE:
            proof = Proof.ABSENT
        elif missing.lack == Lack.MEMBER:
            proof = Proof.LIKELY if reference.role == Role.CALL else Proof.ABSENT
        else:
            proof = Proof.CERTAIN
        self._report(reference, rule, message, proof, missing)
