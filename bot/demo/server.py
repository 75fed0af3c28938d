"""The chat page's server: its files, its state, and what the player does."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, Field, StringConstraints, ValidationError

from bot.demo.page_state import snapshot
from bot.demo.scenario import Stage
from bot.demo.standin import Chat, Message, User
from bot.demo.standin.links import start_link
from bot.demo.standin.messaging import MAX_TEXT
from bot.demo.standin.methods import MAX_DOWNLOAD
from bot.demo.waiting import happens
from questions.refusal import Refusal

PAGE = Path(__file__).with_name("page")
# Named here because a system's own table may call a script plain text.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
STAGE = web.AppKey("stage", Stage)
routes = web.RouteTableDef()


class Action(BaseModel):
    seat: Literal["organiser", "member"] = "organiser"
    chat: Literal["group", "private"] = "group"
    message: int | None = None  # the one replied to, edited or tapped
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT)] = ""
    filename: str = "file"
    seconds: int | None = Field(None, gt=0, le=366 * 86_400)


@asynccontextmanager
async def serving_page(stage: Stage, port: int) -> AsyncIterator[str]:
    app = web.Application(middlewares=[_own_page_only], client_max_size=MAX_DOWNLOAD)
    app[STAGE] = stage
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise Refusal(
                "The demo cannot use port {port}: {reason}. Choose another.",
                port=port,
                reason=reason,
            ) from None
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@web.middleware
async def _own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    own = f"http://{request.host}"
    local = request.host.partition(":")[0] in ("127.0.0.1", "localhost")
    if not local or request.headers.get("Origin", own) != own:
        raise web.HTTPForbidden(text="The demo answers only its own page.")
    try:
        response = await handler(request)
    except ValidationError as error:
        raise web.HTTPBadRequest(text=error.errors()[0]["msg"]) from None
    except web.HTTPRequestEntityTooLarge:
        raise web.HTTPBadRequest(text="Bots can read files of up to 20 MB.") from None
    response.headers.update(HEADERS)
    return response


@routes.get("/state")
async def state(request: web.Request) -> web.Response:
    stage = request.app[STAGE]
    action = Action.model_validate(dict(request.query))
    await stage.opened.wait()
    return web.json_response(snapshot(stage, stage.seats[action.seat]))


@routes.get("/files/{id}")
async def download(request: web.Request) -> web.Response:
    if not (file := request.app[STAGE].tg.files.get(request.match_info["id"])):
        raise web.HTTPNotFound
    return web.Response(body=file.data, headers={"Content-Disposition": "attachment"})


@routes.get(r"/{name:([a-z]+\.(css|js))?}")
async def page(request: web.Request) -> web.FileResponse:
    file = PAGE / (request.match_info["name"] or "index.html")
    return web.FileResponse(file, headers={"Content-Type": MEDIA_TYPES[file.suffix]})


@routes.post("/send")
async def send(request: web.Request) -> web.Response:
    action = Action.model_validate_json(await request.read())
    me, chat, replied = _locate(request, action)
    request.app[STAGE].tg.send(me, chat, _text(action), reply_to=replied)
    return web.json_response({})


@routes.post("/upload")
async def upload(request: web.Request) -> web.Response:
    action = Action.model_validate(dict(request.query))
    me, chat, replied = _locate(request, action)
    data = await request.read()
    request.app[STAGE].tg.upload(me, chat, action.filename, data, action.text, reply_to=replied)
    return web.json_response({})


@routes.post("/edit")
async def edit(request: web.Request) -> web.Response:
    action = Action.model_validate_json(await request.read())
    me, _, message = _locate(request, action)
    if not message or message.sender is not me:
        raise web.HTTPBadRequest(text="You can edit only your own messages.")
    request.app[STAGE].tg.edit(message, _text(action))
    return web.json_response({})


@routes.post("/tap")
async def tap(request: web.Request) -> web.Response:
    action = Action.model_validate_json(await request.read())
    me, _, message = _locate(request, action)
    if not message:
        raise web.HTTPBadRequest(text="That message is gone.")
    tap = request.app[STAGE].tg.tap_data(me, message, action.text)
    if not await happens(lambda: tap.answered):
        raise web.HTTPGatewayTimeout(text="The bot did not answer.")
    return web.json_response({"text": tap.text, "alert": tap.alert, "url": tap.url})


@routes.post("/follow")
async def follow(request: web.Request) -> web.Response:
    action = Action.model_validate_json(await request.read())
    stage = request.app[STAGE]
    if not start_link(action.text, stage.tg.bot):
        raise web.HTTPBadRequest(text=f"In Telegram this opens {action.text}")
    started = stage.tg.follow(stage.seats[action.seat], action.text, stage.group)
    return web.json_response({"chat": "group" if started.chat is stage.group else "private"})


@routes.post("/skip")
async def skip(request: web.Request) -> web.Response:
    seconds = Action.model_validate_json(await request.read()).seconds
    if not await request.app[STAGE].skip(timedelta(seconds=seconds) if seconds else None):
        raise web.HTTPBadRequest(text="Nothing is scheduled.")
    return web.json_response({"now": request.app[STAGE].tg.now()})


def _locate(request: web.Request, action: Action) -> tuple[User, Chat, Message | None]:
    stage = request.app[STAGE]
    me = stage.seats[action.seat]
    chat = stage.group if action.chat == "group" else stage.tg.private(me)
    return me, chat, chat.find(action.message or 0)


def _text(action: Action) -> str:
    if not action.text:
        raise web.HTTPBadRequest(text="The message is empty.")
    return action.text
