import pytest


@pytest.fixture
def commit_as(repo, monkeypatch):
    """Write files and commit them as a person, on a day of 2024."""

    def commit(name, files, message="Change", day="01-01", email=None):
        monkeypatch.setenv("GIT_AUTHOR_NAME", name)
        monkeypatch.setenv("GIT_AUTHOR_EMAIL", email or f"{name.lower()}@example.com")
        for role in ("AUTHOR", "COMMITTER"):
            monkeypatch.setenv(f"GIT_{role}_DATE", f"2024-{day}T12:00:00Z")
        return repo.write(files).commit(message)

    return commit
