"""A player's yes/no forecasts in one group, against what happened."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from questions.question import Kind
from questions.scoring.chance_advice import Played
from storage.engine.dialects import numbers
from storage.groups.members import belongs_to
from storage.tables import Forecast, Question, QuestionScore, State
from storage.tables.columns import table

_score, _forecast, _question = table(QuestionScore), table(Forecast), table(Question)


def in_group(db: Session, group_id: int, player_id: int) -> Played:
    """Across seasons, in order of play."""
    query = (
        select(_forecast.c.p01, *_question.c["answer", "weight"])
        .select_from(_score)
        .join(_forecast, _forecast.c.id == _score.c.forecast_id)
        .join(_question, _question.c.id == _score.c.question_id)
        .filter_by(group_id=group_id, state=State.RESOLVED, kind=Kind.YES_NO, first_round_id=None)
        .where(belongs_to(_score, player_id))
        .order_by(_question.c.id)
    )
    return Played(*numbers(db.execute(query), 3).T)
