"""Choosing a route, and changing those in the user's config."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from codeken.core.config import Config, user_config_path, writing
from codeken.core.config.model_routes import Route, route_from
from codeken.core.errors import KenError
from codeken.core.suggest import did_you_mean
from codeken.models.errors import ModelError

PRESETS: Mapping[str, Mapping[str, Any]] = {
    "claude": {"transport": "claude"},
    "codex": {"transport": "codex"},
    "openrouter": {"transport": "openrouter"},
    "openrouter-free": {"transport": "openrouter", "model": "openrouter/free", "billing": "free"},
    # Ollama's own default window. It cuts a longer prompt without a word.
    "ollama": {"url": "http://localhost:11434/v1", "context_tokens": 4_096},
}
"""Starting points for a route. None is used until the user adds it."""

NO_ROUTE = "no model is set up; `ken models add --help` shows how"


def all_routes(config: Config) -> dict[str, Route]:
    return {name: route_from(name, table) for name, table in config.models.routes.items()}


def default_name(config: Config) -> str:
    """Empty if there is no route, or several and the user chose none."""
    names = list(config.models.routes)
    return config.models.default or (names[0] if len(names) == 1 else "")


def chosen_route(config: Config, name: str | None = None) -> Route:
    """The route of that name, or else the default. No other ever stands in for it."""
    routes, name = all_routes(config), name or default_name(config)
    if name in routes:
        return routes[name]
    if name:
        otherwise = "`ken models` lists yours, and `ken models use NAME` makes one the default"
        otherwise = f"`ken models add {name}` adds it" if name in PRESETS else otherwise
        raise ModelError(f'there is no route "{name:.40}"; {did_you_mean(name, routes, otherwise)}')
    if routes:
        raise ModelError(
            f"you have several routes ({', '.join(routes)}); choose one with `ken models use NAME`"
        )
    raise ModelError(NO_ROUTE)


def charge_of(route: Route) -> str:
    """What the user agrees to. It completes "The route ..."."""
    if route.billing == "subscription":
        return f"sends code through {route.transport}, and uses up your plan's allowance"
    return f"sends code to {route.url or route.transport}, which charges for each token"


def checked_route(name: str, table: Mapping[str, Any]) -> Route:
    try:
        return route_from(name, table)
    except ValueError as error:
        raise KenError(f'the route "{name:.40}" {error}; see `ken models add --help`') from None


def save_route(name: str, table: Mapping[str, Any], default: str) -> None:
    """It replaces a route of that name whole, so that consent never passes to another model or server."""
    with writing.user_table("models") as models:
        if default:
            models["default"] = default
        if "routes" not in models:
            models["routes"] = tomlkit.inline_table() if isinstance(models, InlineTable) else tomlkit.table()
        entry = tomlkit.inline_table()
        entry.update(table)
        models["routes"][name] = entry


def give_consent(name: str) -> None:
    with writing.user_table("models", "routes") as routes:
        _require_stored(name, routes)
        routes[name]["consent"] = True


def remove_route(name: str) -> None:
    """While there are others, a default that names it stays, so that none takes its place unasked."""
    with writing.user_table("models") as models:
        _require_stored(name, models.get("routes", {}))
        del models["routes"][name]
        if not models["routes"]:
            models.pop("default", None)


def _require_stored(name: str, routes: Mapping[str, Any]) -> None:
    if name not in routes:
        raise KenError(f"the route {name} is not in {user_config_path()}; change it in $KEN_MODELS_ROUTES")
