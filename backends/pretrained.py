"""A pretrained speech encoder, from Hugging Face or from a folder."""

from __future__ import annotations

import logging
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from wordbind.errors import WordbindError, require_extra, unknown

if TYPE_CHECKING:
    from wordbind.models.audio.whisper import Whisper

PUBLISHED = {"whisper": "openai/whisper-tiny"}
WEIGHTS = "model.safetensors"


@cache
def load_encoder(name: str) -> Whisper:
    """By one of the `PUBLISHED` names, or from a folder that holds the `model.safetensors` of any size of Whisper."""
    safetensors, _ = require_extra("safetensors", "encoder"), require_extra("threadpoolctl", "encoder")
    from wordbind.models.audio.whisper import Whisper

    if name in PUBLISHED:
        file = _fetched(name)
    elif not Path(name).exists():
        raise unknown("encoder or folder", name, [*PUBLISHED, "FOLDER"])
    elif not (file := Path(name) / WEIGHTS).is_file():
        raise WordbindError(f"the encoder '{name}' must be a folder that holds a Whisper's {WEIGHTS}")
    try:
        with safetensors.safe_open(file, "numpy") as tensors:
            keys = {key.partition("encoder.")[2]: key for key in tensors.keys() if "encoder." in key}  # noqa: SIM118
            return Whisper({part: tensors.get_tensor(key) for part, key in keys.items()})
    except (safetensors.SafetensorError, KeyError, OSError, TypeError, ValueError) as error:
        raise WordbindError(f"{file} is damaged, or is not a Whisper in float16 or float32") from error


def _fetched(name: str) -> Path:
    """From Hugging Face's cache without a look at the network, or else downloaded into it with a progress bar."""
    hub = require_extra("huggingface_hub", "encoder")
    if isinstance(cached := hub.try_to_load_from_cache(PUBLISHED[name], WEIGHTS), str):
        return Path(cached)
    logging.getLogger("wordbind").info(f"downloading {PUBLISHED[name]} from Hugging Face, once")
    try:
        # Unlike the download, this does not try again for half a minute where there is no network.
        hub.get_hf_file_metadata(hub.hf_hub_url(PUBLISHED[name], WEIGHTS))
        return Path(hub.hf_hub_download(PUBLISHED[name], WEIGHTS))
    except Exception as error:  # the hub passes on the errors of whichever HTTP library it uses
        cause = type(error.__cause__ or error).__name__
        raise WordbindError(
            f"cannot download {PUBLISHED[name]} from Hugging Face ({cause}); "
            f"connect to the network once, or name a folder that holds its {WEIGHTS}"
        ) from error
