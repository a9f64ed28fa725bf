"""Where a root and ken's own folders are. It is on the path of every hook, so it needs `os` alone."""

from __future__ import annotations

import os

from codeken.core.platforms import IS_LINUX

CONFIG_NAME = "ken.toml"
FILTERS_FOLDER = ".ken-filters"
_LONGEST_PATH = 4096
# Settings are typed by people, so a larger file is something else.
MAX_SETTINGS_BYTES = 1024 * 1024


def work_tree_of(folder: str) -> str | None:
    """The nearest git work tree that holds a folder, which is given by its real path."""
    while True:
        if os.path.isfile(f"{folder}/.git") or os.path.isfile(f"{folder}/.git/HEAD"):
            return folder
        if folder == (parent := os.path.dirname(folder)):
            return None
        folder = parent


def common_git_folder(top: str) -> str:
    """The folder that all work trees of one repository share."""
    folder = f"{top}/.git"
    if os.path.isfile(folder):
        folder = os.path.join(top, _first_line(folder).removeprefix("gitdir: "))
    if os.path.isfile(f"{folder}/commondir"):
        folder = os.path.join(folder, _first_line(f"{folder}/commondir"))
    return os.path.realpath(folder)


def _first_line(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(_LONGEST_PATH).strip())


def is_too_wide(folder: str) -> bool:
    return folder == os.path.dirname(folder) or folder == os.path.realpath(os.path.expanduser("~"))


def root_around(folder: str) -> str:
    """The work tree that encloses a folder, else that folder itself."""
    top = work_tree_of(folder)
    # A home folder that is kept in git does not make every folder in it one repository.
    return folder if top is None or is_too_wide(top) else top


def project_around(folder: str) -> str | None:
    """A work tree, or a folder that ken was used in. Hooks also fire in a folder of downloads."""
    top = work_tree_of(folder)
    if top is not None and not is_too_wide(top):
        return top
    while not is_too_wide(folder):
        if any(os.path.exists(f"{folder}/{name}") for name in (".ken", CONFIG_NAME, FILTERS_FOLDER)):
            return folder
        folder = os.path.dirname(folder)
    return None


def derived_folder(root: str) -> str:
    """That of the graph and the caches."""
    return os.path.join(root, os.path.expanduser(os.environ.get("KEN_DIR") or ".ken"))


def make_derived_folder(root: str) -> str:
    """The same, after making sure that it exists, and that git ignores it."""
    folder = derived_folder(root)
    if os.path.normpath(folder) == os.path.join(root, ".ken") and os.path.islink(os.path.normpath(folder)):
        raise PermissionError(f"{folder} is a link, which a checkout could aim anywhere")
    # This fails for a work tree that was removed meanwhile, which must not be made again.
    os.stat(root)
    os.makedirs(folder, exist_ok=True)
    ignore = os.path.join(folder, ".gitignore")
    holds_the_root = os.path.join(root, "").startswith(os.path.join(os.path.realpath(folder), ""))
    # A full disk or a kill leaves it empty.
    if not (os.path.lexists(ignore) and os.lstat(ignore).st_size) and not holds_the_root:
        with open(ignore, "w", encoding="utf-8") as file:
            file.write("*\n")
    return folder


def resident_folder(root: str) -> str:
    """That of the resident's socket, and of the markers that prove its answers fresh."""
    return os.path.join(derived_folder(root), "resident")


def user_folder() -> str:
    """That of the user's config, keys and trust."""
    if home := os.environ.get("KEN_HOME"):
        return os.path.expanduser(home)
    if IS_LINUX:
        # As platformdirs has it, which takes as long to import as Python takes to start.
        base = os.environ.get("XDG_CONFIG_HOME", "").strip()
        return os.path.join(base if os.path.isabs(base) else os.path.expanduser("~/.config"), "ken")
    from platformdirs import user_config_dir

    return user_config_dir("ken", appauthor=False)


def user_config_file() -> str:
    return os.path.join(user_folder(), "config.toml")


def start_of(path: str) -> bytes:
    """As much of a file as settings may take. Empty if there is no such file."""
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(MAX_SETTINGS_BYTES)


def mentions(path: str, *words: str) -> bool:
    """Whether a file of settings has one of the words. If not, a hook need not load the config."""
    # Without its zero bytes, UTF-16 reads as ASCII.
    data = start_of(path).replace(b"\0", b"")
    return any(word.encode() in data for word in words)


def is_switched_on(variable: str) -> bool:
    """For an environment variable such as `KEN_OFFLINE`."""
    return os.environ.get(variable, "").strip().lower() not in ("", "0", "false", "no", "off")
