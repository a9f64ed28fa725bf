"""Many processes around one repository: idle servers, bursts of hooks, and work trees that come and go."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from threading import Event

from confinement import on_linux
from load import Server
from sizes import sized

from codeken.agents.hooks import background
from codeken.quiz import preparing

pytestmark = on_linux


def edit_of(repo, path):
    edit = {"tool_name": "Edit", "tool_input": {"file_path": path}, "tool_response": {}}
    return json.dumps({"hook_event_name": "PostToolUse", "session_id": "one", "cwd": str(repo.root), **edit})


def test_the_log_stays_small_through_reindexes_while_a_server_idles(repo, chain):
    chain.write("a")
    server, sizes = Server(repo), []
    try:
        assert "step1_0_a" in server.ask("callers", "step0_0_a")
        for _ in range(sized(12, 200)):
            assert repo.ken("index", "--force").code == 0
            sizes.append((repo.root / ".ken/graph.db-wal").stat().st_size)
        assert "step1_0_a" in server.ask("callers", "step0_0_a")
    finally:
        server.process.kill()
        server.process.communicate()
    assert max(sizes) < 4 * (repo.root / ".ken/graph.db").stat().st_size


def test_a_burst_of_hooks_makes_one_refresh_and_tells_a_finding_once(shop, monkeypatch):
    monkeypatch.delenv("KEN_DEBUG")
    epoch = shop.json("index")["epoch"]
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("self, tax", "self"))
    hooks = [shop.spawn("hook") for _ in range(5)]
    for hook in hooks:
        hook.stdin.write(edit_of(shop, "shop/cart.py").encode())
        hook.stdin.close()
    told = [hook.stdout.read().decode() for hook in hooks]
    assert [hook.wait() for hook in hooks] == [0] * 5
    # On a busy machine all may have given way, and then the next one tells.
    assert shop.json("index")["epoch"] == epoch + 1
    told.append(shop.ken("hook", stdin=edit_of(shop, "shop/cart.py")).out)
    assert "".join(told).count("shop/orders.py:5") == 1


def test_a_commit_in_a_new_work_tree_builds_nothing_and_it_can_be_removed_at_once(
    shop, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}")
    assert shop.ken("index").code == shop.ken("quiz", "install").code == 0
    tree = type(shop)(tmp_path / "tree")
    shop.git("worktree", "add", "--quiet", tree.root)
    tree.write("more.py", "def more(): ...\n").commit()
    assert not (tree.root / ".ken").exists()
    assert tree.ken("show", "more").code == 0
    shop.git("worktree", "remove", tree.root)
    assert not tree.root.exists()


def test_a_server_does_not_bring_back_a_work_tree_that_was_removed(shop, tmp_path):
    tree = type(shop)(tmp_path / "tree")
    shop.git("worktree", "add", "--quiet", tree.root)
    server = Server(tree)
    try:
        assert "checkout" in server.ask("callers", "Cart.total")
        tree.root.rename(tmp_path / "gone")
        answer = server.call("callers", "Cart.total")
        assert answer["isError"] and "internal error" not in answer["content"][0]["text"]
    finally:
        server.process.communicate()
    assert not tree.root.exists()


def test_no_program_that_a_server_starts_can_take_its_requests(shop, tmp_path, monkeypatch):
    seen = tmp_path / "inputs"
    shim = tmp_path / "bin/git"
    shim.parent.mkdir()
    shim.write_text(f'#!/bin/sh\nreadlink /proc/$$/fd/0 >> "{seen}"\nexec "{shutil.which("git")}" "$@"\n')
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", f"{shim.parent}:{os.environ['PATH']}")
    server = Server(shop)
    try:
        requests = os.readlink(f"/proc/self/fd/{server.process.stdin.fileno()}")
        assert "checkout" in server.ask("impact", "Cart.total")
    finally:
        server.process.communicate()
    assert seen.read_text() and requests not in seen.read_text().split()


def test_a_burst_of_conversations_starts_one_first_index(shop, monkeypatch):
    started = []
    monkeypatch.setattr(background, "start_and_leave", started.append)
    for number in range(5):
        start = {"hook_event_name": "SessionStart", "session_id": f"s{number}", "cwd": str(shop.root)}
        assert "in the background" in shop.ken("hook", stdin=json.dumps(start)).out
    assert len(started) == 1


def test_a_server_opens_no_browser(shop, tmp_path, monkeypatch):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\ntouch "{opened}"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    server = Server(shop)
    try:
        assert "checkout" in server.ask("impact", "Cart.total")
    finally:
        server.process.communicate()
    assert not opened.exists()


def test_a_burst_of_commits_leaves_one_job_at_work_and_one_waiting(tmp_path):
    has_begun, may_end = Event(), Event()

    def work():
        has_begun.set()
        may_end.wait(60)

    with ThreadPoolExecutor(6) as pool:
        first = pool.submit(preparing.as_the_one_job, tmp_path, work)
        assert has_begun.wait(60)
        later = [pool.submit(preparing.as_the_one_job, tmp_path, work) for _ in range(5)]
        turned_away = [job.result() for job in islice(as_completed(later, 60), 4)]
        may_end.set()
    assert turned_away == [False] * 4
    assert first.result() and sum(job.result() for job in later) == 1
