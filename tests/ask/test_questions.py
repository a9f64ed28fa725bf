"""Each question of `questions/` must get the plan that stands above it, or a miss.

A plan is written as its commands. `|` feeds a list to the next one, `[...]` is what is kept of a list,
`{...}` is a list to compare with, and `?` marks a count or a yes or no.
"""

import random
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from codeken.ask.conversation import Conversation
from codeken.ask.drafting import EVERYTHING
from codeken.ask.keeping import described
from codeken.ask.misses import forms
from codeken.ask.names import Names
from codeken.core.errors import KenError
from codeken.operations import Session, Surface
from codeken.operations._table import find_operation
from codeken.operations.ask import Table, command_line

FILES = sorted(Path(__file__).with_name("questions").glob("*.txt"))
MISS = "miss"
TODAY = date(2024, 5, 15)


def table(file):
    expected = None
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            expected = line[2:]
        elif line and not line.startswith("#"):
            yield line, expected


def written(step):
    arguments = {k: v for k, v in step.arguments.items() if k != "explain" and v != EVERYTHING}
    if step.each:
        arguments[step.each] = step.refs or ["EACH"]
    text = command_line(find_operation(step.operation, Surface.CLI), arguments).removeprefix("ken ")
    if keep := step.keep:
        asides = [trait for trait in keep.traits if trait in ("outside", "partner")]
        text += f" [{'; '.join(filter(None, [described(keep), *asides, keep.unit and f'by {keep.unit}']))}]"
        text += "".join(f" {{{written(other)}}}" for other in (keep.among, keep.not_among) if other)
    return (
        (f"{written(step.source)} | " if step.source else "") + text + (f" ?{step.reply}" * bool(step.reply))
    )


@pytest.fixture
def plan_of(store_without_git):
    with closing(Session(store_without_git.root, Surface.CLI)) as session:
        session.repository.refresh()
        names, operations = (
            Names(session.repository.graph, session.config, Path("repo")),
            Table(session, None),
        )

        def plan_of(question):
            try:
                plan = Conversation(lambda: TODAY).plan(question, names, operations)
            except KenError:
                return MISS
            return " && ".join(map(written, plan.steps))

        yield plan_of


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_each_question_gets_its_plan(plan_of, file):
    plans = [(question, plan_of(question), expected) for question, expected in table(file)]
    assert len(plans) > 40
    wrong = [
        f"{question}  =>  {plan}  (not {expected})" for question, plan, expected in plans if plan != expected
    ]
    assert not wrong, "\n".join(wrong)


def test_every_suggested_form_can_be_read(plan_of):
    questions = [form.replace("X", "Cart").replace("Y", "add_tax") for form, _ in forms()]
    assert [question for question in questions if plan_of(question) == MISS] == []


def test_a_word_that_changes_the_meaning_is_never_passed_over(plan_of):
    chance = random.Random(5)
    rows = [row for row in table(FILES[0].with_name("relations.txt")) if row[1] != MISS]
    for question, expected in chance.sample(rows, 60):
        words = question.rstrip("?.").split()
        words.insert(
            chance.randrange(1, len(words)), chance.choice(["never", "rarely", "without", "wrongly"])
        )
        assert plan_of(" ".join(words)) != expected, words


def test_voice_and_order_never_turn_a_relation_round(plan_of):
    calls = ("checkout", "callers checkout", "callees checkout")
    imports = ("cart.py", "deps shop/cart.py --reverse", "deps shop/cart.py")
    inherits = ("GiftCart", "refs GiftCart --role inherit", "bases GiftCart")
    verbs = {
        ("invoke", "invokes", "invoked"): calls,
        ("delegate to", "delegates to", "delegated to"): calls,
        ("need", "needs", "needed"): imports,
        ("rely on", "relies on", "relied on"): imports,
        ("pull in", "pulls in", "pulled in"): imports,
        ("subclass", "subclasses", "subclassed"): inherits,
    }
    for (plain, present, past), (name, doers, targets) in verbs.items():
        assert {plan_of(f"what {present} {name}"), plan_of(f"what is {name} {past} by")} == {doers}, plain
        assert {plan_of(f"what does {name} {plain}"), plan_of(f"what is {past} by {name}")} == {targets}, (
            plain
        )
