"""The applications that a Django project installs, and the labels that they give their models."""

from __future__ import annotations

from posixpath import basename, dirname
from typing import TYPE_CHECKING, NamedTuple

from codeken.languages.frameworks.sketch.terms import HOLE
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

USER_MODEL = v.External("django", "AUTH_USER_MODEL")
"""What `get_user_model()` gives."""


class ModelName(NamedTuple):
    app_label: str
    model_name: str


AUTH_USER = ModelName("auth", "user")


class App(NamedTuple):
    name: str
    label: str
    folder: str | None
    """None for one that a package supplies."""


class Apps:
    """Several modules may each set `INSTALLED_APPS`. An application counts if any of them lists it."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        homes = self._setting_homes("INSTALLED_APPS")
        entries = [(home, text) for home in homes for text in tracer.texts(home.names["INSTALLED_APPS"])]
        self.are_all_known = bool(entries) and not any(HOLE in text for _, text in entries)
        self.configs: list[v.Class] = []
        apps = [self._app(home.path, text) for home, text in entries if HOLE not in text]
        self.installed = list(dict.fromkeys(apps))

    def _setting_homes(self, name: str) -> list[v.Module]:
        return [module for module in self._tracer.modules.values() if name in module.names]

    def _app(self, importer: str, entry: str) -> App:
        tracer, name = self._tracer, entry
        module, _, last = entry.rpartition(".")
        if last[:1].isupper():
            name, config = module.removesuffix(".apps"), tracer.member(v.Imported(importer, module), last)
        else:
            config = self._default_config(tracer.force(v.Imported(importer, f"{entry}.apps")))
        label: Value = None
        if isinstance(config, v.Class):
            self.configs.append(config)
            name = own if isinstance(own := tracer.member(config, "name"), str) else name
            label = tracer.member(config, "label")
        path = tracer.sources.locate(importer, name)
        folder = None if path is None or name.startswith("django.") else dirname(path)
        return App(name, label if isinstance(label, str) else name.rpartition(".")[2], folder)

    def _default_config(self, module: Value) -> v.Class | None:
        members = module.names.values() if isinstance(module, v.Module) else ()
        configs = [one for one in members if isinstance(one, v.Class) and self._is_config(one)]
        chosen = [one for one in configs if self._tracer.member(one, "default") is True] or configs
        return chosen[0] if len(chosen) == 1 else None

    def _is_config(self, declared: v.Class) -> bool:
        return v.External("django", "AppConfig") in self._tracer.lineage(declared)

    @property
    def may_include_third_parties(self) -> bool:
        outside = [app for app in self.installed if app.folder is None]
        return not self.are_all_known or any(not app.name.startswith("django.") for app in outside)

    @property
    def user_model(self) -> ModelName:
        for home in self._setting_homes("AUTH_USER_MODEL"):
            label, _, name = self._tracer.text(home.names["AUTH_USER_MODEL"]).partition(".")
            if name:
                return ModelName(label, name.lower())
        return AUTH_USER

    def holding(self, path: str) -> App | None:
        around = [app for app in self.installed if app.folder and path.startswith(f"{app.folder}/")]
        return max(around, key=lambda app: len(app.folder or ""), default=None)

    def leaves_out(self, model: Value) -> bool:
        """Whether a model of the repository belongs to no installed application."""
        declared = self._tracer.force(model)
        if not self.are_all_known or not isinstance(declared, v.Class):
            return False
        return not self.holding(declared.place.path) and not self._own_label(declared)

    def name_of(self, model: Value) -> ModelName | None:
        declared = self._tracer.force(model)
        if isinstance(declared, v.Class):
            app = self.holding(declared.place.path)
            label = self._own_label(declared) or (app.label if app else _usual_label(declared.place.path))
            return ModelName(label, declared.term.name.lower()) if label else None
        if declared == USER_MODEL:
            return self.user_model
        app_name, has_models, _ = dotted_name(model).partition(".models.")
        if isinstance(declared, v.External) and has_models:
            return ModelName(app_name.rpartition(".")[2], declared.name.lower())
        return None

    def _own_label(self, model: v.Class) -> str:
        label = self._tracer.member(v.Member(model, "Meta"), "app_label")
        return label if isinstance(label, str) else ""


def _usual_label(path: str) -> str:
    """That of the folder which holds `models`."""
    above, has_package, _ = f"/{path}".rpartition("/models/")
    return basename(above if has_package else dirname(path))


def dotted_name(value: Value) -> str:
    """The whole name of what is imported, as it was written."""
    if isinstance(value, v.Member):
        return f"{dotted_name(value.owner)}.{value.key}"
    return value.specifier if isinstance(value, v.Imported) else ""
