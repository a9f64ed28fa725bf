"""Show find, context and a caught breakage, on a scratch copy of `rich`, which is installed with ken."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import rich

EDITED_FILE = "rich/text.py"
BEFORE = 'def pad_left(self, count: int, character: str = " ")'
AFTER = "def pad_left(self, count: int, character: str)"


def scratch_environment(home: Path) -> dict[str, str]:
    """The user's own settings, for git or for ken, neither affect the run nor are touched by it."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "KEN_"))}
    own = {"KEN_HOME": str(home), "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return inherited | own


def commit_all(project: Path, environment: dict[str, str]) -> None:
    identity = ["-c", "user.name=ken", "-c", "user.email=ken@example.com"]
    for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message", "Start"]):
        subprocess.run(["git", *identity, *arguments], cwd=project, env=environment, check=True)


def copy_rich(project: Path) -> None:
    shutil.copytree(
        Path(rich.__file__).parent, project / "rich", ignore=shutil.ignore_patterns("__pycache__")
    )


def show(project: Path, environment: dict[str, str]) -> None:
    def ken(*arguments: str, expect: int = 0) -> None:
        print(f"$ ken {shlex.join(arguments)}", flush=True)
        done = subprocess.run([sys.executable, "-m", "codeken", *arguments], cwd=project, env=environment)
        if done.returncode != expect:
            sys.exit(f"The demo expected exit code {expect}, and got {done.returncode}.")

    print("\n1. Find a symbol from loose words. The first question builds the index.\n")
    ken("find", "pad left", "--limit", "3")

    print("\n2. Gather the code for a task, within a budget of tokens.\n")
    ken("context", "pad text on the left with a character", "--budget", "500")

    print(f"\n3. Take away a default in {EDITED_FILE}. Only the calls that relied on it are named.\n")
    file = project / EDITED_FILE
    source = file.read_text(encoding="utf-8")
    if BEFORE not in source:
        sys.exit("The demo needs the version of rich in constraints.txt; run `make clean demo`.")
    file.write_text(source.replace(BEFORE, AFTER), encoding="utf-8")
    print(f"- {BEFORE}\n+ {AFTER}\n")
    ken("check", expect=1)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="ken-demo-") as scratch:
        project = Path(scratch, "project")
        environment = scratch_environment(Path(scratch, "home"))
        copy_rich(project)
        commit_all(project, environment)
        print(f"The code is a scratch copy of the library rich: {len(list(project.rglob('*.py')))} files.")
        show(project, environment)
    print(f"\nNow in a repository of your own: {Path(sys.executable).with_name('ken')} map")


if __name__ == "__main__":
    main()
