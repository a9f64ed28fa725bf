"""Problems: why a reference fails in one tree. `check` decides which are new, and which are errors."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from codeken.core.edges import Rule
from codeken.core.expressions import Call
from codeken.core.facts import (
    LOCAL_MARK,
    ClassDef,
    Form,
    FunctionDef,
    Parameter,
    Passing,
    Reference,
    Role,
    bare_name,
)
from codeken.link.arguments import Match, match, positional
from codeken.link.calls import open_parameters, signatures
from codeken.link.members import display_name
from codeken.link.tree import Declaration, File
from codeken.link.values import (
    ANYTHING,
    NONE,
    Class,
    External,
    Found,
    Function,
    Instance,
    Lack,
    Missing,
    Module,
    Parent,
    Target,
    Targets,
    TypeOf,
    Value,
    Variable,
    options_of,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator

MISSING_SYMBOL = "missing-symbol"
BROKEN_IMPORT = "broken-import"
CALL_MISMATCH = "call-mismatch"
UNIMPLEMENTED = "unimplemented"


class Proof(IntEnum):
    """How sure one tree alone makes a problem."""

    OUTSIDE = 0
    """The name may come from outside the repository. It matters only if it used to be ours."""
    ABSENT = 1
    """The name is not there, but code can add names as it runs."""
    LIKELY = 2
    CERTAIN = 3


class Problem(NamedTuple):
    rule: str
    source: int
    line: int
    name: str
    """The name as written at the site."""
    message: str
    proof: Proof
    missing: Missing | None = None


class Diagnosis:
    def __init__(self, evaluator: Evaluator, file: File) -> None:
        self._evaluator = evaluator
        self._file = file
        self._classes_checked: set[int] = set()
        self.problems: list[Problem] = []

    def _report(
        self, reference: Reference, rule: str, message: str, proof: Proof, missing: Missing | None = None
    ) -> None:
        site = reference.source, reference.line, reference.name
        self.problems.append(Problem(rule, *site, message, proof, missing))

    def check_reference(self, reference: Reference, targets: Targets) -> None:
        if reference.tolerant or not targets:
            return
        first = targets[0]
        rule = BROKEN_IMPORT if reference.role == Role.IMPORT else MISSING_SYMBOL
        if type(first) is Missing and all(type(target) is Missing for target in targets):
            self._check_missing(reference, first, rule)
        elif all(type(target) in (External, Missing) for target in targets):
            self._report(reference, rule, f"`{reference.name}` is not in the repository", Proof.OUTSIDE)
        elif reference.role == Role.CALL:
            self._check_arguments(reference, targets)

    def _check_missing(self, reference: Reference, missing: Missing, rule: str) -> None:
        is_import = reference.role == Role.IMPORT
        # A use under another name is mended at its import, and a write makes its own member.
        if (missing.name != reference.name and not is_import) or reference.role == Role.WRITE:
            return
        if missing.lack == Lack.MODULE:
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

    def constructors(self, declaration: Declaration) -> tuple[Declaration, ...]:
        """What a call of the class runs. A generated constructor is made of those of its bases too."""
        return self._evaluator.memo.ask((_constructors, self._evaluator, declaration), ())

    def _check_arguments(self, reference: Reference, targets: Targets) -> None:
        call = self._file.nodes[reference.expr]
        if type(call) is not Call:
            return
        complaints = [self._complaint(call, target, reference.name) for target in targets]
        found = [complaint for complaint in complaints if complaint]
        if found:
            message, proof = found[0]
            if len(found) < len(complaints) and self._file.language.overloads_by_type:
                return
            if len(found) < len(complaints) or not _checks_arguments(self._file):
                proof = Proof.LIKELY
            self._report(reference, CALL_MISMATCH, message, proof)

    def _complaint(self, call: Call, target: Target, written: str) -> tuple[str, Proof] | None:
        callee, is_certain = self._callee(target)
        if type(callee) is not Function and type(callee) is not Class and type(callee) is not Parent:
            return None
        functions = self._evaluator.calls.functions(callee)
        if not functions or (len(functions) > 1 and not self._file.language.overloads_by_type):
            return None
        function = functions[0]
        file = function.declaration.file
        if not file.ours or file.header.broken:
            return None
        overloads = [way for one in functions for way in _ways_to_call(one)]
        if type(callee) is Class:
            is_certain &= self._is_plainly_constructed(callee.declaration)
            if fields := self._generated_parameters(callee.declaration):
                overloads = [fields]
        matches = [match(parameters, call) for parameters in overloads]
        if not matches or any(matched.fits for matched in matches):
            return None
        is_certain &= not function.wrapped and _checks_arguments(file)
        is_certain &= not any(self._may_be_void(file, *pair) for pair in zip(overloads, matches, strict=True))
        proof = Proof.CERTAIN if is_certain else Proof.LIKELY

        named = callee.declaration if type(callee) is Class else function.declaration
        if type(target) is Found and not named.definition.symbol:
            named = target.declaration
        name = written if LOCAL_MARK in named.key else display_name(named)
        if len(matches) > 1:
            return f"no overload of {name} takes these arguments", proof
        return _describe(name, overloads[0], call, matches[0]), proof

    def _callee(self, target: Target) -> tuple[Value, bool]:
        """What a call of the target runs, and whether nothing else can run in its place."""
        evaluator = self._evaluator
        if type(target) is Module:
            target = (*evaluator.names.whole(target.file), target)[0]
        is_certain = True
        if type(target) is Found:
            file = target.declaration.file
            is_direct = type(target.declaration.definition) in (FunctionDef, ClassDef)
            # A function that a class's variable holds may be bound or not.
            may_be_bound = not is_direct and target.receiver is not None and not file.language.compiled
            if may_be_bound or not file.ours:
                return ANYTHING, False
            is_certain = target.rule != Rule.PAST_UNKNOWN_BASE and not target.one_of_several
        callee = evaluator.value_of(target)
        if type(callee) is TypeOf:
            return evaluator.generics.class_bound_of(callee), False
        return callee, is_certain

    def _may_be_void(self, file: File, parameters: tuple[Parameter, ...], matched: Match) -> bool:
        """`next(value: T)` needs no argument where `T` is `void`."""
        if matched.surplus or not file.language.compiled:
            return False
        unfilled = [
            self._evaluator.value_in(file, one.value) for one in parameters if one.name in matched.unfilled
        ]
        return all(value == NONE or Variable in map(type, options_of(value)) for value in unfilled)

    def _is_plainly_constructed(self, declaration: Declaration) -> bool:
        language = declaration.file.language
        inherited = self._evaluator.members.inherited(declaration, language.constructor)
        if inherited is None or inherited.past_unknown:
            return False
        generated = any(_is_generated(constructor) for constructor in inherited.declarations)
        for ancestor in self._evaluator.lineages.of(declaration).order:
            if type(ancestor) is not Instance:
                if generated:
                    return False
            elif (
                type(ancestor.declaration.definition) is ClassDef and ancestor.declaration.definition.altered
            ):
                return False
        return True

    def _generated_parameters(self, declaration: Declaration) -> tuple[Parameter, ...]:
        fields: dict[str, Parameter] = {}
        for constructor in reversed(self.constructors(declaration)):
            if type(constructor.definition) is FunctionDef and constructor.definition.generated:
                fields.update(
                    {field.name: field for field in constructor.definition.signatures[0].parameters[1:]}
                )
        return tuple(fields.values())

    def check_implementation(self, reference: Reference) -> None:
        """Report the required members that the class of an `inherit` reference lacks."""
        declaration = self._file.class_of_symbol(reference.source)
        if declaration is None or reference.source in self._classes_checked:
            return
        self._classes_checked.add(reference.source)
        definition = declaration.definition
        if type(definition) is not ClassDef or definition.form != Form.CLASS or definition.abstract:
            return
        lineage = self._evaluator.lineages.of(declaration)
        if lineage.vague or reference.tolerant:
            return
        closed = all(type(a) is Instance and not a.declaration.file.header.broken for a in lineage.order)
        proof = Proof.LIKELY if closed else Proof.ABSENT
        if (
            closed
            and self._file.language.compiled
            and not (self._file.header.unchecked or definition.altered)
        ):
            proof = Proof.CERTAIN
        lacking: dict[str, Declaration] = {}
        for supertype in lineage.supertypes:
            if supertype.file.ours and type(supertype.definition) is ClassDef:
                for name in supertype.definition.required:
                    if name not in lacking and not self._implements(declaration, name):
                        lacking[name] = supertype
        for name, supertype in lacking.items():
            message = (
                f"{display_name(declaration)} does not implement {display_name(supertype)}.{bare_name(name)}"
            )
            self.problems.append(
                Problem(UNIMPLEMENTED, reference.source, reference.line, name, message, proof)
            )

    def _implements(self, declaration: Declaration, name: str) -> bool:
        members, language = self._evaluator.members, declaration.file.language
        inherited = members.inherited(declaration, name)
        if inherited is None:
            return members.is_universal(language, name)
        member = inherited.declarations[-1]
        owner = member.file.defined(member.key.rpartition(".")[0])
        if owner is None or type(owner.definition) is not ClassDef:
            return True
        # A class that takes members from an interface has told its compiler that it has them.
        is_vouched_for = language.compiled and owner.definition.form != Form.CLASS
        return is_vouched_for or name not in owner.definition.required


def _checks_arguments(file: File) -> bool:
    return file.language.checks_arguments and not file.header.unchecked


def _ways_to_call(function: Function) -> list[tuple[Parameter, ...]]:
    """Without a compiler to hold callers to its overloads, what counts is what runs."""
    definition = function.declaration.definition
    if function.overload >= 0:  # It was chosen for this call, perhaps by a declaration with defaults.
        return [(Parameter("", Passing.OTHER_POSITIONS), Parameter("", Passing.OTHER_KEYWORDS))]
    implementation = definition.implementation if type(definition) is FunctionDef else None
    if implementation and not function.declaration.file.language.compiled:
        return [open_parameters(function, implementation)]
    return [open_parameters(function, signature) for signature in signatures(function)]


def _is_generated(constructor: Declaration) -> bool:
    return type(constructor.definition) is FunctionDef and constructor.definition.generated


def _constructors(evaluator: Evaluator, declaration: Declaration) -> tuple[Declaration, ...]:
    name = declaration.file.language.constructor
    nearest = evaluator.members.inherited(declaration, name)
    if nearest is None or not _is_generated(nearest.declarations[-1]):
        return nearest.declarations if nearest else ()
    owners = [a.declaration for a in evaluator.lineages.of(declaration).order if type(a) is Instance]
    every = [found for owner in owners for found in owner.file.named(f"{owner.key}.{name}")]
    return tuple([constructor for constructor in every if _is_generated(constructor)])


def _describe(name: str, parameters: tuple[Parameter, ...], call: Call, matched: Match) -> str:
    def quoted(names: list[str]) -> str:
        return ", ".join(f"`{name}`" for name in names)

    def counted(count: int, noun: str) -> str:
        return f"{count or 'no'} {noun}{'s' if count > 1 else ''}"

    if matched.unknown:
        return f"{name} has no parameter {quoted(matched.unknown)}"
    if matched.repeated:
        return f"{name} gets {quoted(matched.repeated)} both by position and by keyword"
    if matched.surplus:
        takes = len(positional(parameters))
        noun = "argument" if takes == len(parameters) else "positional argument"
        return f"{name} takes {counted(takes, noun)}; this call passes {takes + matched.surplus}"
    passed = counted(len(call.arguments), "argument")
    return f"{name} needs {quoted(matched.unfilled)}; this call passes {passed}"
