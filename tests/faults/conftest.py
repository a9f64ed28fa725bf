import pytest
from chain import Chain


@pytest.fixture
def chain(repo):
    return Chain(repo)
