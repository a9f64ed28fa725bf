import json
import os
import select
import sys

import pytest


def chat(store, *lines):
    """What each line was answered with."""
    run = store.ken("chat", stdin="\n".join(lines))
    assert run.code == 0, run.err
    return [turn.partition("\n")[2] for turn in f"\n{run.out}".split("\n> ")[1:]]


def test_follow_ups_lean_on_what_was_asked(store):
    talk = {
        "who calls round_price?": "callers round_price",
        "only in tests/": "callers round_price --path tests",
        "what about checkout?": "callers checkout --path tests",
        "and its tests?": "tests checkout --explain",
        "who calls it": "callers checkout",
        "the second one": "show shop/orders.py#run",
        "the first one": "show shop/adapters/web.py#place_order",
        "what does it call?": "callees shop/adapters/web.py#place_order",
        "what imports cart.py": "deps shop/cart.py --reverse",
        "who owns them": "git owners shop/orders.py",
        "history of cart.py": "git log --path shop/cart.py",
        "since 2022": "git log --path shop/cart.py --since 2022-01-01",
        "1": f"git show {store.git('rev-parse', 'HEAD')[:10]}",
    }
    for answer, command in zip(chat(store, *talk), talk.values(), strict=True):
        assert f"$ ken {command}\n" in answer


def test_a_name_with_many_definitions_can_be_picked_from(store):
    store.write({f"shop/v{number}.py": "def handle(): ..." for number in range(9)})
    listing, answer = chat(store, "who calls handle", "the third one")
    assert "names 9 things" in listing
    assert "$ ken callers shop/v2.py#handle" in answer


def test_a_failed_line_does_not_end_the_chat(store):
    answers = chat(
        store, "blah blah?", "/nonsense", "/watch", "/callers 'x", "x" * 700, "/callers run", "quit", "no"
    )
    assert len(answers) == 6
    assert "tests/test_orders.py" in answers[-1]


def test_clear_forgets_the_subject(store):
    *_, answer, history = chat(store, "who calls run", "/clear", "who owns it", "/history")
    assert 'nothing has been named that "it" could stand for' in answer
    assert "1  who calls run" in history


def test_remember_keeps_a_statement_or_the_last_answer(store):
    chat(store, "Remember that money is kept in `cents`, always", "who calls add_tax?", "remember that")
    chat(store, "add a note on Cart.total: rounds down")
    answer, statement = [memory["text"] for memory in store.json("memory", "list")["memories"]]
    assert statement == "money is kept in `cents`, always"
    assert answer == "who calls add_tax? shop/cart.py#Cart.total (ken callers add_tax)"
    assert [note["text"] for note in store.json("note", "list", "Cart.total")["notes"]] == ["rounds down"]


def test_json_is_one_object_for_each_line(store):
    turns = store.ken("chat", "--json", stdin="who calls run\nwho calls nobody_at_all\n").out.splitlines()
    found, missing = map(json.loads, turns)
    assert found["result"]["parts"][0]["runs"][0]["command"] == "ken callers run"
    assert "no symbol" in missing["error"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_prompt_completes_recalls_and_stays_fresh(store, home):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
    process = store.spawn("chat", stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

    def see(wanted, keys=""):
        os.write(ours, keys.encode())
        screen = b""
        while wanted.encode() not in screen.rpartition(b"$ ken")[2] and select.select([ours], [], [], 30)[0]:
            screen += os.read(ours, 4096)
        assert wanted.encode() in screen, screen
        return screen.decode()

    try:
        see("ken>")
        see("ax", "who calls add_t\t")
        assert "1 call" in see("\n\r\n\x1b[?2004h", "\r")
        store.write("shop/extra.py", "from shop.money import add_tax\nadd_tax(1)\n")
        see("add_tax", "\x1b[A")
        assert "2 calls" in see("\n\r\n\x1b[?2004h", "\r")
        os.write(ours, b"\x04")
        assert process.wait(30) == 0
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
    history = home / "ken/chat_history"
    assert "+who calls add_tax" in history.read_text()
    assert history.stat().st_mode & 0o077 == 0
