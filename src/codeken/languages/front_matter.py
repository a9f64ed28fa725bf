"""The front matter of a Markdown file: YAML between `---` lines, or TOML between `+++` lines.

A glob is read as it was typed, though YAML would take `*.py` for an alias and `!old` for a tag, and both
formats would take `"src\\new"` to hold a line end.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from codeken.core.documents import COVERS, Claim, DocumentFacts, Fault
from codeken.languages.registry import NOT_CODE, language_name

_MAX_BYTES = 64 * 1024
# The YAML library builds its tree by recursion, in C.
_MAX_DEPTH = 50
_MAX_GLOBS = 1000
_LONGEST_VALUE = 300
_TEXT_KEYS = {"title": "title", "description": "description", "status": "status"}
_TEXT_KEYS |= {"owner": "owner", "owners": "owner"}
# Zola and Hugo want keys of one's own in these tables.
_OWN_TABLES = ("extra", "params")

_OPENER = re.compile(rb"\s*+(-{3,}+|\+{3}+)[ \t]*+\n")
_STARTS_WITH_A_KEY = re.compile(
    rb"""(?:[ \t]*+(?:#[^\n]*+)?\n)*+[ \t]*+\{?\s*+["']?[\w-]++["']?[ \t]*+[:=]"""
)
_STARTS_AS_DATA = re.compile(rb"""[\w"'#\[]""")
_OWN_KEY = re.compile(rb"""^[ \t]*+["']?(?:covers|owner|status|title)["']?[ \t]*+[:=]""", re.M | re.I)
_TOP_KEY = re.compile(r"""^(?=["']?[\w-]++["']?[ \t]*+[:=])""", re.M)
_AS_TYPED = re.compile(
    r"""
    ^(?P<key> (?P<indent>[ ]*+) ["']? (?P<name>covers|owners?) ["']? [ \t]*+ [:=] )
    (?P<value> [^\n]*+ (?: \n (?:
        (?P=indent) [ \t] [^\n]*+                   # A line that is indented further,
      | [ \t]*+ [-\#\]] [^\n]*+                     # an item, a comment or the end of a list,
      | [ \t]*+ "[^"\n]*+" (?![ \t]*+[:=]) [^\n]*+  # a quoted item,
      | (?=\n)                                      # or an empty line.
    ))*+ )
    """,
    re.M | re.I | re.VERBOSE,
)
# Text that was pasted from a page or a word processor brings these along, and they cannot be seen.
_PASTED_SPACES = str.maketrans("\xa0\u2007\u202f\u3000", "    ", "\u200b\ufeff")
_MISSPELT_COVERS = re.compile(r"cover|covres|covrs|cvoers|coverss|covers_?(?:files|paths)|covered|coverage")
# While YAML is parsed, private-use characters stand in for these where they are part of a glob.
_SYNTAX = "*!@{}[],"
_STAND_INS = "".join(chr(0xE000 + place) for place in range(len(_SYNTAX)))
_HIDE, _REVEAL = str.maketrans(_SYNTAX, _STAND_INS), str.maketrans(_STAND_INS, _SYNTAX)
_GLOB_SYNTAX = re.compile(
    r"""
    (?<![^\s\[,]) (?: \*(?![\w-]++(?:[\s,\]]|$)) | !(?!!) | @ )  # An item's start, unless it is an alias.
    | \{ [^{}:\n]*+ \}                                           # Alternatives, which are no mapping.
    | (?<=[\w/*.]) \[+ [^\[\]\s]++ \]+                           # Brackets within a path.
    """,
    re.VERBOSE,
)


class Block(NamedTuple):
    """Where the front matter lies, by offsets."""

    is_toml: bool
    start: int
    end: int
    body: int
    """Where the text after it starts; 0 if it is never closed."""


class _Entry(NamedTuple):
    key: str
    line: int
    values: list[tuple[str | None, int]]
    """Each with its line. None stands for one that is no text."""


class _MalformedError(Exception):
    def __init__(self, problem: str, line: int) -> None:
        self.fault = Fault(line, problem)


def find_block(source: bytes) -> Block | None:
    """None where the file has none, or only starts with a horizontal rule."""
    opener = _OPENER.match(source)
    if opener is None:
        return None
    is_toml, start = opener[1] == b"+++", opener.end()
    closing = rb"^ ?\+{3}[ \t]*+$" if is_toml else rb"^ ?(?:-{3,}+|\.\.\.)[ \t]*+$"
    closer = re.compile(closing, re.M).search(source, start)
    has_key = _STARTS_WITH_A_KEY.match(source, start)
    if closer is None:
        is_unclosed = has_key and _OWN_KEY.search(source, start, start + _MAX_BYTES)
        return Block(is_toml, start, start, 0) if is_unclosed else None
    has_own_key = _OWN_KEY.search(source, start, closer.start())
    if _STARTS_AS_DATA.match(source, start) or (has_key and has_own_key):
        return Block(is_toml, start, closer.start(), closer.end())
    return None


def read_block(source: bytes, block: Block) -> DocumentFacts:
    first_line = source.count(b"\n", 0, block.start) + 1
    if not block.body:
        problem = (
            f"the front matter is never closed; end it with a line of {'+++' if block.is_toml else '---'}"
        )
        return DocumentFacts(faults=[Fault(first_line - 1, problem)])
    if block.end - block.start > _MAX_BYTES:
        problem = f"the front matter is over {_MAX_BYTES // 1024} KB, so it is not read; shorten it"
        return DocumentFacts(faults=[Fault(first_line - 1, problem)])
    text = source[block.start : block.end].decode(errors="replace").translate(_PASTED_SPACES)
    text = _AS_TYPED.sub(lambda found: _as_typed(found, block.is_toml), text)
    read, facts = _toml_entries if block.is_toml else _yaml_entries, DocumentFacts()
    try:
        entries = read(text, first_line)
    except _MalformedError as error:
        if not _TOP_KEY.search(text) and not _OWN_KEY.search(text.encode()):
            return facts
        facts.faults.append(error.fault)
        entries = []
        # One bad line must not switch off what the others say.
        starts = [found.start() for found in _TOP_KEY.finditer(text)]
        for start, end in pairwise([*starts, len(text)]):
            with suppress(_MalformedError):
                entries += read(text[start:end], first_line + text.count("\n", 0, start))
    for entry in entries:
        _take(entry, facts)
    if len(facts.claims) > _MAX_GLOBS:
        problem = f"`covers` has over {_MAX_GLOBS:,} globs, and the rest are not read; name folders instead"
        facts.faults.append(Fault(facts.claims[_MAX_GLOBS].line, problem))
        del facts.claims[_MAX_GLOBS:]
    return facts


def _as_typed(found: re.Match[str], is_toml: bool) -> str:
    """An entry, on the same lines, in a spelling that the parser takes literally."""
    value = found["value"]
    if found["name"].lower() == COVERS:
        value = re.sub(r"(?<!\\)\\++\[([^\[\]\\\n]*+)\\+\]", r"[\1]", value)
        value = re.sub(r"(?<!\\)\\++(?!u[0-9a-fA-F]{4})", "/", value)
        value = re.sub("[\u201c\u201d]", '"', re.sub("[\u2018\u2019]", "'", value))
    if is_toml:
        return found["key"] + value
    value = _GLOB_SYNTAX.sub(lambda syntax: syntax[0].translate(_HIDE), value.replace("\t", "    "))
    return f"{found['key']} {value}"


def _take(entry: _Entry, facts: DocumentFacts) -> None:
    texts = [(text.translate(_REVEAL), line) for text, line in entry.values if text]
    if entry.key == COVERS:
        problem = "`covers` must be a glob or a list of globs, such as [shop/*.py]"
        facts.faults += [Fault(line, problem) for text, line in entry.values if text is None]
        for text, line in texts:
            facts.claims += covers_claims(text, line)
    elif entry.key not in _TEXT_KEYS:
        # Site generators have a `cover` too, but theirs is a picture.
        if any(
            "*" in text or language_name(text, {}) not in NOT_CODE for text, _ in texts if " " not in text
        ):
            facts.faults.append(Fault(entry.line, f"`{entry.key}` has no effect; did you mean `covers`?"))
    elif texts:
        joined = " ".join(", ".join(text for text, _ in texts).split())
        setattr(facts, _TEXT_KEYS[entry.key], joined[:_LONGEST_VALUE])


def covers_claims(text: str, line: int) -> Iterator[Claim]:
    """What one value of `covers` says."""
    for glob in _globs_in(text):
        target, _, anchor = glob.partition("#") if re.search(r"\.\w+#", glob) else (glob, "", "")
        yield Claim(COVERS, target, line, anchor)


def _globs_in(text: str) -> Iterator[str]:
    """Line ends part them, and so do commas outside braces."""
    for line in text.split("\n"):
        depth, cuts = 0, [-1]
        for mark in re.finditer(r"[{},;]", line):
            depth += (mark[0] == "{") - (mark[0] == "}")
            if mark[0] in ",;" and depth <= 0:
                cuts.append(mark.start())
        parts = (line[start + 1 : end].strip(" \t`\"'") for start, end in pairwise([*cuts, len(line)]))
        yield from filter(None, parts)


def _is_wanted(key: str) -> bool:
    return key == COVERS or key in _TEXT_KEYS or _MISSPELT_COVERS.fullmatch(key) is not None


def _yaml_entries(text: str, first_line: int) -> list[_Entry]:
    """Only nodes are built, never objects, so no tag runs anything and no alias is expanded."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH:
                raise _MalformedError("the front matter is nested too deeply; flatten it", first_line)
        root = yaml.compose(text, loader)
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", None) or "it holds a control character"
        line = first_line + _yaml_error_line(error, text)
        raise _MalformedError(f"the front matter is not valid YAML ({problem})", line) from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise _MalformedError("the front matter must be lines of `key: value`", first_line)
    pairs = list(_yaml_pairs(root))
    own_tables = {name: table for name, table in pairs if name in _OWN_TABLES}
    pairs = [pair for table in own_tables.values() for pair in _yaml_pairs(table)] + pairs
    # A long list behind an alias is read once, however many keys name it.
    wanted = {(key, id(node)): node for key, node in pairs if _is_wanted(key)}
    return [
        _Entry(key, first_line + node.start_mark.line, list(_yaml_values(node, first_line)))
        for (key, _), node in wanted.items()
    ]


def _yaml_error_line(error: Exception, text: str) -> int:
    """From 0. An open bracket or quote is noticed only later, so its own line is the one to mend."""
    context = getattr(error, "context", None) or ""
    is_left_open = any(word in context for word in ("flow sequence", "flow mapping", "quoted", "simple key"))
    mark = getattr(error, "context_mark" if is_left_open else "problem_mark", None)
    if mark is None:
        return text.encode().count(b"\n", 0, getattr(error, "position", 0))
    return min(int(mark.line), text.rstrip().count("\n"))


def _yaml_pairs(node: Any) -> Iterator[tuple[str, Any]]:
    for key, value in node.value if node is not None and node.id == "mapping" else ():
        if key.id == "scalar":
            yield key.value.strip().lower(), value


def _yaml_values(node: Any, first_line: int) -> Iterator[tuple[str | None, int]]:
    for item in dict.fromkeys(node.value) if node.id == "sequence" else [node]:
        is_null = item.id == "scalar" and not item.style and item.value.lower() in ("~", "null")
        if not is_null:
            yield item.value if item.id == "scalar" else None, first_line + item.start_mark.line


def _toml_entries(text: str, first_line: int) -> list[_Entry]:
    import tomllib

    def line_of(pattern: str, otherwise: int) -> int:
        found = re.search(pattern, text, re.I | re.M)
        return first_line + text.count("\n", 0, found.start()) if found else otherwise

    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        problem, _, place = str(error).partition(" (at ")
        numbered = re.match(r"line (\d+)", place)
        line = first_line + (int(numbered[1]) - 1 if numbered else text.rstrip().count("\n"))
        raise _MalformedError(f"the front matter is not valid TOML ({problem})", line) from None
    entries = []
    for own in [*(table[name] for name in _OWN_TABLES if isinstance(table.get(name), dict)), table]:
        for key, value in own.items():
            if _is_wanted(key.lower()):
                line = line_of(rf"""^[ \t]*["']?{key}["']?[ \t]*=""", first_line)
                values: list[tuple[str | None, int]] = [
                    (item, line_of(rf"""["']{re.escape(item)}["']""", line))
                    if isinstance(item, str)
                    else (None, line)
                    for item in (value if isinstance(value, list) else [value])
                ]
                entries.append(_Entry(key.lower(), line, values))
    return entries
