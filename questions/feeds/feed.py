"""What every feed provides, and the two ways in which a reading can fail."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from questions.question import ScoringSpec

Shape = TypeVar("Shape", bound=BaseModel)


class FeedFailure(Exception):
    """Its reason is a plain sentence, fit to show to an organiser."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class TryLater(FeedFailure):
    """There is no trustworthy value yet."""


class NeverComing(FeedFailure):
    """Waiting will not help."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes


class Feed(ABC):
    """One service. A question is about a subject, in canonical words, and a period's first day."""

    name: str
    title: str
    example: str
    conditions: str
    service: str
    credit: str
    host: str
    subjects: Sequence[str]
    """Taken in turn when the organiser names none."""
    lead: timedelta
    """From the UTC date of the close to the earliest day that may be asked about."""
    length = timedelta(days=1)
    wait: timedelta
    """From the end of the period, counted in UTC days, to the first reading."""

    @abstractmethod
    def read_subject(self, text: str) -> str:
        """The canonical form of what an organiser typed, or a Refusal."""

    @abstractmethod
    def question(self, subject: str, day: date) -> str: ...

    @abstractmethod
    def unit(self, subject: str) -> str: ...

    @abstractmethod
    def url(self, subject: str, day: date) -> str: ...

    @abstractmethod
    def value(self, subject: str, day: date, reply: Reply) -> float:
        """The answer, from the reply to `url`."""

    @abstractmethod
    def history_urls(self, subject: str, day: date, today: date) -> list[str]: ...

    @abstractmethod
    def range(self, subject: str, day: date, replies: Sequence[Reply]) -> ScoringSpec:
        """The plausible range, from the replies to `history_urls`."""

    def asked_as(self, subject: str) -> str:
        """The subject of new questions, where another form of it suits them better."""
        return subject

    def day(self, earliest: date, skipped: int) -> date:
        """The first day of a period, passing over `skipped` earlier ones."""
        return earliest + skipped * self.length

    def parse(self, reply: Reply, shape: type[Shape]) -> Shape:
        if reply.status != 200:
            raise TryLater(f"{self.service} answered with HTTP {reply.status}.")
        try:
            return shape.model_validate_json(reply.body, strict=True)
        except ValidationError as error:
            raise TryLater(f"{self.service} sent a reply that I can't read.") from error

    def require_history(self, values: Sequence[float]) -> None:
        if len(values) < 7:
            raise TryLater(f"{self.service} gave too little history to set a range.")


def spell(day: date) -> str:
    """
    >>> spell(date(2027, 3, 5))
    'Friday 5 March 2027'
    """
    return f"{day:%A} {day.day} {day:%B %Y}"
