"""Token estimates. No tokenizer is loaded, so they are quick and the same for every model."""

from __future__ import annotations


def estimate(text: str) -> int:
    """A quarter of the characters, rounded up, and more for those outside ASCII.

    The estimate of a text is never above the sum of its parts' estimates, so a packer can add parts up.
    """
    twelfths = 3 * len(text)
    if not text.isascii():
        # A third of a token for each further UTF-8 byte puts a Chinese character at about one token.
        twelfths += 4 * (len(text.encode("utf-8", "replace")) - len(text))
    return -(-twelfths // 12)
