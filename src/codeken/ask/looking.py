"""Steps for questions that look at code or look for it."""

from __future__ import annotations

import re

from codeken.ask.drafting import EVERYTHING, Call, Question
from codeken.ask.meaning import Unread, UnreadableError
from codeken.ask.names import FOLDER, KINDS_OF_WORD, ROOT, UNKNOWN, Target
from codeken.ask.plan import Step, Value
from codeken.ask.traits import DEPRECATED
from codeken.core.symbols import FILE_KIND, TYPE_KINDS

_SIGNATURE, _DOCS = 1, 2
# A token map lists as many files as its budget holds.
_ROOM_FOR_EVERY_FILE = 10_000_000
_NAME_GLOBS = {"whole": "{}", "part": "*{}*", "start": "{}*", "end": "*{}"}
_BARRELS = re.compile(r"(?:^|/)(?:__init__\.py|index\.[cm]?[jt]sx?|mod\.rs|lib\.rs)$")


def definition_steps(question: Question) -> list[Step]:
    def call(target: Target) -> Call:
        return ("outline", "path", {}) if target.kind == FOLDER else ("show", "refs", {"level": _SIGNATURE})

    return question.about_each(call, most=EVERYTHING)


def implementation_steps(question: Question) -> list[Step]:
    def call(target: Target) -> Call:
        if target.kind == "interface":
            return "refs", "ref", {"role": "inherit"}
        return ("outline", "path", {}) if target.kind == FOLDER else ("show", "refs", {"level": _SIGNATURE})

    return question.about_each(call, most=EVERYTHING)


def signature_steps(question: Question) -> list[Step]:
    def call(target: Target) -> Call:
        if target.is_place:
            raise UnreadableError
        # What a class takes is said by its constructor, which is among its members.
        return "show", "refs", {"level": _DOCS if target.kind == "class" else _SIGNATURE}

    return question.about_each(call)


def summary_steps(question: Question) -> list[Step]:
    def call(target: Target) -> Call:
        if target.is_place:
            return "outline", "path", {}
        is_told = target.kind == "class" or question.names.has_docs(target.address)
        return "show", "refs", {"level": _DOCS} if is_told else {}

    return question.about_each(call)


def source_steps(question: Question) -> list[Step]:
    parts = question.parts
    lines = parts.take("lines") or "-".join(filter(None, (parts.take("from"), parts.take("to"))))

    numbered: dict[str, Value] = {"line_numbers": True} if parts.take("numbered") else {}

    def call(target: Target) -> Call:
        if lines and target.kind not in (FILE_KIND, UNKNOWN):
            raise UnreadableError("lines are counted in a file, so name one")
        if target.kind == FILE_KIND or lines:
            return "read", "path", {"lines": lines, **numbered} if lines else numbered
        return ("outline", "path", {}) if target.kind == FOLDER else ("show", "refs", numbered)

    return question.about_each(call, wants_place=bool(lines))


def size_steps(question: Question) -> list[Step]:
    return question.about_each(
        lambda one: ("outline", "path", {}) if one.is_place else ("show", "refs", {"level": 0})
    )


def largest_steps(question: Question) -> list[Step]:
    if question.parts.take_if("kind", FILE_KIND):
        question.keep.ranked_by = "tokens"
        question.keep.only_code = bool(question.parts.take("only-code"))
        return [Step("tokenmap", {"budget": _ROOM_FOR_EVERY_FILE})]
    question.keep.ranked_by = "lines"
    question.keep.kinds = list(KINDS_OF_WORD[question.parts.take("kind")])
    refs: list[str] = []
    for place in question.places("in") or [ROOT]:
        refs += question.names.code_under(place.ref) if place.kind == FOLDER else [place.ref]
    return [Step("outline", {}, "path", refs)]


def contents_steps(question: Question) -> list[Step]:
    parts = question.parts
    question.subject_from_place()
    if "tested" in parts:
        return _coverage_steps(question)
    subject = parts.take_part("of")
    if "ask" in Unread(subject):
        parts.put("of", subject)
        return question.about_each(lambda target: ("outline", "path", {}))
    is_of_class = parts.peek("kind") in ("method", "field")
    targets = question.targets(subject, wants_place=not is_of_class) if subject else [ROOT]
    if is_of_class:
        targets = [target for target in targets if target.kind in ("class", "interface")] or targets
    is_of_one_type = len(targets) == 1 and targets[0].kind in ("class", "type", "enum")
    if (
        is_of_one_type
        and parts.peek("kind") == "method"
        and (homes := question.names.homes_of_methods(targets[0]))
    ):
        question.keep.inside = [f"{home}#{targets[0].address.partition('#')[2]}" for home in homes]
        return [Step("outline", {}, "path", homes)]
    folders = [target.ref for target in targets if target.kind == FOLDER]
    if parts.peek("kind") in (FILE_KIND, FOLDER):
        if len(folders) < len(targets) and targets[0].kind != UNKNOWN:
            raise UnreadableError
        kind = parts.take("kind")
        # The outline of a folder opens with its count of files, those of its subfolders included.
        if kind == FILE_KIND:
            parts.take_if("reply", "count")
            parts.take_if("tests", *("yes",) * all(question.names.is_in_tests(f"{one}/") for one in folders))
        if kind == FOLDER or "tests" in parts:
            question.keep.kinds = [kind]
        return [Step("outline", {}, "path", [target.ref for target in targets])]
    refs = [target.ref for target in targets if target.kind != FOLDER]
    is_filtered = any(key in parts for key in ("kind", "trait", "tests", "reply", "among", "not-among"))
    refs += (
        [file for folder in folders for file in question.names.code_under(folder)] if is_filtered else folders
    )
    if parts.peek("trait") == DEPRECATED:
        question.draft.notes.append("this lists what is marked as deprecated, or may warn that it is")
    elif all(target.is_place for target in targets) and parts.take_if("kind", "function"):
        question.keep.kinds = ["function"]
    if parts.peek("trait") == "public" and all(target.is_place for target in targets) and not is_of_class:
        question.keep.traits.append("top-level")
        question.draft.notes += [
            f"`ken deps {one}` lists what it passes on" for one in refs[:1] if _BARRELS.search(one)
        ]
    if parts.peek("tests") == "yes" and "kind" not in parts:
        question.keep.name = "test*"
    return [Step("outline", {}, "path", refs)]


def _coverage_steps(question: Question) -> list[Step]:
    """The code in a place that tests do, or do not, lead to."""
    parts, names = question.parts, question.names
    if parts.peek("kind") in ("", FILE_KIND):
        question.keep.kinds = ["function", "method", "class"]
    subject = parts.take_part("of")
    if "ask" in Unread(subject):
        parts.put("of", subject)
        return question.about_each(lambda target: ("outline", "path", {}))
    refs: list[str] = []
    for target in question.targets(subject, wants_place=True) if subject else [ROOT]:
        if target.kind == FOLDER:
            files = [Target(path, FILE_KIND, path) for path in names.code_under(target.ref)]
            refs += [file.ref for file in names.without_asides(files)]
        elif target.kind in TYPE_KINDS and (homes := names.homes_of_methods(target)):
            question.keep.inside += [f"{home}#{target.address.partition('#')[2]}" for home in homes]
            refs += homes
        else:
            refs.append(target.ref)
    return [Step("outline", {}, "path", refs)]


def find_steps(question: Question) -> list[Step]:
    parts = question.parts
    name, match = parts.take("name"), parts.take("match")
    kind = parts.take("kind") or parts.take("sort")
    kinds = KINDS_OF_WORD.get(kind, [FILE_KIND] if kind in (FILE_KIND, "module") else [])
    if kind and not kinds:
        raise UnreadableError
    if match or "*" in name:
        question.keep.name = _NAME_GLOBS["whole" if "*" in name else match].format(name) + "*" * (
            kinds == [FILE_KIND]
        )
    only: dict[str, Value] = {"kind": ",".join(kinds)} if kinds else {}
    return [Step("find", {"query": name.strip("*"), **only})]


def grep_steps(question: Question) -> list[Step]:
    parts = question.parts
    markers = [parts.take(key).upper().removesuffix("S") for key in ("marker", "marker-too") if key in parts]
    arguments: dict[str, Value] = {"pattern": parts.take("pattern") or "|".join(markers)}
    if parts.take("regex") or len(markers) > 1:
        arguments["regex"] = True
    if parts.take("case"):
        arguments["ignore_case"] = True
    return [Step("grep", arguments)]


def where_steps(question: Question) -> list[Step]:
    # A ranking of code is the answer whichever noun the question used for it.
    question.parts.take_if("kind", FILE_KIND, "function", "class", "method")
    return [Step("where", {"question": question.parts.take("text")})]


def locate_steps(question: Question) -> list[Step]:
    question.parts.take_if("kind", FILE_KIND, "function", "class", "method")
    return [Step("locate", {"text": question.parts.take("text")})]
