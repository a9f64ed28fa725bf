"""A Vue template as statements: its tags, its directives and its interpolations."""

from __future__ import annotations

import re

from codeken.languages.components.transcript import Piece, Transcript, pascal_case
from codeken.languages.markup import Attribute, Braces, OpenTags, Tag, scan

_LOOP = re.compile(rb"(?<=[\s)}\]])(?:in|of)\s")
_NAMES_A_FUNCTION = re.compile(rb"[A-Za-z_$][\w$.]*+")
_BUILT_IN_DIRECTIVES = frozenset(
    {"if", "else-if", "else", "for", "on", "bind", "model", "slot", "show", "text", "html"}
    | {"pre", "once", "memo", "cloak"}
)


def transcribe(transcript: Transcript) -> None:
    source, open_tags = transcript.source, OpenTags()
    closers: dict[int, bytes] = {}
    silenced_by: Tag | None = None
    for part in scan(source, b"{{"):
        if isinstance(part, Braces):
            if not silenced_by and open_tags:
                transcript.expression(*part)
            continue
        if not part.closes and not silenced_by:
            is_block = not open_tags
            if is_block and part.name == "script":
                _read_script(transcript, part)
            if _holds_no_template(source, part, is_block):
                silenced_by = part
            elif not is_block:
                closers[part.start] = _read_tag(transcript, part)
        for ended in open_tags.take(part):
            silenced_by = None if ended is silenced_by else silenced_by
            if closer := closers.pop(ended.start, b""):
                transcript.code(part.end, closer)
    for closer in filter(None, reversed(closers.values())):
        transcript.code(len(source), closer)


def _values(source: bytes, tag: Tag) -> dict[str, str]:
    return {one.name: source[one.start : one.end].decode(errors="replace") for one in tag.attributes}


def _read_script(transcript: Transcript, tag: Tag) -> None:
    values = _values(transcript.source, tag)
    transcript.languages.add(values.get("lang", "js"))
    transcript.has_setup |= "setup" in values
    if "src" in values:
        transcript.pieces.append(Piece(tag.start, b'import "%s";' % values["src"].encode(), is_script=True))
    elif tag.raw_end:
        transcript.script(tag.end, tag.raw_end)


def _holds_no_template(source: bytes, tag: Tag, is_block: bool) -> bool:
    if is_block:
        return tag.name != "template" or _values(source, tag).get("lang", "html") != "html"
    return any(attribute.name == "v-pre" for attribute in tag.attributes)


def _read_tag(transcript: Transcript, tag: Tag) -> bytes:
    """Gives what closes the scopes that the tag opens."""
    source, closer = transcript.source, b""
    if "-" in tag.name or not tag.name.islower():
        transcript.tag(tag.start, tag.name if "." in tag.name else pascal_case(tag.name))
    loop = next((one for one in tag.attributes if one.name == "v-for"), None)
    split = _LOOP.search(source, loop.start, loop.end) if loop else None
    if loop and split:
        # The tag's other directives see the loop's names, even where they are written before it.
        names = source[loop.start : split.start()].strip().removeprefix(b"(").removesuffix(b")")
        items = b" ".join(source[split.end() : loop.end].split())
        at = min(one.start for one in tag.attributes if _is_directive(one))
        transcript.code(at, b"[...(%s)].forEach((%s)=>{" % (items, b" ".join(names.split())))
        closer = b"});"
    slot = None
    for attribute in filter(_is_directive, tag.attributes):
        if attribute.name.startswith(("v-slot", "#", "slot-scope")):
            slot = attribute if attribute.has_value else None
        elif attribute is not loop:
            _read_directive(transcript, attribute)
    if slot:
        transcript.code(slot.start, b"((%s)=>{" % b" ".join(source[slot.start : slot.end].split()))
        closer = b"});" + closer
    return closer


def _is_directive(attribute: Attribute) -> bool:
    return attribute.name.startswith(("v-", ":", "@", "#", "slot-scope"))


def _read_directive(transcript: Transcript, attribute: Attribute) -> None:
    name, start, end, has_value = attribute
    value, directive = transcript.source[start:end], re.split("[:.]", name)[0].removeprefix("v-")
    if name.startswith("v-") and directive not in _BUILT_IN_DIRECTIVES:
        transcript.code(start, b"v%s;" % pascal_case(directive).encode())
    if not has_value:
        if name.startswith(":") and (word := pascal_case(name)).isidentifier():
            transcript.code(start, f"{word[0].lower()}{word[1:]};".encode())
    elif not name.startswith(("@", "v-on:")):
        transcript.expression(start, end)
    elif _NAMES_A_FUNCTION.fullmatch(value):
        transcript.call(start, value)
    elif value.lstrip().startswith(b"function"):
        transcript.expression(start, end)
    else:
        transcript.code(start, b"{%s};" % value)
