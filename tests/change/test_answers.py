"""How answers read when a list is cut, a symbol is unknown or a file is odd."""

import json
import re


def test_a_list_that_is_cut_twice_has_one_hint(repo):
    repo.write("a.py", "def f(): ...\n" + "".join(f"def user{n}(): f()\n" for n in range(60)))
    lines = repo.ken("impact", "f", "--budget", "100").out.splitlines()
    (hint,) = [line for line in lines if line.startswith("...")]
    more = re.fullmatch(r"\.\.\. (\d+) more symbols; raise --budget and --limit", hint)
    assert int(more[1]) + sum("calls f" in line for line in lines) == 60


def test_a_negative_answer_has_the_lists_of_a_positive_one(repo):
    run = repo.write("a.py", "").ken("callers", "nothing", "--json")
    answer = json.loads(run.out)
    assert (run.code, answer["calls"], answer["possible"]) == (1, [], [])


def test_a_line_end_in_a_file_name_is_escaped(repo):
    repo.write({"a.py": "def f(): ...\n", "odd\nname.py": "import a\na.f()\n"}).commit()
    repo.write("a.py", "def f(x): ...\n")
    for command in (["check"], ["impact", "--diff"], ["callers", "f"], ["outline"]):
        assert "odd\\nname.py" in repo.ken(*command).out


def test_the_outline_of_a_skipped_file_gives_the_reason(repo):
    run = repo.write("lib.min.js", "function f(){}").ken("outline", "lib.min.js")
    assert "minified" in run.out + run.err
