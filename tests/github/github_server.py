"""A stand-in for GitHub on loopback. It validates each query against the published schema, and runs it."""

import json
import threading
from datetime import UTC, datetime, timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import graphql

TOKEN = "loopback-only"


class Request(NamedTuple):
    operation: str
    query: str
    variables: dict
    authorization: str


class Reply(NamedTuple):
    status: int = 200
    body: object = None
    """Bytes are sent as they are."""
    headers: dict = {}  # noqa: RUF012


HANG = Reply(status=0)
HANG_UP = Reply(status=-1)


@cache
def schema():
    return graphql.build_schema((Path(__file__).parent / "schema.graphql").read_text(encoding="utf-8"))


@cache
def validated(query):
    document = graphql.parse(query)
    return document, graphql.validate(schema(), document)


def ago(**span):
    return (datetime.now(UTC) - timedelta(**span)).strftime("%Y-%m-%dT%H:%M:%SZ")


def failure(kind, message):
    return graphql.GraphQLError(message, extensions={"type": kind})


def forbidden(info, **arguments):
    raise failure("FORBIDDEN", "Resource not accessible by integration")


def user(login, name=None):
    return {"__typename": "User", "login": login, "name": name}


def check_run(name, conclusion="SUCCESS"):
    status = "COMPLETED" if conclusion else "IN_PROGRESS"
    url = "https://ci.example/run"
    return {
        "__typename": "CheckRun",
        "name": name,
        "status": status,
        "conclusion": conclusion,
        "detailsUrl": url,
    }


def changed_file(path, change="MODIFIED", additions=1, deletions=1):
    return {"path": path, "changeType": change, "additions": additions, "deletions": deletions}


class GitHub:
    """It holds the repository acme/shop. A list in its data is served as a connection."""

    def __init__(self, tls=None):
        self.pull_requests, self.issues = {}, {}
        self.requests = []
        self.invalid = []
        """What was wrong with the queries. Every test ends by requiring none."""
        self.interfere = lambda request: None
        """May return a Reply to send instead of the answer."""
        self.page_size = 100
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}/api/graphql"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        if not self._closing.is_set():
            self._closing.set()
            self._server.shutdown()
            self._server.server_close()

    def add_issue(self, number, **fields):
        self.issues[number] = self._item(number, "issues") | {"comments": []} | fields
        return self.issues[number]

    def add_pull_request(self, number, paths=("README.md",), **fields):
        files = (
            fields.get("files") if isinstance(fields.get("files"), list) else list(map(changed_file, paths))
        )
        own = {
            "isDraft": False,
            "viewerDidAuthor": False,
            "baseRefName": "main",
            "baseRefOid": "b" * 40,
            "headRefName": f"topic-{number}",
            "headRefOid": f"{number:040x}",
            "headRepository": {"nameWithOwner": "acme/shop"},
            "additions": sum(file["additions"] for file in files),
            "deletions": sum(file["deletions"] for file in files),
            "changedFiles": len(files),
            "mergeable": "MERGEABLE",
            "files": files,
            "commits": [{"commit": {"author": {"email": "alice@example.com", "user": None}}}],
            **{name: [] for name in ("latestReviews", "reviewRequests", "closingIssuesReferences")},
        }
        self.pull_requests[number] = self._item(number, "pull") | own | fields
        return self.pull_requests[number]

    def _item(self, number, folder):
        return {
            "number": number,
            "title": f"Title {number}",
            "state": "OPEN",
            "url": f"https://github.example/acme/shop/{folder}/{number}",
            "createdAt": ago(days=400, minutes=-number),
            "updatedAt": ago(hours=2.9, seconds=-5 * number),
            "author": user("alice"),
            "labels": [],
            "assignees": [],
        }

    def reply_to(self, request):
        self.requests.append(request)
        document, errors = validated(request.query)
        self.invalid += errors
        if reply := self.interfere(request):
            return reply
        if request.authorization != f"Bearer {TOKEN}":
            return Reply(401, {"message": "Bad credentials"})
        root = {"repository": self._repository}
        result = graphql.execute_sync(
            schema(), document, root, variable_values=request.variables, field_resolver=self._resolve
        )
        self.invalid += [error for error in result.errors or () if "type" not in error.extensions]
        errors = [error.formatted | error.extensions for error in result.errors or ()]
        return Reply(200, {"data": result.data} | ({"errors": errors} if errors else {}))

    def _repository(self, info, owner, name, **others):
        if (owner.lower(), name.lower()) != ("acme", "shop"):
            raise failure("NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        return {
            "nameWithOwner": "acme/shop",
            "url": "https://github.example/acme/shop",
            "description": "A shop",
            "isPrivate": True,
            "isArchived": False,
            "stargazerCount": 1200,
            "forkCount": 1,
            "defaultBranchRef": {"name": "main"},
            "primaryLanguage": {"name": "Python"},
            "pullRequests": list(self.pull_requests.values()),
            "issues": list(self.issues.values()),
            "pullRequest": lambda info, number: _numbered(self.pull_requests, number),
            "issue": lambda info, number: _numbered(self.issues, number),
        }

    def _resolve(self, source, info, **arguments):
        value = source.get(info.field_name)
        value = value(info, **arguments) if callable(value) else value
        is_connection = str(graphql.get_named_type(info.return_type)).endswith("Connection")
        return self._page(value, info, **arguments) if is_connection and isinstance(value, list) else value

    def _page(self, nodes, info, first=None, after=None, states=None, orderBy=None, **others):
        wanted = {field.name.value for field in info.field_nodes[0].selection_set.selections}
        # The schema cannot say this, but GitHub enforces it.
        assert wanted == {"totalCount"} or 1 <= first <= 100
        if states:
            key = {"CREATED_AT": "createdAt", "UPDATED_AT": "updatedAt"}[orderBy["field"]]
            nodes = [node for node in nodes if node["state"] in states]
            nodes.sort(key=lambda node: node[key], reverse=orderBy["direction"] == "DESC")
        start = int(after or 0)
        end = start + min(first or 0, self.page_size)
        place = {"hasNextPage": end < len(nodes), "endCursor": str(end)}
        return {"totalCount": len(nodes), "nodes": nodes[start:end], "pageInfo": place}


def _numbered(items, number):
    if number not in items:
        raise failure("NOT_FOUND", f"Could not resolve to an item with the number of {number}.")
    return items[number]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        github = self.server.github
        if self.path != "/api/graphql":
            github.invalid.append(self.path)
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        operation = sent["query"].split()[1].partition("(")[0]
        reply = github.reply_to(
            Request(operation, sent["query"], sent["variables"], self.headers["Authorization"])
        )
        if reply == HANG:
            github._closing.wait()
        if reply.status <= 0:
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
