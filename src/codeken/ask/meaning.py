"""What a question means: keys and values, as the grammar's tags gave them."""

from __future__ import annotations

from typing import TypeAlias

Meaning: TypeAlias = frozenset[tuple[str, "str | Meaning"]]

NOTHING: Meaning = frozenset()


class UnreadableError(Exception):
    """A reading that no plan answers. The message, if any, tells the user why."""

    is_final = False


class DanglingError(UnreadableError):
    """A word such as "it" has nothing to stand for. No other reading may pass over that word."""

    is_final = True


def joined(first: Meaning, second: Meaning) -> Meaning | None:
    """None if they give one key two values."""
    if not first or not second:
        return first or second
    both = first | second
    return both if len(dict(both)) == len(both) else None


def changed(meaning: Meaning, **values: str | Meaning | None) -> Meaning:
    """None takes a key away."""
    return frozenset((key, value) for key, value in (dict(meaning) | values).items() if value is not None)


def depth_of_detail(meaning: Meaning, depth: int = 0) -> int:
    """Greater where phrases belong to the nearest noun, which is how English is usually meant."""
    return sum(depth if isinstance(value, str) else depth_of_detail(value, depth + 1) for _, value in meaning)


class Unread:
    """The parts of a meaning that a plan has yet to account for. None may be left at the end."""

    def __init__(self, meaning: Meaning) -> None:
        self._left = dict(meaning)

    def __contains__(self, key: str) -> bool:
        return key in self._left

    def peek(self, key: str) -> str:
        value = self._left.get(key, "")
        return value if isinstance(value, str) else ""

    def take(self, key: str) -> str:
        value = self.peek(key)
        if value:
            del self._left[key]
        return value

    def take_if(self, key: str, *values: str) -> str:
        return self.take(key) if self.peek(key) in values else ""

    def take_part(self, key: str) -> Meaning:
        value = self._left.get(key, "")
        if isinstance(value, str):
            return NOTHING
        del self._left[key]
        return value

    def put(self, key: str, value: str | Meaning) -> None:
        if self._left.setdefault(key, value) != value:
            raise UnreadableError

    def copy(self) -> Unread:
        return Unread(frozenset(self._left.items()))

    def keys(self) -> list[str]:
        return sorted(self._left)
