"""Freshness: what a refresh reads and relinks, and how the graph survives damage and company."""

import gc
import os
import signal
import sqlite3
import time
from contextlib import closing

import pytest

from codeken.core.config import Config
from codeken.index.repository import Repository
from codeken.link.tree import File

SHOP = {
    "price.py": "def total(items):\n    count = 1\n    return items\n\ndef other(): ...\n",
    "cart.py": "from price import total\ndef checkout():\n    total([])\n",
    "report.py": "from price import other, discount\nother()\ndiscount()\n",
}


@pytest.fixture
def repository(repo):
    repo.write(SHOP).commit()
    with closing(Repository(repo.root, Config())) as repository:
        repository.refresh()
        yield repository


def callers(repo, ref):
    return [call["path"] for call in repo.json("callers", ref)["calls"]]


def many_files(repo):
    """Enough source for worker processes."""
    body = "".join(f"def f{n}(x):\n    return shared(x) + {n}\n" for n in range(500))
    repo.write({f"m{n}.py": f"from base import shared\n{body}" for n in range(50)})
    repo.write("base.py", "def shared(x): ...\n")


def test_a_body_edit_reads_and_links_one_file(repo, repository):
    repo.write("price.py", SHOP["price.py"].replace("count = 1", "count = 2\n    print(count)"))
    done = repository.refresh()
    assert (done.parsed, done.linked, done.epoch) == (["price.py"], 1, 2)
    assert callers(repo, "total") == ["cart.py"]


def test_an_edit_of_the_listed_names_relinks_only_star_imports(repo, repository):
    repo.write("star.py", "from price import *\nother()\n")
    repository.refresh()
    repo.write("price.py", SHOP["price.py"] + "__all__ = ['total']\n")
    assert repository.refresh().linked == 2
    assert callers(repo, "other") == ["report.py"]


def test_a_refresh_keeps_no_linked_file_in_memory(repo, repository):
    repo.write("cart.py", SHOP["cart.py"] + "class Kept: ...\nKept()\n")
    repo.write("only_here.py", "from cart import Kept\nKept()\n")
    assert repository.refresh().linked == 2
    gc.collect()
    assert not [one for one in gc.get_objects() if type(one) is File and one.path == "only_here.py"]


def test_an_interface_edit_relinks_only_those_who_looked_up_the_name(repo, repository):
    repo.write("price.py", SHOP["price.py"] + "def discount(): ...\n")
    assert repository.refresh().linked == 2
    assert callers(repo, "discount") == ["report.py"]


def test_touching_a_file_makes_no_epoch(repo, repository):
    os.utime(repo.root / "price.py", (1, 1))
    done = repository.refresh()
    assert (done.parsed, done.epoch) == ([], 1)


def test_an_edit_that_keeps_size_and_time_is_seen(repo, repository):
    before = os.stat(repo.root / "price.py")
    repo.write("price.py", SHOP["price.py"].replace("other", "otter"))
    os.utime(repo.root / "price.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repository.refresh().parsed == ["price.py"]


def test_a_handle_survives_edits_and_rebuilds(repo, repository):
    handle = repo.json("find", "other")["symbols"][0]["handle"]
    repo.write("price.py", "# moved down\n" + SHOP["price.py"].replace("...", "return 1"))
    repo.ken("index", "--force")
    assert repo.json("find", "other")["symbols"][0]["handle"] == handle


def test_no_refresh_answers_from_the_old_graph_and_status_says_so(repo, repository):
    repo.write("new.py", "def arrival(): ...")
    status = repo.json("status", "--no-refresh")
    assert (status["fresh"], status["stale"]) == (False, ["new.py"])
    assert repo.json("status")["fresh"]


def test_the_index_ignores_itself(repo, repository):
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "damage", ["garbage", "empty", "truncated", "overwritten", "no table", "outdated", "bad facts"]
)
def test_a_damaged_or_outdated_graph_is_rebuilt(repo, repository, damage):
    repository.close()
    data = repository.path.read_bytes()
    ruined = {"garbage": b"no database" * 99, "empty": b"", "truncated": data[: len(data) // 3]}
    ruined["overwritten"] = data[:20_000] + b"\xff" * (len(data) - 20_000)
    statements = {
        "no table": "DROP TABLE edges",
        "outdated": "UPDATE meta SET value = 'old' WHERE key = 'fingerprint'",
        "bad facts": "UPDATE facts SET interface = x'c1'",
    }
    if damage in ruined:
        repository.path.write_bytes(ruined[damage])
    else:
        with closing(sqlite3.connect(repository.path, isolation_level=None)) as connection:
            connection.execute(statements[damage])
    repo.write("cart.py", SHOP["cart.py"] + "# edited\n")
    assert callers(repo, "total") == ["cart.py"]
    assert not repo.json("index")["rebuilt"]


def test_a_reader_keeps_its_snapshot_through_a_forced_rebuild(repo, repository):
    def ask():
        repo.remove("cart.py")
        assert repo.json("index", "--force")["rebuilt"]
        return repository.graph.file("cart.py")

    assert repository.answer(ask) is not None
    assert repository.answer(lambda: repository.graph.file("cart.py")) is None


def test_an_open_repository_notices_that_its_index_was_deleted(repo, repository):
    repo.git("clean", "-xdfq")
    assert repository.answer(lambda: len(repository.graph.files())) == len(SHOP)


def test_many_commands_at_once_all_succeed(repo):
    repo.write(SHOP)
    commands = [("index", "--force"), ("callers", "total"), ("status",)] * 2
    processes = [repo.spawn(*command) for command in commands]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [(b"", 0)] * 6


def test_workers_give_the_same_graph_as_one_process(repo):
    many_files(repo)
    repo.ken("index", "--jobs", "2")
    repo.write("base.py", "\ndef shared(x, y=1): ...\n")
    assert repo.json("index", "--jobs", "2")["linked"] == 51
    with_workers = repo.ken("export", "--calls").out
    repo.ken("index", "--force", "--jobs", "1")
    assert repo.ken("export", "--calls").out == with_workers != ""


def test_a_killed_index_is_never_taken_for_a_whole_one(repo):
    many_files(repo)
    with repo.spawn("index") as process:
        while not (repo.root / ".ken/building.db").exists() and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal.SIGKILL)
    assert repo.json("status")["calls"] == 50 * 500


def test_an_index_that_cannot_be_written_names_the_remedy(repo, tmp_path, monkeypatch):
    repo.write(SHOP).write(".ken", "a file is in the way")
    run = repo.ken("status")
    assert (run.code, "KEN_DIR" in run.err) == (2, True)
    monkeypatch.setenv("KEN_DIR", str(tmp_path / "elsewhere"))
    assert callers(repo, "total") == ["cart.py"]


def test_a_checkout_cannot_redirect_the_index(repo, tmp_path):
    (tmp_path / "victim").mkdir()
    (repo.write(SHOP).root / ".ken").symlink_to(tmp_path / "victim")
    assert repo.ken("index").code == 2
    assert not list((tmp_path / "victim").iterdir())


def test_changes_nets_out_the_epochs_that_it_spans(repo, repository):
    def listed(*arguments):
        return {(one["change"], one["name"]) for one in repo.json("changes", *arguments)["changes"]}

    repo.write(
        "price.py", "def total(items, tax):\n    return items\ndef brief(): ...\ndef other(): return 2\n"
    )
    assert listed() == {("re-signed", "total"), ("added", "brief"), ("edited", "other")}
    repo.write("price.py", "def total(items, tax):\n    return tax\n")
    assert listed() == {("edited", "total"), ("removed", "brief"), ("removed", "other")}
    assert listed("--epoch", "1") == {("re-signed", "total"), ("removed", "other")}


def test_changes_says_when_the_feed_does_not_reach_back(repo, repository, monkeypatch):
    for module in ("store.writer", "index.feed"):
        monkeypatch.setattr(f"codeken.{module}.KEPT_EPOCHS", 2)
    for number in range(3):
        repo.write("price.py", f"def f{number}(): ...")
        repository.refresh()
    assert [repo.json("changes", "--epoch", epoch)["complete"] for epoch in (1, 2)] == [False, True]
    repo.ken("index", "--force")
    assert "predate a rebuild" in repo.ken("changes", "--epoch", "4").out
    assert repo.ken("changes", "--epoch", "99").code == 2
