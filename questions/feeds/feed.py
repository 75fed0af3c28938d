"""What every feed provides, and the two ways in which a reading can fail."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from questions.i18n import Text
from questions.question import ScoringSpec
from questions.reasons import CodedRefusal, Why

Shape = TypeVar("Shape", bound=BaseModel)


class FeedFailure(CodedRefusal):
    """Its reason is fit to show to an organiser."""


class TryLater(FeedFailure):
    """There is no trustworthy value yet."""


class NeverComing(FeedFailure):
    """Waiting will not help."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    # Where a redirect points.
    location: str = ""


class Feed(ABC):
    """One service. A question is about a subject, in canonical words, and a period's first day."""

    name: str
    word: Text
    """Its name, as a keyword of the reader's language."""
    title: Text
    example: str
    """As it is typed in a command."""
    conditions: Text
    service: str
    credit: Text
    host: str
    subjects: Sequence[str]
    """Taken in turn when the organiser names none."""
    unit: Text | str
    lead_time: timedelta
    """From the UTC date of the close to the earliest day that may be asked about."""
    length = timedelta(days=1)
    wait: timedelta
    """From the end of the period, counted in UTC days, to the first reading."""

    @abstractmethod
    def parse_subject(self, text: str) -> str:
        """The canonical form of what an organiser typed, or a Refusal."""

    @abstractmethod
    def question(self, subject: str, day: date) -> Text: ...

    @abstractmethod
    def url(self, subject: str, first: date, last: date) -> str:
        """Where to ask about these days, both included."""

    @abstractmethod
    def value(self, subject: str, day: date, reply: Reply) -> float:
        """The answer, from the reply to `reading_url`."""

    @abstractmethod
    def history_urls(self, subject: str, day: date, today: date) -> list[str]: ...

    @abstractmethod
    def range(self, subject: str, day: date, replies: Sequence[Reply]) -> ScoringSpec:
        """The plausible range, from the replies to `history_urls`."""

    def reading_url(self, subject: str, day: date) -> str:
        return self.url(subject, day, day + self.length - timedelta(days=1))

    def unit_of(self, subject: str) -> Text | str:
        return self.unit

    def subjects_for(self, language: str) -> Sequence[str]:
        return self.subjects

    def label(self, subject: str) -> Text | str:
        return subject

    def asked_as(self, subject: str) -> str:
        """The subject of new questions, where another form of it suits them better."""
        return subject

    def day(self, earliest: date, skipped: int) -> date:
        """The first day of a period, passing over `skipped` earlier ones."""
        return earliest + skipped * self.length

    def parse(self, reply: Reply, shape: type[Shape]) -> Shape:
        if reply.status != 200:
            raise TryLater(Why.HTTP_ERROR, service=self.service, status=reply.status)
        try:
            return shape.model_validate_json(reply.body, strict=True)
        except ValidationError as error:
            raise TryLater(Why.UNREADABLE, service=self.service) from error

    def require_history(self, values: Sequence[float]) -> None:
        if len(values) < 7:
            raise TryLater(Why.SHORT_HISTORY, service=self.service)


def round_outwards(low: float, high: float) -> tuple[float, float]:
    """Round a range's ends to the first digit or two in which they differ.

    >>> round_outwards(1.0712, 1.1391), round_outwards(-3.2, 14.1)
    ((1.07, 1.14), (-4.0, 15.0))
    """
    digits = -math.floor(math.log10((high - low) / 3))
    scale = 10.0**digits
    return (
        round(math.floor(low * scale) / scale, digits),
        round(math.ceil(high * scale) / scale, digits),
    )
