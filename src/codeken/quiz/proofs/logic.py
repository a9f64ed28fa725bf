"""The cases that some conditions can tell apart, and how the conditions come out in each.

Tests of one expression against literals share a variable, so `x is None` and `x > 3` are never both true.
"""

from __future__ import annotations

import operator
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from codeken.languages.control.conditions import Formula, Joined, Test, tests_in

MOST_VARIABLES = 4
_MOST_CASES = 200
_LONGEST_EXPRESSION = 70

_NOTHING = frozenset({"None", "null", "nil", "undefined", "NULL", "nullptr"})
_LOOSELY_EQUAL = ("null", "undefined")
_TRUTHS = {"True": True, "true": True, "False": False, "false": False}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_INTEGER = re.compile(r"-?(?:0|[1-9]\d{0,14})")
_TUPLE = re.compile(r"\([^()]*,[^()]*\)")
_STRING = re.compile(r"""(?:'[^'\\]*'|"[^"\\]*")""")
_SOUNDS_BOOLEAN = re.compile(
    r"(?i) in | instanceof |(?:^|[._#])(?:is|has|should|can|test|includes|any|all|\w*with)\w*(?:\(|$)"
)


class Value(NamedTuple):
    said: str
    """It completes "`x` ..."."""
    literal: str = ""
    number: int | None = None
    is_truthy: bool = True


class Case(NamedTuple):
    values: dict[str, Value]
    outcomes: tuple[bool, ...]
    """One for each formula."""

    def __str__(self) -> str:
        return "; ".join(f"`{name.partition(chr(0))[0]}` {value.said}" for name, value in self.values.items())


def variables_of(*formulas: Formula) -> list[str]:
    return list(
        dict.fromkeys(_variable(_oriented(test)) for formula in formulas for test in tests_in(formula))
    )


def cases_of(formulas: Sequence[Formula]) -> list[Case]:
    """Empty if there would be too many to reason about."""
    tests = defaultdict(list)
    for formula in formulas:
        for test in map(_oriented, tests_in(formula)):
            tests[_variable(test)].append(test)
    domains = {name: _values(own) for name, own in tests.items()}
    if (
        len(domains) > MOST_VARIABLES
        or not all(domains.values())
        or max(map(len, domains)) > _LONGEST_EXPRESSION
    ):
        return []
    cases: dict[str, Case] = {}
    for values in product(*domains.values()):
        given, asked = dict(zip(domains, values, strict=True)), set[str]()
        outcomes = tuple(_outcome(formula, given, asked) for formula in formulas)
        # `x.size` means nothing where a test of `x` keeps it from being looked at.
        shown = {name: value for name, value in given.items() if name in asked or not _leans_on(name, given)}
        if not _contradicts_itself(shown):
            case = Case(shown, outcomes)
            cases.setdefault(str(case), case)
    return list(cases.values()) if len(cases) <= _MOST_CASES else []


def narrowed(before: Formula, after: Formula) -> tuple[Formula, Formula, str] | None:
    """Two long chains without most of what they share, and their joint. What is left out must not decide."""
    if isinstance(after, Test) or after.joint == "not":
        return None
    old, new = _chain(before, after.joint), _chain(after, after.joint)
    shared = [part for part in new if part in old]
    names = set(variables_of(*(part for part in (*old, *new) if part not in shared)))
    apart = [part for part in shared if names.isdisjoint(variables_of(part))]
    # One stays, so that there are cases in which the change makes no difference.
    left_out = sorted(apart, key=lambda part: len("".join(variables_of(part))))[1:]
    was, now = (
        Joined(after.joint, tuple(one for one in parts if one not in left_out)) for parts in (old, new)
    )
    if not left_out or not set(variables_of(*left_out)).isdisjoint(variables_of(was, now)):
        return None
    return was, now, after.joint


def _chain(formula: Formula, joint: str) -> list[Formula]:
    if isinstance(formula, Test) or formula.joint != joint:
        return [formula]
    return [link for part in formula.parts for link in _chain(part, joint)]


def _is_literal(text: str) -> bool:
    return text in _NOTHING or text in _TRUTHS or bool(_INTEGER.fullmatch(text) or _STRING.fullmatch(text))


def _oriented(test: Test) -> Test:
    if test.operator and _is_literal(test.left):
        return Test(test.right, _MIRRORED.get(test.operator, test.operator), test.left)
    return test


def _variable(test: Test) -> str:
    """A comparison of two expressions is a variable of its own, named for both."""
    return test.left if not test.operator or _is_literal(test.right) else f"{test.left}\0{test.right}"


def _values(tests: list[Test]) -> list[Value]:
    """Empty for tests whose outcome depends on the language, as when a number is compared with nothing."""
    is_ordered = any(test.operator in _ORDERS for test in tests)
    literals = list(dict.fromkeys(test.right.replace('"', "'") for test in tests if test.operator))
    if not literals:
        words = (
            ("is true", "is false") if _SOUNDS_BOOLEAN.search(tests[0].left) else ("is truthy", "is falsy")
        )
        return [Value(words[0]), Value(words[1], is_truthy=False)]
    if not _is_literal(literals[0]):
        other = f"`{tests[0].right}`"
        # A tuple may be a mere prefix, as `(3, 11)` is of a version, which then never equals it.
        if _TUPLE.fullmatch(tests[0].right) and all(test.operator in ("<", ">=") for test in tests):
            return [Value(f"is below {other}", number=-1), Value(f"is at least {other}", number=1)]
        if is_ordered:
            return [
                Value(f"{word} {other}", number=sign)
                for sign, word in enumerate(("is below", "equals", "is above"), -1)
            ]
        return [Value(f"equals {other}", number=0), Value(f"differs from {other}", number=1)]
    if any(test.operator in _ORDERS and not _INTEGER.fullmatch(test.right) for test in tests):
        return []
    values = [_literal(text) for text in literals]
    if is_ordered:
        numbers = {value.number + step for value in values if value.number is not None for step in (-1, 0, 1)}
        least = min(value.number for value in values if value.number is not None)
        # Most such numbers are sizes.
        near = [_literal(str(number)) for number in sorted(numbers) if number >= min(least, 0)]
        return [value for value in values if value.number is None] + near
    tells_truth = any(not test.operator for test in tests)
    is_loose = any(test.operator == "==" and test.right in _LOOSELY_EQUAL for test in tests)
    if is_loose and tells_truth:
        if tests[0].left.startswith("$"):  # In PHP, zero equals null too.
            return []
        values += [_literal(text) for text in _LOOSELY_EQUAL if text not in literals]
    return values + list(_other_values(values, tells_truth))


def _literal(text: str) -> Value:
    number = int(text) if _INTEGER.fullmatch(text) else None
    is_falsy = text in _NOTHING or _TRUTHS.get(text) is False or number == 0 or text == "''"
    return Value(f"is `{text}`", text, number, not is_falsy)


def _other_values(values: list[Value], tells_truth: bool) -> Iterator[Value]:
    listed = " or ".join(f"`{value.literal}`" for value in values)
    if not tells_truth:
        yield Value(f"is not {listed}" if len(values) == 1 else "is something else")
        return
    yield Value(f"is truthy, but not {listed}" if any(value.is_truthy for value in values) else "is truthy")
    falsy = " or ".join(f"`{value.literal}`" for value in values if not value.is_truthy)
    yield Value(f"is falsy, but not {falsy}" if falsy else "is falsy", is_truthy=False)


def _outcome(formula: Formula, values: dict[str, Value], asked: set[str]) -> bool:
    """Parts are tried in order, and only as far as the language would."""
    if isinstance(formula, Test):
        test = _oriented(formula)
        asked.add(_variable(test))
        return _passes(test, values[_variable(test)])
    outcomes = (_outcome(part, values, asked) for part in formula.parts)
    return any(outcomes) if formula.joint == "or" else all(outcomes) != (formula.joint == "not")


def _passes(test: Test, value: Value) -> bool:
    if not test.operator:
        return value.is_truthy
    bound = int(test.right) if _INTEGER.fullmatch(test.right) else 0
    if test.operator in _ORDERS:
        return value.number is not None and bool(_ORDERS[test.operator](value.number, bound))
    if not _is_literal(test.right):
        return value.number == 0
    is_loosely_nothing = test.operator == "==" and test.right in _NOTHING and value.literal in _NOTHING
    return is_loosely_nothing or value.literal == test.right.replace('"', "'")


def _leans_on(name: str, values: dict[str, Value]) -> bool:
    return any(
        _subject(other) != name and _mentions(name, _subject(other)) for other in values if other != name
    )


def _contradicts_itself(values: dict[str, Value]) -> bool:
    """As when `x` is null and `x.size` is 3. Such a case is left out, whichever way it would come out."""
    absent = [name for name, value in values.items() if value.literal in _NOTHING or not value.is_truthy]
    return any(
        _mentions(other, name) and (values[other].is_truthy or values[name].literal in _NOTHING)
        for name in absent
        for other in values
        if other != name
    )


def _subject(name: str) -> str:
    """`x`, for `typeof x` or `isinstance(x, str)` too."""
    checked = re.fullmatch(
        r"typeof (.+)|(?:isinstance|Array\.isArray|hasattr)\(([^,()]+).*|(.+) instanceof .+", name
    )
    return next(filter(None, checked.groups())) if checked else name


def _mentions(text: str, expression: str) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(expression)}(?!\w)", text) is not None
