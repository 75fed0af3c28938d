"""Tables of players and teams."""

from collections.abc import Sequence

from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import name
from bot.text.plurals import counted
from bot.text.scoring_rules import signed
from storage.scores.standings import LeaderboardSize, Place
from storage.scores.team_standings import TeamPlace

TOO_CLOSE = "⚖️ The lead is still too close to call."


def row(place: Place, questions: int, *, mean: bool = True) -> Html:
    return html(
        "{rank}. {name} <b>{points}</b> · {answered}/{questions}{mean}",
        rank=place.rank,
        name=name(place.name),
        points=signed(place.points),
        answered=place.answered,
        questions=questions,
        mean=f" · avg {signed(place.points / place.answered)}" if mean else " answered",
    )


def own_place(place: Place, extent: LeaderboardSize) -> str:
    return (
        f"place {place.rank} of {extent.players:,} with {signed(place.points)} points, "
        f"{place.answered} of {extent.questions} answered"
    )


def crowd_place(points: float, rank: int) -> str:
    return f"👥 The crowd, unranked: {signed(points)}, good for place {rank}"


def team_rows(places: Sequence[TeamPlace]) -> Html:
    return lines(
        *(
            html(
                "{rank}. {name} <b>{points}</b> · {answered}",
                rank=each.rank,
                name=each.team.name,
                points=signed(each.points),
                answered=counted(each.answered, "question"),
            )
            for each in places
        )
    )


def ranking(
    title: object,
    status: str | None,
    rule: str,
    places: Sequence[Place],
    extent: LeaderboardSize,
    *,
    viewer: str | None,
    own: Place | None,
    crowd_rank: int | None,
    too_close: bool,
) -> Html:
    head = lines(
        html("🏆 <b>{title}</b>", title=title), join(" · ", [f"{rule.capitalize()} rule", status])
    )
    if not places:
        return paragraphs(head, "No scores yet. They appear when a question gets its answer.")
    table = lines(
        html("<i>Points · answered · average per answer</i>"),
        *(join(" ", [row(p, extent.questions), "👈" if p == own else None]) for p in places),
    )
    if own is None:
        mine: object = viewer and f"{viewer}: not ranked here yet"
    else:
        mine = None if own in places else html("{row} 👈", row=row(own, extent.questions))
    crowd = extent.crowd_points
    foot = lines(
        mine,
        crowd_place(crowd, crowd_rank) if crowd is not None and crowd_rank else None,
        TOO_CLOSE if too_close else None,
        counted(extent.players, "player") if extent.players > len(places) else None,
    )
    return paragraphs(head, table, foot)
