"""Steps for questions about the whole repository, and about what people keep in it."""

from __future__ import annotations

from codeken.ask.drafting import Question
from codeken.ask.meaning import Unread, UnreadableError
from codeken.ask.plan import Step, Value

PLAIN: dict[str, list[str]] = {
    "check": ["staged", "base", "sweep"],
    "concepts": [],
    "config": [],
    "context": ["text"],
    "flavors": [],
    "git_branches": [],
    "git_remotes": [],
    "git_status": [],
    "github_pr": ["number"],
    "github_repo": [],
    "github_review": ["number"],
    "languages": [],
    "map": [],
    "modules": [],
    "overview": ["keyword"],
    "status": ["skipped"],
}
"""The operations that a question names outright, with the parts of its meaning that are their arguments."""


def plain_steps(question: Question, operation: str) -> list[Step]:
    arguments = _arguments(question.parts, *PLAIN[operation])
    if operation == "github_pr":
        question.parts.take_if("kind", "file", "function")
    return [Step(operation, arguments)]


def _arguments(parts: Unread, *keys: str) -> dict[str, Value]:
    given = {key: parts.take(key) for key in keys if key in parts}
    return {
        key: True if value == "yes" and key not in ("text", "keyword") else value
        for key, value in given.items()
    }


def diff_steps(question: Question) -> list[Step]:
    question.parts.take("changes")
    question.parts.take_if("kind", "function", "class", "method")
    return [Step("diff", _arguments(question.parts, "base", "staged"))]


def dead_steps(question: Question) -> list[Step]:
    """A library's public function is not dead, but it may well be one that nothing here calls."""
    with_public = bool(question.parts.take("here")) or question.parts.peek("trait") == "public"
    left_out = "" if with_public else "a library's public names, and "
    question.draft.notes.append(
        f"this leaves out {left_out}any name that may be used in a way that ken cannot follow"
    )
    return [Step("dead", {"public": True} if with_public else {})]


def tokenmap_steps(question: Question) -> list[Step]:
    """A filter would keep the tree's files, and this question is about its folders."""
    places = question.places("in")
    if len(places) > 1 or question.parts.keys():
        raise UnreadableError("the tree of folders can be narrowed only to one place")
    return [Step("tokenmap", {"path": places[0].path} if places else {})]


def cycle_steps(question: Question) -> list[Step]:
    question.parts.take_if("kind", "file")
    if "in" not in question.parts and "of" in question.parts:
        question.parts.put("in", question.parts.take_part("of"))
    return [Step("cycles")]


def route_steps(question: Question) -> list[Step]:
    parts = question.parts
    parts.take_if("kind", "function", "method")
    if "among" in parts:
        question.draft.notes.append("only named handlers were followed, not middleware")
    pattern, method = parts.take("pattern") or parts.take("url-name"), parts.take("method").upper()
    return [
        Step("routes", {key: value for key, value in (("pattern", pattern), ("method", method)) if value})
    ]


def knowledge_steps(question: Question, operation: str) -> list[Step]:
    question.subject_from_place()
    arguments = _arguments(question.parts, "stale")
    if "of" not in question.parts:
        return [Step(operation, arguments)]
    return question.about_each(lambda target: (operation, "ref", arguments))


def memory_steps(question: Question) -> list[Step]:
    text, sort = question.parts.take("text"), question.parts.take("sort")
    kind: dict[str, Value] = {"kind": sort} if sort else {}
    return [Step("memory_search", {"query": text, **kind}) if text else Step("memory_list", kind)]


def github_steps(question: Question, operation: str) -> list[Step]:
    parts = question.parts
    only_for_issues = ["assignee"] if operation == "github_issues" else []
    return [Step(operation, _arguments(parts, "state", "author", "label", *only_for_issues))]
