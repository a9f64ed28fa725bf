"""When GitHub fails, the cached answers stay, and the cause is shown."""

import time

import pytest
from github_server import HANG, HANG_UP, TOKEN, GitHub, Reply, ago, check_run, failure, forbidden, user

from codeken.github import client


def errors(kind, message="No", **fields):
    return {"errors": [{"type": kind, "message": message}], **fields}


def used_up(seconds):
    return {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + seconds}


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    clock = {name: getattr(time, name) for name in ("time", "monotonic", "strftime", "localtime")}
    monkeypatch.setattr(client, "time", type("Clock", (), clock | {"sleep": taken.append}))
    return taken


FAILURES = {
    "limit": (Reply(200, errors("RATE_LIMITED"), used_up(3000)), "rate limit"),
    "limit, other spelling": (Reply(200, errors("RATE_LIMIT", data=None), used_up(3000)), "rate limit"),
    "secondary limit": (Reply(403, {"message": "Slow down"}, {"retry-after": 600}), "rate limit"),
    "bad token": (Reply(401, {"message": f"Bad: {TOKEN}"}), "refused the token from $KEN_GITHUB_TOKEN"),
    "single sign-on": (Reply(200, errors("FORBIDDEN", "SAML enforced", data={"repository": None})), "SAML"),
    "scope": (Reply(200, errors("INSUFFICIENT_SCOPES", "needs repo")), "lacks a scope (needs repo)"),
    "outage": (Reply(503, b"<h1>Unicorn</h1>"), "HTTP 503"),
    "gateway": (Reply(502, b""), "timed out (HTTP 502)"),
    "silence": (HANG, "timed out (over 0.05 s)"),
    "hang-up": (HANG_UP, "broke the connection"),
    "portal": (Reply(200, b"<html>Log in</html>"), "not GraphQL"),
    "nesting": (Reply(200, b"[" * 100_000), "not GraphQL"),
    "shape": (Reply(200, {"data": {"repository": {"nameWithOwner": 5}}}), "wrong shape"),
    "size": (Reply(200, b" " * (client.MAX_ANSWER_BYTES + 1)), "over 16 MB"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_keeps_the_cache_and_names_its_cause(clone, github, let_time_pass, monkeypatch, name):
    reply, cause = FAILURES[name]
    github.add_pull_request(1)
    before = clone.ken("github", "prs").out
    github.interfere = lambda request: reply
    if reply is HANG:
        monkeypatch.setenv("KEN_GITHUB_TIMEOUT_SECONDS", "0.05")

    sync = clone.ken("github", "sync")
    assert (sync.code, sync.out, sync.err.count("\n")) == (2, "", 1)
    assert cause in sync.err
    let_time_pass(16)
    read = clone.ken("github", "prs")
    assert (read.code, read.out.startswith(before + "from the cache")) == (0, True)
    assert cause in read.out
    assert TOKEN not in sync.err + read.out
    assert TOKEN.encode() not in (clone.root / ".ken/github.db").read_bytes()

    github.interfere = lambda request: None
    monkeypatch.delenv("KEN_GITHUB_TIMEOUT_SECONDS", raising=False)
    let_time_pass(0)
    assert clone.json("github", "sync")["cache"]["stale"] is None


def test_a_server_that_is_down(clone, github):
    github.close()
    run = clone.ken("github", "issues")
    assert (run.code, "is cached yet, and cannot reach 127.0.0.1" in run.err) == (2, True)


def test_reads_do_not_ask_again_before_the_limit_is_reset(clone, github, let_time_pass):
    github.interfere = lambda request: Reply(200, errors("RATE_LIMITED"), used_up(1800))
    for minutes, requests in ((0, 1), (29, 1), (31, 2)):
        let_time_pass(minutes)
        assert "rate limit" in clone.ken("github", "prs").err
        assert len(github.requests) == requests


@pytest.mark.parametrize(
    ("reply", "pause"),
    [
        (Reply(403, {"message": "Slow down"}, {"retry-after": 7}), 7),
        (Reply(429, b""), 60),
        (Reply(200, {"message": "You have exceeded a secondary rate limit"}), 60),
    ],
)
def test_sync_sits_out_a_short_pause(clone, github, pauses, reply, pause):
    github.interfere = lambda request: reply if len(github.requests) == 2 else None
    assert (clone.ken("github", "sync").code, pauses) == (0, [pause])
    github.interfere = lambda request: reply
    assert (clone.ken("github", "sync").code, len(pauses)) == (2, 4)


@pytest.mark.parametrize(
    "reply", [Reply(504, b""), Reply(200, errors(None, "This may be the result of a timeout"))]
)
def test_a_timeout_shrinks_the_page(clone, github, reply):
    for number in range(1, 9):
        github.add_pull_request(number, [f"{n}.py" for n in range(8)])
    github.interfere = lambda request: reply if request.variables.get("first", 0) > 12 else None
    assert clone.json("github", "sync")["pull_requests"]["open"] == 8
    assert len(clone.json("github", "pr", 8)["files"]) == 8


def test_a_sync_that_is_cut_short_keeps_what_came_and_goes_on_from_there(clone, github):
    for number in range(1, 26):
        github.add_pull_request(number)
    limit = Reply(200, errors("RATE_LIMITED"), used_up(3000))
    github.interfere = lambda request: limit if "item1:" in request.query else None
    cut = clone.json("github", "prs")
    assert (cut["total"], cut["cache"]["synced_at"]) == (20, None)
    assert "from the cache, incomplete: the rate limit" in clone.ken("github", "prs").out
    github.interfere = lambda request: None
    assert clone.json("github", "sync")["updated"] == 5


def test_a_part_that_is_withheld_keeps_its_cached_value(clone, github):
    rollup = {"state": "FAILURE", "contexts": [check_run("ci", "FAILURE")]}
    one = github.add_pull_request(1, ["shop/cart.py"], statusCheckRollup=rollup)
    files = one["files"]
    clone.ken("github", "sync")
    one.update(title="New", updatedAt=ago(seconds=9), files=forbidden, statusCheckRollup=forbidden)
    sync = clone.ken("github", "sync")
    assert (sync.code, "answered in part: Resource not accessible" in sync.out) == (0, True)
    report = clone.json("github", "pr", 1)
    assert (report["pull_request"]["title"], report["pull_request"]["missing"]) == (
        "New",
        ["files", "checks"],
    )
    assert (report["files"][0]["path"], report["checks"][0]["name"]) == ("shop/cart.py", "ci")

    one["headRefOid"] = "c" * 40
    clone.ken("github", "sync")
    assert "status checks: unknown" in clone.ken("github", "pr", 1).out
    one.update(files=files, statusCheckRollup=None)
    assert clone.json("github", "sync")["cache"]["problems"] == []
    assert "status checks: none" in clone.ken("github", "pr", 1).out


def test_an_item_that_is_withheld_is_not_taken_for_deleted(clone, github):
    def broken(info):
        raise failure("INTERNAL", "Something broke")

    github.add_pull_request(1)
    github.add_pull_request(2)
    clone.ken("github", "sync")
    github.pull_requests[1]["headRefOid"] = broken
    github.add_pull_request(3, state="MERGED", title=broken, updatedAt=ago(days=9))
    github.add_pull_request(4, state="MERGED", updatedAt=ago(days=1))
    synced = clone.json("github", "sync")
    assert (synced["pull_requests"], synced["cache"]["problems"]) == (
        {"open": 2, "closed": 1},
        ["Something broke"],
    )
    unsent = clone.ken("github", "pr", 3)
    assert (unsent.code, "did not send #3 (Something broke)" in unsent.err) == (2, True)
    github.pull_requests[3]["title"] = "Back"
    assert clone.json("github", "sync")["pull_requests"] == {"open": 2, "closed": 2}


def test_a_token_that_cannot_name_teams_gets_the_rest(clone, github):
    team = {"__typename": "Team", "combinedSlug": "acme/pay"}
    github.add_pull_request(1, reviewRequests=[{"requestedReviewer": one} for one in (team, user("bo"))])
    assert clone.json("github", "pr", 1)["requested_reviewers"] == ["acme/pay", "bo"]
    github.pull_requests[1]["updatedAt"] = ago(seconds=9)
    refusal = Reply(200, errors("INSUFFICIENT_SCOPES"))
    github.interfere = lambda request: refusal if "combinedSlug" in request.query else None
    assert "read:org" in clone.ken("github", "sync").out
    assert clone.json("github", "pr", 1)["requested_reviewers"] == ["bo"]


def test_files_past_githubs_own_cap_are_counted(clone, github):
    github.add_pull_request(1, changedFiles=3001)
    assert "GitHub did not list 3,000 more files" in clone.ken("github", "pr", 1).out


def test_a_list_that_never_ends_is_given_up(clone, github):
    page = {"pageInfo": {"hasNextPage": True, "endCursor": "x"}, "nodes": []}
    endless = Reply(200, {"data": {"repository": {"list": page}}})
    github.interfere = lambda request: endless if request.operation == "Stamps" else None
    assert "sent the same page twice" in clone.ken("github", "sync").err


def test_a_commit_id_that_is_none_never_reaches_git(clone, github):
    github.add_pull_request(1, headRefOid="--output=x")
    assert "wrong shape" in clone.ken("github", "sync").err


def test_the_token_follows_no_redirect_and_no_proxy_for_plain_http(clone, github, monkeypatch):
    elsewhere = GitHub()
    try:
        monkeypatch.setenv("http_proxy", elsewhere.url)
        github.interfere = lambda request: Reply(307, b"", {"Location": elsewhere.url})
        assert "redirect" in clone.ken("github", "sync").err
        assert (len(github.requests), elsewhere.requests) == (1, [])
    finally:
        elsewhere.close()
