"""The teams' part in a resolved question."""

from sqlalchemy.orm import Session

from bot.features.teams import views
from bot.telegram.html import Html
from questions.scoring import Rule, crowd, points
from storage.game import seasons
from storage.scores import question_scores
from storage.scores.team_standings import on_question
from storage.tables import Group, Question


def in_result(db: Session, group: Group, question: Question, limit: int) -> Html | None:
    places = on_question(db, question)
    if not places or question.answer is None:
        return None
    rule, spec, shown = Rule(seasons.of(db, question).rule), question.spec, []
    for place in places[:limit]:
        _, forecasts = question_scores.ranked_breaks(db, question, place.team.id)
        pooled = crowd(forecasts, spec) if len(forecasts) else None
        earned = float(points(rule, [pooled], question.answer, spec)[0]) if pooled else 0.0
        shown.append(views.Pooled(place, pooled, earned))
    return views.on_question(shown, len(places), question.number, group.notation(question))
