"""`check`: each test commits a tiny repository, edits it, and lists every finding."""

import pytest

SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": """
        class Cart:
            def total(self, tax: int, currency: str = "EUR") -> int:
                return tax

            def clear(self):
                return None

        def checkout(cart):
            return 1
        """,
    "api.py": """
        from shop.cart import Cart, checkout

        def order(cart: Cart):
            cart.total(1, "USD")
            cart.total(tax=2)
            checkout(cart)
        """,
}
WEB = {
    "cart.ts": """
        export interface Priced {
          price(): number;
        }
        export class Cart {
          total(tax: number) { return tax; }
        }
        export function checkout(cart: Cart) {}
        """,
    "api.ts": """
        import { Cart, Priced, checkout } from "./cart";
        class Book implements Priced {
          price() { return 1; }
        }
        new Cart().total(1);
        checkout(new Cart());
        """,
}


@pytest.fixture
def shop(repo):
    repo.write(SHOP).commit()
    return repo


@pytest.fixture
def web(repo):
    repo.write(WEB).commit()
    return repo


def edit(repo, path, old, new):
    assert old in repo.read(path)
    repo.write(path, repo.read(path).replace(old, new).encode())


def found(repo, *arguments):
    findings = repo.json("check", *arguments)["findings"]
    # Little in these tiny projects is ever used.
    wanted = [one for one in findings if one["rule"] != "dead-code"]
    return [f"{one['severity']} {one['rule']} {one['path']}:{one['line']}" for one in wanted]


def test_a_new_required_parameter_breaks_each_call(shop):
    edit(shop, "shop/cart.py", '"EUR")', '"EUR", *, rounding)')
    run = shop.ken("check")
    assert run.code == 1
    assert run.out.splitlines() == [
        "error call-mismatch api.py:4 Cart.total now needs `rounding`; this call passes 2 arguments",
        "error call-mismatch api.py:5 Cart.total now needs `rounding`; this call passes 1 argument",
        "2 errors",
    ]


@pytest.mark.parametrize(
    ("old", "new", "findings"),
    [
        ("tax: int,", "rate: int,", ["error call-mismatch api.py:5", "error missing-symbol shop/cart.py:3"]),
        (', currency: str = "EUR"', "", ["error call-mismatch api.py:4"]),
        ("def total", "def amount", ["error missing-symbol api.py:4", "error missing-symbol api.py:5"]),
        ("def checkout", "def pay", ["error broken-import api.py:1", "error missing-symbol api.py:6"]),
        ("class Cart", "class Basket", ["error broken-import api.py:1", "error missing-symbol api.py:3"]),
        ("class Cart:", "class Cart:\n    def __init__(self, owner): ...", []),
        ('"EUR")', '"EUR", rounding=None)', []),
        ("return tax", "# Rounded later.\n        return tax + 1", []),
        ("currency: str", "currency: str | None", []),
        ("currency: str", "currency: bytes", ["warning signature-changed api.py:4"]),
        ("int, currency", "int, fee=0, currency", ["warning signature-changed api.py:4"]),
        ("-> int", "-> str", ["warning signature-changed api.py:4", "warning signature-changed api.py:5"]),
        ("def clear", "def _clear", ["warning removed-export shop/cart.py:5"]),
        ("def checkout(cart):", "def checkout(cart", ["warning syntax-error shop/cart.py:8"]),
    ],
)
def test_an_edit_of_a_python_definition(shop, old, new, findings):
    edit(shop, "shop/cart.py", old, new)
    assert found(shop) == findings


@pytest.mark.parametrize(
    ("added", "findings"),
    [
        ("checkout()", ["error call-mismatch api.py:7"]),
        ("checkout(cart, 1)", ["error call-mismatch api.py:7"]),
        ("checkout(*carts)", ["error missing-symbol api.py:7"]),
        ("checkout(*[cart], **{})", []),
        ("cart.totl(1)", ["error missing-symbol api.py:7"]),
        ("from shop import gone", ["error broken-import api.py:7"]),
        ("import shop.gone", ["error broken-import api.py:7"]),
        ("import requests; requests.get()", []),
        ("try: from shop import fast\n    except ImportError: pass", []),
        ("if hasattr(cart, 'later'): cart.later()", []),
        ("import pytest\n    with pytest.raises(TypeError): checkout()", []),
    ],
)
def test_a_new_python_line(shop, added, findings):
    shop.write("api.py", f"{shop.read('api.py')}    {added}\n")
    assert found(shop) == findings


@pytest.mark.parametrize(
    ("old", "new", "findings"),
    [
        ("total(", "amount(", ["error missing-symbol api.ts:5"]),
        ("tax: number", "tax: number, fee: number", ["error call-mismatch api.ts:5"]),
        ("tax: number", "tax: number, fee?: number", []),
        ("tax: number", "tax: string", ["warning signature-changed api.ts:5"]),
        ("export function", "function", ["error broken-import api.ts:1", "error missing-symbol api.ts:6"]),
        ("price(): number;", "price(): number; name(): string;", ["error unimplemented api.ts:2"]),
        ("price(): number;", "price(): number; name?: string;", []),
    ],
)
def test_an_edit_of_a_typescript_definition(web, old, new, findings):
    edit(web, "cart.ts", old, new)
    assert found(web) == findings


def test_a_type_in_another_spelling_is_the_same_type(repo):
    old, new = "t.Optional[t.Dict[str, t.Union[int, 'A']]]", "dict[str, A | int] | None"
    repo.write({"a.py": f"t = A = 0\ndef f(x: {old}): ...\n", "b.py": "import a\na.f(1)\n"}).commit()
    edit(repo, "a.py", old, new)
    assert found(repo) == []


def test_dropping_an_import_breaks_its_uses(web):
    edit(web, "api.ts", ", checkout }", " }")
    assert found(web) == ["error missing-symbol api.ts:6"]


def test_javascript_lets_a_short_call_pass_so_it_is_a_warning(repo):
    repo.write({"a.js": "exports.f = (x) => x;", "b.js": "const { f } = require('./a');\nf(1);"}).commit()
    repo.write("a.js", "exports.f = (x, y) => x;")
    assert (found(repo), repo.ken("check").code) == (["warning call-mismatch b.js:2"], 0)


def test_a_deleted_module_breaks_its_importers(shop):
    shop.remove("shop/cart.py")
    errors = [finding for finding in found(shop) if finding.startswith("error")]
    assert errors == ["error broken-import api.py:1", "error missing-symbol api.py:6"]


def test_a_deleted_top_level_module_is_not_taken_for_a_package(repo):
    repo.write({"tax.py": "def rate(): ...", "api.py": "import tax\ntax.rate()\n"}).commit()
    repo.remove("tax.py")
    assert found(repo) == ["error broken-import api.py:1", "error missing-symbol api.py:2"]


def test_a_finished_refactoring_is_clean(shop):
    shop.git("mv", "shop/cart.py", "shop/basket.py")
    edit(shop, "api.py", "shop.cart", "shop.basket")
    for path in ("api.py", "shop/basket.py"):
        edit(shop, path, "checkout", "pay")
    assert found(shop) == []


def test_a_helper_that_a_package_replaces_is_clean(repo):
    repo.write("a.py", "def _slug(x): ...\n_slug(1)\n").commit()
    repo.write("a.py", "from slugs import slug as _slug\n_slug(1)\n")
    assert found(repo) == []


def test_an_old_problem_stays_out_even_when_it_moves(shop):
    edit(shop, "api.py", "checkout(cart)", "checkout()")
    shop.commit()
    shop.write("api.py", "# A new first line.\n" + shop.read("api.py"))
    assert found(shop) == []
    shop.git("mv", "api.py", "orders.py")
    assert found(shop) == []
    shop.write("orders.py", shop.read("orders.py") + "    checkout()\n")
    assert found(shop) == ["error call-mismatch orders.py:8"]


def test_an_unknown_receiver_is_only_a_possible_caller(shop):
    shop.write("loose.py", "def f(thing):\n    thing.total(1)\n    thing.total(1, 2, 3, 4)\n").commit()
    edit(shop, "shop/cart.py", "def total", "def amount")
    assert [finding for finding in found(shop) if "loose" in finding] == ["warning missing-symbol loose.py:2"]


def test_a_removed_override_falls_back_to_its_base(repo):
    base = "class A:\n    def go(self): ...\nclass B(A):\n"
    repo.write({"a.py": base + "    def go(self): ...\n", "b.py": "from a import B\nB().go()\n"}).commit()
    repo.write("a.py", base + "    pass\n")
    assert found(repo) == []


def test_a_new_abstract_method_breaks_concrete_subclasses(repo):
    base = "from abc import ABC, abstractmethod\nclass Base(ABC):\n    pass\n"
    kinds = "from base import Base\nclass Middle(Base): ...\nclass Leaf(Middle): ...\nclass Done(Middle):\n"
    repo.write({"base.py": base, "kinds.py": kinds + "    def run(self): ...\n"}).commit()
    repo.write("base.py", base + "    @abstractmethod\n    def run(self): ...\n")
    assert found(repo) == ["error unimplemented kinds.py:3"]


def test_a_new_field_of_a_dataclass_breaks_its_constructions(repo):
    model = "from dataclasses import dataclass\n@dataclass\nclass Item:\n    name: str\n"
    repo.write({"model.py": model, "use.py": "from model import Item\nItem('a')\n"}).commit()
    repo.write("model.py", model + "    price: int\n")
    assert found(repo) == ["error call-mismatch use.py:2"]


def test_a_generated_module_that_git_ignores_is_no_broken_import(shop):
    shop.write(
        {".gitignore": "_version.py\n", "shop/_version.py": "", "shop/about.py": "from . import _version\n"}
    )
    assert found(shop) == []


@pytest.mark.parametrize(
    ("ignored", "path", "source", "expected"),
    [
        ("_version.py", "shop/about.py", "from ._version import number\n", []),
        ("_version.py", "shop/about.py", "from . import _version\n", []),
        ("generated/", "web/a.ts", "import './generated/app';\n", []),
        ("generated/", "web/a.ts", "import './generated';\n", []),
        ("*.js", "web/a.ts", "import './app';\n", ["error broken-import web/a.ts:1"]),
    ],
)
def test_a_module_that_git_would_ignore_may_not_be_built_yet(shop, ignored, path, source, expected):
    assert found(shop.write({".gitignore": ignored, path: source})) == expected


def test_staged_checks_the_git_index_alone(shop):
    edit(shop, "shop/cart.py", "checkout(cart)", "checkout(cart, meter)")
    assert found(shop, "--staged") == []
    shop.git("add", ".")
    edit(shop, "api.py", "checkout(cart)", "checkout(cart, 1)")
    assert (found(shop, "--staged"), found(shop)) == (["error call-mismatch api.py:6"], [])


def test_staged_sees_a_module_that_was_never_added(shop):
    shop.write({"shop/tax.py": "", "shop/fee.py": "from . import tax\n"}).git("add", "shop/fee.py")
    assert found(shop, "--staged") == ["error broken-import shop/fee.py:1"]


def test_base_looks_back_over_commits(shop):
    edit(shop, "shop/cart.py", "checkout(cart)", "checkout()")
    shop.commit()
    assert (found(shop), found(shop, "--base", "HEAD~1")) == ([], ["error call-mismatch api.py:6"])


def test_a_path_keeps_to_the_effects_of_that_file(shop):
    edit(shop, "shop/cart.py", "checkout(cart)", "checkout()")
    shop.write("other.py", "undefined()\n")
    assert found(shop, "shop/cart.py") == found(shop, "shop") == ["error call-mismatch api.py:6"]
    assert found(shop, "other.py") == ["error missing-symbol other.py:1"]
    assert found(shop, "api.py") == []


def test_a_repository_with_no_commits_is_all_new(repo):
    repo.write(SHOP).write("bad.py", "from shop.cart import nothing\n")
    assert found(repo) == ["error broken-import bad.py:1"]


@pytest.mark.parametrize("arguments", [("--base", "nowhere"), ("nothing.py",)])
def test_bad_input_gets_one_sentence(shop, arguments):
    run = shop.ken("check", *arguments)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)


def test_without_git_there_is_nothing_to_compare_with(folder):
    assert "git init" in folder.write(SHOP).ken("check").err


WORKING_CODE = {
    "a module's attribute that is set from outside": "import shop\nshop.outbox = []\nshop.outbox.clear()\n",
    "an attribute that a test deletes": "import shop\ndel shop.patched\n",
    "setattr": "class S:\n    x = 1\ndef f():\n    s = S()\n    setattr(s, 'A', f)\n    s.A()\n",
    "a class that is only a bag": "class Bag: ...\nBag().filled_in_later()\n",
    "a mixin": "class Checks:\n    def f(self): self.assertEqual(1, 1)\nclass T(Checks): ...\n",
    "a conditional manager": "with open('a') if print() else open('b') as file:\n    file.read()\n",
    "a name of a later Python": "frozendict()  # noqa: F821\n",
    "modules under a plain module": "from shop.cart.moves import queue\n",
    "a late local": "def f():\n    for i in (0, 1):\n        i and last()\n        last = f\n",
    "a quoted class of the same function": "def f():\n    def g(x: 'Later'): ...\n    class Later: ...\n",
    "names made through globals": "globals()['made'] = print\nmade()\n",
    "a late global": "def f():\n    global late\n    late = 1\ndef g():\n    return late\n",
}


@pytest.mark.parametrize("kind", WORKING_CODE)
def test_dynamic_code_that_works_draws_no_finding(shop, kind):
    assert found(shop.write("new.py", WORKING_CODE[kind])) == []


def test_a_member_that_working_code_gets_through_a_proxy_is_only_a_warning(repo):
    proxies = """
        from werkzeug.local import LocalProxy
        class App:
            def run(self): ...
        class Request:
            def read(self): ...
        app: App = LocalProxy(App)
        request: Request = LocalProxy(Request)
        def serve():
            app.unwrap()
        """
    repo.write("web.py", proxies).commit()
    repo.write("web.py", repo.read("web.py") + "    request.unwrap()\n    request.unwind()\n")
    assert found(repo) == ["error missing-symbol web.py:11", "warning missing-symbol web.py:10"]


def test_a_new_call_that_only_an_override_takes_is_a_warning(shop):
    shop.write("new.py", "class A:\n    def f(self): self.f(1)\nclass B(A):\n    def f(self, x=0): ...\n")
    assert found(shop) == ["warning call-mismatch new.py:2"]


@pytest.mark.parametrize(
    "line", ["return 1, *(items), pair(*[1, 2])", "both = *[1], *'ab'", "for item in 1, *{2}: pair(1, *[2])"]
)
def test_a_starred_literal_in_a_bare_tuple_is_no_syntax_error(shop, line):
    shop.write("stars.py", f"def pair(one, other): ...\ndef spread(items):\n    {line}\n")
    assert [one for one in shop.json("check")["findings"] if one["severity"] != "info"] == []
