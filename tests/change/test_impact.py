import pytest

FILES = {
    "price.py": """
        class Rule:
            def apply(self): ...

        def total():
            return 1

        def unused():
            return 2
        """,
    "cart.py": """
        from price import Rule, total

        class Sale(Rule):
            def apply(self): ...

        def checkout(rule: Rule):
            rule.apply()
            return total()

        def schedule(pool):
            pool.submit(total)
        """,
    "api.py": "import cart\n\ndef order():\n    cart.checkout(cart.Sale())\n",
    "tests/test_api.py": "import api\n\ndef test_order():\n    api.order()\n",
}


@pytest.fixture
def shop(repo):
    repo.write(FILES).commit()
    return repo


def impacted(answer):
    return {one["name"]: (one["depth"], one["relation"]) for one in answer["impacted"]}


def changed(answer):
    return {one["name"]: one["change"] for one in answer["changed"]}


def test_callers_uses_importers_and_tests_come_by_depth(shop):
    answer = shop.json("impact", "total", "--depth", "3")
    assert impacted(answer) == {
        "checkout": (1, "calls"),
        "schedule": (1, "uses"),
        "cart.py": (1, "imports"),
        "order": (2, "calls"),
        "test_order": (3, "calls"),
    }
    assert answer["tests"] == [{"path": "tests/test_api.py", "depth": 3}]


def test_overriders_and_calls_through_a_base_count(shop):
    base, override = (
        impacted(shop.json("impact", ref, "--depth", "1")) for ref in ("Rule.apply", "Sale.apply")
    )
    assert base == {"checkout": (1, "calls"), "Sale.apply": (1, "overrides")}
    assert override == {"checkout": (1, "may call")}


def test_a_file_stands_for_all_that_it_defines(shop):
    assert set(impacted(shop.json("impact", "cart.py", "--depth", "1"))) == {"order", "api.py"}


def test_a_diff_labels_each_change_and_keeps_the_callers_of_deleted_code(shop):
    shop.write(
        "price.py", "class Rule:\n    def apply(self, x): ...\n\ndef spare():\n    return 2\n\nNEW = 1\n"
    )
    answer = shop.json("impact", "--diff")
    assert changed(answer) == {
        "Rule.apply": "re-signed",
        "total": "removed",
        "spare": "renamed",
        "NEW": "added",
    }
    assert impacted(answer)["schedule"] == (1, "uses")


def test_a_moved_file_is_one_change(shop):
    shop.git("mv", "api.py", "routes.py")
    answer = shop.json("impact", "--diff")
    assert [(one["name"], one["change"], one["former"]) for one in answer["changed"]] == [
        ("routes.py", "renamed", "api.py")
    ]
    assert answer["tests"] == [{"path": "tests/test_api.py", "depth": 1}]


def test_a_deleted_file_lists_its_symbols(shop):
    shop.remove("api.py")
    assert changed(shop.json("impact", "--diff")) == {"api.py": "removed", "order": "removed"}


def test_a_clean_tree_has_no_impact_but_an_unknown_base_is_an_error(shop):
    assert shop.ken("impact", "--diff") == (0, "nothing differs from HEAD\n", "")
    assert [shop.ken("impact", *words).code for words in (("--diff", "--base", "nope"), (), ("nope",))] == [
        2,
        2,
        1,
    ]


def test_a_hub_obeys_the_budget_and_says_what_is_missing(shop):
    shop.write("many.py", "from price import total\n" + "".join(f"def f{n}(): total()\n" for n in range(400)))
    text = shop.ken("impact", "total", "--limit", "999999999999", "--budget", "200").out
    assert len(text) <= 800
    assert "more symbols" in text
