"""Running an operation in each repository. One that cannot answer makes the answer partial, and no more."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from copy import copy
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from codeken.core.errors import KenError, NotFoundError
from codeken.core.tokens import estimate
from codeken.federation.members import Member
from codeken.index.watch.flushing import one_flush
from codeken.operations._operation import Operation
from codeken.operations._output import failure_text
from codeken.operations._page import Page
from codeken.operations._session import Session
from codeken.operations._sources import has_sources
from codeken.operations._vocabulary import SMALLEST_BUDGET
from codeken.operations._widening.merging import Answer, Merged, heading_of, write_unavailable
from codeken.operations._widening.refusals import Unavailable, candidates_in, why_none, with_repository

T = TypeVar("T")

_CROSSING = frozenset({"callers", "impact", "tests", "dead", "github_pr", "links", "ask"})
_VOUCHING = frozenset({"check", "cycles", "docs", "github_review", "index"})
"""A script takes their success to mean that all is well everywhere, which a partial answer cannot say."""
_BY_RELEVANCE = {"locate": None, "context": 4000, "digest": 2000}
"""With the budget that each has by default."""
# A repository with less of the relevance than this would get too few tokens to be of use.
_LEAST_SHARE, _MOST_SHARING = 0.1, 4
_PROBED_LENGTH = 2000


class Widening:
    def __init__(
        self,
        session: Session,
        operation: Operation,
        given: Mapping[str, object],
        members: list[Member],
        others: list[Member],
    ) -> None:
        """`others` are all those whose links count."""
        self._session, self._narrow, self._given = session, operation, given
        self._members, self._others = members, others
        self._unavailable: dict[str, Unavailable] = {}
        self._refusals: dict[str, KenError] = {}
        self._fresh: set[str] = set()

    @property
    def operation(self) -> Operation:
        narrow, wide = self._narrow, copy(self._narrow)
        # Paths are respelled by each repository, from its own root.
        wide.parameters = {
            name: item._replace(declared=item.declared._replace(is_path=False))
            for name, item in narrow.parameters.items()
        }
        if narrow.name == "watch":
            from codeken.operations._widening.watching import watch_all

            wide.function = lambda session, **arguments: watch_all(
                session, self._members, arguments["poll"], arguments["sync_sources"]
            )
            return wide
        wide.needs_graph = False
        if narrow.name == "where" and self._given.get("shared"):
            wide.function, wide.text = lambda session, **arguments: self._shared(arguments), _write_shared
            wide.exit_code = lambda data: int(not data["concepts"])
            return wide
        wide.function = lambda session, **arguments: self._run(arguments)
        wide.text = narrow.text and Merged.write
        wide.exit_code = self._exit_code
        return wide

    def _exit_code(self, merged: Merged) -> int:
        """Errors anywhere are a negative answer. Finding nothing is one only if that is so everywhere."""
        codes = [self._narrow.exit_code(answer.result) for answer in merged.answers]
        if self._narrow.name not in _VOUCHING:
            return min(codes)
        if max(codes) or not merged["unavailable"]:
            return max(codes)
        missing = ", ".join(one.repo for one in merged["unavailable"])
        self._session.warn(f"the answer is partial; mend {missing}, or pick the others with --repo")
        return KenError.exit_code

    def _run(self, arguments: dict[str, Any]) -> Merged:
        with one_flush(), ExitStack() as stack:
            if self._narrow.name in _CROSSING or arguments.get("downstream"):
                self._introduce_neighbours(stack)
            if address := arguments.get("cluster"):
                from codeken.operations._widening.clustering import delivered

                stack.enter_context(delivered(self._session, self._members, address, arguments["force"]))
            answers = (
                self._found(arguments) if self._narrow.name == "find" else list(self._answers(arguments))
            )
        answers = [one for one in answers if not self._is_a_bare_folder(one.member)] or answers
        unavailable = list(self._unavailable.values())
        # Where all fail, the question is at fault, and that is said once.
        if answers or any(isinstance(error, NotFoundError) for error in self._refusals.values()):
            unavailable += self._failures()
        if not answers:
            raise why_none(self._refusals, unavailable)
        names = [one.name for one in self._others]
        return Merged(self._narrow, answers, unavailable, candidates_in(self._refusals), names)

    def _is_a_bare_folder(self, member: Member) -> bool:
        """A folder that holds only checkouts has nothing to say."""
        if os.path.lexists(member.root / ".git") or self._in(member, has_sources):
            return False
        return not self._in(
            member, lambda session: session.consult(lambda: session.repository.graph.languages())
        )

    def _shared(self, arguments: dict[str, Any]) -> dict[str, Any]:
        from codeken.operations._widening.sharing import held_by, shared_among

        def holding(session: Session) -> Any:
            return session.consult(lambda: held_by(session.repository, arguments["question"]))

        shared = shared_among({one.name: self._in(one, holding) or [] for one in self._members})
        unavailable = list(self._unavailable.values())
        return {"concepts": shared[: arguments["limit"]], "total": len(shared), "unavailable": unavailable}

    def _found(self, arguments: dict[str, Any]) -> list[Answer]:
        from codeken.navigate.finding import closest_way
        from codeken.operations._widening.finding import answers_to_find

        def closest_in(member: Member, ways: Sequence[str]) -> str | None:
            def look(session: Session) -> str | None:
                return closest_way(session.repository.graph, arguments["query"][:_PROBED_LENGTH], ways)

            return self._in(member, lambda session: session.consult(partial(look, session)))

        def ask(member: Member) -> Answer | None:
            return self._in(member, partial(self._answer, member, self._given_to(member)))

        if arguments["sources"]:
            # The names in a repository's code tell nothing of its sources.
            return [answer for member in self._members if (answer := ask(member))]
        return answers_to_find(self._members, closest_in, ask, arguments["limit"])

    def _answers(self, arguments: dict[str, Any]) -> Iterator[Answer]:
        is_weighed = (
            self._narrow.name in _BY_RELEVANCE and arguments["text"].strip() and len(self._members) > 1
        )
        shares = (
            self._shares(arguments) if is_weighed else dict.fromkeys(self._members, 1 / len(self._members))
        )
        budget = arguments.get("budget") or _BY_RELEVANCE.get(self._narrow.name)
        if budget and is_weighed:
            enough = [member for member, share in shares.items() if share >= _LEAST_SHARE] or list(shares)
            shares = {member: shares[member] for member in enough[:_MOST_SHARING]}
        reserved = sum(estimate(f"{missing}\n") for missing in self._unavailable.values())
        for place, (member, share) in enumerate(shares.items()):
            given = self._given_to(member)
            if budget and "budget" in self._narrow.parameters:
                part = int((budget - reserved) * share / sum(shares.values()))
                part -= estimate(heading_of(member) + "\n")
                if part < SMALLEST_BUDGET and place:
                    break
                given["budget"] = max(part, SMALLEST_BUDGET)
            if self._session.progress and len(shares) > 1:
                self._session.progress("Repositories", place, len(shares))
            if answer := self._in(member, partial(self._answer, member, given)):
                yield _rescored(answer, share) if self._narrow.name == "locate" else answer

    def _shares(self, arguments: dict[str, Any]) -> dict[Member, float]:
        from codeken.federation.relevance import shares_of, shares_with_sources, showing_of, words_in_sources

        def showing(session: Session) -> Any:
            return session.consult(
                lambda: showing_of(session.repository, arguments["text"], arguments["path"])
            )

        def words_held(name: str, session: Session) -> int:
            return words_in_sources(session.root, session.config, arguments["text"], session.warn, f"{name}:")

        showings = {member.name: found for member in self._members if (found := self._in(member, showing))}
        by_name = {member.name: member for member in self._members}
        named_shares = shares_of(showings)
        if arguments.get("sources"):
            words = {name: self._in(by_name[name], partial(words_held, name)) or 0 for name in showings}
            named_shares = shares_with_sources(named_shares, words)
        shares = {by_name[name]: share for name, share in named_shares.items()}
        # With no match anywhere, one of them says so in the usual words.
        return shares or {by_name[name]: 1.0 for name in list(showings)[:1]}

    def _answer(self, member: Member, given: dict[str, object], session: Session) -> Answer:
        if self._narrow.name.startswith("github_"):
            # The graph is fresh by now, but this flag also says whether GitHub may be asked.
            session.refresh = self._session.refresh
        session.ref_prefix = f"{member.name}:"
        try:
            answer: Answer = session.run(self._narrow, given, partial(Answer, member))
        except KenError as error:
            error.args = (with_repository(str(error), member.name),)
            raise
        finally:
            session.ref_prefix = ""
        return answer

    def _given_to(self, member: Member) -> dict[str, object]:
        """Without its own name before a ref, and without the refs that name another."""
        names = [other.name for other in self._others]

        def own(refs: list[object]) -> list[object]:
            parts = [(str(ref).partition(":"), ref) for ref in refs]
            named = [
                (name if colon and name in names else None, rest, ref) for (name, colon, rest), ref in parts
            ]
            return [
                (rest or ".") if name else ref for name, rest, ref in named if name in (None, member.name)
            ]

        given = dict(self._given)
        for name, item in self._narrow.parameters.items():
            if item.declared.is_path and (value := given.get(name)) is not None:
                refs = own(list(value) if isinstance(value, list | tuple) else [value])
                given[name] = refs if item.many else next(iter(refs), None)
        return given

    def _introduce_neighbours(self, stack: ExitStack) -> None:
        from codeken.federation.links.neighbours import Neighbours, joint_of

        def refreshed(session: Session) -> Session:
            return session.consult(lambda: session)

        sessions = {member: found for member in self._others if (found := self._in(member, refreshed))}
        for session in sessions.values():
            stack.enter_context(session.reserved())
        repositories = {member.name: session.repository for member, session in sessions.items()}
        joint = stack.enter_context(joint_of(repositories, self._session.warn, self._session.progress))
        if joint is None:
            return
        for member, session in sessions.items():
            session.neighbours = Neighbours(joint, member.name, repositories[member.name])
            stack.callback(setattr, session, "neighbours", None)

    def _in(self, member: Member, work: Callable[[Session], T]) -> T | None:
        """One that cannot be opened is unavailable. One that only refuses this question is left out."""
        if member.name in self._unavailable:
            return None
        is_open = False
        try:
            with self._session.visiting(member, refresh=member.name not in self._fresh) as session:
                if member.name not in self._fresh and (
                    self._narrow.needs_graph or self._narrow.name in _CROSSING
                ):
                    session.bring_up_to_date()
                    self._fresh.add(member.name)
                is_open = True
                return work(session)
        except (KenError, OSError, sqlite3.Error) as error:
            if is_open and isinstance(error, KenError) and self._narrow.name != "index":
                self._refusals[member.name] = error
            else:
                self._unavailable[member.name] = Unavailable(member.name, failure_text(error))
            return None

    def _failures(self) -> list[Unavailable]:
        """Lacking a ref or a path is no failure, nor is too small a share, nor a folder's lack of git."""
        if self._narrow.name in _BY_RELEVANCE:
            return []
        return [
            Unavailable(member.name, failure_text(error))
            for member in self._members
            if (error := self._refusals.get(member.name))
            and not isinstance(error, NotFoundError)
            and not self._is_the_folder_around(member)
        ]

    def _is_the_folder_around(self, member: Member) -> bool:
        return member.root == self._session.root_if_any and not os.path.lexists(member.root / ".git")


def _write_shared(data: dict[str, Any], page: Page) -> None:
    from codeken.operations._widening.sharing import write_shared

    write_shared(data["concepts"], data["total"], page)
    write_unavailable(data["unavailable"], page)


def _rescored(answer: Answer, share: float) -> Answer:
    """The chance within a repository, times that repository's own."""
    lists = {name: getattr(answer.result, name) for name in ("files", "symbols")}
    scaled = {
        name: [replace(one, score=round(one.score * share, 4)) for one in own] for name, own in lists.items()
    }
    return answer._replace(result=replace(answer.result, **scaled))
