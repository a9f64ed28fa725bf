"""The one rule that says which files are tests."""

from __future__ import annotations

import re

from codeken.core.config import Config
from codeken.core.patterns import compiled

_CONVENTIONS = re.compile(
    r"""
    (?:^|/)(?:
        # Folders. `spec/` and `testing/` are absent: they often hold specifications and shipped helpers.
        (?: [Tt]ests? | __tests?__ | __mocks__ | e2e | cypress | testdata | androidTest
          | (?:unit|integration|functional)[_-]?[Tt]ests? | [^/]+\.(?:Unit|Integration)?Tests?
        )/
      | spec/.*\.rb$
      | (?: conftest\.py | tests\.py | test_[^/]+\.(?:py|rb|c|cc|cpp|lua|sh) | test-[^/]+\.[cm]?[jt]s
          | spec_helper\.rb | tests\.rs | test\.[cm]?js
        )$
    )
    | (?: _(?:test|unittest)\.(?:py|go|rb|rs|c|cc|cpp|dart|exs|lua|sh|zig|[cm]?[jt]sx?)
        | _spec\.(?:rb|lua)
        | [.-](?:test|spec)\.[cm]?[jt]sx? | \.(?:cy|e2e|test-d)\.[cm]?[jt]sx?
        | [a-z0-9](?:Tests?|TestCase|IT)\.(?:java|kt|scala|groovy|cs|php|swift|m)
        | [a-z0-9](?:Spec|Suite)\.(?:scala|groovy)
    )$
    """,
    re.VERBOSE,
)
# A folder of migrations may also be the code that runs them, whose files have no numbers.
_BESIDE = re.compile(
    r"(?i)(?:^|/)(?:(?:examples?|demos?|bench(?:es|marks?)?|docs?|scripts|fuzz)/|migrations/(?:.*\d|env\.py))"
)


def is_test(path: str, config: Config) -> bool:
    """The `tests` setting decides where it names the path (`!` says no), and convention elsewhere."""
    verdict = compiled(config.tests).verdict(path) if config.tests else None
    return _CONVENTIONS.search(path) is not None if verdict is None else verdict


def is_named_as_a_test(path: str) -> bool:
    """Whether a test runner would pick a file by its name alone, whatever its folder."""
    name = path.rpartition("/")[2]
    return name not in ("conftest.py", "spec_helper.rb", "test_helper.rb") and bool(_CONVENTIONS.search(name))


def is_beside_the_product(path: str) -> bool:
    """Whether a file is an example, a benchmark, a script or a part of the documentation."""
    return _BESIDE.search(path) is not None


def is_inline_test(symbol_name: str) -> bool:
    """Whether a symbol lies in a module of tests inside a source file, as Rust has them."""
    return symbol_name.startswith(("tests.", "test."))
