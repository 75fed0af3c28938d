"""The chat page's server: its files, its state, and what the player does."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import AfterValidator, BaseModel, Field, StringConstraints, ValidationError

from bot.demo.page_state import snapshot
from bot.demo.page_words import page_words
from bot.demo.scenario import Scenario
from bot.demo.standin.markup import start_link
from bot.demo.standin.messaging import MAX_TEXT
from bot.demo.standin.methods import MAX_DOWNLOAD
from bot.demo.standin.server import listening
from bot.demo.standin.waiting import happens
from bot.settings import MINI_APP_PATH
from bot.web import mini_app
from questions.i18n import DEFAULT_LANGUAGE, supported
from questions.refusal import Refusal

PAGE = Path(__file__).with_name("page")
# A button's address must be https. The page opens its path here, and never asks for this host.
MINI_APP_URL = f"https://demo.invalid{MINI_APP_PATH}"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
SCENARIOS = web.AppKey("scenarios", dict[str, Scenario])
routes = web.RouteTableDef()


class Input(BaseModel):
    language: Annotated[str, AfterValidator(supported)] = DEFAULT_LANGUAGE
    seat: Literal["organiser", "member"] = "organiser"
    chat: Literal["group", "private", "channel"] = "group"
    message: int | None = None  # the one replied to, edited or tapped
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT)] = ""
    filename: str = "file"
    label: str = ""  # of the button that opened a Mini App
    seconds: int | None = Field(None, gt=0, le=366 * 86_400)


@asynccontextmanager
async def serving_page(scenarios: dict[str, Scenario], port: int) -> AsyncIterator[str]:
    app = web.Application(middlewares=[_own_page_only], client_max_size=MAX_DOWNLOAD)
    app[SCENARIOS] = scenarios
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    async with AsyncExitStack() as stack:
        try:
            address = await stack.enter_async_context(listening(runner, port))
        except OSError as error:
            why = os.strerror(error.errno or 0)
            raise Refusal(
                "The demo cannot use port {port}: {why}. Choose another.", port=port, why=why
            ) from None
        yield address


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
    given = Input.model_validate(dict(request.query))
    scenario = request.app[SCENARIOS][given.language]
    await scenario.opened()
    return web.json_response(snapshot(scenario, scenario.seats[given.seat]))


@routes.get("/words")
async def words(request: web.Request) -> web.Response:
    return web.json_response(page_words(Input.model_validate(dict(request.query)).language))


@routes.get("/files/{id}")
async def download(request: web.Request) -> web.Response:
    if not (
        file := request.app[SCENARIOS][DEFAULT_LANGUAGE].tg.files.get(request.match_info["id"])
    ):
        raise web.HTTPNotFound
    return web.Response(body=file.data, headers={"Content-Disposition": "attachment"})


@routes.get(r"/{name:([a-z]+\.(css|js))?}")
async def page(request: web.Request) -> web.FileResponse:
    file = PAGE / (request.match_info["name"] or "index.html")
    return web.FileResponse(file, headers={"Content-Type": mini_app.MEDIA_TYPES[file.suffix]})


@routes.get(MINI_APP_PATH + "{name:[^/]*}")
async def sliders(request: web.Request) -> web.StreamResponse:
    """The real page, with a stand-in for Telegram's script."""
    if request.match_info["name"] not in ("", mini_app.INDEX):
        return await mini_app.serve(request)
    html = mini_app.files()[mini_app.INDEX].read_text("utf-8")
    offline = html.replace(f'src="{mini_app.TELEGRAM_SCRIPT}"', 'src="/webapp.js"')
    return web.Response(text=offline, content_type="text/html")


@routes.post("/{action:visit|send|edit|tap|follow|skip|upload|data}")
async def act(request: web.Request) -> web.Response:
    """Do what the player did. An upload's body is the file, so its input is in the query."""
    action = request.match_info["action"]
    query, body = dict(request.query), await request.read()
    given = Input.model_validate(query) if action == "upload" else Input.model_validate_json(body)
    scenario = request.app[SCENARIOS][given.language]
    tg, me, text = scenario.tg, scenario.seats[given.seat], given.text
    chat = scenario.chats(me)[given.chat]
    message = chat.find(given.message or 0)
    match action:
        case "visit" if chat is scenario.channel:
            await scenario.open_channel()
        case "send" | "upload" if chat is scenario.channel and not chat.member(me).admin:
            raise web.HTTPBadRequest(text="Only a channel’s admins can post in it.")
        case "send" | "edit" | "data" if not text:
            raise web.HTTPBadRequest(text="The message is empty.")
        case "send":
            tg.send(me, chat, text, reply_to=message)
        case "data":
            tg.send_web_app_data(me, given.label, text)
        case "upload":
            tg.upload(me, chat, given.filename, body, text, reply_to=message)
        case "edit":
            if not message or message.sender is not me:
                raise web.HTTPBadRequest(text="You can edit only your own messages.")
            tg.edit(message, text)
        case "tap":
            if not message:
                raise web.HTTPBadRequest(text="That message is gone.")
            tap = tg.tap_data(me, message, text)
            if not await happens(lambda: tap.answered):
                raise web.HTTPGatewayTimeout(text="The bot did not answer.")
            return web.json_response({"text": tap.text, "alert": tap.alert, "url": tap.url})
        case "follow":
            if not start_link(text, tg.bot):
                raise web.HTTPBadRequest(text=f"In Telegram this opens {text}")
            in_group = tg.follow(me, text, scenario.group).chat is scenario.group
            return web.json_response({"chat": "group" if in_group else "private"})
        case "skip":
            if not await scenario.skip(timedelta(seconds=given.seconds) if given.seconds else None):
                raise web.HTTPBadRequest(text="Nothing is scheduled.")
    return web.json_response({"now": tg.now()})
