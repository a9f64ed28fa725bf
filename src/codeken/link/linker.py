"""Linking: one file's references, turned into edges, guesses and the look-ups that they depend on."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from typing import NamedTuple

from codeken.core.edges import Outside, Rule
from codeken.core.expressions import Call
from codeken.core.facts import Reference, Role
from codeken.languages import registry
from codeken.link.diagnosis import Diagnosis
from codeken.link.evaluate import Evaluator, Frame
from codeken.link.memo import Memo
from codeken.link.overrides import overridden_by
from codeken.link.problems import Problem
from codeken.link.resolutions import Resolution, Resolutions
from codeken.link.tree import File, Sources, Tree

# Past this many loaded files the linker starts afresh, which bounds its memory and changes no answer.
MAX_LOADED_FILES = 3000

# Before Python 3.12, reading a member from its enumeration takes as long as a call.
_CALL, _OVERRIDE, _CONSTRUCT, _INHERIT, _TYPE = (
    Role.CALL,
    Role.OVERRIDE,
    Role.CONSTRUCT,
    Role.INHERIT,
    Role.TYPE,
)


class FileLinks(NamedTuple):
    edges: list[tuple[int, int, int, str, int, int]]
    """Source, target, line, name, role and rule."""
    guesses: list[tuple[int, int, str]]
    """Source, line and name."""
    outside: list[Outside]
    lookups: set[int]
    problems: list[Problem]


class Linker:
    """Links the files of one tree."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._start()

    def _start(self) -> None:
        self._memo = Memo()
        self._tree = Tree(self._sources, self._memo)
        self._evaluators: dict[str, Evaluator] = {}

    def link(self, path: str, references: Sequence[Reference], diagnose: bool = False) -> FileLinks:
        """With `diagnose`, also say what is wrong with each reference that fails."""
        if len(self._tree) > MAX_LOADED_FILES:
            self._start()
            gc.collect()
        family = registry.relatives(self._sources.languages[path])[0]
        if family not in self._evaluators:
            self._evaluators[family] = Evaluator(self._tree, self._memo, registry.load(family))
        lookups = self._memo.start()
        file = self._tree.file(path)
        linking = _Linking(self._evaluators[family], file, diagnose)
        for reference in references:
            try:
                linking.add(reference)
            except RecursionError:
                self._memo.abandon(lookups)
        # A file that changes is relinked anyway, so what it asked of itself need not be kept.
        lookups -= file.asked
        edges = list(dict.fromkeys(linking.edges))
        guesses = list(dict.fromkeys(linking.guesses))
        return FileLinks(edges, guesses, linking.outside, lookups, linking.diagnosis.problems)


class _Linking:
    def __init__(self, evaluator: Evaluator, file: File, diagnose: bool) -> None:
        self._evaluator = evaluator
        self._file = file
        self._diagnose = diagnose
        frame = Frame(evaluator, file)
        self.diagnosis = Diagnosis(evaluator, file, frame)
        self._resolutions = Resolutions(evaluator, file, frame, self.diagnosis)
        self.edges: list[tuple[int, int, int, str, int, int]] = []
        self.guesses: list[tuple[int, int, str]] = []
        self.outside: list[Outside] = []

    def add(self, reference: Reference) -> None:
        """Checks of classes and literals always run, since their look-ups say which edits matter."""
        role, source, line, name = reference.role, reference.source, reference.line, reference.name
        if role == _OVERRIDE:
            for symbol in overridden_by(self._evaluator, self._file, reference):
                self.edges.append((source, symbol, line, name, int(_OVERRIDE), int(Rule.SELF)))
            return
        if role == _CONSTRUCT:
            self.diagnosis.check_fields(reference)
            return
        node = self._file.nodes[reference.expr]
        call = node if role == _CALL and type(node) is Call else None
        resolution = (
            self._resolutions.of_use(reference)
            if call is None
            else self._resolutions.of_call(reference, call)
        )
        for target, edge_role, rule in resolution.edges:
            self.edges.append((source, target, line, name, edge_role, rule))
        if resolution.is_guess:
            self.guesses.append((source, line, name))
        if resolution.outside:
            self._add_outside(reference, resolution, call)
        if role == _INHERIT:
            self.diagnosis.check_implementation(reference)
        elif role == _TYPE:
            self.diagnosis.check_literal(reference)
        if self._diagnose:
            self.diagnosis.check_reference(reference, resolution.targets)

    def _add_outside(self, reference: Reference, resolution: Resolution, call: Call | None) -> None:
        keywords = call.keywords if call else ()
        positions = len(call.arguments) - len(keywords) if call else 0
        for package, members in resolution.outside:
            use = Outside(
                reference.source, reference.line, reference.role, package, members, positions, keywords
            )
            if use not in self.outside[-1:]:
                self.outside.append(use)
