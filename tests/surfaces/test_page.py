import random
import re

from codeken.core.tokens import estimate
from codeken.operations import Page
from codeken.operations._page import plain_text
from codeken.operations._vocabulary import SMALLEST_BUDGET


def text_of(page, budget):
    return plain_text(page.fitted(budget))


def random_page(chance):
    def words():
        return " ".join(chance.choices(["a", "checkout", "购物车", "x" * 90], k=chance.randint(1, 6)))

    def some():
        return [words() for _ in range(chance.choice([0, 1, 3, 60]))]

    page = Page()
    writers = [
        lambda: page.line(words()),
        lambda: page.heading(f"{words()}\n{words()}"),
        lambda: page.items(some(), "calls"),
        lambda: page.items([f"{item}\n  {item}" for item in some()], "symbols"),
        lambda: page.table([(item, 1) for item in some()]),
        lambda: page.code("\n".join(some()), "a.py"),
    ]
    for write in chance.choices(writers, k=chance.randint(1, 8)):
        write()
    return page


def test_a_budget_is_never_exceeded_and_every_cut_says_how_to_get_the_rest():
    chance = random.Random(4)
    cut = 0
    for _ in range(400):
        page = random_page(chance)
        budget = chance.choice([SMALLEST_BUDGET, chance.randint(SMALLEST_BUDGET, 3000)])
        whole, text = text_of(page, None), text_of(page, budget)
        assert estimate(text) <= budget
        if estimate(whole) <= budget:
            assert text == whole
            continue
        cut += 1
        (advised,) = set(re.findall(r"(?m)^\.\.\. [\d,]+ more \w+; --budget (\d+) shows all$", text))
        assert text_of(page, int(advised)) == whole
        remaining = iter(whole.splitlines())
        assert all(line in remaining for line in text.splitlines() if not line.startswith("... "))
    assert 100 < cut < 400


def test_long_lists_share_the_budget_while_short_ones_and_the_summary_stay_whole():
    page = Page()
    page.items((f"call {number}" for number in range(2000)), "calls")
    page.items(["test a", "test b"], "tests")
    page.items((f"use {number}" for number in range(2000)), "uses")
    page.line("3 lists")
    text = text_of(page, 200)
    assert "test a\ntest b\n" in text
    assert text.endswith("3 lists\n")
    for noun in ("call", "use"):
        shown = len(re.findall(rf"(?m)^{noun} \d+$", text))
        assert shown > 20
        assert f"... {2000 - shown:,} more {noun}s;" in text


def test_every_kind_of_line_passes_the_redactor():
    leak = 'password = "hunter2!"'
    page = Page()
    for write in (page.line, page.heading, page.note, page.code):
        write(leak)
    page.items([leak])
    page.table([[leak]])
    assert text_of(page, None) == 'password = "[REDACTED]"\n' * 6
