import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import codeken
from codeken.audit import activity
from codeken.audit.selection import Selection
from codeken.core.tokens import estimate
from codeken.operations import Session, Surface
from codeken.store import journal
from codeken.store.state import migrations
from codeken.surfaces.resident import wire
from codeken.surfaces.resident.server import Resident


def traced(repo, *fields, flags=()):
    return [tuple(call[field] for field in fields) for call in repo.json("usage", "--trace", *flags)["trace"]]


def gained(repo, *flags):
    return {command.pop("name"): command for command in repo.json("gain", *flags)["commands"]}


def test_every_surface_records_its_calls_once(shop, hook, mcp):
    out = shop.ken("find", "Cart").out
    with codeken.open(shop.root) as ken:
        ken.find("Cart")
    mcp("more", operation="callers", ref="total")
    with closing(Session(shop.root, Surface.CLI)) as session:
        Resident(session)._serve(b"\0".join([wire.COMMAND, bytes(shop.root), b"find", b"Cart"]), lambda: None)
    hook("SessionStart", source="startup")
    hook("PostToolUse", tool_name="Bash", tool_input={"command": "ls"}, tool_response={"stdout": ""})
    shop.ken("cost")
    assert traced(shop, "surface", "tool", "arguments") == [
        ("cli", "find", "query=Cart"),
        ("python", "find", "query=Cart"),
        ("mcp", "callers", "ref=total"),
        ("resident", "find", "query=Cart"),
        ("hook", "hook start", "claude"),
    ]
    assert traced(shop, "tokens", flags=["--surface", "resident"]) == [(estimate(out),)]


def test_errors_are_apart_from_negative_answers_and_patterns_are_found(shop):
    for words in ("find Cart", "show Cart", "find Cart", "show Cart", "show Nothing", "find Cart --limit 0"):
        shop.ken(*words.split())
    usage = shop.json("usage")
    assert [(tool["name"], tool["calls"], tool["errors"], tool["negatives"]) for tool in usage["tools"]] == [
        ("find", 3, 1, 0),
        ("show", 3, 0, 1),
    ]
    assert usage["successions"][0] == {"first": "find", "then": "show", "count": 2}
    assert {(one["arguments"], one["repeats"]) for one in usage["repeats"]} == {
        ("query=Cart", 1),
        ("refs=Cart", 1),
    }
    assert traced(shop, "arguments", flags=["--errors"]) == [("query=Cart limit=0",)]
    assert traced(shop, "outcome", flags=["--tool", "show", "--limit", "1"]) == [("negative",)]
    assert "errors\n  1x find: --limit" in shop.ken("usage").out


def test_calls_add_up_by_conversation_and_by_day_and_expire(repo, monkeypatch):
    now = time.time()
    for days, conversation, ms in (
        (100, "old", 1),
        (3, "a", 1),
        (3, "a", 9),
        (3, "a", 2),
        (0, "b", 5),
        (0, "", 5),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda days=days: now - days * 86_400)
            journal.record_call(
                "mcp", "find", str(repo.root), seconds=ms / 1000, tokens=1, conversation=conversation
            )
            activity.entries(Selection(None))
    sessions = repo.json("usage", "--by", "session")["sessions"]
    assert sorted((one["name"], one["calls"], one["median_ms"], one["p95_ms"]) for one in sessions) == [
        ("", 1, 5, 5),
        ("a", 3, 2, 9),
        ("b", 1, 5, 5),
    ]
    assert repo.json("usage", "--sessions")["sessions"] == sessions
    assert repo.json("usage", "--daily") == repo.json("usage", "--by", "day")
    assert [day["calls"] for day in repo.json("usage", "--daily")["days"]] == [2, 3]
    assert repo.json("usage", "--since", "1d")["totals"]["calls"] == 2
    assert repo.json("usage", "--session", "a")["totals"]["calls"] == 3
    with closing(sqlite3.connect(Path(journal.folder()).with_name("state.db"))) as connection:
        assert connection.execute("SELECT count(*) FROM activity").fetchone() == (5,)


def test_no_source_text_and_no_stored_value_is_recorded(shop, home):
    shop.ken("context", "-", stdin="def total(self):\n    return pasted_source")
    shop.ken("config", "set", "jobs", "private_value")
    shop.ken("show", "Cart")
    assert traced(shop, "arguments")[0][0].startswith("text=<41 characters #")
    stored = b"".join(file.read_bytes() for file in (home / "ken").rglob("*") if file.is_file())
    assert b"refs=Cart" in stored
    assert not any(text in stored for text in (b"pasted_source", b"private_value", b"about to buy"))


def test_with_recording_off_nothing_is_written(shop, home, talk, monkeypatch):
    monkeypatch.setenv("KEN_USAGE", "0")
    talk.reply()
    for words in ("show Cart --session a", "usage", "gain", "cost", "usage --clear"):
        assert shop.ken(*words.split()).code == 0
    assert not (home / "ken").exists()


def test_clearing_spares_other_projects_and_is_the_users_alone(repo, home, mcp):
    for root, name in ((repo.root, "to be erased"), (home / "other", "kept")):
        journal.record_call("cli", name, str(root), seconds=0, tokens=0)
    assert 'no argument "clear"' in mcp("usage", clear=True)
    assert repo.ken("usage", "--clear").out.startswith("cleared 1 record in ")
    journal.record_call("cli", "later", str(repo.root), seconds=0, tokens=0)
    assert traced(repo, "tool", flags=["--all-projects"]) == [("kept",), ("later",)]
    assert not any(b"erased" in file.read_bytes() for file in (home / "ken").rglob("*") if file.is_file())


def test_each_record_is_folded_in_once_while_others_write_and_read(repo):
    def work(number):
        journal.record_call("cli", str(number), "", seconds=0, tokens=0)
        if number % 10 == 0:
            activity.entries(Selection(None))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(80)))
    with next(Path(journal.folder()).iterdir()).open("a") as file:
        file.write('{"time": torn\n{"time": 1')
    assert sorted(int(entry.name) for entry in activity.entries(Selection(None))) == list(range(80))


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_state_keeps_its_memory_and_takes_records(repo, home, monkeypatch, version):
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "MIGRATIONS", migrations.MIGRATIONS[:version])
        assert repo.ken("memory", "add", "Prefers tabs", "--kind", "preference", "--scope", "user").code == 0
    assert traced(repo, "tool") == [("memory add",)]
    assert "Prefers tabs" in repo.ken("memory", "list").out


def test_gain_is_net_of_refetches_and_counts_runs_that_saved_nothing(repo, home):
    root = str(repo.root)
    journal.record_removal(journal.FILTER, "pytest", root, before=5000, after=200)
    journal.record_removal(journal.FILTER, "pytest", root, before=100, after=100)
    journal.record_removal(journal.FILTER, "make", root, before=900, after=300)
    journal.record_refetch(journal.FILTER, "make", root, tokens=900)
    journal.record_removal(journal.FILTER, "make", str(home / "other"), before=50, after=10)
    out = repo.ken("gain").out
    assert out.startswith("~4,500 of ~6,000 tokens removed (75%) in 3 runs, after ~900 were fetched again\n")
    assert (
        "filter: pytest  2  1  ~5,100  ~300  ~0  ~4,800\nfilter: make  1  0  ~900  ~300  ~900  -~300\n" in out
    )
    projects = repo.json("gain", "--all-projects")["projects"]
    assert [(one["name"], one["net"]) for one in projects] == [(root, 4500), (str(home / "other"), 40)]


@pytest.mark.parametrize("words", ["show step_3", "read shop/steps.py --lines 1-40", "context step_3"])
def test_the_ledger_is_credited_with_what_it_withheld_and_charged_for_a_resend(shop, long_file, words):
    asked = [*words.split(), "--session", "a"]
    first, second = (estimate(shop.ken(*asked).out) for _ in range(2))
    (found,) = gained(shop).values()
    assert (found["runs"], found["idle_runs"], found["refetched"]) == (2, 1, 0)
    assert found["net"] == pytest.approx(first - second, rel=0.15)
    shop.ken(*asked, "--fresh")
    (found,) = gained(shop).values()
    assert found["net"] <= 0


def test_an_outline_is_charged_for_what_the_agent_then_read(shop, long_file, hook, talk):
    shop.ken("index")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(long_file)}}
    talk.call("Read", {"file_path": str(long_file), "limit": 9}, "before the outline" * 99)
    outline, size = estimate(hook("PreToolUse", **read)), long_file.stat().st_size // 4
    assert gained(shop)["outline: file read"]["net"] == size - outline
    talk.time = time.time()
    talk.call("Read", {"file_path": str(long_file), "offset": 5, "limit": 9}, "x" * 400)
    talk.shell("cd shop && nl -ba steps.py | sed -n 5,9p", "x" * 40)
    talk.shell("sed -n 1,5p shop/cart.py", "x" * 4000)
    assert gained(shop)["outline: file read"]["refetched"] == 110
    assert hook("PreToolUse", **read) == ""
    assert gained(shop)["outline: file read"]["net"] == -outline - 110
    assert "unchanged" in hook("PreToolUse", **read)
    assert 0 < gained(shop)["ledger: file read"]["net"] < size


def test_an_empty_report_says_what_it_looked_for(repo):
    assert repo.ken("usage").out.startswith("no calls to ken in ")
    assert repo.ken("usage", "--tool", "find").out.startswith("no such calls in ")
    assert " in the last 30d;" in repo.ken("gain").out
    assert " since 2025-03-01;" in repo.ken("gain", "--since", "2025-03-01").out
