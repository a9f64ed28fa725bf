"""Whatever happens, a hook exits with 0 and changes nothing, and the log has the cause."""

import json
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import platformdirs
import pytest
from filelock import FileLock

from codeken.agents.hooks import engine, log
from codeken.core.places import user_folder
from codeken.core.shell import commands_of
from codeken.surfaces import hook
from codeken.surfaces.hook import DEADLINE_SECONDS
from codeken.surfaces.hook.answering import answer_alone


def causes(shop):
    return [entry.cause for entry in log.recent(shop.root)]


def python(shop, code, **options):
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code], cwd=shop.root, stdin=subprocess.PIPE, **options
    )


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b"", "is empty"),
        (b'{"hook_event_name": ', "is not JSON"),
        (b"\xff\xfe\xfd", "is not JSON"),
        pytest.param(b"[" * 100_000, "is not JSON", id="deep"),
        (b"[1]", "not a JSON object"),
        (b'{"what": 1}', "no agent that ken knows"),
    ],
)
def test_a_bad_payload(shop, payload, cause):
    assert shop.ken("hook", "--no-such-flag", stdin=payload) == (0, "", "")
    (logged,) = causes(shop)
    assert cause in logged


def test_an_oversized_payload(shop):
    assert shop.ken("hook", stdin=b" " * (hook.LARGEST_PAYLOAD + 1)) == (0, "", "")
    assert causes(shop) == ["the payload is over 33,554,432 bytes"]


def test_a_path_outside_the_repository_is_passed_over(agent, shop, long_file, tmp_path):
    outside = tmp_path / "steps.py"
    outside.write_text(shop.read(long_file))
    (shop.root / "link.py").symlink_to(outside)
    assert agent.read(outside) == agent.read("link.py") == agent.read("../steps.py") == ""
    assert [("is outside" in entry.cause, entry.is_fault) for entry in log.recent(shop.root)] == [
        (True, False)
    ] * 3


def test_a_folder_that_is_no_project_is_not_indexed(agent, folder):
    assert agent.send("SessionStart", cwd=str(folder.root)) == {}
    assert list(folder.root.iterdir()) == []


def test_an_input_that_is_left_open_is_answered_if_it_is_whole(agent, shop):
    code = "from codeken.surfaces import hook; hook._INPUT_SECONDS = 0.5; hook.run()"
    for payload, is_answered in ((json.dumps(agent.payload("SessionStart")), True), ('{"a": {}', False)):
        with python(shop, code, stdout=subprocess.PIPE) as process:
            process.stdin.write(payload.encode())
            process.stdin.flush()
            assert (b"## map" in process.stdout.read(), process.wait()) == (is_answered, 0)
    assert causes(shop) == ["the input was left open without a whole payload"]


def test_a_locked_database_ends_at_the_deadline_and_the_finding_is_told_later(agent, shop, eventually):
    shop.remove("shop/cart.py")
    payload = agent.payload("PostToolUse", tool_name="Bash", tool_input={"command": "make"})
    code = "from codeken.surfaces import hook; hook.DEADLINE_SECONDS = 1.5; hook.run()"
    with closing(sqlite3.connect(shop.root / ".ken/graph.db")) as connection:
        connection.execute("BEGIN IMMEDIATE")
        with python(shop, code, stdout=subprocess.PIPE) as process:
            assert (process.communicate(json.dumps(payload).encode())[0], process.returncode) == (b"", 0)
    assert causes(shop) == ["there was no answer within 1.5 s"]
    eventually(lambda: not (shop.root / ".ken/indexing").exists())
    assert "shop/orders.py:1" in agent.shell("make")["additionalContext"]


def test_a_hook_does_not_wait_long_for_another_writer(agent, shop, monkeypatch):
    monkeypatch.setattr(engine, "_PATIENCE_SECONDS", 0.05)
    with FileLock(shop.root / ".ken/lock"):
        assert agent.edit("shop/cart.py", "self, tax", "self") == []
    assert "still writing the graph" in causes(shop)[0]
    assert "shop/orders.py:5" in agent.shell("make")["additionalContext"]


def test_a_finding_that_came_too_late_outlives_commits(agent, shop, monkeypatch):
    monkeypatch.setattr(engine, "_PATIENCE_SECONDS", 0.05)
    with FileLock(shop.root / ".ken/lock"):
        assert agent.edit("shop/cart.py", "self, tax", "self") == []
        shop.commit()
        assert agent.shell("git commit -am Tip") == {}
    shop.commit()
    assert "shop/orders.py:5" in agent.shell("make")["additionalContext"]
    assert agent.shell("make") == {}


def test_a_crash_is_logged_without_its_secrets(agent, shop, monkeypatch):
    def crash(*arguments):
        raise ValueError("token ghp_" + "a1" * 18)

    monkeypatch.delenv("KEN_DEBUG")
    monkeypatch.setattr(engine, "reply_to", crash)
    assert agent.start() == ""
    assert causes(shop) == ["ValueError: token [REDACTED]"]


def test_a_broken_config_or_ledger(agent, shop):
    shop.write(".ken/ledger.db", "not a database" * 100)
    assert "## map" in agent.start()
    shop.write("ken.toml", "[hooks")
    assert agent.start() == ""
    assert "not valid TOML" in causes(shop)[0]


def test_an_event_that_needs_no_graph_imports_nothing_slow(agent, shop):
    code = "import sys; from codeken.surfaces.cli import main; main(['hook']); print(*sys.modules)"
    payload = agent.payload("PreToolUse", tool_name="Read", tool_input={"file_path": "shop/cart.py"})
    with python(shop, code, stdout=subprocess.PIPE) as process:
        modules = process.communicate(json.dumps(payload).encode())[0].decode().split()
    assert "codeken.agents.hooks.triage" in modules
    assert {"typing", "pathlib", "msgspec", "sqlite3", "socket", "subprocess"}.isdisjoint(modules)


@pytest.mark.parametrize("config_home", ["", "/etc/settings", "relative"])
def test_the_users_folder_is_where_platformdirs_has_it(monkeypatch, config_home):
    monkeypatch.delenv("KEN_HOME")
    monkeypatch.setenv("XDG_CONFIG_HOME", config_home)
    assert user_folder() == platformdirs.user_config_dir("ken", appauthor=False)


def test_words_of_a_command_line_are_those_that_the_shell_sees():
    chance = random.Random(6)
    pieces = [
        "a",
        "b c",
        "'x | y'",
        '"q \\" \\z"',
        "\\ ",
        "\\'",
        "''",
        " ",
        "\\\n",
        "-e",
        "k=v",
        '"a\'b"',
        "a#b",
    ]
    lines = ["printf '[%s]' . " + "".join(chance.choices(pieces, k=6)) for _ in range(300)]
    script = "\necho\n".join(f"{line} ." for line in lines)
    seen = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout.split("\n")
    parsed = [commands_of(f"{line} .")[0].words[2:] for line in lines]
    assert ["".join(f"[{word}]" for word in words) for words in parsed] == seen


def test_time_spent_waiting_for_a_resident_counts_so_a_late_finding_is_not_taken_for_told(agent, shop):
    shop.remove("shop/cart.py")
    payload = agent.payload("PostToolUse", tool_name="Bash", tool_input={"command": "make"})
    started = time.monotonic() - DEADLINE_SECONDS
    assert answer_alone(json.dumps(payload).encode(), str(shop.root), started) == ""
    assert "shop/orders.py:1" in agent.shell("make")["additionalContext"]
