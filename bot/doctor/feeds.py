"""One question drafted, and one past answer read, from each feed."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from bot.clock import Clock
from bot.doctor.finding import Finding, fail, ok, warn
from bot.feed_client import FeedClient
from bot.settings import Settings
from questions.feeds import FEEDS, Feed, FeedFailure, parse_feed
from questions.notation import Notation

# Every question that closed this long ago is due to be read.
_LONG_AGO = timedelta(days=21)


async def read_each(settings: Settings) -> AsyncIterator[Finding]:
    clock = Clock()
    client = FeedClient(clock, settings.feeds_url, contact=settings.feed_contact)
    try:
        for feed in FEEDS.values():
            yield await _read(client, feed, clock.now())
    finally:
        await client.close()
    if not settings.feed_contact:
        text = "Wikimedia requires a way to reach its callers. Set FEED_CONTACT to your address."
        yield warn("feeds", text)


async def _read(client: FeedClient, feed: Feed, now: datetime) -> Finding:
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
