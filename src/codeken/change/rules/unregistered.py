"""`missing-symbol`: a template still uses a component whose import was dropped."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.bindings import dropped_names, has_new_imports
from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.facts import Reference
from codeken.link.problems import MISSING_SYMBOL


def findings(evidence: Evidence) -> Iterator[Finding]:
    after = evidence.after
    for path in sorted(evidence.touched):
        dropped = dropped_names(evidence, path)
        if not dropped or evidence.is_newly_broken(path):
            continue
        language, interface = evidence.language_of(path), after.interface(path)
        own_names = {symbol.short_name for symbol in after.symbols_in(path)}  # A component can name itself.
        for reference in after.references(path):
            is_dropped = reference.name in dropped and reference.name not in own_names
            if is_dropped and language.asks_the_application(interface, reference):
                if evidence.imports_by_itself(path):
                    break
                severity = WARNING if _may_be_registered(evidence, path, reference) else ERROR
                message = f"`{reference.name}` is no longer imported"
                yield Finding(MISSING_SYMBOL, severity, path, reference.line, message)


def _may_be_registered(evidence: Evidence, path: str, tag: Reference) -> bool:
    """A package's plug-in registers its own components, and the repository's code registers the others."""
    after, language = evidence.after, evidence.language_of(path)
    homes = {loss.target.path for (_, name), loss in evidence.losses(path).items() if name == tag.name}
    used = after.symbols(edge.target for edge in after.edges_in(path)).values()
    # The file's options may list it under that name, or take it from a mixin.
    if not homes or any(symbol.path in homes for symbol in used) or has_new_imports(evidence, path):
        return True
    files = filter(after.is_code, after.languages)
    return any(language.may_register(reference) for file in files for reference in after.references(file))
