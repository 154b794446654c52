"""No benchmark sees the developer's own settings, so none can fill their database or spend on their key."""

import os
from tempfile import TemporaryDirectory

from kade.settings import Settings

for _name in [name for name in os.environ if name.lower() in Settings.model_fields]:
    del os.environ[_name]
_HOME = TemporaryDirectory(ignore_cleanup_errors=True)
os.environ["KADE_HOME"] = _HOME.name
