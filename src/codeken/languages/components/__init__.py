"""Vue and Svelte: a file is a component, whose scripts and template are read as one script."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from posixpath import basename, join

from codeken.core.catalog import folders_up
from codeken.core.expressions import Call, Imported, Member
from codeken.core.facts import FileFacts, Interface, Reference, Role
from codeken.languages.language import Layout, Location, Package, ParseLimits, SharedScope
from codeken.languages.typescript import Script

AUTO_IMPORTS = "\0components"
"""The specifier of the components that Nuxt lets a template use without an import."""
_NUXT_CONFIGS = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs")
_AUTO_IMPORTERS = ("unplugin-auto-import", "unplugin-vue-components", "sveltekit-autoimport", "vuepress")
_COMPILER_MACROS = frozenset(
    {
        "defineEmits",
        "defineExpose",
        "defineModel",
        "defineOptions",
        "defineProps",
        "defineSlots",
        "withDefaults",
    }
)
_BUILT_IN_TAGS = (
    "KeepAlive",
    "RouterLink",
    "RouterView",
    "Suspense",
    "Teleport",
    "Transition",
    "TransitionGroup",
)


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

    def is_host_global(self, name: str) -> bool | None:
        return name in _COMPILER_MACROS or super().is_host_global(name)

    def imports_by_itself(self, paths: Iterable[str], read: Callable[[str], Interface]) -> bool:
        paths = list(paths)
        has_nuxt = self._is_vue and any(basename(path) in _NUXT_CONFIGS for path in paths)
        return has_nuxt or any(self.is_dependency(package, paths, read) for package in _AUTO_IMPORTERS)

    def asks_the_application(self, interface: Interface, reference: Reference) -> bool:
        nodes = interface.nodes
        call = nodes[reference.expr]
        tag = nodes[call.callee] if type(call) is Call else None
        is_a_tag = type(tag) is Member and nodes[tag.owner] == Imported(AUTO_IMPORTS)
        return is_a_tag and reference.name not in _BUILT_IN_TAGS

    def may_register(self, reference: Reference) -> bool:
        return reference.name == "component" and reference.role == Role.CALL


VUE = Components(is_vue=True)
SVELTE = Components(is_vue=False)
