"""The manual's examples work, and its links lead somewhere."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from build_site import menu

from codeken.core.errors import KenError
from codeken.surfaces.cli.commands import all_commands, commands_named
from codeken.surfaces.cli.parsing import parse_arguments, split_command

PROJECT = Path(__file__).parents[2]
PAGES = {
    page: page.read_text(encoding="utf-8") for page in [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]
}
FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")


def blocks(page, *languages):
    return [text for language, text in FENCE.findall(PAGES[PROJECT / page]) if language in languages]


def test_the_tutorial_prints_what_it_shows(tmp_path):
    session = "".join(blocks("docs/tutorial.md", "console"))
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", session)
    assert len(steps) > 10
    shutil.copytree(PROJECT / "examples", tmp_path / "clone/examples")
    script = "".join(f"{command}\nprintf '\\0'\n" for command, _ in steps)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    options = {"cwd": tmp_path / "clone", "env": environment, "stdin": subprocess.DEVNULL, "text": True}
    printed = subprocess.check_output(["sh", "-c", script], stderr=subprocess.STDOUT, **options)
    for (command, shown), output in zip(steps, printed.split("\0")[:-1], strict=True):
        assert doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS), f"$ {command}\n{output}"


def test_the_python_example_runs(shop, monkeypatch, capsys):
    shop.write("shop/till.py", "from shop.orders import checkout\ncheckout(None)\n")
    monkeypatch.chdir(shop.root)
    exec(*blocks("docs/python-api.md", "python"), {})
    assert capsys.readouterr().out == "shop/till.py 2\n"


def command_lines(page):
    prose = FENCE.sub("", PAGES[page]).replace("\\|", "|")
    quoted = [line.replace("\n", " ") for line in re.findall(r"`([^`]+)`", prose)]
    for line in [*quoted, *(line for block in blocks(page, "sh") for line in block.splitlines())]:
        # Brackets and bars describe a form, and are no example.
        if (found := re.match(r"(?:\w+=\S+ )*ken (.*?)(?: [|>#&].*)?$", line)) and not re.search(
            r"\[|\w\|", line
        ):
            yield found[1]


def problem_with(line):
    words = [word for word in shlex.split(line) if word not in ("--help", "--version", "COMMAND", "help")]
    if not words or (len(words) == 1 and commands_named(words[0])):
        return None
    try:
        operation, words = split_command(words)
        given = parse_arguments(operation, words)
        for name, parameter in operation.parameters.items():
            if parameter.choices and given.get(name) and not str(given[name]).isupper():
                parameter.checked(given[name], parameter.label)
    except KenError as error:
        # Prose may name a flag without its value.
        return None if "needs a value" in str(error) else f"ken {line}: {error}"
    return None


def test_every_command_line_is_one_that_ken_takes():
    lines = {line for page in PAGES for line in command_lines(page)}
    lines |= {command.example.removeprefix("ken ") for command in all_commands()}
    assert len(lines) > 300
    assert problem_with("find total --knid class")
    assert sorted(filter(None, map(problem_with, lines))) == []


SETTINGS = [
    pytest.param(block, id=page.stem)
    for page in sorted(PAGES)
    for block in blocks(page, "toml")
    # These are a filter, a package, and cases for `ken benchmark`.
    if not block.startswith(("commands =", "[project]", "[[case]]"))
]


@pytest.mark.parametrize("sample", SETTINGS)
def test_every_sample_of_settings_loads(sample, repo, home):
    """Some are the user's alone, and some a repository's."""
    user = home / "ken/config.toml"
    user.parent.mkdir()
    user.write_text(sample, encoding="utf-8")
    as_the_users = repo.ken("config")
    user.unlink()
    as_the_projects = repo.write("ken.toml", sample).ken("config")
    assert (0, "") in [(run.code, run.err) for run in (as_the_users, as_the_projects)]


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", PAGES[page]))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere():
    broken = []
    for page, text in PAGES.items():
        prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))
        for link in re.findall(r'(?:\]\(|src="|srcset=")(?!https?:)([^)"]+)', prose):
            path, _, anchor = link.partition("#")
            target = Path(os.path.normpath(page.parent / path)) if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_the_readme_lists_every_page_once():
    listed = [page.file for pages in menu().values() for page in pages]
    assert sorted(listed) == sorted(page.name for page in PROJECT.glob("docs/*.md"))
