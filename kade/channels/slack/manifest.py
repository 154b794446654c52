"""The app that Kade needs in a workspace."""

import json
from importlib.resources import files
from urllib.parse import quote

FILE = files(__package__).joinpath("manifest.json")
MANIFEST = json.loads(FILE.read_text(encoding="utf-8"))
SCOPES = frozenset(MANIFEST["oauth_config"]["scopes"]["bot"])
OPTIONAL_SCOPES = frozenset({"dnd:read"})
"""An app without these was made from an earlier manifest, which had no Home tab either."""


def app_link() -> str:
    """Opens Slack's "create an app" page with the manifest filled in."""
    return f"https://api.slack.com/apps?new_app=1&manifest_json={quote(json.dumps(MANIFEST, separators=(',', ':')))}"
