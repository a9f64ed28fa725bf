from shop.cart import Cart


def checkout(cart: Cart) -> str:
    """Charge for a cart, and give the receipt."""
    return f"Paid {cart.total() / 100:.2f}"
