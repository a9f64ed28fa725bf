"""Severities, silencing comments, sweeps and output formats."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from codeken.change.findings import RULES

PROJECT = Path(__file__).parents[2]
CALLS = "from shop.cart import Cart\n\n{}\nCart().total(){}\nCart().total()\n"


def lines(repo, *arguments):
    return [finding["line"] for finding in repo.json("check", *arguments)["findings"]]


@pytest.mark.parametrize(
    ("above", "beside", "left"),
    [
        ("", "  # ken: ignore[call-mismatch] it is patched", [5]),
        ("", "  # ken: ignore[cycle, CALL_MISMATCH]", [5]),
        ("", "  # noqa # ken: ignore call-mismatch", [5]),
        ("# ken: ignore because it's patched", "", [5]),
        ("", "  # ken: ignore[cycle]", [4, 5]),
        ("", "  # ken: ignore cycle", [4, 5]),
        ("", ', "# ken: ignore"', [4, 5]),
        ("print()  # ken: ignore", "", [4, 5]),
    ],
)
def test_a_comment_silences_one_finding(shop, above, beside, left):
    assert lines(shop.write("use.py", CALLS.format(above, beside))) == left


def test_staged_findings_are_silenced_by_staged_comments_only(shop):
    shop.write("use.py", CALLS.format("", "")).git("add", "use.py")
    shop.write("use.py", CALLS.format("# ken: ignore", ""))
    assert lines(shop, "--staged") == [4, 5]


def test_a_comment_above_a_decorator_silences_dead_code_everywhere(folder):
    folder.write(
        "a.py", "import functools\n# ken: ignore[dead-code]\n@functools.cache\ndef f(): ...\ndef g(): ...\n"
    )
    assert lines(folder, "--sweep") == [symbol["line"] for symbol in folder.json("dead")["symbols"]] == [5]


def test_a_severity_decides_the_exit_code(shop):
    shop.write("use.py", CALLS.format("", ""))
    for severity, code, ending in [
        ("Warning", 0, "2 warnings\n"),
        ("off", 0, "2 files\n"),
        ("error", 1, "2 errors\n"),
    ]:
        run = shop.write("ken.toml", f'[check.severity]\ncall_mismatch = "{severity}"\n').ken("check")
        assert run.code == code and run.out.endswith(ending)


def test_a_misspelt_rule_is_named(shop):
    assert "did you mean cycle" in shop.write("ken.toml", 'check.severity.cylce = "off"\n').ken("check").err


def test_a_sweep_reports_old_findings_and_keeps_to_paths(shop):
    shop.write("use.py", CALLS.format("", "")).commit()
    assert lines(shop) == []
    assert lines(shop, "--sweep", "use.py") == [4, 5]
    assert shop.ken("check", "--sweep").code == 1
    assert shop.ken("check", "--sweep", "--base", "HEAD").code == 2


def test_formats_are_whole_and_escape_what_users_wrote(shop):
    shop.write("a b,%é.py", CALLS.format("", ""))
    assert shop.ken("check", "--format", "json").out == shop.ken("check", "--json").out
    annotations = shop.ken("check", "--format", "github", "--budget", 20)
    assert annotations.code == 1 and annotations.out.count("\n") == 2
    assert annotations.out.startswith(
        "::error file=a b%2C%25é.py,line=4,title=ken call-mismatch::Cart.total "
    )
    [run] = json.loads(shop.ken("check", "--format", "sarif", "--budget", 20).out)["runs"]
    result = run["results"][0]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "call-mismatch"
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]) == ("a%20b%2C%25%C3%A9.py", {"startLine": 4})


def test_formats_give_git_s_paths_when_the_root_is_a_folder(repo):
    repo.write({"api/a.py": "def f(): ...\n", "api/b.py": "from a import f\n"}).commit()
    repo.write("api/a.py", "")
    assert "::error file=api/b.py," in repo.ken("check", "--root", "api", "--format", "github").out
    assert '"uri": "api/b.py"' in repo.ken("check", "--root", "api", "--format", "sarif").out
    assert repo.json("check", "--root", "api")["findings"][0]["path"] == "b.py"


def test_no_findings_is_still_a_document(shop):
    assert json.loads(shop.ken("check", "--format", "sarif").out)["runs"][0]["results"] == []
    assert shop.ken("check", "--format", "github") == (0, "", "")


def test_the_pre_commit_hook_stops_a_broken_commit(shop):
    hook = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())[0]
    command = [sys.executable, "-m", "codeken", *shlex.split(hook["entry"])[1:]]
    shop.write(".git/hooks/pre-commit", f"#!/bin/sh\nexec {shlex.join(command)}\n")
    (shop.root / ".git/hooks/pre-commit").chmod(0o755)
    shop.write("use.py", CALLS.format("", "")).git("add", "use.py")
    refused = subprocess.run(["git", "commit", "-m", "Break"], cwd=shop.root, capture_output=True, text=True)
    assert refused.returncode == 1 and "call-mismatch use.py:4" in refused.stderr
    shop.write("use.py", "x = 1\n").commit()


def test_every_rule_is_documented():
    page = (PROJECT / "docs/check.md").read_text(encoding="utf-8")
    assert [rule for rule in RULES if f"| `{rule}` |" not in page] == []
