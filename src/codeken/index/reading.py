"""From a file's bytes to its facts, within the limits. One that cannot be read is skipped, with a reason."""

from __future__ import annotations

import os
import re
import sys
from hashlib import sha1
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec

from codeken.core.config import Config
from codeken.core.facts import FileFacts, Interface
from codeken.core.platforms.files import AS_BYTES, ONLY_THE_FILE
from codeken.core.symbols import file_symbol
from codeken.core.text import decode
from codeken.index.stamps import stamp_of
from codeken.languages import plugins, registry
from codeken.languages.language import ParseLimits
from codeken.languages.plain import is_data, text_facts

BINARY = "binary"
MINIFIED = "minified"
# A walk takes a few frames for each level of syntax, and linking takes some for each step of a chain.
_FRAMES_PER_LEVEL = 12
_MINIFIED_LINE = 1000
_MINIFIED_NAME = re.compile(r"[.-]min\.(?:[cm]?js|css)$")
_SHELL_SCRIPT = re.compile(r"#![ \w/]{0,40}[ /](?:ba|da|z|k)?sh\b")
# Other languages find their modules through some of these files, so turning one off drops only its symbols.
_WITH_MANIFESTS = ("json", "toml", "gomod")


class Rules(msgspec.Struct, frozen=True):
    """The settings that decide what a file's facts are."""

    file_bytes: int
    parse_seconds: float
    nesting: int
    extensions: dict[str, str]
    disabled: tuple[str, ...] = ()

    @classmethod
    def of(cls, config: Config) -> Rules:
        limits = config.limits
        extensions, disabled = dict(sorted(config.extensions.items())), sorted(config.disabled_languages)
        return cls(limits.file_bytes, limits.parse_seconds, limits.nesting, extensions, tuple(disabled))

    @property
    def too_large(self) -> str:
        return f"larger than {self.file_bytes:,} bytes"


class Content(msgspec.Struct, array_like=True):
    language: str
    skipped: str
    facts: FileFacts


class Loaded(NamedTuple):
    data: bytes
    skipped: str


def make_room_for_recursion(rules: Rules) -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), min(_FRAMES_PER_LEVEL * (rules.nesting + 500), 2**30)))


def blob_id(data: bytes) -> str:
    return sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def load(root: Path, path: str, rules: Rules) -> Loaded:
    return load_stamped(root, path, rules)[0]


def load_text(root: Path, path: str, rules: Rules) -> str:
    """Empty for a file that is binary, too large or unreadable."""
    return decode(load(root, path, rules).data) or ""


def load_stamped(root: Path, path: str, rules: Rules) -> tuple[Loaded, str]:
    """Never follows a link or waits on a pipe, whatever the path has become since it was listed.

    The stamp is that of the file that was opened, or "" if none was.
    """
    flags = os.O_RDONLY | ONLY_THE_FILE | AS_BYTES
    try:
        with open(os.open(os.path.join(root, path), flags), "rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            if status.st_size > rules.file_bytes:
                return Loaded(b"", rules.too_large), stamp_of(status)
            return Loaded(file.readall() or b"", ""), stamp_of(status)
    except OSError:
        return Loaded(b"", "unreadable"), ""


def skipped(path: str, reason: str, checksum: int = 0) -> Content:
    symbol = file_symbol(path, 0)
    symbol.body = checksum
    return Content(registry.TEXT, reason, FileFacts([symbol], Interface.empty(), [], [b""]))


def read(path: str, data: bytes, rules: Rules) -> Content:
    text = decode(data)
    if text is None:
        return skipped(path, BINARY, crc32(data))
    lines = text.count("\n") + (not text.endswith("\n"))
    if _MINIFIED_NAME.search(path) or (len(text) > _MINIFIED_LINE * max(lines, 10) and _is_dense(text)):
        return skipped(path, MINIFIED, crc32(data))
    language = registry.language_name(path, rules.extensions)
    if "." not in path.rpartition("/")[2] and language == registry.TEXT and _SHELL_SCRIPT.match(text):
        language = "shell"
    is_off = language in rules.disabled
    if language == registry.TEXT or (is_off and language not in _WITH_MANIFESTS) or is_data(path):
        return Content(registry.TEXT, "", text_facts(path, text))
    if registry.problem(language):
        return Content(registry.TEXT, "", text_facts(path, text))
    try:
        facts = _extract(language, path, text, ParseLimits(rules.parse_seconds, rules.nesting))
    except plugins.PluginError as error:
        return skipped(path, f"the {language} plug-in failed ({error})", crc32(data))
    except TimeoutError:
        return skipped(path, f"took over {rules.parse_seconds:g} s to parse", crc32(data))
    except RecursionError:
        return skipped(path, "nested too deeply", crc32(data))
    except Exception as error:
        if os.environ.get("KEN_DEBUG"):
            raise
        return skipped(path, f"internal error ({type(error).__name__})", crc32(data))
    if is_off:
        interface, facts = facts.interface, text_facts(path, text)
        if interface.manifest is None:
            return Content(registry.TEXT, "", facts)
        facts.interface = interface
    return Content(language, "", facts)


def _extract(name: str, path: str, text: str, limits: ParseLimits) -> FileFacts:
    language = registry.load(name)
    if registry.is_plugin(name):
        return plugins.extract(language, path, text, limits)
    return language.extract(path, text, limits)


def _is_dense(text: str) -> bool:
    """A minifier leaves little but long lines. Code with one long string in it has many short ones too."""
    return sum(line.startswith((" ", "\t")) for line in text.split("\n", 200)) < 10
