"""Telling apart words that the index's stemmer runs together, such as "settings" and "set"."""

from __future__ import annotations

import re
from functools import lru_cache

from codeken.core.terms import terms

_NOUNS = """
    balancer consumer container controller experiment important invalidat limiter listener liveness locale
    messaging preference processor profiler reducer setting timing visitor windows
"""
_DERIVED = re.compile(
    rf"(?P<verb>.{{3,}})i[sz](?:e[drs]?|ing|ations?)|(?P<noun>{'|'.join(_NOUNS.split())})[a-z]{{0,4}}"
)


@lru_cache(maxsize=1 << 14)
def root_of(word: str) -> str:
    """The stem of a word in lower case, or more of it where the stem is another word."""
    if derived := _DERIVED.fullmatch(word):
        return derived["noun"] or f"{derived['verb']}ize"
    return next(iter(terms(word)), word)


def has_misleading_stem(word: str) -> bool:
    return bool(_DERIVED.fullmatch(word))
