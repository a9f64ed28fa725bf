"""A parameter of an operation: read from its signature, checked, and described as JSON Schema."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

import msgspec

from codeken.core.errors import KenError

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_TYPE_WORDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}

# The largest integer that SQLite takes, with room for arithmetic.
_LARGEST_NUMBER = 2**62


class Param(NamedTuple):
    """What a parameter's type does not say. It goes in `Annotated`."""

    help: str
    minimum: float | None = None
    maximum: float | None = None
    short: str = ""
    """A one-letter flag, such as `-i`."""
    flag: str = ""
    """The flag that other commands have for this, where the name gives another. Both of them work."""
    superseded_by: str = ""
    """What to write instead. It still works, and help leaves it out."""
    metavar: str = ""
    """What the value is called in `--help`."""
    is_path: bool = False
    """A path, or a ref that may start with one. It arrives relative to the root, however it was typed."""
    is_prose: bool = False
    """Free text within `limits.task_bytes`. The command line joins its words, and `-` reads stdin."""
    setting: str = ""
    """The config key that a value overrides."""
    spends: bool = False
    """It makes the operation ask a model, so MCP offers the operation without it."""
    is_personal: bool = False
    """It erases something, or shows other projects, so MCP offers the operation without it too."""
    widens: bool = False
    """It concerns the other repositories of the workspace, even without a flag that names them."""
    needs_sources: bool = False
    """It concerns remote sources, so MCP lists it only for a repository that has some."""
    usual: tuple[str, ...] = ()
    """What Tab offers, where other values are taken too."""

    @property
    def is_withheld(self) -> bool:
        return self.spends or self.is_personal


class Parameter(NamedTuple):
    name: str
    declared: Param
    kind: type
    """The type of the value, or of each value of a list."""
    choices: tuple[Any, ...]
    many: bool
    positional: bool
    required: bool
    default: Any

    @property
    def label(self) -> str:
        """How the command line spells it."""
        if self.positional:
            return self.declared.metavar or self.name.upper()
        return self.declared.flag or self.flag_of_name

    @property
    def flags(self) -> list[str]:
        """Every spelling that the command line takes."""
        return list(dict.fromkeys(filter(None, [self.label, self.declared.short, self.flag_of_name])))

    @property
    def flag_of_name(self) -> str:
        """A name such as `as_` ends so only to differ from a keyword."""
        return ("--no-" if self.default is True else "--") + self.name.rstrip("_").replace("_", "-")

    def checked(self, value: object, label: str) -> Any:
        """The value in its declared type. Text such as "5" passes for a number, one item for a list.

        A refusal calls the parameter `label`, which is how the user's surface spells it.
        """
        if not self.many:
            return self._checked_item(value, label)
        items = value if isinstance(value, list | tuple) else [value]
        if self.required and not items:
            raise KenError(f"{label} is empty; give at least one")
        return [self._checked_item(item, label) for item in items]

    @property
    def json_type(self) -> str:
        return _JSON_TYPES[self.kind]

    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {"type": self.json_type}
        if self.choices:
            schema["enum"] = list(self.choices)
        if self.declared.minimum is not None:
            schema["minimum"] = self.declared.minimum
        if self.declared.maximum is not None:
            schema["maximum"] = self.declared.maximum
        if self.many:
            schema = {"type": "array", "items": schema}
        if self.has_telling_default:
            schema["default"] = self.default
        return schema | {"description": self.declared.help}

    @property
    def has_telling_default(self) -> bool:
        return self.default is not False and self.default not in (None, "", (), [])

    def _checked_item(self, value: object, label: str) -> Any:
        if self.kind is str and hasattr(value, "__fspath__"):
            value = str(value)
        if isinstance(value, str):
            # A shell can pass bytes that are not UTF-8, and JSON can pass NULs. SQLite and git take neither.
            value = value.encode("utf-8", "replace").decode().replace("\0", " ")
            # Pull requests and issues are printed as `#12`.
            value = value.removeprefix("#") if self.kind is int else value
        try:
            item: Any = msgspec.convert(value, self.kind, strict=False)
        except msgspec.ValidationError:
            raise self._refusal(value, label) from None
        if self.choices and item not in self.choices:
            raise self._refusal(value, label)
        if self.kind in (int, float):
            low = -_LARGEST_NUMBER if self.declared.minimum is None else self.declared.minimum
            high = _LARGEST_NUMBER if self.declared.maximum is None else self.declared.maximum
            if self.kind is int and self.declared.maximum is None:
                item = min(item, high)
            if not low <= item <= high:
                raise self._refusal(value, label)
        return item

    def _refusal(self, value: object, label: str) -> KenError:
        low, high = self.declared.minimum, self.declared.maximum
        expected = _TYPE_WORDS[self.kind]
        if self.choices:
            expected = "one of " + ", ".join(map(str, self.choices))
        elif low is not None:
            expected += f" of at least {low}" if high is None else f" from {low} to {high}"
        elif high is not None:
            expected += f" of at most {high}"
        return KenError(f'{label} cannot be "{value!s:.60}"; give {expected}')


def parameters_of(function: Callable[..., object]) -> list[Parameter]:
    """The parameters of an operation's function, after the session."""
    annotations = get_type_hints(function, include_extras=True)
    _, *declared = inspect.signature(function).parameters.values()
    return [
        parameter(
            item.name,
            annotations[item.name],
            default=item.default,
            positional=item.kind is not item.KEYWORD_ONLY,
        )
        for item in declared
    ]


def parameter(name: str, annotation: Any, *, default: object = None, positional: bool = False) -> Parameter:
    declared: Param | None = None
    many = False
    while (origin := get_origin(annotation)) not in (None, Literal):
        if hasattr(annotation, "__metadata__"):
            declared = declared or annotation.__metadata__[-1]
        elif origin not in (Union, UnionType):
            many = True
        annotation = next(inner for inner in get_args(annotation) if inner is not NoneType)
    choices = get_args(annotation)
    kind = type(choices[0]) if choices else annotation
    if declared is None or kind not in _JSON_TYPES:
        raise TypeError(f"annotate {name} as Annotated[T, Param(...)], with T a plain type or a list of one")
    required = default is inspect.Parameter.empty
    return Parameter(name, declared, kind, choices, many, positional, required, None if required else default)
