"""A disk that can be filled: a small tmpfs, or without the right to mount, a file-size limit."""

import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory


@dataclass
class Disk:
    folder: Path
    mounted: bool

    @property
    def method(self) -> str:
        return "tmpfs" if self.mounted else "file-size limit"

    @contextmanager
    def full(self, writers: Iterable[int]) -> Iterator[None]:
        ballast, pids = self.folder / "ballast", [] if self.mounted else list(writers)
        if self.mounted:
            with suppress(OSError), ballast.open("wb", buffering=0) as file:
                while True:
                    file.write(bytes(2**20))
        _limit_file_size(pids, "0")
        try:
            yield
        finally:
            ballast.unlink(missing_ok=True)
            _limit_file_size(pids, "unlimited")


def _limit_file_size(pids: list[int], size: str) -> None:
    """As each process's owner: PostgreSQL has a user of its own."""
    for pid in pids:
        with suppress(FileNotFoundError):
            owner = Path(f"/proc/{pid}").stat()
            command = ["prlimit", f"--pid={pid}", f"--fsize={size}:"]
            subprocess.run(command, user=owner.st_uid, group=owner.st_gid, capture_output=True)


@contextmanager
def small_disk() -> Iterator[Disk]:
    with TemporaryDirectory(prefix="sixbreak-faults-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=256m,mode=700", "tmpfs", folder]
        mounted = subprocess.run(mount, capture_output=True).returncode == 0
        try:
            yield Disk(Path(folder), mounted)
        finally:
            if mounted:
                subprocess.run(["umount", "--lazy", folder], check=True)
