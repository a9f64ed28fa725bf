"""Search terms: text cut into words, identifiers split, and each word stemmed.

The index and every query go through this one function, so they cannot disagree.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cache, lru_cache
from typing import Any

# Bytes of other scripts count as letters here; `_PART` sorts them out.
_SEPARATORS = bytes(code if code > 127 or chr(code).isalnum() or code == 95 else 32 for code in range(256))
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""The ranges of the scripts whose words run together."""
_PART = rf"[A-Z]+(?![^\W\dA-Z_{UNSPACED}])|[^\W\d_{UNSPACED}][^\W\dA-Z_{UNSPACED}]*|\d+"
# The same for ASCII. Those ranges take longer to compile than a lookup takes to run.
_ASCII_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|[0-9]+")
# Longer runs are hashes and encoded data, which nobody searches for by word.
_LONGEST_WORD = 80
_CACHED_WORDS = 200_000
_COMMON = frozenset(
    "an and are as at be by const def else for from function if in is it let none not null of on or "  # noqa: SIM905
    "return self that the this to true false var with".split()
)
# These are indexed, since names have them, but they say nothing in a sentence.
_FILLER = """
    about also am any been being but can could did do does don each fix get has have here how into its just
    like make me more my need no now only our please should so some still such than their them then there
    these they those too us very want was way we were what when where which while who why will would you your
"""


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english", 0)


def split_words(name: str) -> list[str]:
    """`parseHTTPHeader_v2` gives parse, http, header, v and 2. Chinese and its like give pairs."""
    if name.isascii():
        return [part.lower() for part in _ASCII_PART.findall(name)]
    from unicodedata import normalize

    # An accent that stands apart from its letter would end the word.
    name = normalize("NFC", name)
    words = [part.lower() for part in re.findall(_PART, name)]
    for run in re.findall(f"[{UNSPACED}]+", name):
        words += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
    return words


class _WordTerms(dict[bytes, str]):
    def __missing__(self, word: bytes) -> str:
        if len(self) > _CACHED_WORDS:
            self.clear()
        self[word] = found = " ".join(_terms_of_word(word.decode(errors="ignore")))
        return found


@lru_cache(_CACHED_WORDS)
def _stem(part: str) -> str:
    """Empty for a part that says nothing."""
    is_kept = part not in _COMMON and (len(part) > 1 or not part.isascii())
    return _stemmer().stemWord(part) if is_kept else ""


def _terms_of_word(word: str) -> tuple[str, ...]:
    if len(word) > _LONGEST_WORD and word.isascii():
        return ()
    is_plain = word.isascii() and word.replace("_", "a").isalpha() and word.islower()
    parts = word.replace("_", " ").split() if is_plain else split_words(word)
    stems = [stem for stem in map(_stem, parts) if stem]
    if len(parts) > 1 and word.isascii():
        # The whole identifier is rarer than its parts, so an exact mention ranks first.
        stems.append("".join(parts))
    return tuple(stems)


_WORD_TERMS = _WordTerms()


def terms(text: str | bytes) -> list[str]:
    """The distinct terms of a text, in the order in which they first appear."""
    data = text.encode(errors="ignore") if isinstance(text, str) else text
    words = data.translate(_SEPARATORS).split()
    return list(dict.fromkeys(" ".join(map(_WORD_TERMS.__getitem__, words)).split()))


def counted_terms(text: str) -> Counter[str]:
    """The same terms, with how often each appears."""
    words = text.encode(errors="ignore").translate(_SEPARATORS).split()
    return Counter(" ".join(map(_WORD_TERMS.__getitem__, words)).split())


def indexed_text(data: bytes) -> str:
    """The same terms between spaces, in no order and perhaps repeated, which is quicker to make."""
    return " ".join(map(_WORD_TERMS.__getitem__, set(data.translate(_SEPARATORS).split())))


def word_terms(text: str) -> list[str]:
    """The terms without those of whole identifiers, so that `padLeft` asks for what `pad left` does."""
    return terms(" ".join(split_words(text)))


def without_filler(wanted: list[str]) -> list[str]:
    """The terms of a sentence that say what it is about, or all of them if none does."""
    filler = set(terms(_FILLER))
    return [term for term in wanted if term not in filler] or wanted
