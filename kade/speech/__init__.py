"""Speech to text, on this machine."""

import os

# ONNX Runtime, which finds the speech, and the Hugging Face client both report home unless told not to as they load.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
