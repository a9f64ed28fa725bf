"""In each project, exactly the names that start with `dead` must be listed."""

import re

import pytest

LIBRARY = '[build-system]\nrequires = []\n[project]\nname = "shop"\n'
PROJECTS = {
    "an application": {
        "main.py": "import shop\nshop.used()\n",
        "shop.py": """
            DEAD_LIMIT = 1
            def used(): return list(map(passed, []))
            def passed(x): ...
            def dead_public(): return dead_below()
            def dead_below(): ...
            def dead_recursive(): return dead_recursive()
            class DeadClass:
                def member(self): ...
            """,
    },
    "what a framework or the language calls": {
        "app.py": """
            import ast, flask, typing
            app = flask.Flask(__name__)
            @app.route("/")
            def index(): return Page(), Walker(), Child().run(), get().untyped()
            class Page:
                def __str__(self): return getattr(self, f"show_{self}")() + getattr(self, "named")
                def show_title(self): ...
                def named(self): ...
                def untyped(self): ...
                def in_template(self): ...
                @staticmethod
                def dead_static(): ...
            class Walker(ast.NodeVisitor):
                def visit_Call(self, node): ...
            class Base:
                def run(self): self.step()
                def step(self): ...
            class Child(Base):
                def step(self): ...
            def from_manifest(): return use(Square()), flask.listen(Listener())
            class Shape(typing.Protocol):
                def area(self): ...
            class Square:
                def area(self): ...
            def use(shape: Shape): return shape.area()
            class Listener:
                def on_close(self): ...
            """,
        "page.html": "{{ page.in_template }}",
        "pyproject.toml": '[project.scripts]\nshop = "app:from_manifest"\n',
        "tests/test_app.py": "class TestIt:\n    def setUp(self): ...\n",
    },
    "a library": {
        "pyproject.toml": LIBRARY,
        "shop/__init__.py": "from shop._inner import passed_on\n",
        "shop/_inner.py": "def passed_on(): ...\ndef dead_inner(): ...\n",
        "shop/cart.py": """
            class Cart:
                def __init__(self):
                    self._dead_field = self._count = 0
                def total(self):
                    self._count += 1
                def _dead_method(self): ...
            """,
        "README.md": "`_dead_method` is no use.\n",
    },
    "a library that hands out its hidden classes": {
        "pyproject.toml": LIBRARY,
        "shop/__init__.py": "from ._client import *\n",
        "shop/_client.py": """
            __all__ = ["Client"]
            class Client:
                def post(self): return Reply()
                def _dead_retry(self): ...
            class Reply:
                def links(self): return _parse()
            def _parse(): ...
            """,
        "shop/_old.py": "class DeadHelper:\n    def member(self): ...\n",
    },
    "functions that are written where they are used": {
        "index.js": """
            define(request, function address() {})
            listen(
                async function ready() {},
                class Reply {},
            )
            function deadHelper() {}
            """,
    },
    "go's build tags": {
        "go.mod": "module shop\n",
        "main.go": "package main\nfunc main() { open() }\n",
        "open_linux.go": "package main\nfunc open() {}\n",
        "open_windows.go": "package main\nfunc open() { retry() }\nfunc retry() {}\nfunc deadHelper() {}\n",
    },
    "typescript": {
        "src/main.ts": "import { used } from './a'\nused()\nimport('./lazy')\n",
        "src/a.ts": """
            export function used() { return { handle() {} } }
            export function deadExport() {}
            interface DeadShape {}
            """,
        "src/lazy.ts": "export function page() {}\n",
        "pages/home.tsx": "export function getServerSideProps() {}\n",
    },
    "go": {
        "go.mod": "module shop\n",
        "main.go": """
            package main
            type cart struct{}
            func (c cart) String() string { return "" }
            func init() {}
            func deadHelper() {}
            func main() { println(cart{}) }
            """,
    },
    "c": {
        "shop.h": "extern const char shop_version[];\n",
        "shop.c": '#include "shop.h"\nconst char shop_version[] = "1";\nstatic void dead_helper(void) {}\n',
    },
    "java": {
        "App.java": """
            class App {
                public static void main(String[] arguments) { new App(); }
                @Scheduled
                void tick() {}
                private void deadMethod() {}
            }
            """,
    },
}


@pytest.mark.parametrize("name", PROJECTS)
def test_only_dead_code_is_listed(folder, name):
    files = PROJECTS[name]
    code = "".join(text for path, text in files.items() if not path.endswith(".md"))
    listed = {symbol["name"].rpartition(".")[2] for symbol in folder.write(files).json("dead")["symbols"]}
    assert listed == set(re.findall(r"(?i)\b_?dead\w+", code))


def test_code_that_only_tests_or_stories_use_is_told_apart(folder):
    folder.write(
        {
            "a.ts": "export function tried() {}\nexport function shown() {}\n",
            "b.ts": "function outer() { inner() }\nfunction inner() {}\nexport {}\n",
            "a.test.ts": "import { tried } from './a'\nit('works', () => tried())\n",
            "a.stories.ts": "import { shown } from './a'\nexport const Story = () => shown()\n",
        }
    )
    assert {symbol["name"]: symbol["reason"] for symbol in folder.json("dead")["symbols"]} == {
        "outer": "unused",
        "inner": "used only by dead code",
        "tried": "used only by tests",
        "shown": "used only by stories",
    }


def test_public_names_count_on_request_and_entry_points_never(folder):
    folder.write({"pyproject.toml": LIBRARY, "shop.py": "def total(): ...\n"})
    assert folder.ken("dead").out == "no dead code found\n"
    assert folder.json("dead", "--public")["total"] == 1
    assert (
        folder.write("ken.toml", 'check.entry_points = ["shop.py"]\n').json("dead", "--public")["total"] == 0
    )


def test_check_tells_what_lost_its_last_use_but_not_what_was_dead_or_renamed(repo, found):
    repo.write(
        {"main.py": "import a\na.first()\n", "a.py": "def first(): return 1\ndef old(): return 2\n"}
    ).commit()
    repo.write(
        {
            "main.py": "import a\n",
            "a.py": "def first(): return 1\ndef older(): return 2\n",
            "b.py": "class New: ...\n",
        }
    )
    assert found(repo, "dead-code") == ["a.py:1 first is now unused", "b.py:1 New is unused"]


SHOP = "def total():\n    return tax()\n\ndef tax():\n    return 1\n\ndef old():\n    return 2\n"
TESTED = {"shop.py": SHOP, "test_shop.py": "import shop\n\ndef test_total():\n    assert shop.total()\n"}


def test_a_new_public_function_that_no_test_reaches_is_untested(repo, found):
    repo.write(TESTED).commit()
    added = "def reached():\n    return 1\n\ndef _private():\n    return 3\n\ndef missed():\n    return 4\n"
    repo.write("shop.py", SHOP.replace("return 1", "return reached()") + added)
    assert found(repo, "untested") == ["shop.py:15 no test reaches missed"]
    assert found(repo, "untested", "--sweep") == [
        "shop.py:7 no test reaches old",
        "shop.py:15 no test reaches missed",
    ]


def test_a_function_that_lost_its_last_test_is_untested(repo, found):
    repo.write(TESTED).commit()
    repo.write("test_shop.py", "import shop\n\ndef test_total():\n    assert shop.tax()\n")
    assert found(repo, "untested") == ["shop.py:1 no test reaches total any more"]


def test_code_with_no_tests_at_all_is_left_alone(repo, found):
    assert found(repo.write("shop.py", SHOP), "untested") == []


def test_what_a_framework_or_an_outside_interface_calls_is_tested(repo, found):
    repo.write(
        {
            "pages.py": """
                import jinja2
                class Loader(jinja2.BaseLoader):
                    def get_source(self):
                        return 1
                """,
            "test_pages.py": "import pages\ndef test_it():\n    assert pages.Loader()\n",
            "go.mod": "module shop\n",
            "a.go": """
                package shop
                import "io"
                type Stream interface{ io.Seeker }
                type file struct{}
                func (f file) Seek() {
                }
                func (f file) Missed() {
                }
                """,
            "a_test.go": "package shop\nfunc TestIt() { Stream(file{}).Seek() }\n",
        }
    )
    assert found(repo, "untested", "--sweep") == ["a.go:7 no test reaches file.Missed"]
