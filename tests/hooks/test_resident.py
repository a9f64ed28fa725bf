"""The warm path gives what a lone command gives, and is never stale."""

import json
import os
import random
import shutil
import signal
import stat
import subprocess
import threading
from contextlib import closing
from pathlib import Path

import pytest

from codeken.core.config import load_config
from codeken.index import discover
from codeken.index.watch import Watcher, tracker
from codeken.index.watch.disks import reports_every_change
from codeken.surfaces.resident import client, wire
from codeken.surfaces.resident.listener import Listener


def warm(shop, *words, cwd="."):
    """The resident's answer, or None where it leaves the command to the client."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(shop.root / cwd)
        answer = client.ask_for_command(list(words))
    return answer and (answer[0], answer[1].decode(), answer[2].decode())


def process(shop, *words, stdin=b""):
    with shop.spawn(*words) as child:
        out, err = child.communicate(stdin)
    return child.returncode, out.decode(), err.decode()


def test_a_warm_answer_equals_a_lone_one(shop, resident):
    shop.write(
        {"ken.toml": "jobz = 1\n", "shop/cart.py": shop.read("shop/cart.py").replace("tax)", "tax, tip)")}
    )
    for words in (
        ["check"],
        ["outline", "./cart.py"],
        ["--json", "show", "nothing"],
        ["find", "Cart", "--limit=0"],
    ):
        assert warm(shop, *words, cwd="shop") == tuple(shop.ken(*words, cwd="shop"))
    assert warm(shop, "find", "total", "--root", str(shop.root), cwd="..") == tuple(shop.ken("find", "total"))
    assert process(shop, "check") == tuple(shop.ken("check"))


def test_a_resident_runs_only_what_an_agent_may_and_only_reads(shop, resident):
    refused = [
        "trust",
        "config set jobs 1",
        "memory add x",
        "where x --route",
        "export",
        "locate -",
        "find --help",
    ]
    assert [warm(shop, *command.split()) for command in refused] == [None] * len(refused)
    assert stat.S_IMODE((shop.root / ".ken/resident").stat().st_mode) == 0o700


def test_a_resident_with_another_environment_or_release_is_not_asked(shop, resident, monkeypatch):
    assert warm(shop, "find", "total")
    with monkeypatch.context() as patch:
        patch.setenv("KEN_EXCLUDE", "shop/")
        assert warm(shop, "find", "total") is None
    monkeypatch.setattr("codeken.__version__", "9.0")
    assert warm(shop, "find", "total") is None


def test_a_socket_that_others_can_reach_is_not_used(shop, resident):
    (shop.root / ".ken/resident").chmod(0o755)
    assert warm(shop, "find", "total") is None


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_without_a_living_resident_the_command_does_the_work(shop, resident, fate):
    assert warm(shop, "find", "total")
    resident.send_signal(fate)
    assert "Cart.total" in process(shop, "find", "total")[1]


def test_the_next_resident_takes_over_and_one_outlives_git_clean(shop, resident, eventually):
    with shop.spawn("mcp") as second:
        resident.kill()
        resident.wait()
        eventually(lambda: warm(shop, "find", "total"))
        shutil.rmtree(shop.root / ".ken")
        shop.write("new.py", "def newest(): ...\n")
        eventually(lambda: warm(shop, "find", "newest"))
        second.stdin.close()
    assert not os.path.exists(wire.socket_path(str(shop.root)))


@pytest.mark.parametrize("blocked", ["", ".lock"])
def test_a_listener_that_cannot_start_keeps_nothing_open_and_tries_again(shop, eventually, blocked):
    def serve(request, accept):
        accept()
        return wire.packed_answer(0, b"heard", b"")

    obstacle = Path(wire.socket_path(str(shop.root)) + blocked)
    obstacle.parent.mkdir(mode=0o700, parents=True)
    obstacle.mkdir()
    descriptors, threads = set(os.listdir("/dev/fd")), set(threading.enumerate())
    with closing(Listener(str(shop.root), serve)) as listener:
        listener.ensure()
        eventually(lambda: set(threading.enumerate()) <= threads)
        assert len(os.listdir("/dev/fd")) <= len(descriptors)
        obstacle.rmdir()
        listener.ensure()
        eventually(lambda: client.ask(str(shop.root), wire.HOOK, []) == (0, b"heard", b""))


def test_hooks_through_the_resident(shop, agent, resident, long_file):
    def through_the_socket(payload):
        code, out, err = client.ask(str(shop.root), wire.HOOK, [json.dumps(payload).encode()])
        return code, out.decode(), err.decode()

    assert "## map" in process(shop, "hook", stdin=json.dumps(agent.payload("SessionStart")).encode())[1]
    agent.run = through_the_socket
    assert "step_23" in agent.read(long_file)
    for _ in range(3):
        assert len(agent.edit("shop/cart.py", "self, tax", "self, tax, tip")) == 1
        assert agent.edit("shop/cart.py", "tax, tip", "tax") == []
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("tax):", "tax, tip):")).commit()
    assert agent.edit("shop/cart.py", "100", "200") == []


def test_each_edit_is_seen_by_the_warm_query_that_follows_at_once(shop, resident):
    declined = 0
    for number in range(100, 250):
        text = f"def probe_{number}(): ...\n"
        if number % 3:
            shop.write("probe.py", text)
        else:
            os.replace(shop.write("probe.tmp", text).root / "probe.tmp", shop.root / "probe.py")
        answer = warm(shop, "outline", "probe.py")
        # A resident whose own refresh is held up, as by a slow disk, leaves the question to the client.
        declined += answer is None
        assert answer is None or f"probe_{number}" in answer[1]
    assert declined < 10


@pytest.fixture
def watcher(shop, monkeypatch):
    """One whose changes are being read, and that waits for its markers however busy the machine is."""
    monkeypatch.setattr(tracker, "_MARKER_SECONDS", 30)
    monkeypatch.setattr("codeken.index.watch.reports_every_change", lambda root: True)
    shop.write(".gitignore", "*.log\nbuild/\n").commit()
    (shop.root / ".ken/resident").mkdir(parents=True)
    return Watcher(shop.root, lambda: load_config(shop.root), pytest.fail)


def test_an_edit_of_a_known_or_an_ignored_file_needs_no_scan(shop, watcher, monkeypatch):
    config, moments = load_config(shop.root), watcher.events()
    next(moments)
    shop.write("run.log", "1")
    watcher.scan(shop.root, config)
    monkeypatch.setattr(tracker, "scan", lambda *_: pytest.fail("it scanned"))
    shop.write({"shop/cart.py": "x = 1\n", "run.log": "2"}).remove("shop/orders.py")
    assert watcher.scan(shop.root, config) == discover.scan(shop.root, config)
    moments.close()


@pytest.mark.parametrize("seed", range(3))
def test_the_tracked_files_equal_a_scan_whatever_happens(shop, watcher, seed):
    chance, root = random.Random(seed), shop.root
    names = ["a.py", "b.log", "shop/cart.py", "build/c.py", "pkg/deep/d.py", "pkg/e.py", "odd\udcff.py"]
    steps = [
        *[lambda: shop.write(chance.choice(names), f"x = {chance.randrange(10)}\n")] * 6,
        *[lambda: (root / chance.choice(names)).unlink(missing_ok=True)] * 2,
        lambda: subprocess.run(
            ["mv", "-T", chance.choice([*names, "pkg"]), "moved"],
            cwd=root,
            stderr=subprocess.DEVNULL,
        ),
        lambda: shutil.rmtree(root / "pkg", ignore_errors=True),
        lambda: shop.write(".gitignore", chance.choice(["*.log\n", "build/\n", "pkg/\n"])),
        lambda: shop.write(
            "ken.toml", chance.choice(['exclude = ["pkg/"]', 'include = ["build/"]', 'secrets = ["a.py"]'])
        ),
        lambda: shop.git("add", "--force", chance.choice(names[:-1]), check=False),
    ]
    for _ in range(12):
        moments = watcher.events()
        next(moments)
        for _ in range(5):
            chance.choice(steps)()
            config = load_config(root)
            assert watcher.scan(root, config) == discover.scan(root, config)
        moments.close()


@pytest.mark.parametrize(
    ("mount", "expected"),
    [("/mnt nfs4", True), ("/my\\040work nfs4", False), ("/my\\040work/shop/data fuse.sshfs", False)],
)
def test_events_are_only_relied_on_for_local_disks(tmp_path, mount, expected):
    mounts = tmp_path / "mounts"
    mounts.write_text(f"disk / ext4 rw 0 0\nhost {mount} rw 0 0\n")
    assert reports_every_change(Path("/my work/shop"), mounts) is expected
