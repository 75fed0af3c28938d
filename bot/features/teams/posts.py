"""The teams' part in a resolved question."""

from sqlalchemy.orm import Session

from bot.telegram.html import Html, html, lines
from bot.text.scoring_rules import signed
from questions.i18n import ngettext
from questions.kinds import kind_of
from questions.scoring import Rule
from storage.game import seasons
from storage.scores import question_scores
from storage.scores.team_standings import on_question
from storage.tables import Group, Question


def in_result(db: Session, group: Group, question: Question, limit: int) -> Html | None:
    """Each team's mean, then its members' forecasts pooled and what that would score."""
    places = on_question(db, question)
    if not places or question.answer is None:
        return None
    rule, spec = Rule(seasons.of(db, question).rule), question.spec
    rows = [html("<b>Teams</b>, by their members' mean")]
    for place in places[:limit]:
        rank, team, mean = place.rank, place.team, signed(place.points)
        rows.append(html("{rank}. {team} <b>{mean}</b>", rank=rank, team=team.name, mean=mean))
        _ids, forecasts = question_scores.ranked_breaks(db, question, team.id)
        if len(forecasts) and (pooled := question.pool(forecasts)):
            earned = signed(float(kind_of(spec).points(rule, [pooled], question.answer, spec)[0]))
            shown = {"breaks": group.notation(question).rounded_breaks(pooled), "points": earned}
            rows.append(html("<i>Pooled, unranked: {breaks} ({points})</i>", **shown))
    more = ngettext(
        "/team #{number} shows all {n} team.",
        "/team #{number} shows all {n} teams.",
        len(places),
        number=question.number,
    )
    return lines(*rows, more if len(places) > limit else None)
