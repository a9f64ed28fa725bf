"""A small shop with history, which every question here is about."""

import pytest

SHOP = {
    "shop/__init__.py": "",
    "shop/money.py": '''
        import decimal

        TAX_RATE = 20


        class PaymentError(Exception):
            pass


        def round_price(amount):
            """Round to whole cents."""
            return decimal.Decimal(amount)


        def add_tax(amount):
            return round_price(amount * TAX_RATE)


        def _old_rate():
            return 19  # TODO: drop
        ''',
    "shop/cart.py": '''
        from shop.money import add_tax, round_price


        class Cart:
            """What a customer is about to buy."""

            def __init__(self):
                self.items = []

            def total(self):
                return add_tax(len(self.items))

            def _check(self):
                return round_price(0)


        class GiftCart(Cart):
            def total(self):
                return 0


        class WishList(GiftCart):
            pass
        ''',
    "shop/orders.py": """
        from shop.cart import Cart
        from shop.money import PaymentError, round_price


        def checkout(cart: Cart):
            if not cart.items:
                raise PaymentError("out of stock")
            return round_price(cart.total())


        def run():
            return checkout(Cart())
        """,
    "shop/adapters/__init__.py": "",
    "shop/adapters/web.py": """
        from flask import Flask

        from shop.cart import Cart
        from shop.orders import checkout

        app = Flask(__name__)


        @app.post("/orders")
        def place_order():
            return checkout(Cart())
        """,
    "tests/test_money.py": """
        from shop.money import round_price


        def test_rounding():
            assert round_price(1) == 1
        """,
    "tests/test_orders.py": """
        from shop.orders import run


        def test_running():
            assert run()
        """,
}


@pytest.fixture
def store_without_git(folder):
    return folder.write(SHOP)


@pytest.fixture
def store(repo, monkeypatch):
    def commit(author, date, message):
        monkeypatch.setenv("GIT_AUTHOR_NAME", author)
        monkeypatch.setenv("GIT_AUTHOR_EMAIL", f"{author.split()[0].lower()}@example.com")
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(name, f"{date}T12:00:00Z")
        repo.commit(message)

    repo.write(SHOP)
    commit("First Author", "2021-03-10", "Open the shop")
    repo.write("shop/cart.py", repo.read("shop/cart.py").replace("return 0", "return 1"))
    commit("Second Author", "2022-06-15", "Charge for gifts")
    return repo
