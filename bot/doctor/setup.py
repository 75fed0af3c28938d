"""Checks of the set-up: the bot's account at Telegram, sliders, database, fonts and feeds."""

import os
from collections.abc import AsyncIterator
from datetime import datetime, timedelta
from pathlib import Path

import aiohttp
from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError
from telegram.constants import SUPPORTED_WEBHOOK_PORTS
from telegram.error import InvalidToken, TelegramError
from yarl import URL

from bot.clock import TOLERANCE, Clock
from bot.doctor import messages
from bot.doctor.finding import CHECK_NETWORK, Finding, Verdict, fail, ok, warn
from bot.feed_client import FeedClient
from bot.retry import BAD_TOKEN
from bot.runtime.intake import PATH
from bot.settings import TELEGRAM_API_URL, Settings
from bot.telegram.client import Api, check_token
from bot.telegram.models import WebhookInfo
from bot.web import mini_app
from questions.feeds import FEEDS, CustomFeed, Feed, FeedFailure, parse_feed
from questions.notation import Notation
from questions.refusal import Refusal
from storage.engine.database import connect, is_sqlite, parse_url
from storage.migrations import revision_of, revisions

_GROUPS_LISTED = 5
_NAMES = {
    **{"Latin": "Zoë", "Cyrillic": "Юля", "Arabic": "ليلى", "Devanagari": "आशा", "Thai": "มะลิ"},
    **{"Chinese": "李明", "Japanese": "さくら", "Korean": "민준"},
}
# Every question that closed this long ago is due to be read.
_LONG_AGO = timedelta(days=21)


class Account(BaseModel):
    id: int
    username: str
    can_join_groups: bool = True
    can_read_all_group_messages: bool = False


def _unanswered(subject: str, error: TelegramError | ValidationError) -> Finding:
    reason = error.message if isinstance(error, TelegramError) else "The answer is not Telegram's"
    return fail(subject, f"{reason}. {CHECK_NETWORK}")


async def token(api: Api, settings: Settings) -> tuple[Finding, Account | None]:
    try:
        check_token(settings.token)
        me = Account.model_validate(await api.call("getMe"))
    except Refusal as refusal:
        return fail("token", str(refusal)), None
    except InvalidToken:
        return fail("token", str(BAD_TOKEN)), None
    except (TelegramError, ValidationError) as error:
        return _unanswered("token", error), None
    if not me.can_join_groups:
        text = f"@{me.username} cannot be added to groups. Send /setjoingroups to @BotFather."
        return fail("token", text), me
    return ok("token", f"Telegram knows it as @{me.username}."), me


def privacy_mode(me: Account) -> Finding:
    if not me.can_read_all_group_messages:
        text = "It is on, so the bot gets only the group messages that are meant for it."
        return ok("privacy mode", text)
    text = (
        "It is off, so the bot gets every group message, which it does not need. "
        "Send /setprivacy to @BotFather, and choose Enable."
    )
    return warn("privacy mode", text)


async def webhook(api: Api, settings: Settings) -> Finding:
    try:
        info = WebhookInfo.model_validate(await api.call("getWebhookInfo"))
    except (TelegramError, ValidationError) as error:
        return _unanswered("webhook", error)
    verdict, text = judge_webhook(info, settings)
    return Finding(verdict, "webhook", text)


def judge_webhook(info: WebhookInfo, settings: Settings) -> tuple[Verdict, str]:
    root = settings.public_url
    if info.url and info.url != f"{root}{PATH}":
        # Only the host is shown, since other programs put secrets in the path.
        return Verdict.FAIL, (
            f"Telegram posts updates to an address at {URL(info.url).host} that is not "
            "PUBLIC_URL. Correct PUBLIC_URL, or stop whatever else uses this token and start the "
            "bot, which takes the updates over."
        )
    if not root:
        return Verdict.OK, "None is set, which is right for polling."
    reachable = URL(root).scheme == "https" and URL(root).port in SUPPORTED_WEBHOOK_PORTS
    # A self-hosted Bot API server posts to any address.
    if settings.telegram_api_url == TELEGRAM_API_URL and not reachable:
        return Verdict.FAIL, "Telegram needs a PUBLIC_URL with https, on port 443, 80, 88 or 8443."
    if not info.url:
        return Verdict.WARN, "It is not registered yet. Start the bot, then run this check again."
    # Telegram keeps its last error long after deliveries have resumed.
    if info.pending_update_count and info.last_error_message:
        return Verdict.FAIL, (
            f"Updates are waiting, and Telegram's last error was “{info.last_error_message}”. "
            "Check that the bot is running, and that PUBLIC_URL leads to its PORT."
        )
    return Verdict.OK, "Telegram posts updates to PUBLIC_URL."


def system_clock(clock: Clock) -> Finding:
    """By the dates in Telegram's answers to the other checks."""
    error = clock.system_error()
    if error is None:
        text = "The server's answers have no Date header. Run this with --chat to check the clock."
        return warn("clock", text)
    if abs(error) <= TOLERANCE:
        return ok("clock", "It agrees with Telegram's.")
    seconds, way = abs(error.total_seconds()), "fast" if error > timedelta() else "slow"
    text = f"By Telegram's, it is {seconds:,.0f} seconds {way}. Turn on time synchronisation (NTP)."
    # The bot can correct for it only if it gets Date headers that show the error.
    is_corrected = clock.correction or clock.awaits_confirmation
    return (warn if is_corrected else fail)("clock", text)


async def sliders(settings: Settings) -> Finding:
    if not settings.sliders_url:
        text = "They are off. To offer them, see `sixbreak mini-app --help` and set MINI_APP_URL."
        return ok("sliders", text)
    if not (address := settings.mini_app_url):
        return ok("sliders", f"The bot serves them at {settings.sliders_url}")
    remedy = "Publish what `sixbreak mini-app DIR` writes at MINI_APP_URL."
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(10), trust_env=True) as session:
        for name, file in mini_app.files().items():
            url = URL(address).join(URL("" if name == mini_app.INDEX else name))
            try:
                async with session.get(url, raise_for_status=True) as response:
                    copy = await response.read()
            except (aiohttp.ClientError, TimeoutError) as error:
                why = getattr(error, "status", None) or type(error).__name__
                return fail("sliders", f"{url} cannot be fetched ({why}). {remedy}")
            if copy.splitlines() != file.read_bytes().splitlines():
                return warn("sliders", f"{url} is not this version's {name}. {remedy}")
    return ok("sliders", "MINI_APP_URL has this version's page.")


def database(settings: Settings) -> Finding:
    url = parse_url(settings.database_url)
    if url.drivername == "sqlite":
        file = Path(url.database or "").resolve()
        # SQLite keeps its log beside the file.
        if not all(os.access(each, os.W_OK) for each in (file.parent, *[file] * file.exists())):
            words = f"{file} cannot be written. Make its folder, or correct DATABASE_URL."
            return fail("database", words)
        if not file.exists():
            return ok("database", f"The bot will create {file} when it starts.")
    engine = connect(url, wal=False)
    try:
        with engine.connect() as connection:
            return ok("database", _contents(connection))
    except Refusal as refusal:
        return fail("database", str(refusal))
    except DBAPIError as error:
        reason = " ".join(str(error.orig).partition("\n")[0].split()).rstrip(".")
        words = f"It cannot be used: {reason}. Check DATABASE_URL and the database that it names."
        return fail("database", words)
    finally:
        engine.dispose()


def _contents(connection: Connection) -> str:
    run = connection.exec_driver_sql
    if not is_sqlite(connection) and run("SHOW transaction_read_only").scalar() == "on":
        raise Refusal("It is read-only. Point DATABASE_URL at the primary server.")
    revision = revision_of(connection)
    if revision is None:
        return "It is empty, and the bot will set it up when it starts."
    if revision != revisions()[-1]:
        return f"It has schema {revision}, which the bot will migrate when it starts."
    newest = run("SELECT title, chat_id FROM chat_group WHERE bot_present ORDER BY id DESC")
    rows = newest.fetchmany(_GROUPS_LISTED)
    if groups := ", ".join(f"{title} ({chat_id})" for title, chat_id in rows):
        return f"It has schema {revision}, and its newest groups are {groups}."
    return f"It has schema {revision}, and no groups yet."


def fonts() -> Finding:
    try:
        from bot.charts.fonts import legible

        messages.chart(messages.ANSWER)
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        words = f"A chart cannot be drawn: {error}. Install Sixbreak's dependencies again."
        return fail("fonts", words)
    if missing := [script for script, name in _NAMES.items() if not legible(name)]:
        words = (
            f"Charts spell names in these scripts in Latin letters: {', '.join(missing)}"
            ". Install fonts such as Debian's fonts-noto-core and fonts-noto-cjk."
        )
        return warn("fonts", words)
    return ok("fonts", f"Charts can draw names in {', '.join(_NAMES)}.")


async def feeds(settings: Settings) -> AsyncIterator[Finding]:
    """One question drafted, and one past answer read, from each feed."""
    clock = Clock()
    client = FeedClient(clock, settings.feeds_url, contact=settings.feed_contact)
    try:
        for feed in FEEDS.values():
            yield await _read_feed(client, feed, clock.now())
    finally:
        await client.close()
    if not settings.feed_contact:
        text = "Wikimedia requires a way to reach its callers. Set FEED_CONTACT to your address."
        yield warn("feeds", text)


async def custom_feed(settings: Settings, feed: CustomFeed) -> Finding:
    client = FeedClient(Clock(), settings.feeds_url, contact=settings.feed_contact)
    try:
        days = (await client.table(feed)).days()
    except FeedFailure as failure:
        return fail(feed.name, f"{failure.reason} Check its entry in CUSTOM_FEEDS.")
    finally:
        await client.close()
    groups = ", ".join(map(str, sorted(feed.chat_ids)))
    return ok(feed.name, f"It has rows from {min(days)} to {max(days)}, for the groups {groups}.")


async def _read_feed(client: FeedClient, feed: Feed, now: datetime) -> Finding:
    example = parse_feed(feed.example)
    past = example.plan(now - _LONG_AGO)
    try:
        draft = await client.draft(example.plan(now))
        reading = await client.read(past)
    except FeedFailure as failure:
        text = f"{failure.reason} Check that {feed.host} can be reached from here, and try again."
        return fail(feed.name, text)
    value = Notation(draft.unit).quantity(reading.value)
    return ok(feed.name, f"{feed.service} gave {value} for “{feed.example}” on {past.day}.")
