"""Calling the Bot API through python-telegram-bot, in raw JSON and over aiohttp."""

import urllib.request
import warnings
from typing import Any, NamedTuple

import aiohttp
from telegram import Bot
from telegram.error import EndPointNotFound, NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData
from telegram.warnings import PTBUserWarning
from yarl import URL

_TIMEOUT = 15.0
_UPLOAD_TIMEOUT = 120.0


class Identity(NamedTuple):
    id: int
    username: str

    def link(self, payload: str) -> str:
        """Opens the private chat and sends `/start payload`."""
        return f"https://t.me/{self.username}?start={payload}"


class _Transport(BaseRequest):
    """In place of httpx, which costs several times as much processor time a call."""

    _session: aiohttp.ClientSession

    def __init__(self, proxy: str | None) -> None:
        self._proxy = proxy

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
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        seconds = read_timeout if isinstance(read_timeout, int | float) else _TIMEOUT
        form = aiohttp.FormData(request_data.json_parameters if request_data else {})
        for name, (filename, content, kind) in (
            request_data.multipart_data.items() if request_data else ()
        ):
            form.add_field(name, content, filename=filename, content_type=kind)
            seconds = _UPLOAD_TIMEOUT
        try:
            async with self._session.request(
                method,
                url,
                data=form if method == "POST" else None,
                timeout=aiohttp.ClientTimeout(total=seconds),
            ) as response:
                # Telegram also answers a misshapen token so, but getMe is the first to meet that.
                if response.status == 404 and method == "POST" and not url.endswith("/getMe"):
                    raise EndPointNotFound(f"The server has no method {url.rpartition('/')[2]}")
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientConnectorError as error:
            raise NetworkError(f"Cannot connect to {error.host}: {error.strerror}") from None
        except aiohttp.ClientError as error:
            # Their own messages can quote the URL, and with it the token.
            raise NetworkError(f"The connection failed ({type(error).__name__})") from None


def proxy_for(root: str) -> str | None:
    """HTTPS_PROXY, unless NO_PROXY exempts the host. aiohttp would look it up at every call."""
    url = URL(root)
    proxy = urllib.request.getproxies().get("https") if url.scheme == "https" else None
    if not proxy or urllib.request.proxy_bypass(url.host or ""):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


class Api:
    """Raises python-telegram-bot's errors. `bot` offers its typed methods."""

    def __init__(self, token: str, root: str) -> None:
        # Raw JSON is meant: one update that the typed methods cannot parse fails a whole batch.
        warnings.filterwarnings("ignore", "Please use 'Bot", PTBUserWarning)
        root = root.rstrip("/")
        self._transport = _Transport(proxy_for(root))
        self.bot = Bot(
            token,
            base_url=f"{root}/bot",
            base_file_url=f"{root}/file/bot",
            request=self._transport,
            get_updates_request=self._transport,
        )

    async def open(self) -> None:
        await self._transport.initialize()

    async def close(self) -> None:
        await self._transport.shutdown()

    async def identify(self) -> Identity:
        me = await self.call("getMe")
        return Identity(me["id"], me["username"])

    async def call(
        self, method: str, params: dict[str, Any] | None = None, patience: float = _TIMEOUT
    ) -> Any:
        return await self.bot.do_api_request(method, params, read_timeout=patience)
