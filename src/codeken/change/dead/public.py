"""Which files are for use from outside the repository, so that their public names need no user in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from posixpath import basename, dirname

from codeken.core.config import Config
from codeken.core.patterns import compiled
from codeken.core.testfiles import is_beside_the_product
from codeken.index.views import View
from codeken.languages import registry

_LIBRARY_MANIFESTS = {
    "python": (
        (
            "pyproject.toml",
            r"(?m)^\s*\[(?:build-system|tool\.poetry|tool\.flit)",
            r"Private ::|package(?:-mode)? *= *false",
        ),
        ("setup.py", r"setup\(", "Private ::"),
        ("setup.cfg", r"\[metadata\]", "Private ::"),
        ("py.typed", "", ""),
    ),
    "script": (
        ("package.json", r'"(?:main|module|exports|types|typings|files)"\s*:', r'"private"\s*:\s*true'),
    ),
    "rust": (("Cargo.toml", r"\[package\]", r"publish *= *false"),),
    "java": (
        ("pom.xml", r"<artifactId>", r"spring-boot-maven-plugin|<packaging>(?:war|ear)"),
        ("build.gradle", r"java-library|maven-publish", ""),
        ("build.gradle.kts", r"java-library|maven-publish", ""),
    ),
    "php": (("composer.json", r'"autoload"', r'"type"\s*:\s*"project"'),),
    "ruby": (("*.gemspec", r"Gem::", ""),),
    "csharp": (("*.csproj", r"<Project", r"(?i)<OutputType>(?:Win)?Exe|Sdk\.(?:Web|Worker|Blazor)"),),
}
"""For a family of languages: a manifest's name, a sign that it makes a library, and one that it does not."""
_HIDDEN_MODULE = re.compile(r"(?:^|/)(?:_(?!_)[^/]*(?:/|\.pyi?$)|internal/)")
_HEADER = re.compile(r"(?:^|/)include/")
# Frameworks and tools load these by their place or name, and pick what they want by convention.
_LOADED_BY_A_TOOL = re.compile(
    r"""(?x)
    (?:^|/) (?:
        # File routes, their special files, and the settings of tools.
        (?:pages|routes|api|functions|plugins|middlewares?|composables|layouts|\.[^/]+) / .* \.[cm]?[jt]sx?$
      | (?: page|layout|route|loading|error|not-found|template|default|middleware|instrumentation|sitemap
          | robots|manifest|root|entry\.\w+|\+[\w.@-]+|hooks\.\w+|gulpfile|gatsby-\w+|\w+-image
        ) \.[cm]?[jt]sx?$
        # Django, Alembic and Python's task runners.
      | (?:settings|conf|config|setup|wsgi|asgi|urls|apps|admin|noxfile|fabfile|tasks|\w+\.conf) \.py$
      | (?:settings|management/commands|templatetags|versions) /[^/]+\.py$
        # Rails, Laravel and ASP.NET.
      | (?:app/(?:controllers|helpers|jobs|mailers|channels|policies|serializers)|config|db) /.*\.rb$
      | (?:Controllers?|Providers|Middleware|Policies|Listeners|Commands|Models|Pages) /.*\.(?:php|cs)$
    )
    | \.(?:config|d) \.[cm]?[jt]sx?$ | rc\.[cm]?js$ | \.(?:vue|svelte|pyi|rake)$
    """
)
_COPIED = re.compile(r"(?:^|/)_?(?:vendor(?:ed)?|third[_-]?party)/")
_GENERATED = re.compile(r"(?i)@generated|do not edit|auto-?generated")


class Publicity:
    def __init__(self, view: View, config: Config) -> None:
        self._view, self._entry_points = view, compiled(config.check.entry_points)
        self.is_entry_file = cache(self._is_entry_file)
        """Whether a tool or a framework loads a file, or the settings say that something does."""
        self.is_not_ours = cache(self._is_copied_or_generated)
        self.is_library_file = cache(self._is_library_file)
        self.is_in_a_library = cache(self._is_in_a_library)
        self._is_published = cache(self._read_is_published)
        self._manifests = cache(self._manifests_by_folder)

    def _is_entry_file(self, path: str) -> bool:
        is_loaded = _LOADED_BY_A_TOOL.search(path) is not None
        return is_loaded or self._entry_points.matches(path) or is_beside_the_product(path)

    def _is_copied_or_generated(self, path: str) -> bool:
        return bool(_COPIED.search(path) or _GENERATED.search((self._view.text(path) or "")[:600]))

    def _is_library_file(self, path: str) -> bool:
        """Whether users of a package that the repository publishes can import it."""
        is_hidden = self._family(path) in ("python", "go") and _HIDDEN_MODULE.search(path)
        return not is_hidden and self.is_in_a_library(path)

    def _family(self, path: str) -> str:
        return registry.entries()[self._view.languages[path]].family

    def _is_in_a_library(self, path: str) -> bool:
        family = self._family(path)
        if family == "c":
            return bool(_HEADER.search(path)) or path.endswith((".h", ".hpp", ".hh"))
        if family == "go":
            return not re.search(r"(?m)^package main\b", self._view.text(path) or "")
        return self._is_published(family, dirname(path))

    def _read_is_published(self, family: str, folder: str) -> bool:
        """The nearest manifest decides."""
        verdicts = list(self._verdicts(family, folder))
        return any(verdicts) if verdicts or not folder else self._is_published(family, dirname(folder))

    def _verdicts(self, family: str, folder: str) -> Iterator[bool]:
        for name, sign, denial in _LIBRARY_MANIFESTS.get(family, ()):
            for path in self._manifests(name).get(folder, ()):
                text = self._view.text(path) or ""
                yield bool(re.search(sign, text)) and not (denial and re.search(denial, text))

    def _manifests_by_folder(self, name: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._view.languages:
            if path.endswith(name.lstrip("*")) and (name.startswith("*") or basename(path) == name):
                found.setdefault(dirname(path), []).append(path)
        return found
