"""What is said of a question that cannot be read: why, and the nearest forms that can."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from codeken.ask.notation import word_list
from codeken.ask.slots import Sentence
from codeken.ask.words import spellings, split
from codeken.core.errors import NotFoundError

_SUGGESTIONS = 3
_STRANGERS_SHOWN = 4


@cache
def forms() -> list[tuple[str, frozenset[str]]]:
    """Each form of `forms.txt`, with the words that bring it to mind."""
    lines = Path(__file__).with_name("forms.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.partition("|") for line in lines if line and not line.startswith("#")]
    return [(form.strip(), _stems(f"{form} {hints}")) for form, _, hints in rows]


def miss(sentence: Sentence, reason: str) -> NotFoundError:
    strangers = [word[:40] for word in sentence.strangers()]
    if not any(word.lower in spellings() for word in sentence.words) and not "".join(strangers).isascii():
        reason = "ken reads English only; `ken find` and `ken context` take any text"
    elif not reason and strangers:
        quoted = ", ".join(f'"{word}"' for word in strangers[:_STRANGERS_SHOWN])
        reason = f"ken does not know {quoted}"
    nearest = _nearest(sentence)
    lines = [
        f"cannot read that question: {reason or 'no form that ken knows has all of its words'}. It can read:"
    ]
    return NotFoundError("\n  ".join([*lines, *nearest]), {"forms": nearest})


def _nearest(sentence: Sentence) -> list[str]:
    asked = _stems(" ".join(word.lower for word in sentence.words))
    names = sentence.mentioned()

    def likeness(form: tuple[str, frozenset[str]]) -> float:
        rarities = (1 / sum(stem in stems for _, stems in forms()) for stem in asked & form[1])
        return sum(rarities) + 0.1 * (("X" in form[0]) == bool(names))

    ranked = [form for form, _ in sorted(forms(), key=likeness, reverse=True)[:_SUGGESTIONS]]
    given = dict(zip("XY", (name[:80] for name in names), strict=False))
    return [" ".join(given.get(word, word) for word in form.split()) for form in ranked]


def _stems(text: str) -> frozenset[str]:
    words = (word.lower for word in split(text) if word.lower not in word_list("small-word"))
    return frozenset(min(spellings().get(word, [word]), key=len).strip('"') for word in words)
