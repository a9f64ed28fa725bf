"""From the readings of a question to its one plan. A reading counts only if every part of it is honoured."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import NamedTuple

from codeken.ask import history, looking, relations, surveys
from codeken.ask.drafting import Draft, Question, TooVagueError
from codeken.ask.followups import Earlier, standalone
from codeken.ask.meaning import Meaning, Unread, UnreadableError, changed
from codeken.ask.names import Names
from codeken.ask.parsing import Reading
from codeken.ask.plan import Plan, Step
from codeken.ask.running import Operations
from codeken.core.errors import NotFoundError

# A reading that costs this much more than the cheapest is another question, not a second try at this one.
_MARGIN = 3.5
_TIE = 1e-5
_REMARKS = ("opening", "opening-too", "closing")

_PLANNERS: dict[str, Callable[[Question], list[Step]]] = {
    **{name: partial(relations.relation_steps, relation=name) for name in relations.RELATIONS},
    **{name: partial(surveys.plain_steps, operation=name) for name in surveys.PLAIN},
    "flow": relations.flow_steps,
    "hierarchy": relations.hierarchy_steps,
    "impact": relations.impact_steps,
    "partners": relations.partner_steps,
    "contents": looking.contents_steps,
    "definition": looking.definition_steps,
    "find": looking.find_steps,
    "grep": looking.grep_steps,
    "implementation": looking.implementation_steps,
    "largest": looking.largest_steps,
    "locate": looking.locate_steps,
    "signature": looking.signature_steps,
    "size": looking.size_steps,
    "source": looking.source_steps,
    "summary": looking.summary_steps,
    "where": looking.where_steps,
    "changers": history.changer_steps,
    "commit": history.commit_steps,
    "hotspots": history.hotspot_steps,
    "log": history.log_steps,
    "owners": history.owner_steps,
    "cycles": surveys.cycle_steps,
    "dead": surveys.dead_steps,
    "diff": surveys.diff_steps,
    "docs": partial(surveys.knowledge_steps, operation="docs"),
    "github_issues": partial(surveys.github_steps, operation="github_issues"),
    "github_prs": partial(surveys.github_steps, operation="github_prs"),
    "memory": surveys.memory_steps,
    "notes": partial(surveys.knowledge_steps, operation="note_list"),
    "routes": surveys.route_steps,
    "tokenmap": surveys.tokenmap_steps,
}
_PHRASES = {
    **dict.fromkeys(("during", "since", "after", "before", "until", "recent"), "a time"),
    **dict.fromkeys(("in", "outside", "tests"), "a place"),
    **dict.fromkeys(("kind", "trait", "origin"), "a sort of code"),
    **dict.fromkeys(("reach", "depth"), "a distance"),
    **dict.fromkeys(("revisions", "after-commit", "until-commit", "release", "newest"), "a span of commits"),
    "tested": "whether it is tested",
    "author": "a person",
    "limit": "a number",
    "reply": "a count",
}


class Understood(NamedTuple):
    cost: float
    questions: list[Meaning]
    outcome: Plan | TooVagueError | NotFoundError
    """An error is an answer too, about a name."""


def understand(
    found: list[Reading], earlier: Earlier, names: Names, operations: Operations, today: date
) -> Understood:
    options: list[Understood] = []
    refusals: list[str] = []
    for cost, meaning in found:
        if cost > min([found[0].cost + _MARGIN, *(option.cost + _TIE for option in options)]):
            break
        draft = Draft(names, operations, today, _steps_for)
        remarks = Unread(meaning)
        if "text" in remarks and any(key in remarks for key in _REMARKS):
            continue  # A search by words could have used them.
        if said := " ... ".join(filter(None, map(remarks.take, _REMARKS))):
            draft.notes.append(f'"{said}" was taken as a remark, not as part of the question')
        try:
            questions = standalone(changed(meaning, **dict.fromkeys(_REMARKS)), earlier)
            steps = [step for question in questions for step in _steps_for(question, draft)]
            options.append(
                Understood(cost + draft.doubt, questions, Plan(steps, [*dict.fromkeys(draft.notes)]))
            )
        except (TooVagueError, NotFoundError) as error:
            options.append(Understood(cost + draft.doubt, questions, error))
        except UnreadableError as error:
            refusals.append(str(error))
            if error.is_final and not options:
                break
    if not options:
        raise UnreadableError(next(filter(None, refusals), ""))
    best, *others = sorted(options, key=lambda option: option.cost)
    for other in others:
        is_rival = isinstance(best.outcome, Plan) and isinstance(other.outcome, Plan)
        if is_rival and other.cost - best.cost < _TIE and other.outcome != best.outcome:
            raise UnreadableError("it can be read in two ways")
    return best


def _steps_for(meaning: Meaning, draft: Draft) -> list[Step]:
    if second := Unread(meaning).take_part("and-ask"):
        first = changed(meaning, **{"and-ask": None})
        return _steps_for(first, draft) + _steps_for(changed(first, **dict(second)), draft)
    question = Question(meaning, draft)
    planner = _PLANNERS.get(question.parts.take("ask"))
    if planner is None:
        raise UnreadableError
    if alteration := question.parts.take("alteration"):
        draft.notes.append(f'the answer is for any change, not only "{alteration}"')
    steps = question.narrowed(planner(question))
    if unread := question.parts.keys():
        phrase = _PHRASES.get(unread[0])
        command = steps[0].operation.replace("_", " ")
        raise UnreadableError(f"`ken {command}` cannot be narrowed by {phrase}" if phrase else "")
    return steps
