"""The spans over which points are added up. No leaderboard mixes rules."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, select
from sqlmodel import col

from storage.tables import Question, Season, State


@dataclass(frozen=True)
class Leaderboard:
    """One season; or all of a group's seasons under one rule, in one month or ever."""

    group_id: int
    rule: str
    season_id: int | None = None
    month: str | None = None

    @classmethod
    def of_season(cls, season: Season) -> "Leaderboard":
        return cls(season.group_id, season.rule, season_id=season.id)

    @property
    def key(self) -> str:
        if self.season_id:
            return f"season {self.season_id}"
        return f"{self.rule} {self.month or 'all'}"

    @property
    def questions(self) -> ColumnElement[bool]:
        """Picks out the resolved questions that count on this leaderboard."""
        resolved = and_(
            col(Question.state) == State.RESOLVED, col(Question.first_round_id).is_(None)
        )
        if self.season_id:
            return and_(resolved, col(Question.season_id) == self.season_id)
        under_rule = select(col(Season.id)).filter_by(group_id=self.group_id, rule=self.rule)
        under_rule = under_rule.filter_by(quiz_rounds=None)
        ever = and_(resolved, col(Question.season_id).in_(under_rule))
        return and_(ever, col(Question.month) == self.month) if self.month else ever


def leaderboards_of(question: Question, season: Season) -> list[Leaderboard]:
    """A second round is on none, since its players have seen the crowd."""
    if question.first_round_id:
        return []
    if season.quiz_rounds:
        return [Leaderboard.of_season(season)]
    return [
        Leaderboard.of_season(season),
        Leaderboard(season.group_id, season.rule, month=question.month),
        Leaderboard(season.group_id, season.rule),
    ]
