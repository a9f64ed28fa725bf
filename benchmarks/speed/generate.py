"""A seeded Python repository of any size, whose files are about as long and as linked as django's."""

from __future__ import annotations

import random
from itertools import product
from pathlib import Path
from typing import NamedTuple

_FILES_PER_PACKAGE = 20
_NOUNS = (
    "account batch cart channel coupon invoice ledger message order parcel price report route stock tariff"
)
_VERBS = "apply build check collect count load merge parse render resolve save send split update"
_ACTIONS = [f"{verb}_{noun}" for verb, noun in product(_VERBS.split(), _NOUNS.split())]

_BASE = '''"""What every record of the shop has."""


class Record:
    def __init__(self, name, options=None):
        self.name = name
        self.options = options or {}

    def describe(self, detail=False):
        return f"{self.name} {self.options}" if detail else self.name
'''

_CLASS = '''

class {name}({base}):
    """Keeps the {noun} of one customer."""

    limit = {number}

    def __init__(self, name, options=None):
        super().__init__(name, options)
        self.partner = {partner}(name)
        self.items = []
'''

_METHOD = '''
    def {action}(self, entries, strict=False):
        """Return what is left of the entries after {words}."""
        kept = {{}}
        for position, entry in enumerate(entries):
            if strict and not entry.is_valid():
                raise ValueError(f"entry {{position}} of {{self.describe()}} is not valid")
            kept[entry.key] = self.partner.{other}([entry], strict=position < self.limit)
        self.items.extend(sorted(kept))
        return kept
'''

_TEST = """

def test_{action}():
    subject = {name}("{noun}", options={{"limit": {number}}})
    assert subject.{action}([]) == {{}}
    assert subject.describe(detail=True).startswith("{noun}")
"""


class _Class(NamedTuple):
    module: str
    name: str
    actions: list[str]


def generate(root: Path, files: int) -> None:
    """Two thirds of the files are source, and the rest their tests."""
    chance = random.Random(0)
    _write(root, "shop.base", _BASE)
    classes = [_Class("shop.base", "Record", ["describe"])]
    for number in range(files * 2 // 3):
        package = f"area{number // _FILES_PER_PACKAGE}"
        module = f"{chance.choice(_NOUNS.split())}{number}"
        text, defined = _module(chance, f"shop.{package}.{module}", classes)
        _write(root, f"shop.{package}.{module}", text)
        if number % 2:
            _write(root, f"tests.{package}.test_{module}", _tests(chance, defined))
        classes += defined


def _module(chance: random.Random, module: str, earlier: list[_Class]) -> tuple[str, list[_Class]]:
    text, used, defined = "", set(), []
    for _ in range(chance.randint(1, 6)):
        base, partner = _popular(chance, earlier), _popular(chance, earlier)
        noun, number = chance.choice(_NOUNS.split()), len(earlier) + len(defined)
        own = _Class(module, f"{noun.title()}{number}", chance.sample(_ACTIONS, chance.randint(2, 8)))
        text += _CLASS.format(name=own.name, base=base.name, partner=partner.name, noun=noun, number=number)
        for action in own.actions:
            other = chance.choice(partner.actions)
            text += _METHOD.format(action=action, words=action.replace("_", " "), other=other)
        used |= {_import(base), _import(partner)}
        defined.append(own)
    return "".join(sorted(used)) + text, defined


def _popular(chance: random.Random, classes: list[_Class]) -> _Class:
    """The earliest classes are used most, which makes hubs."""
    return classes[int(len(classes) * chance.random() ** 4)]


def _tests(chance: random.Random, classes: list[_Class]) -> str:
    text = "".join(map(_import, classes))
    for one in classes:
        for action in one.actions:
            noun = chance.choice(_NOUNS.split())
            text += _TEST.format(action=action, name=one.name, noun=noun, number=chance.randrange(100))
    return text


def _import(wanted: _Class) -> str:
    return f"from {wanted.module} import {wanted.name}\n"


def _write(root: Path, module: str, text: str) -> None:
    file = root.joinpath(*module.split(".")).with_suffix(".py")
    file.parent.mkdir(parents=True, exist_ok=True)
    for folder in file.relative_to(root).parents[:-1]:
        (root / folder / "__init__.py").touch()
    file.write_text(text, encoding="utf-8")
