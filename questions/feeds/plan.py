"""One question from a feed: what is measured, and when and where it is read."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, model_validator

from questions.feeds.feed import Feed, Reply, TryLater, spell
from questions.feeds.services import FEEDS
from questions.question import Draft
from questions.refusal import Refusal

PATIENCE = timedelta(days=7)


class Plan(BaseModel):
    """Store it with `model_dump_json`, and restore it with `model_validate_json`."""

    model_config = ConfigDict(frozen=True)

    feed: str
    subject: str
    day: date
    """The first day of the measured period."""
    closes: AwareDatetime

    @model_validator(mode="after")
    def _check_subject(self) -> Self:
        if self.feed not in FEEDS or self._feed.read_subject(self.subject) != self.subject:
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
    def give_up_at(self) -> datetime:
        return self.read_at + PATIENCE

    @property
    def description(self) -> str:
        return (
            f"{self._feed.title}, read from {self._feed.host} on {spell(self.read_at)} at "
            f"{self.read_at:%H:%M} UTC. The first reading stands; with none by "
            f"{spell(self.give_up_at)}, an organiser decides. {self._feed.credit}."
        )

    @property
    def reading_url(self) -> str:
        return self._feed.url(self.subject, self.day)

    def history_urls(self, now: datetime) -> list[str]:
        return self._feed.history_urls(self.subject, self.day, now.astimezone(UTC).date())

    def draft(self, replies: Sequence[Reply]) -> Draft:
        """The question, given the replies to `history_urls` in order."""
        return Draft(
            self._feed.question(self.subject, self.day),
            self._feed.range(self.subject, self.day, replies),
            unit=self._feed.unit(self.subject),
            source=self.description,
            closes=self.closes,
            resolves=self.read_at,
        )

    def require_due(self, now: datetime) -> None:
        """Services give plausible numbers for unfinished periods, so only the clock can tell."""
        if now < self.read_at:
            raise TryLater(f"The value is not due until {spell(self.read_at)}.")

    def reading(self, reply: Reply, now: datetime) -> float:
        """The answer, given the reply to `reading_url`."""
        self.require_due(now)
        return self._feed.value(self.subject, self.day, reply)

    @property
    def _feed(self) -> Feed:
        return FEEDS[self.feed]
