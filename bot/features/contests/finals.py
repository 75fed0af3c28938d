"""A contest's finals, with the chart of the race."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.features.ranking.commands import crowd_place, team_rows
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.routing.blank_chart import blank_chart
from bot.telegram import calls
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import in_group, listed_names, name
from bot.text.scoring_rules import signed
from bot.text.shared_buttons import RANKING
from questions.i18n import Language, Text, _, join_text, ngettext
from storage.game import seasons
from storage.groups.names import shown
from storage.messaging import deadlines, outbox
from storage.scores import standings
from storage.scores.leaderboards import Leaderboard
from storage.scores.player_record import best_calibrated
from storage.scores.team_standings import on_leaderboard
from storage.tables import ChatRef, Group, Season

router = Router()

_PODIUM_ROWS = 12
_RUNNERS = 6
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


class Purpose(StrEnum):
    ANNOUNCE = "announce"
    REDRAW = "redraw"
    LOOK_UP = "look up"


class Finals(NamedTuple):
    season_id: int
    topic_id: int | None
    purpose: Purpose


def _posted(db: Session, role: str, contest: Season, chat_id: int) -> int | None:
    """The outbox records posts by question, so finals are recorded under the contest's first."""
    first = seasons.first_question_id(db, contest)
    return first and outbox.message_showing(db, role, first, chat_id)


def _post_or_edit(
    ctx: RenderContext,
    role: str,
    finals: Finals,
    post: calls.Call,
    edit: Callable[[int], calls.Call],
) -> calls.Call | None:
    contest = ctx.db.get_one(Season, finals.season_id)
    if finals.purpose is Purpose.LOOK_UP:
        return post
    if message_id := _posted(ctx.db, role, contest, ctx.chat.id):
        return edit(message_id)
    if finals.purpose is Purpose.REDRAW:
        return None
    if first := seasons.first_question_id(ctx.db, contest):
        post.role, post.question_ids = role, [first]
    return post


def best_calibrated_names(db: Session, leaderboard: Leaderboard) -> Text | None:
    ids = best_calibrated(db, leaderboard)
    return listed_names([*map(shown(db, leaderboard.group_id, ids).get, ids)], 5) if ids else None


def final_standings(db: Session, contest: Season) -> Html:
    leaderboard = Leaderboard.of_season(contest)
    top, size = standings.page(db, leaderboard, 0, _PODIUM_ROWS), standings.size_of(db, leaderboard)
    title = html("🏁 <b>{name}: final standings</b>", name=contest.title)
    if not contest.finished_at:
        title = html(
            "⏳ <b>{name}: provisional again</b>, as a question was restored", name=contest.name
        )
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
    teams, best = on_leaderboard(db, leaderboard), best_calibrated_names(db, leaderboard)
    crowd = crowd_place(db, leaderboard, size)
    return paragraphs(
        lines(title, join_text(", ", [players, questions])),
        lines(*rows, _("…and any others on the same points") if more_tied else None),
        lines(html("<b>Teams</b>"), team_rows(teams)) if teams else None,
        lines(best and _("🎯 Best calibrated: {names}", names=best), crowd),
    )


@router.render_on_send("finals", Priority.REPLY)
def _standings(ctx: RenderContext, merged: list[Finals]) -> calls.Call | None:
    db, finals = ctx.db, merged[0]
    contest = db.get_one(Season, finals.season_id)
    text = final_standings(db, contest)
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
        posted = _posted(db, "race", contest, ctx.chat.id)
        return blank_chart(posted, contest.name) if finals.purpose is Purpose.REDRAW else None
    title, names = contest.title, [name(place.name) for place in leaders]
    earned = standings.points_by_question(db, leaderboard, [place.member_id for place in leaders])
    crowd = standings.crowd_by_question(db, leaderboard)

    def draw(language: Language) -> bytes:
        from bot.features.contests.chart import race_chart

        return race_chart(title, names, earned.cumsum(axis=1), crowd.cumsum(), language)

    post = calls.photo(draw, topic_id=finals.topic_id)
    return _post_or_edit(ctx, "race", finals, post, lambda old: calls.replace_photo(old, draw))


def show_finals(work: UnitOfWork, chat: ChatRef, finals: Finals) -> None:
    # Many players may look them up at once, and a large contest's first reading takes seconds.
    priority = Priority.PICTURE if finals.purpose is Purpose.LOOK_UP else Priority.REPLY
    work.send(_standings.message(chat, finals, priority=priority), _race.message(chat, finals))


def redraw_finals(work: UnitOfWork, group: Group, contest: Season) -> None:
    if not (contest.finished_at or _posted(work.db, "finals", contest, group.chat_id)):
        return
    finals = Finals(contest.id, None, Purpose.REDRAW)
    work.send(_standings.message(group.chat, finals, merge=contest.id, priority=Priority.REDRAW))
    work.send(_race.message(group.chat, finals, merge=contest.id))


def conclude(work: UnitOfWork, group: Group, season: Season) -> None:
    """Post the finals if this is the moment at which a contest is decided."""
    # Wait for the end's deadline: after an outage, it runs only once the backlog has been read.
    if not season.ends_at or deadlines.is_set(work.db, deadlines.CONTEST_END, season.id):
        return
    if not seasons.finish_if_decided(work.db, season, work.processed_at):
        return
    if _posted(work.db, "finals", season, group.chat_id):
        work.announce(group, _decided_again(work.db, season))
    show_finals(work, group.chat, Finals(season.id, group.topic_id, Purpose.ANNOUNCE))


def _decided_again(db: Session, contest: Season) -> Html:
    top = standings.page(db, Leaderboard.of_season(contest), 0, _PODIUM_ROWS)
    winners = [place.name for place in top if place.rank == 1]
    return lines(
        html(
            "🏁 <b>{name}</b> is decided again, and its finals above are up to date.",
            name=contest.name,
        ),
        _("🥇 Won by {names}.", names=listed_names(winners, 5)) if winners else None,
    )
