"""What `ken quiz` and its subcommands share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from string import ascii_lowercase
from typing import TYPE_CHECKING, Annotated

import msgspec

from codeken.core.errors import KenError
from codeken.core.git import Git
from codeken.operations import Page, Param, Session, Surface
from codeken.operations._output import failure_text, text_lines
from codeken.operations._page import plain_text
from codeken.operations._table import operations_in
from codeken.quiz import spans, waits
from codeken.quiz.book import Book
from codeken.quiz.public import Asked, Standing, open_questions, standing_of
from codeken.quiz.records import Check, Span, Target

if TYPE_CHECKING:
    from codeken.index.repository import Repository
    from codeken.quiz.review.asking import Look, Means

Staged = Annotated[bool, Param("Use what is staged, instead of a push")]
Remote = Annotated[str, Param("The remote that the push goes to", metavar="NAME")]
Branch = Annotated[str, Param("The branch that the push goes to", metavar="NAME")]

FOR_AGENTS = (
    "wait for git, and give the user the page's address. Start no second push or commit. "
    "Never answer, skip or bypass the check: it is for the user alone."
)


class Open(msgspec.Struct, frozen=True):
    check: Standing
    questions: list[Asked]
    address: str | None = None
    """That of its page, while a hook serves one."""

    @classmethod
    def of(cls, check: Check, with_questions: bool = True, address: str | None = None) -> Open:
        return cls(standing_of(check), open_questions(check) if with_questions else [], address)


def write_open(result: Open, page: Page) -> None:
    page.heading(str(result.check))
    if result.address:
        page.line(f"its page: {result.address}")
    for asked in result.questions:
        write_question(asked, page)
    if result.check.state == "pending" and not result.questions:
        page.note("your progress is kept; `ken quiz` goes on")


def write_question(asked: Asked, page: Page) -> None:
    page.line(f"{asked.id}  {asked.path}:{asked.line}  {asked.prompt}")
    page.items(map(str, asked.way))
    if asked.cited:
        page.note(f"  asked by {asked.author}, from {', '.join(asked.cited)}")
    page.items(f"  {letter}) {text}" for letter, text in zip(ascii_lowercase, asked.options, strict=False))


def opened(session: Session, span: Span, target: Target, may_review: bool = True) -> Check:
    """With a model, this may take minutes."""
    from codeken.quiz.opening import open_check

    means = means_of(session) if session.config.quiz.routes else None
    return open_check(session.repository, span, target, session.progress, means, may_review)


def means_of(session: Session) -> Means:
    from codeken.quiz.review.asking import Means

    def show(activity: str) -> None:
        if session.progress:
            session.progress(activity, 0, 0)

    return Means(_reviewers_operations, show=show)


@contextmanager
def _reviewers_operations(snapshot: Repository) -> Iterator[Look]:
    session = Session.on(snapshot, Surface.MCP)

    def look(name: str, subject: str) -> str:
        operation = operations_in(name, Surface.MCP)[name]
        first = next(iter(operation.parameters.values()))
        given: dict[str, object] = {first.name: [subject] if first.many else subject}
        if "line_numbers" in operation.parameters:
            given["line_numbers"] = True
        try:
            result, arguments = session.run(operation, given, lambda *both: both)
        except KenError as error:
            return failure_text(error)
        return plain_text(text_lines(operation, result, arguments, None))

    yield look


def git_of(session: Session) -> Git:
    return Git.required(session.root, "no change to ask about")


def chosen_change(
    session: Session, staged: bool, remote: str | None, branch: str | None
) -> tuple[Span, Target]:
    if staged and (remote or branch):
        raise KenError(
            "--staged is about a commit, and --remote and --branch are about a push; give one kind"
        )
    git = git_of(session)
    return spans.of_index(git) if staged else spans.of_next_push(git, session.config.quiz, remote, branch)


def awaited_checks(session: Session) -> list[Check]:
    """Those that hooks are waiting for. One that is still being opened is blank."""
    book = Book(session.root)
    awaited = {one.id: one for wait in waits.current(session.root) for one in wait.awaited}
    checks = (book.get(one.id) or one.blank() for one in awaited.values())
    return [check for check in checks if not waits.is_settled(check)]


def pending_checks(session: Session) -> list[Check]:
    """The book lists one for each branch, but two pushes to a branch may be waiting at once."""
    checks = [*awaited_checks(session), *Book(session.root).pending()]
    return list({check.id: check for check in checks}.values())


def waiting_check(session: Session) -> Check | None:
    """One that git is waiting for. Else the latest pending one, unless the work has moved on from it."""
    if awaited := awaited_checks(session):
        return awaited[0]
    pending = Book(session.root).pending()
    trees = spans.current_trees(git_of(session)) if pending else set()
    return next((check for check in pending if check.span.after in trees), None)
