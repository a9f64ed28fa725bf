"""Rules that hold over all commands, so that what is learnt of one is true of the others."""

import re
from collections import defaultdict

import pytest

from codeken.operations._widening import SCOPE_FLAGS
from codeken.surfaces.cli.commands import COMMON_FLAGS, LEDGER_FLAGS, all_commands, commands_named
from codeken.surfaces.cli.help import spelling
from codeken.surfaces.cli.parsing import parse_arguments, split_command

COMMANDS = all_commands()
FAMILIES = sorted({command.name.partition("_")[0] for command in COMMANDS if "_" in command.name})

# Their help says what they are about in that command, such as what is counted or what is cleared.
WORDED_BY_EACH = {
    *("--agent", "--all", "--author", "--by", "--clear", "--depth", "--diff", "--explain", "--format"),
    *("--json", "--kind", "--limit", "--model", "--name", "--open", "--output", "--project", "--repo"),
    *("--scope", "--session", "--sources", "--staged", "--stale", "--status", "--user", "--workspace"),
}


def flags_by_label():
    found = defaultdict(list)
    own = [item for command in COMMANDS for item in command.documented_parameters if not item.positional]
    for flag in (*COMMON_FLAGS, *LEDGER_FLAGS, *SCOPE_FLAGS, *own):
        found[flag.label].append(flag)
    return found


def labels_that_differ_in(aspect):
    return {label for label, flags in flags_by_label().items() if len(set(map(aspect, flags))) > 1}


def parsed(line):
    operation, words = split_command(line.split())
    return operation.name, parse_arguments(operation, words)


def test_a_flag_takes_the_same_value_and_has_the_same_letter_everywhere():
    assert labels_that_differ_in(lambda flag: (spelling(flag), flag.kind)) == set()


def test_a_flag_has_one_explanation_unless_it_is_about_the_commands_own_subject():
    assert labels_that_differ_in(lambda flag: flag.declared.help) == WORDED_BY_EACH


def test_a_letter_stands_for_one_flag():
    letters = {(flag.declared.short, label) for label, flags in flags_by_label().items() for flag in flags}
    used = [letter for letter, _ in letters if letter]
    assert len(used) == len(set(used)) > 0


def test_a_report_that_takes_one_scope_takes_the_other(repo):
    reports = [one for one in COMMANDS if {"all_projects", "this_project"} & one.parameters.keys()]
    assert len(reports) == 7
    for report in reports:
        run = repo.ken(*report.command.split(), "--all-projects", "--this-project")
        assert (run.code, "exclude each other" in run.err) == (2, True)
    assert repo.json("cost", "--by", "project")["project"] is None
    assert repo.json("cost", "--by", "project", "--this-project")["project"] == str(repo.root)


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("usage --session a", "usage --conversation a"),
        ("context --diff", "context --working-set"),
        ("quiz evaluate --output a", "quiz evaluate --report a"),
        ("source add a --name b", "source add a --as b"),
        ("note rm 1", "note remove 1"),
        ("source remove a", "source rm a"),
        ("note list --stale", "note --stale"),
        ("models", "models list"),
    ],
)
def test_another_spelling_means_the_same(usual, other):
    assert parsed(usual) == parsed(other)


def test_help_shows_only_the_usual_spelling(folder):
    shown = set(re.findall(r"--[\w-]+", folder.ken("usage", "--help").out))
    assert {"--session", "--by"} <= shown
    assert shown.isdisjoint({"--conversation", "--sessions", "--daily"})


def test_usage_puts_kens_flags_before_another_program(folder):
    assert folder.ken("run", "--help").out.partition("\n")[0].endswith("[--session ID] -- CMD...")


@pytest.mark.parametrize("family", FAMILIES)
def test_a_first_words_help_names_all_its_commands(folder, family):
    run = folder.ken(family, "--help")
    assert (run.code, run) == (0, folder.ken("help", family))
    assert [
        one.command for one in commands_named(family).values() if f"ken {one.command}" not in run.out
    ] == []


def test_removing_what_does_not_exist_is_a_negative_answer_that_names_the_list(repo):
    repo.ken("workspace", "add", "mine")
    removals = [one.command.split()[0] for one in COMMANDS if one.name.endswith(("_rm", "_remove"))]
    assert len(removals) == 8
    # Scripts know an unknown route as a failure, whichever command meets it.
    assert repo.ken("models", "remove", "7").code == 2
    for family in set(removals) - {"models"}:
        run = repo.ken(family, "remove", {"auth": "https://example.com", "memory": "p7"}.get(family, "7"))
        assert run.code == 1, run
        assert re.fullmatch(rf"ken: there is no .*; `ken {family}( list)?` lists them\n", run.err)
