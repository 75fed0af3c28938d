"""A contest's finals, with the chart of the race."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from bot.features.contests import views
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import lines
from bot.text.phrases import in_group, name
from bot.text.shared_buttons import RANKING
from questions.i18n import Language, _
from storage.game import seasons
from storage.groups import members
from storage.messaging import deadlines, outbox
from storage.scores import standings
from storage.scores.leaderboards import Leaderboard
from storage.scores.player_record import best_calibrated
from storage.scores.team_standings import on_leaderboard
from storage.tables import ChatRef, Group, Season

router = Router()

_PODIUM_ROWS = 12
_RUNNERS = 6


class Purpose(StrEnum):
    ANNOUNCE = "announce"
    REDRAW = "redraw"
    LOOK_UP = "look up"


class Finals(NamedTuple):
    season_id: int
    topic_id: int | None
    purpose: Purpose


def _post_or_edit(
    ctx: RenderContext,
    role: str,
    finals: Finals,
    post: calls.Call,
    edit: Callable[[int], calls.Call],
) -> calls.Call | None:
    """Posts are remembered by question, so the finals go under the contest's first."""
    first = seasons.first_question_id(ctx.db, ctx.db.get_one(Season, finals.season_id))
    if finals.purpose is Purpose.REDRAW:
        message_id = first and outbox.message_showing(ctx.db, role, first, ctx.chat.id)
        return edit(message_id) if message_id else None
    if finals.purpose is Purpose.ANNOUNCE and first:
        post.role, post.question_ids = role, [first]
    return post


@router.render_on_send("finals", Priority.REPLY)
def _standings(ctx: RenderContext, merged: list[Finals]) -> calls.Call | None:
    db, finals = ctx.db, merged[0]
    contest = db.get_one(Season, finals.season_id)
    leaderboard = Leaderboard.of_season(contest)
    size, calibrated = standings.size_of(db, leaderboard), best_calibrated(db, leaderboard)
    names, crowd = members.names(db, calibrated), size.crowd_points
    text = views.finals(
        contest,
        standings.page(db, leaderboard, 0, _PODIUM_ROWS),
        size,
        on_leaderboard(db, leaderboard),
        [names.get(player_id) for player_id in calibrated],
        None if crowd is None else standings.rank_of(db, leaderboard, crowd),
    )
    if ctx.chat.is_private:
        text = lines(in_group(db.get_one(Group, contest.group_id)), text)
    buttons = [[RANKING.button(_("Full ranking"), contest.group_id, contest.number)]]
    post = calls.message(text, buttons, topic_id=finals.topic_id)
    return _post_or_edit(ctx, "finals", finals, post, lambda old: calls.edit(old, text, buttons))


@router.render_on_send("race_chart", Priority.PICTURE)
def _race(ctx: RenderContext, merged: list[Finals]) -> calls.Call | None:
    db, finals = ctx.db, merged[0]
    contest = db.get_one(Season, finals.season_id)
    leaderboard = Leaderboard.of_season(contest)
    if not (leaders := standings.page(db, leaderboard, 0, _RUNNERS)):
        return None
    title, names = contest.title, [name(place.name) for place in leaders]
    earned = standings.points_by_question(db, leaderboard, [place.player_id for place in leaders])
    crowd = standings.crowd_by_question(db, leaderboard)

    def draw(language: Language) -> bytes:
        from bot.features.contests.chart import race_chart

        return race_chart(title, names, earned.cumsum(axis=1), crowd.cumsum(), language)

    post = calls.photo(draw, topic_id=finals.topic_id)
    return _post_or_edit(ctx, "race", finals, post, lambda old: calls.replace_photo(old, draw))


def show_finals(work: UnitOfWork, chat: ChatRef, finals: Finals) -> None:
    work.send(_standings.message(chat, finals), _race.message(chat, finals))


def redraw_finals(work: UnitOfWork, group: Group, contest: Season) -> None:
    finals = Finals(contest.id, None, Purpose.REDRAW)
    work.send(_standings.message(group.chat, finals, merge=contest.id, priority=Priority.REDRAW))
    work.send(_race.message(group.chat, finals, merge=contest.id))


def conclude(work: UnitOfWork, group: Group, season: Season) -> bool:
    """Post the finals if this is the moment at which a contest is decided."""
    # After an outage, questions sent before the end may be waiting. The deadline runs after them.
    if deadlines.is_set(work.db, deadlines.CONTEST_END, season.id):
        return False
    decided = seasons.finish_if_decided(work.db, season, work.processed_at)
    if decided:
        show_finals(work, group.chat, Finals(season.id, group.topic_id, Purpose.ANNOUNCE))
    return decided
