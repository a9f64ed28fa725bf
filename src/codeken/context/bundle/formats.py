"""The formats of a bundle. Each entry is written alone, so that what they cost adds up."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Literal, NamedTuple
from xml.sax.saxutils import escape, quoteattr

FormatName = Literal["markdown", "xml", "json"]
Form = Literal["diff", "whole", "outline"]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Entry(NamedTuple):
    path: str
    form: Form
    language: str
    text: str


class Format(NamedTuple):
    entry: Callable[[Entry], str]
    document: Callable[[str, list[str], str], str]
    """Takes the title, the written entries, and the note on what was left out."""


def _markdown_entry(entry: Entry) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", entry.text))])
    label = {"whole": entry.language, "diff": "diff", "outline": "text"}[entry.form]
    heading = entry.path.replace("\n", "\\n") + ("" if entry.form == "whole" else f" ({entry.form})")
    return f"\n## {heading}\n{fence}{label}\n{entry.text}\n{fence}\n"


def _markdown(title: str, entries: list[str], note: str) -> str:
    return f"# {title}\n{''.join(entries)}" + (f"\n{note}\n" if note else "")


def _in_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def _xml_entry(entry: Entry) -> str:
    text = _in_xml(entry.text).replace("]]>", "]]]]><![CDATA[>")
    return f'<file path={quoteattr(_in_xml(entry.path))} form="{entry.form}"><![CDATA[{text}]]></file>\n'


def _xml(title: str, entries: list[str], note: str) -> str:
    ending = f"<note>{escape(_in_xml(note))}</note>\n" if note else ""
    return f"<pack title={quoteattr(_in_xml(title))}>\n{''.join(entries)}{ending}</pack>\n"


def _json_entry(entry: Entry) -> str:
    return (
        json.dumps({"path": entry.path, "form": entry.form, "text": entry.text}, ensure_ascii=False) + ",\n"
    )


def _json(title: str, entries: list[str], note: str) -> str:
    files = "".join(entries).removesuffix(",\n")
    return f'{{"title": {json.dumps(title)}, "note": {json.dumps(note)}, "files": [\n{files}\n]}}\n'


FORMATS: dict[FormatName, Format] = {
    "markdown": Format(_markdown_entry, _markdown),
    "xml": Format(_xml_entry, _xml),
    "json": Format(_json_entry, _json),
}
