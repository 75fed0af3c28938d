"""The teams' part in a resolved question."""

from sqlalchemy.orm import Session

from bot.html import Html
from bot.views import teams as view
from questions.scoring import Rule, crowd, points
from storage import entries, seasons, teams
from storage.tables.groups import Group
from storage.tables.play import Question


def in_result(db: Session, group: Group, question: Question, limit: int) -> Html | None:
    places = teams.on_question(db, question)
    if not places or question.answer is None:
        return None
    rule, terms, shown = Rule(seasons.of(db, question).rule), question.terms, []
    for place in places[:limit]:
        _, forecasts = entries.ranked_breaks(db, question, place.team.id)
        pooled = crowd(forecasts, terms) if len(forecasts) else None
        earned = float(points(rule, [pooled], question.answer, terms)[0]) if pooled else 0.0
        shown.append(view.Pooled(place, pooled, earned))
    return view.on_question(shown, len(places), question.number, group.notation(question.unit))
