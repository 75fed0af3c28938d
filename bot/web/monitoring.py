"""The health check and the Prometheus metrics. They give counts and ages, never the game's data."""

import asyncio
import hmac
from collections.abc import Callable

from aiohttp import web
from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from bot.clock import Clock
from bot.runtime.intake import Intake
from storage.engine.database import UNAVAILABLE, Database
from storage.maintenance import backlogs
from storage.maintenance.backlogs import Backlog

_PATIENCE = 3.0


class Monitor:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        intake: Intake,
        is_leader: Callable[[], bool],
        token: str,
    ) -> None:
        self._token = token
        self._intake = intake
        self._database = database
        self._clock = clock
        self._is_leader = is_leader
        self._measuring: asyncio.Task[dict[str, Backlog] | None] | None = None

    async def health(self, _request: web.Request) -> web.Response:
        """A standby is healthy too: it stores webhooks."""
        up = await self._backlogs() is not None
        body = {"status": "ok" if up else "database unavailable", "leader": self._is_leader()}
        return web.json_response(body, status=200 if up else 503)

    def _authorise(self, request: web.Request) -> None:
        if not self._token:
            raise web.HTTPNotFound(text="Metrics are served only when METRICS_TOKEN is set.\n")
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        tokens = (each.encode(errors="surrogateescape") for each in (given.strip(), self._token))
        if scheme.lower() != "bearer" or not hmac.compare_digest(*tokens):
            raise web.HTTPUnauthorized(
                text="Send METRICS_TOKEN as a bearer token.\n",
                headers={"WWW-Authenticate": "Bearer"},
            )

    async def metrics(self, request: web.Request) -> web.Response:
        self._authorise(request)
        registry, found = CollectorRegistry(), await self._backlogs()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str, value: float) -> None:
            Gauge(f"sixbreak_{name}", meaning, registry=registry).set(value)

        gauge("leader", "1 on the replica that plays and sends", self._is_leader())
        gauge("caught_up", "1 if the leader has all that Telegram holds", self._intake.caught_up)
        gauge("database_up", "1 if the database answers", found is not None)
        for name, backlog in (found or {}).items():
            gauge(f"{name}_waiting", f"How many {name} rows are waiting", backlog.rows)
            gauge(f"{name}_lag_seconds", "How long the oldest has waited", backlog.seconds)
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=generate_latest(registry), headers=headers)

    async def _backlogs(self) -> dict[str, Backlog] | None:
        """Requests share a query, so that however many there are they take one reader."""
        if self._measuring is None or self._measuring.done():
            self._measuring = asyncio.create_task(self._measure())
        done, _ = await asyncio.wait([self._measuring], timeout=_PATIENCE)
        return done.pop().result() if done else None

    async def _measure(self) -> dict[str, Backlog] | None:
        try:
            return await self._database.read(lambda db: backlogs.measure(db, self._clock.now()))
        except UNAVAILABLE:
            return None
