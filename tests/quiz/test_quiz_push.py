"""Real pushes and commits, held up by the installed hooks."""

import json
import random
import subprocess
import sys

import pytest

from codeken.core.config import load_config
from codeken.core.errors import KenError
from codeken.quiz import policy, preparing, waits
from codeken.quiz.hooks import triage
from codeken.quiz.hooks.clearance import reason_to_go_on
from codeken.quiz.records import Target
from codeken.surfaces.quiz import board

EDIT = ("count > limit", "count >= limit")


def is_pushed(repo, branch="main"):
    return repo.git("rev-parse", "HEAD") in repo.git("ls-remote", "origin", branch)


def hook(repo, *updates):
    """What the pre-push hook prints, and the modules that it loads."""
    lines = "".join(f"HEAD@{{1 day ago}} {new} {ref} {old}\n" for ref, new, old in updates)
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "codeken",
        "quiz",
        "hook",
        "pre-push",
        "",
        "origin",
        "x",
    ]
    done = subprocess.run(command, cwd=repo.root, input=lines, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_a_push_waits_teaches_after_a_wrong_answer_in_a_terminal_and_goes_through(person, clone, start):
    person.change(*EDIT)
    push = start("push")
    address = push.address
    assert [one["address"] for one in clone.json("quiz", "pending")["checks"]] == [address]
    question = person.question()
    wrong = clone.ken("quiz", stdin=person.wrong())
    assert wrong.code == 1 and "Not quite." in wrong.out
    assert push.is_waiting and not is_pushed(clone)
    assert clone.ken("quiz", stdin=person.right()).code == 0
    assert push.went_through() and is_pushed(clone)
    assert "Start no second push" in push.printed and "Never answer" in push.printed
    assert question.prompt not in push.printed and "limit" not in push.printed
    assert waits.current(clone.root) == []


def test_the_page_admits_only_its_own_address_and_sends_no_key(person, clone, start):
    person.change(*EDIT)
    push = start("push")
    (asked,) = push.overview()["refs"][0]["questions"]
    move = {"action": "answer", "question": asked["id"], "text": person.right()}
    before = person.check()
    for sent in (None, move):
        name = "move" if sent else "overview"
        assert push.request(name, sent, path=f"/{name}")[0] == 403
        assert push.request(name, sent, path=f"/wrong/{name}")[0] == 403
        assert push.request(name, sent, Host="example.com")[0] == 403
        assert push.request(name, sent, Origin="http://example.com")[0] == 403
        assert push.request(name, sent, Origin="null")[0] == 403
    assert push.request(f"move?action=answer&question={asked['id']}&text={person.right()}")[0] == 404
    assert push.request("../server.py")[0] == push.request("server.py")[0] == 404
    assert push.request("move", move, **{"Content-Type": "text/plain"})[0] == 400
    assert push.request("move", "[")[0] == push.request("move", {"action": "pass"})[0] == 400
    assert push.request("move", "{}", **{"Content-Length": "2000000"})[0] == 413
    assert push.request("move", move | {"text": "z"})[0] == 409
    assert "default-src 'none'" in push.request("")[1]["Content-Security-Policy"]
    sent = "".join(push.request(name)[2] for name in ("", "overview", f"source/{asked['id']}"))
    assert "count >= limit" in sent and '"key"' not in sent
    assert not any(option.why in sent for option in person.question().options)
    assert person.check() == before
    assert json.loads(push.request("move", move)[2])["overview"]["outcome"] == "cleared"
    assert push.went_through()


def test_two_pushes_at_once_and_each_of_their_refs_have_their_own_checks(person, clone, start):
    clone.git("push", "--no-verify", "origin", "main:master")
    older = person.change(*EDIT)
    person.change("found > 0", "found > 1")
    both = start("push", "origin", "HEAD:main", f"{older}:refs/heads/master", "HEAD:refs/heads/topic")
    refs = both.until(
        lambda: (refs := both.overview()["refs"]) and all(ref["check"] for ref in refs) and refs
    )
    assert [ref["target"] for ref in refs] == ["origin/main", "origin/master"]
    second = start("push", "--dry-run", "origin", f"{older}:refs/heads/main")
    assert second.overview()["refs"][0]["questions"] == refs[1]["questions"] != refs[0]["questions"]
    assert len(clone.json("quiz", "pending")["checks"]) == 2
    second.request("move", {"action": "pause"})
    assert not second.went_through() and "Progress is kept" in second.printed
    assert both.is_waiting
    clone.ken("quiz", "skip")
    assert both.overview()["outcome"] == "cleared"
    assert both.went_through() and is_pushed(clone) and both.printed.count("skipped") == 2


def test_with_ci_set_a_push_is_refused_and_a_pass_then_needs_nothing_heavy(person, clone, start, monkeypatch):
    old, new = clone.git("rev-parse", "HEAD"), person.change(*EDIT)
    monkeypatch.setenv("CI", "true")
    push = start("push")
    assert not push.went_through() and "stays pending" in push.printed and "http" not in push.printed
    assert person.check().state == "pending"
    clone.ken("quiz", "answer", person.right())
    printed = hook(clone, ("refs/heads/main", new, old), ("refs/heads/master", new, "0" * 40))
    assert "a pass" in printed and "msgspec" not in printed
    clone.write("ken.toml", '[quiz]\nlevel = "thorough"\n')
    assert not reason_to_go_on(str(clone.root), "origin", triage.Update("main", new, old))
    clone.ken("quiz", "snooze", "1h")
    assert reason_to_go_on(str(clone.root), "origin", triage.Update("main", new, old))
    clone.ken("quiz", "snooze", "off")
    clone.remove("ken.toml")
    assert reason_to_go_on(str(clone.root), "origin", triage.Update("main", new, old))
    tomorrow = person.check().settled + policy.PASS_SECONDS + 1
    monkeypatch.setattr("time.time", lambda: tomorrow)
    assert not reason_to_go_on(str(clone.root), "origin", triage.Update("main", new, old))


def test_a_pass_for_one_remote_does_not_cover_a_first_push_to_another(person, clone, tmp_path):
    update = triage.Update("main", person.change(*EDIT), None)
    clone.git("remote", "add", "empty", tmp_path / "empty.git")
    clone.ken("quiz", "skip")
    assert not reason_to_go_on(str(clone.root), "empty", update)
    clone.ken("quiz", "skip", "--remote", "empty")
    assert reason_to_go_on(str(clone.root), "empty", update)


def test_a_lock_file_does_not_carry_other_changes_through(clone):
    for path in ("a.lock b.py", "vendor", "my vendor/a.py"):
        old, new = clone.git("rev-parse", "HEAD"), clone.write({"poetry.lock": path, path: "x"}).commit()
        assert not reason_to_go_on(str(clone.root), "origin", triage.Update("main", new, old))


def test_tags_deletions_and_unguarded_branches_pass_without_the_config(person, clone):
    new, none = person.change(*EDIT), "0" * 40
    clone.write("ken.toml", '[quiz]\nbranches = ["release/*", "main"]\n')
    printed = hook(
        clone, ("refs/tags/main", new, none), ("refs/heads/main", none, new), ("refs/heads/a", new, none)
    )
    assert "ken:" not in printed and "msgspec" not in printed


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"web/yarn.lock": "x", "vendor/a b.py": "x"}, "since only ignored files change"),
        ({"poetry.lock": "x", ".env": "A=1"}, "only ignored files change"),
        ({"logo.png": b"\0" * 99, "data.txt": "line\n" * 50_000}, "no sound question"),
    ],
)
def test_a_push_with_nothing_to_ask_goes_through_and_says_so(clone, start, files, said):
    clone.write(files).commit()
    push = start("push")
    assert push.went_through() and said in push.printed and "http" not in push.printed


def test_missing_history_and_a_broken_config_each_give_the_next_step(person, clone, start, tmp_path):
    remote = ("--git-dir", tmp_path / "remote.git")
    theirs = clone.git(*remote, "commit-tree", "-p", "main", "-m", "Theirs", "main^{tree}")
    clone.git(*remote, "update-ref", "refs/heads/main", theirs)
    person.change(*EDIT)
    push = start("push", "--force")
    assert not push.went_through() and "run `git fetch`" in push.printed
    clone.write("ken.toml", "[quiz\n")
    push = start("push", "--force")
    assert not push.went_through() and "not valid TOML" in push.printed and "--no-verify" in push.printed


def test_a_commit_of_unstaged_files_waits_where_the_policy_says_so(person, clone, start):
    clone.write("ken.toml", '[quiz]\nevents = ["pre-commit"]\n')
    clone.write("stock.py", clone.read("stock.py").replace(*EDIT).encode())
    commit = start("commit", "--all", "--message", "Edit")
    assert commit.overview()["command"] == "commit"
    assert clone.ken("quiz", stdin=person.right()).code == 0
    assert commit.overview()["outcome"] == "cleared"
    assert commit.went_through() and clone.git("log", "-1", "--format=%s") == "Edit"


def test_the_wait_ends_when_its_time_is_up_and_the_check_stays(person, clone, monkeypatch):
    old, new = clone.git("rev-parse", "HEAD"), person.change(*EDIT)
    clone.json("quiz")
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setattr(board.Board, "seconds_waited", 25 * 60 + 1)
    run = clone.ken("quiz", "hook", "pre-push", "", "origin", stdin=f"a {new} refs/heads/main {old}\n")
    assert run.code == triage.STOPPED and "25 minutes have passed" in run.err
    assert (person.check().state, person.check().attempts) == ("pending", [])


def test_a_first_push_opens_the_page_on_a_desktop_and_ends_with_git(
    person, clone, start, tmp_path, monkeypatch
):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    clone.git("init", "--bare", tmp_path / "empty.git")
    push = start("push", tmp_path / "empty.git", "main")
    assert push.until(lambda: opened.exists() and opened.read_text()) == push.address
    push.process.kill()
    push.process.wait()
    push.until(lambda: "git has ended" in push.printed and not waits.current(clone.root))
    assert person.check().state == "pending"


def test_after_a_commit_questions_are_prepared_only_for_one_who_has_set_the_quiz_up(clone, monkeypatch):
    started = []
    monkeypatch.setattr(preparing, "start", started.append)
    clone.ken("quiz", "init")
    assert clone.ken("quiz", "hook", "post-commit").code == 0 and started == []
    clone.ken("config", "set", "quiz.level", "thorough")
    assert clone.ken("quiz", "hook", "post-commit").code == 0 and started == [clone.root]


def test_the_quick_look_at_the_policy_never_lets_a_guarded_push_by(repo, home):
    spellings = {
        "enabled": ["true", "false", '"on"', '"off"', "0"],
        "events": ['["pre-push"]', '"pre-push"', '["PRE_PUSH"]', '["pre-commit"]', "[]"],
        "branches": ['["main"]', '"a"', '[" a "]', '["refs/heads/a"]', '["*"]', "[]", "[1]"],
        "remotes": ["[]", '["origin"]', '"up"', '[""]', '["u*"]'],
    }
    chance, spared = random.Random(8), 0
    (home / "ken").mkdir()
    for _ in range(200):
        for file in (home / "ken" / "config.toml", repo.root / "ken.toml"):
            start, form = chance.choice(
                [("[quiz]\n", "{}"), ("[quiz]\n", "{}"), ("", "quiz.{}"), ("", '"quiz.{}"')]
            )
            keys = chance.sample(sorted(spellings), chance.randrange(3))
            text = start + "".join(f"{form.format(key)} = {chance.choice(spellings[key])}\n" for key in keys)
            file.write_bytes(text.encode(chance.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"])))
        target = Target("pre-push", chance.choice(["main", "a"]), chance.choice(["origin", "up"]))
        if not triage.may_guard(str(repo.root), target.event, target.remote, target.branch):
            try:
                assert not policy.guards(load_config(repo.root).quiz, target)
            except KenError:
                continue
            spared += 1
    assert spared > 10


def test_a_push_that_also_deletes_a_branch_is_still_checked(person, clone, start, monkeypatch):
    clone.git("push", "--no-verify", "origin", "main:gone")
    person.change(*EDIT)
    monkeypatch.setenv("CI", "true")
    push = start("push", "origin", ":gone", "main")
    assert not push.went_through() and "stays pending" in push.printed
    assert start("push", "origin", ":gone").went_through()
