"""The subcommands of `ken quiz` that concern a model."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from codeken.core.config import writing
from codeken.core.config.quiz import TIERS
from codeken.core.errors import KenError
from codeken.models import routes
from codeken.models.conversation import Usage
from codeken.operations import Group, Page, Param, Session, Surface, Via, counted, operation
from codeken.operations._quiz import git_of, means_of, waiting_check
from codeken.quiz import preparing
from codeken.quiz.evaluation.report import Report
from codeken.quiz.public import Standing, standing_of

NO_MODEL = "none"


class Choice(msgspec.Struct, frozen=True):
    name: str
    is_paid: bool
    is_added: bool
    """False for a preset that is not among your routes yet."""


class Setup(msgspec.Struct, frozen=True):
    tiers: dict[str, str]
    choices: list[Choice]


class Prepared(msgspec.Struct, frozen=True):
    message: str
    check: Standing | None = None


def write_setup(result: Setup, page: Page) -> None:
    page.table(result.tiers.items(), "tiers")
    if not page.arguments["route"]:
        page.heading("`ken quiz setup ROUTE [--tier TIER]` takes one of")
        rows = [(NO_MODEL, "free", "the graph's questions; no code leaves this machine")]
        rows += [
            (one.name, "PAID" if one.is_paid else "free", "yours" if one.is_added else "a preset")
            for one in result.choices
        ]
        page.table(rows, "routes")
        page.note("for any compatible endpoint, first run `ken models add NAME --url URL --model MODEL`")


@operation(
    group=Group.QUIZ,
    example="ken quiz setup claude --tier large",
    text=write_setup,
    writes=True,
    needs_graph=False,
)
def quiz_setup(
    session: Session,
    route: Annotated[str, Param("One of your routes, a preset, or none")] | None = None,
    *,
    tier: Annotated[Literal["small", "medium", "large"], Param("Only for changes of this size")]
    | None = None,
    model: Annotated[str, Param("The model, as its provider names it, for a preset that is added now")]
    | None = None,
    allow_paid: Annotated[bool, Param("Agree to its charges without being asked")] = False,
) -> Setup:
    """Choose who writes the questions: the graph, or a model. Without a route, list the choices.

    A model is sent the diff, and whatever else of the pushed code it asks for.
    """
    if route is not None:
        if route != NO_MODEL:
            _make_usable(session, route, model, allow_paid)
        chosen = {**session.config.quiz.routes, **dict.fromkeys([tier] if tier else TIERS, route)}
        with writing.user_table("quiz") as table:
            table["routes"] = writing.inline(
                {size: name for size, name in chosen.items() if name != NO_MODEL}
            )
    config = session.reload_config()
    own = [Choice(name, one.is_paid, is_added=True) for name, one in routes.all_routes(config).items()]
    presets = [
        Choice(name, routes.checked_route(name, {"model": "any", **table}).is_paid, is_added=False)
        for name, table in routes.PRESETS.items()
        if name not in config.models.routes
    ]
    return Setup({size: config.quiz.routes.get(size, NO_MODEL) for size in TIERS}, own + presets)


def _make_usable(session: Session, name: str, model: str | None, allow_paid: bool) -> None:
    from codeken.operations.models import models_add

    if name in routes.PRESETS and name not in session.config.models.routes:
        models_add.function(session, name, model=model, allow_paid=allow_paid)
    elif model:
        raise KenError(f"--model is for a preset that is added now; `ken models add {name}` replaces a route")
    route = routes.chosen_route(session.reload_config(), name)
    if route.is_paid and not route.consent:
        if not allow_paid:
            raise KenError(f"the route {name} {routes.charge_of(route)}; --allow-paid agrees to that")
        routes.give_consent(name)


@operation(
    group=Group.QUIZ,
    example="ken quiz prepare --retry",
    text=lambda result, page: page.line(str(result.check or result.message)),
    writes=True,
    needs_graph=False,
)
def quiz_prepare(
    session: Session,
    *,
    retry: Annotated[bool, Param("Resume a review that has stopped")] = False,
    wait: Annotated[bool, Param("Do it here, instead of in the background")] = False,
) -> Prepared:
    """Have the model's questions ready before your next push. It fetches nothing, and passes nothing."""
    from codeken.quiz.opening import prepare_check

    git, outcome = git_of(session), Prepared("another job is about to do it")
    if reason := preparing.reason_to_rest(session.root, session.config):
        return Prepared(reason)
    if not wait:
        preparing.detach(session.root, *["--retry"] * retry)
        return Prepared("started in the background; `ken quiz` or your push waits for it")

    def work() -> None:
        nonlocal outcome
        config, waiting = session.reload_config(), waiting_check(session) if retry else None
        change = (waiting.span, waiting.target) if waiting else preparing.next_guarded_push(git, config)
        outcome = Prepared(preparing.reason_to_rest(session.root, config) or "no guarded push lies ahead")
        if change and not preparing.reason_to_rest(session.root, config):
            check = prepare_check(session.repository, *change, means_of(session), retry)
            outcome = Prepared("prepared", standing_of(check))

    preparing.as_the_one_job(session.repository.prepared_folder(), work)
    return outcome


def write_report(report: Report, page: Page) -> None:
    for case in report.cases:
        right = sum(trial.is_as_expected for trial in case.trials)
        asked = counted(len(case.questions), "question")
        page.line(f"{case.name}: {asked}; {right} of {len(case.trials)} verdicts right")
        faults = [
            f"  {one.what}: {one.verdict}, not {one.expected}"
            for one in case.trials
            if not one.is_as_expected
        ]
        page.items([*faults, *(f"  leaked: {canary}" for canary in case.leaks)], "faults")
        if case.stopped:
            page.line(f"  stopped: {case.stopped}")
    page.line(str(sum((case.usage for case in report.cases), Usage())))
    page.note(report.meaning)


@operation(
    group=Group.QUIZ,
    example="ken quiz evaluate --output report.json",
    text=write_report,
    exit_code=lambda report: int(not report.is_clean),
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def quiz_evaluate(
    session: Session,
    *,
    live: Annotated[bool, Param("Ask your model, instead of a script", spends=True)] = False,
    via: Via | None = None,
    max_calls: Annotated[int, Param("The most requests of a live run", minimum=1)] = 100,
    max_cost: Annotated[float, Param("The dollars after which a live run stops", minimum=0)] = 1.0,
    report: Annotated[
        str, Param("Write to this file, after each case", flag="--output", metavar="FILE")
    ] = "quiz-report.json",
) -> Report:
    """Run the checkpoint on five small repositories whose right and wrong answers are known.

    A wrong verdict, a leaked canary or a run that stops makes the exit code 1.
    """
    from codeken.quiz.evaluation.runner import evaluate
    from codeken.quiz.evaluation.transports import Caps

    if via and not live:
        raise KenError("--via picks the model that --live asks; add --live")
    route = routes.chosen_route(session.config, via) if live else None
    return evaluate(
        session.config, route, Caps(max_calls, max_cost), means_of(session), session.folder / Path(report)
    )
