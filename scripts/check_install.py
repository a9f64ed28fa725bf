"""Install codeken outside the checkout, from a built wheel and from a git URL, and question each copy.

usage: check_install.py [REPOSITORY]

The questions are about a scratch copy of REPOSITORY, by default of the library rich. The wheel is built from
the work tree, and the git URL names the last commit. It needs a package index, so it is no part of the tests.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from demo import commit_all, copy_rich, scratch_environment

PROJECT = Path(__file__).resolve().parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]

# Each language brings its own grammar and data files, so each must be asked.
TYPESCRIPT = "export class Probe { ping() {} }\nexport function useProbes(all: Probe[]) { all[0].ping(); }\n"
# An install must bring these, since it has no Node.js to build them with.
BUILT_FILES = ["surfaces/web/static/index.html", "surfaces/web/static/main.js"]


def check_answers(environment_folder: Path, project: Path, environment: dict[str, str]) -> str:
    def output(program: str, *arguments: str) -> str:
        command = [str(environment_folder / "bin" / program), *arguments]
        return subprocess.check_output(command, cwd=project, env=environment, text=True)

    location = output("python", "-c", "import codeken; print(codeken.__file__)").strip()
    require(Path(location).is_relative_to(environment_folder), f"codeken was imported from {location}")
    require(Path(location).with_name("py.typed").exists(), "py.typed is not installed")
    for data in BUILT_FILES:
        require(Path(location).parent.joinpath(data).exists(), f"{data} is not installed")

    shutil.rmtree(project / ".ken", ignore_errors=True)
    calls = [json.loads(line) for line in output("ken", "export", "--calls").splitlines()]
    for suffix in (".py", ".ts"):
        call = next((call for call in calls if call["path"].endswith(suffix)), None)
        if call is None:
            sys.exit(f"install check failed: no call in a {suffix} file was resolved")
        found = json.loads(output("ken", "find", call["name"], "--json"))["symbols"]
        require(bool(found), f"`ken find {call['name']}` found nothing")
    require(bool(output("ken", "context", "handle an error")), "`ken context` printed nothing")
    findings = output("python", "-P", "-c", "import codeken; print(codeken.open().check()['findings'])")
    require(findings.strip() == "[]", f"an untouched tree has findings: {findings}")
    return f"{len(calls):,} calls resolved"


def require(condition: bool, problem: str) -> None:
    if not condition:
        sys.exit(f"install check failed: {problem}")


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="ken-install-") as name:
        scratch = Path(name).resolve()
        project = scratch / "project"
        if arguments:
            shutil.copytree(arguments[0], project, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        else:
            copy_rich(project)
        (project / "probe.ts").write_text(TYPESCRIPT, encoding="utf-8")
        environment = scratch_environment(scratch / "home")
        commit_all(project, environment)

        subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", scratch, PROJECT], check=True)
        sources = {"wheel": str(next(scratch.glob("*.whl"))), "git-url": f"git+{PROJECT.as_uri()}"}
        for label, source in sources.items():
            folder = scratch / label
            subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
            install = ["install", "--no-compile", "--constraint", str(PROJECT / "constraints.txt"), source]
            subprocess.run([*PIP, "--python", str(folder), *install], check=True)
            print(f"installed from the {label}: {check_answers(folder, project, environment)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
