"""A local stand-in for the data feeds: made-up numbers, in each service's shape, with its traps."""

import asyncio
import math
import random
from collections import deque
from contextlib import AbstractAsyncContextManager
from datetime import UTC, date, datetime, time, timedelta

from aiohttp import web
from aiohttp.typedefs import Handler, LooseHeaders

from bot.clock import Clock
from bot.demo.standin.server import listening
from questions.feeds.services.currency import ROUGHLY_PER_EURO, is_working_day

DAY = timedelta(days=1)
VIEWS_PATH = "/wikimedia.org/api/rest_v1/metrics/pageviews/per-article"
SHEET_URL = "https://docs.google.com/spreadsheets/d/e/2PACX-made-up/pub?output=csv"
_SHEET_FILE = "/doc-0s-4c-sheets.googleusercontent.com/pub/made-up"


class FeedServer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._scripted: deque[web.Response] = deque()
        self._in_flight = 0
        self.down = False  # while set, every request gets 503
        self.delay = 0.0
        self.missing_days: set[date] = set()  # no temperature, rate, views or earthquakes
        self.unviewed_days: set[date] = set()  # only bots viewed an article, so its count is 0
        self.unknown_articles: set[str] = set()
        self.sheet: bytes | None = None  # served at SHEET_URL in place of made-up sign-ups
        self.requests: deque[web.Request] = deque(maxlen=1000)
        self.most_at_once = 0

    def reply_next(self, status: int, body: str = "", headers: LooseHeaders | None = None) -> None:
        """Answer the next request, to any service, with this instead."""
        self._scripted.append(web.Response(status=status, text=body, headers=headers))

    def serving(self) -> AbstractAsyncContextManager[str]:
        """Listen on a free loopback port, and yield the root to give to FeedClient."""
        app = web.Application(middlewares=[self._answer])
        app.router.add_get("/archive-api.open-meteo.com/v1/archive", self._weather)
        app.router.add_get("/api.frankfurter.dev/v1/{first}..{last}", self._rates)
        app.router.add_get(
            VIEWS_PATH + "/{project}/all-access/user/{article}/daily/{first}/{last}", self._views
        )
        app.router.add_get("/earthquake.usgs.gov/fdsnws/event/1/count", self._earthquakes)
        app.router.add_get("/docs.google.com/spreadsheets/d/e/{key}/pub", self._published)
        app.router.add_get(_SHEET_FILE, self._sheet)
        return listening(web.AppRunner(app, access_log=None, handler_cancellation=True))

    @web.middleware
    async def _answer(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self.requests.append(request)
        self._in_flight += 1
        self.most_at_once = max(self.most_at_once, self._in_flight)
        try:
            await asyncio.sleep(self.delay)
            if self.down:
                return web.Response(status=503, text="Service Unavailable")
            return self._scripted.popleft() if self._scripted else await handler(request)
        finally:
            self._in_flight -= 1

    async def _weather(self, request: web.Request) -> web.Response:
        days = _days(request.query["start_date"], request.query["end_date"])
        today = self._clock.now().date()
        if days[-1] > today:
            reason = f"Parameter 'end_date' is out of allowed range from 1940-01-01 to {today}"
            return web.json_response({"error": True, "reason": reason}, status=400)
        latitude = float(request.query["latitude"])
        highs = [None if day in self.missing_days else _high(latitude, day) for day in days]
        return web.json_response(
            {
                "latitude": latitude + 0.03,
                "longitude": float(request.query["longitude"]) - 0.01,
                "timezone": request.query["timezone"],
                "daily_units": {"time": "iso8601", "temperature_2m_max": "°C"},
                "daily": {"time": [str(day) for day in days], "temperature_2m_max": highs},
            }
        )

    async def _rates(self, request: web.Request) -> web.Response:
        base, quote = request.query["base"], request.query["symbols"]
        if base == quote:
            return web.json_response({"message": "bad currency pair"}, status=422)
        first = date.fromisoformat(request.match_info["first"])
        days = self._loaded(str(first - 14 * DAY), request.match_info["last"], hours=16)
        published = list(filter(is_working_day, days))
        if not published or not {base, quote} <= ROUGHLY_PER_EURO.keys():
            return web.json_response({"message": "not found"}, status=404)
        # A first day without a rate is silently replaced by the latest one before it.
        start = max((day for day in published if day <= first), default=first)
        rates = {
            str(day): {quote: _rounded(_per_euro(quote, day) / _per_euro(base, day))}
            for day in published
            if day >= start
        }
        span = {"start_date": min(rates), "end_date": max(rates)}
        return web.json_response({"amount": 1.0, "base": base, **span, "rates": rates})

    async def _views(self, request: web.Request) -> web.Response:
        article = request.match_info["article"]
        days = self._loaded(request.match_info["first"], request.match_info["last"], hours=30)
        if not days or article.replace("_", " ") in self.unknown_articles:
            problem = {"status": 404, "title": "Not Found", "type": "about:blank", "method": "get"}
            return web.json_response(problem, status=404)
        usual = random.Random(article).uniform(3_000, 30_000)
        about = {
            "project": request.match_info["project"],
            "article": article,
            "granularity": "daily",
        }
        about |= {"access": "all-access", "agent": "user"}
        items = []
        for day in days:
            views = 0 if day in self.unviewed_days else usual * math.exp(0.2 * _noise(article, day))
            items.append(about | {"timestamp": f"{day:%Y%m%d}00", "views": round(views)})
        return web.json_response({"items": items})

    async def _earthquakes(self, request: web.Request) -> web.Response:
        # Days still to come count as 0, and nothing says that the window is unfinished.
        days = self._loaded(request.query["starttime"][:10], request.query["endtime"][:10], 24)
        daily = 4.5 * 10 ** (5 - float(request.query["minmagnitude"]))
        count = round(sum(daily * math.exp(0.5 * _noise("quakes", day)) for day in days))
        return web.json_response({"count": count, "maxAllowed": 20000})

    async def _published(self, _request: web.Request) -> web.Response:
        return web.Response(status=307, headers={"Location": f"https:/{_SHEET_FILE}"})

    async def _sheet(self, _request: web.Request) -> web.Response:
        today = self._clock.now().date()
        days = self._loaded(str(today - 400 * DAY), str(today), hours=0)
        rows = (f"{day},{round(350 + 70 * _noise('sign-ups', day))}" for day in days)
        made_up = "\r\n".join(["Date,Sign-ups", *rows]).encode()
        body = made_up if self.sheet is None else self.sheet
        return web.Response(body=body, content_type="text/csv")

    def _loaded(self, first: str, last: str, hours: int) -> list[date]:
        """The days with data, which appears some hours after each day starts."""
        cutoff = self._clock.now() - timedelta(hours=hours)
        return [
            day
            for day in _days(first, last)
            if datetime.combine(day, time(), UTC) <= cutoff and day not in self.missing_days
        ]


def _days(first: str, last: str) -> list[date]:
    start, end = date.fromisoformat(first), date.fromisoformat(last)
    return [start + offset * DAY for offset in range((end - start).days + 1)]


def _noise(series: object, day: date) -> float:
    return random.Random(f"{series} {day}").gauss()


def _high(latitude: float, day: date) -> float:
    summer = math.cos(math.tau * (day.timetuple().tm_yday - 200) / 365)
    return round(32 - abs(latitude) / 3 + latitude / 5 * summer + 3 * _noise(latitude, day), 1)


def _rounded(rate: float) -> float:
    return round(rate, 5) if rate < 1 else float(f"{rate:.5g}")


def _per_euro(currency: str, day: date) -> float:
    if currency == "EUR":
        return 1.0
    drift = 0.03 * math.sin(day.toordinal() / 40 + random.Random(currency).uniform(0, math.tau))
    return ROUGHLY_PER_EURO[currency] * math.exp(drift + 0.003 * _noise(currency, day))
