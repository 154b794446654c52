"""Writes .env.example, and the tables in docs/reference/settings.md, from the settings themselves."""

import re
from pathlib import Path

from kade import settings
from kade.settings import Settings

ROOT = Path(__file__).parents[2]
MARK = "<!-- `make settings` writes everything below from kade/settings.py. -->\n"
HEADER = """\
# Kade reads `.env` in its data folder, not in this one: `kade doctor` prints the path.
# `kade setup` writes that file for you. Every setting is optional; remove the # to set one.
"""


def groups():
    """The comments in the class are the headings."""
    source = Path(settings.__file__).read_text(encoding="utf-8")
    found = {}
    for heading, name in re.findall(r"^    (?:# (.+)|(\w+): )", source.partition("class Settings(")[2], re.MULTILINE):
        if heading:
            group = heading
        elif name in Settings.model_fields:
            found.setdefault(group, {})[name.upper()] = Settings.model_fields[name]
    return found


def default(field):
    if field.is_required() or field.default is None:
        return ""
    return str(field.default).lower() if isinstance(field.default, bool) else str(field.default)


def example():
    parts = [HEADER]
    for heading, fields in groups().items():
        parts.append(f"\n# ---- {heading}\n")
        for name, field in fields.items():
            if name != "KADE_HOME":
                parts.append(f"\n# {field.description}\n#{name}={default(field)}\n")
    return "".join(parts)


def page():
    parts = [(ROOT / "docs/reference/settings.md").read_text(encoding="utf-8").partition(MARK)[0], MARK]
    for heading, fields in groups().items():
        parts.append(f"\n## {heading}\n\n| Setting | Default | Meaning |\n|---|---|---|\n")
        for name, field in fields.items():
            parts.append(f"| `{name}` | {default(field) and f'`{default(field)}`'} | {field.description} |\n")
    return "".join(parts)


PAGES = {ROOT / ".env.example": example, ROOT / "docs/reference/settings.md": page}

if __name__ == "__main__":
    for path, write in PAGES.items():
        path.write_text(write(), encoding="utf-8")
