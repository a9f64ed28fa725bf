"""A task's code samples, linked against the graph as though they were one more file of the repository."""

from __future__ import annotations

import textwrap
from collections import Counter

from codeken.context.locate.clues import Clues
from codeken.context.locate.task import Sample, Task
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND
from codeken.index import reading
from codeken.index.repository import Repository
from codeken.languages import registry

_LONGEST = 6_000
_NAME = "_ken_sample_"
_NOT_SOURCE = frozenset({"sh", "bash", "shell", "text", "txt", "diff", "json", "yaml", "toml", "ini", "pytb"})


def mark_samples(repository: Repository, task: Task, beside: str, clues: Clues) -> None:
    """`beside` is the source file that fits best so far. The samples are taken to be in its language."""
    language = registry.language_name(beside, repository.rules.extensions)
    entry = registry.entries().get(language)
    code = "\n".join(textwrap.dedent(sample.code) for sample in task.samples if _may_be_in(sample, language))
    if entry is None or entry.depth != registry.DEEP or not ("(" in code or "import" in code):
        return
    from codeken.index.views import Revised, View

    # In its folder, a sample sees the names of a package or a namespace without any import.
    path = f"{beside.rpartition('/')[0]}/{_NAME}.{beside.rpartition('.')[2]}".lstrip("/")
    reading.make_room_for_recursion(repository.rules)
    read = reading.read(path, code[:_LONGEST].encode(errors="replace"), repository.rules)
    view = View(repository, {path: Revised(read.language, read.skipped, read.facts, "", 0)})
    edges = view.links(path).edges
    last_line = max((line for _, _, line, *_ in edges), default=1)
    uses = Counter(target for _, target, *_ in edges)
    symbols = repository.graph.symbols(uses)
    for _, target, line, _, role, _ in edges:
        if (symbol := symbols.get(target)) and not (symbol.kind == FILE_KIND and role != Role.IMPORT):
            clues.mark("samples.resolved", symbol, 0.5 if role == Role.IMPORT else 1.0)
            # A sample sets things up first, and ends with what goes wrong.
            clues.mark("samples.late", symbol, (line / last_line) ** 2)


def _may_be_in(sample: Sample, language: str) -> bool:
    labelled = sample.label if sample.label in registry.entries() else ""
    labelled = labelled or registry.language_name(f"sample.{sample.label}", {})
    if labelled == registry.TEXT:
        return sample.label not in _NOT_SOURCE and "Traceback (most" not in sample.code
    return labelled in registry.relatives(language)
