"""The Bot API over HTTP: reading requests, adding latency and faults, recording calls."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from urllib.parse import unquote

from aiohttp import web

from bot.demo.standin.errors import ApiError, Fault, bad_request, too_many_requests
from bot.demo.standin.methods import METHODS, delete_webhook
from bot.demo.standin.model import Call, Document, Json, optional
from bot.demo.standin.state import State

MAX_UPLOAD = 50 * 2**20
# In a form every other field is a number, a boolean or an object, written as JSON.
_TEXT_FIELDS = {
    *("text", "caption", "parse_mode", "callback_query_id", "url", "secret_token"),
    *("description", "short_description", "language_code", "file_id", "photo", "document"),
}


@asynccontextmanager
async def listening(runner: web.BaseRunner, port: int = 0) -> AsyncIterator[str]:
    """Serve on the loopback address, and yield the root URL. Port 0 takes any free one."""
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def serving(state: State) -> AsyncIterator[str]:
    server = web.Server(partial(_handle, state), handler_cancellation=True, access_log=None)
    runner = web.ServerRunner(server, shutdown_timeout=0.1)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(delete_webhook, state, {})
        url = await stack.enter_async_context(listening(runner))
        stack.callback(state.updates.release_poller)
        yield url


async def _handle(state: State, request: web.BaseRequest) -> web.Response:
    match unquote(request.path).split("/")[1:]:
        case ["file", token, "documents", name] if token == f"bot{state.token}":
            if file := state.files.get(name):
                return web.Response(body=file.data)
        case [token, method] if token.startswith("bot"):
            if token != f"bot{state.token}":
                return _refusal(ApiError(401, "Unauthorized"))
            try:
                params = await _params(request)
            except ValueError:
                return _refusal(bad_request("can't parse the request"))
            return await _call(state, request, Call(method, params, state.now()))
    return _refusal(ApiError(404, "Not Found"))


async def _call(state: State, request: web.BaseRequest, call: Call) -> web.Response:
    state.calls.append(call)
    fault = state.faults.draw(call.method)
    if state.latency:
        await asyncio.sleep(state.latency / 2)
    try:
        response = web.json_response({"ok": True, "result": await _perform(state, call, fault)})
    except ApiError as error:
        call.description, response = error.description, _refusal(error)
    response.headers["Date"] = state.date_header()
    if state.latency:
        await asyncio.sleep(state.latency / 2)
    if fault not in (Fault.DROP_BEFORE, Fault.DROP_AFTER):
        call.status = response.status
    elif request.transport:
        call.description = "Connection dropped"
        request.transport.abort()
    return response


async def _perform(state: State, call: Call, fault: Fault | None) -> object:
    if fault in (Fault.SERVER_ERROR, Fault.DROP_BEFORE):
        raise ApiError(502, "Bad Gateway")
    if fault is Fault.FLOOD:
        raise too_many_requests(state.faults.retry_after)
    if call.method not in METHODS:
        raise ApiError(404, "Not Found")
    result = METHODS[call.method](state, call.params)
    return await result if asyncio.iscoroutine(result) else result


async def _params(request: web.BaseRequest) -> Json:
    if request.content_type == "application/json":
        return dict(json.loads(await request.read() or "{}"))
    form = await request.clone(client_max_size=MAX_UPLOAD).post()
    return {name: _value(name, value) for name, value in form.items()}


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
    return web.json_response(body | optional(parameters=error.parameters), status=error.status)
