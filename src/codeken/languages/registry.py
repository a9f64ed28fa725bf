"""Which language a file is in. A language's module, and its grammar, load only when a file needs them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from codeken.core.installed import language_plugins

if TYPE_CHECKING:
    from codeken.languages.language import Language

TEXT = "text"
DEEP = "deep"
OUTLINE = "outline"


class Entry(NamedTuple):
    home: str
    """The module and attribute of its `Language`."""
    family: str
    """Languages of one family can call each other."""
    extensions: tuple[str, ...]
    names: tuple[str, ...] = ()
    """Whole file names, for files that their extension says nothing about."""
    depth: str = DEEP


def _outlined(name: str, extensions: str, names: str = "") -> Entry:
    home = f"codeken.languages.{name}:{name.upper()}"
    return Entry(home, name, tuple(extensions.split()), tuple(names.split()), OUTLINE)


_SCRIPT = "codeken.languages.typescript"
LANGUAGES = {
    "python": Entry("codeken.languages.python:PYTHON", "python", (".py", ".pyi", ".pyw")),
    "typescript": Entry(f"{_SCRIPT}:TYPESCRIPT", "script", (".ts", ".mts", ".cts")),
    "tsx": Entry(f"{_SCRIPT}:TSX", "script", (".tsx",)),
    "javascript": Entry(f"{_SCRIPT}:JAVASCRIPT", "script", (".js", ".jsx", ".mjs", ".cjs")),
    "vue": Entry("codeken.languages.components:VUE", "script", (".vue",)),
    "svelte": Entry("codeken.languages.components:SVELTE", "script", (".svelte",)),
    "go": Entry("codeken.languages.go:GO", "go", (".go",)),
    "gomod": Entry("codeken.languages.go:GO_MOD", "gomod", (), ("go.mod",), OUTLINE),
    "rust": Entry("codeken.languages.rust:RUST", "rust", (".rs",)),
    "java": Entry("codeken.languages.java:JAVA", "java", (".java",)),
    "csharp": Entry("codeken.languages.csharp:CSHARP", "csharp", (".cs",)),
    "cpp": Entry(
        "codeken.languages.cpp:CPP", "c", (".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inl", ".ipp")
    ),
    "c": Entry("codeken.languages.cpp:C", "c", (".c", ".h")),
    "php": Entry("codeken.languages.php:PHP", "php", (".php", ".phtml")),
    "ruby": Entry(
        "codeken.languages.ruby:RUBY", "ruby", (".rb", ".rake", ".gemspec", ".ru"), ("Gemfile", "Rakefile")
    ),
    "kotlin": _outlined("kotlin", ".kt .kts"),
    "swift": _outlined("swift", ".swift"),
    "lua": _outlined("lua", ".lua"),
    "racket": _outlined("racket", ".rkt"),
    "vb": _outlined("vb", ".vb .vbs .bas"),
    "shell": _outlined("shell", ".sh .bash .zsh .ksh", ".bashrc .bash_profile .zshrc .profile"),
    "sql": _outlined("sql", ".sql .ddl .psql .pgsql .mysql .tsql .pks .pkb"),
    "terraform": _outlined("terraform", ".tf .tfvars .tofu .hcl"),
    "graphql": _outlined("graphql", ".graphql .graphqls .gql"),
    "html": _outlined("html", ".html .htm .xhtml .jinja .jinja2 .njk"),
    "css": _outlined("css", ".css .scss .less"),
    "markdown": _outlined("markdown", ".md .markdown"),
    "mdx": Entry("codeken.languages.markdown:MDX", "markdown", (".mdx",), depth=OUTLINE),
    "json": _outlined("json", ".json .jsonc"),
    "yaml": _outlined("yaml", ".yaml .yml"),
    "toml": _outlined("toml", ".toml", "Pipfile"),
}


NOT_CODE = frozenset({TEXT, "json", "yaml", "toml", "gomod", "markdown", "mdx", "html", "css"})
"""Data, prose and looks, which rank below code."""


@cache
def _plugins() -> dict[str, Entry | str]:
    """Each plug-in's entry, or else why it has none."""
    return {name: _plugin_entry(name) for name in sorted(language_plugins())}


def _plugin_entry(name: str) -> Entry | str:
    from codeken.languages import plugins

    if name in LANGUAGES or name == TEXT:
        return "a built-in language has this name"
    try:
        entry: Entry = plugins.imported(language_plugins()[name].target, Entry)
    except plugins.PluginError as error:
        return str(error)
    for listed in (entry.extensions, entry.names):
        if not isinstance(listed, tuple | list) or not all(isinstance(item, str) for item in listed):
            return "its extensions and names must be tuples of strings"
    return entry


@cache
def entries() -> dict[str, Entry]:
    """The built-in languages, and then those of plug-ins."""
    return LANGUAGES | {name: entry for name, entry in _plugins().items() if isinstance(entry, Entry)}


@cache
def _claims() -> tuple[dict[str, str], dict[str, str]]:
    """The language of each file name and of each extension. A plug-in wins over a built-in language."""
    return (
        {file_name: name for name, entry in entries().items() for file_name in entry.names},
        {suffix.lower(): name for name, entry in entries().items() for suffix in entry.extensions},
    )


def language_name(path: str, mapped: Mapping[str, str]) -> str:
    """`mapped` is the user's own table of extensions."""
    by_name, by_extension = _claims()
    file_name = path.rpartition("/")[2]
    if mapped:
        # The longest ending decides, so `.blade.php` can differ from `.php`.
        endings = [ending for ending in mapped if f".{file_name.lower()}".endswith(ending)]
        if endings:
            name = mapped[max(endings, key=len)]
            return name if name in entries() else TEXT
    _, dot, suffix = file_name.rpartition(".")
    return by_name.get(file_name) or by_extension.get((dot + suffix).lower(), TEXT)


def relatives(name: str) -> list[str]:
    """The languages whose code can call code in this one."""
    family = entries()[name].family if name in entries() else None
    return [other for other, entry in entries().items() if entry.family == family]


def is_plugin(name: str) -> bool:
    return name not in LANGUAGES


@cache
def load(name: str) -> Language:
    if is_plugin(name):
        from codeken.languages import plugins

        return plugins.load(entries()[name].home)
    module, _, attribute = LANGUAGES[name].home.partition(":")
    language: Language = getattr(import_module(module), attribute)
    return language


@cache
def problem(name: str) -> str:
    """Why a language cannot be read, with the remedy; empty when it can. This loads its grammar."""
    from codeken.languages import plugins
    from codeken.languages.language import ParseLimits

    entry = entries()[name]
    path = next(iter(entry.names), "empty" + "".join(entry.extensions[:1]))
    try:
        plugins.extract(load(name), path, "", ParseLimits(seconds=60))
    except Exception as error:
        cause = error.__cause__ or error
        missing = (cause.name or "") if isinstance(cause, ModuleNotFoundError) else ""
        if missing.startswith("tree_sitter") and not is_plugin(name):
            package = missing.partition(".")[0].replace("_", "-")
            return f"its grammar is not installed; run `pip install {package}`"
        if is_plugin(name):
            return _plugin_problem(name, str(error))
        return f"it failed to load ({error}); reinstall codeken"
    return ""


def refused_plugins() -> dict[str, str]:
    """The problem of each plug-in that could not even say which files it reads."""
    return {name: _plugin_problem(name, why) for name, why in _plugins().items() if isinstance(why, str)}


def _plugin_problem(name: str, reason: str) -> str:
    return f"its plug-in failed ({reason}); upgrade or uninstall {language_plugins()[name].package}"
