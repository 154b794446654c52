"""Run by Alembic, on the connection that Kade hands it."""

from alembic import context
from sqlmodel import SQLModel

from kade.models.migrate import VERSION

context.configure(target_metadata=SQLModel.metadata, version_table=VERSION.name, **context.config.attributes)
context.run_migrations()
