import random
from contextlib import closing

import pytest

from codeken.context.locate import Located
from codeken.context.locate.search import QUERIED_TERMS
from codeken.core.config import Config
from codeken.core.tokens import estimate
from codeken.index.repository import Repository
from codeken.navigate.scope import Scope

FILES = {
    "shop/tax.py": '''
        def rate_for(country):
            return {"de": 19}[country]


        def add_tax(amount, country):
            """Add the sales tax of a country."""
            return amount * (100 + rate_for(country))
        ''',
    "shop/orders.py": """
        from shop.tax import add_tax


        def checkout(amount):
            if amount < 0:
                raise ValueError("refunds go through the ledger")
            return add_tax(amount, "de")
        """,
    "shop/mail.py": "def send_newsletter(reader):\n    return reader\n",
    "tests/test_tax.py": "from shop.tax import add_tax\n\n\ndef test_add_tax():\n    add_tax(1, 'de')\n",
}


@pytest.fixture
def taxes(repo):
    return repo.write(FILES)


def forms(result):
    return [(symbol["name"], symbol["form"]) for symbol in result["symbols"]]


def test_the_match_has_its_body_and_its_neighbours_their_signatures(taxes):
    result = taxes.json("context", "the sales tax is added twice")
    assert forms(result)[0] == ("add_tax", "body")
    assert {"rate_for", "checkout"} <= dict(forms(result)).keys()
    assert "send_newsletter" not in result["text"]
    assert result["text"].count("## shop/tax.py\n") == 1
    assert taxes.ken("context", "the sales tax is added twice").out == result["text"]


@pytest.mark.parametrize(
    ("task", "first"),
    [
        ("ValueError: refunds go through the ledger", "checkout"),
        ('Traceback:\n  File "/srv/app/shop/tax.py", line 2, in x\nKeyError', "rate_for"),
        ("    at C:\\work\\shop\\mail.py:2:5", "send_newsletter"),
        ("请修改rate_for函数", "rate_for"),
        ("почему checkout так медленно работает", "checkout"),
        ("the test of adding tax fails", "test_add_tax"),
    ],
)
def test_the_right_code_comes_first(taxes, task, first):
    assert forms(taxes.json("context", "-", stdin=task))[0] == (first, "body")


def test_what_a_file_imports_outranks_what_is_popular_everywhere(repo):
    repo.write(
        {
            "lib/log.py": "def log(text): pass\n",
            "lib/prices.py": "from lib.log import log\ndef price_of(item): log(item)\n",
        }
    )
    repo.write({f"apps/a{n}/view.py": "from lib.log import log\ndef view(): log(1)\n" for n in range(40)})
    repo.write("apps/till/view.py", "from lib.prices import price_of\ndef view(): return price_of(1)\n")
    assert forms(repo.json("context", "apps/till/view.py")) == [
        ("apps/till/view.py", "body"),
        ("view", "body"),
        ("price_of", "signature"),
    ]


def test_a_function_too_large_to_fit_shows_the_passage_that_matches(repo):
    body = [f"    value{n} = compute({n})" for n in range(400)]
    body[300] = "    raise OverflowError('the warehouse is flooded')"
    repo.write("a.py", "def restock():\n" + "\n".join(body) + "\n")
    result = repo.json("context", "warehouse flooded", "--budget", 300)
    assert forms(result) == [("restock", "excerpt")]
    assert (
        "def restock():" in result["text"]
        and "... :298\n    value296" in result["text"]
        and body[300] in result["text"]
    )


def test_a_method_is_not_repeated_within_its_class(repo):
    repo.write("a.py", "class Invoice:\n    def invoice_number(self):\n        return 'unique'\n")
    assert repo.json("context", "invoice number")["text"].count("'unique'") == 1


def test_what_does_not_fit_is_listed_and_can_be_shown(taxes):
    result = taxes.json("context", "sales tax", "--budget", 40)
    assert f"{len(result['dropped'])} dropped (raise --budget)" in result["text"]
    assert taxes.ken("show", *result["dropped"]).code == 0


def test_path_keeps_to_a_part_of_the_tree(taxes):
    assert {s["path"] for s in taxes.json("context", "add tax", "--path", "tests")["symbols"]} == {
        "tests/test_tax.py"
    }


def test_an_empty_task_is_refused_and_an_unrelated_one_finds_nothing(taxes):
    assert taxes.ken("context", " ").code == 2
    assert taxes.ken("context", 'zeppelin " NEAR( *').code == 1
    assert taxes.json("context", "zeppelin")["symbols"] == []


def test_a_long_text_is_searched_by_its_rarest_words_alone(repo):
    common = [a + b + "x" for a in "bcdfghjklm" for b in "bcdfghjklm"]
    repo.write({f"m{n}.py": f"def f{n}():\n    return '{' '.join(common)}'\n" for n in range(8)})
    repo.write("rare.py", "def needle():\n    return 'quokka'\n")
    with closing(Repository(repo.root, Config())) as repository:
        text = "a title\n" + " ".join([*common, "quokka"])
        weights = repository.answer(lambda: Located(repository, text, Scope(repository.graph)).term_weights)
    assert len(weights) == QUERIED_TERMS
    assert max(weights, key=weights.get) == "quokka"


WORDS = ["order", "price", "ledger", "refund", "größe", "用户", "token", "stock"]


def random_files(generator):
    files, names = {}, []
    for number in range(8):
        lines = [f"from m{module} import {name}" for module, name in names]
        for _ in range(4):
            name = "_".join(generator.sample(WORDS, 2)) + str(len(names))
            indent = "    " * generator.randrange(2)
            lines += [f"class C{name}:"] * bool(indent) + [f"{indent}def {name}(a):"]
            for _ in range(generator.choice([1, 3, 60])):
                callee = generator.choice(names)[1] if names else "print"
                lines.append(
                    f"{indent}    {callee}({generator.choice(WORDS)!r}, password='x{generator.randrange(9)}')"
                )
            names += [] if indent else [(number, name)]
        files[f"m{number}.py"] = "\n".join(lines) + "\n"
    return files


@pytest.mark.parametrize("seed", range(3))
def test_the_budget_is_never_exceeded(repo, seed):
    generator = random.Random(seed)
    repo.write(random_files(generator))
    for _ in range(25):
        task = " ".join(generator.sample([*WORDS, "m3.py"], generator.randint(1, 3)))
        budget = int(20 * 200 ** generator.random())
        result = repo.json("context", task, "--budget", budget)
        assert len(result["text"]) / 4 <= estimate(result["text"]) == result["tokens"] <= budget
        handles = [symbol["handle"] for symbol in result["symbols"]]
        assert all(s["name"].rpartition(".")[2] in result["text"] for s in result["symbols"])
        assert handles or result["dropped"]
        assert not set(handles) & set(result["dropped"])


def test_answers_do_not_depend_on_the_order_in_which_files_were_indexed(repo):
    for path, text in reversed(random_files(random.Random(9)).items()):
        repo.write(path, text).ken("index")
    questions = [("context", "refund order"), ("context", "m4.py"), ("map",), ("find", "ledger")]
    before = [repo.ken(*question) for question in questions]
    repo.ken("index", "--force")
    assert [repo.ken(*question) for question in questions] == before
    assert all(run.code == 0 for run in before)


def test_a_field_named_in_passing_does_not_push_out_the_code(repo):
    repo.write("options.py", "class Options:\n    max_size = 1\n")
    repo.write("split.py", "def split_chunks(small):\n    return small\n")
    result = repo.json("context", "split chunks are too small with max_size")
    assert ("split_chunks", "body") in forms(result)


def test_a_named_file_too_large_to_fit_gives_its_methods(repo):
    methods = "".join(f"    def step{n}(self):\n" + "        print(self)\n" * 30 for n in range(8))
    repo.write("my app/job.py", f"class Job:\n{methods}")
    shown = dict(forms(repo.json("context", "my app/job.py", "--budget", 600)))
    assert (shown["Job"], shown["Job.step0"], shown["Job.step7"]) == ("signature", "body", "signature")


def test_a_name_with_many_definitions_and_no_words_is_still_found(repo):
    repo.write({f"m{n}.py": "def f(): pass\n" for n in range(10)})
    assert forms(repo.json("context", "f"))[0] == ("f", "body")
