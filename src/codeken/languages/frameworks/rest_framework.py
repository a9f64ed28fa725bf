"""The routers of Django REST framework."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeken.languages.frameworks.django import REGEX, DjangoRouter, allowed_by
from codeken.languages.frameworks.records import ANY, Place
from codeken.languages.frameworks.routers import Endpoint, Mount, Use, methods_among
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.builtins import first_argument
from codeken.languages.frameworks.tracing.values import Arguments, Model, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_FORMAT = r"\.(?P<format>[a-z0-9]+)/?"
_LIST = {"GET": "list", "POST": "create"}
_DETAIL = {"GET": "retrieve", "PUT": "update", "PATCH": "partial_update", "DELETE": "destroy"}
_INHERITED_ACTIONS = {
    "ModelViewSet": (*_LIST.values(), *_DETAIL.values()),
    "ReadOnlyModelViewSet": ("list", "retrieve"),
    "ListModelMixin": ("list",),
    "CreateModelMixin": ("create",),
    "RetrieveModelMixin": ("retrieve",),
    "UpdateModelMixin": ("update", "partial_update"),
    "DestroyModelMixin": ("destroy",),
}


class ViewSetRouter(DjangoRouter):
    def __init__(self, tracer: Tracer, arguments: Arguments, is_default: bool = False) -> None:
        super().__init__(tracer, arguments)
        self._has_root = self._has_formats = is_default
        self._slash = "" if tracer.force(arguments.get(0, "trailing_slash")) is False else "/"

    def member(self, name: str) -> Value:
        return [self] if name == "urls" else super().member(name)

    def assign(self, name: str, value: Value) -> None:
        if name == "trailing_slash":
            self._slash = self.tracer.text(value)
        elif name == "include_root_view":
            self._has_root = value is not False
        elif name == "include_format_suffixes":
            self._has_formats = value is not False

    def entries(self) -> Iterator[Endpoint | Mount]:
        yield from super().entries()
        if self._has_root:
            yield Endpoint(["GET"], "", None, self.arguments.site, "api-root", "<drf_format_suffix:format>")

    def read(self, use: Use) -> Iterator[Endpoint | Mount]:
        if use.method != "register":
            return self.unread(use)
        tracer, arguments = self.tracer, use.arguments
        prefix, view = tracer.text(arguments.get(0, "prefix")), tracer.force(arguments.get(1, "viewset"))
        if not isinstance(view, v.Class):
            yield Mount(f"{prefix}/", view, arguments.site)
            return
        basename = tracer.optional_text(arguments.get(2, "basename"))
        for segments, name, handlers in self._routes(view):
            path = "/".join(filter(None, (prefix, *segments)))
            pattern = f"{REGEX}^{path}{self._slash if path else ''}${REGEX}"
            alias = f"{REGEX}^{path}{_FORMAT}${REGEX}" if self._has_formats else ""
            full_name = f"{basename}-{name}" if basename else ""
            for method, handler in allowed_by(tracer, view, handlers).items():
                yield Endpoint([method], pattern, handler, arguments.site, full_name, alias)

    def _routes(self, view: v.Class) -> Iterator[tuple[list[str], str, dict[str, Place | None]]]:
        tracer, lineage = self.tracer, self.tracer.lineage(view)
        name = self._setting(view, "lookup_url_kwarg") or self._setting(view, "lookup_field") or "pk"
        lookup = f"(?P<{name}>{self._setting(view, 'lookup_value_regex') or '[^/.]+'})"
        outside = [base for base in lineage if isinstance(base, v.External)]
        inherited = {action for base in outside for action in _INHERITED_ACTIONS.get(base.name, ())}
        is_opaque = any(
            base.package != "rest_framework" and base.name.endswith("ViewSet") for base in outside
        )
        for segments, suffix, actions in ([], "list", _LIST), ([lookup], "detail", _DETAIL):
            handlers: dict[str, Place | None] = {ANY: view.place} if is_opaque and not inherited else {}
            for method, action in actions.items():
                if (own := tracer.handler(v.Member(view, action))) or action in inherited:
                    handlers[method] = own or view.place
            yield segments, suffix, handlers

        members: dict[str, Value] = {}
        for base in reversed(lineage):
            members |= base.scope.names if isinstance(base, v.Class) else {}
        for name, member in members.items():
            given = dict(tracer.decorations(member)).get("action") if isinstance(member, v.Function) else None
            if given and isinstance(member, v.Function):
                methods = methods_among(tracer.texts(given.get(0, "methods")), "GET")
                handlers = {**dict.fromkeys(methods, member.place), **_mapped(member, members)}
                segments = [lookup] if tracer.force(given.get(1, "detail")) is True else []
                path = tracer.optional_text(given.get(2, "url_path")) or name
                suffix = tracer.optional_text(given.get(3, "url_name")) or name.replace("_", "-")
                yield [*segments, path], suffix, handlers

    def _setting(self, view: v.Class, name: str) -> str:
        value = self.tracer.member(view, name)
        return value if isinstance(value, str) else ""


def _mapped(action: v.Function, members: dict[str, Value]) -> dict[str, Place]:
    """The handlers that `@action.mapping.delete` and its like add."""
    found = {}
    for member in (member for member in members.values() if isinstance(member, v.Function)):
        for decorator in member.decorators:
            match decorator:
                case v.Member(owner=v.Member(owner=owner, key="mapping"), key=str(verb)) if owner is action:
                    found[verb.upper()] = member.place
    return found


MODELS: dict[tuple[str, str], Model] = {
    ("rest_framework", "SimpleRouter"): ViewSetRouter,
    ("rest_framework", "DefaultRouter"): lambda tracer, arguments: ViewSetRouter(tracer, arguments, True),
    ("rest_framework", "format_suffix_patterns"): first_argument,
}
