import pytest


def found(repo, *arguments):
    return [(symbol["name"], symbol["match"]) for symbol in repo.json("find", *arguments)["symbols"]]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Cart", ("Cart", "exact")),
        ("giftcart", ("GiftCart", "exact")),
        ("formatPrice", ("format_price", "exact")),
        ("check", ("checkout", "prefix")),
        ("GiftCart.to", ("GiftCart.total", "prefix")),
        ("price format", ("format_price", "words")),
        ("gift total", ("GiftCart.total", "words")),
        ("heckou", ("checkout", "words")),
        ("chekcout", ("checkout", "spelling")),
        ("shop/mon", ("shop/money.py", "path")),
        ("customers buying", ("Cart", "doc")),
        ("zebra", ("Shop", "text")),
        ("wo ist die Funktion checkout", ("checkout", "partial")),
        ("请找到new_order函数", ("new_order", "exact")),
        ("где находится функция quote", ("quote", "exact")),
    ],
)
def test_the_best_match_comes_first(store, query, first):
    assert found(store, query)[0] == first


@pytest.mark.parametrize(
    "query", ["用户管理.py", "用户管理", "请打开用户管理.py文件", "open 用户管理.py please"]
)
def test_a_chinese_file_name_is_found(repo, query):
    repo.write({"app/用户.py": "x = 1\n", "app/用户管理.py": "x = 1\n", "app/管理.py": "def open(): pass\n"})
    assert found(repo, query)[0][0] == "app/用户管理.py"


def test_source_comes_before_tests_and_the_used_before_the_unused(repo):
    repo.write(dict.fromkeys(("a/tests/x.py", "b.py", "c.py"), "def load(): pass\n"))
    repo.write("d.py", "from c import load\nload()\n")
    assert [s["path"] for s in repo.json("find", "load")["symbols"]] == ["c.py", "b.py", "a/tests/x.py"]


def test_overloads_are_listed_once(store):
    assert found(store, "rounded") == [("rounded", "exact")]


def test_kind_and_path_narrow_the_search(store):
    assert found(store, "cart", "--kind", "file") == [("shop/cart.py", "prefix")]
    assert [s["path"] for s in store.json("find", "format_price", "--path", "tests")["symbols"]] == [
        "tests/test_orders.py"
    ]
    assert "did you mean class?" in store.ken("find", "x", "--kind", "clas").err
    assert "no indexed file matches" in store.ken("find", "x", "--path", "nowhere").err


def test_a_folder_that_looks_like_a_glob_is_still_a_folder(repo):
    repo.write({"app/[id]/page.py": "def page(): pass\n", "app/i/page.py": "def page(): pass\n"})
    assert {s["path"] for s in repo.json("find", "page", "--path", "app/[id]")["symbols"]} == {
        "app/[id]/page.py"
    }


def test_a_cut_list_says_how_much_is_missing(store):
    assert store.ken("find", "total", "--limit", 1).out.splitlines()[1].startswith("... at least 2 more")


def test_a_misspelling_is_called_one(store):
    assert store.ken("find", "chekout").out.startswith("no such name; spelt alike:\n")


@pytest.mark.parametrize(
    "query", ['"', "%", "*", "x NEAR(y", "body:^q", "\\", "'; --", "{a b}", "#", "..", "::"]
)
def test_query_syntax_stays_text(store, query):
    run = store.ken("find", "--json", "--", query)
    assert run.code == 1
    assert '"symbols":[]' in run.out


def test_an_empty_query_is_refused(store):
    assert store.ken("find", " ").code == 2


def test_a_type_that_is_typed_in_lower_case_comes_before_lesser_namesakes(repo):
    method = "class Filter:\n    def queryset(self): ...\n"
    repo.write({"query.py": "class QuerySet: ...\n\nQuerySet()\n", "filters.py": method})
    repo.write("tests/test_filters.py", method)
    found = [(symbol["name"], symbol["path"]) for symbol in repo.json("find", "queryset")["symbols"]]
    assert found[:2] == [("QuerySet", "query.py"), ("Filter.queryset", "filters.py")]
