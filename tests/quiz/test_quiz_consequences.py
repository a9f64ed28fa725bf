"""Questions on comparisons, exits, handlers and patterns, and the code that is shown with one."""

import re

import pytest
from test_quiz_proofs import asked

from codeken.operations import Session, Surface
from codeken.surfaces.quiz import form


def after_edit(repo, path, old, new):
    repo.write(path, old).commit()
    repo.write(path, new).commit()
    return asked(repo)


def test_a_test_that_only_moved_to_an_outer_if_is_no_new_condition(repo):
    old = "def f(a, b):\n    if a is not None and b:\n        go()\n"
    new = "def f(a, b):\n    if a is not None:\n        log()\n        if b:\n            go()\n"
    assert "condition" not in after_edit(repo, "a.py", old, new)


def test_a_returned_comparison_but_not_a_fallback_value(repo):
    old = "def f(n):\n    return n > 3\n\ndef g(a, b):\n    return a or b\n"
    new = old.replace("> 3", ">= 3").replace("a or b", "a and b")
    assert after_edit(repo, "a.py", old, new)["condition"][0] == {"`n` is `3`"}


def test_a_new_exit_cuts_off_what_follows_but_not_what_it_repeats(repo):
    old = "def f(name):\n    log()\n    save(name)\n    return name\n"
    new = old.replace("    log()", "    if not name:\n        log()\n        raise Empty\n    log()")
    assert after_edit(repo, "a.py", old, new)["exit"] == (
        {"`raise Empty`"},
        {"`save(name)`", "`return name`"},
    )


@pytest.mark.parametrize(
    ("clause", "fate"),
    [
        ("finally { undo() }", "passed on"),
        ("catch (e) { undo() }", "swallowed"),
        ("catch (e) { undo(); throw e }", "passed on"),
        ("catch (e) { undo(); if (e.fatal) { throw e } }", None),
        ("finally { undo(); return }", None),
    ],
)
def test_a_new_try(repo, clause, fate):
    old = "function f() {\n  send()\n  done()\n}\n"
    new = f"function f() {{\n  try {{\n    send()\n    done()\n  }} {clause}\n}}\n"
    keys = {f"{step}, and the error is {fate}" for step in ("`undo()` is reached", "`done()` is skipped")}
    assert after_edit(repo, "a.js", old, new).get("handling", [None])[0] == (keys if fate else None)


def test_a_changed_pattern_in_a_script(repo):
    old = "export const safe = /^(GET|HEAD)$/\n"
    assert after_edit(repo, "a.ts", old, old.replace("HEAD", "HEAD|PUT"))["pattern"][0] == {'`"PUT"`'}


def test_a_changed_pattern_agrees_with_python_however_it_is_applied(repo):
    old, new = r"[a-c]{2,4}-\d+", r"[a-c]{3,5}-\d+"
    texts = (f'import re\nCODE = re.compile(r"{pattern}")\n' for pattern in (old, new))
    for options, do_differ in zip(after_edit(repo, "a.py", *texts)["pattern"], (True, False), strict=True):
        for way in (re.search, re.match, re.fullmatch):
            assert {bool(way(old, one[2:-2])) != bool(way(new, one[2:-2])) for one in options} == {do_differ}


def test_conditions_far_above_the_diff_are_shown_with_the_question(clone, person):
    lines = ["def f(a):", "    if a > 3:", "        return 0", "    if a < 1:", "        skip()", "    else:"]
    clone.write("far.py", "\n".join([*lines, *["        step()"] * 20, "        end(1)\n"])).commit()
    clone.git("push", "--quiet")
    person.change("end(1)", "end(2)", "far.py")
    shown = [clone.ken("quiz", stdin="q\n").out, clone.ken("quiz", "pending").out]
    session = Session(clone.root, Surface.CLI)
    shown.append(form.first(session).message)
    session.close()
    for text in shown:
        assert re.search(r"2 +if a > 3:\n +3 +return 0\n +4 +if a < 1:\n +6 +else:\n +27 +end\(2\)", text), (
            text
        )


def test_a_wrapper_that_is_named_for_the_change_is_no_option(clone, person):
    clone.write(
        "more.py", "import stock\n\n\ndef net_weight(item):\n    return stock.weight(item)\n"
    ).commit()
    person.change("grams / 1000", "grams / 1024")
    keys, wrongs = asked(clone)["users"]
    assert keys == {"`ship` in orders.py"} and "`net_weight` in more.py" not in wrongs


def test_a_loose_test_of_null_turns_undefined_away_too(repo):
    old = "function f(x) {\n  if (x) {\n    go()\n  }\n}\n"
    keys, _ = after_edit(repo, "a.js", old, old.replace("if (x)", "if (x != null)"))["condition"]
    assert keys == {"`x` is falsy, but not `null` or `undefined`"}


def test_a_branch_that_was_split_is_not_taken_for_either_half(repo):
    old = "def f(v):\n    if v == 'a' or v == 'b':\n        return show(v)\n"
    new = "def f(v):\n    if v == 'a':\n        return show(1)\n    if v == 'b':\n        return show(2)\n"
    assert "condition" not in after_edit(repo, "a.py", old, new)


def test_one_more_test_in_a_long_chain(repo):
    old = "def f(a, b, c, d, status):\n    if a or b or c or d:\n        go()\n"
    keys, _ = after_edit(repo, "a.py", old, old.replace("b or", "b or status == 206 or"))["condition"]
    assert keys == {"`a` is falsy; `status` is `206`"}


def test_a_cast_and_its_brackets_change_nothing(repo):
    old = "function f(a, b) {\n  if (a && b) {\n    go(a.size)\n  }\n}\n"
    assert not after_edit(repo, "a.ts", old, old.replace("a.size", "(a as Box).size"))


def test_a_formatters_brackets_and_a_bare_annotation_change_nothing(repo):
    old = (
        "class A:\n    def f(self, a, b):\n        if a and b:\n            assert self.size, 'empty'\n"
        + "".join(f"\ndef {name}():\n    go()\n    go()\n" for name in "ghi")
    )
    new = old.replace("'empty'", "('empty')").replace("class A:\n", "class A:\n    size: int\n")
    assert not after_edit(repo, "a.py", old, new)


def test_a_type_variable_bound_to_the_changed_type_is_no_wrong_option(repo):
    old = (
        "import typing as t\nValue = t.Union[str, bytes]\nView = t.Callable[..., Value]\n"
        "Key = t.Optional[str]\nSize = t.Optional[int]\nT_view = t.TypeVar('T_view', bound=View)\n"
    )
    _, wrongs = after_edit(repo, "a.py", old, old.replace("bytes", "bytes, int"))["users"]
    assert wrongs == {"`Key` in a.py", "`Size` in a.py"}


@pytest.mark.parametrize(
    ("step", "is_asked"),
    [
        ("raise Full('no room')", False),
        ("log.warning(f'no room for {a}')", False),
        ("run('no room')", True),
        ("raise Full(lookup('no room'))", True),
    ],
)
def test_the_wording_of_a_message_makes_no_question(repo, step, is_asked):
    old = f"def f(a, b):\n    if a and b:\n        {step}\n"
    assert bool(after_edit(repo, "a.py", old, old.replace("no room", "no space"))) == is_asked


def test_a_message_does_not_give_the_answer_away(repo):
    old = "function f(jar) {\n  load()\n  save()\n}\n"
    new = old.replace("  load()", "  if (!jar) {\n    throw new Error('the jar is missing')\n  }\n  load()")
    assert '`throw new Error("...")`' in after_edit(repo, "a.js", old, new)["exit"][0]


def test_a_condition_that_was_only_spelt_anew_or_moved_to_a_helper(repo):
    old = "def f(box, b):\n    if box.size and b:\n        raise Full\n    go()\n"
    named = old.replace("    if box.size", "    size = box.size\n    if size")
    assert "path" not in after_edit(repo, "a.py", old, named)
    moved = old.replace("def f", "def check").replace(
        "    go()", "\ndef f(box, b):\n    check(box, b)\n    go()"
    )
    assert "path" not in after_edit(repo, "b.py", old, moved)
    assert "path" in after_edit(repo, "c.py", old, old.replace("box.size", "box.weight"))


def test_an_old_exit_does_not_pad_the_cases_of_an_old_condition(repo):
    old = "def f(a, b):\n    if a:\n        raise Bad\n    if b:\n        go(1)\n"
    assert "path" not in after_edit(repo, "a.py", old, old.replace("go(1)", "go(2)"))


def test_a_test_that_yields_a_text(repo):
    old = "function f(id) {\n  return [id && `id: ${id}`]\n}\n"
    keys, _ = after_edit(repo, "a.js", old, old.replace("id &&", "id !== undefined &&"))["condition"]
    assert keys == {"`id` is falsy, but not `undefined`"}


def test_a_version_is_never_said_to_equal_its_prefix(repo):
    old = "def f(a):\n    go()\n"
    new = "def f(a):\n    if a and sys.version_info >= (3, 11):\n        raise Group\n    go()\n"
    keys, wrongs = after_edit(repo, "a.py", old, new)["path"]
    assert "`a` is truthy; `sys.version_info` is at least `(3, 11)`" in keys
    assert not any("equals" in one for one in keys | wrongs)


def test_a_word_of_the_changed_name_does_not_single_out_the_key(repo):
    def module(*others):
        bodies = [("stream_rows", "size(1)"), ("stream_page", "stream_rows()")]
        bodies += [(name, "wait()") for name in others]
        return "".join(f"def {name}():\n    start()\n    {step}\n" for name, step in bodies)

    for path, old, is_asked in (
        ("a.py", module("load", "store", "close"), False),
        ("b.py", module("load", "stream_file", "stream_log"), True),
    ):
        found = after_edit(repo, path, old, old.replace("size(1)", "size(2)"))
        assert ("users" in found) == is_asked
    assert found["users"][1] == {"`stream_file` in b.py", "`stream_log` in b.py"}


def test_old_exits_alone_make_no_question_of_a_changed_step(repo):
    old = "def f(a, b):\n    if a and b:\n        return\n    go(1)\n"
    assert "path" not in after_edit(repo, "a.py", old, old.replace("go(1)", "go(2)"))


def test_a_branch_that_became_an_early_exit_asks_nothing_new(repo):
    old = "def f(a):\n    if not a.empty:\n        load()\n        save()\n"
    new = "def f(a):\n    if a.empty:\n        return\n    load()\n    save()\n"
    assert not after_edit(repo, "a.py", old, new)
