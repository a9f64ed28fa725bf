"""These tests lift KEN_OFFLINE, so they get a `gh` of their own and can reach nothing but loopback."""

import os
import sys
from datetime import timedelta

import pytest
from github_server import TOKEN, GitHub

from codeken.github import reading


@pytest.fixture(autouse=True)
def gh_logins(home, loopback_only, monkeypatch):
    """A folder with a file for each host that `gh` is logged in to. Like `gh`, it prefers the environment."""
    logins, program = home / "logins", home / "bin/gh"
    logins.mkdir()
    program.parent.mkdir()
    program.write_text(
        '#!/bin/sh\n[ "$1 $2 $3" = "auth token --hostname" ] || exit 2\n'
        'given="$GH_ENTERPRISE_TOKEN$GITHUB_ENTERPRISE_TOKEN$GH_TOKEN$GITHUB_TOKEN"\n'
        f'if [ -n "$given" ]; then echo "$given"; else cat "{logins}/$4"; fi\n'
    )
    program.chmod(0o755)
    if sys.platform == "win32":
        pytest.skip("the stand-in for gh is a shell script")
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return logins


@pytest.fixture
def github(home, monkeypatch):
    server = GitHub()
    monkeypatch.setenv("KEN_GITHUB_API_URL", server.url)
    monkeypatch.setenv("KEN_GITHUB_TOKEN", TOKEN)
    monkeypatch.delenv("KEN_OFFLINE")
    yield server
    server.close()
    assert server.invalid == []


@pytest.fixture
def clone(shop):
    shop.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    return shop


@pytest.fixture
def let_time_pass(monkeypatch):
    """Call it with the minutes by which the reader's clock is ahead."""

    def move(minutes):
        clock = type("Clock", (), {"now": staticmethod(lambda zone: now(zone) + timedelta(minutes=minutes))})
        monkeypatch.setattr(reading, "datetime", clock)

    now = reading.datetime.now
    return move
