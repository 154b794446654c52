"""Where the encoder's weights are, and how they get there. `python -m kade.meaning.weights` downloads them."""

import sys
from pathlib import Path

from platformdirs import user_cache_path

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""The classifiers were fitted to these very weights."""
TOKENIZER = "tokenizer.json"
NETWORK = "onnx/model_quantized.onnx"
MEGABYTES = 23


def folder() -> Path:
    return user_cache_path("kade", appauthor=False) / "encoder" / REVISION


def present() -> bool:
    return all((folder() / name).is_file() for name in (TOKENIZER, NETWORK))


def download() -> None:
    """Fetch the files, with the hub's progress bars. Each appears only once it is whole."""
    from huggingface_hub import hf_hub_download

    for name in (TOKENIZER, NETWORK):
        hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder(), token=False)


if __name__ == "__main__":
    try:
        download()
    # The hub raises its own errors, its HTTP client's and the disk's, with no common base.
    except (Exception, KeyboardInterrupt) as error:
        sys.exit(f"The sentence encoder was not downloaded from huggingface.co ({type(error).__name__}).")
