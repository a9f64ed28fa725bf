"""The engine, on bytes and without a process."""

import random
import re
from contextlib import closing

import pytest

from codeken.core.config import Config
from codeken.output.catalog import Catalog
from codeken.output.definition import Block, Filter
from codeken.output.recall import About, Original
from codeken.output.rules import Rules
from codeken.output.sieve import Sieve, reading
from codeken.output.sieve.cleaning import without_colour
from codeken.output.streams import Stream

KEY = "0123abcd"
SETTINGS = Config().filters
NOISE = b"".join(b"noise number %d, which nobody needs\n" % number for number in range(30))


def sieve_of(head=200, tail=200, **rules):
    return Sieve(Rules([Filter(commands=("tool",), **rules)] if rules else [], head, tail), KEY)


def sifted(data, exit_code=0, **options):
    sieve = sieve_of(**options)
    pieces = [data[start : start + 4096] for start in range(0, len(data), 4096)]
    return b"".join([*map(sieve.feed, pieces), sieve.finish(exit_code)])


def numbered(first, last):
    return b"".join(b"line %d\n" % number for number in range(first, last + 1))


ODD_LINES = [
    *(
        b"\n",
        b" \n",
        b"\r\n",
        b"\r",
        b"\x1b[31mred\x1b[0m\n",
        b"\x1b[",
        b"\xff\xfe caf\xe9\n",
        b"same\n" * 40,
    ),
    *(b"10%\r50%\r100%\n", b"[=====>        ] 40%\n", b"no end", b"x" * 17_000 + b"\n", b"an error\n"),
    *(b"password=hunter22\n", b"https://me:p1@example.com\n", b"-----BEGIN PRIVATE KEY-----\n"),
    *(b"A1b2" * 16 + b"\n", b"QUJD\n-----END PRIVATE KEY-----\n"),
]


def random_output(chance, real_lines):
    lines = []
    for _ in range(chance.choice([1, 3, 12])):
        start = chance.randrange(len(real_lines))
        lines += real_lines[start : start + chance.choice([1, 4, 30])] * chance.choice([1, 1, 5])
        lines += chance.choices(ODD_LINES, k=chance.choice([0, 0, 1, 3]))
    data = b"".join(lines)
    return data.replace(b"\n", b"\r\n") if chance.random() < 0.2 else data


def test_under_every_filter_output_is_never_longer_each_cut_is_announced_and_retrieve_is_exact(monkeypatch):
    monkeypatch.setattr(reading, "_FLOOD_LINES", 150)
    monkeypatch.setattr(reading, "_PIECE_BYTES", 1024)
    chance, catalog = random.Random(7), Catalog("", Config())
    definitions = [catalog.read(file) for file in catalog.files]
    everything = [line for item in definitions for line in lines_of(item)]
    cuts = 0
    for filters in [[], *([item] for item in definitions)]:
        own_lines = lines_of(filters[0]) if filters else everything
        for _ in range(4):
            rules = Rules(filters, chance.choice([0, 5, 200]), chance.choice([1, 5, 200]))
            raw = random_output(chance, chance.choice([own_lines, own_lines, everything]))
            shown = streamed(Stream(rules, About("tool", "", ""), SETTINGS), raw, chance)
            assert len(shown) <= len(raw)
            if named := re.search(rb"; ken retrieve (\w{8})", shown):
                cuts += 1
                with closing(Original(named[1].decode(), SETTINGS)) as original:
                    assert b"".join(original.pieces()) == raw
            elif not re.search(rb"hunter22|:p1@|PRIVATE KEY", raw):
                assert shown == without_colour(raw)
    assert cuts > 130


def lines_of(definition):
    return [line for case in definition.cases for line in case.raw.encode().splitlines(keepends=True)]


def streamed(stream, raw, chance):
    shown, place = [], 0
    while place < len(raw):
        size = chance.choice([7, 100, 3000])
        shown += [stream.feed(raw[place : place + size]), *(stream.tick() for _ in ticks(chance))]
        place += size
    return b"".join([*shown, stream.finish(chance.choice([None, 0, 1, 137]))])


def ticks(chance):
    return range(chance.choices([0, 1, 2, 41], [200, 10, 10, 1])[0])


def test_the_generic_pass_removes_colour_without_a_note():
    assert sifted(b"\x1b[1;31mred\x1b[0m \x1b]8;;http://a\x07link\x1b]8;;\x07\n") == b"red link\n"


def test_a_bar_shows_as_it_was_last_drawn_and_an_error_that_it_overwrote_stays():
    frames = b"".join(b"downloading %d%%\r" % share for share in range(100))
    assert sifted(b"error: retrying\r" + frames + b"done\n") == (
        b"error: retrying\rdone\n[ken: cut 100 lines of progress; ken retrieve 0123abcd]\n"
    )


def test_bars_on_lines_of_their_own_go_but_a_chart_stays():
    bars = b"".join(b"[%-20s] %d%%\n" % (b"#" * (share // 5), share) for share in range(0, 101, 5))
    chart = "cart.py  45% █████████\n".encode()
    assert sifted(bars + chart).startswith(b"[" + b"#" * 20 + b"] 100%\n" + chart + b"[ken: cut 20 lines")


def test_a_repeated_line_is_counted():
    assert sifted(b"waiting for the lock\n" * 50 + b"got it\n") == (
        b"waiting for the lock\n[ken: the line above came 49 more times; ken retrieve 0123abcd]\ngot it\n"
    )


def test_a_cut_too_small_to_pay_for_its_note_is_not_made():
    assert sifted(b"noise\nnews\n", drop=("^noise",)) == b"noise\nnews\n"


def test_the_ceiling_keeps_head_tail_and_each_failure_with_its_stack():
    failure = b"ValueError: no such cart\n  at cart.py:12\n"
    assert sifted(numbered(1, 500) + failure + numbered(503, 1000), head=2, tail=2) == (
        numbered(1, 2)
        + b"[ken: cut 498 lines; ken retrieve 0123abcd --lines 3-500]\n"
        + failure
        + b"[ken: cut 496 lines; ken retrieve 0123abcd --lines 503-998]\n"
        + numbered(999, 1000)
    )


def test_what_a_filter_keeps_has_no_ceiling():
    findings = b"cart.py:1: unused\n" * 1000
    assert sifted(findings, keep=(r"^\S+:\d+: ",)) == findings


def test_a_flood_is_skimmed_and_still_gives_up_its_failure_and_true_line_numbers(monkeypatch):
    monkeypatch.setattr(reading, "_FLOOD_LINES", 100)
    monkeypatch.setattr(reading, "_PIECE_BYTES", 1024)
    assert sifted(
        numbered(1, 9000) + b"BOOM\n" + numbered(9002, 20_000), keep=("^BOOM$",), head=1, tail=1
    ) == (
        b"line 1\n[ken: cut 8,999 lines; ken retrieve 0123abcd --lines 2-9000]\nBOOM\n"
        b"[ken: cut 10,998 lines; ken retrieve 0123abcd --lines 9002-19999]\nline 20000\n"
    )


def test_a_block_is_capped_and_shields_its_lines_from_drop():
    blocks = (Block(start="^  at ", cap=1), Block(start="^FAILURES", until="^END"))
    frames = b"".join(b"  at frame number %d\n" % number for number in range(20))
    shown = sifted(NOISE + frames + b"FAILURES\nnoise from a test\nEND\n", drop=("^noise",), blocks=blocks)
    assert shown.startswith(
        b"  at frame number 0\n[ken: 19 more lines]\nFAILURES\nnoise from a test\nEND\n[ken: cut 49 "
    )


def test_a_failure_that_nothing_explains_shows_the_raw_tail():
    shown = sifted(NOISE, 137, drop=("^noise",), keep=("^error",))
    assert shown.startswith(b"".join(NOISE.splitlines(keepends=True)[-20:]) + b"[ken: exit 137; cut 10 lines")
    assert b"noise number" not in sifted(b"error\n" + NOISE, 1, drop=("^noise",), keep=("^error",))


def test_line_endings_and_other_encodings_are_kept():
    raw = NOISE.replace(b"\n", b"\r\n") + b"caf\xe9 \t\r\nlast"
    assert sifted(raw, drop=("needs$",)) == (
        b"caf\xe9 \t\r\nlast\r\n[ken: cut 30 lines of noise; ken retrieve 0123abcd]\r\n"
    )


def test_binary_output_passes_as_it_is():
    raw = b"\x00\x1b[31m\r\r" + b"same\n" * 900
    assert sifted(raw) == raw


def test_a_line_without_end_is_shortened_between_characters():
    shown = sifted("€".encode() * 400_000).decode()
    assert re.fullmatch(
        r"€{2666}\[ken: cut the middle of this line; ken retrieve \w+ --lines 1\]€{667}", shown
    )


def test_a_private_key_is_masked_even_if_it_comes_line_by_line():
    lines = [b"-----BEGIN PRIVATE KEY-----\n", b"A1b2" * 16 + b"\n", b"C3d4" * 16 + b"\n"]
    sieve = sieve_of()
    shown = b"".join(map(sieve.feed, [*lines, b"QUJDREVGR0hJSg==\n-----END PRIVATE KEY-----\n"]))
    assert shown == lines[0] + b"[REDACTED]\n" * 3 + b"-----END PRIVATE KEY-----\n"


def test_a_line_is_shown_as_it_comes_and_a_prompt_after_a_pause():
    sieve = sieve_of(drop=("^noise",))
    assert sieve.feed(b"listening\nProceed? ") == b"listening\n"
    assert sieve.tick() + sieve.tick() == b"Proceed? "
    assert sieve.feed(b"noise\n") == b"noise\n"


@pytest.mark.parametrize("before", [b"noise\n", numbered(1, 1000), b"same\n" * 99])
def test_nothing_that_came_before_holds_a_line_back(before):
    sieve = sieve_of(drop=("^noise",))
    assert (sieve.feed(before + b"ready\n") + sieve.tick() + sieve.tick()).endswith(b"ready\n")


def test_a_watcher_that_never_ends_still_announces_its_cuts_once():
    sieve = sieve_of(drop=("^noise",))
    assert sieve.feed(NOISE + b"watching\n") == b"watching\n"
    notes = b"".join(sieve.tick() for _ in range(100))
    assert notes == b"[ken: cut 30 lines of noise; ken retrieve 0123abcd]\n"


def test_a_fault_of_the_engines_own_lets_the_rest_pass_raw(monkeypatch):
    monkeypatch.delenv("KEN_DEBUG")
    monkeypatch.setattr(reading.Reader, "take", None)
    stream = Stream(Rules([], 1, 1), About("tool", "", ""), SETTINGS)
    note, rest = (stream.feed(NOISE) + stream.feed(NOISE) + stream.finish(0)).split(b"\n", 1)
    assert note.startswith(b"[ken: TypeError in the filter") and rest == NOISE * 2


def test_no_filter_hides_a_failure_that_it_does_not_know():
    catalog = Catalog("", Config())
    failure = b"\x1b[31mCould not read settings.cfg\x1b[0m\nsh: 1: helper: not found\n"
    for file in catalog.files:
        sieve = Sieve(Rules([catalog.read(file)], 200, 200), KEY)
        assert sieve.feed(failure) + sieve.finish(127) == without_colour(failure), file.name
