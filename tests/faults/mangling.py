"""Seeded ways to spoil a text or a JSON value."""

import re

ODD_TEXTS = [
    "", " ", "\n", "\r", "\t", "\\", "'", '"', "`", "\0", "\x1b[", "\u2028", "\ufeff", "é", "İ", "ß", "用",
    "😀", "²", "٣", "(", ")", "[", "]", "{", "}", "<", ">", "/*", "--", "#", "$", "${", "%", "*",
    "**", "?", ":", "::", "@", "..", "/", "~", "-", "=", "|", "&", "0", "-1",
    "9" * 30, "9" * 5000, "1e999", "a" * 300,
]  # fmt: skip
ODD_VALUES = [None, True, 0, -1, 2**31, 2**63, -(2**70), 1e300, 0.5, [], {}, [None], [[]], {"": {}}, "\ud800"]


def pieces_of(text):
    return re.findall(r"\w+|\s+|.", text, re.DOTALL)


def mangled(text, chance):
    pieces = pieces_of(text)
    for _ in range(chance.randint(1, 5)):
        place = chance.randint(0, len(pieces))
        source = ODD_TEXTS if chance.random() < 0.5 or not pieces else pieces
        pieces[place : place + chance.choice([0, 0, 1, 1, 3, 50])] = chance.choices(
            source, k=chance.randrange(3)
        )
    return "".join(pieces)


def pumped(text, chance, length):
    """With a few neighbouring pieces repeated many times, which finds work that grows with the square."""
    pieces = pieces_of(text)
    start = chance.randrange(len(pieces))
    end = start + chance.randint(1, 6)
    unit = "".join(pieces[start:end])
    rest = "".join(pieces[end:]) if chance.random() < 0.5 else ""
    return "".join(pieces[:start]) + unit * (length // len(unit)) + rest


def spoiled(value, chance):
    """With one part, at any depth, replaced or gone."""
    if isinstance(value, dict) and value and chance.random() < 0.95:
        key = chance.choice(list(value))
        if chance.random() < 0.1:
            return {name: item for name, item in value.items() if name != key}
        return value | {key: spoiled(value[key], chance)}
    if isinstance(value, list) and value and chance.random() < 0.9:
        place = chance.randrange(len(value))
        return [*value[:place], spoiled(value[place], chance), *value[place + 1 :]]
    if isinstance(value, str) and chance.random() < 0.6:
        return mangled(value, chance)
    return chance.choice(ODD_VALUES if chance.random() < 0.7 else ODD_TEXTS)
