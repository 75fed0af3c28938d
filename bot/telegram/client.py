"""Calling the Bot API through python-telegram-bot, in raw JSON and over aiohttp."""

import json
import re
import urllib.request
import warnings
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple, Self

import aiohttp
from pydantic import BaseModel, Field
from telegram import Bot
from telegram.error import BadRequest, EndPointNotFound, NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData
from telegram.warnings import PTBUserWarning
from yarl import URL

from bot.clock import Clock
from bot.retry import BAD_TOKEN
from questions.feeds import CustomFeed
from questions.refusal import Refusal

REFUSED = (BadRequest, EndPointNotFound)
"""The server will not do this, however often it is asked."""

_TIMEOUT = 15.0
_UPLOAD_TIMEOUT = 120.0


class Identity(NamedTuple):
    id: int
    username: str
    # The address of the bot's Mini App, if it has one.
    sliders_url: str | None = None
    custom_feeds: tuple[CustomFeed, ...] = ()

    def link(self, payload: str) -> str:
        """Opens the private chat and sends `/start payload`."""
        return f"https://t.me/{self.username}?start={payload}"


def check_token(token: str) -> None:
    if not token:
        raise Refusal("TELEGRAM_BOT_TOKEN is not set. Get a token from @BotFather in Telegram.")
    if not re.fullmatch(r"[\w:-]+", token, re.ASCII):
        raise Refusal(BAD_TOKEN)


class _Advice(BaseModel, strict=True):
    retry_after: float | None = Field(None, ge=0, lt=2**31)
    migrate_to_chat_id: int | None = None


class _Envelope(BaseModel, strict=True):
    ok: bool
    result: Any = None
    error_code: int | None = None
    description: str | None = None
    parameters: _Advice | None = None


def _checked_status(method: str, status: int, body: str) -> int:
    """Only Telegram can refuse a call: a proxy's 403 page must not pass for a player's block."""
    if status == 413:
        raise BadRequest("The file is too large for the server")
    # A misshapen token gets a 404 too, but getMe meets that first. No server lacks sendMessage.
    if status == 404 and method not in ("getMe", "sendMessage"):
        raise EndPointNotFound(f"The server has no method {method}")
    try:
        answer = _Envelope.model_validate(json.loads(body))
    except (ValueError, RecursionError):
        answer = None
    if answer is None or (answer.ok and "result" not in answer.model_fields_set):
        raise NetworkError(f"The answer is not Telegram's (HTTP {status})")
    return status if answer.ok or status >= 400 else max(answer.error_code or 500, 400)


def date_of_post(method: str, result: Any) -> datetime | None:
    """When Telegram says that it sent or edited the message which a call returned."""
    field = "edit_date" if method.startswith("edit") else "date"
    date = result.get(field) if isinstance(result, dict) else None
    return datetime.fromtimestamp(date, UTC) if type(date) is int and 0 < date < 2**33 else None


class _Transport(BaseRequest):
    """In place of httpx, which costs several times as much processor time a call."""

    _session: aiohttp.ClientSession

    def __init__(self, proxy: str | None, clock: Clock) -> None:
        self._proxy = proxy
        self._clock = clock

    @property
    def read_timeout(self) -> float:
        return _TIMEOUT

    async def initialize(self) -> None:
        self._session = aiohttp.ClientSession(proxy=self._proxy)

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        *_timeouts: Any,
        **_named_timeouts: Any,
    ) -> tuple[int, bytes]:
        seconds = read_timeout if isinstance(read_timeout, int | float) else _TIMEOUT
        form = aiohttp.FormData(request_data.json_parameters if request_data else {})
        files = request_data.multipart_data if request_data else {}
        for name, (filename, content, kind) in files.items():
            form.add_field(name, content, filename=filename, content_type=kind)
            seconds = _UPLOAD_TIMEOUT
        data, timeout = form if method == "POST" else None, aiohttp.ClientTimeout(total=seconds)
        try:
            async with self._session.request(method, url, data=data, timeout=timeout) as response:
                status, body = response.status, await response.read()
                if method == "POST":
                    text = await response.text("utf-8", errors="replace")
                    status = _checked_status(url.rpartition("/")[2], status, text)
                    self._read_date(response.headers.get("Date", ""))
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientConnectorError as error:
            raise NetworkError(f"Cannot connect to {error.host}: {error.strerror}") from None
        except aiohttp.ClientError as error:
            # Their own messages can quote the URL, and with it the token.
            raise NetworkError(f"The connection failed ({type(error).__name__})") from None
        return status, body

    def _read_date(self, header: str) -> None:
        # A self-hosted Bot API server sends none.
        with suppress(ValueError, OverflowError):
            date = parsedate_to_datetime(header)
            self._clock.synchronise(date.replace(tzinfo=date.tzinfo or UTC))


def proxy_for(root: str) -> str | None:
    """HTTPS_PROXY, unless NO_PROXY exempts the host. aiohttp would look it up at every call."""
    url = URL(root)
    proxy = urllib.request.getproxies().get("https") if url.scheme == "https" else None
    if not proxy or urllib.request.proxy_bypass(url.host or ""):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


class Api:
    """Raises python-telegram-bot's errors. `bot` offers its typed methods.

    It tells `clock` of the dates in Telegram's answers.
    """

    def __init__(self, token: str, root: str, clock: Clock) -> None:
        # Raw JSON is meant: one update that the typed methods cannot parse fails a whole batch.
        warnings.filterwarnings("ignore", "Please use 'Bot", PTBUserWarning)
        root = root.rstrip("/")
        self._clock = clock
        self._transport = _Transport(proxy_for(root), clock)
        self.bot = Bot(
            token,
            base_url=f"{root}/bot",
            base_file_url=f"{root}/file/bot",
            request=self._transport,
            get_updates_request=self._transport,
        )

    async def __aenter__(self) -> Self:
        await self._transport.initialize()
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self._transport.shutdown()

    async def identify(self) -> Identity:
        match await self.call("getMe"):
            case {"id": int(bot_id), "username": str(username)}:
                return Identity(bot_id, username)
        raise NetworkError("The answer to getMe names no bot")

    async def call(
        self, method: str, params: dict[str, Any] | None = None, patience: float = _TIMEOUT
    ) -> Any:
        result = await self.bot.do_api_request(method, params, read_timeout=patience)
        if posted_at := date_of_post(method, result):
            self._clock.witness_post(posted_at)
        return result
