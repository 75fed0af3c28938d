"""For tests of thousands of transactions, none of them about threads or power cuts."""

from concurrent.futures import Executor, Future

import pytest

from storage import database


class _Inline(Executor):
    def __init__(self, *_options):
        pass

    def submit(self, job, /, *args):
        future = Future()
        try:
            future.set_result(job(*args))
        except Exception as error:
            future.set_exception(error)
        return future


@pytest.fixture(autouse=True)
def quick_database(monkeypatch):
    """SQLite does not wait for the disk, and transactions run without a change of thread."""
    monkeypatch.setattr(database, "_SQLITE_PRAGMAS", (*database._SQLITE_PRAGMAS, "synchronous=OFF"))
    monkeypatch.setattr(database, "ThreadPoolExecutor", _Inline)
