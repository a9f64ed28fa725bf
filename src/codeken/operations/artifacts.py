from __future__ import annotations

from typing import Annotated

import msgspec

from codeken.context.artifacts import Artifact, artifact_named, artifacts
from codeken.core.errors import NotFoundError
from codeken.core.tokens import estimate
from codeken.navigate.sources import Sources
from codeken.navigate.wording import some_of
from codeken.operations import Group, Page, Param, Session, operation


class Listed(msgspec.Struct, frozen=True):
    name: str
    about: str
    paths: list[str]
    tokens: int


class Artifacts(msgspec.Struct, frozen=True):
    artifacts: list[Listed]


class Content(msgspec.Struct, frozen=True):
    path: str
    text: str


class Shown(msgspec.Struct, frozen=True):
    name: str
    about: str
    files: list[Content]


def write_list(result: Artifacts, page: Page) -> None:
    if not result.artifacts:
        page.line('no artifacts; name some under [artifacts] in ken.toml, as in schema = "db/schema.sql"')
    rows = [
        (one.name, some_of(one.paths, 3) or "no indexed file", f"~{one.tokens:,} tok", one.about)
        for one in result.artifacts
    ]
    page.table(rows, "artifacts")


def write_shown(result: Shown, page: Page) -> None:
    if result.about:
        page.line(result.about)
    for file in result.files:
        page.heading(f"## {file.path}")
        page.code(file.text, file.path)


@operation(group=Group.CONTEXT, example="ken artifacts list", text=write_list)
def artifacts_list(session: Session) -> Artifacts:
    """List the key files that ken.toml names, such as schemas and API specs."""
    listed = []
    for artifact in artifacts(session.repository):
        tokens = sum(estimate(file.text) for file in _contents(session, artifact))
        listed.append(Listed(artifact.name, artifact.about, artifact.paths, tokens))
    return Artifacts(listed)


@operation(group=Group.CONTEXT, example="ken artifacts show schema", text=write_shown)
def artifacts_show(session: Session, name: Annotated[str, Param("The artifact's name")]) -> Shown:
    """Print the files of one artifact."""
    artifact = artifact_named(session.repository, name)
    if not (files := _contents(session, artifact)):
        patterns = ", ".join(artifact.patterns)
        raise NotFoundError(f"no indexed text file matches {patterns}; `ken status --skipped` may say why")
    return Shown(artifact.name, artifact.about, files)


def _contents(session: Session, artifact: Artifact) -> list[Content]:
    sources = Sources(session.repository)
    texts = {path: sources.text(path) for path in artifact.paths}
    return [
        Content(path, "".join(f"{line}\n" for line in text.lines)) for path, text in texts.items() if text
    ]
