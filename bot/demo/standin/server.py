"""The Bot API over HTTP: reading requests, adding latency and faults, recording calls."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, unquote

from aiohttp import web

from bot.demo.standin.errors import ApiError, bad_request, too_many_requests
from bot.demo.standin.faults import Fault
from bot.demo.standin.methods import METHODS, delete_webhook
from bot.demo.standin.model import Call, Document, Json
from bot.demo.standin.state import World

MAX_UPLOAD = 50 * 2**20
# In a form every other field is a number, a boolean or an object, written as JSON.
_TEXT_FIELDS = frozenset(
    (
        *("text", "caption", "parse_mode", "callback_query_id", "url", "secret_token"),
        *("description", "short_description", "language_code", "file_id", "photo", "document"),
    )
)


@asynccontextmanager
async def serving(world: World, port: int) -> AsyncIterator[str]:
    server = web.Server(partial(_handle, world), handler_cancellation=True, access_log=None)
    runner = web.ServerRunner(server, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        world.updates.release_poller()
        await runner.cleanup()
        await delete_webhook(world, {})


async def _handle(world: World, request: web.BaseRequest) -> web.Response:
    match unquote(request.path).split("/")[1:]:
        case ["file", token, "documents", name] if token == f"bot{world.token}":
            if file := world.files.get(name):
                return web.Response(body=file.data)
        case [token, method] if token.startswith("bot"):
            if token != f"bot{world.token}":
                return _refusal(ApiError(401, "Unauthorized"))
            try:
                params = await _params(request)
            except ValueError:
                return _refusal(bad_request("can't parse the request"))
            return await _call(world, request, Call(method, params, world.now()))
    return _refusal(ApiError(404, "Not Found"))


async def _call(world: World, request: web.BaseRequest, call: Call) -> web.Response:
    world.calls.append(call)
    fault = world.faults.draw(call.method)
    if world.latency:
        await asyncio.sleep(world.latency / 2)
    try:
        response = web.json_response({"ok": True, "result": await _perform(world, call, fault)})
    except ApiError as error:
        call.description, response = error.description, _refusal(error)
    if world.latency:
        await asyncio.sleep(world.latency / 2)
    if fault not in (Fault.DROP_BEFORE, Fault.DROP_AFTER):
        call.status = response.status
    elif request.transport:
        call.description = "Connection dropped"
        request.transport.abort()
    return response


async def _perform(world: World, call: Call, fault: Fault | None) -> object:
    if fault in (Fault.SERVER_ERROR, Fault.DROP_BEFORE):
        raise ApiError(502, "Bad Gateway")
    if fault is Fault.FLOOD:
        raise too_many_requests(world.faults.retry_after)
    if call.method not in METHODS:
        raise ApiError(404, "Not Found")
    result = METHODS[call.method](world, call.params)
    return await result if asyncio.iscoroutine(result) else result


async def _params(request: web.BaseRequest) -> Json:
    fields: Iterable[tuple[str, Any]]
    if request.content_type == "multipart/form-data":
        fields = (await request.clone(client_max_size=MAX_UPLOAD).post()).items()
    elif request.content_type == "application/json":
        return dict(json.loads(await request.read() or "{}"))
    else:
        form = await request.text() or request.rel_url.raw_query_string
        fields = parse_qsl(form, keep_blank_values=True)
    return {name: _value(name, value) for name, value in fields}


def _value(name: str, value: str | bytes | bytearray | web.FileField) -> object:
    if isinstance(value, web.FileField):
        with value.file:
            return Document(value.filename, value.file.read())
    if name not in _TEXT_FIELDS:
        with suppress(ValueError):
            return json.loads(value)
    return value


def _refusal(error: ApiError) -> web.Response:
    body = {"ok": False, "error_code": error.status, "description": error.description}
    if error.parameters:
        body["parameters"] = error.parameters
    return web.json_response(body, status=error.status)
