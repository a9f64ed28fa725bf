"""outline, show and read."""

import re

import pytest

from codeken.core.tokens import estimate

KEY = (
    "-----BEGIN RSA PRIVATE KEY-----\n"
    + "MIIEowIBAAKCAQEA7b3x9QkLm2Zr8TfVn4Yw6Hc1Jd5Ps0Ug2Ae8Ki3Lo7Nq9Rt1\n" * 3
)


def without_handles(text):
    return re.sub(r"@[a-z0-9]{7}\b", "@", text)


def test_an_outline_has_signatures_and_no_bodies(store):
    header, *lines = without_handles(store.ken("outline", "shop/cart.py").out).splitlines()
    assert re.fullmatch(r"shop/cart.py  35 lines  ~\d+ of ~\d+ tok", header)
    assert lines[3:8] == [
        "@ class Cart(Basket)  :14-30",
        "  @ def __init__(self)  :17-18",
        "  fields: items",
        "  @ def total(self, tax)  :20-22",
        "  @ property size(self)  :25-26",
    ]
    assert "starter pack" not in store.ken("outline", "shop/cart.py", "--json").out


def test_a_long_signature_keeps_every_parameter_name(repo):
    parameters = ", ".join(f"p{number}: dict[str, list[int]] | None = None" for number in range(6))
    repo.write("a.py", f"def f(first: str, *, {parameters}) -> list[str]: pass\n")
    assert "def f(first, *, p0=, p1=, p2=, p3=, p4=, p5=) -> list[str]" in repo.ken("outline", "a.py").out
    assert parameters in repo.ken("show", "f", "--level", 1).out


def test_a_folder_lists_its_files_with_their_definitions(store):
    assert "cart.py  35 lines  Cart, Basket, GiftCart" in store.ken("outline", "shop/").out.splitlines()


def test_a_large_folder_sums_up_its_subfolders(repo):
    repo.write({f"src/pkg/m{number}.py": "x = 1\n" for number in range(50)} | {"top.py": ""})
    result = repo.json("outline")
    assert result["folders"] == [{"path": "src/pkg/", "files": 50, "lines": 50}]
    assert [file["path"] for file in result["files"]] == ["top.py"]


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (0, "@ function format_price  shop/money.py:16-18\n"),
        (1, "@ def format_price(amount)  shop/money.py:16-18\n"),
        (2, "@ def format_price(amount)  shop/money.py:16-18\nWrite an amount for a receipt.\n"),
    ],
)
def test_show_levels(store, level, expected):
    assert without_handles(store.ken("show", "money.py#format_price", "--level", level).out) == expected


def test_show_prints_exact_source_with_decorators_and_the_setter(store):
    getter, setter = store.json("show", "Cart.size")["symbols"]
    assert getter["source"] == "    @property\n    def size(self):\n        return len(self.items)"
    assert setter["source"] in store.read("shop/cart.py")
    assert "26          return len(self.items)" in store.ken("show", getter["handle"], "-n").out


def test_show_answers_for_the_refs_that_exist_and_names_the_rest(store):
    run = store.ken("show", "quote", "chekout", "start")
    assert run.code == 1
    assert "def quote(" in run.out and "def start(" in run.out and 'no symbol "chekout"' in run.out


def test_a_missing_name_with_a_files_ending_may_have_meant_either(store):
    assert 'no symbol or file "nope.py"' in store.ken("read", "nope.py").err
    assert 'no symbol "nope.zip"' in store.ken("read", "nope.zip").err


@pytest.mark.parametrize("flags", [[], ["--no-refresh"]])
def test_show_follows_lines_that_shifted(store, flags):
    store.ken("index")
    store.write("shop/orders.py", "# one\n# two\n" + store.read("shop/orders.py"))
    (symbol,) = store.json("show", "quote", *flags)["symbols"]
    assert (symbol["line"], symbol["source"]) == (
        12,
        "def quote(basket: Basket):\n    return basket.total(0)",
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_file_reads_the_same_however_it_was_saved(repo, encoding):
    repo.write("a.py", "# \x0c café\r\ndef f():\r\n    return 'é'\r\n".encode(encoding))
    assert repo.json("show", "f")["symbols"][0]["source"] == "def f():\n    return 'é'"
    assert [(hit["line"], hit["symbol"]["name"]) for hit in repo.json("grep", "'é'")["hits"]] == [(3, "f")]


def test_read_prints_a_small_file_whole_and_a_large_one_as_an_outline(repo):
    text = "".join(f"def f{number}():\n    return 'the body of number {number}'\n" for number in range(300))
    repo.write({"small.py": "x = 1\n\n", "large.py": text})
    assert repo.ken("read", "small.py").out == "small.py  2 lines\nx = 1\n\n"
    outline = repo.ken("read", "large.py").out
    assert "def f299()" in outline and "the body" not in outline
    budget = re.search(r"--budget (\d+) all", outline)[1]
    assert repo.ken("read", "large.py", "--budget", budget).out.endswith(text)


def test_a_large_text_file_shows_its_start_and_how_to_go_on(repo):
    repo.write("notes.md", "".join(f"line {number}\n" for number in range(1, 3001)))
    out = repo.ken("read", "notes.md", "--budget", 100).out
    following = re.search(r"more lines; --lines (\d+)- continues", out)[1]
    assert estimate(out) <= 100
    assert f"line {int(following) - 1}\n..." in out


@pytest.mark.parametrize(
    ("lines", "expected"), [("2-3", "b\nc\n"), ("3-", "c\nd\n"), ("2", "b\n"), ("4:99", "d\n")]
)
def test_read_lines(repo, lines, expected):
    assert repo.write("a.txt", "a\nb\nc\nd\n").json("read", "a.txt", "--lines", lines)["text"] == expected


@pytest.mark.parametrize("lines", ["0-2", "3-2", "9-", "x", "-"])
def test_a_bad_range_is_refused(repo, lines):
    run = repo.write("a.txt", "a\nb\nc\n").ken("read", "a.txt", f"--lines={lines}")
    assert (run.code, run.out) == (2, "")


def test_read_diff_has_only_the_changed_symbols(store):
    text = store.read("shop/orders.py").replace("total(0)", "total(5)").replace("new_order", "fresh_order")
    store.write("shop/orders.py", text)
    changed = store.json("read", "shop/orders.py", "--diff")["changed"]
    assert [(s["change"], s["name"]) for s in changed] == [
        ("edited", "quote"),
        ("added", "fresh_order"),
        ("removed", "new_order"),
    ]
    out = store.ken("read", "shop/orders.py", "--diff").out
    assert "total(5)" in out and "meter.total" not in out
    store.commit()
    assert store.json("read", "shop/orders.py", "--diff")["changed"] == []
    assert len(store.json("read", "shop/orders.py", "--base", "HEAD~1")["changed"]) == 3
    assert store.ken("read", "shop/orders.py", "--base", "nope").code == 2


def test_read_diff_of_a_deleted_and_of_a_new_file(store):
    store.remove("shop/cli.py")
    store.write("shop/new.py", "import os\n\n\nclass New:\n    def f(self): pass\n")
    assert "removed @ def start()" in without_handles(store.ken("read", "shop/cli.py", "--diff").out)
    out = store.ken("read", "shop/new.py", "--diff").out
    assert out.count("def f(self)") == out.count("import os") == 1


def test_nothing_is_read_from_credentials_or_from_outside(repo):
    repo.write({".env": "TOKEN=hunter2hunter2\n", "../outside.py": "hunter2hunter2 = 1\n", "a.py": ""})
    (repo.root / "link.py").symlink_to(repo.root.parent / "outside.py")
    for arguments in (["read", ".env"], ["show", "../outside.py"], ["read", "link.py"], ["grep", "hunter2"]):
        run = repo.ken(*arguments)
        assert run.code != 0
        assert "hunter2hunter2" not in run.out + run.err


def test_a_slice_of_a_private_key_is_still_masked(repo):
    repo.write("notes.md", KEY + "-----END RSA PRIVATE KEY-----\n")
    assert "MIIE" not in repo.ken("read", "notes.md", "--lines", "3").out
    assert repo.json("grep", "MIIE")["hits"] == []
