"""A season as one HTML page that loads nothing. It reads no open question or stored answer."""

from collections.abc import Iterable
from datetime import datetime
from importlib.resources import files

from sqlalchemy.orm import Session

from bot.features.contests.finals import best_calibrated_names
from bot.features.crowd import views as crowd_views
from bot.features.report import figures
from bot.features.report.elements import tag
from bot.features.report.habits import habits
from bot.telegram.html import Html, html, join
from bot.text.phrases import name
from bot.text.scoring_rules import RULE_TITLES, signed
from questions.formatting import format_day
from questions.i18n import Language, Text, _, format_count, join_text, ngettext, sentences
from questions.scoring import Rule
from questions.scoring.review import Resolved
from storage import rounds
from storage.game import seasons
from storage.scores import crowd, standings, team_standings
from storage.scores.leaderboards import Leaderboard
from storage.tables import Group, Question, Season, State

_LISTED = 25
_PAGE = """<!DOCTYPE html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
{title}
<style>
{style}</style>
</head>
{body}
</html>
"""


def page(db: Session, group: Group, season: Season, now: datetime, language: Language) -> str:
    articles, resolved = [], []
    for question in seasons.questions(db, season, State.CLOSED, State.RESOLVED):
        entries = crowd.entries(db, question)
        articles.append(_question(question, rounds.second(db, question), entries, group))
        if (answer := question.answer) is not None and question.crowd and entries.names:
            resolved.append(Resolved(question.spec, answer, tuple(question.crowd), entries.breaks))
    leaderboard = Leaderboard.of_season(season)
    size = standings.size_of(db, leaderboard)
    players = _players(db, leaderboard, size.players)
    body = tag(
        "body",
        _header(group, season, size, now),
        _section(_("Winners") if season.finished_at else _("Leaders"), players),
        _section(_("Teams"), _teams(db, leaderboard)),
        _section(_("Bias and calibration"), habits(resolved)),
        _section(_("Questions"), join("\n", [_key(), *articles])),
        tag("footer", _("Skipping a question scores 0. Open questions are sealed, and left out.")),
    )
    return _PAGE.format(
        language=language.code,
        title=tag("title", join_text(": ", [group.title, season.title])).render(language),
        style=files(__package__).joinpath("style.css").read_text("utf-8"),
        body=body.render(language),
    )


def _section(title: Text, content: Html | None) -> Html | None:
    return tag("section", tag("h2", title), content) if content else None


def _header(group: Group, season: Season, size: standings.LeaderboardSize, now: datetime) -> Html:
    day = format_day(now.astimezone(group.zone).date())
    status = _("Final, as of {day}", day=day) if season.finished_at else _("As of {day}", day=day)
    rule = _("{rule} rule", rule=RULE_TITLES[Rule(season.rule)])
    totals = [
        (_("Questions resolved"), format_count(size.questions)),
        (_("Players"), format_count(size.players)),
        (_("The crowd's points"), size.crowd_points is not None and signed(size.crowd_points or 0)),
    ]
    tiles = (tag("div", tag("dt", what), tag("dd", value)) for what, value in totals if value)
    return tag(
        "header",
        tag("p", group.title, class_="group"),
        tag("h1", season.title),
        tag("p", join_text(" · ", [status, rule]), class_="quiet"),
        tag("dl", *tiles),
    )


def _table(who: Text, places: Iterable[tuple[int, object, float, int]]) -> Html:
    head = tag("tr", *(tag("th", each) for each in ("", who, _("Points"), _("Answered"))))
    rows = (
        tag(
            "tr",
            tag("td", tag("span", rank), class_=f"rank rank-{rank}"),
            tag("th", shown),
            tag("td", tag("b", signed(points))),
            tag("td", format_count(answered), class_="quiet"),
        )
        for rank, shown, points, answered in places
    )
    return tag("table", tag("thead", head), tag("tbody", *rows), class_="places")


def _players(db: Session, leaderboard: Leaderboard, count: int) -> Html | None:
    if not (places := standings.page(db, leaderboard, 0, _LISTED)):
        return None
    more, best = count - len(places), best_calibrated_names(db, leaderboard)
    rows = ((each.rank, name(each.name), each.points, each.answered) for each in places)
    rest = tag("p", ngettext("…and {n} more", "…and {n} more", more), class_="quiet")
    honour = best and tag("p", html("Best calibrated: <b>{names}</b>", names=best))
    return join("", [_table(_("Player"), rows), rest if more else None, honour])


def _teams(db: Session, leaderboard: Leaderboard) -> Html | None:
    places = team_standings.on_leaderboard(db, leaderboard)
    rows = [(each.rank, each.team.name, each.points, each.answered) for each in places]
    return _table(_("Team"), rows) if rows else None


def _key() -> Html:
    meanings = (
        ("likely", _("The crowd's 60% range, or its chance of yes")),
        ("wide", _("Its 98% range")),
        ("answer", _("What happened")),
    )
    return tag("ul", *(tag("li", what, class_=style) for style, what in meanings), class_="key")


def _question(
    question: Question, second: Question | None, entries: crowd.Entries, group: Group
) -> Html:
    notation, answer = group.notation(question), question.answer
    outcome: Text = _("Waiting for its answer.")
    if answer is not None:
        outcome = html("Answer: <b>{answer}</b>", answer=notation.quantity(answer))
    chart = question.crowd and figures.crowd_and_answer(
        tuple(question.crowd), answer, question.spec, notation
    )
    points = question.crowd_points
    notes = sentences(
        ngettext("{n} forecast.", "{n} forecasts.", len(entries.names)),
        None if points is None else _("The crowd scores {points}.", points=signed(points)),
        crowd_views.teams(entries.teams, question, notation, brief=False),
        crowd_views.whether_it_helped(question, second),
    )
    return tag(
        "article",
        tag("h3", tag("span", f"#{question.number}", class_="quiet"), " ", question.text),
        tag("p", outcome),
        tag("p", crowd_views.summary(question, notation)),
        chart or None,
        tag("p", notes, class_="quiet"),
    )
