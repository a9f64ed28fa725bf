"""Writing settings: the user's file, and a template for ken.toml."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit

from codeken.core.config.loading import (
    checked,
    environment_name,
    parse_toml,
    parse_value,
    unknown_key_hint,
    user_config_path,
)
from codeken.core.config.settings import Config, rules
from codeken.core.errors import KenError
from codeken.core.places import CONFIG_NAME
from codeken.core.settings_files import locked, read_settings_file, replace_privately, replace_whole


def set_user_value(key: str, text: str) -> Any:
    """Store a value, as typed in a shell, in the user's file."""
    if key not in rules():
        raise KenError(f'unknown key "{key}"; {unknown_key_hint(key)}')
    value = checked(key, parse_value(key, text), "the command")
    *sections, name = key.split(".")
    with user_table(*sections) as table:
        table[name] = list(value) if isinstance(value, tuple) else value
    return value


@contextmanager
def user_table(*sections: str) -> Iterator[Any]:
    """A table of the user's file, to be edited. The file's comments and other keys stay."""
    path = user_config_path()
    with locked(path):
        old_text = read_settings_file(path)
        parse_toml(old_text, str(path))  # A file that cannot be read is never written over.
        document = tomlkit.parse(old_text)
        table: Any = document
        for section in sections:
            if not isinstance(table.get(section), Mapping):
                table[section] = tomlkit.table()
            table = table[section]
        yield table
        new_text = tomlkit.dumps(document)
        # Among dotted keys, tomlkit can put a new heading above keys that then fall under it.
        if parse_toml(new_text, "the edited config") != document.unwrap():
            raise KenError(f"{path} was left as it is, since the edit would move other keys; edit it by hand")
        replace_privately(path.resolve(), new_text)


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


def add_shared_table(root: Path, table: str, names: Iterable[str]) -> bool:
    """Append some settings to ken.toml at their defaults. False if it has that table already."""
    path = root / CONFIG_NAME
    text = read_settings_file(path, inside=root)
    if table in parse_toml(text, CONFIG_NAME):
        return False
    if path.is_symlink() and not path.exists():
        raise KenError(f"{path} is a link to nothing; remove it")
    lines = [""] * bool(text) + [""] * (text[-1:] not in ("\n", "")) + [f"[{table}]"]
    for name in names:
        key = f"{table}.{name}"
        lines += [f"# {rules()[key].help}.", f"{name} = {toml_value(Config().value(key))}"]
    old = path.read_bytes() if path.exists() else b""
    if b"\0" in old:
        raise KenError(f"{path} is saved as UTF-16; save it as UTF-8, so that it can be added to")
    line_end = next((end for end in ("\r\n", "\n", "\r") if end.encode() in old), "\n")
    replace_whole(path.resolve(), old + "".join(line + line_end for line in lines).encode())
    return True


def toml_value(value: Any) -> str:
    return str(inline(value).as_string())


def inline(value: Any) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: inline(item) for key, item in value.items()})
        return table
    if isinstance(value, tuple):
        array = tomlkit.array()
        array.extend(map(inline, value))
        return array
    return tomlkit.item(value)
