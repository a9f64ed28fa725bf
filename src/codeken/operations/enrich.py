from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, TypeVar

from codeken.context.enrichment import guesses, symbols, tested
from codeken.context.enrichment.judging import Batch, Judge, batches
from codeken.context.enrichment.menu import NONE, offered_concepts
from codeken.context.enrichment.questions import Survey
from codeken.context.enrichment.standing import Standing, standing_of
from codeken.context.enrichment.verdicts import Verdicts
from codeken.core.config.model_routes import Route
from codeken.core.errors import KenError
from codeken.index.repository import Repository
from codeken.models.client import Client
from codeken.models.conversation import Usage
from codeken.models.errors import ModelError
from codeken.models.routes import chosen_route, default_name
from codeken.navigate.scope import Scope
from codeken.operations import Group, Param, PathGlob, Session, Via, counted, operation
from codeken.operations._enrich_results import Cleared, Concepts, Count, Filed, Pass, Status, write_enrichment

T = TypeVar("T")
Surveyor = Callable[[Repository, Scope], Survey]

_SYMBOLS: list[Surveyor] = [symbols.survey]
_EDGES: list[Surveyor] = [tested.survey, guesses.survey]


@operation(
    group=Group.CONTEXT,
    example="ken enrich --limit 200",
    text=write_enrichment,
    writes=True,
    needs_graph=False,
)
def enrich(
    session: Session,
    *,
    edges: Annotated[bool, Param("Judge guesses and doubtful test links instead of symbols")] = False,
    limit: Annotated[int | None, Param("The most to judge in this pass", minimum=1)] = None,
    path: PathGlob | None = None,
    via: Via | None = None,
    redo: Annotated[bool, Param("Also judge again what another model judged")] = False,
    estimate: Annotated[bool, Param("Say what the pass would take, and send nothing")] = False,
    status: Annotated[bool, Param("Count what is judged and what is left")] = False,
    concepts: Annotated[bool, Param("Count the judged symbols of each concept")] = False,
    clear: Annotated[bool, Param("Remove the verdicts on symbols, or with --edges the others")] = False,
) -> Status | Pass | Concepts | Cleared:
    """Have a language model judge each symbol's concept, publicity and risk.

    It sends code to your route (see `ken models`), the most used symbols first. A pass goes on where the last
    one stopped, and code is judged again only when it changes. `where`, `show`, `callers`, `refs` and `tests`
    show the verdicts, as a model's.
    """
    if estimate + status + concepts + clear > 1:
        raise KenError("enrich takes only one of --estimate, --status, --concepts and --clear")
    verdicts = Verdicts(session.root)
    if clear:
        if path or limit or via:
            raise KenError("--clear removes every verdict of its kind; leave out --path, --limit and --via")
        return Cleared(verdicts.clear([guesses.GUESS, tested.TEST_LINK] if edges else [symbols.SYMBOL]))
    if status:
        return _status(_standings(session, [*_SYMBOLS, *_EDGES], path))
    if concepts:
        return _concepts(session, path)
    route = chosen_route(session.config, via) if via or default_name(session.config) or not estimate else None
    surveyors = _EDGES if edges else _SYMBOLS
    only_by = (route.model_name if route else "") if redo else None
    if route is None or estimate:
        return _estimate(session, _standings(session, surveyors, path, only_by), route, limit)
    with Client(route, session.config, session.root) as client, verdicts.for_one_pass():
        return _judge(session, _standings(session, surveyors, path, only_by), client, limit)


def _from_graph(session: Session, read: Callable[[], T]) -> T:
    return session.repository.answer(read, refresh=session.refresh, progress=session.progress)


def _standings(
    session: Session, surveyors: Sequence[Surveyor], path: str | None, only_by: str | None = None
) -> list[Standing]:
    def surveys() -> list[Survey]:
        scope = Scope(session.repository.graph, path)
        return [survey(session.repository, scope) for survey in surveyors]

    return [standing_of(survey, Verdicts(session.root), only_by) for survey in _from_graph(session, surveys)]


def _status(standings: list[Standing]) -> Status:
    counts = [Count(left.kind.plural, len(settled), len(left.questions)) for settled, left in standings]
    models = Counter(verdict.model for standing in standings for verdict in standing.settled)
    return Status(counts, dict(models.most_common()))


def _concepts(session: Session, path: str | None) -> Concepts:
    answers = [verdict.answer for verdict in _standings(session, _SYMBOLS, path)[0].settled]
    sizes = Counter(answer.concept for answer in answers)
    risky = Counter(answer.concept for answer in answers if answer.risk == "high")
    names = {*_from_graph(session, lambda: offered_concepts(session.repository)), NONE, *sizes}
    ordered = sorted(names, key=lambda name: (-sizes[name], ":" in name, name))
    return Concepts([Filed(name, sizes[name], risky[name]) for name in ordered])


def _batches(
    session: Session, standings: list[Standing], route: Route | None, limit: int | None
) -> Iterator[Batch]:
    for _, survey in standings:
        taken = survey.questions[:limit]
        limit = None if limit is None else limit - len(taken)
        yield from batches(session.repository, survey._replace(questions=taken), route)


def _counts(standings: list[Standing], judged: Counter[str]) -> list[Count]:
    return [
        Count(left.kind.plural, judged[left.kind.name], len(left.questions) - judged[left.kind.name])
        for _, left in standings
    ]


def _estimate(session: Session, standings: list[Standing], route: Route | None, limit: int | None) -> Pass:
    usage, judged = Usage(), Counter[str]()
    for batch in _batches(session, standings, route, limit):
        usage += batch.expected_usage(route)
        judged[batch.survey.kind.name] += len(batch.questions)
    name, model = (route.name, route.model_name) if route else (None, None)
    return Pass(_counts(standings, judged), name, model, usage)


def _judge(session: Session, standings: list[Standing], client: Client, limit: int | None) -> Pass:
    judge = Judge(client, Verdicts(session.root))
    left = sum(len(standing.left.questions) for standing in standings)
    try:
        for batch in _batches(session, standings, client.route, limit):
            if session.progress:
                session.progress(f"judging ({client.usage})", judge.kept.total(), min(left, limit or left))
            judge.ask(batch)
    except ModelError as error:
        kept = counted(judge.kept.total(), "new verdict")
        raise ModelError(f"{error} (the pass stopped, with {kept} kept; {client.usage})") from None
    return Pass(_counts(standings, judge.kept), client.route.name, client.route.model_name, client.usage)
