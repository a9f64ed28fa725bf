from shop.cart import Cart, Item
from shop.orders import checkout


def test_the_receipt_has_the_price():
    cart = Cart()
    cart.add(Item("tea", 350))
    assert checkout(cart) == "Paid 3.50"
