"""Django's admin: the routes of a site, and those of each model that is registered with it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from codeken.languages.frameworks.django import REGEX, MadeOnMount, UrlConf
from codeken.languages.frameworks.django_apps import AUTH_USER, USER_MODEL, Apps, ModelName, dotted_name
from codeken.languages.frameworks.records import ANY, Place
from codeken.languages.frameworks.routers import Endpoint, Mount, Router
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import UNKNOWN, Arguments, Model, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

# Each row is a path, the route's name, and the method that serves it.
_SITE_ROUTES = (
    ("", "index", "index"),
    ("login/", "login", "login"),
    ("logout/", "logout", "logout"),
    ("password_change/", "password_change", "password_change"),
    ("password_change/done/", "password_change_done", "password_change_done"),
    ("autocomplete/", "autocomplete", "autocomplete_view"),
    ("jsi18n/", "jsi18n", "i18n_javascript"),
    ("r/<path:content_type_id>/<path:object_id>/", "view_on_site", ""),
)
_MODEL_ROUTES = (
    ("", "changelist", "changelist_view"),
    ("add/", "add", "add_view"),
    ("<path:object_id>/history/", "history", "history_view"),
    ("<path:object_id>/delete/", "delete", "delete_view"),
    ("<path:object_id>/change/", "change", "change_view"),
    ("<path:object_id>/", "", ""),
)
_USER_ADMIN = v.External("django", "UserAdmin")
_REGISTERED_BY_DJANGO: dict[str, dict[ModelName, Value]] = {
    "django.contrib.auth": {ModelName("auth", "group"): None, AUTH_USER: _USER_ADMIN},
    "django.contrib.sites": {ModelName("sites", "site"): None},
    "django.contrib.flatpages": {ModelName("flatpages", "flatpage"): None},
    "django.contrib.redirects": {ModelName("redirects", "redirect"): None},
}
_DEFAULT_SITE = ("django", "<admin site>")


class _Registration(NamedTuple):
    model: Value
    options: Value
    """Its `ModelAdmin` class."""
    site: Place
    is_undone: bool = False


class _Extensible(v.Modelled, ABC):
    """An object of the admin, whose `get_urls` a subclass may override."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.lineage: list[v.Class | v.External] = []
        self.fields: dict[str, Value] = {}

    @abstractmethod
    def standard_urls(self) -> list[Value]: ...

    def extend(self, subclass: v.Class) -> None:
        self.lineage = self.tracer.lineage(subclass)

    def member(self, name: str) -> Value:
        found = self.fields[name] if name in self.fields else self._defined(name, self.lineage)
        return super().member(name) if found is None else found

    def call(self, method: str, arguments: Arguments) -> Value:
        return self.standard_urls() if method == "get_urls" else UNKNOWN

    def call_inherited(self, above: v.Class, method: str, arguments: Arguments) -> Value:
        later = self.lineage[self.lineage.index(above) + 1 :] if above in self.lineage else []
        return v.Called(self._defined(method, later) or v.Method(self, method), arguments)

    def _defined(self, name: str, classes: list[v.Class | v.External]) -> Value:
        for base in classes:
            if isinstance(base, v.Class) and name in base.scope.names:
                found = base.scope.names[name]
                return replace(found, receiver=self) if isinstance(found, v.Function) else found
        return None

    def urls(self, site: Place) -> Value:
        return self.tracer.force(v.Called(self.member("get_urls"), Arguments([], {}, site)))

    def endpoint(self, path: str, name: str, view: str, site: Place) -> Endpoint:
        """Its handler is the overriding method, or else the class that sets its options."""
        own_class = next((base.place for base in self.lineage if isinstance(base, v.Class)), None)
        handler = self.tracer.handler(self._defined(view, self.lineage)) or own_class
        return Endpoint([ANY], path, handler, site, name, generated=True)

    @property
    def has_foreign_base(self) -> bool:
        outside = [base.package for base in self.lineage if isinstance(base, v.External)]
        return any(package not in ("django", "object", "typing") for package in outside)


class _ModelAdmin(_Extensible):
    def __init__(self, site: _Site, model: ModelName, registration: _Registration) -> None:
        super().__init__(site.tracer)
        self._model, self._site = model, registration.site
        self.fields = {"admin_site": site, "opts": model._asdict(), "model": {"_meta": model._asdict()}}
        options = self.tracer.force(registration.options)
        if isinstance(options, v.Class):
            self.extend(options)
        elif isinstance(options, v.External):
            self.lineage = [options]

    def standard_urls(self) -> list[Value]:
        stem = "_".join(self._model)
        rows = [(path, name and f"{stem}_{name}", view) for path, name, view in _MODEL_ROUTES]
        if _USER_ADMIN in self.lineage:
            rows.append(("<id>/password/", "auth_user_password_change", "user_change_password"))
        return [self.endpoint(*row, self._site) for row in rows]


class _Site(_Extensible, MadeOnMount):
    def __init__(self, tracer: Tracer, arguments: Arguments, is_default: bool = False) -> None:
        super().__init__(tracer)
        self._is_default, self._mount = is_default, arguments.site
        self.fields["name"] = arguments.get(0, "name") or "admin"
        self.registrations: list[_Registration] = []

    def member(self, name: str) -> Value:
        if name in ("register", "unregister"):  # An override is taken to pass the call on.
            return v.Method(self, name)
        return self if name == "urls" else super().member(name)

    def assign(self, name: str, value: Value) -> None:
        if name == "final_catch_all_view":
            self.fields[name] = value

    def call(self, method: str, arguments: Arguments) -> Value:
        if method not in ("register", "unregister"):
            return super().call(method, arguments)
        options, is_undone = arguments.get(1, "admin_class"), method == "unregister"
        for model in self.tracer.items(arguments.get(0, "model_or_iterable")):
            self.registrations.append(_Registration(model, options, arguments.site, is_undone))
        return None

    def mounted_at(self, site: Place) -> Router:
        self._mount = site
        for config in Apps(self.tracer).configs if self._is_default else ():
            if isinstance(name := self.tracer.member(config, "default_site"), str):
                module, _, last = name.rpartition(".")
                if isinstance(chosen := self.tracer.member(v.Imported(site.path, module), last), v.Class):
                    self.extend(chosen)
        return UrlConf(self.tracer, self.urls(site), site, self.fields["name"])

    def standard_urls(self) -> list[Value]:
        apps, mount = Apps(self.tracer), self._mount
        registry = _Registry(self.tracer, apps, mount, self._is_default).after(self.registrations)
        urls: list[Value] = [self.endpoint(*row, mount) for row in _SITE_ROUTES]
        is_partial = self.has_foreign_base or (self._is_default and apps.may_include_third_parties)
        for model, registration in registry.models.items():
            options, site = _ModelAdmin(self, model, registration), registration.site
            urls.append(Mount("/".join(model) + "/", UrlConf(self.tracer, options.urls(site), site), site))
            is_partial |= options.has_foreign_base
        if labels := "|".join(dict.fromkeys(model.app_label for model in registry.models)):
            pattern = f"{REGEX}^(?P<app_label>{labels})/${REGEX}"
            urls.append(self.endpoint(pattern, "app_list", "app_index", mount))
        if self.tracer.member(self, "final_catch_all_view") is not False:
            urls.append(self.endpoint(f"{REGEX}(?P<url>.*)${REGEX}", "", "catch_all_view", mount))
        if is_partial or registry.has_unknown_models:
            urls.append(Mount("", v.External("django", ""), mount))
        return urls


class _Registry:
    """A site's models, in the order in which Django loads the `admin` modules of its applications."""

    def __init__(self, tracer: Tracer, apps: Apps, mount: Place, is_default: bool) -> None:
        self._tracer, self._apps, self._mount = tracer, apps, mount
        names = [app.name for app in apps.installed if is_default]
        self._unloaded = [name for name in names if name in _REGISTERED_BY_DJANGO]
        self.models: dict[ModelName, _Registration] = {}
        self.has_unknown_models = False

    def after(self, registrations: list[_Registration]) -> _Registry:
        for app in [*self._apps.installed, None]:
            self._load(app.name if app else "")
            for registration in registrations:
                if self._apps.holding(registration.site.path) == app:
                    self._apply(registration)
        return self

    def _load(self, app_name: str) -> None:
        if app_name not in self._unloaded:
            return
        self._unloaded.remove(app_name)
        for model, options in _REGISTERED_BY_DJANGO[app_name].items():
            if model != AUTH_USER or self._apps.user_model == AUTH_USER:
                self.models.setdefault(model, _Registration(None, options, self._mount))

    def _apply(self, registration: _Registration) -> None:
        imported = list(map(dotted_name, self._tracer.module(registration.site.path).names.values()))
        for app_name in list(self._unloaded):
            if any(name.startswith(f"{app_name}.admin") for name in imported):
                self._load(app_name)
        model = self._apps.name_of(registration.model)
        if model is None:
            self.has_unknown_models |= not registration.is_undone
        elif registration.is_undone:
            self._load(f"django.contrib.{model.app_label}")
            self.models.pop(model, None)
        elif not self._apps.leaves_out(registration.model):
            self.models[model] = registration


class _Decorator(v.Modelled):
    """What `admin.register(...)` gives. Django's checks have a `register` too, which takes functions."""

    def __init__(self, tracer: Tracer, arguments: Arguments) -> None:
        self._tracer, self._given = tracer, arguments

    def call(self, method: str, arguments: Arguments) -> Value:
        tracer, given, options = self._tracer, self._given, arguments.get(0)
        if not method and isinstance(tracer.force(options), v.Class):
            site = tracer.force(given.get(None, "site") or _default_site(tracer, given))
            if isinstance(site, _Site):
                site.call("register", Arguments([given.positional, options], {}, given.site))
        return options


def _default_site(tracer: Tracer, arguments: Arguments) -> Value:
    if isinstance(replaced := tracer.peek(tracer.assigned.get(("django", "site"))), _Site):
        return replaced
    site = _Site(tracer, Arguments([], {}, arguments.site), is_default=True)
    return tracer.assigned.setdefault(_DEFAULT_SITE, site)


MODELS: dict[tuple[str, str], Model] = {
    ("django", v.OBJECT + "site"): _default_site,
    ("django", "AdminSite"): _Site,
    ("django", "register"): _Decorator,
    ("django", "get_user_model"): lambda tracer, arguments: USER_MODEL,
}
