import pytest

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.cli:start"\n',
    "README.md": "# Shop\n\nWe also sell zebras.\n",
    "shop/__init__.py": "",
    "shop/money.py": '''
        """Amounts. They are whole cents."""

        from typing import overload

        CURRENCY = "EUR"


        @overload
        def rounded(amount: int) -> int: ...
        @overload
        def rounded(amount: float) -> float: ...
        def rounded(amount):
            return round(amount)


        def format_price(amount):
            """Write an amount for a receipt."""
            return f"{rounded(amount)} {CURRENCY}"
        ''',
    "shop/cart.py": '''
        import logging

        from shop.money import rounded


        class Basket:
            def total(self, tax):
                raise NotImplementedError

            def is_free(self):
                return self.total(0) == 0


        class Cart(Basket):
            """What a customer is about to buy."""

            def __init__(self):
                self.items = ["starter pack"]

            def total(self, tax):
                logging.info("adding up")
                return rounded(len(self.items) + tax)

            @property
            def size(self):
                return len(self.items)

            @size.setter
            def size(self, count):
                self.items = self.items[:count]


        class GiftCart(Cart):
            def total(self, tax):
                return super().total(tax) - 1
        ''',
    "shop/orders.py": """
        from shop.cart import Basket, Cart
        from shop.money import format_price


        def checkout(cart: Cart, meter):
            meter.total(1)
            return format_price(cart.total(20))


        def quote(basket: Basket):
            return basket.total(0)


        def new_order(pool):
            pool.submit(quote)
            cart = Cart()
            return cart.size and checkout(cart, None)
        """,
    "shop/cli.py": """
        from shop.orders import new_order


        def start():
            new_order(None)
        """,
    "tests/test_orders.py": """
        from shop.orders import checkout


        def format_price():
            pass


        def test_checkout():
            checkout(None, None)
        """,
}


@pytest.fixture
def store(repo):
    """A committed project with inheritance, overloads, a property, a guess and a test."""
    repo.write(FILES).commit()
    return repo
