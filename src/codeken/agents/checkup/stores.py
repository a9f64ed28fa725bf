"""ken's own files: settings, trust, and the databases. Checking them changes none."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from codeken.agents.checkup.outcome import Outcome, fault, ok, warning
from codeken.core.config import load_config
from codeken.core.errors import KenError
from codeken.core.places import derived_folder
from codeken.core.trust import standing
from codeken.knowledge.mirrors.entries import keys_waiting_for_trust
from codeken.store import health
from codeken.store.database import size_on_disk
from codeken.store.registry import registry
from codeken.store.state.database import State, StateError
from codeken.store.state.locations import project_state, user_state


def config(root: Path | None) -> Iterator[Outcome]:
    warnings = load_config(root).warnings
    yield from map(warning, warnings)
    if not warnings:
        yield ok("every setting is valid")


def trust(root: Path | None) -> Iterator[Outcome]:
    if root is None:
        return
    state = standing(root).state
    if state == "changed":
        yield warning("ken.toml has changed since you trusted it; read it, and run `ken trust` again")
    elif state != "untrusted":
        yield ok("ken.toml is trusted" if state == "trusted" else "there is no ken.toml to trust")
    elif keys := _waiting_for_trust(root):
        yield warning(f"ken.toml is not trusted, so hooks ignore its {keys}; read it, and run `ken trust`")
    else:
        yield ok("ken.toml is not trusted, and sets nothing that needs to be")


def _waiting_for_trust(root: Path) -> str:
    try:
        return ", ".join(keys_waiting_for_trust(root, load_config(root)))
    except KenError:
        return ""  # That is the config's own fault.


def graph(root: Path | None) -> Iterator[Outcome]:
    if root is None:
        return
    path = Path(derived_folder(str(root)), "graph.db")
    if not path.resolve().is_relative_to(root) and path.is_relative_to(root / ".ken"):
        yield fault(f"{path} is behind a link, which a checkout could aim anywhere; remove the link")
    elif not path.exists():
        yield ok("not built yet, which the first question does")
    elif cause := health.damage_at(path):
        yield fault(f"{path} cannot be used ({cause}); run `ken index --force`")
    else:
        yield ok(f"whole, {size_on_disk(path) / 1e6:,.1f} MB")


def state(root: Path | None) -> Iterator[Outcome]:
    if root is not None:
        yield from _state_outcomes("this repository's", project_state(root))
    yield from _state_outcomes("your own", user_state())
    yield from map(warning, registry().reminders())


def has_faulty_state(root: Path | None) -> bool:
    return any(outcome.status == "fault" for outcome in state(root))


def _state_outcomes(whose: str, state: State) -> Iterator[Outcome]:
    yield _state_outcome(whose, state)
    yield from map(warning, state.reminders())


def _state_outcome(whose: str, state: State) -> Outcome:
    if not state.exists:
        return ok(f"{whose} state.db is not needed yet")
    try:
        with state.reading(mends=False) as connection:
            cause = health.damage(connection)
    except StateError as error:
        return fault(str(error))
    if cause:
        return fault(f"{state.path} is damaged ({cause}); restore it from a backup, or move it aside")
    return ok(f"{whose} state.db is whole")
