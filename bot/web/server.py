"""The one port of a hosted bot. Any replica stores what Telegram posts to its webhook.

The health check and the metrics give counts and ages, never the game's data.
"""

import asyncio
import errno
import hmac
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web
from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from bot.clock import Clock
from bot.runtime.intake import Intake, has_id, webhook_secret
from bot.settings import MINI_APP_PATH, Settings
from bot.web import mini_app
from questions.refusal import Refusal
from storage.engine.database import Database
from storage.engine.errors import UNAVAILABLE, outage
from storage.maintenance import backlogs
from storage.maintenance.backlogs import Backlog

MAX_BODY = 2**20
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
_MEASURE_TIMEOUT = 3.0

log = logging.getLogger(__name__)


def _is_secret(given: str, secret: str) -> bool:
    return hmac.compare_digest(*(each.encode(errors="surrogateescape") for each in (given, secret)))


@dataclass
class Server:
    settings: Settings
    database: Database
    clock: Clock
    intake: Intake
    is_leader: Callable[[], bool]
    _measuring: asyncio.Task[dict[str, Backlog] | None] | None = None

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        app = web.Application(client_max_size=MAX_BODY)
        app.add_routes([web.get(path, self._health) for path in ("/", "/health", "/healthz")])
        app.router.add_get("/metrics", self._metrics)
        if self.settings.public_url:
            # Any path, since a proxy may or may not strip the one in PUBLIC_URL.
            app.router.add_post("/{path:.*}", self._webhook)
            for prefix in ("", "/{prefix:.+}"):
                app.router.add_get(prefix + MINI_APP_PATH + "{name:[^/]*}", mini_app.serve)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await self._bind(runner)
            yield
        finally:
            await runner.cleanup()

    async def _bind(self, runner: web.AppRunner) -> None:
        host, port = self.settings.listen_address, self.settings.web_port
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise Refusal("Port {port} is in use. Set PORT to a free one.", port=port) from None
            place, why = f"{host}, port {port}", error.strerror
            raise Refusal("Cannot listen on {place}: {why}.", place=place, why=why) from None

    async def _webhook(self, request: web.Request) -> web.Response:
        given = request.headers.get(SECRET_HEADER, "")
        if not _is_secret(given, webhook_secret(self.settings.token)):
            return web.Response(status=403, text="The secret token is missing or wrong.\n")
        try:
            update = await request.json()
        except (ValueError, LookupError, RecursionError, ConnectionError):
            return web.Response(status=400, text="The body is not JSON.\n")
        if not has_id(update):
            # Refused, it would be sent again and again, ahead of its chat's later updates.
            log.warning("Skipped an update that has no usable id")
            return web.Response()
        try:
            await self.intake.accept([update])
        except UNAVAILABLE as error:
            log.warning("Telegram will repeat an update that was not stored: %s", outage(error))
            # Without this Telegram doubles its gaps, up to two minutes, and the chat waits.
            soon = {"Retry-After": "2"}
            return web.Response(status=503, text="The database is unavailable.\n", headers=soon)
        return web.Response()

    async def _health(self, _request: web.Request) -> web.Response:
        """A standby is healthy too: it stores webhooks."""
        up = await self._backlogs() is not None
        body = {"status": "ok" if up else "database unavailable", "leader": self.is_leader()}
        return web.json_response(body, status=200 if up else 503)

    async def _metrics(self, request: web.Request) -> web.Response:
        if not (token := self.settings.metrics_bearer):
            raise web.HTTPNotFound(text="Metrics are served only when METRICS_TOKEN is set.\n")
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not _is_secret(given.strip(), token):
            how = "Send METRICS_TOKEN as a bearer token.\n"
            raise web.HTTPUnauthorized(text=how, headers={"WWW-Authenticate": "Bearer"})
        registry, found = CollectorRegistry(), await self._backlogs()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str, value: float) -> None:
            Gauge(f"sixbreak_{name}", meaning, registry=registry).set(value)

        gauge("leader", "1 on the replica that processes updates and sends", self.is_leader())
        gauge("caught_up", "1 if the leader has all that Telegram holds", self.intake.caught_up)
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
        done, _ = await asyncio.wait([self._measuring], timeout=_MEASURE_TIMEOUT)
        return done.pop().result() if done else None

    async def _measure(self) -> dict[str, Backlog] | None:
        try:
            return await self.database.read(lambda db: backlogs.measure(db, self.clock.now()))
        except UNAVAILABLE:
            return None
