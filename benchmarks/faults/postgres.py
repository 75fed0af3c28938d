"""A throwaway PostgreSQL server on a free loopback port.

`python -m benchmarks.faults.postgres COMMAND...` runs a command with TEST_POSTGRES_URL set to one.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.processes import free_port

# PostgreSQL will not run as root.
_USER = "postgres" if os.geteuid() == 0 else None


def _programs() -> Path:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda p: float(p.parent.name))
    if debian:
        return debian[-1]
    if found := shutil.which("initdb"):
        return Path(found).parent
    sys.exit("PostgreSQL's server is not installed. On Debian: apt-get install postgresql")


class Cluster:
    def __init__(self, folder: Path, small_wal: bool) -> None:
        self._data = folder / "cluster"
        self._port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self._port}/postgres"
        if _USER:
            shutil.chown(folder, _USER)
        self._options = f"-p {self._port} -h 127.0.0.1 -k ''"
        if small_wal:
            self._options += " -c min_wal_size=32MB -c max_wal_size=64MB"
        if not self._data.exists():
            self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "-N")

    def start(self) -> None:
        self._run("pg_ctl", "start", "-w", "-o", self._options, "-l", os.devnull)

    def crash(self) -> None:
        """Stop with no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "-m", "immediate", check=False)

    def restart(self) -> None:
        self.crash()
        self.start()

    def pids(self) -> list[int]:
        main = (self._data / "postmaster.pid").read_text().split()[0]
        children = subprocess.run(["pgrep", "-P", main], capture_output=True, text=True).stdout
        return [int(pid) for pid in (main, *children.split())]

    def _run(self, program: str, *args: str, check: bool = True) -> None:
        command = [str(_programs() / program), "-D", str(self._data), *args]
        done = subprocess.run(
            command, user=_USER, group=_USER, cwd="/", capture_output=True, text=True
        )
        if check and done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr}")


@contextmanager
def running(folder: Path, small_wal: bool = True) -> Iterator[Cluster]:
    """`small_wal` fits it on a small disk, at the cost of frequent checkpoints."""
    cluster = Cluster(folder, small_wal)
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.crash()


if __name__ == "__main__":
    with TemporaryDirectory(prefix="sixbreak-") as scratch, running(Path(scratch)) as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_POSTGRES_URL": server.url}))
