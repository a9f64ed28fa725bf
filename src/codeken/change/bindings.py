"""The names that a file's imports bind, in both views."""

from __future__ import annotations

import re

from codeken.change.difference import Difference
from codeken.core.facts import ClassDef, Form, ForwardDef
from codeken.index.views import View

_NAME_IN_A_KEY = re.compile(r"([\w$-]++)%?(?:~\d++)?$")


def dropped_names(difference: Difference, path: str) -> set[str]:
    """Those that imports and module declarations no longer bind anywhere in a file."""
    if path not in difference.touched or not (
        difference.before.is_code(path) and difference.after.is_code(path)
    ):
        return set()
    return _bound_names(difference.before, path) - _bound_names(difference.after, path)


def has_new_imports(difference: Difference, path: str) -> bool:
    before, after = difference.before, difference.after
    has_new_stars = len(after.interface(path).stars) > len(before.interface(path).stars)
    return has_new_stars or bool(_bound_names(after, path) - _bound_names(before, path))


def _bound_names(view: View, path: str) -> set[str]:
    keys = [
        key
        for key, definition in view.interface(path).definitions.items()
        if type(definition) is ForwardDef or (type(definition) is ClassDef and definition.form == Form.OBJECT)
    ]
    return {found[1] for found in map(_NAME_IN_A_KEY.search, keys) if found}
