"""Whole lists and whole items, from as many pages as they take."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from codeken.github import answers, queries
from codeken.github.answers import Node, Stamp, dig
from codeken.github.client import Answer, Client
from codeken.github.errors import GitHubError, ScopeError, TooSlowError
from codeken.github.queries import Connection, Kind
from codeken.github.records import Item, Summary
from codeken.github.remotes import Remote

_LARGEST_PAGE = 100
# Each timeout costs 10 seconds, so pages shrink fast: 100, 25, 6, 1.
_SHRINK = 4
_SUCCESSES_BEFORE_GROWING = 10


class Listing(NamedTuple):
    stamps: list[Stamp]
    is_whole: bool


class Fetched(NamedTuple):
    items: list[Item]
    absent: list[int]
    """The numbers that GitHub says do not exist. One that it merely failed to send is in neither list."""


class Fetcher:
    def __init__(self, client: Client, remote: Remote) -> None:
        self.client, self._remote = client, remote
        self.problems: dict[str, None] = {}
        """GitHub's reasons for what it left out, each once, in order."""
        self._page_size, self._successes = _LARGEST_PAGE, 0
        self._may_name_teams = True

    def summary(self) -> Summary:
        return answers.summary(self._ask(lambda size: queries.SUMMARY).data)

    def listing(self, kind: Kind, closed_since: datetime | None = None) -> Listing:
        """The open items, or else the others that were updated since a time."""
        query = queries.stamps(kind, is_open=closed_since is None)
        stamps: list[Stamp] = []
        is_whole = True
        for page in self._pages(query, ("list",)):
            nodes = dig(page, "nodes")
            is_whole &= nodes is not None and all(nodes)
            for stamp in map(answers.stamp, filter(None, nodes or ())):
                if closed_since is not None and stamp.updated_at < closed_since:
                    return Listing(stamps, is_whole)
                stamps.append(stamp)
        return Listing(stamps, is_whole)

    def items(self, kind: Kind, numbers: Sequence[int]) -> Iterator[Fetched]:
        """A batch at a time, so that what came before a failure can be kept."""
        while numbers:
            answer = self._ask(partial(_batch_query, kind, numbers))
            asked = _batch(kind, numbers, self._page_size)
            nodes = {number: answer.data.get(queries.alias_of(number)) for number in asked}
            unknown = {fault.path[1:] for fault in answer.faults if fault.type == "NOT_FOUND"}
            yield Fetched(
                [self._item(kind, node, answer) for node in nodes.values() if node],
                [number for number in asked if (queries.alias_of(number),) in unknown],
            )
            numbers = numbers[len(asked) :]

    def _item(self, kind: Kind, node: Node, answer: Answer) -> Item:
        alias = queries.alias_of(node["number"])
        faulty = {fault.path[2] for fault in answer.faults if len(fault.path) > 2 and fault.path[1] == alias}
        lists, missing = {}, []
        for connection in kind.connections:
            lists[connection.field], is_whole = self._whole_list(kind, node, connection)
            if not is_whole or connection.path[0] in faulty:
                missing.append(connection.field)
        read = answers.pull_request if kind is queries.PULL_REQUESTS else answers.issue
        return read(node, lists, missing)

    def _whole_list(self, kind: Kind, item: Node, connection: Connection) -> tuple[list[Node], bool]:
        first = dig(item, *connection.path)
        if first is None:
            # A pull request without status checks has no parent for their list.
            return [], len(connection.path) > 1
        pages = [first]
        if cursor := _next_cursor(first):
            query = queries.next_page(kind, connection)
            pages += self._pages(query, ("item", *connection.path), cursor, number=item["number"])
        nodes = [node for page in pages for node in dig(page, "nodes") or ()]
        is_whole = all(nodes) and all(dig(page, "nodes") is not None for page in pages)
        return [node for node in nodes if node], is_whole

    def _pages(
        self, query: str, path: tuple[str, ...], cursor: str | None = None, **variables: object
    ) -> Iterator[Node | None]:
        """None stands for a page that did not come, which ends the list."""
        seen = {cursor}
        while True:
            page = dig(self._ask(lambda size: query, after=cursor, **variables).data, *path)
            yield page
            if (cursor := _next_cursor(page)) is None:
                return
            if cursor in seen:
                raise GitHubError(f"{self.client.host} sent the same page twice; try again later")
            seen.add(cursor)

    def _ask(self, query_for: Callable[[int], str], **variables: object) -> Answer:
        """The repository's part of an answer. `query_for` is given the page size."""
        if self._successes >= _SUCCESSES_BEFORE_GROWING:
            self._page_size, self._successes = min(self._page_size * 2, _LARGEST_PAGE), 0
        variables |= {"owner": self._remote.owner, "name": self._remote.repository}
        while True:
            query = query_for(self._page_size)
            query = query if self._may_name_teams else queries.without_teams(query)
            size = {"first": self._page_size} if "$first" in query else {}
            try:
                return self._repository_in(self.client.ask(query, variables | size))
            except TooSlowError:
                if self._page_size == 1:
                    raise
                self._page_size, self._successes = max(self._page_size // _SHRINK, 1), 0
            except ScopeError:
                if query == queries.without_teams(query):
                    raise
                self._may_name_teams = False
                self.problems["the token lacks the scope read:org, so teams are not listed"] = None

    def _repository_in(self, answer: Answer) -> Answer:
        self._successes += 1
        repository, faults = answer.data.get("repository"), answer.faults
        if repository is None and (not faults or faults[0].type == "NOT_FOUND"):
            raise GitHubError(
                f"{self.client.host} shows no repository {self._remote.slug} to this token; "
                "check the git remote, and that the token may read it"
            )
        if repository is None:
            raise GitHubError(
                f"{self.client.host} did not show {self._remote.slug} ({faults[0].message}); "
                "check that the token may read it"
            )
        self.problems |= {fault.message: None for fault in faults if fault.type != "NOT_FOUND"}
        return Answer(repository, faults)


def _batch(kind: Kind, numbers: Sequence[int], page_size: int) -> Sequence[int]:
    return numbers[: max(kind.per_request * page_size // _LARGEST_PAGE, 1)]


def _batch_query(kind: Kind, numbers: Sequence[int], page_size: int) -> str:
    return queries.items(kind, _batch(kind, numbers, page_size))


def _next_cursor(page: Node | None) -> str | None:
    return str(page["pageInfo"]["endCursor"]) if page and page["pageInfo"]["hasNextPage"] else None
