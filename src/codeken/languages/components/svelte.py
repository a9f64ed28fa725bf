"""Svelte's markup as statements: its tags, its blocks and its expressions."""

from __future__ import annotations

import re

from codeken.languages.components.transcript import Transcript
from codeken.languages.markup import Attribute, Braces, OpenTags, Tag, closing_brace, scan

_BLOCK = re.compile(rb"\s*+(?:([#:/@])(else\s++if|\w++))?")
_AS = re.compile(rb"\sas\s(?!const\b)")
_OUTCOME = re.compile(rb"\s(?:then|catch)(?=\s|$)")
_KEY = re.compile(rb"(?<=[\s\w\]}])\(")
_NAMES_A_FUNCTION = re.compile(rb"\{([A-Za-z_][\w$.]*+)\}")
_FUNCTION_DIRECTIVES = ("use", "transition", "in", "out", "animate")
_CLOSER = b"});"


def transcribe(transcript: Transcript) -> None:
    source, open_tags = transcript.source, OpenTags()
    scoping: set[int] = set()
    blocks = 0
    for part in scan(source, b"{"):
        if isinstance(part, Braces):
            blocks += _read_braces(transcript, part, blocks > 0)
            continue
        if part.name == "script" and part.raw_end and not open_tags and not blocks:
            languages = [source[one.start : one.end] for one in part.attributes if one.name == "lang"]
            transcript.languages.update(language.decode(errors="replace") for language in languages)
            transcript.script(part.end, part.raw_end)
        elif not part.closes and _read_tag(transcript, part):
            scoping.add(part.start)
        for ended in open_tags.take(part):
            if ended.start in scoping:
                scoping.remove(ended.start)
                transcript.code(part.end, _CLOSER)
    if unclosed := blocks + len(scoping):
        transcript.code(len(source), _CLOSER * unclosed)


def _opener(names: bytes) -> bytes:
    return b"((%s)=>{" % names.strip(b" \t")


def _read_braces(transcript: Transcript, braces: Braces, in_block: bool) -> int:
    """Each block becomes a function, with its names as parameters. Gives the change in depth."""
    found = _BLOCK.match(transcript.source, *braces)
    assert found is not None
    mark, word, at = found[1], found[2], found.end()
    rest = transcript.source[at : braces.end]
    if mark == b"#":
        _open_block(transcript, word, at, rest)
        return 1
    if mark == b"/":
        transcript.code(at, _CLOSER * in_block)
        return -in_block
    if mark == b":" and in_block:
        transcript.code(at, _CLOSER + _opener(rest if word in (b"then", b"catch") else b""))
    if word == b"const":
        transcript.code(at, b"let %s;" % rest)
    elif word not in (b"then", b"catch"):
        transcript.expression(at, braces.end)
    return 0


def _open_block(transcript: Transcript, word: bytes, at: int, rest: bytes) -> None:
    split = (_AS if word == b"each" else _OUTCOME).search(rest)
    if word == b"snippet":
        transcript.code(at, _opener(rest.strip().partition(b"(")[2].removesuffix(b")")))
    elif word == b"each" and split:
        names = rest[split.end() :]
        key = _KEY.search(names)
        names, key_code = (names[: key.start()], names[key.start() :] + b";") if key else (names, b"")
        transcript.code(at, b"[...(%s)].forEach((%s)=>{%s" % (rest[: split.start()], names, key_code))
    elif word == b"await" and split:
        transcript.code(at, b"(%s);%s" % (rest[: split.start()], _opener(rest[split.end() :])))
    else:
        transcript.expression(at, at + len(rest))
        transcript.code(at, _opener(b""))


def _read_tag(transcript: Transcript, tag: Tag) -> bool:
    """Gives whether it opens a scope."""
    source, names = transcript.source, []
    if tag.name[0].isupper() or "." in tag.name:
        transcript.tag(tag.start, tag.name)
    for attribute in tag.attributes:
        directive, _, target = attribute.name.partition("|")[0].partition(":")
        if directive == "let" and target:
            value = (
                source[attribute.start + 1 : attribute.end - 1] if attribute.has_value else target.encode()
            )
            names.append(b" ".join(value.split()))
            continue
        if directive in _FUNCTION_DIRECTIVES and target.replace(".", "").isidentifier():
            transcript.call(attribute.start, target.encode())
        if attribute.has_value:
            _read_value(transcript, attribute)
        elif directive in ("bind", "class", "style") and target.isidentifier():
            transcript.code(attribute.start, b"%s;" % target.encode())
    if names:
        transcript.code(tag.end, _opener(b",".join(names)))
    return bool(names)


def _read_value(transcript: Transcript, attribute: Attribute) -> None:
    source, at = transcript.source, attribute.start
    handler = _NAMES_A_FUNCTION.fullmatch(source, at, attribute.end)
    if handler and attribute.name.startswith("on"):
        transcript.call(at, handler[1])
        return
    while (at := source.find(b"{", at, attribute.end) + 1) > 0:
        end = closing_brace(source, at)
        transcript.expression(at + len(b"@attach") * source.startswith(b"@attach", at), end)
        at = end
