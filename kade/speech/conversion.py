"""Rewrites Hugging Face Whisper weights as CTranslate2 int8. CTranslate2's own converter needs PyTorch."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    spec = _spec_class()(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    tensors = _Tensors(source / "model.safetensors")
    _fill_encoder(spec.encoder, tensors)
    _fill_decoder(spec.decoder, tensors)
    spec.register_vocabulary(_tokens(source, config["vocab_size"]))
    spec.config.suppress_ids = config.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = config.get("begin_suppress_tokens") or []
    spec.config.lang_ids = []
    spec.config.alignment_heads = [(config["decoder_layers"] - 1, 0)]
    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _spec_class() -> Any:
    """Its module loads PyTorch wherever that is installed, which would cost seconds and hundreds of megabytes."""
    kept_out = sys.modules.setdefault("torch", None) is None  # type: ignore[arg-type]
    try:
        from ctranslate2.specs import WhisperSpec
    finally:
        if kept_out:
            del sys.modules["torch"]
    return WhisperSpec


class _Tensors:
    def __init__(self, path: Path) -> None:
        self._path = path

    def __getitem__(self, name: str) -> Any:
        # Whisper was published in float16, so this loses nothing. With the file unmapped after each tensor,
        # it keeps the peak at a third of what loading the file whole would take.
        with safe_open(self._path, "numpy") as file:
            return file.get_tensor(f"model.{name}").astype(np.float16)

    def linear(self, spec: Any, *names: str) -> None:
        """Several names are fused into one layer. Whisper's key projections have no bias."""
        weights = [self[f"{name}.weight"] for name in names]
        spec.weight = np.concatenate(weights)
        spec.bias = np.concatenate(
            [
                np.zeros(len(weight), weight.dtype) if name.endswith("k_proj") else self[f"{name}.bias"]
                for name, weight in zip(names, weights, strict=True)
            ]
        )

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]


def _fill_stack(spec: Any, tensors: _Tensors, side: str) -> None:
    spec.position_encodings.encodings = tensors[f"{side}.embed_positions.weight"]
    tensors.norm(spec.layer_norm, f"{side}.layer_norm")
    for index, layer in enumerate(spec.layer):
        name = f"{side}.layers.{index}"
        tensors.norm(layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
        tensors.linear(layer.self_attention.linear[0], *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        tensors.linear(layer.self_attention.linear[1], f"{name}.self_attn.out_proj")
        tensors.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
        tensors.linear(layer.ffn.linear_0, f"{name}.fc1")
        tensors.linear(layer.ffn.linear_1, f"{name}.fc2")


def _fill_encoder(spec: Any, tensors: _Tensors) -> None:
    _fill_stack(spec, tensors, "encoder")
    tensors.linear(spec.conv1, "encoder.conv1")
    tensors.linear(spec.conv2, "encoder.conv2")


def _fill_decoder(spec: Any, tensors: _Tensors) -> None:
    _fill_stack(spec, tensors, "decoder")
    spec.embeddings.weight = spec.projection.weight = tensors["decoder.embed_tokens.weight"]
    for index, layer in enumerate(spec.layer):
        name = f"decoder.layers.{index}.encoder_attn"
        tensors.norm(layer.attention.layer_norm, f"{name}_layer_norm")
        tensors.linear(layer.attention.linear[0], f"{name}.q_proj")
        tensors.linear(layer.attention.linear[1], f"{name}.k_proj", f"{name}.v_proj")
        tensors.linear(layer.attention.linear[2], f"{name}.out_proj")


def _tokens(source: Path, count: int) -> list[str]:
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    timestamps = (f"<|{step * 0.02:.2f}|>" for step in range(count - len(ids)))
    return [*sorted(ids, key=ids.__getitem__), *timestamps]
