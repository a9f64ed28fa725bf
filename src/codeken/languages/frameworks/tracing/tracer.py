"""The state of one survey, and the questions that a framework's module asks of values."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

from codeken.languages.frameworks.records import Gap, Place, Request
from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.sketch.terms import HOLE, Term
from codeken.languages.frameworks.tracing import calls, resolving
from codeken.languages.frameworks.tracing.frames import Frame
from codeken.languages.frameworks.tracing.values import (
    UNKNOWN,
    Arguments,
    Called,
    Class,
    Deferred,
    External,
    Function,
    Instance,
    Member,
    Model,
    Module,
    Scope,
    Unpacked,
    Value,
)

if TYPE_CHECKING:
    from codeken.languages.frameworks.routers import Router

# Loops and calls multiply, so the code of one module or function gets this many steps.
_STEPS = 300_000
# After so many have run out, the others get less, which bounds the whole.
_GENEROUS_OVERRUNS = 5
_FEW_STEPS = 3_000
# Names can stand for each other in a circle.
_MAX_HOPS = 64


class Sources(Protocol):
    """The files of one tree."""

    marks: Mapping[str, int]
    """Of the files that have any."""
    paths: list[str]

    def text(self, path: str) -> str: ...

    def sketch(self, path: str) -> list[Term]: ...

    def locate(self, importer: str, specifier: str) -> str | None:
        """The file that an import means, or a folder with `/` at its end. None for a package."""

    def submodule(self, module: str, name: str) -> str | None: ...

    def files_named(self, name: str) -> list[str]: ...


class _OutOfStepsError(Exception):
    pass


class Tracer:
    def __init__(
        self,
        sources: Sources,
        models: Mapping[tuple[str, str], Model],
        guess: Callable[[Tracer, t.Call, Arguments], None],
    ) -> None:
        self.sources = sources
        self.models = models
        self.packages = {package for package, _ in models}
        self.guess = guess
        """Is shown each call that takes a URL and that no model explained."""
        self.modules: dict[str, Module] = {}
        self.classes: list[Class] = []
        self.routers: list[Router] = []
        self.requests: list[Request] = []
        self.gaps: list[Gap] = []
        self.abandoned: set[str] = set()
        self.waiting: list[Function] = []
        """Functions of marked files, to be followed if no call leads into them."""
        self.followed: set[int] = set()
        self.factories: dict[int, Router] = {}
        self.extensions: dict[str, Function] = {}
        self.assigned: dict[tuple[str, str], Value] = {}
        """What code has set on a package, by the package and the last name."""
        self.stack: list[t.Function] = []
        self.callers: tuple[int, ...] = ()
        """The ids of the functions that led here. A call that waited has outlived them on `stack`."""
        self.url_sites: list[tuple[Place, str]] = []
        """The calls under way that were given a URL, with its longest known piece."""
        self.wrapped: set[Place] = set()
        """The client calls whose URL comes from their callers."""
        self.seeks_routes = True
        self.is_starting = True
        """Whether the code being followed is that which runs on import."""
        self._steps_left = _STEPS

    def spend(self, steps: int = 1) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise _OutOfStepsError

    @contextmanager
    def afresh(self, path: str) -> Iterator[None]:
        """Follow some code of a file apart from what is under way, and give it up if it never ends."""
        saved = self._steps_left, self.stack, self.callers, self.url_sites
        self._steps_left = _STEPS if len(self.abandoned) < _GENEROUS_OVERRUNS else _FEW_STEPS
        self.stack, self.callers, self.url_sites = [], (), []
        try:
            yield
        except (_OutOfStepsError, RecursionError):
            self.abandoned.add(path)
        except Exception:  # One odd file costs only itself.
            if os.environ.get("KEN_DEBUG"):
                raise
            self.abandoned.add(path)
        finally:
            self._steps_left, self.stack, self.callers, self.url_sites = saved

    def module(self, path: str) -> Module:
        if path not in self.modules:
            module = self.modules[path] = Module(path, self.sources.marks.get(path, 0))
            module.names[t.EXPORTS] = module.exports
            with self.afresh(path):
                sketch = [] if path.endswith("/") else self.sources.sketch(path)
                Frame(self, Scope(module, None, module.names)).run(sketch)
            module.is_loading = False
        return self.modules[path]

    def follow_waiting(self) -> None:
        self.is_starting = False
        for function in self.waiting:
            if id(function.term) not in self.followed:
                with self.afresh(function.scope.module.path):
                    calls.follow_uncalled(self, function)

    def force(self, value: Value) -> Value:
        return self.resolve(value, deep=True)

    def peek(self, value: Value) -> Value:
        """As much as is known without reading an unmarked file or following a call."""
        return self.resolve(value, deep=False)

    def resolve(self, value: Value, deep: bool) -> Value:
        for _ in range(_MAX_HOPS):
            if not isinstance(value, Deferred):
                return value.base if isinstance(value, Instance) and value.base else value
            following = resolving.step(self, value, deep)
            if following is value:
                return value
            value = following
        return UNKNOWN

    def member(self, owner: Value, key: Value) -> Value:
        return self.force(Member(owner, key))

    def text(self, value: Value) -> str:
        value = self.force(value)
        return value if isinstance(value, str) else HOLE

    def optional_text(self, value: Value) -> str | None:
        return None if self.force(value) is None else self.text(value)

    def items(self, value: Value) -> list[Value]:
        """The items of a list, or else the value alone."""
        found: list[Value] = []
        waiting: list[Value] = [Unpacked(value)]
        while waiting:
            self.spend()
            item = waiting.pop()
            if not isinstance(item, Unpacked):
                found.append(item)
            elif isinstance(inner := self.force(item.value), list):
                waiting += reversed(inner)
            else:
                found.append(item.value)
        return found

    def texts(self, value: Value) -> list[str]:
        return [] if self.force(value) is None else [self.text(item) for item in self.items(value)]

    def lineage(self, of: Class) -> list[Class | External]:
        """A class and its bases, nearest first."""
        found: list[Class | External] = []
        waiting: list[Value] = [of]
        while waiting:
            self.spend()
            base = self.force(waiting.pop())
            if isinstance(base, Class | External) and base not in found:
                found.append(base)
                waiting += reversed(base.bases) if isinstance(base, Class) else ()
            elif base is UNKNOWN:
                found.append(External("", ""))
        return found

    def decorations(self, decorated: Function | Class) -> Iterator[tuple[str, Arguments]]:
        """The name of each decorator, annotation or attribute, with its arguments."""
        for decorator in decorated.decorators:
            called = decorator if isinstance(decorator, Called) else None
            if name := self.name_of(called.callee if called else decorator):
                yield name, called.arguments if called else Arguments([], {}, decorated.place)

    def name_of(self, value: Value) -> str:
        value = self.force(value)
        if isinstance(value, Function | Class):
            return value.term.name
        return value.name if isinstance(value, External) else value if isinstance(value, str) else ""

    def as_written(self, value: Value) -> Value:
        """What a name stands for, stopping at a call."""
        for _ in range(_MAX_HOPS):
            if isinstance(value, Called) or not isinstance(value, Deferred):
                return value
            value = resolving.step(self, value, deep=True)
        return UNKNOWN

    def handler(self, value: Value) -> Place | None:
        """Where a function or class is defined, seen through wrappers such as `login_required(view)`."""
        self.spend()
        value = self.as_written(value)
        if isinstance(value, Function | Class):
            return value.place
        if not isinstance(value, Called):
            return None
        if value.variable:
            return value.variable
        callee = value.callee
        if isinstance(callee, Member) and callee.key in ("bind", "as_view"):
            return self.handler(callee.owner)
        wrapped = filter(self._may_be_code, value.arguments.positional)
        return next(filter(None, map(self.handler, [*wrapped, callee])), None)

    def _may_be_code(self, value: Value) -> bool:
        """What a package makes of plain options, as in `limiter({max: 5})`, is none of the repository's."""
        value = self.as_written(value)
        if not isinstance(value, Called) or not isinstance(self.force(value.callee), External):
            return True
        return any(map(self.handler, value.arguments.positional))

    def request(self, method: str, url: str, site: Place) -> None:
        """A request belongs to the outermost call that was given a part of its URL."""
        origin = next((place for place, piece in self.url_sites if piece in url), site)
        if origin != site:
            self.wrapped.add(site)
        self.requests.append(Request(method, url, origin))
