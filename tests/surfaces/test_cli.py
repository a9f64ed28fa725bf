import os
import re
import shlex
import subprocess
import sys

import pytest

import codeken
from codeken.operations import Group
from codeken.surfaces.cli.commands import all_commands
from codeken.surfaces.cli.parsing import parse_arguments, split_command

every_command = pytest.mark.parametrize("command", all_commands(), ids=lambda command: command.name)


def names(answer):
    return [symbol["name"] for symbol in answer["symbols"]]


def imported_by(repo, *arguments):
    """The top-level packages that a command loads."""
    process = repo.spawn(*arguments, text=True, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    _, log = process.communicate()
    assert process.returncode == 0, log
    return set(re.findall(r"(?m)\| +(\w+)[\w.]*$", log))


def test_help_groups_the_commands_by_task_each_with_its_example(folder):
    run = folder.ken("--help")
    assert run == folder.ken() == folder.ken("help")
    sections = {section.partition("\n")[0]: section for section in run.out.split("\n\n")}
    assert [title for title in sections if title in {group.value for group in Group}] == [
        group.value for group in Group
    ]
    for command in all_commands():
        assert f"\n  {command.command} " in sections[command.group.value]
        assert command.example in sections[command.group.value]


@every_command
def test_a_commands_help_explains_each_argument(folder, command):
    run = folder.ken(*command.command.split(), "--help")
    assert run.out.startswith(f"usage: ken {command.command}")
    for parameter in command.documented_parameters:
        assert parameter.label in run.out
        assert parameter.declared.help in run.out


@every_command
def test_an_example_is_a_valid_use_of_its_command(command):
    program, *words = shlex.split(command.example)
    named, rest = split_command(words)
    assert (program, named) == ("ken", command)
    given = parse_arguments(command, rest)
    assert (
        command.bind({name: given.get(name) for name in command.parameters}).keys()
        == command.parameters.keys()
    )


def test_the_version(folder):
    assert folder.ken("--version") == (0, f"ken {codeken.__version__}\n", "")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fnid x", 'unknown command "fnid"; did you mean find?'),
        ("zzzz", 'unknown command "zzzz"; `ken --help` lists the commands'),
        ("_table", 'unknown command "_table"; `ken --help` lists the commands'),
        ("config st jobs 1", 'unknown command "config st"; did you mean set?'),
        ("config get jobs", 'unknown command "config get"; use bare `ken config`, or `ken config set`'),
        ("search x", 'unknown command "search"; did you mean find or grep?'),
        ("log", 'unknown command "log"; did you mean git log?'),
        ("github", "github needs a subcommand; use one of sync, repo, prs, issues, pr, review"),
        ("usage --session", "--session needs a value; see `ken usage --help`"),
        ("cost --all", "`ken cost` knows no workspace; leave out --all, and use --all-projects or --root"),
        ("--jsno find x", "unknown flag --jsno; did you mean --json?"),
        ("find x --limt 3", "find has no flag --limt; did you mean --limit?"),
        ("find x --limit", "--limit needs a value; see `ken find --help`"),
        ("find x --limit many", '--limit cannot be "many"; give a whole number of at least 1'),
        ("find x --limit -1", '--limit cannot be "-1"; give a whole number of at least 1'),
        ("find x --budget 1", '--budget cannot be "1"; give a whole number of at least 20'),
        ("mcp --profile big", '--profile cannot be "big"; give one of default, full'),
        ("config set jobs", "config set needs VALUE; for example: ken config set jobs 4"),
        ("status --root missing", "there is no folder missing; pass the repository's folder as --root"),
        (
            "status now",
            'status does not expect "now"; quote a value that has spaces, or see `ken status --help`',
        ),
    ],
)
def test_misuse_gets_one_sentence_and_a_next_step_and_builds_nothing(shop, line, message):
    assert shop.ken(*line.split()) == (2, "", f"ken: {message}\n")
    assert not (shop.root / ".ken").exists()


def test_a_negative_answer_exits_with_1_and_still_prints_its_json(shop):
    run = shop.ken("show", "chekout")
    assert (run.code, run.out) == (1, "")
    assert f"ken: {shop.json('show', 'chekout')['error']}\n" == run.err


def test_common_flags_may_stand_anywhere(shop, folder):
    expected = shop.ken("find", "total", "--json")
    assert folder.ken("--root", shop.root, "--json", "find", "total") == expected
    assert folder.ken("find", f"--root={shop.root}", "--json", "--", "total") == expected


def test_a_path_may_be_given_from_the_root_from_the_current_folder_or_in_full(shop):
    expected = shop.ken("outline", "shop/cart.py")
    assert "total" in expected.out
    for spelling in ("shop/cart.py", "cart.py", "./cart.py", "../shop/cart.py", shop.root / "shop/cart.py"):
        assert shop.ken("outline", spelling, cwd="shop") == expected
    assert shop.ken("outline", "shop\\cart.py") == expected


def test_a_nested_work_tree_answers_for_itself(shop):
    shop.git("worktree", "add", "--quiet", "trees/topic")
    shop.write("trees/topic/shop/gift.py", "def wrap_gift(): ...")
    assert names(shop.json("find", "wrap_gift", cwd="trees/topic/shop")) == ["wrap_gift"]
    assert "wrap_gift" not in shop.ken("find", "wrap_gift").out


def test_a_task_may_come_as_words_or_on_standard_input(shop):
    expected = shop.ken("context", "cart total")
    assert "def total" in expected.out
    assert shop.ken("context", "cart", "total") == expected
    assert shop.ken("context", "-", stdin="cart total".encode("utf-16")) == expected


def test_a_task_past_the_limit_is_refused(shop):
    run = shop.ken("context", "-", stdin=b"word " * 300_000)
    assert run == (2, "", "ken: the input is over 1,048,576 bytes; shorten it, or raise limits.task_bytes\n")


def test_the_budget_cuts_text_and_never_json(shop):
    shop.write("many.py", "".join(f"def step_{number}(): ...\n" for number in range(100)))
    text = shop.ken("outline", "many.py", "--budget", "100").out
    assert len(text) <= 400
    assert re.search(r"\.\.\. \d+ more", text)
    assert "step_99" in shop.ken("outline", "many.py", "--budget", "100", "--json").out


def test_an_internal_error_is_one_sentence_too(shop, monkeypatch):
    monkeypatch.delenv("KEN_DEBUG")
    monkeypatch.setattr("codeken.operations._session.load_config", lambda *_: 1 / 0)
    run = shop.ken("config")
    assert run.code == 2
    assert re.fullmatch(r"ken: internal error \(ZeroDivisionError.*\); KEN_DEBUG=1 shows .*\n", run.err)


def test_a_closed_pipe_ends_the_command_quietly(shop):
    reader, writer = os.pipe()
    os.close(reader)
    process = shop.spawn("export", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always name files in Unicode")
def test_names_outside_ascii_work_in_an_ascii_locale(shop):
    shop.write("café.py", "def régler(): ...")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out, _ = shop.spawn("outline", "café.py", env=ascii_only, stderr=subprocess.STDOUT).communicate()
    assert "def régler" in out.decode()


@pytest.mark.parametrize("line", ["--help", "config", "find total", "show checkout", "callers total"])
def test_a_piped_command_on_a_fresh_graph_loads_nothing_heavy(shop, line):
    shop.ken("index")
    loaded = imported_by(shop, *line.split())
    assert "msgspec" in loaded
    assert loaded & {"mcp", "rich", "watchdog", "numpy", "networkx", "multiprocessing"} == set()


def test_the_version_loads_no_dependency(folder):
    loaded = imported_by(folder, "--version")
    assert "codeken" in loaded
    assert "msgspec" not in loaded


def test_a_module_in_the_checkout_is_never_imported(shop):
    shop.write("msgspec.py", "raise SystemExit('imported from the checkout')")
    process = shop.spawn("index")
    assert (process.communicate()[1], process.returncode) == (b"", 0)
