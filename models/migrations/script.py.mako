"""${message.capitalize()}."""

import sqlalchemy as sa
from alembic import op

${imports}

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade() -> None:
% for line in ("    " + upgrades).splitlines():
% if "# ###" not in line:
${line.replace(", unique=False", "")}
% endif
% endfor
