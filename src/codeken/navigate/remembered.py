"""Results that take a pass over the whole graph, kept until the graph changes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from typing import TypeVar

import msgspec

from codeken.index.repository import Repository
from codeken.store.web import blobs

T = TypeVar("T")


def remembered(repository: Repository, name: str, kind: type[T], work_out: Callable[[], T]) -> T:
    """Only the latest result of each name is kept."""
    cache, key = repository.cache, f"result {name}"
    # Epochs start again when a graph is deleted, so the files themselves say which graph this is.
    state = (repository.fingerprint, repository.config.tests, sorted(blobs(repository.graph).items()))
    version = blake2b(msgspec.msgpack.encode(state), digest_size=16).digest()
    stored = cache.read([key]).get(key, b"")
    if stored.startswith(version):
        with suppress(msgspec.DecodeError):
            return msgspec.msgpack.decode(stored[len(version) :], type=kind)
    result = work_out()
    cache.write({key: version + msgspec.msgpack.encode(result)})
    return result
