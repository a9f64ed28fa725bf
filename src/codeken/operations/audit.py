from __future__ import annotations

from collections import Counter
from typing import Annotated

from codeken.agents.adapters import AGENTS
from codeken.agents.checkup.agents import places, wiring
from codeken.agents.setup import survey as setup
from codeken.agents.transcripts import transcripts
from codeken.agents.transcripts.records import Skipped
from codeken.audit.conversations import Review
from codeken.audit.egress import VERDICTS, sightings, verdict_on
from codeken.audit.hosts import HostList
from codeken.audit.labels import label_of
from codeken.audit.prompt import weights
from codeken.audit.replies import Reading, replies
from codeken.audit.secret_rules import Scanner
from codeken.audit.secrets import leaks_in
from codeken.audit.selection import Survey
from codeken.operations import Group, Limit, Param, Session, Since, Surface, operation
from codeken.operations._accounts import AllProjects, ThisProject, selected
from codeken.operations._audit_context import Prompts, Sessions, Wiring, write_prompts, write_sessions
from codeken.operations._audit_leaks import Egress, Secrets, host_of, secrets_of, write_egress, write_secrets
from codeken.operations._wiring import Agents, named_agents


@operation(
    group=Group.ACCOUNTS,
    example="ken audit secrets --since 7d",
    text=write_secrets,
    exit_code=lambda result: int(bool(result.secrets)),
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def audit_secrets(
    session: Session,
    *,
    since: Since | None = None,
    all_projects: AllProjects = False,
    this_project: ThisProject = False,
    reveal: Annotated[bool, Param("Print the credentials themselves")] = False,
    limit: Limit = 100,
) -> Secrets:
    """Find credentials in every agent's transcripts. It exits with 1 if there is one.

    It covers every project; --this-project keeps the conversations that are known to be of this one. The
    setting audit.rules adds kinds of your own.
    """
    settings, survey = session.config.audit, Survey()
    scanner = Scanner(settings.rules, session.warn)
    selection = selected(session, since, all_projects, this_project, starts_wide=True)
    leaks = leaks_in(selection, scanner, settings.ignored_secrets, survey)
    return secrets_of(leaks, scanner.rule_count, survey, limit, reveal)


@operation(
    group=Group.ACCOUNTS,
    example="ken audit egress --since 7d",
    text=write_egress,
    exit_code=lambda result: int(bool(result.verdicts["dangerous"])),
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def audit_egress(
    session: Session,
    *,
    since: Since | None = None,
    all_projects: AllProjects = False,
    this_project: ThisProject = False,
    limit: Limit = 100,
) -> Egress:
    """List the hosts and addresses that agents' calls named. It contacts none of them.

    Each is held against audit.safe_hosts and audit.dangerous_hosts. It exits with 1 if one is dangerous. It
    covers every project, unless --this-project is given.
    """
    settings, survey = session.config.audit, Survey()
    safe, dangerous = HostList(settings.safe_hosts), HostList(settings.dangerous_hosts)
    seen = sightings(selected(session, since, all_projects, this_project, starts_wide=True), survey)
    hosts = [host_of(sighting, verdict_on(sighting.host, safe, dangerous)) for sighting in seen]
    hosts.sort(key=lambda host: (VERDICTS.index(host.verdict), -host.calls, host.host))
    counts = Counter(host.verdict for host in hosts)
    verdicts: dict[str, int] = {verdict: counts[verdict] for verdict in VERDICTS}
    return Egress(hosts[:limit], len(hosts[limit:]), verdicts, survey.transcripts, survey.skipped)


@operation(
    group=Group.ACCOUNTS,
    example="ken audit prompt --agent claude",
    text=write_prompts,
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def audit_prompt(
    session: Session,
    *,
    agent: Agents = None,
    start: Annotated[bool, Param("Start no MCP server")] = True,
    since: Since = "30d",
) -> Prompts:
    """Weigh the instruction files, skills and MCP tools that each agent loads, with advice.

    It starts local MCP servers to list their tools, but a repository's only after `ken trust`. --since is the
    time in which a server must have been used.
    """
    named = named_agents(agent or ())
    selection = selected(
        session,
        since,
    )
    in_use = {name for place in places(selection.root) for name in setup.detected(place)}
    in_use.update(transcript.agent for transcript in transcripts(selection.since))
    if selection.root and (selection.root / ".mcp.json").exists():
        in_use.add("claude")
    chosen = [name for name in AGENTS if name in (named or in_use)]
    return Prompts(weights(chosen, selection, start, session.warn))


@operation(
    group=Group.ACCOUNTS,
    example="ken audit session --since 2d",
    text=write_sessions,
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def audit_session(
    session: Session,
    *,
    since: Since = "7d",
    all_projects: AllProjects = False,
    this_project: ThisProject = False,
    limit: Limit = 10,
) -> Sessions:
    """Review recent conversations: how agents are wired, their use of the cache, and the largest wastes."""
    selection, skipped = selected(session, since, all_projects, this_project), Skipped()
    review = Review(str(selection.root or ""))
    cache = review.cache_use(replies(selection, Reading()))
    calls = to_ken = 0
    for agent, call in selection.calls(skipped):
        review.add_call(agent, call)
        calls, to_ken = calls + 1, to_ken + label_of(call).startswith("ken ")
    wired, wastes = [Wiring(*outcome) for outcome in wiring(session.root_if_any)], review.wastes()
    return Sessions(
        selection.project, wired, calls, to_ken, cache, wastes[:limit], len(wastes[limit:]), skipped
    )
