"""After `kill -9` at any moment, the next answer is right, and no note that was acknowledged is lost."""

import os
import random
import shutil
import signal
import sqlite3
import time
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest
from confinement import PATIENCE_SECONDS, apart, forked, on_linux
from sizes import FIRST_SEED, sized

pytestmark = on_linux

VERSION_1 = Path(__file__).parent.parent / "knowledge/state_version_1.sql"
KILLS = sized(4, 50)
KILLS_OF_EACH_INDEX = sized(3, 20)
# The long form has enough source for two workers.
SIZE = sized({"modules": 12, "functions": 30}, {"modules": 60, "functions": 110})


@pytest.fixture
def chance():
    return random.Random(FIRST_SEED)


def was_killed(repo, words, wait):
    """False if the command ended before `wait` did. Its workers are left to notice by themselves."""
    with forked(lambda pipe: repo.ken(*words)) as (process, _):
        wait(process)
        process.kill()
        process.join()
        if process.exitcode != -signal.SIGKILL:
            assert process.exitcode == 0
            return False
        until(lambda: not survivors(process.pid))
        return True


def survivors(session):
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, _, its_session, *_ = file.read_text().rpartition(") ")[2].split()
            found += [file] if int(its_session) == session and state != "Z" else []
    return found


def until(holds):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.0002)


def seconds_of(repo, words):
    start = time.monotonic()
    assert not was_killed(repo, words, lambda process: process.join())
    return time.monotonic() - start


@pytest.mark.parametrize("work", ["first index", "forced index", "refresh"])
def test_the_graph_is_right_after_a_kill(repo, chain, chance, work):
    expected = {version: chain.write(version, **SIZE).fresh_graph() for version in "ab"}
    assert expected["a"] != expected["b"]
    assert repo.ken("note", "add", "chain/part0.py", "Kept").code == 0
    words = ["index", "--jobs", "2", *(["--force"] if work == "forced index" else [])]
    longest, kills = None, 0
    for attempt in count():
        version = "ab"[attempt % 2]
        chain.write(version, **SIZE)
        if work == "first index":
            shutil.rmtree(repo.root / ".ken")
        if longest is None:
            longest = seconds_of(repo, words)
            continue
        delay = chance.uniform(0, longest)
        if was_killed(repo, words, lambda process, delay=delay: process.join(delay)):
            kills += 1
        else:
            longest = delay
        assert chain.graph() == expected[version]
        assert repo.git("status", "--porcelain") == "?? chain/"
        if kills == KILLS_OF_EACH_INDEX:
            break
    assert [note["text"] for note in repo.json("note", "list")["notes"]] == ["Kept"]


def into_a_write(journal, chance):
    """A write takes a few milliseconds of a command's time, so a kill has to be aimed at it."""

    def wait(process):
        until(lambda: journal.exists() or not process.is_alive())
        time.sleep(chance.uniform(0, 0.002))

    return wait


def is_whole(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_no_acknowledged_note_is_lost_to_a_kill(shop, chance):
    state = shop.root / ".git/ken/state.db"
    journal, acknowledged, halfway = Path(f"{state}-journal"), set(), 0
    assert shop.ken("index").code == 0

    def add_notes(pipe):
        for number in count():
            text = f"Note {number} of {os.getpid()}"
            assert shop.ken("note", "add", "Cart", text).code == 0
            pipe.send(text)

    for _ in range(KILLS):
        with forked(add_notes) as (process, pipe):
            acknowledged.update(pipe.recv() for _ in range(chance.randint(1, 3)))
            into_a_write(journal, chance)(process)
            process.kill()
            process.join()
            assert process.exitcode == -signal.SIGKILL
            with suppress(EOFError):
                while True:
                    acknowledged.add(pipe.recv())
        halfway += journal.exists()
        notes = shop.json("note", "list")["notes"]
        assert acknowledged <= {note["text"] for note in notes}
        assert {note["ref"] for note in notes} == {"shop/cart.py#Cart"}
        assert is_whole(state)
    print(f"{len(acknowledged)} notes were acknowledged; {halfway} of {KILLS} kills left a journal")


def test_a_migration_that_is_killed_loses_nothing(shop, chance):
    state = shop.root / ".git/ken/state.db"
    journal, kills, halfway = Path(f"{state}-journal"), 0, 0
    assert shop.ken("index").code == 0
    while kills < KILLS:
        shutil.rmtree(state.parent, ignore_errors=True)
        state.parent.mkdir()
        with closing(sqlite3.connect(state)) as connection:
            connection.executescript(VERSION_1.read_text())
        kills += was_killed(shop, ["note", "add", "Cart", "Unsure"], into_a_write(journal, chance))
        halfway += journal.exists()
        assert shop.ken("memory", "list").out == "p1 plan: Add vouchers\n"
        assert shop.ken("note", "add", "Cart", "Later").code == 0
        assert {note["text"] for note in shop.json("note", "list")["notes"]} - {"Unsure"} == {
            "In cents",
            "Later",
        }
        assert is_whole(state)
    print(f"{halfway} of {KILLS} kills left a journal")


@contextmanager
def inside_the_parser(happen):
    """Once, when a signal finds the parser at work. It runs its handler as the parser asks for more text."""

    def handle(number, frame):
        if frame.f_code.co_name == "piece":
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            happen()

    signal.signal(signal.SIGVTALRM, handle)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
    yield
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize(("happen", "code"), [(interrupt, 130), (lambda: time.sleep(1.1), 0)])
def test_ctrl_c_or_ctrl_z_during_a_parse_costs_no_file(folder, monkeypatch, happen, code):
    monkeypatch.delenv("KEN_DEBUG")
    folder.write("ken.toml", "[limits]\nparse_seconds = 1\n")
    folder.write("long.py", "def first():\n" + "    print([1, 2])\n" * 6000)

    def index():
        with inside_the_parser(happen):
            return folder.ken("index").code

    assert apart(index) == code
    assert folder.ken("outline", "long.py").out.count("def first") == 1
