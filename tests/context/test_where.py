import random
from contextlib import closing

import pytest

from codeken.context.concepts.questions import fits
from codeken.context.concepts.seeds import seeds
from codeken.context.concepts.vocabulary import roles
from codeken.core.config import Config
from codeken.core.tokens import estimate
from codeken.index.repository import Repository
from codeken.navigate.scope import Scope

SHOP = {
    "shop/prices.py": """
        import functools


        @functools.lru_cache
        def price_of(item):
            return len(item)


        def label_of(item):
            return item.title()
        """,
    "shop/supplier.py": """
        import time

        import requests


        def order_stock(item):
            for attempt in range(5):
                time.sleep(backoff := 2**attempt)
                if ask(item):
                    return backoff


        def ask(item):
            return requests.post("/stock", item)


        def restock(item):
            order_stock(item)  # 库存不足
        """,
    "shop/billing/one.py": "def first():\n    return 1\n",
    "shop/billing/two.py": "def second():\n    return 2\n",
    "tests/test_prices.py": "def test_cache():\n    assert 'lru ttl evict'\n",
}


@pytest.fixture
def shop(repo):
    return repo.write(SHOP)


def names(answer):
    return [symbol["name"] for symbol in answer["symbols"]]


def test_code_is_found_by_what_it_uses_and_the_two_fits_stand_apart(shop):
    answer = shop.json("where", "caching")
    assert [(concept["name"], concept["fit"]) for concept in answer["concepts"]] == [("caching", 1.0)]
    best = answer["symbols"][0]
    assert (best["name"], best["is_weak"]) == ("price_of", False)
    assert best["fit"] < 1
    assert "uses functools.lru_cache" in best["why"]
    assert "label_of" not in names(answer)
    assert shop.ken("where", "caching").out.startswith("the question fits: caching 1.00\n0.")


def test_a_paraphrase_reaches_a_role(shop):
    assert names(shop.json("where", "where do we try again"))[0] == "order_stock"
    assert names(shop.json("where", "calls to an external service"))[0] == "ask"


def test_an_idiom_finds_its_words_even_where_hyphens_part_them(shop):
    shop.write("shop/web.py", "def finish(reply):\n    reply['X-Frame-Options'] = 'DENY'\n")
    assert names(shop.json("where", "clickjacking"))[0] == "finish"


def test_copied_libraries_come_after_the_product(shop):
    library = "function cache(lru, ttl) { evict(lru, ttl); }\n"
    shop.write(dict.fromkeys(("vendor/a.js", "shop/static/own.js"), library))
    shop.write("shop/static/bundle.js", library + ";\n" * 1000)
    found = shop.json("where", "lru cache")["symbols"]
    assert [s["path"] for s in found if s["name"] == "cache" and not s["is_weak"]] == ["shop/static/own.js"]


def test_a_caller_takes_part_in_what_it_calls(shop):
    shop.write(
        "shop/night.py", "from shop.supplier import order_stock\n\ndef run(attempt):\n    order_stock(1)\n"
    )
    shop.write("shop/day.py", "def run(delay):\n    print(1)\n")
    found = shop.json("where", "retrying")["symbols"]
    assert [(s["path"], "calls order_stock" in s["why"]) for s in found if s["name"] == "run"] == [
        ("shop/night.py", True)
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.go",
            'package a\nimport "compress/flate"\nfunc Pack() { flate.NewWriter(nil, 1) }\nfunc Other() {}\n',
        ),
        ("a.ts", 'import * as p from "pako";\nexport function Pack() { p.run(); }\nfunction Other() {}\n'),
        ("a.rs", "use flate2::Thing;\nfn Pack() { Thing::new(); }\nfn Other() {}\n"),
    ],
)
def test_outside_packages_count_in_every_spelling(repo, path, text):
    assert names(repo.write(path, text).json("where", "compression"))[0] == "Pack"


def test_the_repositorys_own_folders_and_packages_are_concepts(shop):
    answer = shop.json("where", "billing")
    assert "folder:billing" in [concept["name"] for concept in answer["concepts"]]
    assert {"first", "second"} <= set(names(answer))
    assert names(shop.json("find", "ask", "--concept", "package:requests")) == ["ask"]


def test_where_only_imports_show_a_package_its_files_are_its_code(repo):
    repo.write("A.cs", "using Microsoft.AspNetCore.Mvc;\nclass A { void RunFirst() { } }\n")
    repo.write("B.cs", "class B { void RunSecond() { } }\n")
    assert names(repo.json("find", "run", "--concept", "package:Microsoft.AspNetCore.Mvc")) == ["A.RunFirst"]


def test_an_absent_concept_and_a_weak_match_are_said_to_be_so(shop):
    absent = shop.ken("where", "encryption")
    assert absent.code == 1
    assert "fits encryption (1.00), but no code here shows it" in absent.out + absent.err
    assert shop.json("where", "encryption")["concepts"][0]["name"] == "encryption"
    weak = shop.ken("where", "title of a zeppelin or a walrus").out
    assert "the question fits no concept\nno good match; weak:\n" in weak
    assert "no words in the code for: zeppelin, walrus" in weak


def test_odd_questions_get_an_answer_or_a_refusal(shop):
    for text, refusal in (("", "no words"), ("?!", "no words"), ("cache " * 400, "over 2,000 characters")):
        run = shop.ken("where", text)
        assert (run.code, refusal in run.err) == (2, True)
    assert names(shop.json("where", "库存不足在哪里"))[0] == "restock"
    assert names(shop.json("where", "где price_of"))[0] == "price_of"
    assert "concepts are in English" in shop.json("where", "кэширование")["error"]
    assert shop.ken("where", 'the" OR * NEAR(').code in (0, 1)


@pytest.mark.parametrize(
    ("question", "concept"),
    [
        ("where do users log in", "authentication"),
        ("logging", "logging"),
        ("limit the rate", "rate-limiting"),
        ("sign up", "accounts"),
        ("all or nothing", "transactions"),
        ("liveness probe", "health-checks"),
        ("building URLs", "urls"),
        ("serialisation", "serialization"),
        ("local variables", None),
        ("set the author", None),
    ],
)
def test_a_question_is_read_by_phrases_and_not_by_stems_alone(question, concept):
    assert next((fit.concept.name for fit in fits(question, roles())), None) == concept


def test_every_phrase_of_a_role_asks_for_it():
    for role in roles():
        assert [phrase for phrase in role.asked if [fit.fit for fit in fits(phrase, [role])] != [1]] == []


def test_find_keeps_to_a_concept(shop):
    assert names(shop.json("find", "item", "--limit", 30)).count("label_of") == 1
    assert names(shop.json("find", "item", "--concept", "Caching")) == ["price_of"]
    assert shop.ken("find", "label_of", "--concept", "encryption").code == 1
    assert "did you mean caching?" in shop.ken("find", "of", "--concept", "cachng").err
    assert names(shop.json("find", "item", "--concept", "memoize")) == ["price_of"]


def test_only_a_task_that_clearly_fits_a_role_has_seeds(shop):
    with closing(Repository(shop.root, Config())) as repository:
        repository.refresh()

        def seeded(task):
            return [match.symbol.name for match in seeds(repository, task, Scope(repository.graph))]

        assert seeded("Improve the caching\n\nIt is slow.") == ["price_of"]
        assert seeded("label_of gives the wrong title") == []
        assert seeded("the label of an item in the cache has a wrong title") == []
        assert seeded("") == []


def test_the_answer_follows_edits_and_equals_that_of_a_fresh_graph(shop):
    shop.json("where", "billing caching")
    shop.write("shop/mailing/a.py", "import smtplib\n\ndef tell():\n    smtplib.SMTP()\n")
    shop.write("shop/mailing/b.py", "from cachetools import TTLCache\n\ndef kept():\n    TTLCache()\n")
    answers = [shop.json("where", question) for question in ("mailing", "caching")]
    assert "folder:mailing" in [concept["name"] for concept in answers[0]["concepts"]]
    assert "kept" in names(answers[1])
    shop.ken("index", "--force")
    assert [shop.json("where", question) for question in ("mailing", "caching")] == answers


def test_no_budget_is_exceeded(shop):
    chance = random.Random(5)
    for budget in (chance.randint(20, 200) for _ in range(6)):
        for command in (("where", "retry the cached request"), ("concepts",)):
            assert 0 < estimate(shop.ken(*command, "--budget", budget).out) <= budget
