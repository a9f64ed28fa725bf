"""Nothing in `state.db` is lost, and no query depends on it."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from codeken.store.state import State, StateError, migrations

VERSION_1 = Path(__file__).with_name("state_version_1.sql")

WRITER = """
import sys, codeken
with codeken.open() as ken:
    for number in range(10):
        ken.note_add("Cart", f"{sys.argv[1]} {number}")
"""
HALF_DONE = """
import pathlib, time
from codeken.store.state import project_state
with project_state(pathlib.Path.cwd()).writing() as connection:
    connection.execute("PRAGMA cache_size = 1")
    connection.execute("UPDATE notes SET text = hex(zeroblob(500000))")
    print(flush=True)
    time.sleep(60)
"""


def texts(project, *arguments):
    return [note["text"] for note in project.json("note", "list", *arguments)["notes"]]


def file_of(project):
    return project.root / ".git/ken/state.db"


def run_sql(path, script):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


@pytest.fixture
def noted(shop):
    assert shop.ken("note", "add", "Cart", "Kept").code == 0
    return shop


def test_a_file_of_version_1_opens_whole(shop):
    run_sql(file_of(shop), VERSION_1.read_text())
    assert shop.ken("note", "list").out == "note 1 on shop/cart.py#Cart.total (payments): In cents\n"
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("total", "price").replace("100", "200"))
    assert "note 1 (stale, payments): In cents" in shop.ken("show", "price").out
    assert shop.ken("memory", "list").out == "p1 plan: Add vouchers\n"
    assert shop.json("note", "add", "Cart", "Another")["id"] == 2


def test_a_migration_is_applied_whole_or_not_at_all(tmp_path, monkeypatch):
    state, released = State(tmp_path / "state.db"), migrations.MIGRATIONS
    run_sql(state.path, VERSION_1.read_text())
    before, addition = state.path.read_bytes(), "ALTER TABLE notes ADD COLUMN mood TEXT DEFAULT 'calm'"

    monkeypatch.setattr(migrations, "MIGRATIONS", (*released, (addition, "NO SUCH STATEMENT")))
    with pytest.raises(StateError), state.writing():
        pass
    monkeypatch.setattr(migrations, "MIGRATIONS", (*released, (addition,)))
    with state.reading() as connection:
        assert connection.execute("SELECT text, mood FROM notes").fetchall() == [("In cents", "calm")]
    assert state.path.read_bytes() == before

    with state.writing() as connection:
        connection.execute("UPDATE notes SET mood = 'glad'")
    with state.reading() as connection:
        assert connection.execute("SELECT text, mood FROM notes").fetchall() == [("In cents", "glad")]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 999"), "from a newer ken"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "another program's"),
        (lambda path: run_sql(path, "DROP TABLE notes; DROP TABLE memories"), "is damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_and_left_alone(noted, spoil, words):
    spoil(file_of(noted))
    before = file_of(noted).read_bytes()
    commands = {
        "note list": 2,
        "note add Cart More": 2,
        "memory add More": 2,
        "show Cart": 0,
        "context cart": 0,
    }
    for command, code in commands.items():
        run = noted.ken(*command.split())
        assert (run.code, words in run.err, "class Cart" in run.out) == (code, True, code == 0), command
    assert file_of(noted).read_bytes() == before


def test_reads_create_nothing_and_work_where_nothing_can_be_written(shop, home):
    reads = ["note list", "memory list", "show Cart", "outline shop", "context cart"]
    assert [shop.ken(*read.split()).code for read in [*reads, "note rm 1", "memory rm u1"]] == [0] * 5 + [
        1
    ] * 2
    assert [*shop.root.rglob("state.db"), *home.rglob("state.db")] == []
    shutil.rmtree(shop.root / ".git/ken", ignore_errors=True)
    shop.write(".git/ken", "a file in the folder's place")
    assert [shop.ken(*read.split()).code for read in reads] == [0] * 5
    assert "cannot write" in shop.ken("note", "add", "Cart", "Lost").err


def test_a_rename_is_followed_while_another_process_writes(noted):
    noted.write("shop/cart.py", noted.read("shop/cart.py").replace("Cart", "Basket"))
    with State(file_of(noted)).writing():
        assert texts(noted, "Basket") == ["Kept"]


def test_notes_survive_a_rebuilt_graph_and_git_clean(noted):
    noted.write(".ken/graph.db", b"ruined")
    assert texts(noted) == ["Kept"]
    noted.git("clean", "-xfd")
    assert not (noted.root / ".ken").exists()
    assert texts(noted) == ["Kept"]


def test_notes_survive_a_writer_that_is_killed_halfway(noted):
    size = file_of(noted).stat().st_size
    with subprocess.Popen(
        [sys.executable, "-c", HALF_DONE], cwd=noted.root, stdout=subprocess.PIPE
    ) as writer:
        writer.stdout.readline()
        writer.kill()
    assert file_of(noted).stat().st_size > size
    assert texts(noted) == ["Kept"]


def test_writers_at_the_same_time_lose_nothing(shop):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, name], cwd=shop.root) for name in "abc"]
    assert [writer.wait(120) for writer in writers] == [0, 0, 0]
    assert sorted(texts(shop)) == [f"{name} {number}" for name in "abc" for number in range(10)]


def test_work_trees_and_folders_share_the_notes(noted, tmp_path):
    tree = tmp_path / "tree"
    noted.git("worktree", "add", "--quiet", tree)
    noted.ken("note", "add", "checkout", "From the tree", "--root", tree / "shop")
    assert texts(noted, "--root", tree) == texts(noted, "--root", tree / "shop") == ["Kept", "From the tree"]
    noted.git("worktree", "remove", "--force", tree)
    refs = [note["ref"] for note in noted.json("note", "list")["notes"]]
    assert refs == ["shop/cart.py#Cart", "shop/orders.py#checkout"]


def test_notes_from_before_git_init_move_into_git_but_a_checkouts_never_do(folder, tmp_path):
    folder.write("a.py", "def f(): ...\n").ken("note", "add", "f", "Early")
    folder.git("init", "--quiet")
    folder.git("add", "--force", "a.py", ".ken/state.db")
    folder.commit()
    folder.git("clone", "--quiet", ".", tmp_path / "clone")
    assert texts(folder, "--root", tmp_path / "clone") == []

    folder.git("rm", "--quiet", "--cached", ".ken/state.db")
    assert texts(folder) == ["Early"]
    folder.git("clean", "-xfd")
    assert texts(folder) == ["Early"]
