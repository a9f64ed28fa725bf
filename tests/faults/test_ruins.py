"""A ruined database: a derived one is made anew, and one of the user's is set aside."""

import json
import random
import sqlite3
from contextlib import closing

import pytest
from sizes import seeds

import codeken

PAGE = 4096
QUESTIONS = [
    "export",
    "find amount",
    "callers step0_0_a",
    "check --sweep",
    "context amount",
    "map",
    "modules",
]


def ruined(data, chance):
    """As a failing disk or a broken copy leaves a file: cut short, or with pages that are wiped or noise."""
    if chance.random() < 0.2:
        return data[: chance.randrange(1, len(data) // PAGE) * PAGE]
    pages = [data[start : start + 2 * PAGE] for start in range(0, len(data), 2 * PAGE)]
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(pages))
        pages[place] = chance.choice([bytes, chance.randbytes])(len(pages[place]))
    return b"".join(pages)


def answers(repo, questions):
    runs = [repo.ken(*question.split()) for question in questions]
    # A stream that met the damage halfway cannot take back what it printed.
    return [repo.ken("export") if "is incomplete" in run.err and run.code == 2 else run for run in runs]


def test_a_ruined_graph_gives_the_answers_of_a_whole_one(repo, chain):
    chain.write("a").repo.commit()
    expected, graph = answers(repo, QUESTIONS), repo.root / ".ken/graph.db"
    original = repo.read("chain/part2.py")
    for seed in seeds(8, 300):
        chance = random.Random(seed)
        if chance.random() < 0.5:
            # The next question then writes to the ruin.
            repo.write("chain/part2.py", original.replace("_a", "_b")).ken("index")
            repo.write("chain/part2.py", original)
        graph.write_bytes(ruined(graph.read_bytes(), chance))
        assert answers(repo, QUESTIONS) == expected, seed
        assert repo.ken("index", "--force").code == 0


def test_a_graph_that_is_ruined_under_an_open_connection_is_rebuilt(shop):
    with codeken.open(shop.root) as ken:
        before = ken.callers("Cart.total")
        shop.write(".ken/graph.db", bytes(50_000))
        shop.write("shop/more.py", "x = 1\n")
        assert ken.callers("Cart.total") == before == shop.json("callers", "Cart.total")


@pytest.mark.parametrize("name", ["facts.db", "history.db", "ledger.db"])
def test_a_ruined_cache_changes_no_answer(repo, chain, name):
    chain.write("a").repo.commit()
    repo.write("chain/part0.py", "")
    questions = ["check", "modules", "hotspots", "git log"]
    expected, cache = answers(repo, questions), repo.root / ".ken" / name

    def told(session):
        edit = {"tool_name": "Edit", "tool_input": {"file_path": "chain/part0.py"}, "tool_response": {}}
        event = {"hook_event_name": "PostToolUse", "session_id": session, "cwd": str(repo.root), **edit}
        return repo.ken("hook", stdin=json.dumps(event)).out

    assert "chain/part1.py" in told("first")
    whole = cache.read_bytes()
    ruins = {seed: ruined(whole, random.Random(seed)) for seed in seeds(2, 60)}
    # This one opens well, and fails only when it is read.
    ruins["all but the first page"] = whole[:PAGE].ljust(len(whole), b"\0")
    for seed, ruin in ruins.items():
        cache.write_bytes(ruin)
        assert answers(repo, questions) == expected, seed
        # A hook that fails is silent, but the next one must work.
        assert "chain/part1.py" in told(f"{seed} a") + told(f"{seed} b"), seed


@pytest.fixture
def state(shop):
    for number in range(12):
        assert shop.ken("note", "add", "Cart", f"Note {number}: " + "long " * 150).code == 0
    assert shop.ken("memory", "add", "Money is kept in cents").code == 0
    return shop.root / ".git/ken/state.db"


def set_aside(path):
    return sorted(path.parent.glob(f"{path.name}.damaged*"))


def texts(shop):
    return {note["text"] for note in shop.json("note", "list")["notes"]}


def wipe_table(path, table):
    with closing(sqlite3.connect(path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(bytes(PAGE))


@pytest.mark.parametrize("command", ["note list", "note add Cart More", "memory list", "show Cart"])
def test_a_ruined_state_is_set_aside_and_the_user_is_told(shop, state, command):
    state.write_bytes(b"ruined" * 999)
    run = shop.ken(*command.split())
    (kept,) = set_aside(state)
    assert (run.code, str(kept) in run.err, kept.read_bytes()) == (0, True, b"ruined" * 999)
    assert shop.ken("note", "add", "Cart", "More").code == 0
    assert texts(shop) == {"More"}
    # A hook could have been the one to find it, and hooks tell nobody.
    assert str(kept) in shop.ken("note", "list").err
    assert str(kept) in shop.ken("memory", "list").err
    assert str(kept) in shop.ken("doctor").out
    kept.unlink()
    assert shop.ken("note", "list").err == ""


@pytest.mark.parametrize(
    ("table", "saved"), [("memories", "12 notes, 0 memories"), ("note_places", "12 notes, 1 memory")]
)
def test_what_can_be_read_of_a_ruined_state_is_carried_over(shop, state, table, saved):
    before = texts(shop)
    wipe_table(state, table)
    assert saved in shop.ken("memory", "list").err + shop.ken("note", "list").err
    assert texts(shop) == before
    assert shop.ken("note", "rm", "1").code == 0


@pytest.mark.parametrize("length", [4, 100])
def test_a_ruined_header_costs_no_row(shop, state, length):
    before = texts(shop)
    state.write_bytes(b"X" * length + state.read_bytes()[length:])
    assert texts(shop) == before
    assert len(set_aside(state)) == 1


def test_a_row_that_is_garbled_costs_only_itself(shop, state):
    before = texts(shop)
    state.write_bytes(state.read_bytes().replace(b"Note 3:", b"Note \xff:"))
    assert texts(shop) == {text for text in before if not text.startswith("Note 3:")}


def test_no_ruin_of_the_state_is_ever_lost_or_in_the_way(shop, state):
    whole, before, ruins = state.read_bytes(), texts(shop), []
    for seed in seeds(10, 300):
        state.write_bytes(data := ruined(whole, random.Random(seed)))
        left, count = texts(shop), len(set_aside(state))
        assert left == before or (left < before and count > len(ruins)), seed
        ruins += [data] * (count - len(ruins))
        assert shop.ken("note", "add", "Cart", "More").code == 0, seed
        assert "More" in texts(shop)
        ruins += [None] * (len(set_aside(state)) - len(ruins))
    assert ruins and set(filter(None, ruins)) <= {file.read_bytes() for file in set_aside(state)}


def test_many_processes_set_one_ruin_aside_once(shop, state):
    state.write_bytes(b"ruined" * 999)
    writers = [shop.spawn("note", "add", "Cart", f"From {number}") for number in range(4)]
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0] * 4
    assert (len(set_aside(state)), len(texts(shop))) == (1, 4)


def test_the_users_own_state_and_registry_are_set_aside_too(shop, home):
    shop.ken("memory", "add", "Mine", "--scope", "user")
    shop.ken("workspace", "add", "work")
    for name, command in {"state.db": "usage", "registry.db": "workspace list"}.items():
        (home / "ken" / name).write_bytes(b"ruined" * 999)
        run = shop.ken(*command.split())
        (kept,) = set_aside(home / "ken" / name)
        assert str(kept) in run.err
        assert [file.stat().st_mode & 0o077 for file in (kept, home / "ken" / name)] == [0, 0]
        assert shop.ken(*command.split()).code == 0
