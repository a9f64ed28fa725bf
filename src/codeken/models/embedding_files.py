"""Where an embedding model lies, and the one function that downloads it."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from codeken.core.config import user_config_path
from codeken.core.errors import KenError
from codeken.core.network import is_offline

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
POOLING = "1_Pooling/config.json"
_TOKENIZER = "tokenizer.json"
# Eight-bit weights come first: they are a quarter of the size, and quicker on a CPU.
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


class ModelFiles(NamedTuple):
    folder: Path
    weights: Path
    tokenizer: Path


def require_extra() -> None:
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub", "numpy"))):
        raise KenError("embeddings need an extra; install it with: pip install 'codeken[embed]'")


def is_hub_name(model: str) -> bool:
    return bool(_HUB_NAME.fullmatch(model))


def local_files(model: str) -> ModelFiles | None:
    """None for a model of the hub that is not downloaded. This never uses the network."""
    if is_hub_name(model):
        return _files_in(_download_folder(model))
    folder = Path(model).expanduser()
    # A relative path would lead into whichever checkout is current, and nothing of a checkout is run.
    if not folder.is_absolute():
        raise KenError(
            f'embed.model is "{model:.100}"; give a hub name such as {DEFAULT_MODEL}, or a full path'
        )
    if files := _files_in(folder):
        return files
    raise KenError(f"{folder} holds no model; it needs {_TOKENIZER}, and model.onnx or onnx/model.onnx")


def download(model: str) -> ModelFiles:
    """Only the tokenizer and one file of ONNX weights are fetched. The folder appears whole or not at all."""
    if is_offline():
        raise KenError(
            f"KEN_OFFLINE is set, so {model} is not downloaded; unset it, or set embed.model to a folder"
        )
    folder = _download_folder(model)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        fetched = Path(scratch, "model")
        _fetch(model, fetched)
        shutil.rmtree(folder, ignore_errors=True)
        os.replace(fetched, folder)
    files = _files_in(folder)
    assert files is not None
    return files


def _fetch(model: str, folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import HfApi

    hub = HfApi(token=False)
    try:
        offered = set(hub.list_repo_files(model))
        weights = [name for name in _WEIGHTS if name in offered][:1]
        if not weights or _TOKENIZER not in offered:
            raise KenError(
                f"{model} has no ONNX weights and {_TOKENIZER}; name one that has, as {DEFAULT_MODEL}"
            )
        for name in offered.intersection([*weights, _TOKENIZER, POOLING]):
            hub.hf_hub_download(model, name, local_dir=folder)
    except KenError:
        raise
    except Exception as error:  # The hub's client lets the errors of its own libraries through.
        cause = str(error).strip().partition("\n")[0]
        raise KenError(f"cannot download {model} ({cause:.150}); check the name and the network") from error


def _download_folder(model: str) -> Path:
    if os.environ.get("KEN_HOME"):
        home = user_config_path().parent
    else:
        from platformdirs import user_cache_path

        home = user_cache_path("ken", appauthor=False)
    return home / "models" / model.replace("/", "--")


def _files_in(folder: Path) -> ModelFiles | None:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    return (
        ModelFiles(folder, weights, folder / _TOKENIZER)
        if weights and (folder / _TOKENIZER).is_file()
        else None
    )
