"""The one port that a hosted bot listens on."""

import errno
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot.web.monitoring import Monitor
from bot.web.webhook import Receiver
from questions.refusal import Refusal

MAX_BODY = 2**20


@asynccontextmanager
async def listening(
    address: str, port: int, monitor: Monitor, receiver: Receiver | None
) -> AsyncIterator[None]:
    app = web.Application(client_max_size=MAX_BODY)
    app.add_routes([web.get(path, monitor.health) for path in ("/", "/health", "/healthz")])
    app.router.add_get("/metrics", monitor.metrics)
    if receiver:
        # Any path, since a proxy may or may not strip the one in PUBLIC_URL.
        app.router.add_post("/{path:.*}", receiver.receive)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, address, port).start()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise Refusal("Port {port} is in use. Set PORT to a free one.", port=port) from None
            raise Refusal(
                "Cannot listen on {address}, port {port}: {strerror}.",
                address=address,
                port=port,
                strerror=error.strerror,
            ) from None
        yield
    finally:
        await runner.cleanup()
