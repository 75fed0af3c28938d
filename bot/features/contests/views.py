"""A contest's rules card and its finals."""

from collections.abc import Sequence

from bot.features.ranking import views as ranking_views
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import moment, name, slash
from bot.text.plurals import counted
from bot.text.scoring_rules import RULE_EXTREMES, RULE_SUMMARIES, signed
from questions.scoring import Rule
from storage.scores.standings import LeaderboardSize, Place
from storage.scores.team_standings import TeamPlace
from storage.tables import Group, Season

EXAMPLE = "Spring Cup | ends 31 March"

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_NAMED = 5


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
    return paragraphs(
        lines(
            html("🏆 <b>{name}</b>", name=contest.name),
            html(
                "Every question asked before {end} counts. "
                "Standings are provisional until the last has its answer.",
                end=moment(contest.ends_at, group),
            ),
        ),
        lines(
            html("<b>Scoring:</b> the {rule} rule. {how}", rule=rule, how=RULE_SUMMARIES[rule]),
            f"{RULE_EXTREMES[rule]} Skipping scores 0.",
            html("<b>Ties:</b> totals that are equal to one decimal share a place."),
            html("<b>Teams:</b> on each question, the mean of the members who answered."),
        ),
    )


def ended(contest: Season, waiting: int) -> Html:
    return html(
        "🏁 <b>{name}</b> has ended. The finals follow once its last {waiting} resolved.",
        name=contest.name,
        waiting="question is" if waiting == 1 else f"{waiting} questions are",
    )


def finals(
    contest: Season,
    top: Sequence[Place],
    extent: LeaderboardSize,
    teams: Sequence[TeamPlace],
    calibrated: Sequence[str | None],
    crowd_rank: int | None,
) -> Html:
    title = html("🏁 <b>{name}: final standings</b>", name=contest.name)
    if not top:
        return paragraphs(title, "Nobody was ranked on any question.")
    podium = [place for place in top if place.rank in _MEDALS]
    rows = (
        html(
            "{medal} {name} <b>{points}</b> · {answered}/{questions}",
            medal=_MEDALS[place.rank],
            name=name(place.name),
            points=signed(place.points),
            answered=place.answered,
            questions=extent.questions,
        )
        for place in podium
    )
    more_tied = len(podium) == len(top) < extent.players
    best = ", ".join(map(name, calibrated[:_NAMED]))
    if len(calibrated) > _NAMED:
        best += f" and {len(calibrated) - _NAMED:,} more"
    crowd = extent.crowd_points
    return paragraphs(
        lines(
            title, f"{counted(extent.players, 'player')}, {counted(extent.questions, 'question')}"
        ),
        lines(*rows, "…and any others on the same points" if more_tied else None),
        lines(html("<b>Teams</b>"), ranking_views.team_rows(teams)) if teams else None,
        lines(
            f"🎯 Best calibrated: {best}" if best else None,
            ranking_views.crowd_place(crowd, crowd_rank)
            if crowd is not None and crowd_rank
            else None,
        ),
    )
