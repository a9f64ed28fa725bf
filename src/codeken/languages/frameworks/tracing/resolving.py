"""Working out a deferred value, one step at a time. A shallow step stops short of anything costly."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from codeken.languages.frameworks.marks import extension_of
from codeken.languages.frameworks.records import Place, nearness
from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.sketch.terms import HOLE
from codeken.languages.frameworks.tracing import calls
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import ABSENT, UNKNOWN, Deferred, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

# No URL is longer, and a string that doubles itself must not fill the memory.
_LONGEST_TEXT = 2000
_CLASS_PER_FILE = ("java", "cs")


def step(tracer: Tracer, value: Deferred, deep: bool) -> Value:
    """Gives the value itself where a shallow step cannot go on."""
    if value.result is not ABSENT:
        return value.result
    if value.is_busy:
        return UNKNOWN if deep else value
    tracer.spend()
    value.is_busy = True
    try:
        value.result = _work_out(tracer, value, deep)
    finally:
        value.is_busy = False
    return value.result if value.result is not ABSENT else UNKNOWN if deep else value


def _work_out(tracer: Tracer, value: Deferred, deep: bool) -> Value:
    """`ABSENT` where it is too early to say."""
    match value:
        case v.Member():
            owner, key = tracer.resolve(value.owner, deep), tracer.resolve(value.key, deep)
            is_known = not isinstance(owner, Deferred) and not isinstance(key, Deferred)
            return _member(tracer, owner, key, deep) if is_known else ABSENT
        case v.Called():
            return calls.result_of(tracer, value) if deep else ABSENT
        case v.Imported():
            return _imported(tracer, value, deep)
        case v.Global():
            return _global(tracer, value, deep)
        case v.Joined():
            return _joined([tracer.resolve(part, deep) for part in value.parts])
        case v.Chosen():
            return _chosen(tracer, value.options, deep)
        case v.Declared():
            return _declared(tracer, value, deep)
    return UNKNOWN


def _load(tracer: Tracer, path: str, deep: bool) -> v.Module | None:
    is_cheap = path in tracer.modules or path in tracer.sources.marks or path.endswith("/")
    return tracer.module(path) if deep or is_cheap else None


def _imported(tracer: Tracer, value: v.Imported, deep: bool) -> Value:
    specifier = value.specifier.removeprefix("node:")
    is_python = extension_of(value.importer) == "py"
    package, name = (
        (specifier.partition(".")[0], specifier.rpartition(".")[2]) if is_python else [specifier] * 2
    )
    # A framework's own repository holds its source, and its examples mean it all the same.
    path = None if package in tracer.packages else tracer.sources.locate(value.importer, value.specifier)
    if path is None:
        return v.External(package, name) if not specifier.startswith(".") else UNKNOWN
    module = _load(tracer, path, deep)
    if module is None:
        return ABSENT
    exports = module.names[t.EXPORTS]
    return module if exports is module.exports else exports


def _global(tracer: Tracer, value: v.Global, deep: bool) -> Value:
    module, name = value.module, value.name
    if name in module.names and not module.is_loading:
        return module.names[name]
    extension = extension_of(module.path)
    if extension in _CLASS_PER_FILE and (files := tracer.sources.files_named(f"{name}.{extension}")):
        home = _load(tracer, max(files, key=lambda path: nearness(path, module.path)), deep)
        return ABSENT if home is None else home.names.get(name, ABSENT if home.is_loading else UNKNOWN)
    if extension in ("py", "java") and (starred := _from_stars(tracer, module, name, deep)) is not UNKNOWN:
        return starred
    return v.External(name, name)


def _from_stars(tracer: Tracer, module: v.Module, name: str, deep: bool) -> Value:
    sources = [module]
    for one in sources:
        for star in reversed(one.stars):
            source = tracer.resolve(star, deep)
            if isinstance(source, Deferred):
                return ABSENT
            if isinstance(source, v.External) and (source.package, name) in tracer.models:
                return v.External(source.package, name)
            if isinstance(source, v.Class) and name in source.scope.names:
                return source.scope.names[name]
            if isinstance(source, v.Module) and name in _public(source):
                return _public(source)[name]
            if isinstance(source, v.Module) and source not in sources:
                sources.append(source)
    return UNKNOWN


def _public(module: v.Module) -> dict[str, Value]:
    return module.names if module.path.endswith((".py", "/")) else module.exports


def _member(tracer: Tracer, owner: Value, key: Value, deep: bool) -> Value:
    if isinstance(owner, list) and isinstance(key, int):
        return next(iter(tracer.items(owner)[key:]), UNKNOWN)
    if not isinstance(key, str):
        return UNKNOWN
    if isinstance(owner, v.Module):
        return _module_member(tracer, owner, key, deep)
    if isinstance(owner, dict) and key in owner:
        return owner[key]
    if key == "default" or (key == "value" and isinstance(owner, str)):
        return owner
    if isinstance(owner, str | list | dict):
        return v.Method(owner, key)
    if isinstance(owner, v.External):
        if model := tracer.models.get((owner.package, v.OBJECT + key)):
            return model(tracer, v.Arguments([], {}, Place("", 0)))
        return v.External(owner.package, key if owner.name else "")
    if isinstance(owner, v.Modelled):
        return owner.member(key)
    if isinstance(owner, v.Instance):
        return owner.fields[key] if key in owner.fields else _inherited(tracer, owner.of, key, owner, deep)
    if isinstance(owner, v.Class):
        return _inherited(tracer, owner, key, owner, deep)
    if isinstance(owner, v.Parent):
        found = _inherited(tracer, owner.of, key, owner.receiver, True, skipped=1)
        return v.Method(owner, key) if found is UNKNOWN else found
    return v.Method(owner, key) if isinstance(owner, v.Function) else UNKNOWN


def _module_member(tracer: Tracer, module: v.Module, name: str, deep: bool) -> Value:
    found = _public(module).get(name, ABSENT)
    # In a package, `from . import views` names the package's own member.
    is_own = isinstance(found, v.Member) and found.key == name and tracer.resolve(found.owner, deep) is module
    if found is not ABSENT and not is_own:
        return found
    if path := tracer.sources.submodule(module.path, name):
        return _load(tracer, path, deep) or ABSENT
    if module.is_loading:
        return ABSENT
    return module if name == "default" else _from_stars(tracer, module, name, deep)


def _inherited(
    tracer: Tracer, of: v.Class, name: str, receiver: Value, deep: bool, skipped: int = 0
) -> Value:
    is_own = name in of.scope.names and not skipped
    if not is_own and not deep and of.bases:
        return ABSENT
    for base in [of] if is_own else tracer.lineage(of)[skipped:]:
        if isinstance(base, v.Class) and name in base.scope.names:
            found = base.scope.names[name]
            return replace(found, receiver=receiver) if isinstance(found, v.Function) else found
    return UNKNOWN


def _joined(parts: list[Value]) -> Value:
    if any(isinstance(part, Deferred) for part in parts):
        return ABSENT
    if any(isinstance(part, list) for part in parts) and not isinstance(parts[0], str):
        return [v.Unpacked(part) for part in parts]
    if not any(isinstance(part, str) for part in parts):
        return UNKNOWN
    texts = [part if isinstance(part, str) else HOLE for part in parts]
    for place in range(1, len(texts)):
        # An empty string for a whole segment is a variable's first state, not what it holds in use.
        if not texts[place] and texts[place - 1].endswith("/") and "".join(texts[place:])[:1] in "/?":
            texts[place] = HOLE
    text = "".join(texts)
    return text if len(text) <= _LONGEST_TEXT else UNKNOWN


def _chosen(tracer: Tracer, options: list[Value], deep: bool) -> Value:
    """The first option that is known. For `setting or "/api"`, that is the default."""
    fallback = UNKNOWN
    for option in options:
        value = tracer.resolve(option, deep)
        if isinstance(value, Deferred):
            return ABSENT
        if isinstance(value, v.External) or value == "":
            fallback = value if fallback != "" else fallback
        elif value is None or value is False:
            fallback = value if option is options[0] else fallback
        elif value is not UNKNOWN and not isinstance(value, v.Method):
            return option
    return fallback


def _declared(tracer: Tracer, value: v.Declared, deep: bool) -> Value:
    declared = tracer.resolve(value.type, deep)
    if isinstance(declared, v.Class):
        return calls.sample_of(tracer, declared) if deep or declared.sample else ABSENT
    if isinstance(declared, v.External) and (model := tracer.models.get(declared)):
        return model(tracer, v.Arguments([], {v.DECLARED: True}, value.site))
    return ABSENT if isinstance(declared, Deferred) else UNKNOWN
