"""These tests lift KEN_OFFLINE, so they can reach nothing but loopback, and no agent's real program."""

import shutil

import pytest
from model_server import ModelServer

from codeken.core.config import load_config
from codeken.models.client import Client
from codeken.models.routes import chosen_route


@pytest.fixture(autouse=True)
def isolated(home, loopback_only, monkeypatch):
    (home / "bin").mkdir()
    (home / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(home / "bin"))
    monkeypatch.delenv("KEN_OFFLINE")


@pytest.fixture
def server():
    server = ModelServer()
    yield server
    server.close()


@pytest.fixture
def local(server, folder):
    """The server, as the user's one route."""
    assert folder.ken("models", "add", "local", "--url", server.url, "--model", "tiny").code == 0
    return server


@pytest.fixture
def connect():
    def client_of(name=None):
        config = load_config(None)
        return Client(chosen_route(config, name), config, None)

    return client_of
