"""A contest's rules card and its finals."""

from collections.abc import Sequence

from bot.features.ranking import views as ranking_views
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, join, lines, nhtml, paragraphs
from bot.text.phrases import listed_names, moment, name, slash
from bot.text.scoring_rules import RULE_EXTREMES, RULE_NAMES, RULE_SUMMARIES, signed
from questions.i18n import _, join_text, ngettext, sentences
from questions.scoring import Rule
from storage.scores.standings import LeaderboardSize, Place
from storage.scores.team_standings import TeamPlace
from storage.tables import Group, Season

EXAMPLE = _("Spring Cup | ends 31 March")

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def usage(me: Identity, private: bool) -> Html:
    return html(
        "No contest is running. An organiser starts one with\n<code>{contest} {example}</code>\n"
        "It is scored by the percentile rule, unless you add one, as in <code>| rule crps</code>.",
        contest=slash("contest", me, private=private),
        example=EXAMPLE,
    )


def rules_card(contest: Season, group: Group) -> Html:
    assert contest.ends_at
    rule = Rule(contest.rule)
    what_counts = html(
        "Every question asked before {end} counts. "
        "Standings are provisional until the last has its answer.",
        end=moment(contest.ends_at, group),
    )
    scoring = html("<b>Scoring:</b> the {rule} rule.", rule=RULE_NAMES[rule])
    rules = lines(
        join(" ", [scoring, RULE_SUMMARIES[rule]]),
        sentences(RULE_EXTREMES[rule], _("Skipping scores 0.")),
        html("<b>Ties:</b> totals that are equal to one decimal share a place."),
        html("<b>Teams:</b> on each question, the mean of the members who answered."),
    )
    return paragraphs(lines(html("🏆 <b>{name}</b>", name=contest.name), what_counts), rules)


def ended(contest: Season, waiting: int) -> Html:
    return nhtml(
        "🏁 <b>{name}</b> has ended. The finals follow once its last question is resolved.",
        "🏁 <b>{name}</b> has ended. The finals follow once its last {n} questions are resolved.",
        waiting,
        name=contest.name,
    )


def finals(
    contest: Season,
    top: Sequence[Place],
    size: LeaderboardSize,
    teams: Sequence[TeamPlace],
    calibrated: Sequence[str | None],
    crowd_rank: int | None,
) -> Html:
    title = html("🏁 <b>{name}: final standings</b>", name=contest.name)
    if not top:
        return paragraphs(title, _("Nobody was ranked on any question."))
    podium = [place for place in top if place.rank in _MEDALS]
    rows = (
        html(
            "{medal} {name} <b>{points}</b> · {answered}/{questions}",
            medal=_MEDALS[place.rank],
            name=name(place.name),
            points=signed(place.points),
            answered=place.answered,
            questions=size.questions,
        )
        for place in podium
    )
    more_tied = len(podium) == len(top) < size.players
    players = ngettext("{n} player", "{n} players", size.players)
    questions = ngettext("{n} question", "{n} questions", size.questions)
    best = _("🎯 Best calibrated: {names}", names=listed_names(calibrated, 5))
    crowd = crowd_rank and ranking_views.crowd_place(size.crowd_points or 0, crowd_rank)
    return paragraphs(
        lines(title, join_text(", ", [players, questions])),
        lines(*rows, _("…and any others on the same points") if more_tied else None),
        lines(html("<b>Teams</b>"), ranking_views.team_rows(teams)) if teams else None,
        lines(best if calibrated else None, crowd),
    )
