"""The effective config: defaults, then the user's file, ken.toml, the environment and flags."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from codeken.core.config.settings import Config, replaced, rules
from codeken.core.errors import KenError
from codeken.core.places import CONFIG_NAME, user_config_file
from codeken.core.settings_files import read_settings_file
from codeken.core.suggest import nearest
from codeken.core.trust import is_pinned


def load_config(root: Path | None, overrides: Mapping[str, object] | None = None) -> Config:
    """`overrides` holds the flags' values by dotted key. Without a root, no ken.toml is read."""
    shared = read_settings_file(root / CONFIG_NAME, inside=root) if root else ""

    @cache
    def is_trusted() -> bool:
        return root is not None and is_pinned(root, CONFIG_NAME, shared)

    config = Config()
    for source, values in _sources(shared, overrides or {}):
        for key, value in _flattened(values):
            if source == CONFIG_NAME and key in rules() and rules()[key].trust and not is_trusted():
                checked(key, value, source)
                config = msgspec.structs.replace(config, untrusted=(*config.untrusted, key))
                if rules()[key].trust == "always":
                    continue
            config = _with_setting(config, key, value, source)
    return config


def user_config_path() -> Path:
    return Path(user_config_file())


def environment_name(key: str) -> str:
    return "KEN_" + key.upper().replace(".", "_")


def parse_toml(text: str, source: str) -> dict[str, Any]:
    if not text:
        return {}
    from codeken.core.toml_text import toml_table

    try:
        return toml_table(text)
    except ValueError as error:
        raise KenError(
            f"{source} is not valid TOML: {error}; `ken config --template` prints a valid file"
        ) from error


def parse_value(key: str, text: str) -> object:
    """A value from a shell: TOML, or else items split at commas, such as `a/,b/` or `.pyw=python`."""
    default = Config().value(key)
    items = [item.strip() for item in text.split(",") if item.strip()]
    if isinstance(default, tuple) and not text.lstrip().startswith("["):
        return items
    if isinstance(default, Mapping) and items and all("=" in item for item in items) and "{" not in text:
        return {name.strip(): value.strip() for name, _, value in (item.partition("=") for item in items)}
    try:
        return parse_toml(f"value = {text}", key)["value"]
    except KenError:
        # A list that is not valid TOML must not pass as one odd pattern.
        return [None] if isinstance(default, tuple) else text


def checked(key: str, value: object, source: str) -> Any:
    try:
        return rules()[key].check(value)
    except ValueError as error:
        raise KenError(f"{key} must {error}; change it in {source}") from error


def unknown_key_hint(key: str) -> str:
    # A key in the wrong table is a likelier slip than a misspelt one.
    last_name = nearest(key.rpartition(".")[2], {known.rpartition(".")[2] for known in rules()})
    namesakes = [known for known in rules() if known.rpartition(".")[2] == last_name]
    match = nearest(key, namesakes or rules()) or next(iter(namesakes), None)
    return f"did you mean {match}?" if match else "`ken config` lists the known ones"


def _sources(shared: str, overrides: Mapping[str, object]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    user_file = user_config_path()
    yield str(user_file), parse_toml(read_settings_file(user_file), str(user_file))
    yield CONFIG_NAME, parse_toml(shared, CONFIG_NAME)
    set_names = {name for name in os.environ if name.startswith("KEN_")}
    for name, key in _keys_by_variable().items():
        if name in set_names and (text := os.environ[name]):
            yield f"${name}", {key: parse_value(key, text)}
    for key, value in overrides.items():
        if value is not None:
            yield f"--{key}", {key: value}


@cache
def _keys_by_variable() -> dict[str, str]:
    return {environment_name(key): key for key in rules()}


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        key = prefix + name
        if isinstance(value, Mapping) and key not in rules():
            yield from _flattened(value, f"{key}.")
        else:
            yield key, value


def _with_setting(config: Config, key: str, value: object, source: str) -> Config:
    if key not in rules():
        if any(known.startswith(f"{key}.") for known in rules()):
            raise KenError(f"{key} must be a table, written [{key}]; change it in {source}")
        warning = f'unknown key "{key}" in {source} is ignored; {unknown_key_hint(key)}'
        return msgspec.structs.replace(config, warnings=(*config.warnings, warning))
    if rules()[key].is_personal and source == CONFIG_NAME:
        warning = f"{key} in {source} is ignored, since only you may set it; use `ken config set`"
        return msgspec.structs.replace(config, warnings=(*config.warnings, warning))
    new = checked(key, value, source)
    if rules()[key].accumulates and key in config.sources:
        earlier = config.value(key)
        new = {**earlier, **new} if isinstance(earlier, Mapping) else (*earlier, *new)
        source = f"{config.sources[key]} + {source}"
    config = replaced(config, key, new)
    return msgspec.structs.replace(config, sources={**config.sources, key: source})
