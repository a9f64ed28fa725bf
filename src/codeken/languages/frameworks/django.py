"""Django's URLconfs and views."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from codeken.languages.frameworks.records import ANY, Place
from codeken.languages.frameworks.routers import Endpoint, Mount, Router, Use, methods_among, verb_methods
from codeken.languages.frameworks.shapes import REST, from_regex, shapes_of, with_angles
from codeken.languages.frameworks.sketch.terms import HOLE
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.builtins import first_argument
from codeken.languages.frameworks.tracing.values import Arguments, Model, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

REGEX = "\5"
"""Stands on both sides of the part of a path that is a regular expression."""

_FORM = ("GET", "POST", "PUT")
_GENERIC_VIEWS = {
    **dict.fromkeys(("View", "APIView", "GenericAPIView", "object"), ()),
    **dict.fromkeys(("TemplateView", "ListView", "DetailView"), ("GET",)),
    **dict.fromkeys(("FormView", "CreateView", "UpdateView", "LoginView"), _FORM),
    "DeleteView": ("GET", "POST", "DELETE"),
}
_API_VIEW_WORDS = {
    "List": "GET",
    "Retrieve": "GET",
    "Create": "POST",
    "Update": "PUT PATCH",
    "Destroy": "DELETE",
}
_REQUIRED = {"require_GET": ["GET"], "require_POST": ["POST"], "require_safe": ["GET", "HEAD"]}


@dataclass
class _Pattern(v.Modelled):
    arguments: Arguments
    is_regex: bool


@dataclass
class _Include(v.Modelled):
    arguments: Arguments


class MadeOnMount(ABC):
    """Patterns that cannot be listed until all code has been followed."""

    @abstractmethod
    def mounted_at(self, site: Place) -> Router: ...


class DjangoRouter(Router):
    framework = "django"
    name_separator = ":"

    def read(self, use: Use) -> Iterator[Endpoint | Mount]:
        return iter(())

    def spelled(self, path: str) -> str:
        parts = enumerate(path.split(REGEX))
        plain = "".join(part.removeprefix("^").removesuffix("$") if n % 2 else part for n, part in parts)
        return plain if plain.startswith(HOLE) else f"/{plain}"

    def shapes(self, path: str) -> tuple[str, ...]:
        parts = path.split(REGEX)
        shape = "".join(from_regex(part) if n % 2 else with_angles(part) for n, part in enumerate(parts))
        is_open = path.endswith(REGEX) and not parts[-2].endswith(("$", r"\Z"))
        return shapes_of(f"{shape}/{REST}" if is_open else shape)


class UrlConf(DjangoRouter):
    """A list of patterns."""

    def __init__(self, tracer: Tracer, patterns: Value, site: Place, app_name: Value = None) -> None:
        super().__init__(tracer, Arguments([], {}, site))
        self._patterns = patterns
        self.namespace = name if isinstance(name := tracer.force(app_name), str) else ""

    def entries(self) -> Iterator[Endpoint | Mount]:
        for item in self.tracer.items(self._patterns):
            pattern = self.tracer.force(item)
            if isinstance(pattern, _Pattern):
                yield from self._read_pattern(pattern)
            elif isinstance(pattern, Endpoint | Mount):
                yield pattern
            elif pattern is not None:
                yield Mount(
                    "", pattern, item.arguments.site if isinstance(item, v.Called) else self.arguments.site
                )

    def _read_pattern(self, pattern: _Pattern) -> Iterator[Endpoint | Mount]:
        tracer, arguments = self.tracer, pattern.arguments
        path, view, site = _route_text(tracer, arguments), arguments.get(1, "view"), arguments.site
        path = REGEX + path + REGEX if pattern.is_regex else path
        target = tracer.force(view)
        if isinstance(target, _Include):
            namespace = tracer.optional_text(target.arguments.get(1, "namespace"))
            yield Mount(path, _included(tracer, target.arguments.get(0, "arg"), site), site, namespace)
        elif isinstance(target, list | Router | MadeOnMount) or (
            isinstance(view, v.Member) and view.key == "urls"
        ):
            yield Mount(path, _included(tracer, view, site), site)
        else:
            name = tracer.optional_text(arguments.get(3, "name")) or ""
            for method, handler in handlers_of(tracer, view).items():
                yield Endpoint([method], path, handler, site, name)


def _route_text(tracer: Tracer, arguments: Arguments) -> str:
    return tracer.text(arguments.get(0, "route", "regex")).replace(REGEX, "")


def _included(tracer: Tracer, given: Value, site: Place) -> Value:
    target = tracer.force(given)
    if isinstance(target, str):
        target = tracer.force(v.Imported(site.path, target)) if HOLE not in target else v.UNKNOWN
    if isinstance(target, v.Module):
        return _conf_of(tracer, target)
    if isinstance(target, MadeOnMount):
        return target.mounted_at(site)
    if not isinstance(target, list):
        return target
    items = tracer.items(target)
    if len(items) in (2, 3) and isinstance(tracer.force(items[1]), str):
        inner = _included(tracer, items[0], site)
        return UrlConf(tracer, [inner], site, items[-1]) if isinstance(inner, Router) else inner
    return UrlConf(tracer, target, site)


def _conf_of(tracer: Tracer, module: v.Module) -> Value:
    """One for each module, so that it is known to be included."""
    if REGEX not in module.names:
        patterns, site = v.Member(module, "urlpatterns"), Place(module.path, 1)
        module.names[REGEX] = UrlConf(tracer, patterns, site, module.names.get("app_name"))
    return module.names[REGEX]


def handlers_of(tracer: Tracer, view: Value) -> dict[str, Place | None]:
    """By method."""
    tracer.spend()
    written, handler = tracer.as_written(view), tracer.handler(view)
    if isinstance(written, v.Function):
        return dict.fromkeys(_allowed(tracer, written), handler)
    if not isinstance(written, v.Called):
        return {ANY: handler}
    callee, first = written.callee, written.arguments.get(0)
    if not isinstance(callee, v.Member) or callee.key != "as_view":
        return handlers_of(tracer, first) if tracer.handler(first) else {ANY: handler}
    of = tracer.force(callee.owner)
    if not isinstance(of, v.Class):
        return {ANY: None}
    if isinstance(actions := tracer.force(first), dict):
        return {
            verb.upper(): tracer.handler(v.Member(of, name)) or of.place for verb, name in actions.items()
        }
    return _class_handlers(tracer, of)


def _allowed(tracer: Tracer, view: v.Function) -> list[str]:
    for name, arguments in tracer.decorations(view):
        if name in ("require_http_methods", "api_view"):
            return methods_among(tracer.texts(arguments.get(0, "http_method_names")), "GET")
        if name in _REQUIRED:
            return _REQUIRED[name]
    return [ANY]


def _class_handlers(tracer: Tracer, view: v.Class) -> dict[str, Place | None]:
    methods: list[str] = []
    for base in tracer.lineage(view):
        if isinstance(base, v.Class) or base.name.endswith("Mixin") or base.name == "Generic":
            continue
        words = re.findall("[A-Z][a-z]+", base.name.removesuffix("APIView"))
        if base.name in _GENERIC_VIEWS:
            methods += _GENERIC_VIEWS[base.name]
        elif base.package == "rest_framework" and words and all(word in _API_VIEW_WORDS for word in words):
            methods += " ".join(_API_VIEW_WORDS[word] for word in words).split()
        else:
            methods.append(ANY)
    found: dict[str, Place | None] = {**dict.fromkeys(methods, view.place), **verb_methods(tracer, view)}
    return allowed_by(tracer, view, found) or {ANY: view.place}


def allowed_by(tracer: Tracer, view: v.Class, handlers: dict[str, Place | None]) -> dict[str, Place | None]:
    listed = tracer.member(view, "http_method_names")
    allowed = methods_among(tracer.texts(listed)) if isinstance(listed, list) else [ANY]
    return {method: one for method, one in handlers.items() if ANY in (method, *allowed) or method in allowed}


def find_urlconfs(tracer: Tracer, is_test: Callable[[str], bool]) -> None:
    """Those that settings name are applications. With no such setting, any that nothing includes is one."""
    modules = [module for module in tracer.modules.values() if module.marks and not is_test(module.path)]
    named = []
    for module in modules:
        with tracer.afresh(module.path):
            if isinstance(name := tracer.force(module.names.get("ROOT_URLCONF")), str):
                named.append(_included(tracer, name, Place(module.path, 1)))
    confs = []
    for module in modules:
        with tracer.afresh(module.path):
            confs += [_conf_of(tracer, module)] if "urlpatterns" in module.names else []
    for conf in [conf for conf in named if isinstance(conf, Router)] or confs:
        if isinstance(conf, Router):
            conf.is_app = True


class _Settings(v.Modelled):
    """`django.conf.settings`: the strings of the module that names the root URLconf, if there is just one."""

    def __init__(self, tracer: Tracer, arguments: Arguments) -> None:
        self._tracer = tracer

    def member(self, name: str) -> Value:
        homes = [module for module in self._tracer.modules.values() if "ROOT_URLCONF" in module.names]
        return v.Member(homes[0], name) if len(homes) == 1 else v.UNKNOWN


def _with_language(tracer: Tracer, arguments: Arguments) -> Value:
    inner = _Include(Arguments([arguments.positional], {}, arguments.site))
    prefixes = ["<language>/", *[""] * (arguments.get(None, "prefix_default_language") is False)]
    return [_Pattern(Arguments([prefix, inner], {}, arguments.site), is_regex=False) for prefix in prefixes]


MODELS: dict[tuple[str, str], Model] = {
    ("django", "path"): lambda tracer, arguments: _Pattern(arguments, is_regex=False),
    ("django", "re_path"): lambda tracer, arguments: _Pattern(arguments, is_regex=True),
    ("django", "url"): lambda tracer, arguments: _Pattern(arguments, is_regex=True),
    ("django", "include"): lambda tracer, arguments: _Include(arguments),
    ("django", v.OBJECT + "settings"): _Settings,
    ("django", "i18n_patterns"): _with_language,
    **{("django", name): first_argument for name in ("gettext", "gettext_lazy")},
}
