"""Questions with no model: each key is right, and each other option is wrong."""

import itertools
import random
import re
from collections import Counter

import pytest

from codeken.core.config import load_config
from codeken.index.repository import Repository
from codeken.languages.control import conditions, statements
from codeken.languages.control.tokens import parsed
from codeken.languages.language import ParseLimits
from codeken.quiz.evidence import Change
from codeken.quiz.proofs import ideas_for
from codeken.quiz.proofs.drafts import Candidate, Draft, questions_from
from codeken.quiz.proofs.logic import cases_of
from codeken.quiz.records import Span


def asked(repo, level="thorough"):
    """For the last commit, the keys and the wrong options of each kind of question."""
    repository = Repository(repo.root, load_config(repo.root))
    ideas = repository.answer(
        lambda: ideas_for(Change(repository, Span("HEAD^", "HEAD")), level, 20, random.Random(1))
    )
    repository.close()
    found = {}
    for idea in ideas:
        keys, wrongs = found.setdefault(idea.kind, (set(), set()))
        for question in idea.questions:
            for place, option in enumerate(question.options):
                (keys if place == question.key else wrongs).add(option.text)
    return found


def names(options):
    return {option.split("`")[1] for option in options}


def test_a_changed_boundary_and_who_meets_it(clone, person):
    person.change("count > limit", "count >= limit")
    found = asked(clone)
    assert found["condition"] == (
        {"`count` equals `limit`"},
        {"`count` is below `limit`", "`count` is above `limit`"},
    )
    assert names(found["users"][0]) == {"place", "place_many", "try_to_place"}
    assert names(found["users"][1]) <= {"describe", "ship", "offer", "in_stock", "label", "weight"}
    assert next(iter(found)) == "condition"


def test_a_new_error_passes_only_a_caller_that_does_not_catch_it(clone, person):
    person.change("return False", 'raise ValueError("too many")')
    keys, wrongs = asked(clone)["error"]
    assert names(keys) == {"place"}
    assert "try_to_place" in names(wrongs)
    assert "place_many" not in names(wrongs)
    assert next(iter(asked(clone, "relaxed"))) == "users"


def test_a_changed_default(clone, person):
    person.change("limit=10", "limit=5")
    assert asked(clone)["default"][0] == {"`reserve(item, count, limit=10)`", "`reserve(item, count)`"}


def test_a_call_that_no_longer_fits(clone, person):
    person.change("count, limit=10", "count, *, limit=10")
    keys, wrongs = asked(clone)["parameters"]
    assert keys == {"`reserve(item, count, limit)`"}
    assert "`reserve(item, count, limit=...)`" in wrongs


def test_a_removed_name_but_not_a_moved_one(clone, person):
    clone.write("stock.py", clone.read("stock.py") + "\n\ndef spare(): ...\n\n\ndef other(): ...\n").commit()
    clone.write("more.py", "def other(): ...\n")
    person.change("\n\ndef spare(): ...\n\n\ndef other(): ...\n", "")
    assert asked(clone)["removed"][0] == {"`spare`"}


def test_a_route(clone, person):
    views = [
        f'@app.get("/{name}")\ndef view_{name}():\n    return orders.{name}(1)\n'
        for name in ("place", "ship", "offer")
    ]
    clone.write(
        "web.py", "import orders\nfrom flask import Flask\napp = Flask(__name__)\n" + "\n".join(views)
    ).commit()
    person.change("grams / 1000", "grams / 1024")
    assert asked(clone)["route"] == ({"`GET /ship`"}, {"`GET /place`", "`GET /offer`"})


def test_a_test_that_is_not_named_for_the_change(repo):
    files = {
        "money.ts": "export function round(x) { return x }\n",
        "bill.ts": "import { round } from './money'\nexport function bill() { return round(1) }\n",
    }
    files |= {f"{name}.ts": f"export function {name}() {{}}\n" for name in ("cart", "stock")}
    for name, call in (("bill", "bill"), ("cart", "cart"), ("stock", "stock"), ("money", "round")):
        files[f"{name}.test.ts"] = f"import {{ {call} }} from './{name}'\nit('works', () => {{ {call}() }})\n"
    repo.write(files).commit()
    repo.write("money.ts", "export function round(x) { return x + 1 }\n").commit()
    assert asked(repo)["test"] == ({"`bill.test.ts`"}, {"`cart.test.ts`", "`stock.test.ts`"})


@pytest.mark.parametrize(
    "doubtful",
    [
        "def doubt(thing):\n    thing = thing.other\n    thing.reserve(1, 2)\n",
        "def doubt(pool):\n    pool.clear()\n    pool.submit(place)\n",
        "class Lock:\n def __enter__(self): place(1)\ndef doubt():\n with Lock():\n  pass\n",
        "class Lock:\n def __exit__(self): place(1)\ndef doubt(lock):\n with lock:\n  pass\n",
        "class A:\n def f(s): ...\nclass B(A):\n def f(s): place(1)\ndef doubt(a: A):\n x = 1\n a.f()\n",
        "class App:\n def __call__(self): place(1)\n def doubt(self):\n  import web\n  web.serve(self)\n",
    ],
)
def test_what_may_reach_the_change_is_never_a_wrong_option(clone, person, doubtful):
    clone.write(
        "orders.py", "from stock import reserve\n\ndef place(item):\n    reserve(item, 1)\n\n" + doubtful
    ).commit()
    person.change("def label(item):\n    name = item.name\n    return name.title()\n\n\n", "")
    person.change("item.count -= count", "item.count -= 2 * count")
    assert names(asked(clone)["users"][1]) == {"in_stock", "weight"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "export function f(n: number) {\n  if (n > 3) {\n    go()\n  }\n}\n"),
        ("a.go", "package a\nfunc F(n int) {\n\tif n > 3 {\n\t\trun()\n\t}\n}\n"),
        ("A.java", "class A {\n  void f(int n) {\n    if (n > 3) {\n      go();\n    }\n  }\n}\n"),
        ("A.cs", "class A {\n  void F(int n) {\n    if (n > 3) {\n      Go();\n    }\n  }\n}\n"),
        ("a.rs", "fn f(n: i32) {\n    if n > 3 {\n        go();\n    }\n}\n"),
        ("a.c", "void f(int n) {\n  if (n > 3)\n    go();\n}\n"),
        ("a.cpp", "void f(int n) {\n  if (n > 3) {\n    go();\n  }\n}\n"),
        ("a.php", "<?php\nfunction f($n) {\n  if ($n > 3) {\n    go();\n  }\n}\n"),
        ("a.rb", "def f(n)\n  go unless n > 3\nend\n"),
    ],
)
def test_a_changed_boundary_in_each_language(repo, path, text):
    repo.write(path, text).commit()
    repo.write(path, text.replace("> 3", ">= 3")).commit()
    assert {key.replace("$", "") for key in asked(repo)["condition"][0]} == {"`n` is `3`"}


def test_the_cases_agree_with_python_itself():
    chance = random.Random(8)
    tests = ["a", "not a", "a is None", "b > 2", "b <= 3", "4 == b", "c != 'x'", "c in ('x', 'y')", "d"]
    said = {"is truthy": 7, "is falsy": 0, "is falsy, but not `None`": 0, "is something else": "other"}

    def condition():
        parts = chance.sample(tests, 3)
        return chance.choice(["{} and {}", "{} or not ({} and {})", "({} or {}) and {}", "{}"]).format(*parts)

    compared = 0
    for _ in range(120):
        source = (
            f"def f(a, b, c, d):\n if {condition()}:\n  return 1\n if {condition()}:\n  pass\n"
            f" elif {condition()}:\n  return 2\n else:\n  return 3 if {condition()} else 4\n"
        )
        scope = {}
        exec(source, scope)
        for node in statements.descendants(parsed("python", source, ParseLimits())):
            if node.type == "integer" and node.parent.type in ("return_statement", "conditional_expression"):
                for case in cases_of([guard.formula for guard in conditions.guards_of(node)]):
                    given = {
                        name: eval(one.literal) if one.literal else said.get(one.said, 9)
                        for name, one in case.values.items()
                    }
                    result = scope["f"](**dict.fromkeys("abcd", 0) | given)
                    assert (result == int(node.text)) == all(case.outcomes), (source, str(case))
                    compared += 1
    assert compared > 2000


def test_neither_place_nor_length_nor_familiar_words_point_at_the_key():
    chance, wins = random.Random(3), Counter()
    words = ["cart", "total", "tax", "order", "ship", "weight", "label", "stock"]
    for _ in range(400):
        texts = [" ".join(parts) for size in (1, 2, 3) for parts in itertools.combinations(words, size)]
        right, *wrongs = (Candidate(text, "") for text in chance.sample(texts, 9))
        draft = Draft("kind", "aspect", 1, "Which?", "a.py", 1, "", [right], wrongs)
        (question,) = questions_from([draft], "cart total", chance)
        options = [option.text for option in question.options]
        wins["first"] += question.key == 0
        wins["longest"] += max(options, key=len) == right.text
        wins["familiar"] += (
            max(options, key=lambda text: len(re.findall("cart|total", text)) / len(text.split()))
            == right.text
        )
    assert all(20 < count < 120 for count in wins.values()), wins
