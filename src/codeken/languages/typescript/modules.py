"""Which file an import means: relative paths, tsconfig aliases, and the packages of a workspace."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from posixpath import dirname, join, normpath, splitext
from typing import Any, NamedTuple

from codeken.languages.language import Layout, Location, ModuleFile, NoModule, Package
from codeken.languages.typescript.manifests import strings

# Source comes before declarations, so that a call lands on code.
_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue")
_COMPILED_FROM = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_DECLARED_IN = {".js": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_ENTRY_KEYS = ("source", "types", "typings", "module", "main")
_BUILD_FOLDERS = ("dist", "build", "lib", "out", "esm", "cjs", "es", "types", "dts")
# SvelteKit, Nuxt and Vue's tools define these outside any committed tsconfig.
_CONVENTIONAL_ALIASES = {"$lib": ("src/lib",), "~~": ("",), **dict.fromkeys("@~", ("src", "app", ""))}
_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
_NEVER_SOURCE = re.compile(r"(?:^|/)(dist|build)(?:/|$)")
# Frameworks generate `./$types` and `./+types/page` beside each route.
_GENERATED = re.compile(r"/[$+]types(?:[/.]|$)")
_NAMED_FOR_GLOBALS = ("global.ts", "globals.ts")
# Each file that uses a global depends on all of these, so the ones that lie deepest are left out.
_MAX_AMBIENT_FILES = 200
# Configs can extend each other in a circle.
_MAX_CONFIGS = 16


class _Aliases(NamedTuple):
    base_url: str | None = None
    paths: Mapping[str, Any] = {}
    paths_home: str = ""
    root_dirs: tuple[str, ...] = ()


def locate(layout: Layout, folder: str, specifier: str) -> Location:
    specifier = specifier.partition("?")[0]
    if specifier.partition("/")[0] in (".", ".."):
        return _relative(layout, folder, specifier)
    name, subpath = split_specifier(specifier)
    found = _first(layout, _aliased(layout, folder, specifier))
    if found is None and specifier.startswith("#"):
        found = _package_import(layout, folder, specifier)
    if found is None and not specifier.startswith(("node:", "#")):
        found = _workspace_module(layout, folder, name, subpath)
    found = found or _first(layout, _by_convention(layout, folder, specifier))
    return found or Package(name.removeprefix("node:"), subpath)


def _by_convention(layout: Layout, folder: str, specifier: str) -> Iterator[str]:
    alias, _, rest = specifier.partition("/")
    for package in _upwards(folder) if alias in _CONVENTIONAL_ALIASES else ():
        if layout.has_file(join(package, "package.json")):
            yield from (normpath(join(package, home, rest)) for home in _CONVENTIONAL_ALIASES[alias])
            return


def _relative(layout: Layout, folder: str, specifier: str) -> Location:
    stem = _inside(folder, specifier)
    if stem is None:
        return Package(specifier)
    only_folder = specifier.rpartition("/")[2] in ("", ".", "..")
    found = _folder(layout, stem) if only_folder else _path(layout, stem)
    found = found or _first(layout, _in_other_roots(layout, folder, stem))
    if found is not None:
        return found
    built = _NEVER_SOURCE.search(stem)
    if built and not layout.has_folder(stem[: built.end(1)]):
        package = stem[: built.start()]
        inner = stem[built.start(1) :] + ("/index" if built.end(1) == len(stem) else "")
        return _entry(layout, package, [inner]) or Package(specifier)
    if _GENERATED.search(specifier):
        return Package(specifier)
    bare, suffix = splitext(stem)
    return NoModule(bare if suffix in _COMPILED_FROM else stem)


def _in_other_roots(layout: Layout, folder: str, stem: str) -> Iterator[str]:
    for config in _configs(layout, folder):
        roots = _aliases(layout, config, []).root_dirs
        for root in roots:
            if not root or stem.startswith(f"{root}/"):
                yield from (join(other, stem.removeprefix(root).lstrip("/")) for other in roots)


def ambient_files(layout: Layout) -> list[str]:
    paths = layout.files_ending(".d.ts")
    paths += [path for name in _NAMED_FOR_GLOBALS for path in layout.files_named(name)]
    return sorted(paths, key=lambda path: path.count("/"))[:_MAX_AMBIENT_FILES]


def is_in_project_of(layout: Layout, folder: str, path: str) -> bool:
    """Whether a folder lies in the project of a file."""
    for above in _upwards(dirname(path)):
        if any(layout.has_file(join(above, name)) for name in (*_CONFIG_NAMES, "package.json")):
            break
    return not above or f"{folder}/".startswith(f"{above}/")


def split_specifier(specifier: str) -> tuple[str, str]:
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _inside(folder: str, relative: str) -> str | None:
    path = normpath(join(folder, relative))
    return None if path.partition("/")[0] in ("..", "") else "" if path == "." else path


def _first(layout: Layout, stems: Iterable[str | None]) -> ModuleFile | None:
    return next((found for stem in stems if stem is not None and (found := _path(layout, stem))), None)


def _path(layout: Layout, stem: str) -> ModuleFile | None:
    return _file(layout, stem) or _folder(layout, stem)


def _file(layout: Layout, stem: str) -> ModuleFile | None:
    bare, suffix = splitext(stem)
    candidates = [bare + source for source in _COMPILED_FROM.get(suffix, ())]
    candidates += [stem] if suffix else []
    candidates += [bare + _DECLARED_IN[suffix]] if suffix in _DECLARED_IN else []
    candidates += [stem + added for added in (*_SUFFIXES, "")]
    return next((ModuleFile(path) for path in candidates if layout.has_file(path)), None)


def _folder(layout: Layout, folder: str) -> ModuleFile | None:
    manifest = layout.manifest(join(folder, "package.json")) or {}
    entries = [entry for key in _ENTRY_KEYS for entry in strings(manifest.get(key))]
    return _entry(layout, folder, entries) or _file(layout, join(folder, "index"))


def _entry(layout: Layout, package: str, entries: Iterable[str]) -> ModuleFile | None:
    """The file behind a package's entry point, which often names what a build makes of a file in `src`."""
    paths = [path for entry in entries if (path := _inside(package, entry))]
    sources = [source for path in paths for source in _built_from(package, path)]
    code = [path for path in paths if ".d." not in path]
    for stem in (*sources, *code, *paths):
        if found := _file(layout, stem) or _file(layout, join(stem, "index")):
            return found
    return None


def _built_from(package: str, path: str) -> Iterator[str]:
    parts = path.removeprefix(package).strip("/").split("/")
    while len(parts) > 1 and parts[0] in _BUILD_FOLDERS:
        parts = parts[1:]
        stem = splitext("/".join(parts))[0].removesuffix(".d")
        yield join(package, stem if parts[0] == "src" else f"src/{stem}")


def _upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = dirname(folder)
    yield ""


def _aliased(layout: Layout, folder: str, specifier: str) -> Iterator[str | None]:
    for config in _configs(layout, folder):
        aliases = _aliases(layout, config, [])
        home = aliases.paths_home if aliases.base_url is None else aliases.base_url
        for target in _matching(aliases.paths, specifier):
            below_config = target.replace("${configDir}", ".")
            yield _inside(home if below_config == target else dirname(config), below_config)
        if aliases.base_url is not None:
            yield _inside(aliases.base_url, specifier)


def _configs(layout: Layout, folder: str) -> Iterator[str]:
    """The nearest config, and then the projects beside it that it lists, as `tsconfig.app.json` is."""
    for above in _upwards(folder):
        for path in (join(above, name) for name in _CONFIG_NAMES):
            if layout.has_file(path):
                yield path
                references = (layout.manifest(path) or {}).get("references", ())
                listed = [_inside(above, reference) for reference in references]
                yield from (other for other in listed if other and dirname(other) == above)
                return


def _aliases(layout: Layout, path: str, seen: list[str]) -> _Aliases:
    manifest = layout.manifest(path)
    if manifest is None or path in seen or len(seen) > _MAX_CONFIGS:
        return _Aliases()
    seen.append(path)
    folder, aliases = dirname(path), _Aliases()
    for extended in manifest.get("extends", ()):
        inherited = _aliases(layout, _extended_config(layout, folder, extended), seen)
        if inherited.base_url is not None:
            aliases = aliases._replace(base_url=inherited.base_url)
        if inherited.paths:
            aliases = aliases._replace(paths=inherited.paths, paths_home=inherited.paths_home)
        if inherited.root_dirs:
            aliases = aliases._replace(root_dirs=inherited.root_dirs)
    if roots := [_inside(folder, root) for root in strings(manifest.get("rootDirs"))]:
        aliases = aliases._replace(root_dirs=tuple(root for root in roots if root is not None))
    if isinstance(manifest.get("baseUrl"), str):
        aliases = aliases._replace(base_url=_inside(folder, manifest["baseUrl"]))
    if isinstance(manifest.get("paths"), dict):
        aliases = aliases._replace(paths=manifest["paths"], paths_home=folder)
    return aliases


def _extended_config(layout: Layout, folder: str, specifier: str) -> str:
    stem = _inside(folder, specifier)
    if not specifier.startswith("."):
        name, subpath = split_specifier(specifier)
        package = _workspace_package(layout, folder, name)
        stem = None if package is None else _inside(package, subpath)
    candidates = () if stem is None else (stem, f"{stem}.json", join(stem, "tsconfig.json"))
    return next(filter(layout.has_file, candidates), "")


def _matching(patterns: Mapping[str, Any], wanted: str) -> list[str]:
    """The targets of the key that fits best: the exact one, or the `*` pattern with the longest start."""
    if wanted in patterns:
        return list(strings(patterns[wanted]))
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        start, star, end = pattern.partition("*")
        if star and wanted.startswith(start) and wanted[len(start) :].endswith(end):
            middle = wanted[len(start) : len(wanted) - len(end)]
            return [target.replace("*", middle) for target in strings(patterns[pattern])]
    return []


def _package_import(layout: Layout, folder: str, specifier: str) -> ModuleFile | None:
    for above in _upwards(folder):
        manifest = layout.manifest(join(above, "package.json"))
        if manifest is not None:
            imports = manifest.get("imports")
            return _entry(layout, above, _matching(imports, specifier)) if isinstance(imports, dict) else None
    return None


def _workspace_package(layout: Layout, folder: str, name: str) -> str | None:
    """The folder of the package with this name that lies nearest to the importer."""
    paths = layout.files_named("package.json")
    homes = [dirname(path) for path in paths if (layout.manifest(path) or {}).get("name") == name]
    for above in _upwards(folder):
        for home in sorted(homes, key=len):
            below = f"/{home}/".removeprefix(f"/{above}")
            if f"/{home}/".startswith(f"/{above}/".replace("//", "/")) and not _is_sample(below):
                return home
    return None


def _is_sample(path: str) -> bool:
    """A package among tests is often a stand-in that shares its name with a real dependency."""
    return any(f"/{name}/" in path for name in ("node_modules", "fixtures", "__fixtures__", "test", "tests"))


def _workspace_module(layout: Layout, folder: str, name: str, subpath: str) -> ModuleFile | None:
    package = _workspace_package(layout, folder, name)
    if package is None:
        return None
    exports = (layout.manifest(join(package, "package.json")) or {}).get("exports")
    lists_exports = exports is not None
    if not isinstance(exports, dict) or not any(key.startswith(".") for key in exports):
        exports = {".": exports}
    entries = _matching(exports, f"./{subpath}" if subpath else ".")
    if lists_exports and not entries:  # A package that lists its exports hides its other files.
        return None
    exported = _entry(layout, package, entries)
    return exported or _first(layout, (_inside(package, subpath), _inside(package, join("src", subpath))))
