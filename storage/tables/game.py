"""What happened: seasons, questions, clues and every revision of every forecast."""

from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import Index, String, UniqueConstraint, false
from sqlmodel import Field, SQLModel

from questions.feeds import Plan, RowPlan
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.question import Breaks, Kind, ScoringSpec
from questions.scoring import Floats, crowd
from questions.scoring.short import as_given
from storage.tables.columns import (
    NEVER_REUSE_IDS,
    QuickRow,
    big,
    duration,
    json,
    refers,
    serial,
    typed_json,
)


class EventOrder(NamedTuple):
    """A place in the order of events. Telegram dates to the second; update ids break ties."""

    sent_at: datetime
    update_id: int = 0


class State(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    RESOLVED = "resolved"
    VOIDED = "voided"


class Season(SQLModel, table=True):
    """A run of questions ranked under one rule. One with an end is a contest."""

    __table_args__ = (UniqueConstraint("group_id", "number"), NEVER_REUSE_IDS)

    id: int = serial()
    group_id: int = refers("chat_group")
    # Quizzes count down from -1, so that they leave no gap among the others. Show `reference`.
    number: int = big()
    # Only a contest or a quiz has one. Show `title`.
    name: str = ""
    rule: str
    started_at: datetime
    ends_at: datetime | None = None
    finished_at: datetime | None = None
    # Set for a live quiz, which runs beside the season in play and counts on no other leaderboard.
    quiz_rounds: int | None = None

    @property
    def title(self) -> Text | str:
        if self.quiz_rounds:
            return _("Quiz")
        return self.name or _("Season {number}", number=self.number)

    @property
    def reference(self) -> str:
        """What names it in a command: "3", or "quiz 2"."""
        return f"quiz {-self.number}" if self.quiz_rounds else str(self.number)

    def is_running_contest(self, now: datetime) -> bool:
        return self.ends_at is not None and now < self.ends_at and not self.finished_at


class SpecColumns(SQLModel):
    """A `ScoringSpec`, as columns of a table."""

    low: float
    high: float
    log: bool
    step: float
    weight: float
    kind: str = Field(
        default=Kind.NUMBER, sa_type=String, sa_column_kwargs={"server_default": Kind.NUMBER}
    )

    @property
    def spec(self) -> ScoringSpec:
        return _spec(self.low, self.high, self.log, self.step, self.weight, self.kind)


@lru_cache(maxsize=1024, typed=True)
def _spec(low: float, high: float, log: bool, step: float, weight: float, kind: str) -> ScoringSpec:
    return ScoringSpec(low, high, log, step, weight, Kind(kind))


class Question(SpecColumns, table=True):
    __table_args__ = (
        UniqueConstraint("group_id", "number"),
        Index(None, "group_id", "state"),
        NEVER_REUSE_IDS,
    )

    id: int = serial()
    group_id: int = refers("chat_group")
    season_id: int = refers("season", index=True)
    number: int = big()
    topic_id: int | None = big(default=None)
    text: str
    unit: str
    source: str
    bank_id: str | None = None
    # What a feed will read, where and when. Set only on a question that resolves itself.
    feed_plan: Plan | RowPlan | None = typed_json(Plan | RowPlan, optional=True)
    # Whether it is one posting of a repeating question, and when its author was asked to answer it.
    repeats: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    answer_asked_at: datetime | None = None
    asked_by: int | None = big(default=None)
    asked_at: datetime
    state: str = Field(default=State.OPEN, sa_type=String)
    closes_at: datetime
    # Set if the close was given as a length of time, which counts from the card's delivery.
    open_for: timedelta | None = duration(default=None)
    # Set until the card is delivered. If it has not been by then, the question is withdrawn.
    card_due_by: datetime | None = None
    closing_update_id: int = big(default=0)
    # The close that its answer's date has replaced with an earlier one, kept for a correction.
    former_cutoff: EventOrder | None = typed_json(EventOrder, optional=True)
    # None means as soon as it closes.
    resolves_at: datetime | None = None
    stored_answer: float | None = None
    # The member who stored the answer, or who gave it and would gain by it. They are unranked.
    stored_by: int | None = big(default=None)
    salt: str | None = None
    answer: float | None = None
    resolved_at: datetime | None = None
    # When the answer was first posted, by Telegram's clock. Set only if the bot's was in doubt.
    answer_posted: EventOrder | None = typed_json(EventOrder, optional=True)
    month: str | None = None
    # Derived at the close.
    score_count: int = 0
    crowd: list[float] | None = json(optional=True)
    crowd_points: float | None = None
    # It closed under a release whose crowd was the plain median, and a mend keeps to that.
    pools_by_median: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    # A large crowd's personal results are queued by member id: how far, and if they correct others.
    results_queued_to: int | None = big(default=None)
    results_rescored: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    # A question and its second round name each other.
    first_round_id: int | None = big(default=None)
    second_round_id: int | None = big(default=None)
    # Its place in a live quiz, from 1.
    quiz_round: int | None = None
    # In a game with one post a question, what that post says of its latest correction or void.
    mend_note: str | None = None

    def pool(self, breaks: Floats) -> Breaks:
        """One or more of its forecasts as one: the crowd's, or a team's."""
        if self.pools_by_median:
            return crowd(breaks, self.spec, median=True)
        return kind_of(self.spec).pool(breaks, self.spec)

    @property
    def feed_note(self) -> Text | None:
        return self.feed_plan.description if self.feed_plan else None

    @property
    def cutoff(self) -> EventOrder:
        if self.card_due_by and self.open_for:
            # The clock has not started, so the close may yet be this late.
            return EventOrder(self.card_due_by + self.open_for)
        return EventOrder(self.closes_at, self.closing_update_id)

    def takes(self, order: EventOrder) -> bool:
        """Whether something sent then finds the question open, even if it was held up since."""
        return self.state == State.OPEN and order < self.cutoff

    def is_open(self, now: datetime) -> bool:
        return self.state == State.OPEN and now < self.cutoff.sent_at


class Forecast(QuickRow, table=True):
    """One revision. All are kept, and the last before the cut-off is the one that counts."""

    __table_args__ = (Index(None, "question_id", "member_id"),)

    id: int = serial()
    question_id: int = refers("question")
    member_id: int = refers("member", index=True)
    p01: float
    p20: float
    p40: float
    p60: float
    p80: float
    p99: float
    sent_at: datetime
    update_id: int = big()
    # The message it was typed in, so that an edit of that message finds its question.
    chat_id: int | None = big(default=None)
    message_id: int | None = big(default=None)
    # Only a short forecast has one. Its low and high guesses are p20 and p80.
    best_guess: float | None = None
    # The player's own words, sealed with the numbers.
    reason: str | None = None

    @property
    def order(self) -> EventOrder:
        return EventOrder(self.sent_at, self.update_id)

    @property
    def breaks(self) -> Breaks:
        return (self.p01, self.p20, self.p40, self.p60, self.p80, self.p99)

    @property
    def given(self) -> Breaks:
        """What the player gave: the six breaks, or three guesses."""
        return as_given(self.breaks, self.best_guess)


class StepOut(SQLModel, table=True):
    """A player's "I know this one", which takes effect once confirmed."""

    __tablename__ = "step_out"

    question_id: int = refers("question", primary_key=True)
    member_id: int = refers("member", primary_key=True)
    sent_at: datetime
    update_id: int = big()
    confirmed: bool = False


class Exclusion(SQLModel, table=True):
    """A season in which a player is unranked. It outlasts their return, so finals stay final."""

    season_id: int = refers("season", primary_key=True)
    member_id: int = refers("member", primary_key=True)


class MetInPractice(SQLModel, table=True):
    """All that fair play keeps of a deleted member's practice: which question, and when."""

    __tablename__ = "met_in_practice"

    member_id: int = refers("member", primary_key=True)
    bank_id: str = Field(primary_key=True, index=True)
    at: datetime


class Clarification(SQLModel, table=True):
    id: int = serial()
    question_id: int = refers("question", index=True)
    at: datetime
    text: str


class Clue(SQLModel, table=True):
    """Evidence that an organiser releases on an open question."""

    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    question_id: int = refers("question", index=True)
    text: str
    given_by: int | None = big(default=None)
    due_at: datetime
    released_at: datetime | None = None
    update_id: int = big(default=0)

    @property
    def order(self) -> EventOrder:
        """When players could first read it."""
        return EventOrder(self.released_at or self.due_at, self.update_id)


class Reminder(SQLModel, table=True):
    """The player has had their one reminder of this question."""

    question_id: int = refers("question", primary_key=True)
    player_id: int = refers("player", primary_key=True, index=True)
