"""Vue and Svelte: a file is a component, whose scripts and template are read as one script."""

from __future__ import annotations

from posixpath import join

from codeken.core.facts import FileFacts
from codeken.languages.language import Layout, Location, Package, ParseLimits, SharedScope
from codeken.languages.outlining import folders_up
from codeken.languages.typescript import Script

AUTO_IMPORTS = "\0components"
"""The specifier of the components that Nuxt lets a template use without an import."""
_NUXT_CONFIGS = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs")


class Components(Script):
    """Its scripts may be JavaScript, so it makes none of the findings that need a compiler."""

    def __init__(self, is_vue: bool) -> None:
        super().__init__("javascript")
        self.checks_arguments = True
        self._is_vue = is_vue

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.components.extract import extract

        return extract(path, text, limits, self._is_vue)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        if specifier != AUTO_IMPORTS:
            return super().locate(layout, folder, specifier)
        configs = (join(above, name) for above in folders_up(folder) for name in _NUXT_CONFIGS)
        return SharedScope(AUTO_IMPORTS) if any(map(layout.has_file, configs)) else Package("")


VUE = Components(is_vue=True)
SVELTE = Components(is_vue=False)
