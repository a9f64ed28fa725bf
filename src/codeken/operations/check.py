from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Annotated, Literal

import msgspec

from codeken.change.check import check as run_rules
from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, NOUNS, RULES, SEVERITIES, Finding
from codeken.change.formats import as_github_annotations, as_sarif
from codeken.core.errors import KenError
from codeken.core.git import Git
from codeken.core.patterns import Patterns, tidy
from codeken.core.suggest import did_you_mean
from codeken.index.views import View, differing_paths
from codeken.operations import Base, Group, Page, Param, Session, Staged, counted, operation
from codeken.operations._output import json_text


class Findings(msgspec.Struct, frozen=True):
    findings: list[Finding]
    changed_files: int
    folder: str = ""
    """The root's place in git's work tree, as in `services/shop/`. Empty if they are the same."""


_FORMATS: dict[str, Callable[[Findings], str]] = {
    "json": json_text,
    "sarif": lambda result: as_sarif(_from_the_work_tree(result)),
    "github": lambda result: as_github_annotations(_from_the_work_tree(result)),
}


def _from_the_work_tree(result: Findings) -> list[Finding]:
    """A code host knows files by their paths in git."""
    return [msgspec.structs.replace(one, path=result.folder + one.path) for one in result.findings]


def write_findings(result: Findings, page: Page) -> None:
    if writer := _FORMATS.get(page.arguments.get("format", "")):
        page.document(writer(result))
        return
    counts = Counter(finding.severity for finding in result.findings)
    for severity in counts:
        found = [f for f in result.findings if f.severity == severity]
        page.items(map(Finding.as_line, found), f"{NOUNS[severity]}s")
    if counts:
        page.line(
            ", ".join(
                counted(counts[severity], NOUNS[severity]) for severity in SEVERITIES if counts[severity]
            )
        )
    elif page.arguments.get("sweep"):
        page.line(f"no findings in {counted(result.changed_files, 'file')}")
    elif result.changed_files:
        page.line(f"no findings in the change to {counted(result.changed_files, 'file')}")
    else:
        page.line(f"no findings: nothing differs from {page.arguments['base'] or 'HEAD'}")


@operation(
    group=Group.CHANGE,
    example="ken check --base main",
    text=write_findings,
    exit_code=lambda result: int(any(finding.severity == ERROR for finding in result.findings)),
)
def check(
    session: Session,
    paths: Annotated[
        list[str] | None, Param("Only the effects of these", metavar="PATH", is_path=True)
    ] = None,
    *,
    staged: Staged = False,
    base: Base | None = None,
    sweep: Annotated[bool, Param("Report old findings too")] = False,
    downstream: Annotated[bool, Param("Other repositories too", widens=True)] = False,
    format: Annotated[
        Literal["text", "json", "sarif", "github"], Param("How to print", metavar="FORMAT")
    ] = "text",
) -> Findings:
    """Name the calls and imports that uncommitted edits broke.

    It compares the work tree with HEAD, and reports only what is new. An error is certain, and makes the
    exit code 1. A warning is for what may break.
    """
    repository = session.repository
    for rule in sorted(session.config.check.severity.keys() - RULES.keys()):
        hint = did_you_mean(rule, RULES, f"the rules are {', '.join(RULES)}")
        session.warn(f'check.severity names "{rule}", which is no rule; {hint}')
    after = repository.view(None) if staged else repository.work_tree()
    if sweep:
        if base is not None:
            raise KenError("--sweep compares with nothing; leave out --base, or --sweep")
        return _sweep(session, after, paths)
    before = repository.view("HEAD" if base is None else base)
    if paths:
        chosen = {path for pattern in paths for path in _matching(session, before, after, pattern)}
        before = after.with_file_from(before, chosen.intersection(differing_paths(before, after)))
    evidence = Evidence(repository, before, after)
    elsewhere = session.neighbours.broken_by(before, after) if downstream and session.neighbours else []
    return Findings(run_rules(evidence) + elsewhere, len(evidence.touched), _folder(session))


def _sweep(session: Session, view: View, patterns: list[str] | None) -> Findings:
    nothing = session.repository.empty_view()
    paths = {path for pattern in patterns or ["."] for path in _matching(session, nothing, view, pattern)}
    findings = run_rules(Evidence(session.repository, nothing, view, is_sweep=True))
    return Findings([finding for finding in findings if finding.path in paths], len(paths), _folder(session))


def _folder(session: Session) -> str:
    git = Git.at(session.root)
    return git.prefix if git else ""


def _matching(session: Session, before: View, after: View, pattern: str) -> list[str]:
    known = before.languages.keys() | after.languages.keys()
    folder = "" if pattern in (".", "") else pattern.rstrip("/") + "/"
    found = [path for path in known if path == pattern or path.startswith(folder)]
    found = found or list(filter(Patterns([tidy(pattern)]).matches, known))
    # A file that is left out of the graph has no effects, but naming it is no mistake.
    if not found and not (session.root / pattern).resolve().is_relative_to(session.root):
        raise KenError(f"{pattern:.200} is outside {session.root}; name a file of this repository")
    if not found and not (session.root / pattern).exists():
        raise KenError(f'no file matches "{pattern:.200}"; leave it out to check the whole change')
    return found
