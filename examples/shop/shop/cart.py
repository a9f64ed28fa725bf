from dataclasses import dataclass


@dataclass
class Item:
    name: str
    cents: int


class Cart:
    """What a customer is about to buy."""

    def __init__(self) -> None:
        self.items: list[Item] = []

    def add(self, item: Item) -> None:
        self.items.append(item)

    def total(self) -> int:
        """The price of all items, in cents."""
        return sum(item.cents for item in self.items)
