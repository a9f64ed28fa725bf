import random
import re

import pytest


def lines(repo, *arguments):
    return [hit["line"] for hit in repo.json("grep", *arguments)["hits"]]


def test_hits_are_grouped_under_their_symbol(store):
    assert re.sub(r"@\w+", "@", store.ken("grep", "self.items", "--limit", 2).out).splitlines() == [
        "shop/cart.py",
        "  @ Cart.__init__  :17-18",
        '    18: self.items = ["starter pack"]',
        "  @ Cart.total  :20-22",
        "    22: return rounded(len(self.items) + tax)",
        "... 2 more hits; raise --limit, or narrow with --path",
        "4 hits in 1 file",
    ]


def test_source_comes_before_tests_and_other_text(repo):
    repo.write(dict.fromkeys(["a.md", "tests/b.py", "z.py"], "needle = 1\n"))
    assert [hit["path"] for hit in repo.json("grep", "needle")["hits"]] == ["z.py", "tests/b.py", "a.md"]
    assert [hit["path"] for hit in repo.json("grep", "needle", "--path", "*.md")["hits"]] == ["a.md"]


def test_a_pattern_is_text_unless_asked(repo):
    repo.write("a.txt", "a.c\nabc\nÄ.C\n")
    assert lines(repo, "a.c") == [1]
    assert lines(repo, "a.c", "--regex") == [1, 2]
    assert lines(repo, "ä.c", "-i") == [3]
    run = repo.ken("grep", "abc|xyz")
    assert run.code == 1 and "--regex" in run.out


@pytest.mark.parametrize("pattern", ["(", "a(?=b)", ""])
def test_a_bad_pattern_gets_one_sentence(store, pattern, capfd):
    run = store.ken("grep", "-E", pattern)
    assert (run.code, run.err.count("\n"), capfd.readouterr().err) == (2, 1, "")


def test_a_long_line_is_cut_around_its_match(repo):
    repo.write("a.txt", "x " * 400 + "needle" + " y" * 400 + "\n")
    (hit,) = repo.json("grep", "needle")["hits"]
    assert "needle" in hit["text"] and len(hit["text"]) < 220


def test_a_regex_matches_the_lines_that_a_line_by_line_search_does(repo):
    generator = random.Random(7)
    text = ["".join(generator.choices("abé ", k=generator.randrange(5))) for _ in range(120)]
    repo.write("a.txt", "first\n" + "\n".join(text) + "\n")
    for pattern in ["^$", "^a", "b$", r"a\s+b", "a[^x]*é", "x*", "^.{2}$", "é|bb"]:
        expected = [number for number, line in enumerate(["first", *text], 1) if re.search(pattern, line)]
        assert lines(repo, "-E", pattern, "--limit", 1000) == expected, pattern
