"""Calls: which of them are worth following, and what they give."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from codeken.languages.frameworks.marks import SERVES
from codeken.languages.frameworks.records import VERBS, Gap
from codeken.languages.frameworks.routers import Router
from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.sketch.terms import HOLE
from codeken.languages.frameworks.tracing import builtins
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import ABSENT, UNKNOWN, Arguments, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_MAX_DEPTH = 16
# A function that calls itself on data that nobody knows would never end.
_MAX_RECURSION = 3
_BUILDS_ROUTES = frozenset(
    {"use", "route", "mount", "include_router", "register", "register_blueprint", "add_url_rule"}
    | {"add_resource", "unregister", "append", "extend", "insert", "push", "forEach", "map"}
)
_URL = re.compile(r"(?:https?://|\0*+/|[\w-]++/)[^\s]*+")
_URL_KEYS = ("url", "path", "endpoint")


def follow_if_it_matters(
    tracer: Tracer, term: t.Call, called: v.Called, module: v.Module, in_decorator: bool
) -> None:
    """Any other call waits until its result is needed, which spares reading most of the repository."""
    arguments = called.arguments
    name = term.callee.name if isinstance(term.callee, t.Name | t.Attribute) else ""
    given = [tracer.peek(argument) for argument in (*arguments.positional, *arguments.keywords.values())]
    routers = [argument for argument in given if isinstance(argument, Router)]
    url = next(filter(None, (_url_in(tracer, argument) for argument in given[:3])), "")
    names_a_url = name in VERBS and bool(given) and isinstance(given[0], v.Member | v.Joined)
    may_serve = tracer.seeks_routes and bool(module.marks & SERVES)
    builds = may_serve and (name in _BUILDS_ROUTES or (in_decorator and name in VERBS))
    callee = tracer.resolve(called.callee, deep=bool(url or routers or names_a_url or builds))
    if isinstance(callee, v.Deferred):
        return
    if not isinstance(callee, v.Function | v.Class):
        called.result = apply(tracer, callee, arguments)
    elif url:
        called.result = _apply_to_url(tracer, callee, arguments, url)
    elif tracer.seeks_routes and (routers or _may_build_routes(tracer, callee)):
        called.result = apply(tracer, callee, arguments)
    is_modelled = isinstance(callee, v.Modelled) or (
        isinstance(callee, v.Method) and isinstance(callee.owner, v.Modelled)
    )
    if is_modelled or isinstance(called.result, v.Modelled):
        return
    if not isinstance(callee, v.Function | v.Class):
        tracer.gaps += [Gap("", router.framework, arguments.site, name, is_mount=False) for router in routers]
    if url and not in_decorator and all(sent.site != arguments.site for sent in tracer.requests[-20:]):
        tracer.guess(tracer, term, arguments)


def _url_in(tracer: Tracer, value: Value) -> str:
    """The longest known piece of an argument that looks like a URL."""
    if isinstance(value, dict):
        value = tracer.peek(next((value[key] for key in _URL_KEYS if key in value), None))
    if isinstance(value, v.Joined):
        value = "".join(part if isinstance(part, str) else HOLE for part in value.parts)
    if not isinstance(value, str) or not _URL.fullmatch(value):
        return ""
    return max(value.partition("?")[0].split(HOLE), key=len).strip("/")


def _may_build_routes(tracer: Tracer, callee: v.Function | v.Class) -> bool:
    if not callee.scope.module.marks & SERVES:
        return False
    is_new = id(callee.term) not in tracer.followed
    return is_new or (tracer.is_starting and len(tracer.stack) < 2)


def _apply_to_url(tracer: Tracer, callee: v.Function | v.Class, arguments: Arguments, url: str) -> Value:
    """A wrapper often sends its request from a callback, so those that it makes are followed too."""
    if isinstance(callee, v.Class):
        return apply(tracer, callee, arguments)
    first = len(tracer.waiting)
    tracer.url_sites.append((arguments.site, url))
    result = apply(tracer, callee, arguments)
    seen = set()
    while len(tracer.waiting) > first and len(tracer.url_sites) < _MAX_DEPTH:
        inner = tracer.waiting.pop()
        if inner.owner is None and _is_within(inner, callee) and id(inner.term) not in seen:
            seen.add(id(inner.term))
            follow_uncalled(tracer, inner)
        elif inner.scope.module.marks:
            tracer.waiting.insert(first, inner)
            first += 1
    tracer.url_sites.pop()
    return result


def _is_within(inner: v.Function, outer: v.Function) -> bool:
    is_inside = outer.term.line <= inner.term.line <= outer.term.end_line
    return is_inside and inner.scope.module is outer.scope.module and inner.scope.parent is not None


def result_of(tracer: Tracer, called: v.Called) -> Value:
    outer, tracer.callers = tracer.callers, called.callers
    result = _result_of(tracer, called)
    tracer.callers = outer
    return result


def _result_of(tracer: Tracer, called: v.Called) -> Value:
    """Each test may build the whole application anew. For its requests, one will do."""
    callee = tracer.force(called.callee)
    if tracer.seeks_routes or not isinstance(callee, v.Function):
        return apply(tracer, callee, called.arguments)
    if id(callee.term) in tracer.factories:
        return tracer.factories[id(callee.term)]
    result = apply(tracer, callee, called.arguments)
    if isinstance(made := tracer.force(result), Router):
        tracer.factories[id(callee.term)] = made
    return result


def apply(tracer: Tracer, callee: Value, arguments: Arguments) -> Value:
    match callee:
        case v.Function():
            return _follow(tracer, callee, arguments)
        case v.Class():
            return _construct(tracer, callee, arguments)
        case v.Modelled():
            return callee.call("", arguments)
        case v.Method(owner=v.Modelled() as owner):
            if isinstance(owner, Router) and (extension := tracer.extensions.get(callee.name)):
                return _follow(
                    tracer, extension, arguments._replace(positional=[owner, *arguments.positional])
                )
            return owner.call(callee.name, arguments)
        case v.Method(owner=v.Parent(receiver=v.Instance() as instance), name=t.CONSTRUCTOR):
            _construct_base(tracer, instance, arguments)
        case v.Method(owner=v.Parent(of=above, receiver=v.Modelled() as receiver)):
            return receiver.call_inherited(above, callee.name, arguments)
        case v.Method():
            return builtins.call_method(tracer, callee.owner, callee.name, arguments)
        case v.External():
            model = tracer.models.get(callee) or builtins.FUNCTIONS.get(callee)
            return model(tracer, arguments) if model else v.External(callee.package, "")
    return UNKNOWN


def follow_uncalled(tracer: Tracer, function: v.Function) -> None:
    if function.owner and function.term.takes_receiver:
        function = replace(function, receiver=sample_of(tracer, function.owner))
        if function.term.name in (t.FIELDS, "constructor", "__init__"):
            return
    _follow(tracer, function, None)


def sample_of(tracer: Tracer, of: v.Class) -> v.Instance:
    return of.sample or _construct(tracer, of, None)


def _construct(tracer: Tracer, of: v.Class, arguments: Arguments | None) -> v.Instance:
    instance = v.Instance(of, dict(arguments.keywords) if arguments else {})
    of.sample = of.sample or instance
    tracer.followed.add(id(of.term))
    for base in reversed(tracer.lineage(of)):
        if isinstance(base, v.Class) and isinstance(fields := base.scope.names.get(t.FIELDS), v.Function):
            _follow(tracer, replace(fields, receiver=instance), None)
    constructor = tracer.member(instance, t.CONSTRUCTOR)
    if isinstance(constructor, v.Function):
        _follow(tracer, constructor, arguments)
    if arguments and instance.base is None:
        _construct_base(tracer, instance, arguments)
    return instance


def _construct_base(tracer: Tracer, instance: v.Instance, arguments: Arguments) -> None:
    for base in tracer.lineage(instance.of):
        if isinstance(base, v.External) and (model := tracer.models.get(base)):
            made = model(tracer, arguments)
            if isinstance(made, v.Modelled):
                instance.base = made
                made.extend(instance.of)
            return


def _follow(tracer: Tracer, function: v.Function, arguments: Arguments | None) -> Value:
    """Without `arguments`, the parameters have their defaults or their types."""
    from codeken.languages.frameworks.tracing.frames import Frame

    term = function.term
    if len(tracer.stack) >= _MAX_DEPTH or any(term is outer for outer in tracer.stack):
        return UNKNOWN
    callers = tracer.callers
    if callers.count(id(term)) >= _MAX_RECURSION:
        return UNKNOWN
    tracer.followed.add(id(term))
    scope = v.Scope(function.scope.module, function.scope)
    frame, parameters = Frame(tracer, scope), term.parameters
    if term.takes_receiver and function.receiver is not ABSENT:
        scope.names[parameters[0].name], parameters = function.receiver, parameters[1:]
        scope.names[t.SUPER] = v.Parent(function.owner, function.receiver) if function.owner else UNKNOWN
    keywords = dict(arguments.keywords) if arguments else {v.OPEN: UNKNOWN}
    positional = list(arguments.positional) if arguments else []
    for parameter in parameters:
        if parameter.collects == "*":
            given: Value = positional if arguments else UNKNOWN
            positional = []
        elif parameter.collects == "**":
            given = keywords
        else:
            given = positional.pop(0) if positional else keywords.pop(parameter.name, ABSENT)
        has_default = not isinstance(parameter.fallback, t.Typed | t.Block)
        if given is ABSENT and arguments and not has_default and v.OPEN not in keywords:
            given = None
        elif given is ABSENT and has_default and not arguments:
            given = _default_unless_empty(tracer, frame.value(parameter.fallback))
        elif given is ABSENT or (given is UNKNOWN and not has_default):
            given = frame.value(parameter.fallback)
        scope.names[parameter.name] = given
    frame.given = [*arguments.positional, *arguments.keywords.values()] if arguments else None
    tracer.stack.append(term)
    tracer.callers = (*callers, id(term))
    frame.run(term.body)
    tracer.callers = callers
    tracer.stack.pop()
    return frame.result


def _default_unless_empty(tracer: Tracer, default: Value) -> Value:
    """With `options = {}`, callers are expected to give more."""
    return UNKNOWN if tracer.peek(default) in ({}, [], None) else default
