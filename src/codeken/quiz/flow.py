"""What follows from an answer, a wish to learn, a dispute or a skip."""

from __future__ import annotations

import random
import time
from contextlib import suppress
from string import ascii_lowercase
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeken.core.config import load_config
from codeken.core.errors import KenError, NotFoundError
from codeken.core.redact import redact
from codeken.quiz.book import Book
from codeken.quiz.public import Feedback, open_questions, standing_of
from codeken.quiz.records import Attempt, Check, Idea, Question, Verdict

if TYPE_CHECKING:
    from codeken.quiz.review.asking import Means

LONGEST_ANSWER = 4000


def answer(book: Book, question_id: str, given: str, means: Means | None = None) -> Feedback:
    """A wrong answer is explained, and the idea gets another question."""
    if not _question(book, question_id).options:
        return _put_to_the_model(
            book, question_id, _words(given, "say what happens, and why"), means, is_dispute=False
        )
    with book.changing(question_id.partition(".")[0]) as check:
        idea = _idea_of(check, question_id)
        question = idea.questions[0]
        chosen = _place_of(question, given)
        option = question.options[chosen]
        if chosen == question.key:
            idea.is_understood = True
            return _feedback(check, question, option.text, "right", option.why)
        # The right option is told only if the next question has another.
        if _move_on(check, idea, same_subject=True):
            right = question.options[question.key]
            told = f"{option.why} So your choice does not fit. The answer: {right.text}."
            told += f" {right.why}" * (right.why != option.why)
        else:
            idea.questions[0] = _shuffled(question)
            told = f"{option.why} {question.lesson}"
        return _feedback(check, question, option.text, "wrong", told, idea)


def explain(book: Book, question_id: str) -> Feedback:
    """The question stays open."""
    with book.changing(question_id.partition(".")[0]) as check:
        idea = _idea_of(check, question_id)
        return _feedback(check, idea.questions[0], "", "explained", idea.questions[0].lesson, idea)


def dispute(book: Book, question_id: str, reason: str, means: Means | None = None) -> Feedback:
    """The graph cannot argue, so there the person's word is taken for the whole idea. Each is logged."""
    question, reason = _question(book, question_id), _words(reason, "say what is wrong with the question")
    book.note("disputed", f"{question.prompt} - {reason}")
    if not question.options:
        return _put_to_the_model(book, question_id, reason, means, is_dispute=True)
    with book.changing(question_id.partition(".")[0]) as check:
        return _set_aside(check, _idea_of(check, question_id), reason, "")


def skip(book: Book, check: Check, reason: str) -> Check:
    with book.changing(book.open(check).id) as stored:
        if stored.is_waiting:
            stored.settle("skipped", redact(reason.strip()) or "no reason given")
    return stored


def _put_to_the_model(
    book: Book, question_id: str, said: str, means: Means | None, is_dispute: bool
) -> Feedback:
    """No transaction is open while the model thinks."""
    from codeken.quiz.review import judging
    from codeken.quiz.review.asking import Asker, Means

    check = _check(book, question_id)
    question, means = _idea_of(check, question_id).questions[0], means or Means()
    patch, second = check.patches.get(question.path, ""), None
    judge = judging.weigh_dispute if is_dispute else judging.grade
    try:
        with Asker(book, check, means.config or load_config(book.root), means) as asker:
            verdict, told = judge(asker, question, patch, said)
            with suppress(KenError):  # The grade stands, and the first question stays open.
                second = judging.second_question(asker, question, patch, told) if verdict == "wrong" else None
    except KenError as error:
        raise _after_a_failure(book, check.id, error) from None
    with book.changing(check.id) as check:
        idea = _idea_of(check, question_id)
        if verdict == "unsound":
            return _set_aside(check, idea, said, f"{told} ")
        idea.is_understood = verdict == "right"
        if verdict == "wrong":
            idea.questions, idea.turn = [second or question], idea.turn + 1
        return _feedback(check, question, said, verdict, told, idea)


def _after_a_failure(book: Book, check_id: str, error: KenError) -> KenError:
    from codeken.quiz.review import fall_back

    with book.changing(check_id) as check:
        if check.review is None or not check.review.from_the_graph:
            return KenError(f"that could not be judged ({error}); say it again, or `ken quiz skip`")
        check.review.accepted = check.ideas
        fall_back(check, str(error))
    return KenError(f"that could not be judged ({error}), so the graph's questions are offered instead")


def _set_aside(check: Check, idea: Idea, said: str, why: str) -> Feedback:
    question = idea.questions[0]
    del idea.questions[1:]
    if not _move_on(check, idea, same_subject=False):
        _drop(check, idea)
    told = f"{why}It is set aside, and counts as neither right nor wrong."
    return _feedback(check, question, said, "unsound", told, idea)


def _words(text: str, request: str) -> str:
    if not text.strip() or len(text) > LONGEST_ANSWER:
        raise KenError(f"{request}, in at most {LONGEST_ANSWER:,} characters")
    return text.strip()


def _check(book: Book, question_id: str) -> Check:
    check = book.get(question_id.partition(".")[0])
    if check is None:
        raise NotFoundError(f"there is no question {question_id:.40}; `ken quiz pending` lists the open ones")
    return check


def _question(book: Book, question_id: str) -> Question:
    return _idea_of(_check(book, question_id), question_id).questions[0]


def _idea_of(check: Check, question_id: str) -> Idea:
    if question_id not in (asked.id for asked in open_questions(check)):
        raise NotFoundError(
            f"the question {question_id:.40} is no longer open; `ken quiz pending` lists those that are"
        )
    return check.ideas[int(question_id.split(".")[1]) - 1]


def _place_of(question: Question, given: str) -> int:
    """By an option's letter, its number or its text."""
    wanted = given.strip().rstrip(".)").lower()
    for place, option in enumerate(question.options):
        if wanted in (ascii_lowercase[place], str(place + 1)) or given.strip() == option.text:
            return place
    raise KenError(f"answer with a letter from a to {ascii_lowercase[len(question.options) - 1]}")


def _move_on(check: Check, idea: Idea, same_subject: bool) -> bool:
    """Whether there was another question: of this idea, or else of a spare one, which takes its place."""
    idea.turn += 1
    if len(idea.questions) > 1:
        del idea.questions[0]
        return True
    spare = next((one for one in check.spares if one.subject == idea.subject or not same_subject), None)
    if spare is not None:
        check.spares.remove(spare)
        idea.kind, idea.subject, idea.questions = spare.kind, spare.subject, spare.questions
    return spare is not None


def _drop(check: Check, idea: Idea) -> None:
    """The ideas after it move up, so their open questions get new ids."""
    last_turn = max(one.turn for one in check.ideas)
    place = next(place for place, one in enumerate(check.ideas) if one is idea)
    del check.ideas[place]
    for later in check.ideas[place:]:
        later.turn = last_turn + 1


def _shuffled(question: Question) -> Question:
    options = random.sample(question.options, len(question.options))
    return replace(question, options=options, key=options.index(question.options[question.key]))


def _feedback(
    check: Check, question: Question, given: str, verdict: Verdict, told: str, idea: Idea | None = None
) -> Feedback:
    """The next question is that of `idea`, if it is still open."""
    check.attempts.append(Attempt(question.prompt, redact(given), verdict, time.time()))
    if all(one.is_understood for one in check.ideas):
        check.settle("passed", "" if check.ideas else "no sound question is left")
    ideas_left = [one for one in check.ideas if not one.is_understood]
    questions = open_questions(check)
    own = [asked for asked, one in zip(questions, ideas_left, strict=False) if one is idea]
    return Feedback(verdict, told, standing_of(check), next(iter(own or questions), None))
