"""Writing cases and rules into a filter's file, and keeping every other byte of it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from codeken.core.errors import KenError
from codeken.core.places import MAX_SETTINGS_BYTES
from codeken.core.settings_files import (
    read_settings_file,
    replace_privately,
    replace_whole,
    with_line_ends_of,
)
from codeken.output.cases import shown_for
from codeken.output.definition import Case, Filter
from codeken.output.parsing import parsed_filter

_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f]"
_SHORT_ESCAPES = {"\\": "\\\\", '"': '\\"', "\r": "\\r"}


class Draft:
    """A filter's file with changes that are not yet saved."""

    def __init__(self, path: Path, first_text: str) -> None:
        """`first_text` is that of a file which does not exist yet."""
        self.path = path
        self._text = read_settings_file(path) or first_text

    @property
    def definition(self) -> Filter:
        return parsed_filter(self._text, str(self.path))

    def add_case(self, case: Case) -> None:
        fields = {"name": case.name, "command": case.command, "version": case.version}
        lines = ["[[cases]]", *(f"{key} = {_string(value)}" for key, value in fields.items() if value)]
        lines.append(f"exit_code = {case.exit_code}")
        if case.must_show:
            lines.append(f"must_show = {_array(case.must_show)}")
        lines += [f"raw = {_string(case.raw)}", f"shown = {_string(shown_for(self.definition, case))}"]
        self._text = "\n".join([self._text.rstrip("\n"), "", *lines, ""])

    def set_rules(self, rules: Mapping[str, str | Sequence[str]]) -> None:
        document = tomlkit.parse(self._text)
        for key, value in rules.items():
            document[key] = tomlkit.value(_string(value) if isinstance(value, str) else _array(value))
        self._text = document.as_string()

    def accept_what_is_shown(self) -> int:
        """Make each case expect what the rules now give. Returns how many changed."""
        definition, document = self.definition, tomlkit.parse(self._text)
        tables: Any = document.get("cases", [])
        changed = 0
        for table, case in zip(tables, definition.cases, strict=True):
            if (shown := shown_for(definition, case)) != case.shown:
                table["shown"] = tomlkit.value(_string(shown))
                changed += 1
        self._text = document.as_string()
        return changed

    def save(self) -> None:
        parsed_filter(self._text, str(self.path))
        if len(self._text.encode()) > MAX_SETTINGS_BYTES:
            raise KenError(f"{self.path} would be over 1 MB; remove a case, or record a shorter run")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        target = self.path.resolve()
        if target.exists():
            replace_whole(target, with_line_ends_of(target, self._text).encode())
        else:
            replace_privately(target, self._text)


def new_filter_text(command: str) -> str:
    return f'commands = [{_string(command)}]\nnoise = "progress"\ndrop = []\nkeep = []\n'


def _array(items: Sequence[str]) -> str:
    if len(items) < 2:
        return f"[{''.join(map(_string, items))}]"
    return "[\n" + "".join(f"    {_string(item)},\n" for item in items) + "]"


def _string(text: str) -> str:
    """In the form that is easiest to read. A TOML writer would escape each backslash and line break."""
    is_plain = not re.search(_CONTROL, text)
    if "\n" in text:
        if is_plain and "'''" not in text and not text.endswith("'"):
            return f"'''\n{text}'''"
        return f'"""\n{_escaped(text)}"""'
    if is_plain and "'" not in text and ("\\" in text or '"' in text):
        return f"'{text}'"
    return f'"{_escaped(text)}"'


def _escaped(text: str) -> str:
    return re.sub(
        rf'["\\]|{_CONTROL}', lambda found: _SHORT_ESCAPES.get(found[0], f"\\u{ord(found[0]):04x}"), text
    )
