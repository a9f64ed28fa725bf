import ast
import inspect
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import codeken
from codeken.operations import Surface
from codeken.operations._table import all_operations

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def ken(shop):
    with codeken.open(shop.root) as ken:
        yield ken


def names(answer):
    return [symbol["name"] for symbol in answer["symbols"]]


def test_the_export_list():
    assert codeken.__all__ == ["Ken", "KenError", "NotFoundError", "__version__", "open"]
    assert all(hasattr(codeken, name) for name in codeken.__all__)


def test_there_is_one_method_for_each_operation(ken):
    public = {name for name in dir(ken) if not name.startswith("_")}
    operations = [operation.name for operation in all_operations(Surface.PYTHON)]
    assert sorted(public) == sorted([*operations, "close", "root"])


def test_type_checkers_see_the_methods_as_they_are(ken):
    stub = ast.parse(Path(codeken.__file__).with_name("surfaces").joinpath("_methods.pyi").read_bytes())
    methods = [node for node in ast.walk(stub) if isinstance(node, ast.FunctionDef)]
    assert len(methods) == len(all_operations(Surface.PYTHON))
    for method in methods:
        declared = [argument.arg for argument in method.args.args[1:] + method.args.kwonlyargs]
        assert declared == list(inspect.signature(getattr(ken, method.name)).parameters)


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("find total --limit 1", lambda ken: ken.find("total", limit=1)),
        ("outline shop/cart.py", lambda ken: ken.outline(ken.root / "shop/cart.py")),
        ("show checkout", lambda ken: ken.show("checkout")),
        ("callers Cart.total", lambda ken: ken.callers("Cart.total")),
        ("context total --budget 300", lambda ken: ken.context("total", budget=300)),
        ("impact --diff", lambda ken: ken.impact(diff=True)),
        ("check", lambda ken: ken.check()),
        ("config", lambda ken: ken.config()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_method_returns_what_json_prints(shop, ken, line, call):
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("self, tax", "self, tax, tip"))
    assert call(ken) == shop.json(*line.split())


def test_a_stream_is_a_list_of_its_records(shop, ken):
    records = ken.export(calls=True)
    assert [record["name"] for record in records] == ["total"]
    assert records == [json.loads(line) for line in shop.ken("export", "--calls").out.splitlines()]


def test_an_open_repository_follows_the_files_and_the_config(shop, ken):
    assert names(ken.find("checkout")) == ["checkout"]
    shop.write({"gift.py": "def checkout_gift(): ...", "ken.toml": 'exclude = ["shop/"]'})
    assert names(ken.find("checkout")) == ["checkout_gift"]


def test_without_refresh_the_graph_is_read_as_it_is(shop, ken):
    ken.index()
    shop.write("gift.py", "def checkout_gift(): ...")
    with codeken.open(shop.root, refresh=False) as stale:
        assert names(stale.find("checkout")) == ["checkout"]


def test_the_root_is_fixed_when_it_is_opened(shop, folder, monkeypatch):
    monkeypatch.chdir(shop.root / "shop")
    with codeken.open() as ken:
        monkeypatch.chdir(folder.root)
        assert ken.root == shop.root
        assert names(ken.find("checkout")) == ["checkout"]


def test_threads_can_share_one(ken):
    with ThreadPoolExecutor(4) as pool:
        assert list(map(names, pool.map(ken.find, ["checkout"] * 8))) == [["checkout"]] * 8


def test_a_negative_answer_raises_with_the_same_data(shop, ken):
    with pytest.raises(codeken.NotFoundError) as raised:
        ken.callers("chekout")
    assert raised.value.data | {"error": str(raised.value)} == shop.json("callers", "chekout")


def test_misuse_is_named_in_pythons_terms(ken):
    with pytest.raises(codeken.KenError, match='`limit` cannot be "0"'):
        ken.find("total", limit=0)
    with pytest.raises(TypeError, match="limt"):
        ken.find("total", limt=1)
    with pytest.raises(codeken.KenError, match="there is no folder"):
        codeken.open(ken.root / "missing")


def test_watch_is_a_generator_of_updates(shop, ken):
    with closing(ken.watch()) as updates:
        assert next(updates)["event"] == "ready"
        shop.write("gift.py", "def wrap(): ...")
        assert next(updates)["parsed"] == ["gift.py"]


def test_the_example_in_the_docs_runs(shop, monkeypatch, capsys):
    shop.write("main.py", "from shop.orders import checkout\ncheckout(None)\n")
    monkeypatch.chdir(shop.root)
    page = (PROJECT / "docs/python-api.md").read_text(encoding="utf-8")
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], {})
    assert capsys.readouterr().out == "main.py 2\n"
