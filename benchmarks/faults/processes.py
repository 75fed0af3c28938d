"""Real `sixbreak run` processes, kept running as a host would, and a router in front of them."""

import asyncio
import re
import signal
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from random import Random

from tests.support.processes import environment, free_port

_RUN = (sys.executable, "-m", "benchmarks.faults.system_clock", "run")
_STARTS_RECORD = re.compile(r"\d{4}-\d\d-\d\d ")


class Replica:
    """`log` has all its processes' records, tracebacks too; `up` and `leads` follow the last."""

    process: asyncio.subprocess.Process

    def __init__(self, folder: Path, **settings: object) -> None:
        self.port = free_port()
        self.log: list[str] = []
        self.up = self.leads = False
        self._folder = folder
        self._environment = environment(port=self.port, **settings)

    @asynccontextmanager
    async def supervised(self) -> AsyncIterator["Replica"]:
        supervisor = asyncio.create_task(self._keep_running())
        try:
            yield self
        finally:
            supervisor.cancel()
            await asyncio.gather(supervisor, return_exceptions=True)

    def signal(self, number: signal.Signals) -> None:
        with suppress(ProcessLookupError):
            self.process.send_signal(number)
        self.up = self.leads = False

    async def _keep_running(self) -> None:
        while True:
            self.process = process = await asyncio.create_subprocess_exec(
                *_RUN, cwd=self._folder, env=self._environment, stderr=-1
            )
            assert process.stderr
            try:
                async for line in process.stderr:
                    self._note(line.decode().rstrip())
                await process.wait()
            finally:
                self.signal(signal.SIGKILL)
                await process.wait()

    def _note(self, line: str) -> None:
        if self.log and not _STARTS_RECORD.match(line):
            self.log[-1] += f"\n{line}"
        else:
            self.log.append(line)
        if "Running as" in line or "Started playing" in line:
            self.up = True
        if "Started playing" in line or "Stopped playing" in line:
            self.leads = "Started playing" in line


@asynccontextmanager
async def routing(port: int, replicas: Sequence[Replica]) -> AsyncIterator[None]:
    """Hand each connection to one of the replicas that are up."""
    random, connections = Random(0), set()

    async def pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # A router gives up on a replica that has frozen.
        with suppress(OSError, TimeoutError):
            while chunk := await asyncio.wait_for(reader.read(65536), 5):
                writer.write(chunk)
        writer.close()

    async def route(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connections.add(asyncio.current_task())
        with suppress(OSError, IndexError, asyncio.CancelledError):
            replica = random.choice([each for each in replicas if each.up])
            answers, requests = await asyncio.open_connection("127.0.0.1", replica.port)
            await asyncio.gather(pipe(reader, requests), pipe(answers, writer))
        writer.close()
        connections.discard(asyncio.current_task())

    server = await asyncio.start_server(route, "127.0.0.1", port)
    try:
        yield
    finally:
        server.close()
