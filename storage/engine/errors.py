"""Telling a database outage, which passes, from a fault in the work, which does not.

Work that met an outage is done again and work at fault is set aside, so a mistake one way loses a
forecast and the other way holds up the whole game.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from questions.refusal import Refusal

_SQLITE_FAULTS = ("ERROR", "CONSTRAINT", "MISMATCH", "RANGE", "TOOBIG")
# SQLSTATE classes: connection, rollback, resources, lock not available, shutdown, system,
# corruption; and a server that has become read-only or has ended an idle transaction.
_POSTGRES_OUTAGES = ("08", "40", "53", "55P03", "57", "58", "XX", "25006", "25P03")


class Unavailable(Exception):
    """The message names the cause and holds none of the work's data."""


class BadStatement(Exception):
    """A fault in the work that the driver reports as if it were an outage."""


UNAVAILABLE = (Unavailable, OperationalError, InterfaceError)
"""The database's trouble, not the request's: the same work may succeed later."""


def outage(error: BaseException | None) -> str | None:
    """The first outage behind an error, if any: a rollback that fails next can hide it."""
    if error is None:
        return None
    if isinstance(error, Unavailable):
        return str(error)
    if earlier := outage(error.__cause__ or error.__context__):
        return earlier
    cause = error.orig if isinstance(error, DBAPIError) else error
    return str(cause).partition("\n")[0] or "no reason given" if _is_outage(cause) else None


def _is_outage(error: BaseException | None) -> bool:
    if isinstance(error, sqlite3.Error):
        name = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
        return name.split("_")[1] not in _SQLITE_FAULTS
    if not type(error).__module__.startswith("psycopg"):
        return False
    import psycopg

    if state := getattr(error, "sqlstate", None):
        return bool(state.startswith(_POSTGRES_OUTAGES))
    return isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)


@contextmanager
def classifying_errors() -> Iterator[None]:
    """Raise `Unavailable` for every outage, and nothing in `UNAVAILABLE` for anything else."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        if reason := outage(error):
            raise Unavailable(reason) from None
        if isinstance(error, UNAVAILABLE):
            raise BadStatement from error
        raise
