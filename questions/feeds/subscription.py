"""An organiser's choice of feed, as in "weather Berlin", and the questions it leads to."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime

from questions.feeds.plan import Plan
from questions.feeds.services import FEEDS
from questions.refusal import Refusal

MAX_WORDS_LENGTH = 1000
# Varieties wrap round after this many periods, so that no question is years away.
MAX_PERIODS = 52


@dataclass(frozen=True)
class Subscription:
    feed: str
    subject: str | None = None
    """None takes the feed's built-in subjects in turn."""

    def describe(self) -> str:
        """Words that `parse_feed` reads back to an equal subscription."""
        return f"{self.feed} {self.subject}" if self.subject else self.feed

    def plan(self, closes: datetime, variety: int = 0) -> Plan:
        """Count `variety` from 0 in each drop: it goes through the subjects, then later days."""
        feed = FEEDS[self.feed]
        closing_day = closes.astimezone(UTC).date()
        subjects = [self.subject] if self.subject else list(feed.subjects)
        random.Random(closing_day.toordinal()).shuffle(subjects)
        skipped, turn = divmod(variety, len(subjects))
        day = feed.day(closing_day + feed.lead, skipped % MAX_PERIODS)
        return Plan(feed=self.feed, subject=feed.asked_as(subjects[turn]), day=day, closes=closes)


def parse_feed(text: str) -> Subscription:
    """
    >>> parse_feed("Currency eur to usd").describe()
    'currency EUR/USD'
    """
    if len(text) > MAX_WORDS_LENGTH:
        raise Refusal("A feed is named in at most {limit} characters.", limit=MAX_WORDS_LENGTH)
    word, _, subject = " ".join(text.split()).partition(" ")
    stem = word.casefold().rstrip(":,.")
    feeds = [feed for name, feed in FEEDS.items() if len(stem) > 3 and name.startswith(stem)]
    if len(feeds) != 1:
        examples = "; ".join(feed.example for feed in FEEDS.values())
        raise Refusal("I don't know that feed. Try one of these: {examples}.", examples=examples)
    return Subscription(feeds[0].name, feeds[0].read_subject(subject) if subject else None)
