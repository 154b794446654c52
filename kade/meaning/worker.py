"""The encoder's process. It answers each line of JSON text with that text's vector, until its input closes."""

import json
import sys
from contextlib import suppress

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from kade.meaning import weights

_MOST_TOKENS = 128


def main() -> None:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    network = onnxruntime.InferenceSession(weights.folder() / weights.NETWORK, options, ["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(str(weights.folder() / weights.TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    # One text at a time: in a quantised network, the rest of a batch would change each text's result.
    for line in sys.stdin:
        ids = np.array([tokenizer.encode(json.loads(line)).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = network.run(None, inputs)[0][0].mean(axis=0)
        print(json.dumps((vector / np.linalg.norm(vector)).tolist()), flush=True)


if __name__ == "__main__":
    # Ctrl-C reaches the whole process group, and the parent does the explaining.
    with suppress(KeyboardInterrupt):
        main()
