"""Each game is seeded once, and every run gets its own copy."""

import hashlib
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sqlalchemy.orm import Session

from benchmarks import games
from benchmarks.games import Seeder, Shape
from storage.engine.database import connect, parse_url
from storage.migrations import migrate
from tests.support.processes import ROOT


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


class Store:
    """SQLite databases in a folder. With `keep`, seeded games are left there for the next run."""

    title = "SQLite"

    def __init__(self, folder: Path, seed: int, keep: bool) -> None:
        self._folder, self._seed, self._keep = folder, seed, keep
        self._prefix = f"bench_{_digest(bytes(folder))}"

    def close(self) -> None:
        self._drop_all(f"{self._prefix}_run" if self._keep else self._prefix)

    def _drop_all(self, prefix: str) -> None:
        for name in self._names():
            if name.startswith(prefix):
                self._drop(name)

    @contextmanager
    def copy_of(self, shape: Shape | None) -> Iterator[str]:
        """Yield the address of a fresh copy of a game, or with no shape an empty database."""
        with self._scratch(self._seeded(shape) if shape else None) as name:
            yield self._url(name)

    @contextmanager
    def _scratch(self, template: str | None) -> Iterator[str]:
        name = f"{self._prefix}_run_{uuid.uuid4().hex}"
        self._create(name, template)
        try:
            yield name
        finally:
            self._drop_all(name)

    def _seeded(self, shape: Shape) -> str:
        # A kept game is of no use once the tables or the recipe have changed.
        sources = [*sorted(ROOT.glob("storage/migrations/versions/*.py")), Path(games.__file__)]
        any_version = f"{self._prefix}_{shape.name}"
        name = f"{any_version}_{_digest(b''.join(map(Path.read_bytes, sources)))}"
        if name not in self._names():
            self._drop_all(any_version)
            started = time.perf_counter()
            with self._scratch(None) as draft:
                engine = connect(self._url(draft))
                migrate(engine)
                with Session(engine, expire_on_commit=False) as db:
                    Seeder(db, np.random.default_rng(self._seed)).seed(shape)
                engine.dispose()
                self._finish(draft, name)
            taken = time.perf_counter() - started
            print(f"Seeded the {shape.name} game on {self.title} in {taken:.0f} s", file=sys.stderr)
        return name

    def _url(self, name: str) -> str:
        return f"sqlite:///{self._folder / name}"

    def _names(self) -> list[str]:
        return [path.name for path in self._folder.iterdir()]

    def _create(self, name: str, template: str | None) -> None:
        if template:
            shutil.copyfile(self._folder / template, self._folder / name)
            # Otherwise the bot's first checkpoint would wait for the whole copy to reach the disk.
            with (self._folder / name).open("r+b") as file:
                os.fsync(file)

    def _finish(self, draft: str, name: str) -> None:
        (self._folder / draft).rename(self._folder / name)

    def _drop(self, name: str) -> None:
        (self._folder / name).unlink()


class PostgresStore(Store):
    """Databases of its own on a PostgreSQL server."""

    title = "PostgreSQL"

    def __init__(self, folder: Path, seed: int, keep: bool, server: str) -> None:
        super().__init__(folder, seed, keep)
        self._server = server

    def _execute(self, statement: str, database: str | None = None) -> list[str]:
        engine = connect(self._url(database) if database else self._server)
        try:
            with engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
                result = connection.exec_driver_sql(statement)
                return list(result.scalars()) if result.returns_rows else []
        finally:
            engine.dispose()

    def _url(self, name: str) -> str:
        return parse_url(self._server).set(database=name).render_as_string(hide_password=False)

    def _names(self) -> list[str]:
        return self._execute("SELECT datname FROM pg_database")

    def _create(self, name: str, template: str | None) -> None:
        self._execute(
            f"CREATE DATABASE {name} TEMPLATE {template or 'template0'} STRATEGY FILE_COPY"
        )

    def _finish(self, draft: str, name: str) -> None:
        # As autovacuum would have, long before a real game grew so large.
        self._execute("VACUUM ANALYZE", draft)
        self._execute(f"ALTER DATABASE {draft} RENAME TO {name}")

    def _drop(self, name: str) -> None:
        self._execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
