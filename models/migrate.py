"""Bringing a database to this version's format."""

from sqlmodel import SQLModel

from kade.models.database import Database


def migrate(database: Database) -> None:
    SQLModel.metadata.create_all(database.engine)
