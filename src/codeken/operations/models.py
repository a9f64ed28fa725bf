from __future__ import annotations

import sys
from typing import Annotated, Literal

import msgspec

from codeken.core.config import writing
from codeken.core.config.model_routes import Billing, Route
from codeken.core.errors import KenError
from codeken.core.suggest import did_you_mean
from codeken.models import routes
from codeken.models.conversation import Usage
from codeken.models.keys import urls_with_keys
from codeken.operations import Group, Page, Param, Session, Surface, operation

Name = Annotated[str, Param("The route's name")]


class Listed(msgspec.Struct, frozen=True):
    name: str
    transport: str
    url: str
    model: str
    billing: str
    consent: bool
    has_key: bool
    default: bool

    @property
    def next_step(self) -> str:
        if self.billing != "free" and not self.consent:
            return f"needs `ken models allow {self.name}`"
        if self.url and not self.has_key and (self.billing == "api" or self.transport == "openrouter"):
            return f"needs `ken auth set {self.name}`"
        return ""


class Routes(msgspec.Struct, frozen=True):
    routes: list[Listed]


class Ability(msgspec.Struct, frozen=True):
    name: Literal["structured output", "tool calls"]
    problem: str
    """Empty if it works."""


class Trial(msgspec.Struct, frozen=True):
    route: Listed
    abilities: list[Ability]
    usage: Usage


def _cells(route: Listed) -> tuple[str, ...]:
    billing = "free" if route.billing == "free" else f"paid ({route.billing})"
    remarks = ", ".join(filter(None, ["default" if route.default else "", route.next_step]))
    return route.name, route.model or "its default model", route.url or route.transport, billing, remarks


def write_routes(result: Routes, page: Page) -> None:
    if result.routes:
        page.table(map(_cells, result.routes), "routes")
    else:
        page.line(routes.NO_ROUTE)


def write_route(route: Listed, page: Page) -> None:
    page.table([_cells(route)])
    if not route.next_step:
        page.note(f"`ken models try {route.name}` tests it")


def write_removed(route: Listed, page: Page) -> None:
    page.line(f"removed the route {route.name}")
    if route.has_key:
        page.note(f"its key stays until `ken auth rm {route.url}`")


def write_trial(trial: Trial, page: Page) -> None:
    page.table([_cells(trial.route)])
    page.items(f"{ability.name}: {ability.problem or 'ok'}" for ability in trial.abilities)
    page.note(str(trial.usage))


@operation(
    group=Group.SETUP, example="ken models", text=write_routes, surfaces=Surface.PERSON, needs_graph=False
)
def models(session: Session) -> Routes:
    """List your routes to language models. ken works without one."""
    return Routes([_listed(session, route) for route in routes.all_routes(session.config).values()])


@operation(
    group=Group.SETUP,
    example="ken models add ollama --model qwen3",
    text=write_route,
    writes=True,
    needs_graph=False,
)
def models_add(
    session: Session,
    name: Annotated[str, Param("A name for the route. That of a preset also picks the preset")],
    *,
    preset: Annotated[str | None, Param(f"One of {', '.join(routes.PRESETS)}", metavar="NAME")] = None,
    url: Annotated[str | None, Param("The base URL of an OpenAI-compatible server")] = None,
    model: Annotated[str | None, Param("The model, as its provider names it")] = None,
    billing: Annotated[Billing | None, Param("How it is paid for")] = None,
    allow_paid: Annotated[bool, Param("Agree to its charges without being asked")] = False,
    context_tokens: Annotated[int | None, Param("The size of the model's window")] = None,
    input_price: Annotated[float | None, Param("Dollars for a million tokens sent", minimum=0)] = None,
    output_price: Annotated[float | None, Param("Dollars for a million tokens of reply", minimum=0)] = None,
) -> Listed:
    """Add a route to a language model, or replace one.

    ken models add local --url http://localhost:8080/v1 --model qwen3
    ken models add openrouter-free
    ken models add claude --model haiku

    A paid route sends nothing until you agree to it. `claude` and `codex` use your subscription, and see no
    API key unless you choose --billing api.
    """
    if preset is not None and preset not in routes.PRESETS:
        hint = did_you_mean(preset, routes.PRESETS, f"use one of {', '.join(routes.PRESETS)}")
        raise KenError(f'there is no preset "{preset:.40}"; {hint}')
    given = {
        "url": url,
        "model": model,
        "billing": billing,
        "context_tokens": context_tokens,
        "input_price": input_price,
        "output_price": output_price,
    }
    table = {
        **routes.PRESETS.get(preset or name, {}),
        **{key: value for key, value in given.items() if value is not None},
    }
    route = routes.checked_route(name, table)
    if route.is_paid and (allow_paid or _agrees(session, route)):
        table["consent"] = True
    # The route in use stays so when a second one comes.
    default = "" if session.config.models.default else routes.default_name(session.config)
    routes.save_route(name, table, default if default != name else "")
    return _as_it_is_now(session, name)


@operation(
    group=Group.SETUP, example="ken models allow claude", text=write_route, writes=True, needs_graph=False
)
def models_allow(session: Session, name: Name) -> Listed:
    """Agree that a paid route may be sent code, and charge for it."""
    route = routes.chosen_route(session.config, name)
    if route.is_paid and not route.consent:
        routes.give_consent(route.name)
    return _as_it_is_now(session, route.name)


@operation(
    group=Group.SETUP, example="ken models use ollama", text=write_route, writes=True, needs_graph=False
)
def models_use(session: Session, name: Name) -> Listed:
    """Make a route the default. `--via` picks another for one command."""
    route = routes.chosen_route(session.config, name)
    with writing.user_table("models") as table:
        table["default"] = route.name
    return _as_it_is_now(session, route.name)


@operation(
    group=Group.SETUP, example="ken models rm ollama", text=write_removed, writes=True, needs_graph=False
)
def models_rm(session: Session, name: Name) -> Listed:
    """Remove a route."""
    if not name:
        raise KenError("NAME is empty; `ken models` lists your routes")
    route = _listed(session, routes.chosen_route(session.config, name))
    routes.remove_route(name)
    return route


@operation(
    group=Group.SETUP,
    example="ken models try",
    text=write_trial,
    exit_code=lambda trial: int(any(ability.problem for ability in trial.abilities)),
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def models_try(session: Session, name: Name | None = None) -> Trial:
    """Test a route's structured output and tool calls.

    It makes up to three small requests, none of which holds any of your code.
    """
    from codeken.models import trial
    from codeken.models.client import Client

    route = routes.chosen_route(session.config, name)
    with Client(route, session.config, session.root_if_any) as client:
        abilities = [
            Ability("structured output", trial.structured_output(client)),
            Ability("tool calls", trial.tool_calls(client)),
        ]
    return Trial(_listed(session, route), abilities, client.usage)


def _agrees(session: Session, route: Route) -> bool:
    if session.surface is not Surface.CLI or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(
        f"The route {route.name} {routes.charge_of(route)}. Allow it? [y/N] ",
        end="",
        file=sys.stderr,
        flush=True,
    )
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _as_it_is_now(session: Session, name: str) -> Listed:
    return _listed(session, routes.chosen_route(session.reload_config(), name))


def _listed(session: Session, route: Route) -> Listed:
    return Listed(
        route.name,
        route.transport,
        route.url,
        route.model,
        str(route.billing),
        route.consent,
        has_key=route.url in urls_with_keys(),
        default=route.name == routes.default_name(session.config),
    )
