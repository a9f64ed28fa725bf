import pytest


@pytest.fixture
def town(repo):
    """Three packages in layers, a cycle within one of them, a route, a document and a test."""
    repo.write(
        {
            "town/__init__.py": "",
            "town/web/__init__.py": "",
            "town/web/views.py": """
                from flask import Flask
                from town.shop.orders import checkout

                app = Flask(__name__)


                @app.post("/orders/<int:number>")
                def order(number):
                    return checkout()
                """,
            "town/shop/__init__.py": "",
            "town/shop/orders.py": """
                from town.shop.cart import Cart


                def checkout():
                    return Cart().total()
                """,
            "town/shop/cart.py": """
                from town.base.money import rounded
                from town.base.things import Thing


                class Cart(Thing):
                    def total(self):
                        return rounded(1) + rounded(2)
                """,
            "town/base/money.py": "import town.base.things\n\n\ndef rounded(amount):\n    return amount\n",
            "town/base/things.py": "import town.base.money\n\n\nclass Thing:\n    def save(self): ...\n",
            "docs/pricing.md": "---\ncovers: [town/shop/cart.py]\n---\n# Pricing\n\nSee `rounded`.\n",
            "tests/test_cart.py": """
                from town.shop.cart import Cart


                def test_total():
                    Cart().total()
                """,
        }
    )
    repo.commit("Found the town")
    return repo


AWKWARD_NAMES = [
    'say "hi"',
    "<img src=x onerror=alert(1)>",
    "a&amp;b #35; 100%",
    "__init__ *bold* `code` ~~gone~~",
    "end",
    "_one_ _two __three",
    "[a](b){c}|d;e-->f",
    "%%{init}%% $$x$$ fa:fa-car",
    "1. naïve 日本語 🙂",
    "two\nlines\ttab",
    "it's \\N \\",
    "<!--<script>",
]


@pytest.fixture
def awkward(repo):
    """Each name is a folder and a file in it, and that file imports another."""
    repo.write("lib.py", "def helper(): ...\n")
    for name in AWKWARD_NAMES:
        for file in (name, "other"):
            repo.write(f"{name}/{file}.py", "from lib import helper\n\nhelper()\n")
    return repo
