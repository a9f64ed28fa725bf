import pytest


@pytest.fixture
def found():
    """The findings of one rule, each as `path:line message`."""

    def findings(repo, rule, *arguments):
        every = repo.json("check", *arguments)["findings"]
        return [f"{one['path']}:{one['line']} {one['message']}" for one in every if one["rule"] == rule]

    return findings
