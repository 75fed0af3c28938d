"""Bringing a database up to this program's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, Engine


def config(connection: Connection) -> Config:
    settings = Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return settings


def migrate(engine: Engine) -> None:
    with engine.execution_options(writes=True).begin() as connection:
        command.upgrade(config(connection), "head")
