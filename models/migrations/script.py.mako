"""${message.capitalize()}."""

import sqlalchemy as sa
from alembic import op

${imports}
% if not down_revision:
from kade.models.notes import create_search_index
% endif

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade() -> None:
% for line in ("    " + upgrades).splitlines():
% if "# ###" not in line:
${line.replace(", unique=False", "")}
% endif
% endfor
% if not down_revision:
    create_search_index(op.get_bind())
% endif
