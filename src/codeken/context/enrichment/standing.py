"""How far the judging of a repository has come."""

from __future__ import annotations

from typing import Any, NamedTuple

from codeken.context.enrichment.questions import Question, Survey
from codeken.context.enrichment.verdicts import Verdict, Verdicts


class Standing(NamedTuple):
    settled: list[Verdict[Any]]
    left: Survey
    """With only the questions that have no verdict."""


def standing_of(survey: Survey, verdicts: Verdicts, only_by: str | None = None) -> Standing:
    """Copies of one piece of code are one question. With `only_by`, other models' verdicts do not count."""
    questions: dict[str, Question] = {}
    for question in survey.questions:
        questions.setdefault(question.subject, question)
    settled = {
        subject: verdict
        for subject, verdict in verdicts.about(survey.kind, lambda: questions).items()
        if questions[subject].is_settled_by(verdict.answer) and only_by in (None, verdict.model)
    }
    left = [question for subject, question in questions.items() if subject not in settled]
    return Standing(list(settled.values()), survey._replace(questions=left))
