"""Which files a test runner takes, as against the fixtures, helpers and data that lie among them."""

from __future__ import annotations

import re
from functools import cached_property

from codeken.core.config import Config
from codeken.core.patterns import compiled
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.core.testfiles import is_inline_test, is_named_as_a_test, is_test
from codeken.index.views import View
from codeken.languages.registry import NOT_CODE

_SUPPORT = re.compile(
    r"""(?ix)
      (?:^|/) _* (?:fixtures?|support|helpers?|mocks?|testdata|snapshots?|stubs?|common|resources) _* /
    | (?:^|/) (?:conftest|__init__|mod|setup\w*|(?:\w+[_.-])?(?:helpers?|utils?)) \.\w+ $
    | \.d\.ts $
    """
)
# Their runners take every file of a folder. The others go by a file's name.
_RUN_BY_FOLDER = frozenset({"javascript", "typescript", "tsx", "rust", "c", "cpp", "shell", "lua"})
# Theirs go by an annotation, so a class may have any name.
_MARKED_TEST = re.compile(r"@\w*Test\b|\[(?:Test|Fact|Theory)\w*[]\(,]")
_RUN_BY_MARK = frozenset({"java", "kotlin", "csharp", "swift"})


class Suite:
    def __init__(self, view: View, config: Config) -> None:
        self._view, self._config = view, config

    @cached_property
    def test_code(self) -> frozenset[str]:
        """Every program file that counts as a test, helpers included."""
        return frozenset(
            path
            for path, language in self._view.languages.items()
            if language not in NOT_CODE and is_test(path, self._config)
        )

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(filter(self._is_run, self.test_code))

    def runs(self, symbol: Symbol) -> bool:
        return symbol.path in self.files or is_inline_test(symbol.name)

    def holds(self, symbol: Symbol) -> bool:
        return symbol.path in self.test_code or is_inline_test(symbol.name)

    def _is_run(self, path: str) -> bool:
        if is_named_as_a_test(path):
            return True
        if _SUPPORT.search(path):
            return False
        language = self._view.languages[path]
        if language in _RUN_BY_MARK:
            return bool(_MARKED_TEST.search(self._view.text(path) or ""))
        if language in _RUN_BY_FOLDER:
            return not self._is_imported(path)
        is_configured = bool(self._config.tests) and compiled(self._config.tests).matches(path)
        return is_configured and any(map(_is_test_function, self._view.symbols_in(path)))

    def _is_imported(self, path: str) -> bool:
        if self._view.languages[path] == "rust":
            return False  # A module of tests is declared by its parent.
        file = [symbol.id for symbol in self._view.symbols_in(path)[:1] if symbol.kind == FILE_KIND]
        return any(edge.path != path for edge in self._view.edges_to(file))


def _is_test_function(symbol: Symbol) -> bool:
    return symbol.kind in CALLABLE_KINDS and symbol.short_name.lower().startswith(("test", "check", "should"))
