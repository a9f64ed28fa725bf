"""Telling apart words that the index's stemmer runs together, such as "settings" and "set"."""

from __future__ import annotations

import re
from functools import lru_cache

from codeken.core.terms import terms

_NOUNS = """
    balancer consumer container controller experiment important invalidat limiter listener liveness locale
    messaging preference processor profiler reducer setting timing visitor windows
"""
_VERBS = "author capital character custom final general human initial local normal organ person real token"
_DERIVED = re.compile(
    rf"(?P<verb>{'|'.join(_VERBS.split())})i[sz](?:e[drs]?|ing|ations?)"
    rf"|(?P<noun>{'|'.join(_NOUNS.split())})[a-z]{{0,4}}"
)
_BRITISH = re.compile(r"(?<=[a-z]{3})is(?=(?:e[drs]?|ing|ations?)$)")


@lru_cache(maxsize=1 << 14)
def root_of(word: str) -> str:
    """The stem of a word in lower case, or more of it where the stem is another word."""
    if derived := _DERIVED.fullmatch(word):
        return derived["noun"] or f"{derived['verb']}ize"
    return next(iter(terms(_BRITISH.sub("iz", word))), word)


def has_misleading_stem(word: str) -> bool:
    return bool(_DERIVED.fullmatch(word))
