"""Every GraphQL query. After changing one, run scripts/trim_github_schema.py for the tests' schema."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

_PAGE_INFO = "pageInfo { hasNextPage endCursor }"
_TEAM = "... on Team { combinedSlug }"


class Connection(NamedTuple):
    """A list inside an item. Each one pages on its own."""

    field: str
    """The field of the record that it fills."""
    path: tuple[str, ...]
    nodes: str

    def selection(self, arguments: str) -> str:
        *outer, name = self.path
        text = f"{name}({arguments}) {{ {_PAGE_INFO} nodes {{ {self.nodes} }} }}"
        for parent in reversed(outer):
            text = f"{parent} {{ {text} }}"
        return text


class Kind(NamedTuple):
    """Pull requests or issues."""

    noun: str
    type: str
    single: str
    plural: str
    closed_states: str
    stamp: str
    """The few fields that tell whether a cached item is still current."""
    fields: str
    connections: tuple[Connection, ...]
    per_request: int
    """How many are asked for whole at once. GitHub stops a query after 10 seconds."""


_ITEM_FIELDS = "number title state url createdAt updatedAt"
_LABELS = Connection("labels", ("labels",), "name")
_ASSIGNEES = Connection("assignees", ("assignees",), "login")

ISSUES = Kind(
    noun="issues",
    type="Issue",
    single="issue",
    plural="issues",
    closed_states="[CLOSED]",
    stamp="number updatedAt",
    fields=f"{_ITEM_FIELDS} author {{ login }} milestone {{ title }} comments {{ totalCount }}",
    connections=(_LABELS, _ASSIGNEES),
    per_request=100,
)

PULL_REQUESTS = Kind(
    noun="pull requests",
    type="PullRequest",
    single="pullRequest",
    plural="pullRequests",
    closed_states="[CLOSED, MERGED]",
    # A status check that finishes does not count as an update.
    stamp="number updatedAt headRefOid statusCheckRollup { state }",
    fields=f"""{_ITEM_FIELDS} isDraft viewerDidAuthor author {{ login ... on User {{ name }} }}
        baseRefName baseRefOid headRefName headRefOid headRepository {{ nameWithOwner }} mergeCommit {{ oid }}
        additions deletions changedFiles mergeable reviewDecision statusCheckRollup {{ state }}
        commits(first: 1) {{ totalCount nodes {{ commit {{ author {{ email user {{ login }} }} }} }} }}""",
    connections=(
        _LABELS,
        _ASSIGNEES,
        Connection("files", ("files",), "path changeType additions deletions"),
        Connection(
            "checks",
            ("statusCheckRollup", "contexts"),
            """... on CheckRun { name status conclusion detailsUrl }
            ... on StatusContext { context state targetUrl }""",
        ),
        Connection("reviews", ("latestReviews",), "state author { login }"),
        Connection(
            "requested_reviewers",
            ("reviewRequests",),
            f"requestedReviewer {{ ... on User {{ login }} ... on Bot {{ login }} {_TEAM} }}",
        ),
        Connection("closes", ("closingIssuesReferences",), "number repository { nameWithOwner }"),
    ),
    per_request=20,
)


def _in_repository(name: str, variables: str, selection: str) -> str:
    declared = ", ".join(filter(None, ("$owner: String!, $name: String!", variables)))
    return f"query {name}({declared}) {{ repository(owner: $owner, name: $name) {{ {selection} }} }}"


SUMMARY = _in_repository(
    "Summary",
    "",
    """nameWithOwner url description isPrivate isArchived stargazerCount forkCount
    defaultBranchRef { name } primaryLanguage { name } licenseInfo { name } parent { nameWithOwner }""",
)


def stamps(kind: Kind, is_open: bool) -> str:
    """Open items come in an order that edits cannot shift between pages; the others, last updated first."""
    states = "[OPEN]" if is_open else kind.closed_states
    order = "field: CREATED_AT, direction: ASC" if is_open else "field: UPDATED_AT, direction: DESC"
    arguments = f"states: {states}, orderBy: {{{order}}}, first: $first, after: $after"
    selection = f"list: {kind.plural}({arguments}) {{ {_PAGE_INFO} nodes {{ {kind.stamp} }} }}"
    return _in_repository("Stamps", "$first: Int!, $after: String", selection)


def alias_of(number: int) -> str:
    return f"item{number:d}"


def items(kind: Kind, numbers: Iterable[int]) -> str:
    selection = " ".join(f"{alias_of(n)}: {kind.single}(number: {n:d}) {{ ...Whole }}" for n in numbers)
    lists = " ".join(connection.selection("first: $first") for connection in kind.connections)
    fragment = f"fragment Whole on {kind.type} {{ {kind.fields} {lists} }}"
    return f"{_in_repository('Items', '$first: Int!', selection)} {fragment}"


def next_page(kind: Kind, connection: Connection) -> str:
    inner = connection.selection("first: $first, after: $after")
    variables = "$number: Int!, $first: Int!, $after: String"
    return _in_repository("NextPage", variables, f"item: {kind.single}(number: $number) {{ {inner} }}")


def without_teams(query: str) -> str:
    """A team's name needs the scope `read:org`, and GitHub refuses a whole query that lacks one."""
    return query.replace(_TEAM, "")


def every_query() -> Iterator[str]:
    yield SUMMARY
    for kind in (PULL_REQUESTS, ISSUES):
        yield from (stamps(kind, is_open=True), stamps(kind, is_open=False), items(kind, [1]))
        yield from (next_page(kind, connection) for connection in kind.connections)
