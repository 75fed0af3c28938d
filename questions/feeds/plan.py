"""An organiser's choice of feed, as in "weather Berlin", and the questions it leads to."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Self

from pydantic import AwareDatetime, BaseModel, model_validator

from questions.feeds.feed import Feed, Reply, TryLater
from questions.feeds.services import FEEDS
from questions.formatting import format_day
from questions.i18n import DEFAULT_LANGUAGE, Language, Text, _, join_text, render
from questions.question import Draft
from questions.reasons import Why
from questions.refusal import Refusal

PATIENCE = timedelta(days=7)
MAX_WORDS_LENGTH = 1000
# Varieties wrap round after this many periods, so that no question is years away.
MAX_PERIODS = 52
# Commands are typed in English.
EXAMPLES = "; ".join(feed.example for feed in FEEDS.values())


class Plan(BaseModel, frozen=True):
    """One question: what is measured, and when and where it is read."""

    feed: str
    subject: str
    day: date
    """The first day of the measured period."""
    closes: AwareDatetime

    @model_validator(mode="after")
    def _check_subject(self) -> Self:
        if self.feed not in FEEDS or self._feed.parse_subject(self.subject) != self.subject:
            raise Refusal("No feed has that subject.")
        return self

    @property
    def key(self) -> str:
        """Equal for two plans exactly when they measure the same thing."""
        return f"{self.feed}:{self.subject}:{self.day}"

    @property
    def read_at(self) -> datetime:
        return datetime.combine(self.day, time(), UTC) + self._feed.length + self._feed.wait

    @property
    def latest_close(self) -> datetime:
        """Any close on the same day would have led to this plan."""
        return self.closes.astimezone(UTC).replace(hour=23, minute=59, second=59)

    @property
    def give_up_at(self) -> datetime:
        return self.read_at + PATIENCE

    @property
    def credit(self) -> Text:
        return self._feed.credit

    @property
    def description(self) -> Text:
        return _(
            "{title}, read from {host} on {day} at {time} UTC. The first reading stands; "
            "with none by {last_day}, an organiser decides. {credit}.",
            title=self._feed.title,
            host=self._feed.host,
            day=format_day(self.read_at),
            time=f"{self.read_at:%H:%M}",
            last_day=format_day(self.give_up_at),
            credit=self.credit,
        )

    @property
    def reading_url(self) -> str:
        return self._feed.reading_url(self.subject, self.day)

    def history_urls(self, now: datetime) -> list[str]:
        return self._feed.history_urls(self.subject, self.day, now.astimezone(UTC).date())

    def draft(self, replies: Sequence[Reply], language: Language) -> Draft:
        """The question, given the replies to `history_urls` in order."""
        return Draft(
            self._feed.question(self.subject, self.day).render(language),
            self._feed.range(self.subject, self.day, replies),
            unit=render(self._feed.unit_of(self.subject), language),
            closes=self.closes,
            resolves=self.read_at,
        )

    def require_due(self, now: datetime) -> None:
        """Services give plausible numbers for unfinished periods, so only the clock can tell."""
        if now < self.read_at:
            raise TryLater(Why.NOT_DUE, self.read_at.date())

    def reading(self, reply: Reply, now: datetime) -> float:
        """The answer, given the reply to `reading_url`."""
        self.require_due(now)
        return self._feed.value(self.subject, self.day, reply)

    @property
    def _feed(self) -> Feed:
        return FEEDS[self.feed]


@dataclass(frozen=True)
class Subscription:
    feed: str
    subject: str | None = None
    """None takes the feed's built-in subjects in turn."""

    @property
    def words(self) -> Text:
        """What reads back to an equal subscription."""
        feed = FEEDS[self.feed]
        return join_text(" ", [feed.word, self.subject and feed.label(self.subject)])

    def describe(self) -> str:
        return str(self.words)

    def plan(self, closes: datetime, variety: int = 0, language: str = DEFAULT_LANGUAGE) -> Plan:
        """Count `variety` from 0 in each drop: it goes through the subjects, then later days."""
        feed = FEEDS[self.feed]
        closing_day = closes.astimezone(UTC).date()
        subjects = [self.subject] if self.subject else list(feed.subjects_for(language))
        random.Random(closing_day.toordinal()).shuffle(subjects)
        skipped, index = divmod(variety, len(subjects))
        day = feed.day(closing_day + feed.lead_time, skipped % MAX_PERIODS)
        return Plan(feed=self.feed, subject=feed.asked_as(subjects[index]), day=day, closes=closes)


def parse_feed(text: str) -> Subscription:
    """
    >>> parse_feed("Currency eur to usd").describe()
    'currency EUR/USD'
    """
    if len(text) > MAX_WORDS_LENGTH:
        raise Refusal("A feed is named in at most {limit} characters.", limit=MAX_WORDS_LENGTH)
    word, _space, subject = " ".join(text.split()).partition(" ")
    stem = word.casefold().rstrip(":,.")
    feeds = [feed for name, feed in FEEDS.items() if len(stem) > 3 and name.startswith(stem)]
    if len(feeds) != 1:
        raise Refusal("I don't know that feed. Try one of these: {examples}.", examples=EXAMPLES)
    return Subscription(feeds[0].name, feeds[0].parse_subject(subject) if subject else None)
