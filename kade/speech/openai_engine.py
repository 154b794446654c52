"""The reference engine: openai-whisper, on a GPU where there is one."""

import json
from functools import cache, partial, reduce
from pathlib import Path

import torch
from safetensors.torch import load_file
from whisper.audio import log_mel_spectrogram, pad_or_trim
from whisper.model import ModelDimensions, Whisper
from whisper.tokenizer import get_tokenizer

from kade.speech.audio import Samples
from kade.speech.engine import TEMPERATURES, Hearing, is_noise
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
        self._model = load_model(weights.folder).requires_grad_(False)
        self._tokenizer = get_tokenizer(
            self._model.is_multilingual, num_languages=self._model.num_languages, language="en", task="transcribe"
        )

    def listen(self, piece: Samples) -> Hearing:
        encoded = cache(partial(self._encode, piece))
        return Hearing(
            self._read(piece, None),
            partial(self._read, piece),
            partial(self._tokenizer.encode, disallowed_special=()),
            lambda text, prompt: self._log_probabilities(encoded(), text, prompt),
        )

    def _read(self, piece: Samples, prompt: str | None) -> str:
        segments = self._model.transcribe(
            piece,
            language="en",
            initial_prompt=prompt,
            temperature=TEMPERATURES,
            condition_on_previous_text=False,
            fp16=self._model.device.type == "cuda",
        )["segments"]
        heard = (part["text"] for part in segments if not is_noise(part["avg_logprob"], part["no_speech_prob"]))
        return "".join(heard).strip()

    def _encode(self, piece: Samples) -> torch.Tensor:
        mel = log_mel_spectrogram(pad_or_trim(piece), self._model.dims.n_mels, device=self._model.device)
        encoded: torch.Tensor = self._model.embed_audio(mel[None])
        return encoded

    def _log_probabilities(self, encoded: torch.Tensor, text: list[int], prompt: list[int]) -> list[float]:
        start = [self._tokenizer.sot_prev, *prompt] if prompt else []
        start += self._tokenizer.sot_sequence_including_notimestamps
        logits = self._model.logits(torch.tensor([start + text], device=self._model.device), encoded)
        scores = logits[0, len(start) - 1 : -1, : self._tokenizer.eot].log_softmax(-1)
        return [float(row[token]) for row, token in zip(scores, text, strict=True)]
