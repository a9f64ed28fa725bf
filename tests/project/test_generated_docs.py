import re
import subprocess
import sys
from pathlib import Path

from codeken.core.config.settings import rules

PROJECT = Path(__file__).parents[2]


def test_the_command_reference_and_the_api_stub_are_up_to_date():
    check = subprocess.run(
        [sys.executable, PROJECT / "scripts/generate.py", "--check"], capture_output=True, text=True
    )
    assert check.returncode == 0, check.stdout + check.stderr


def test_every_setting_is_documented_with_its_default(repo):
    page = (PROJECT / "docs/configuration.md").read_text(encoding="utf-8")
    documented = dict(re.findall(r"(?m)^\| `([a-z_.]+)` \| `(.*?)` \|", page))
    defaults = dict(re.findall(r"(?m)^(\S+) = (.*)  # default$", repo.ken("config").out))
    assert list(defaults) == list(rules())
    assert documented == defaults
