from __future__ import annotations

from typing import Annotated, Any

import msgspec

from codeken.core.config import Config, load_config, user_config_path, writing
from codeken.core.config.settings import rules
from codeken.core.errors import KenError
from codeken.operations import Group, Page, Param, Session, operation


class Setting(msgspec.Struct, frozen=True):
    key: str
    value: Any
    source: str


class Settings(msgspec.Struct, frozen=True):
    settings: list[Setting]


class Template(msgspec.Struct, frozen=True):
    template: str


def write_settings(result: Settings | Template, page: Page) -> None:
    if isinstance(result, Template):
        page.code(result.template, "ken.toml")
    else:
        page.table(map(_cells, result.settings), "settings")


def write_setting(setting: Setting, page: Page) -> None:
    page.table([_cells(setting)])


@operation(group=Group.SETUP, example="ken config", text=write_settings, needs_graph=False)
def config(
    session: Session,
    *,
    template: Annotated[bool, Param("Print a commented ken.toml instead")] = False,
) -> Settings | Template:
    """Show each setting's value, and where it comes from.

    Later sources win: defaults, the user's config, ken.toml, the environment, flags.
    """
    if template:
        return Template(writing.template())
    effective = _effective_config(session)
    return Settings(
        [Setting(key, effective.value(key), effective.sources.get(key, "default")) for key in rules()]
    )


@operation(
    group=Group.SETUP, example="ken config set jobs 4", text=write_setting, writes=True, needs_graph=False
)
def config_set(
    session: Session,
    key: Annotated[str, Param("A key that `ken config` lists")],
    value: Annotated[str, Param("A TOML value, or patterns separated by commas")],
) -> Setting:
    """Store a setting in your own config, for every repository."""
    stored = Setting(key, writing.set_user_value(key, value), str(user_config_path()))
    try:
        source = _effective_config(session).sources[key]
    except KenError as error:
        session.warn(str(error))
    else:
        if stored.source not in source:
            session.warn(f"{source} also sets {key}, and wins here")
    return stored


def _effective_config(session: Session) -> Config:
    """Outside any repository, as in the home folder, the user's own settings still apply."""
    try:
        _ = session.root
    except KenError:
        if session.given_root is not None:
            raise
        own = load_config(None)
        for warning in own.warnings:
            session.warn(warning)
        return own
    return session.config


def _cells(setting: Setting) -> tuple[str, str]:
    return f"{setting.key} = {writing.toml_value(setting.value)}", f"# {setting.source}"
