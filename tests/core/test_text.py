import codecs
import random

import pytest

from codeken.core.text import decode
from codeken.core.tokens import estimate

SOURCE = 'def café():\n    return "naïve"\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (b"", "utf-32-le"),
        (b"", "latin-1"),
        (b"", "cp1252"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(mark, encoding, line_end):
    assert decode(mark + SOURCE.replace("\n", line_end).encode(encoding)) == SOURCE


@pytest.mark.parametrize(("encoding", "word"), [("koi8-r", "привет"), ("shift_jis", "日本語")])
def test_a_coding_cookie_is_followed(encoding, word):
    text = f"#!/usr/bin/env python\n# -*- coding: {encoding} -*-\nname = '{word}'\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("codec", ["no-such-codec", "utf-16", "rot13", "hex"])
def test_a_false_cookie_is_ignored(codec):
    text = f"# coding: {codec}\nname = 'é'\n"
    assert decode(text.encode("latin-1")) == text


def test_a_stray_byte_does_not_spoil_the_utf8_around_it():
    assert decode("日本 ".encode() + b"\x93quoted\x94") == "日本 “quoted”"


def test_a_lone_carriage_return_is_no_line_end_among_line_feeds():
    assert decode(b"a\rb\nc\r\n") == "a\rb\nc\n"


def test_a_nul_in_a_string_does_not_make_source_binary():
    rest = "def later():\n    return 1\n" * 5
    assert decode(f"separator = '\0'\n{rest}".encode()) == f"separator = '\ufffd'\n{rest}"


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", b"\0" * 64, bytes(range(256))])
def test_binary_data_is_not_text(data):
    assert decode(data) is None


def test_an_empty_file_is_empty_text():
    assert decode(b"") == decode(codecs.BOM_UTF8) == decode(codecs.BOM_UTF16_LE) == ""


def test_any_bytes_give_storable_text_or_none():
    chance = random.Random(1)
    pieces = [
        codecs.BOM_UTF16_LE,
        codecs.BOM_UTF8,
        b"# coding: unicode_escape\n",
        b"\\ud800",
        b"\xed\xa0\x80",
    ]
    pieces += [b"\r\n", b"\0", b"\xff", b"plain words " * 20, b"plain words " * 800]
    for _ in range(500):
        text = decode(b"".join(chance.choices(pieces, k=chance.randrange(6))))
        if text is not None:
            assert "\0" not in text.encode("utf-8").decode("utf-8")


def test_a_token_estimate_is_at_least_a_quarter_of_the_characters_and_at_most_the_sum_of_its_parts():
    chance = random.Random(2)
    for _ in range(500):
        first, second = ("".join(chance.choices("ab \né日😀", k=chance.randrange(30))) for _ in range(2))
        assert len(first + second) / 4 <= estimate(first + second) <= estimate(first) + estimate(second)
