"""What a note or a memory may hold, and how its text is printed."""

from __future__ import annotations

import re
import time

from codeken.core.errors import KenError
from codeken.core.foreign_text import uncoloured
from codeken.core.redact import redact
from codeken.core.times import iso_time

MAX_CHARACTERS = 10_000
# The redactor knows secrets as code spells them. In a sentence, they follow "is" or a colon.
_TOLD_SECRET = re.compile(
    r"(?<![a-z])(?P<name>pass(?:word|wd|phrase)|pwd?|secret|token"
    r"|(?:api|access|secret|private|auth)[ _-]?key)"
    r"(?: (?:for|of|to|on|in)(?: \S{1,40}+){1,4}?)?"
    r"(?:[ \t]*+(?P<sign>[:=])\s*+|\s++(?:(?:is|was)(?: now| still)?:?\s++|(?=\S*\d)))"
    r"""(?P<quote>["'`]?)(?P<value>[^\s"'`]++)""",
    re.I,
)
# A word, a name from code, a path, a quantity or an algorithm.
_HARMLESS = re.compile(
    r"[a-z_.-]++|[\w.]++[(\[].*|.*\.[a-z]{1,4}(?:[:#].*)?|\d++(?:[-+]\w*+)+|[a-z]++(?:/[a-z]++)++"
    r"|(?:sha|md|argon|pbkdf|base|utf|aes|rsa|hs|rs|es|oauth|v)-?\d.{0,20}|[A-Za-z][a-z_]+\d?(?:[-_.][a-z]+\d*)+",
    re.I,
)
# MySQL's clients take a password right after the flag, and curl after the user.
_IN_A_COMMAND = re.compile(
    r"\b(?:(?:mysql|mariadb)[\w-]* [^\n]{0,200}?(?<= )-p|curl [^\n]{0,200}?(?<= )(?:-u|--user) \S{1,80}?:)"
    r"""["']?[^\s$<{"'`*]{4}"""
)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def admitted(text: str, noun: str) -> str:
    """The text as it is stored. A refusal never repeats it."""
    text = uncoloured(re.sub(r"\r\n?", "\n", text))
    text = _CONTROL_CHARACTER.sub(" ", text).strip()
    if not text:
        raise KenError(f"the {noun} is empty; write a few words")
    if len(text) > MAX_CHARACTERS:
        raise KenError(f"the {noun} is over {MAX_CHARACTERS:,} characters; shorten it, or make it a document")
    if holds_a_secret(text):
        raise KenError(
            f"the {noun} seems to hold a password, key or token, so it was not stored; "
            "say where the secret is kept instead"
        )
    return text


def holds_a_secret(text: str) -> bool:
    has_a_key = re.search(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----\s++[A-Za-z0-9+/]{16}", text)
    if has_a_key or _IN_A_COMMAND.search(text):
        return True
    return redact(text) != text or any(map(_tells_a_secret, _TOLD_SECRET.finditer(text)))


def _tells_a_secret(told: re.Match[str]) -> bool:
    value = told["value"].rstrip(".,;:)")
    is_password = told["name"].lower().startswith(("pass", "pw"))
    is_set_off = told["sign"] == "=" or told["quote"] in ('"', "'")
    if is_password and is_set_off and re.fullmatch(r"(?!.*pass)[a-z]{6,}", value):
        return True
    if _HARMLESS.fullmatch(value):
        return False
    as_code = f'{"password" if is_password else "token"} = "{value}"'
    return redact(as_code) != as_code


def one_line(text: str, width: int | None, command: str) -> str:
    """On one line, a text cannot pass for another part of the answer."""
    text = " ".join(text.split())
    if width is None or len(text) <= width:
        return text
    return f"{text[:width].rstrip()}... (`{command}` has the rest)"


def now() -> str:
    return iso_time(int(time.time()))
