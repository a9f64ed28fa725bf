"""A component's facts: those of its transcript, with the component itself as the default export."""

from __future__ import annotations

import re
from posixpath import basename, dirname
from zlib import crc32

from msgspec.structs import replace

from codeken.core import expressions as e
from codeken.core.expressions import Expr
from codeken.core.facts import FileFacts, FunctionDef, Parameter, Passing, Reference, Role, Signature
from codeken.core.symbols import Symbol, symbol_id
from codeken.languages.components import AUTO_IMPORTS, svelte, vue
from codeken.languages.components.transcript import Transcript, pascal_case
from codeken.languages.language import ParseLimits
from codeken.languages.typescript import EXPORT, JAVASCRIPT, TSX, TYPESCRIPT

_DEFAULT = EXPORT + "default"
_WORD = re.compile(r"[\w$]++")
_OPTION = re.compile(r"(?:^|\.)(?:methods|computed)\.([\w$]++)$")
_ON_THIS = re.compile(r"\bthis\.([\w$]++)")
# Svelte declares a name that `$:` assigns, and a snippet's.
_DECLARED_BY_SVELTE = re.compile(r"^[ \t]*+\$:([^=\n]*+)=|\{#snippet\s++(\w++)", re.M)


def extract(path: str, text: str, limits: ParseLimits, is_vue: bool) -> FileFacts:
    transcript = Transcript(text.encode())
    (vue if is_vue else svelte).transcribe(transcript)
    written_in = transcript.languages
    language = TSX if "tsx" in written_in else TYPESCRIPT if written_in & {"ts", "typescript"} else JAVASCRIPT
    facts = language.extract(path, transcript.text(with_template=True), limits)
    if facts.error_line:
        # A template that cannot be read says nothing against the scripts.
        alone = language.extract(path, transcript.text(with_template=False), limits)
        facts = facts if len(facts.symbols) >= len(alone.symbols) else alone
        facts.error_line, facts.interface.broken = alone.error_line, alone.interface.broken
    facts.interface.unchecked |= language is JAVASCRIPT
    component = _add_component(facts, transcript, text)
    names = _Names(facts, transcript, text, is_vue)
    for reference in facts.references:
        if reference.source == component.parent and reference.role != Role.IMPORT:
            reference.source = component.id
        names.settle(reference)
    if is_vue and (shared := _auto_imported_name(path)):
        facts.interface.shared[f"{AUTO_IMPORTS}.{shared}"] = (_DEFAULT,)
    return facts


def _add_component(facts: FileFacts, transcript: Transcript, text: str) -> Symbol:
    """It owns the template, the styles and the scripts' top-level code."""
    file = facts.symbols[0]
    file.end_line = max(text.count("\n") + (not text.endswith("\n")), 1)
    stem = basename(file.path).partition(".")[0]
    name = pascal_case(basename(dirname(file.path)) or stem if stem == "index" else stem) or "Component"
    identifier = symbol_id(file.path, "component", name)
    own_text, at = [facts.texts[0]], 0
    for piece in (piece for piece in transcript.pieces if piece.is_script):
        own_text.append(transcript.source[at : piece.at])
        at = piece.at + len(piece.code)
    own = b"\n".join([*own_text, transcript.source[at:]])
    span = 1, 1, file.end_line
    component = Symbol(
        identifier, file.path, "component", name, *span, f"<{name}>", "", file.id, True, crc32(own)
    )
    facts.symbols.insert(1, component)
    facts.texts[:1] = [b"", own]
    _merge_default_export(facts, component, text.split("\n"))
    anything = Parameter("", Passing.OTHER_POSITIONS)
    facts.interface.definitions[_DEFAULT] = FunctionDef(identifier, (Signature(identifier, (anything,)),))
    return component


def _merge_default_export(facts: FileFacts, component: Symbol, lines: list[str]) -> None:
    """What a script exports as its default, such as Vue's options, is the component itself."""
    top = [symbol for symbol in facts.symbols[2:] if symbol.parent == component.parent and symbol.exported]
    default = next((one for one in top if "export default" in "".join(lines[one.line - 1 : one.line])), None)
    if default is None:
        return
    place = facts.symbols.index(default)
    del facts.symbols[place]
    facts.texts[1] += b"\n" + facts.texts.pop(place)
    component.doc, component.body = default.doc, crc32(facts.texts[1])
    for symbol in facts.symbols[2:]:
        symbol.parent = component.id if symbol.parent == default.id else symbol.parent
        if symbol.name.startswith(f"{default.name}."):
            symbol.name, symbol.exported = component.name + symbol.name.removeprefix(default.name), False
    for definition in facts.interface.definitions.values():
        definition.symbol = component.id if definition.symbol == default.id else definition.symbol
    for reference in facts.references:
        reference.source = component.id if reference.source == default.id else reference.source


def _auto_imported_name(path: str) -> str:
    """Nuxt joins the folders below `components` to the file's name, but for those that it starts with."""
    _, found, below = f"/{path}".partition("/components/")
    *folders, stem = map(pascal_case, below.partition(".")[0].removesuffix("/index").split("/"))
    starts = (place for place in range(len(folders)) if stem.startswith("".join(folders[place:])))
    return "".join([*folders[: next(starts, len(folders))], stem]) if found else ""


class _Names:
    """Settles the names that a framework supplies, which the script's own scopes leave open."""

    def __init__(self, facts: FileFacts, transcript: Transcript, text: str, is_vue: bool) -> None:
        self._nodes, self._definitions = facts.interface.nodes, facts.interface.definitions
        self._transcript, self._is_vue = transcript, is_vue
        script = transcript.text(with_template=False).split("\n")
        self._script_words = [set(_WORD.findall(line)) for line in script]
        self._on_this = [set(_ON_THIS.findall(line)) for line in script]
        self._mentioned = set[str]().union(*self._script_words)
        declared = [] if is_vue else _DECLARED_BY_SVELTE.findall(text)
        self._declared = set(_WORD.findall(" ".join(map(" ".join, declared))))
        keys = {definition.symbol: key for key, definition in self._definitions.items()}
        options = ((_OPTION.search(symbol.name), keys.get(symbol.id)) for symbol in facts.symbols)
        self._options = {found[1]: key for found, key in options if found and key and is_vue}

    def _add(self, node: e.Node) -> Expr:
        self._nodes.append(node)
        return len(self._nodes) - 1

    def settle(self, reference: Reference) -> None:
        node, name, place = self._nodes[reference.expr], reference.name, reference.line - 1
        named = node.callee if type(node) is e.Call else reference.expr
        in_script = place < len(self._script_words) and name in self._script_words[place]
        is_global, target = type(self._nodes[named]) is e.Global, named
        if name in self._options and (name in self._on_this[place] if in_script else is_global):
            target, reference.tolerant = self._add(e.Defined(self._options[name])), True
        elif not is_global:
            return
        elif name.startswith("$") and name[1:] in self._definitions and not self._is_vue:
            target, reference.role = self._add(e.Defined(name[1:])), Role.READ
            node = self._nodes[target]
        elif self._is_vue and not in_script:
            # A name that the script lacks may be a prop, a mixin's, or registered for the whole application.
            is_tag = name in self._transcript.tags
            is_function = reference.role == Role.CALL and not is_tag and name not in self._mentioned
            reference.tolerant |= not (self._transcript.has_setup and is_function)
            if is_tag:
                target = self._add(e.Member(self._add(e.Imported(AUTO_IMPORTS)), name))
        else:
            reference.tolerant |= name in self._declared
        if target != named:
            reference.expr = self._add(replace(node, callee=target)) if type(node) is e.Call else target
