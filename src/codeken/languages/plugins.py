"""Languages from other packages. Whatever one of them does wrong costs only its own files."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib import import_module
from typing import Any

import msgspec

from codeken.core.facts import FileFacts
from codeken.core.symbols import file_symbol_id
from codeken.languages.language import Language, ParseLimits

_LINKING_HOOKS = ("locate", "submodule", "enclosing_files", "ambient_files", "sees_ambient")


class PluginError(Exception):
    pass


def shielded(action: Callable[..., Any], *arguments: object) -> Any:
    """Run a plug-in's code. Standard output is not its to use: it carries answers and protocols."""
    try:
        with redirect_stdout(sys.stderr):
            return action(*arguments)
    except (TimeoutError, RecursionError):
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(" ".join(f"{type(error).__name__}: {error}".split())[:200].rstrip(": ")) from error


def imported(target: str, expected: type) -> Any:
    module, _, attribute = target.partition(":")
    value = shielded(lambda: getattr(import_module(module), attribute))
    if not isinstance(value, expected):
        raise PluginError(f"{target} is no {expected.__name__}")
    return value


def load(home: str) -> Language:
    """A hook of the linker that fails gives the default answer."""
    language: Language = imported(home, Language)
    for name in _LINKING_HOOKS:
        setattr(language, name, _with_default(getattr(language, name), getattr(Language, name), language))
    return language


def _with_default(hook: Callable[..., Any], default: Callable[..., Any], language: Language) -> Any:
    def guarded(*arguments: object) -> Any:
        try:
            return shielded(hook, *arguments)
        except PluginError:
            return default(language, *arguments)

    return guarded


def extract(language: Language, path: str, text: str, limits: ParseLimits) -> FileFacts:
    facts: FileFacts = shielded(lambda: _checked(path, language.extract(path, text, limits)))
    return facts


def _checked(path: str, given: object) -> FileFacts:
    facts = msgspec.msgpack.decode(msgspec.msgpack.encode(given), type=FileFacts)
    if not facts.symbols or facts.symbols[0].id != file_symbol_id(path):
        raise ValueError("the file's own symbol must come first")
    if len(facts.texts) != len(facts.symbols):
        raise ValueError("each symbol needs a text")
    if any(not 0 <= reference.expr < len(facts.interface.nodes) for reference in facts.references):
        raise ValueError("a reference names no expression")
    return facts
