"""The user's API keys. Each is stored under the URL that it is for, and is given to no other."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from codeken.core.config import user_config_path
from codeken.core.errors import KenError
from codeken.core.platforms.files import is_open_to_others
from codeken.core.settings_files import locked, read_settings_file, replace_privately

# Some gateways take a signed token of a few kilobytes.
LONGEST_KEY = 8_192


def keys_path() -> Path:
    """Its name is that of a credential file, so ken never indexes it, wherever it lies."""
    return user_config_path().with_name("credentials.json")


def urls_with_keys() -> list[str]:
    return sorted(_stored())


def key_for(url: str) -> str:
    """Empty if there is none."""
    key, path = _stored().get(url, ""), keys_path()
    if key and is_open_to_others(path.stat()):
        raise KenError(f"other users can open {path}; run `chmod 600` on it, and think of renewing the keys")
    return key and _checked(key)


def store_key(url: str, key: str) -> None:
    key = _checked(key.strip())
    with _editing() as keys:
        keys[url] = key


def remove_key(url: str) -> None:
    with _editing() as keys:
        keys.pop(url, None)


def _checked(key: str) -> str:
    if not key:
        raise KenError("the key is empty, so nothing was stored; paste it, or pipe it in")
    if not re.fullmatch(rf"[!-~]{{1,{LONGEST_KEY}}}", key):
        raise KenError(
            "that is no key, which is one word of plain characters; give `ken auth set` the key alone"
        )
    return key


def _stored() -> dict[str, str]:
    path = keys_path()
    try:
        return msgspec.json.decode(read_settings_file(path).strip() or "{}", type=dict[str, str])
    except msgspec.DecodeError:
        raise KenError(f"{path} is damaged, and was left as it is; mend it, or move it aside") from None


@contextmanager
def _editing() -> Iterator[dict[str, str]]:
    with locked(keys_path()):
        keys = _stored()
        yield keys
        text = msgspec.json.format(msgspec.json.encode(keys)).decode()
        replace_privately(keys_path().resolve(), f"{text}\n")
