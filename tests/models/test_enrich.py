"""A model's verdicts: paid for once, never lost, never stale, and always shown as a model's."""

import random
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from model_server import STALL, Raw, says

from codeken.context.enrichment.verdicts import Verdicts
from codeken.core.errors import KenError
from codeken.core.tokens import estimate
from codeken.operations import Session, Surface
from codeken.operations._table import all_operations, find_operation

SECRET = "ghp_" + "a1B2" * 9
TRAITS = {"concept": "payments", "publicity": "public", "risk": "high"}
SAID = "a model says (tiny): payments, public, high risk"


def questions(request):
    """Each question's text, by its key."""
    return dict(re.findall(r"(?s)## (q\d+)\n(.*?)(?=\n\n## q|\Z)", request.prompt))


def answering(answer):
    return lambda request: says({key: answer(text) for key, text in questions(request).items()})


def counts(project):
    return {one["kind"]: (one["judged"], one["left"]) for one in project.json("enrich", "--status")["counts"]}


def asked(server):
    """The names of the symbols that it was asked about since the last call."""
    names = [text.split()[1] for request in server.requests for text in questions(request).values()]
    server.requests.clear()
    return names


@pytest.fixture
def model(local):
    local.otherwise = answering(lambda text: TRAITS)
    return local


@pytest.fixture
def many(folder):
    return folder.write("sums.py", "".join(f"def add_{n}(a):\n    return a + {n}\n" for n in range(30)))


def test_slices_resume_and_only_changed_code_is_judged_again(shop, model):
    shop.write("tests/test_cart.py", "def test_total(): ...\n")
    assert shop.ken("enrich", "--limit", "2").out == (
        "tiny judged 2 symbols, leaving 1\n1 request, 100 tokens in, 20 out\n"
    )
    assert sorted(asked(model)) == ["Cart", "Cart.total"]
    shop.ken("enrich")
    assert asked(model) == ["checkout"]
    assert shop.ken("enrich").out == "no symbols are left to judge\n"
    assert shop.ken("show", "checkout").out.splitlines()[1] == SAID
    assert shop.json("show", "Cart.total")["symbols"][0]["verdict"] == TRAITS | {"model": "tiny"}
    assert "payments  3 symbols  3 of high risk" in shop.ken("enrich", "--concepts").out

    cart = shop.read("shop/cart.py")
    shop.write("shop/cart.py", cart.replace("100", "200"))
    shop.git("mv", "shop/orders.py", "shop/buying.py")
    shop.write("shop/buying.py", "# Moved\r\n" + shop.read("shop/buying.py").replace("\n", "\r\n"))
    shop.remove(".ken/graph.db")
    assert [SAID in shop.ken("show", name).out for name in ("total", "checkout")] == [False, True]
    shop.ken("enrich")
    assert sorted(asked(model)) == ["Cart", "Cart.total"]
    shop.write("shop/cart.py", cart)
    assert counts(shop)["symbols"] == (3, 0)


def test_copies_are_paid_for_once_but_namesakes_are_not_confused(folder, model):
    command = "class Command:\n    def handle(self):\n        return {}\n"
    folder.write({"a.py": command.format(1), "b.py": command.format(1), "c.py": command.format(2)})
    folder.ken("enrich", "--path", "a.py")
    assert [SAID in folder.ken("show", f"{name}.py#Command").out for name in "abc"] == [True, True, False]


def test_another_model_can_redo_the_verdicts_and_they_can_be_cleared(shop, model):
    shop.ken("enrich")
    shop.ken("models", "add", "better", "--url", model.url, "--model", "large")
    assert shop.json("enrich", "--via", "better")["usage"]["requests"] == 0
    for _ in range(2):
        shop.ken("enrich", "--via", "better", "--redo", "--limit", "1")
    assert shop.json("enrich", "--status")["models"] == {"large": 2, "tiny": 1}
    assert [shop.json("enrich", "--clear", *flags)["cleared"] for flags in (["--edges"], [])] == [0, 3]


def test_an_estimate_sends_nothing_needs_no_consent_and_matches_the_pass(many, server, monkeypatch):
    assert "no route is chosen" in many.ken("enrich", "--estimate").out
    prices = ("--billing", "api", "--input-price", "2", "--output-price", "10", "--context-tokens", "2048")
    many.ken("models", "add", "work", "--url", server.url, "--model", "m", *prices)
    with monkeypatch.context() as patch:
        patch.setenv("KEN_OFFLINE", "1")
        usage = many.json("enrich", "--estimate", "--limit", "25")["usage"]
    assert (many.ken("enrich").code, server.requests, [*many.root.rglob("state.db")]) == (2, [], [])

    many.ken("models", "allow", "work")
    server.otherwise = answering(lambda text: TRAITS)
    assert many.json("enrich", "--limit", "25")["counts"] == [{"kind": "symbols", "judged": 25, "left": 5}]
    sent = sum(estimate(request.prompt) for request in server.requests)
    assert (usage["requests"], usage["input_tokens"]) == (len(server.requests), pytest.approx(sent, abs=9))
    assert usage["cost"] == pytest.approx((usage["input_tokens"] * 2 + usage["output_tokens"] * 10) / 1e6)


@pytest.mark.parametrize(
    ("step", "kept", "words"),
    [
        (STALL, 12, "gave no reply"),
        (Raw(status=429), 12, "rate limit"),
        (says("Sorry, no."), 12, "not JSON"),
        (says({"q1": TRAITS, "q2": TRAITS | {"concept": "invented"}, "q3": TRAITS}), 14, "Invalid enum"),
        (says(str({"q1": TRAITS, "q2": TRAITS}).replace("'", '"')[:-9], finish="length"), 13, "was cut"),
    ],
    ids=range(5),
)
def test_a_failure_stops_the_pass_and_keeps_all_that_was_paid_for(
    many, model, monkeypatch, step, kept, words
):
    model.script = [model.otherwise, step]
    with monkeypatch.context() as patch:
        patch.setenv("KEN_MODELS_TIMEOUT_SECONDS", "1" if step is STALL else "60")
        run = many.ken("enrich")
    assert (run.code, words in run.err, f"{kept} new verdicts kept; 2 requests" in run.err) == (2, True, True)
    asked(model)
    assert many.ken("enrich").code == 0
    assert len(asked(model)) == 30 - kept


def test_nothing_is_paid_for_that_cannot_be_kept_or_that_another_pass_pays_for(shop, model):
    with Verdicts(shop.root).for_one_pass():
        assert "another `ken enrich`" in shop.ken("enrich").err
    shop.ken("note", "add", "Cart", "Makes the file")
    with closing(sqlite3.connect(shop.root / ".git/ken/state.db")) as connection:
        connection.execute("PRAGMA user_version = 999")
    assert ("newer" in shop.ken("enrich").err, model.requests) == (True, [])
    assert [shop.ken(*words.split()).code for words in ("show Cart", "callers total", "tests Cart")] == [
        0
    ] * 3


def test_a_file_of_version_1_gains_verdicts_and_loses_nothing(shop, model):
    file = shop.root / ".git/ken/state.db"
    file.parent.mkdir()
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((Path(__file__).parents[1] / "knowledge/state_version_1.sql").read_text())
    before = file.read_bytes()
    assert (counts(shop)["symbols"], file.read_bytes()) == ((0, 3), before)
    shop.ken("enrich")
    assert shop.ken("show", "Cart.total").out.splitlines()[1:3] == [SAID, "note 1 (payments): In cents"]
    assert shop.ken("memory", "list").out == "p1 plan: Add vouchers\n"


def test_any_code_fits_the_window_and_no_secret_is_sent(folder, server):
    rng = random.Random(5)
    lines = [f"x = '{'ü' * 170} {SECRET}'", f"y = '{SECRET}'", "z = [" + "1, " * 300 + "]", "pass"]
    for number in range(12):
        body = "".join(f"    {rng.choice(lines)}\n" for _ in range(rng.choice([1, 5, 80])))
        folder.write(f"m{number}.py", f"def f{number}():\n{body}")
    folder.write(".env.py", "def hidden(): ...\n")
    folder.ken("models", "add", "small", "--url", server.url, "--model", "m", "--context-tokens", "2048")
    server.otherwise = answering(lambda text: TRAITS)
    assert folder.json("enrich")["counts"] == [{"kind": "symbols", "judged": 12, "left": 0}]
    assert max(estimate(request.prompt) + request.body["max_tokens"] for request in server.requests) <= 2048
    assert not any("ghp_" in request.prompt or "hidden" in request.prompt for request in server.requests)


def test_where_finds_what_a_model_filed_under_the_concept_and_says_so(shop, model):
    packing = TRAITS | {"concept": "compression"}
    assert shop.ken("where", "compression").code == 1
    model.otherwise = answering(lambda text: packing if "checkout" in text else TRAITS)
    shop.ken("enrich")
    (symbol,) = shop.json("where", "compression")["symbols"]
    assert (symbol["name"], symbol["why"]) == ("checkout", "a model says compression")
    assert (symbol["verdict"], len(model.requests)) == (packing | {"model": "tiny"}, 1)
    assert shop.ken("where", "compression", "--path", "shop/cart.py").code == 1
    shop.write("shop/orders.py", shop.read("shop/orders.py").replace("20", "21"))
    assert shop.ken("where", "compression").code == 1


def test_a_model_routes_a_question_that_the_vocabulary_cannot_read(folder, local):
    folder.write("keep.py", "from functools import lru_cache\n@lru_cache\ndef recall(key):\n    return key\n")
    question = "Wo wird zwischengespeichert?"
    assert (folder.ken("where", question).code, local.requests) == (1, [])
    local.script = [says({"concept": "caching"}), says({"concept": "none"}), says({"concept": "none"})]
    _, said, first, *_ = folder.ken("where", question, "--route").out.splitlines()
    assert said == "a model says (tiny): the question is about caching (1 request, 100 tokens in, 20 out)"
    assert "def recall" in first and "recall" not in local.requests[0].prompt
    assert "about no known concept, and no code here fits" in folder.ken("where", question, "--route").err
    found = folder.json("where", "recall", "--route")
    assert (found["routed"]["concept"], found["symbols"][0]["name"]) == (None, "recall")

    # A concept that the words only hint at counts no less than one that they miss.
    local.script = [says({"concept": "caching"})]
    assert not folder.json("where", "cache for giraffes and zebras", "--route")["symbols"][0]["is_weak"]

    local.script = [says({"concept": "invented"})]
    run = folder.ken("where", "recall", "--route")
    assert (run.code, run.out, "malformed" in run.err) == (2, "", True)


def test_an_agent_cannot_make_ken_ask_a_model(shop, model):
    offered = {operation.name: operation for operation in all_operations(Surface.MCP)}
    assert [name for name in offered if name.startswith(("enrich", "models", "auth"))] == []
    assert {"route", "via"}.isdisjoint(offered["where"].parameters)
    with closing(Session(shop.root, Surface.MCP)) as session:
        for where in (offered["where"], find_operation("where", Surface.CLI)):
            with pytest.raises(KenError, match="route"):
                session.run(where, {"question": "cart", "route": True}, lambda *both: both)
    assert model.requests == []


@pytest.fixture
def guessing(shop, local):
    shop.write(
        {
            "shop/reports.py": """
                def summary(sheet, basket, thing):
                    sheet.total(1)
                    thing.total(2)
                    basket.total(3)
                    sheet.unheard_of()
                """,
            "shop/prices.py": "def rate(): ...\n",
            "tests/test_prices.py": "def test_page(client):\n    client.get('/about')\n",
            "tests/test_basket.py": "from shop import prices\ndef test_it(basket):\n    basket.total(0)\n",
        }
    )

    def answer(text):
        receiver = re.search(r"(\w+)\.total.*<-- here", text)
        return {"basket": "A", "sheet": "other", "thing": "unsure"}[receiver[1]] if receiver else "no"

    local.otherwise = answering(answer)
    assert counts(shop) == {"symbols": (0, 5), "test links": (0, 1), "guesses": (0, 4)}
    assert "judged 1 test link and 1 guess, leaving 3" in shop.ken("enrich", "--edges", "--limit", "2").out
    shop.ken("enrich", "--edges")
    return shop


def test_a_judged_guess_is_marked_and_stays_a_guess(guessing):
    guessing.write("shop/reports.py", "# Lines shift\n" + guessing.read("shop/reports.py"))
    for command in ("callers", "refs"):
        assert guessing.ken(command, "Cart.total").out.splitlines()[-5:] == [
            "possible: 4 calls of that name on an unknown receiver",
            "shop/reports.py:5 summary  basket.total(3)  (a model says yes)",
            "tests/test_basket.py:3 test_it  basket.total(0)  (a model says yes)",
            "shop/reports.py:4 summary  thing.total(2)  (a model is unsure)",
            "shop/reports.py:3 summary  sheet.total(1)  (a model says no)",
        ]
    guessing.write("shop/sheets.py", "class Sheet:\n    def total(self, row): ...\n")
    assert [call["verdict"] for call in guessing.json("callers", "Sheet.total")["possible"]] == [None] * 4
    assert counts(guessing)["guesses"] == (0, 4)
    guessing.write("shop/reports.py", guessing.read("shop/reports.py").replace("(3)", "(4)"))
    verdicts = [call["verdict"] for call in guessing.json("callers", "Cart.total")["possible"]]
    assert verdicts == [{"holds": "yes", "model": "tiny"}, None, None, None]


def test_a_denied_test_link_goes_last_but_stays_listed(guessing):
    assert "; a model says that it calls Cart.total" in guessing.ken("tests", "Cart", "--explain").out
    guessing.commit()
    guessing.write("shop/prices.py", "def rate():\n    return 2\n")
    first, last = guessing.json("tests", "--diff")["tests"]
    assert (last["path"], last["score"] > first["score"]) == ("tests/test_prices.py", True)
    assert last["verdict"] == {"holds": "no", "model": "tiny", "claim": "tests shop/prices.py"}
    assert guessing.ken("tests", "--diff").out == "tests/test_basket.py\ntests/test_prices.py\n"
