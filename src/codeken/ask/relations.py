"""Steps for questions about how code is related. The doer of "X calls Y" is X, and its target is Y."""

from __future__ import annotations

import re

from codeken.ask.drafting import Call, Question
from codeken.ask.looking import definition_steps
from codeken.ask.meaning import NOTHING, Unread, UnreadableError, changed
from codeken.ask.names import MEMBER_KINDS, UNKNOWN, Target
from codeken.ask.plan import Step, Value
from codeken.ask.things import STATEMENTS
from codeken.core.symbols import FILE_KIND, TYPE_KINDS

FAR = 20
_PROSE = ("*.md", "*.rst", "*.txt")
_CALLABLE = ("function", "method", "class", "macro", "variable", "constant", "field", "property")
_ROLES = ("construct", "write", "read")
# The graph has no edge for these, nor any to code outside the repository, so the text is searched.
_PATTERNS = {
    "raise": r"\b(raise|throw)\b.*\b{}\b",
    "catch": r"\b(except|catch|rescue)\b.*\b{}\b",
    "decorate": r"^\s*@([\w.]+\.)?{}\b",
}
_GO_LITERAL = r"(^|[^\w\]*.])(\w+\.)?{0}\{{|\bnew\((\w+\.)?{0}\)"
_STATEMENTS = {"raise": r"\b(raise|throw)\b|\bpanic!?\(", "catch": r"\b(except|catch|rescue)\b"}
_OUTSIDE_PATTERNS = {
    "import": (
        r"^\s*(import|from|use|using|#include)\b.*\b{0}\b|(from |require ?\(?)[^\w\s]{0}\b"
        r'|^\t([\w.]+ )?"(\S*/)?{0}(/\S*)?"$'  # A line in Go's block of imports.
    ),
    "call": r"\b{}\(",
    "construct": r"\b{}\(",
    "use": r"\b{}\b",
    "read": r"\b{}\b",
    "inherit": r"\b(class|interface|impl)\b.*\b{}\b",
}
_OUTSIDE_PATTERNS |= {"depend": _OUTSIDE_PATTERNS["import"], "implement": _OUTSIDE_PATTERNS["inherit"]}
_OF_EDGES = ("call", "import", "imports-of", "use", "depend", "inherit", "implement", "override", "test")
RELATIONS = (*_OF_EDGES, *_ROLES, *_PATTERNS)


def relation_steps(question: Question, relation: str) -> list[Step]:
    parts = question.parts
    side = parts.take("side")
    for key, list_key in (("both", "among"), ("but-not", "not-among")):
        if other := parts.take_part(key):
            parts.put(list_key, changed(NOTHING, ask=relation, side=side, of=other))
    # What a package leans on is listed in both senses of the word: its files, and those from outside.
    if parts.take_if("kind", "package") and side == "doer":
        parts.put("kind", "folder")
    if relation == "import" and side == "doer" and parts.take_if("kind", *TYPE_KINDS):
        parts.put("kind", "file")  # An import stands outside the classes of its file.
    if side == "doer" and parts.peek("origin") == "outside":
        raise UnreadableError("code outside the repository is not in the graph")
    if noun := parts.take("noun"):
        _check_noun(question, relation, noun)
    name = Unread(parts.copy().take_part("of")).peek("name")
    if relation == "implement" and side == "doer" and _has_no_one_base(question, name):
        parts.take_if("kind", "class", "type")
        return definition_steps(question)
    if relation == "test" and side == "doer":
        return _tests(question)
    if relation == "override" and side == "target" and "in" in parts:
        _members_for_class(question)
    if relation == "implement" and (steps := _by_shape(question, side)):
        return steps
    if relation in _STATEMENTS:
        question.keep.traits.append(STATEMENTS)
    reach, depth = parts.take("reach"), int(parts.take("depth") or 0)
    depth = depth or (FAR if reach == "far" else 0)
    if relation == "call" and depth and parts.take_if("reply", "whether"):
        return _path_between(question)
    if relation in ("inherit", "implement", "override"):
        _lineage_words(question, relation, side, reach, depth)
        depth = 0
    elif relation in ("call", "construct"):
        question.kinds = ("class",) if relation == "construct" and side == "doer" else _CALLABLE

    def call(target: Target) -> Call:
        # In Go, "cobra" is a package, of which cobra.go is only one file.
        is_go_package = name == question.names.repository and target.address == f"{name}.go"
        if is_go_package and relation == "import" and side == "doer":
            return _in_the_text(question, _OUTSIDE_PATTERNS["import"], name)
        is_doer = side == "doer" or (not side and not target.is_place)
        asked = "import" if relation == "imports-of" else relation
        found = (
            _doers(question, asked, target, depth) if is_doer else _targets(question, asked, target, depth)
        )
        if depth and "depth" not in found[2]:
            raise UnreadableError("that cannot be followed for several steps")
        return found

    steps = question.about_each(call, wants_place=relation in ("import", "imports-of", "depend"))
    for step in steps:
        if step.operation == "callees":
            _add_functions_of_files(question, step)
    return steps


def _add_functions_of_files(question: Question, step: Step) -> None:
    """A file's own calls are only those outside its functions."""
    if functions := [one for ref in step.refs for one in question.names.functions_in(ref)]:
        step.refs += functions
        question.keep.kinds = question.keep.kinds or list(_CALLABLE)


def _by_shape(question: Question, side: str) -> list[Step]:
    """A Go type does not name its interfaces, but each of its methods overrides theirs."""
    parts, names = question.parts, question.names
    subject = parts.copy().take_part("of")
    if "name" not in Unread(subject):
        return []
    types = [one for one in question.targets(subject) if one.kind in TYPE_KINDS and one.path.endswith(".go")]
    owners = [one for one in types if (one.kind == "interface") == (side == "doer")]
    methods = [method for owner in owners for method in names.methods_of(owner)]
    if not methods:
        return []
    parts.take_part("of")
    parts.take_if("kind", *TYPE_KINDS)
    question.keep.unit = "type" if side == "doer" else "interface"
    if side == "doer":
        return [Step("refs", {"role": "override"}, "ref", methods)]
    return [Step("bases", {}, "ref", methods)]


def _has_no_one_base(question: Question, name: str) -> bool:
    """Whether unrelated classes have a method of this name, so that overrides would leave some out."""
    names = question.names
    is_bare = Unread(question.parts.copy().take_part("of")).keys() in (["name"], ["name", "sort"])
    found = names.without_asides(names.targets(name)) if is_bare else []
    bases = [one for one in found if not names.overrides_one_of(one, found)]
    return len(bases) > 1 and all(one.kind == "method" for one in bases)


def _members_for_class(question: Question) -> None:
    """To tell which base they belong to, each method of a class is asked what it overrides."""
    subject = question.parts.take_part("of")
    is_named = "name" in Unread(subject)
    if is_named and all(target.kind in TYPE_KINDS for target in question.targets(subject)):
        subject = changed(NOTHING, ask="contents", kind="method", of=subject)
        question.keep.kinds = list(MEMBER_KINDS)
    question.parts.put("of", subject)


def _check_noun(question: Question, relation: str, noun: str) -> None:
    """In "the adapters that extend BaseAdapter", the noun only says what every subclass is."""
    base = Unread(question.parts.copy().take_part("of")).take("name")
    if relation not in ("inherit", "implement") or noun.removesuffix("s") not in base.lower():
        raise UnreadableError


def _lineage_words(question: Question, relation: str, side: str, reach: str, depth: int) -> None:
    if depth not in (0, FAR):
        raise UnreadableError
    question.kinds = (
        {"inherit": TYPE_KINDS, "override": MEMBER_KINDS}.get(relation, ()) if side == "doer" else ()
    )
    question.skips_overrides = side == "doer"
    if reach == "direct" and side == "doer":  # A list of bases marks the indirect ones itself.
        question.keep.traits.append("direct")
    if relation != "override":
        question.parts.take_if("kind", "class", "type", *("interface",) * (side == "target"))
    if relation != "inherit":
        question.parts.take_if("kind", "method", "function")


def _doers(question: Question, relation: str, target: Target, depth: int) -> Call:
    deep: dict[str, Value] = {"depth": depth} if depth else {}
    if relation in _PATTERNS:
        return _in_the_text(question, _PATTERNS[relation], target.ref.rpartition("#")[2])
    is_no_type = relation in ("inherit", "implement") and target.kind in ("field", "constant")
    is_in_a_manifest = not target.is_place and bool(target.address) and not question.names.is_code(target)
    if (
        (target.kind == UNKNOWN or is_no_type or is_in_a_manifest)
        and relation in _OUTSIDE_PATTERNS
        and question.names.is_outside(target.ref)
    ):
        is_package = question.names.is_package(target.ref) and relation in ("use", "call")
        question.draft.notes.append(f"{target.ref} is not defined here, so the text was searched")
        question.draft.notes += ["a line that sets it is listed too"] * (relation == "read")
        return _in_the_text(question, _OUTSIDE_PATTERNS["import" if is_package else relation], target.ref)
    if relation in ("import", "use", "depend") and (target.is_place or (depth and relation == "import")):
        return "deps", "ref", {"reverse": True, **deep}
    if target.is_place and relation != "call":
        raise UnreadableError(f"{target.ref or 'that'} is a file or folder; name a symbol in it")
    if relation == "import" and question.names.is_in_common_js(target):
        question.draft.notes.append(
            "`require` takes a whole module, so these are the other files that use it"
        )
        question.keep.unit = FILE_KIND
        question.keep.outside = sorted({*question.keep.outside, target.path})
        return "refs", "ref", {}
    if depth and relation in ("call", "use", "depend"):
        return "impact", "ref", deep
    if relation == "call":
        if target.is_place:
            raise UnreadableError(f"{target.ref or 'a file'} is not called; ask what imports it")
        return "callers", "ref", {}
    if relation in ("use", "depend"):
        return "refs", "ref", {}
    if relation == "implement":
        relation = "override" if target.kind in MEMBER_KINDS else "inherit"
    if relation == "inherit" and target.kind == "interface" and target.path.endswith(".go"):
        question.draft.notes.append(
            "a Go type need not name its interfaces, so only those that embed it are listed"
        )
    if relation == "construct" and target.kind in TYPE_KINDS and target.path.endswith(".go"):
        question.draft.notes.append("the text was searched for literals of that type")
        return _in_the_text(question, _GO_LITERAL, target.address.rpartition("#")[2])
    if relation == "construct" and target.kind != "class" and target.path.endswith(".js"):
        return "callers", "ref", {}  # Any function may stand after `new` there.
    if relation == "construct" and target.kind not in (*TYPE_KINDS, UNKNOWN, "symbol"):
        raise UnreadableError(f"{target.ref} is a {target.kind}, not a class")
    if relation in ("read", "write") and target.kind in (*TYPE_KINDS, "function", "method"):
        raise UnreadableError(f"{target.ref} is a {target.kind}, not a field or a variable")
    return "refs", "ref", {"role": relation}


def _targets(question: Question, relation: str, target: Target, depth: int) -> Call:
    deep: dict[str, Value] = {"depth": depth} if depth else {}
    wants_files = question.parts.peek("kind") == "file" or "origin" in question.parts
    if relation == "import" or (relation in ("use", "depend", "test") and target.is_place):
        return "deps", "ref", deep
    if relation == "depend" and wants_files and target.kind in TYPE_KINDS:
        return "deps", "ref", deep
    if relation in ("call", "use", "depend", "test"):
        return ("flow", "ref", deep) if depth else ("callees", "ref", {})
    if relation == "construct":
        question.parts.take_if("kind", "class", "type")
        question.keep.kinds = list(TYPE_KINDS)
        return "callees", "ref", {}
    if relation in ("inherit", "implement", "override") and not target.is_place:
        return "bases", "ref", {}
    if relation in ("raise", "catch") and target.address and target.kind != UNKNOWN:
        question.parts.take_if("kind", "class", "type")
        question.keep.inside.append(target.address)
        question.draft.notes.append("only its own text was searched, not that of what it calls")
        return "grep", "", {"pattern": _STATEMENTS[relation], "regex": True, "path": target.path}
    raise UnreadableError(f'ken can say what does "{relation}" something, but not the reverse')


def _in_the_text(question: Question, pattern: str, name: str) -> Call:
    if not name:
        raise UnreadableError
    question.keep.outside = list(_PROSE)
    return (
        "grep",
        "",
        {"pattern": pattern.format(re.escape(name.lstrip("@")).replace("\\-", "-")), "regex": True},
    )


def _tests(question: Question) -> list[Step]:
    parts = question.parts
    if parts.take("tests") == "no":
        raise UnreadableError
    parts.take_if("kind", "function")
    parts.take_if("reach", "far")
    return on_changes(question, "tests", {"explain": True}) or question.about_each(
        lambda target: ("tests", "ref", {"explain": True}), wants_place=True
    )


def on_changes(question: Question, operation: str, arguments: dict[str, Value]) -> list[Step]:
    """The step for a question about the uncommitted changes, if it is one."""
    subject = question.parts.take_part("of")
    if Unread(subject).keys() == ["changes"]:
        return [Step(operation, {"diff": True, **arguments})]
    question.parts.put("of", subject)
    return []


def _path_between(question: Question) -> list[Step]:
    start, end = question.parts.take_part("in"), question.parts.take_part("of")
    question.parts.put("of", start)
    question.parts.put("to", end)
    return flow_steps(question)


def flow_steps(question: Question) -> list[Step]:
    question.parts.take_if("reach", "far")
    depth = question.parts.take("depth")
    deep: dict[str, Value] = {"depth": int(depth)} if depth else {}
    if "to" not in question.parts:
        return question.about_each(lambda target: ("flow", "ref", deep))
    starts, ends = (question.targets(question.parts.take_part(key), most=3) for key in ("of", "to"))
    return [Step("flow", {"to": end.ref, **deep}, "ref", [start.ref for start in starts]) for end in ends]


def impact_steps(question: Question) -> list[Step]:
    parts = question.parts
    if parts.peek("tests") == "yes":
        return _tests(question)
    depth = int(parts.take("depth") or {"far": FAR, "direct": 1, "": 0}[parts.take("reach")])
    deep: dict[str, Value] = {"depth": depth} if depth else {}

    def call(target: Target) -> Call:
        return (
            ("deps", "ref", {"reverse": True, **deep}) if target.kind == "folder" else ("impact", "ref", deep)
        )

    return on_changes(question, "impact", deep) or question.about_each(call)


def partner_steps(question: Question) -> list[Step]:
    question.parts.take_if("kind", "file")
    question.keep.traits.append("partner")
    return question.about_each(lambda target: ("impact", "ref", {}), wants_place=True)


def hierarchy_steps(question: Question) -> list[Step]:
    refs = [target.ref for target in question.targets(question.parts.take_part("of"))]
    return [Step("bases", {}, "ref", refs), Step("refs", {"role": "inherit"}, "ref", refs)]
