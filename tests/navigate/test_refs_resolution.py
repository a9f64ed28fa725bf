import pytest


def place(repo, ref):
    (symbol,) = repo.json("show", "--level", 0, "--", ref)["symbols"]
    return f"{symbol['path']}:{symbol['line']} {symbol['name']}"


@pytest.mark.parametrize(
    "ref",
    [
        "Cart.total",
        "Cart.total()",
        "shop/cart.py#Cart.total",
        "cart.py#Cart.total",
        "shop/cart.py::Cart::total",
        "shop/cart.py:20",
        "shop/cart.py:22",
        "shop/cart.py:22:9",
        "shop.cart.Cart.total",
    ],
)
def test_every_spelling_reaches_the_same_symbol(store, ref):
    assert place(store, ref) == "shop/cart.py:20 Cart.total"


def test_a_handle_survives_an_edit_above_it(store):
    handle = store.json("find", "checkout")["symbols"][0]["handle"]
    store.write("shop/orders.py", b"\n\n\n" + store.read("shop/orders.py").encode())
    assert place(store, handle) == "shop/orders.py:8 checkout"


@pytest.mark.parametrize("ref", ["shop/cart.py", "cart.py", "shop.cart", "shop/cart.py:2"])
def test_a_path_or_a_module_names_the_file(store, ref):
    assert place(store, ref) == "shop/cart.py:1 shop/cart.py"


def test_overloads_and_setters_make_no_name_ambiguous(store):
    assert place(store, "rounded") == "shop/money.py:12 rounded"
    assert place(store, "shop/cart.py#size") == "shop/cart.py:25 Cart.size"


def test_an_inherited_member_is_found_through_the_subclass(store):
    assert place(store, "GiftCart.is_free") == "shop/cart.py:10 Basket.is_free"


def test_two_definitions_in_one_file_stay_apart(repo):
    repo.write("a.py", "import os\nif os.name:\n    def f(): pass\nelse:\n    def f(): pass\n")
    assert [symbol["line"] for symbol in repo.json("callers", "a.py#f")["candidates"]] == [3, 5]


def test_an_ambiguous_name_lists_its_candidates_with_source_first(store):
    run = store.ken("callers", "format_price")
    candidates = store.json("callers", "format_price")["candidates"]
    assert run.code == 1
    assert [symbol["path"] for symbol in candidates] == ["shop/money.py", "tests/test_orders.py"]
    assert all(symbol["handle"] in run.err for symbol in candidates)


@pytest.mark.parametrize(
    ("ref", "message"),
    [
        ("chekout", "did you mean shop/orders.py#checkout?"),
        ("Checkout", "did you mean shop/orders.py#checkout?"),
        ("Cart.tot", "did you mean shop/cart.py#Cart.total?"),
        ("GiftCart.totla", "did you mean shop/cart.py#GiftCart.total?"),
        ("shop/cart.py#checkout", "did you mean shop/orders.py#checkout?"),
        ("shop/crat.py", "did you mean shop/cart.py?"),
        ("shop/cart.py:900", "has no line 900"),
        ("shop", "is a folder"),
        ("@0000000", "renamed, moved or removed"),
        ("%", "`ken find` searches by words"),
    ],
)
def test_a_near_match_is_suggested_and_never_answered(store, ref, message):
    run = store.ken("callers", ref)
    assert (run.code, run.out) == (1, "")
    assert message in run.err


def test_what_was_renamed_or_moved_is_suggested_by_its_new_name(repo):
    repo.write("old.py", "def pay():\n    pass\ndef ship():\n    pass\n")
    handle = repo.json("find", "ship")["symbols"][0]["handle"]

    repo.write("old.py", "def pay():\n    pass\ndef deliver():\n    pass\n")
    expected = "old.py#ship was renamed, moved or removed; did you mean old.py#deliver?"
    assert expected in repo.ken("callers", handle).err

    (repo.root / "old.py").rename(repo.root / "fresh.py")
    assert "did you mean fresh.py#pay?" in repo.ken("callers", "old.py#pay").err
    assert "did you mean fresh.py?" in repo.ken("callers", "old.py").err


def test_a_path_may_hold_spaces_and_separators(repo):
    repo.write("my app/c#:é.py", "def größe():\n    pass\n")
    for ref in ("my app/c#:é.py#größe", "my app/c#:é.py:2", "größe"):
        assert place(repo, ref) == "my app/c#:é.py:1 größe"


def test_files_that_differ_only_in_their_extension_keep_their_symbols_apart(folder):
    folder.write("view.py", "def render(): ...\nrender()\n").write("view.ts", "function render() {}\n")
    found = folder.json("callers", "render")["candidates"]
    assert [symbol["path"] for symbol in found] == ["view.py", "view.ts"]
    assert [len(folder.json("callers", symbol["handle"])["calls"]) for symbol in found] == [1, 0]
