import json
import random
import shutil

import pytest
from github_server import TOKEN, ago, check_run, user


def numbers(clone, command, *flags):
    key = {"prs": "pull_requests", "issues": "issues"}[command]
    return [item["number"] for item in clone.json("github", command, "--limit", 1000, *flags)[key]]


def test_sync_takes_everything_open_and_a_recent_window_of_the_rest(clone, github):
    github.add_pull_request(1, updatedAt=ago(days=300))
    github.add_pull_request(2, state="MERGED", updatedAt=ago(days=29))
    github.add_pull_request(3, state="CLOSED", updatedAt=ago(days=2))
    github.add_pull_request(4, state="MERGED", updatedAt=ago(days=31))
    github.add_issue(5, updatedAt=ago(days=300))
    github.add_issue(6, state="CLOSED", updatedAt=ago(days=31))
    assert clone.ken("github", "sync") == (
        0,
        "synced github.com/acme/shop: 4 fetched in 7 requests\n"
        "pull requests: 1 open, 2 closed recently\nissues: 1 open, 0 closed recently\n",
        "",
    )
    listed = {state: numbers(clone, "prs", "--state", state) for state in ("open", "merged", "closed", "all")}
    assert listed == {"open": [1], "merged": [2], "closed": [3, 2], "all": [3, 2, 1]}

    for days, expected in ((60, [3, 2, 4, 1]), (5, [3, 1]), (0, [1])):
        clone.write("ken.toml", f"github.recent_days = {days}\n").ken("github", "sync")
        assert numbers(clone, "prs", "--state", "all") == expected


def test_every_list_is_paged(clone, github):
    github.page_size = 2
    five = range(5)
    for number in range(1, 6):
        github.add_pull_request(number)
        github.add_pull_request(number + 10, state="MERGED")
        github.add_issue(number + 20, assignees=[user(f"u{n}") for n in five])
        github.add_issue(number + 30, state="CLOSED")
    github.add_pull_request(
        1,
        paths=[f"f{n}.py" for n in five],
        labels=[{"name": f"l{n}"} for n in five],
        statusCheckRollup={"state": "SUCCESS", "contexts": [check_run(f"c{n}") for n in five]},
        latestReviews=[{"state": "APPROVED", "author": user(f"r{n}")} for n in five],
        reviewRequests=[{"requestedReviewer": user(f"q{n}")} for n in five],
        closingIssuesReferences=[{"number": n, "repository": {"nameWithOwner": "acme/shop"}} for n in five],
    )
    synced = clone.json("github", "sync")
    assert synced["pull_requests"] == synced["issues"] == {"open": 5, "closed": 5}
    report = clone.json("github", "pr", 1)
    for key in ("files", "checks", "reviews", "requested_reviewers", "closes"):
        assert len(report[key]) == 5, key
    assert report["pull_request"]["labels"] == ["l0", "l1", "l2", "l3", "l4"]
    assert numbers(clone, "issues", "--assignee", "@U4") == [25, 24, 23, 22, 21]


def test_a_second_sync_fetches_only_what_changed(clone, github):
    for number in range(1, 46):
        github.add_pull_request(number)
    assert clone.json("github", "sync")["updated"] == 45
    assert clone.json("github", "sync")["updated"] == 0
    github.pull_requests[7].update(title="New", updatedAt=ago(seconds=1))
    # GitHub does not count a status check as an update.
    github.pull_requests[8]["statusCheckRollup"] = {
        "state": "FAILURE",
        "contexts": [check_run("ci", "FAILURE")],
    }
    assert clone.json("github", "sync")["updated"] == 2
    listed = {one["number"]: one for one in clone.json("github", "prs", "--limit", 50)["pull_requests"]}
    assert (listed[7]["title"], listed[8]["status"]) == ("New", "failed")


@pytest.mark.parametrize("seed", range(2))
def test_syncing_step_by_step_equals_a_first_sync(clone, github, seed):
    chance = random.Random(seed)
    github.page_size = 3
    for step in range(40):
        number, when = chance.randint(1, 12), ago(hours=40 - step)
        items, add = (
            (github.issues, github.add_issue)
            if number % 2
            else (github.pull_requests, github.add_pull_request)
        )
        if items.get(number, {}).get("state") == "OPEN" and chance.random() < 0.2:
            del items[number]
        else:
            add(number, title=f"Step {step}", state=chance.choice(["OPEN", "OPEN", "CLOSED"]), updatedAt=when)
        if step % 8 == 7:
            clone.ken("github", "sync")

    def answers():
        return [clone.ken("github", command, "--state", "all").out for command in ("prs", "issues")]

    stepwise = answers()
    (clone.root / ".ken/github.db").unlink()
    assert stepwise == answers()
    assert "".join(stepwise).count("Step") == len(github.issues) + len(github.pull_requests)


def test_a_read_syncs_only_when_the_cache_is_over_15_minutes_old(clone, github, let_time_pass):
    github.add_issue(1)
    assert numbers(clone, "issues") == [1]
    github.add_issue(2)
    let_time_pass(14)
    assert numbers(clone, "issues") == [1]
    let_time_pass(16)
    assert numbers(clone, "issues", "--no-refresh") == [1]
    assert numbers(clone, "issues") == [2, 1]


def test_offline_nothing_is_asked(clone, github, let_time_pass, monkeypatch):
    github.add_pull_request(1)
    monkeypatch.setenv("KEN_OFFLINE", "1")
    empty = clone.ken("github", "prs")
    assert (empty.code, "is cached yet, and KEN_OFFLINE is set" in empty.err) == (2, True)
    assert clone.ken("github", "sync").code == 2
    assert github.requests == []

    monkeypatch.setenv("KEN_OFFLINE", "0")
    clone.ken("github", "sync")
    monkeypatch.setenv("KEN_OFFLINE", "1")
    github.requests.clear()
    let_time_pass(60)
    for command in ("repo", "prs", "issues", "pr 1", "review 1"):
        run = clone.ken("github", *command.split())
        assert (run.code, "from the cache, synced just now: KEN_OFFLINE is set" in run.out) == (0, True)
    assert "#2 is not cached" in clone.ken("github", "pr", 2).err
    assert github.requests == []


def test_other_commands_never_sync(clone, github, let_time_pass):
    clone.ken("github", "sync")
    github.requests.clear()
    let_time_pass(60)
    clone.write("shop/cart.py", clone.read("shop/cart.py") + "\nRATE = 1\n")
    for command in ("index", "check", "context total", "impact --diff", "status"):
        assert clone.ken(*command.split()).code == 0
    assert github.requests == []


def test_the_cache_outlives_the_graph_and_holds_no_token(clone, github):
    github.add_issue(1)
    clone.ken("github", "sync")
    assert clone.git("status", "--porcelain") == ""
    assert not (clone.root / ".ken/graph.db").exists()
    github.requests.clear()
    clone.ken("index")
    (clone.root / ".ken/graph.db").write_bytes(b"damaged")
    assert clone.ken("index", "--force").code == 0
    assert (numbers(clone, "issues"), github.requests) == ([1], [])
    assert not any(TOKEN.encode() in file.read_bytes() for file in clone.root.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    "damage", [lambda data: b"no database" * 500, lambda data: data[:5000], lambda data: b""]
)
def test_a_damaged_cache_is_fetched_again(clone, github, damage):
    github.add_issue(1)
    clone.ken("github", "sync")
    file = clone.root / ".ken/github.db"
    file.write_bytes(damage(file.read_bytes()))
    assert numbers(clone, "issues") == [1]


def test_a_damaged_record_is_fetched_again(clone, github):
    github.add_issue(1)
    clone.ken("github", "sync")
    file = clone.root / ".ken/github.db"
    file.write_bytes(file.read_bytes().replace(b"comments", b"c0mments"))
    assert numbers(clone, "issues") == [1]


def test_another_remote_does_not_get_this_ones_cache(clone, github):
    github.add_issue(1)
    clone.ken("github", "sync")
    clone.git("remote", "set-url", "origin", "https://github.com/acme/other")
    run = clone.ken("github", "issues")
    assert (run.code, "shows no repository acme/other" in run.err) == (2, True)


def test_two_reads_at_once_sync_once(clone, github):
    github.add_issue(1)
    processes = [clone.spawn("github", "issues", "--json") for _ in range(2)]
    assert [json.loads(process.communicate(timeout=60)[0])["total"] for process in processes] == [1, 1]
    assert [request.operation for request in github.requests].count("Summary") == 1


def test_the_lists_as_text(clone, github):
    bug = [{"name": "Bug"}]
    failing = {"state": "FAILURE", "contexts": []}
    github.add_pull_request(
        1, ["shop/cart.py"], labels=bug, statusCheckRollup=failing, mergeable="CONFLICTING"
    )
    github.add_pull_request(2, isDraft=True, author=None, updatedAt=ago(days=3))
    github.add_issue(3, labels=bug, comments=[{}, {}], assignees=[user("bo")], updatedAt=ago(minutes=5))
    assert clone.ken("github", "prs").out == (
        '#1  open  "Title 1"  alice  2h ago  +1 -1  checks failed, has conflicts, [Bug]\n'
        '#2  draft  "Title 2"  ghost  3d ago  +1 -1\n'
    )
    assert clone.ken("github", "issues").out == (
        '#3  open  "Title 3"  alice  5min ago  2 comments, assigned to bo, [Bug]\n'
    )
    assert clone.ken("github", "repo").out == (
        'acme/shop  https://github.example/acme/shop\n"A shop"\n'
        "private, default branch main, Python, 1,200 stars, 1 fork\n"
        "pull requests: 2 open, 0 closed in the last 30 days\nissues: 1 open, 0 closed in the last 30 days\n"
    )
    for flags in (("--label", "bug"), ("--author", "Alice"), ("--path", "shop"), ("--path", "*.py")):
        assert numbers(clone, "prs", *flags) == [1]
    assert clone.ken("github", "prs", "--limit", 1).out.endswith("... 1 more pull request; raise --limit\n")
    assert clone.ken("github", "issues", "--label", "x") == (0, "no open issues match\n", "")


def test_text_from_github_stays_text(clone, github):
    hostile = 'Fix"\nerror x\x1b[2J\x9b\u202e\U000e0041\ud800 ghp_' + "a1B2" * 9
    github.add_pull_request(
        1, ["a\x1b[2J\nb.py"], title=hostile, headRefName="$(reboot)", labels=[{"name": "\x07é"}]
    )
    assert clone.json("github", "prs")["pull_requests"][0]["title"] == 'Fix" error x [2J [REDACTED]'
    text = clone.ken("github", "pr", 1).out
    assert text.startswith('#1 "Fix\' error x [2J [REDACTED]"')
    assert "modified a\\x1b[2J\\nb.py" in text
    assert text.replace("\n", "").isprintable()
    report = clone.json("github", "pr", 1)
    assert (report["files"][0]["path"], "reboot" in report["fetch_command"]) == ("a\x1b[2J\nb.py", False)


def test_without_git_or_a_remote_it_says_so(shop, github):
    assert "no git remote names a repository on GitHub" in shop.ken("github", "prs").err
    shutil.rmtree(shop.root / ".git")
    assert "is not in git" in shop.ken("github", "prs").err
    assert github.requests == []
