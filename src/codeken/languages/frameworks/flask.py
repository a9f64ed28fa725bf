"""Flask, with the resources of Flask-RESTful and Flask-RESTX."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import basename
from typing import TYPE_CHECKING

from codeken.languages.frameworks.records import ANY, VERBS
from codeken.languages.frameworks.routers import Endpoint, Mount, Router, Use, methods_among, verb_methods
from codeken.languages.frameworks.shapes import shapes_of, with_angles
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import Arguments, Model, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer


class _FlaskRouter(Router):
    framework = "flask"

    def shapes(self, path: str) -> tuple[str, ...]:
        return shapes_of(with_angles(path))

    def join(self, prefix: str, path: str) -> str:
        return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if prefix and path else prefix or path

    def base(self, outer: str, given: str | None) -> str:
        return self.join(outer, self.prefix if given is None else given)

    def _endpoints(self, path: Value, view: Value, name: Value, use: Use) -> Iterator[Endpoint]:
        tracer, site = self.tracer, use.arguments.site
        listed = [use.method] if use.method in VERBS else tracer.texts(use.arguments.get(None, "methods"))
        written = tracer.as_written(view)
        if isinstance(written, v.Called) and isinstance(callee := written.callee, v.Member):
            view, name = (
                (callee.owner, name or written.arguments.get(0)) if callee.key == "as_view" else (view, name)
            )
        rule, handler, of = tracer.text(path), tracer.handler(view), tracer.as_written(view)
        endpoint = tracer.optional_text(name) or (handler.name if handler else "")
        by_verb = verb_methods(tracer, of) if isinstance(of, v.Class) else {}
        if isinstance(of, v.Class) and not listed and isinstance(own := tracer.member(of, "methods"), list):
            listed = tracer.texts(own)
        for method in methods_among(listed, "GET") if listed or not by_verb else by_verb:
            yield Endpoint([method], rule, by_verb.get(method, handler), site, endpoint)


class Blueprint(_FlaskRouter):
    """An application too."""

    def __init__(self, tracer: Tracer, arguments: Arguments, is_app: bool = False) -> None:
        super().__init__(tracer, arguments, is_app)
        if not is_app:
            self.prefix = tracer.optional_text(arguments.get(None, "url_prefix")) or ""
            self.namespace = tracer.text(arguments.get(0, "name"))

    def call(self, method: str, arguments: Arguments) -> Value:
        if method == "test_client":
            return self.tracer.models["flask", "FlaskClient"](self.tracer, arguments)
        return super().call(method, arguments)

    def entries(self) -> Iterator[Endpoint | Mount]:
        yield from super().entries()
        given = self.arguments.keywords
        folder = self.tracer.optional_text(given.get("static_folder", "static" if self.is_app else None))
        if folder:
            path = self.tracer.optional_text(given.get("static_url_path"))
            path = f"/{basename(folder.rstrip('/'))}" if path is None else path.rstrip("/")
            yield Endpoint(["GET"], f"{path}/<path:filename>", None, self.arguments.site, "static")

    def read(self, use: Use) -> Iterator[Endpoint | Mount]:
        tracer, arguments = self.tracer, use.arguments
        if use.method == "add_url_rule" or (use.method in ("route", *VERBS) and use.decorated):
            view = use.decorated or arguments.get(2, "view_func")
            yield from self._endpoints(arguments.get(0, "rule"), view, arguments.get(1, "endpoint"), use)
        elif use.method == "register_blueprint":
            prefix, name = (tracer.optional_text(arguments.get(None, key)) for key in ("url_prefix", "name"))
            yield Mount(prefix, arguments.get(0, "blueprint"), arguments.site, name)
        elif use.decorated is None:
            self.unread(use)


class Resources(_FlaskRouter):
    """An `Api`, or one of its namespaces."""

    own_pages: Sequence[str] = ()

    def entries(self) -> Iterator[Endpoint | Mount]:
        yield from super().entries()
        yield from (Endpoint(["GET"], path, None, self.arguments.site) for path in self.own_pages)

    def call(self, method: str, arguments: Arguments) -> Value:
        if method == "init_app":
            parent = self.tracer.force(arguments.get(0, "app"))
            if isinstance(parent, Router):
                parent.uses.append(Use("register_blueprint", Arguments([self], {}, arguments.site)))
            return None
        if method == "namespace":
            namespace = _namespace(self.tracer, arguments)
            self.call("add_namespace", Arguments([namespace], {}, arguments.site))
            return namespace
        return super().call(method, arguments)

    def read(self, use: Use) -> Iterator[Endpoint | Mount]:
        arguments = use.arguments
        if use.method in ("add_namespace", "register_blueprint"):
            prefix = self.tracer.optional_text(arguments.get(1, "path", "url_prefix"))
            yield Mount(prefix, arguments.get(0, "ns"), arguments.site)
        elif use.method in ("route", "resource", "add_resource"):
            view, *paths = [use.decorated, *arguments.positional][use.method == "add_resource" :] or [None]
            for path in paths:
                for endpoint in self._endpoints(path, view, arguments.get(None, "endpoint"), use):
                    yield endpoint if endpoint.handler else endpoint._replace(methods=[ANY])


def _api(tracer: Tracer, arguments: Arguments) -> Resources:
    api = Resources(tracer, arguments)
    api.prefix = tracer.optional_text(arguments.get(None, "prefix")) or ""
    api.call("init_app", arguments)
    return api


def _documented_api(tracer: Tracer, arguments: Arguments) -> Resources:
    api = _api(tracer, arguments)
    api.own_pages = ["/"] if arguments.get(None, "add_specs") is False else ["/", "/swagger.json"]
    return api


def _namespace(tracer: Tracer, arguments: Arguments) -> Resources:
    namespace = Resources(tracer, arguments)
    path = tracer.optional_text(arguments.get(None, "path")) or f"/{tracer.text(arguments.get(0, 'name'))}"
    namespace.prefix = path.rstrip("/")
    return namespace


MODELS: dict[tuple[str, str], Model] = {
    ("flask", "Flask"): lambda tracer, arguments: Blueprint(tracer, arguments, is_app=True),
    ("flask", "Blueprint"): Blueprint,
    ("flask_smorest", "Blueprint"): Blueprint,
    **{(package, "Api"): _api for package in ("flask_restful", "flask_smorest")},
    **{(package, "Api"): _documented_api for package in ("flask_restx", "flask_restplus")},
    **{(package, "Namespace"): _namespace for package in ("flask_restx", "flask_restplus")},
}
