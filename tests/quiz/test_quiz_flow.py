"""Taking a check with the commands."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from codeken.core.config.quiz import Quiz
from codeken.operations import Surface
from codeken.operations._table import all_operations
from codeken.quiz import policy
from codeken.quiz.records import Target

BOUNDARY = ("count > limit", "count >= limit or count < 1")


def state(clone, *flags):
    return clone.json("quiz", *flags)["check"]["state"]


def test_a_wrong_answer_teaches_and_asks_anew_and_a_right_one_passes(clone, person):
    person.change(*BOUNDARY)
    opened = clone.ken("quiz", "--json")
    (first,) = json.loads(opened.out)["questions"]
    assert (opened.code, set(first)) == (
        1,
        {"id", "prompt", "options", "path", "line", "author", "cited", "way"},
    )

    learnt = clone.json("quiz", "explain")
    assert (learnt["verdict"], learnt["next"]) == ("explained", first)
    idea = person.check().ideas[0].kind
    wrong = clone.json("quiz", "answer", person.wrong())
    assert (wrong["verdict"], wrong["check"]["state"], person.check().ideas[0].kind) == (
        "wrong",
        "pending",
        idea,
    )
    assert "old condition" in wrong["explanation"]
    assert person.question().options[person.question().key].text not in wrong["explanation"]
    assert clone.ken("quiz", "answer", "a", "--question", first["id"]).code == 1
    assert clone.ken("quiz", "answer", "z").code == 2

    right = clone.json("quiz", "answer", person.right().upper())
    assert (right["verdict"], right["check"]["state"], right["next"]) == ("right", "passed", None)
    assert clone.ken("quiz").code == 0
    assert clone.json("quiz", "pending")["checks"] == []


def test_no_number_of_wrong_answers_passes(clone, person):
    person.change(*BOUNDARY)
    state(clone)
    assert {clone.json("quiz", "answer", person.wrong())["check"]["state"] for _ in range(12)} == {"pending"}


def test_the_terminal_shows_the_diff_and_keeps_progress_at_a_pause(clone, person):
    person.change(*BOUNDARY)
    paused = clone.ken("quiz", stdin="?\nwhat\n")
    for part in (
        "+    if count >= limit or count < 1:",
        "  a) ",
        "The condition was",
        "answer with a letter",
        "progress is kept",
    ):
        assert part in paused.out
    done = clone.ken("quiz", stdin=person.right() + "\n")
    assert (paused.code, done.code, "Right." in done.out, "push to origin/main: passed" in done.out) == (
        1,
        0,
        True,
        True,
    )


def test_a_disputed_question_is_replaced_until_none_is_left_and_each_is_logged(clone, person):
    person.change(*BOUNDARY)
    prompts = [clone.json("quiz")["questions"][0]["prompt"]]
    while following := (told := clone.json("quiz", "dispute", "that cannot happen"))["next"]:
        prompts.append(following["prompt"])
    assert len(set(prompts)) == len(prompts) > 1
    assert (told["verdict"], told["check"]["reason"]) == ("unsound", "no sound question is left")
    assert [entry["event"] for entry in clone.json("quiz", "status")["log"]].count("disputed") == len(prompts)


@pytest.mark.parametrize("voiding", ["code", "base", "policy", "exclusions", "time"])
def test_a_pass_is_bound(clone, person, monkeypatch, voiding):
    first = person.change("grams / 1000", "grams / 1024")
    person.change(*BOUNDARY)
    state(clone)
    clone.json("quiz", "answer", person.right())
    clone.git("commit", "--quiet", "--amend", "--message", "Other words")
    assert state(clone) == "passed"
    if voiding == "code":
        person.change("count < 1", "count < 2")
    elif voiding == "base":
        clone.git("push", "--quiet", "origin", f"{first}:main")
    elif voiding == "time":
        later = time.time() + policy.PASS_SECONDS + 1
        monkeypatch.setattr(time, "time", lambda: later)
    else:
        clone.ken(
            "config",
            "set",
            *{"policy": ("quiz.level", "thorough"), "exclusions": ("quiz.exclude", "x/")}[voiding],
        )
    assert state(clone) == "pending"


def test_a_change_with_nothing_to_ask_passes_and_says_why(clone, person):
    assert "nothing changes" in clone.ken("quiz").out
    clone.write({"uv.lock": "x", ".env": "KEY=1"}).commit()
    assert "only ignored files change" in clone.ken("quiz").out
    person.change("    if count > limit:", "    # Too many.\n    if count > limit:")
    person.change("def weight(item):", "def weight(item: object) -> float:")
    assert "no sound question" in clone.ken("quiz").out


def test_evidence_comes_from_git_and_never_from_an_excluded_file(clone, person):
    clone.ken("config", "set", "quiz.exclude", "private/")
    clone.write("ken.toml", '[quiz]\nexclude = ["docs/"]\n')
    clone.write(
        "private/deal.py",
        "from stock import reserve\n\ndef canary_one(item):\n    x = 1\n    reserve(item, 1)\n",
    ).commit()
    clone.git("push", "--quiet")
    clone.write(
        {"private/deal.py": clone.read("private/deal.py") + "# canary_two\n" * 500, ".env": "canary_three"}
    )
    person.change("item.count -= count", 'item.count -= count\n    item.token = "ghp_' + "c4" * 18 + '"')
    clone.write("orders.py", clone.read("orders.py").replace("place", "canary_four"))
    assert clone.json("quiz")["check"]["tier"] == "small"
    with closing(sqlite3.connect(clone.root / ".git/ken/state.db")) as connection:
        stored = "\n".join(connection.iterdump())
    assert "`place`" in stored
    assert [word for word in ("canary", "private/", "c4c4") if word in stored] == []
    clone.write("ken.toml", '[quiz]\nexclude = ["!private/"]\n')
    assert "no pattern may start with `!`" in clone.ken("quiz").err


def test_a_staged_change_and_its_pass_counts_for_the_push(clone, person):
    clone.write("stock.py", clone.read("stock.py").replace(*BOUNDARY))
    assert state(clone, "--staged") == "passed"
    clone.git("add", "stock.py")
    assert state(clone, "--staged") == "pending"
    clone.json("quiz", "answer", person.right())
    clone.commit()
    assert state(clone) == "passed"


def test_a_first_push_and_a_force_push(clone, person):
    person.change(*BOUNDARY)
    assert state(clone, "--branch", "master") == "pending"
    assert person.check().span.before == clone.git("rev-parse", "HEAD^^{tree}")
    clone.git("push", "--quiet")
    clone.git("reset", "--quiet", "--hard", "HEAD^")
    person.change("grams / 1000", "grams / 1024")
    assert "`weight`" in clone.json("quiz")["questions"][0]["prompt"]
    clone.git("remote", "add", "new", "elsewhere")
    state(clone, "--remote", "new")
    assert person.check().span.before == clone.git("hash-object", "-t", "tree", "/dev/null")
    assert clone.ken("quiz", "--remote", "nowhere").code == 2


def test_skips_and_snoozes_are_logged(clone, person):
    person.change(*BOUNDARY)
    assert "skipped (hotfix)" in clone.ken("quiz", "skip", "--reason", "hotfix").out
    assert state(clone) == "skipped"
    assert (
        clone.json("quiz", "snooze", "30m")["until"]
        == clone.json("quiz", "status")["snoozed_until"]
        is not None
    )
    assert clone.json("quiz", "snooze", "off")["until"] is None
    status = clone.json("quiz", "status")
    assert (status["snoozed_until"], [entry["event"] for entry in status["log"]]) == (
        None,
        ["snoozed", "snoozed", "skipped"],
    )
    assert clone.ken("quiz", "snooze", "2w").code == clone.ken("quiz", "snooze", "soon").code == 2


def test_init_adds_the_defaults_once_and_keeps_the_rest(clone):
    clone.write("ken.toml", b"# Ours\r\njobs = 1").ken("trust")
    assert [clone.json("quiz", "init")["is_written"] for _ in range(2)] == [True, False]
    assert (clone.root / "ken.toml").read_bytes().startswith(b"# Ours\r\njobs = 1\r\n\r\n[quiz]\r\n")
    assert clone.ken("trust", "--status").code == 0
    settings = {one["key"]: (one["value"], one["source"]) for one in clone.json("config")["settings"]}
    assert settings["quiz.branches"] == (["main", "master"], "ken.toml")


def test_an_agent_is_offered_the_status_alone():
    assert [one.name for one in all_operations(Surface.MCP) if one.name.startswith("quiz")] == [
        "quiz_progress"
    ]


@pytest.mark.parametrize(
    ("paths", "lines", "users", "tier"),
    [
        (["a", "b", "src/authors.py"], 80, 19, "small"),
        (["a"], 81, 0, "medium"),
        (list("abcd"), 1, 0, "medium"),
        (list("abcdefghijk"), 399, 0, "medium"),
        (list("abcdefghijkl"), 1, 0, "large"),
        (["a"], 400, 0, "large"),
        (["a"], 1, 20, "large"),
        *[
            ([path], 1, 0, "large")
            for path in ("web/AuthGuard.tsx", "app/migrations/1.py", "infra/main.tf", "user_permissions.go")
        ],
    ],
)
def test_tiers(paths, lines, users, tier):
    assert policy.tier_of(Quiz(), paths, lines, users) == tier


def test_what_is_guarded():
    settings = Quiz(branches=("main", "release/*"), remotes=("origin",))
    targets = [
        ("pre-push", "release/1", "origin"),
        ("pre-push", "topic", "origin"),
        ("pre-push", "main", "fork"),
        ("pre-commit", "main"),
    ]
    assert [policy.guards(settings, Target(*target)) for target in targets] == [True, False, False, False]
    assert not policy.guards(Quiz(enabled=False), Target("pre-push", "main", "origin"))


def test_the_log_has_a_dispute_before_its_pass_and_no_skip_of_nothing(clone, person):
    assert "skipped" not in clone.ken("quiz", "skip").out
    clone.write("more.py", "def f(n):\n    if n > 3:\n        go()\n").commit()
    clone.json("quiz")
    clone.ken("quiz", "dispute", "it cannot be")
    assert [entry["event"] for entry in clone.json("quiz", "status")["log"]] == ["passed", "disputed"]
