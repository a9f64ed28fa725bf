"""Writing settings: the user's file, and a template for ken.toml."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from codeken.core.config.loading import (
    checked,
    environment_name,
    parse_toml,
    parse_value,
    read_settings_file,
    unknown_key_hint,
    user_config_path,
)
from codeken.core.config.settings import Config, rules
from codeken.core.errors import KenError


def set_user_value(key: str, text: str) -> Any:
    """Store a value, as typed in a shell, in the user's file. Its comments and other keys stay."""
    from filelock import FileLock  # Slow to import, and showing the config needs no lock.

    if key not in rules():
        raise KenError(f'unknown key "{key}"; {unknown_key_hint(key)}')
    value = checked(key, parse_value(key, text), "the command")
    path = user_config_path()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        old_text = read_settings_file(path)
        parse_toml(old_text, str(path))  # A file that cannot be read is never written over.
        document = tomlkit.parse(old_text)
        table: Any = document
        *sections, name = key.split(".")
        for section in sections:
            if not isinstance(table.get(section), Mapping):
                table[section] = tomlkit.table()
            table = table[section]
        table[name] = list(value) if isinstance(value, tuple) else value
        _replace(path.resolve(), tomlkit.dumps(document))
    return value


def template() -> str:
    """A ken.toml with every setting that it may hold at its default, commented out."""
    lines = ["# Settings for ken. Patterns are written as in .gitignore."]
    section = ""
    shared = [key for key, rule in rules().items() if not rule.is_personal]
    for key in sorted(shared, key=lambda key: key.rpartition(".")[0]):
        table, _, name = key.rpartition(".")
        if table != section:
            section = table
            lines += ["", f"[{section}]"]
        default = toml_value(Config().value(key))
        lines += ["", f"# {rules()[key].help} (${environment_name(key)}).", f"# {name} = {default}"]
    return "\n".join(lines) + "\n"


def toml_value(value: Any) -> str:
    return str(_inline(value).as_string())


def _inline(value: Any) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    if isinstance(value, tuple):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return tomlkit.item(value)


def _replace(path: Path, text: str) -> None:
    """Write a file whole or not at all, readable by its owner alone."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=path.name)
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)
