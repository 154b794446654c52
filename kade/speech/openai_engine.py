"""The reference engine: openai-whisper, on a GPU where there is one."""

import json
from functools import partial, reduce
from pathlib import Path

import torch
from safetensors.torch import load_file
from whisper.model import ModelDimensions, Whisper

from kade.speech.audio import Samples
from kade.speech.engine import TEMPERATURES, is_noise
from kade.speech.vocabulary import Read
from kade.speech.weights import Weights

# Hugging Face's name for each part, and OpenAI's. They apply in order.
_RENAMES = {
    "model.": "",
    "layers": "blocks",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "final_layer_norm": "mlp_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "attn_layer_norm": "attn_ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_tokens": "token_embedding",
    "embed_positions.weight": "positional_embedding",
}


def load_model(folder: Path) -> Whisper:
    config = json.loads((folder / "config.json").read_bytes())
    model = Whisper(
        ModelDimensions(
            n_mels=config["num_mel_bins"],
            n_vocab=config["vocab_size"],
            n_audio_ctx=config["max_source_positions"],
            n_audio_state=config["d_model"],
            n_audio_head=config["encoder_attention_heads"],
            n_audio_layer=config["encoder_layers"],
            n_text_ctx=config["max_target_positions"],
            n_text_state=config["d_model"],
            n_text_head=config["decoder_attention_heads"],
            n_text_layer=config["decoder_layers"],
        )
    )
    tensors = load_file(folder / "model.safetensors")
    model.load_state_dict({_renamed(name): value for name, value in tensors.items() if name.startswith("model.")})
    return model.to("cuda" if torch.cuda.is_available() else "cpu")


def _renamed(name: str) -> str:
    return reduce(lambda text, pair: text.replace(*pair), _RENAMES.items(), name)


class OpenAIEngine:
    def __init__(self, weights: Weights) -> None:
        self._model = load_model(weights.folder)

    def listen(self, piece: Samples) -> Read:
        return partial(self._read, piece)

    def _read(self, piece: Samples, prompt: str) -> str:
        segments = self._model.transcribe(
            piece,
            language="en",
            initial_prompt=prompt or None,
            temperature=TEMPERATURES,
            beam_size=5,
            condition_on_previous_text=False,
            fp16=self._model.device.type == "cuda",
        )["segments"]
        heard = (part["text"] for part in segments if not is_noise(part["avg_logprob"], part["no_speech_prob"]))
        return "".join(heard).strip()
