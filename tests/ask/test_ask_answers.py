import json
import random
import shlex

import pytest

from codeken.core.tokens import estimate
from codeken.surfaces.mcp.connection import Connection


def commands(out):
    return [line.removeprefix("$ ken ") for line in out.splitlines() if line.startswith("$ ken ")]


def listed(store, question):
    return [thing["address"] for thing in store.json("ask", question)["parts"][-1]["things"]]


@pytest.mark.parametrize(
    "question",
    ["which modules import money.py", "who calls total in GiftCart", 'search for "-1"', "who owns cart.py"],
)
def test_an_answer_is_the_command_that_it_shows_and_what_that_prints(store, question):
    run = store.ken("ask", question)
    [command] = commands(run.out)
    direct = store.ken(*shlex.split(command))
    assert (run.code, run.out) == (direct.code, f"$ ken {command}\n{direct.out}")


def test_one_list_feeds_the_next_question(store):
    run = store.ken("ask", "who last changed the files that import money.py?")
    assert commands(run.out) == [
        "deps shop/money.py --reverse",
        "git log --path shop/cart.py --limit 1",
        "git log --path shop/orders.py --limit 1",
        "git log --path tests/test_money.py --limit 1",
    ]
    assert run.out.count("Second Author") == 1
    assert "more commit" not in run.out


def test_lists_are_filtered_grouped_and_compared(store):
    assert listed(store, "which tests call round_price") == ["tests/test_money.py#test_rounding"]
    assert listed(store, "which classes call round_price") == ["shop/cart.py#Cart"]
    assert listed(store, "what calls both round_price and Cart.total") == ["shop/orders.py#checkout"]
    assert listed(store, "which files import cart.py but not money.py") == ["shop/adapters/web.py"]
    assert listed(store, "direct subclasses of Cart") == ["shop/cart.py#GiftCart"]
    assert listed(store, "private methods of Cart") == ["shop/cart.py#Cart._check"]
    assert listed(store, "which libraries does money.py import") == ["decimal"]
    assert listed(store, "which files import decimal") == ["shop/money.py"]
    assert listed(store, "who raises PaymentError") == ["shop/orders.py#checkout"]
    assert listed(store, "who changed cart.py in 2021") == ["First Author"]
    assert listed(store, "which files changed in June 2022") == ["shop/cart.py"]
    assert "Open the shop" in store.ken("ask", "when was cart.py added").out
    assert "Charge for gifts" not in store.ken("ask", "when was cart.py added").out


def test_a_count_or_a_verdict_comes_first(store):
    summaries = {
        "how many functions call round_price": "4 callers",
        "how many commits touched cart.py": "2 commits",
        "how many people have changed cart.py": "2 people",
        "does checkout call round_price": "yes",
        "does run call round_price": "no, not directly",
        "is WishList a subclass of Cart": "yes",
        "is Cart a subclass of WishList": "no",
    }
    assert {one: store.ken("ask", one).out.splitlines()[1] for one in summaries} == summaries


def test_bases_are_listed_nearest_first(store):
    bases = store.json("bases", "WishList")["bases"]
    assert [(base["name"], base["direct"]) for base in bases] == [("GiftCart", True), ("Cart", False)]
    assert store.json("bases", "GiftCart")["overriding"] == ["total"]
    assert [base["name"] for base in store.json("bases", "GiftCart.total")["bases"]] == ["Cart.total"]


def test_methods_that_stand_apart_from_their_type_are_its_own(folder):
    cart = "package shop\n\ntype Cart struct{}\n\nfunc (c Cart) Total() int { return 0 }\n"
    folder.write({"cart.go": cart, "tax.go": "package shop\n\nfunc (c Cart) Tax() {}\nfunc Rate() {}\n"})
    assert listed(folder, "what methods does Cart have") == ["cart.go#Cart.Total", "tax.go#Cart.Tax"]


def test_a_name_with_several_definitions_is_answered_for_each(store):
    assert commands(store.ken("ask", "who calls total").out) == [
        "callers shop/cart.py#Cart.total",
        "callers shop/cart.py#GiftCart.total",
    ]


def test_a_typo_in_an_english_word_is_read_and_owned_up_to(store_without_git):
    out = store_without_git.ken("ask", "what improts cart.py").out
    assert commands(out) == ["deps shop/cart.py --reverse"]
    assert '"improts" was taken for a typo' in out


def test_a_misspelt_name_is_suggested_and_never_answered_for(store):
    run = store.ken("ask", "who calls chekout")
    assert (run.code, run.out) == (1, "")
    assert "did you mean shop/orders.py#checkout?" in run.err


def test_a_miss_names_the_unknown_word_and_the_nearest_forms(store):
    run = store.ken("ask", "who calls checkout recklessly")
    assert (run.code, run.out) == (1, "")
    assert '"recklessly"' in run.err
    assert store.json("ask", "who calls checkout recklessly")["forms"][0] == "who calls checkout"
    assert "cannot be narrowed by a time" in store.ken("ask", "who calls checkout since March").err


@pytest.mark.parametrize(
    ("text", "code", "advice"),
    [
        (" ?", 2, "is empty"),
        ("who calls " * 5000, 2, "`ken context`"),
        ("谁调用了 checkout", 1, "English only"),
    ],
    ids=["empty", "long", "foreign"],
)
def test_bad_input_gets_a_next_step(folder, text, code, advice):
    run = folder.ken("ask", text)
    assert (run.code, run.out) == (code, "")
    assert advice in run.err


def test_scrambled_questions_never_crash_or_pass_the_budget(store):
    chance = random.Random(11)
    words = "who calls tests the of in not it Cart total cart.py shop/ last 2 weeks ' ` \" ( 's @ * #"
    forms = [
        "who calls Cart.total",
        "which tests cover the callers of round_price",
        "show cart.py",
        "what is in Cart",
    ]
    for _ in range(20):
        question = chance.choice(forms).split()
        for word in chance.sample(words.split(), chance.choice([0, 0, 1, 3])):
            question.insert(chance.randrange(len(question) + 1), word)
        budget = chance.randint(20, 120)
        run = store.ken("ask", "--no-refresh", "--budget", budget, "--", " ".join(question))
        assert run.code in (0, 1), (question, run.err)
        assert estimate(run.out) <= budget


def test_over_mcp_it_answers_but_never_writes(store):
    connection = Connection(store.root, refresh=True)
    connection.start()
    assert "$ ken callers checkout" in connection.call("ask", {"question": "who calls checkout"}).text
    for question in ("remember that money is in cents", "note on Cart: holds no prices"):
        assert connection.call("ask", {"question": question}).is_error
    assert store.json("memory", "list")["memories"] == []
    assert store.json("note", "list")["notes"] == []


def test_the_plan_is_plain_data(store):
    answer = json.loads(store.ken("ask", "--json", "which tests cover the callers of add_tax").out)
    source = {"operation": "callers", "each": "ref", "refs": ["add_tax"]}
    assert answer["plan"] == {
        "steps": [{"operation": "tests", "arguments": {"explain": True}, "each": "ref", "source": source}]
    }
