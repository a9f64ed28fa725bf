"""Finding credentials in a record's bytes, by the bundled rules and the user's."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import re2

from codeken.core.redact import redact
from codeken.core.regexes import DIALECT, compiled_regex, quiet_options

_MEMORY_BYTES = 64 * 1024 * 1024
_ESCAPES = ((b"\\n", b"\n"), (b"\\r", b"\r"), (b"\\t", b"\t"), (b'\\"', b'"'), (b"\\/", b"/"))
_COLOUR = re.compile(rb"\\u001[bB]\[[\d;]*[A-Za-z]")
_CODE_POINT = re.compile(rb"\\u00([0-7][0-9a-fA-F])")


class Rule(NamedTuple):
    id: str
    origin: Literal["shaped", "named", "added"]
    pattern: Any


class Scanner:
    def __init__(self, added: Iterable[Mapping[str, str]], warn: Callable[[str], None]) -> None:
        """An added rule comes last and runs apart, so it cannot hide what a bundled one finds."""
        bundled = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        self._bundled = [
            _rule(name, rules[name], origin) for origin, rules in bundled.items() for name in rules
        ]
        self._any_bundled = re2.Set.SearchSet(quiet_options(max_mem=_MEMORY_BYTES))
        for rule in self._bundled:
            self._any_bundled.Add(rule.pattern.pattern)
        self._any_bundled.Compile()
        self._added = list(filter(None, (_added_rule(one["id"], one["pattern"], warn) for one in added)))

    @property
    def rule_count(self) -> int:
        return len(self._bundled) + len(self._added)

    def secrets_in(self, record: bytes) -> Iterator[tuple[Rule, str]]:
        text = _unescaped(record)
        fitting = [self._bundled[index] for index in sorted(self._any_bundled.Match(text) or ())]
        taken: bytearray | None = None
        for rule in (*fitting, *self._added):
            for match in rule.pattern.finditer(text):
                group = next((place for place, found in enumerate(match.groups(), 1) if found), 0)
                start, end = match.span(group)
                taken = taken or bytearray(len(text))
                if start == end or taken.find(1, start, end) >= 0:
                    continue
                secret = text[start:end].decode(errors="replace")
                if rule.origin != "named" or _is_masked(
                    secret, match[0], text[match.end() : match.end() + 1]
                ):
                    taken[start:end] = b"\1" * (end - start)
                    yield rule, secret


def _unescaped(record: bytes) -> bytes:
    """Without JSON's escapes, however deep they nest. No parser is needed, so a torn record is read too."""
    if b"\\" not in record:
        return record
    while b"\\\\" in record:
        record = record.replace(b"\\\\", b"\\")
    for escape, character in _ESCAPES:
        record = record.replace(escape, character)
    if b"\\u00" not in record:
        return record
    return _CODE_POINT.sub(lambda found: bytes.fromhex(found[1].decode()), _COLOUR.sub(b"", record))


def _is_masked(secret: str, match: bytes, following: bytes) -> bool:
    """What follows may be the value's own closing quote, or that of the JSON around it."""
    texts = (text.decode(errors="replace") for text in (match + following, match))
    return any(redact(text).count(secret) < text.count(secret) for text in texts)


def _added_rule(name: str, pattern: str, warn: Callable[[str], None]) -> Rule | None:
    try:
        rule = _rule(name, pattern, "added")
    except ValueError as error:
        problem = f"is not valid ({error!s:.120}); {DIALECT}"
    else:
        if not rule.pattern.search(b""):
            return rule
        problem = "matches the empty text; make it stricter"
    warn(f'the rule "{name:.60}" of audit.rules is left out, since its pattern {problem}')
    return None


def _rule(name: str, pattern: str, origin: Any) -> Rule:
    return Rule(name, origin, compiled_regex(pattern, max_mem=_MEMORY_BYTES))
