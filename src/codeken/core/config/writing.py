"""Writing settings: the user's file, ken.toml, and a template for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit

from codeken.core import trust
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
from codeken.core.settings_files import (
    locked,
    read_settings_file,
    replace_privately,
    replace_whole,
    with_line_ends_of,
)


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
        new_text = _checked_text(path, document, document.unwrap())
        replace_privately(path.resolve(), with_line_ends_of(path, new_text))


def _checked_text(path: Path, document: tomlkit.TOMLDocument, expected: Mapping[str, Any]) -> str:
    """Among dotted keys, tomlkit can put a new heading above keys that then fall under it."""
    text = tomlkit.dumps(document)
    if _without_empty(parse_toml(text, "the edited config")) != _without_empty(expected):
        raise KenError(f"{path} was left as it is, since the edit would move other keys; edit it by hand")
    return text


def _without_empty(tables: Mapping[str, Any]) -> dict[str, Any]:
    """A table that has lost its last entry may lose its heading too."""
    return {name: value for name, value in tables.items() if value != {}}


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
    text = _shared_text(root)
    if table in parse_toml(text, CONFIG_NAME):
        return False
    lines = [""] * bool(text) + [""] * (text[-1:] not in ("\n", "")) + [f"[{table}]"]
    for name in names:
        key = f"{table}.{name}"
        lines += [f"# {rules()[key].help}.", f"{name} = {toml_value(Config().value(key))}"]
    _replace_shared(root, text, text + "".join(f"{line}\n" for line in lines))
    return True


def set_shared_entry(root: Path, table: str, name: str, fields: Mapping[str, Any] | None) -> None:
    """Set `[table.name]` in ken.toml, or with None remove it."""
    old_text = _shared_text(root)
    expected = parse_toml(old_text, CONFIG_NAME)
    document: Any = tomlkit.parse(old_text)
    if fields is not None:
        expected.setdefault(table, {})[name] = fields
        document.setdefault(table, tomlkit.table(is_super_table=True))[name] = fields
    elif expected.get(table, {}).pop(name, None) is not None:
        del document[table][name]
    else:
        raise KenError(f"{table} {name} is not in {CONFIG_NAME}; `ken config` says where it is set")
    text = _checked_text(root / CONFIG_NAME, document, expected).rstrip("\n")
    _replace_shared(root, old_text, text + "\n" * bool(text))


def _shared_text(root: Path) -> str:
    path = root / CONFIG_NAME
    if path.is_symlink() and not path.exists():
        raise KenError(f"{path} is a link to nothing; remove it")
    return read_settings_file(path, inside=root)


def _replace_shared(root: Path, old_text: str, text: str) -> None:
    """A file that was trusted stays so, and one that only ken has written is trusted."""
    path = (root / CONFIG_NAME).resolve()
    replace_whole(path, with_line_ends_of(path, text).encode())
    if not old_text.strip() or trust.is_pinned(root, CONFIG_NAME, old_text):
        trust.pin_text(root, CONFIG_NAME, text)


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
