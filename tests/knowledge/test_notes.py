"""A note stays with its symbol, and shows where that does."""

import random
import shutil

import pytest

import codeken
from codeken.core.tokens import estimate

PRICE = """\
def price(items, rate):
    net = sum(item.cost for item in items)
    rebate = net // 10 if len(items) > 5 else 0
    return round((net - rebate) * (1 + rate))
"""
EDITED = PRICE.replace("> 5", "> 6")
OTHER = "def weigh(items, rate):\n    return max(item.grams for item in items)\n"


def renamed(text):
    return text.replace("price", "cost_of")


def as_method(text):
    return "class Till:\n" + "".join(f"  {line}\n" for line in text.replace("    ", "  ").splitlines())


def states(repo, *arguments):
    notes = repo.json("note", "list", *arguments)["notes"]
    return [
        (note["ref"], "gone" if note["gone"] else "stale" if note["stale"] else "fresh") for note in notes
    ]


def change(repo, files):
    for path, text in files.items():
        repo.remove(path) if text is None else repo.write(path, text)


@pytest.fixture
def noted(repo):
    assert repo.write("a.py", PRICE + OTHER).ken("note", "add", "price", "Rounds half to even").code == 0
    return repo


@pytest.mark.parametrize(
    ("files", "ref", "state"),
    [
        ({"a.py": OTHER.replace("max", "min") + "\n\n" + PRICE}, "a.py#price", "fresh"),
        (
            {"a.py": PRICE.replace("    ", "\t").replace("\n", " \r\n").encode("utf-16")},
            "a.py#price",
            "fresh",
        ),
        ({"a.py": EDITED}, "a.py#price", "stale"),
        ({"a.py": renamed(PRICE) + OTHER}, "a.py#cost_of", "fresh"),
        ({"a.py": PRICE.replace("price", "net")}, "a.py#net", "fresh"),
        ({"a.py": renamed(EDITED) + OTHER}, "a.py#cost_of", "stale"),
        ({"a.py": as_method(PRICE)}, "a.py#Till.price", "fresh"),
        ({"a.py": OTHER, "b.py": PRICE}, "b.py#price", "fresh"),
        ({"a.py": OTHER, "b.py": EDITED}, "b.py#price", "stale"),
        ({"a.py": OTHER, "b.py": renamed(PRICE)}, "b.py#cost_of", "fresh"),
        ({"a.py": None, "lib/c.py": PRICE + OTHER}, "lib/c.py#price", "fresh"),
        ({"a.py": OTHER}, "a.py#price", "gone"),
        ({"a.py": OTHER.replace("weigh", "heaviest")}, "a.py#price", "gone"),
        ({"a.py": OTHER, "b.py": "def price(self):\n    return self.tag\n"}, "a.py#price", "gone"),
        ({"a.py": None, "b.py": PRICE, "c.py": PRICE}, "a.py#price", "gone"),
    ],
)
def test_what_becomes_of_a_note(noted, files, ref, state):
    change(noted, files)
    assert states(noted) == [(ref, state)]


def test_a_note_never_jumps_to_a_twin_that_was_there_all_along(repo):
    repo.write({"a.py": PRICE, "b.py": PRICE + renamed(PRICE)}).ken("note", "add", "a.py#price", "Ours")
    repo.remove("a.py")
    assert states(repo) == states(repo, "a.py") == states(repo, "a.py#price") == [("a.py#price", "gone")]
    assert repo.ken("note", "list").out == "note 1 on a.py#price (gone): Ours\n"


def test_nor_to_a_namesake_that_moves(repo):
    repo.write({"a.py": PRICE, "b.py": EDITED}).ken("note", "add", "a.py#price", "Ours")
    change(repo, {"a.py": None, "b.py": None, "c.py": EDITED})
    assert states(repo) == [("a.py#price", "gone")]


def test_notes_on_a_file_a_class_and_a_method_follow_together(repo):
    repo.write("a.py", as_method(PRICE))
    for ref in ("a.py", "Till", "Till.price"):
        repo.ken("note", "add", ref, f"About {ref}")
    change(repo, {"a.py": None, "b.py": as_method(PRICE).replace("Till", "Desk")})
    assert states(repo) == [("b.py", "stale"), ("b.py#Desk", "fresh"), ("b.py#Desk.price", "fresh")]
    repo.write("b.py", as_method(EDITED).replace("Till", "Desk"))
    assert states(repo, "Desk", "--stale") == [("b.py#Desk", "stale"), ("b.py#Desk.price", "stale")]


def test_a_method_goes_with_its_class_and_not_to_any_that_has_one_like_it(repo):
    closing = "\n    def close(self):\n        self.stream.close()\n"
    repo.write("a.py", f"class Url:{closing}class Pipe:{closing}")
    for ref in ("Url.close", "Pipe.close"):
        repo.ken("note", "add", ref, "Twice is harmless")
    rewritten = "class Url:\n    def close(self, force):\n        self.socket.shut(force)\n"
    repo.write(
        {
            "a.py": "class Tap:\n    def close(self):\n        pass\n",
            "b.py": f"{rewritten}class Door:{closing}",
        }
    )
    assert states(repo) == [("b.py#Url.close", "stale"), ("a.py#Pipe.close", "gone")]


def test_a_new_overload_does_not_take_the_note(repo):
    method = "  int f(int a) { return a + 1; }\n"
    repo.write("A.java", f"class A {{\n{method}}}\n").ken("note", "add", "A.java:2", "Adds one")
    repo.write("A.java", f"class A {{\n  int f() {{ return 0; }}\n{method}}}\n")
    (note,) = repo.json("note", "list")["notes"]
    assert (note["symbol"]["line"], note["stale"]) == (3, False)


def test_each_branch_has_the_note_where_it_has_the_symbol(noted):
    noted.commit()
    noted.git("switch", "--quiet", "--create", "topic")
    noted.write("a.py", renamed(PRICE))
    shutil.rmtree(noted.root / ".ken")
    assert "Rounds half" in noted.ken("show", "cost_of").out
    noted.write("a.py", renamed(EDITED) + "def price(): ...\n").commit()
    for branch, state in [("main", ("a.py#price", "fresh")), ("topic", ("a.py#cost_of", "stale"))] * 2:
        noted.git("switch", "--quiet", branch)
        assert states(noted) == [state]


def test_a_note_survives_any_run_of_renames_moves_and_edits(noted):
    chance, path, name, limit = random.Random(7), "a.py", "price", 5
    with codeken.open(noted.root) as ken:
        for _ in range(15):
            noted.write(path, OTHER)
            step = chance.choice(["move", "rename", "edit"])
            path = chance.choice(["a.py", "b.py", "c/d.py"]) if step == "move" else path
            name = chance.choice(["price", "charge", "bill"]) if step == "rename" else name
            limit = chance.choice([5, 6]) if step == "edit" else limit
            noted.write(path, OTHER + PRICE.replace("price", name).replace("5", str(limit)))
            (note,) = ken.note_list()["notes"]
            assert (note["ref"], note["stale"]) == (f"{path}#{name}", limit != 5)


def test_adding_it_again_confirms_a_stale_note_and_rm_removes_it(noted):
    noted.write("a.py", EDITED).ken("note", "add", "price", "Rounds half to even")
    assert states(noted) == [("a.py#price", "fresh")]
    assert (noted.ken("note", "rm", 1, 2).code, len(states(noted))) == (1, 1)
    assert noted.ken("note", "rm", 1).out == "removed note 1 on a.py#price: Rounds half to even\n"
    assert noted.json("note", "list") == {"notes": []}
    assert noted.json("note", "add", "price", "Another")["id"] == 2


def test_a_note_shows_in_outline_show_and_context(shop):
    text = "Tax is in cents'); DROP TABLE notes; --\n## 税"
    shop.ken("note", "add", "Cart.total", "-", "--author", "payments", stdin=text)
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("100", "200"))
    assert shop.json("note", "list")["notes"][0]["text"] == text
    asked = ["outline shop/cart.py", "show Cart", "show total", "show total --level 1", "context total"]
    for command in asked:
        assert f"(stale, payments): {' '.join(text.split())}\n" in shop.ken(*command.split()).out
    assert shop.json("context", "total")["notes"] == shop.json("show", "total")["symbols"][0]["notes"] != []
    assert "Tax is" not in shop.ken("show", "checkout").out + shop.ken("outline", "shop/orders.py").out


def test_notes_and_memory_stay_within_every_budget(shop):
    with codeken.open(shop.root) as ken:
        for number in range(12):
            ken.note_add("Cart.total", f"Remark {number} " + "on rounding " * 4 * number)
            ken.memory_add(f"The cart total, part {number} " + "is settled " * 4 * number)
    for budget in (20, 45, 150, 600):
        for command in ("outline shop/cart.py", "show total", "context cart total"):
            out = shop.ken(*command.split(), "--budget", budget).out
            assert estimate(out) <= budget
            assert budget < 150 or all(words in out for words in ("Remark 0", "def total", " more")), out
        assert shop.json("context", "cart total", "--budget", budget)["tokens"] <= budget


def test_bad_input_stores_nothing(shop):
    for arguments, code in ((["chekout", "x"], 1), (["Cart", " "], 2), (["Cart", "x " * 6000], 2)):
        assert shop.ken("note", "add", *arguments).code == code
    assert not (shop.root / ".git/ken/state.db").exists()


def test_a_note_follows_a_tiny_file_but_not_to_its_old_twin(shop):
    shop.write({"a.py": "import os\n", "twin.py": "import os\n"})
    shop.ken("note", "add", "a.py", "Keep")
    shop.write("b.py", "import os\n").remove("a.py")
    assert "on b.py" in shop.ken("note", "list").out
    shop.remove("b.py")
    assert "gone" in shop.ken("note", "list").out
