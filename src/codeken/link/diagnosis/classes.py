"""Whether a class or an object literal has the members that its types require."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeken.core.expressions import Call, SelfOf
from codeken.core.facts import (
    LITERAL_MARK,
    ClassDef,
    Form,
    FunctionDef,
    Reference,
    bare_name,
)
from codeken.link.members import display_name
from codeken.link.problems import (
    LACKING_FIELD,
    UNIMPLEMENTED,
    Problem,
    Proof,
)
from codeken.link.tree import Declaration, File
from codeken.link.values import (
    Class,
    Found,
    Instance,
    Targets,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator, Frame


class ClassChecks:
    def __init__(self, evaluator: Evaluator, file: File) -> None:
        self._evaluator = evaluator
        self._file = file
        self._checked: set[int] = set()

    def of_heir(self, reference: Reference) -> list[Problem]:
        """The required members that the class of an `inherit` reference lacks."""
        if type(named := self._file.nodes[reference.expr]) is SelfOf:
            return self._of_part(reference, self._file.defined(named.key))
        declaration = self._file.class_of_symbol(reference.source)
        if declaration is None or reference.source in self._checked:
            return []
        self._checked.add(reference.source)
        definition = declaration.definition
        if type(definition) is not ClassDef or (definition.parts and not self._file.language.parts_override):
            return []  # Each of its parts answers for itself.
        if definition.form != Form.CLASS or definition.abstract:
            return []
        lineage = self._evaluator.lineages.of(declaration)
        if lineage.vague or reference.tolerant or (definition.open and self._file.language.has_macros):
            return []
        if not self._is_closed(declaration):
            proof = Proof.ABSENT
        elif self._file.language.compiled and not (self._file.header.unchecked or definition.altered):
            proof = Proof.CERTAIN
        else:
            proof = Proof.LIKELY
        # A decorator or a generator may write the member. Every class of C++ counts as altered.
        has_rival = definition.altered and not self._file.language.has_macros
        problems = self._lacks(reference, declaration, declaration, proof)
        return [problem._replace(has_rival=has_rival) for problem in problems]

    def _of_part(self, reference: Reference, part: Declaration | None) -> list[Problem]:
        """An `impl` holds all that its trait requires. An assertion asks that of the whole type."""
        if part is None or type(part.definition) is not ClassDef or reference.tolerant:
            return []
        if part.definition.open:
            return []
        if part.definition.bases:
            traits = [base.declaration for base in self._evaluator.lineages.of(part).direct]
            # What the trait's own bases require is for other blocks to hold.
            own = {name for trait in traits for name in getattr(trait.definition, "required", ())}
            problems = self._lacks(
                reference, part, part, Proof.LIKELY if self._file.header.open else Proof.CERTAIN
            )
            return [problem for problem in problems if problem.name in own]
        whole = self._evaluator.shared.whole(part)
        return (
            self._lacks(reference, whole, part, Proof.CERTAIN)
            if whole is not part and self._is_closed(whole)
            else []
        )

    def of_literal(self, reference: Reference) -> list[Problem]:
        """The required members that a literal lacks, if this `type` reference is in its annotation."""
        literal = self._file.class_of_symbol(reference.source)
        definition = literal.definition if literal else None
        if literal is None or type(definition) is not ClassDef or not definition.conforms_to:
            return []
        if reference.source in self._checked:
            return []
        self._checked.add(reference.source)
        declared = self._evaluator.value_in(self._file, definition.conforms_to)
        if type(declared) is not Instance or reference.tolerant or self._file.header.unchecked:
            return []
        if self._evaluator.lineages.of(declared.declaration).vague or not self._is_closed(literal):
            return []
        return self._lacks(reference, literal, declared.declaration, Proof.CERTAIN)

    def of_fields(self, reference: Reference, frame: Frame) -> list[Problem]:
        """The fields that a literal must name, and does not."""
        literal = self._file.nodes[reference.expr]
        if type(literal) is not Call:
            return []
        targets = frame.targets(literal.callee, as_type=True)
        named = targets[0] if len(targets) == 1 else None
        if not isinstance(named, Found | Class):
            return []
        declaration = named.declaration
        maker = declaration.file.defined(declaration.key + LITERAL_MARK)
        if maker is None or type(maker.definition) is not FunctionDef or declaration.file.header.broken:
            return []
        fields = maker.definition.signatures[0].parameters
        if reference.tolerant or not {field.name for field in fields}.issuperset(literal.keywords):
            return []
        return [
            Problem.at(
                reference,
                LACKING_FIELD,
                f"this {display_name(declaration)} lacks the field `{field.name}`",
                Proof.LIKELY,
            )._replace(name=field.name, callee=declaration.definition.symbol)
            for field in fields
            if not field.optional and field.name not in literal.keywords
        ]

    def of_construction(self, reference: Reference, targets: Targets) -> Problem | None:
        """A call of an abstract class, by its own name."""
        found, *others = targets
        if others or type(found) is not Found or found.receiver is not None:
            return None
        declaration = found.declaration
        definition = declaration.definition
        if type(definition) is not ClassDef or not definition.abstract or not self._is_closed(declaration):
            return None
        message = f"{display_name(declaration)} is abstract, so it cannot be instantiated"
        if declaration.file.language.compiled:
            is_refused = (
                definition.enforced and self._file.language.compiled and not self._file.header.unchecked
            )
        else:
            above = [one.definition for one in self._evaluator.lineages.of(declaration).supertypes]
            classes = [one for one in above if type(one) is ClassDef]
            is_refused = any(one.enforced for one in classes) and not any(one.altered for one in classes)
            is_refused = is_refused and bool(self._lacking(declaration, declaration))
        return Problem.at(reference, UNIMPLEMENTED, message, Proof.CERTAIN) if is_refused else None

    def _is_closed(self, declaration: Declaration) -> bool:
        order = self._evaluator.lineages.of(declaration).order
        files = [one.declaration.file for one in order if type(one) is Instance]
        # A prelude lists few of a class's members, which matters where a compiler would know them all.
        is_vague = self._file.language.interfaces_are_bases and not all(file.ours for file in files)
        return len(files) == len(order) and not is_vague and not any(file.header.broken for file in files)

    def _lacks(
        self, reference: Reference, holder: Declaration, kind: Declaration, proof: Proof
    ) -> list[Problem]:
        problems = []
        for name, supertype in self._lacking(holder, kind).items():
            message = f"{display_name(holder)} does not implement {display_name(supertype)}.{bare_name(name)}"
            problems.append(Problem.at(reference, UNIMPLEMENTED, message, proof)._replace(name=name))
        return problems

    def _lacking(self, holder: Declaration, kind: Declaration) -> dict[str, Declaration]:
        """What `kind` and its supertypes require and `holder` lacks, each with the type that requires it."""
        lacking: dict[str, Declaration] = {}
        for supertype in self._evaluator.lineages.of(kind).supertypes:
            if supertype.file.ours and type(supertype.definition) is ClassDef:
                for name in supertype.definition.required:
                    if name not in lacking and not self._implements(holder, name):
                        lacking[name] = supertype
        return lacking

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
        is_vouched_for &= not language.interfaces_are_bases
        return is_vouched_for or name not in owner.definition.required
