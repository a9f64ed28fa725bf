"""Steps for questions about what changed, when, and by whom."""

from __future__ import annotations

from codeken.ask.drafting import EVERYTHING, Call, Question
from codeken.ask.meaning import NOTHING, Meaning, UnreadableError, changed
from codeken.ask.names import ROOT, UNKNOWN, Target
from codeken.ask.plan import Commits, Step, Value
from codeken.ask.things import CHANGED, PERSON
from codeken.ask.times import bounds
from codeken.core.symbols import FILE_KIND

# What "recently" means where a list is not in the order of time.
_RECENT = "90d"
# In "what has kim42 changed", a name that the code lacks is likelier to be the one who changed it.
_MAY_BE_A_PERSON = 3
_NO_REASONS = "ken cannot say why, but `ken git show` has a commit's whole message"
_TIMES = ("during", "since", "after", "before", "until")
_OF_COMMITS = ("revisions", "after-commit", "until-commit", "release", "newest", "phrase", "message")


def log_steps(question: Question) -> list[Step]:
    parts = question.parts
    _subject_or_all(question)
    order, is_recent = parts.take("order"), parts.take("recent")
    if parts.take_if("kind", FILE_KIND):
        question.keep.unit = FILE_KIND
        if is_recent and not any(key in parts for key in (*_TIMES, *_OF_COMMITS)):
            parts.put("since", changed(NOTHING, age="30d"))
    if other := parts.take_part("both"):
        question.keep.among = _whole_log(question, other)
    question.keep.commits = _chosen_commits(question)
    if order == "first":
        question.keep.first = -1
    elif order and "limit" not in parts:
        parts.put("limit", "1")
    by: dict[str, Value] = {"author": parts.take("author")} if "author" in parts else {}

    def call(target: Target) -> Call:
        if target.kind == UNKNOWN and not _is_path(target):
            question.draft.doubt += _MAY_BE_A_PERSON
        return "git_log", "" if target == ROOT else "path" if _is_path(target) else "symbol", by

    steps = question.about_each(call, wants_place=True)
    if parts.take("which") and steps[0].source and not order:
        question.keep.unit = CHANGED
    if parts.take("why"):
        question.draft.notes.append(_NO_REASONS)
    return steps


def changer_steps(question: Question) -> list[Step]:
    parts = question.parts
    _subject_or_all(question)
    is_ranked = bool(parts.take("most"))
    if "order" in parts or ("recent" in parts and not is_ranked and "reply" not in parts):
        return log_steps(question)
    _recent_as_time(question)
    if _needs_the_log(question):
        question.keep.unit = PERSON
        return log_steps(question)

    def call(target: Target) -> Call:
        if _is_path(target):
            return "git_authors", "" if target == ROOT else "path", {}
        return ("git_owners", "ref", {}) if is_ranked or "reply" in parts else ("git_log", "symbol", {})

    return question.about_each(call, wants_place=True)


def owner_steps(question: Question) -> list[Step]:
    _subject_or_all(question)
    _recent_as_time(question)
    return question.about_each(lambda one: ("git_owners", "" if one == ROOT else "ref", {}), wants_place=True)


def commit_steps(question: Question) -> list[Step]:
    question.parts.take_if("kind", FILE_KIND, "function")
    return [Step("git_show", {"revision": question.parts.take("revision")})]


def hotspot_steps(question: Question) -> list[Step]:
    _recent_as_time(question)
    ranked_by = question.parts.take("ranked-by")
    if _needs_the_log(question):
        question.keep.unit = FILE_KIND
        return log_steps(question)
    question.keep.ranked_by = ranked_by  # A hotspot's own rank also weighs its complexity and its users.
    question.parts.take_if("tests", "no")
    return [Step("hotspots", {"tests": True} if "tests" in question.parts else {})]


def _whole_log(question: Question, subject: Meaning) -> Step:
    step, *others = question.draft.steps_for(changed(NOTHING, ask="log", of=subject), question.draft)
    if others:
        raise UnreadableError
    step.arguments["limit"] = EVERYTHING
    return step


def _chosen_commits(question: Question) -> Commits | None:
    parts = question.parts
    if not any(key in parts for key in _OF_COMMITS):
        return None
    after, _, until = parts.take("revisions").partition("..")
    return Commits(
        after=after or parts.take("after-commit"),
        until=until or parts.take("until-commit"),
        release=parts.take("release"),
        newest=int(parts.take("newest") or 0),
        message=[parts.take("phrase")] if "phrase" in parts else parts.take("message").split(),
    )


def _needs_the_log(question: Question) -> bool:
    """A ranking takes only a date to start from, but the commits of a log can be chosen and counted."""
    parts = question.parts
    return any(key in parts for key in _OF_COMMITS) or bool(bounds(parts.copy(), question.draft.today)[1])


def _recent_as_time(question: Question) -> None:
    if question.parts.take("recent") and not any(key in question.parts for key in _TIMES):
        question.parts.put("since", changed(NOTHING, age=_RECENT))


def _subject_or_all(question: Question) -> None:
    parts = question.parts
    if "of" not in parts and parts.take_if("tests", "yes"):
        parts.put("of", changed(NOTHING, name="tests", sort="folder"))
    question.subject_from_place()
    if "of" not in parts:
        parts.put("of", changed(NOTHING, everything="yes"))
    if "in" in parts:
        raise UnreadableError


def _is_path(target: Target) -> bool:
    """History also knows files that are gone."""
    suffix = target.ref.rpartition(".")[2]
    is_like_a_file = "/" in target.ref or (suffix != target.ref and len(suffix) <= 4)
    return target.is_place or (target.kind == UNKNOWN and is_like_a_file and "#" not in target.ref)
