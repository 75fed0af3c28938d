"""The group's one notice of a correction, void, restore or backdated close."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.features.crowd import views as crowd_views
from bot.features.results import group_post
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import Keyboard
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import BRIEF, correction_notice, heading, listed_names
from questions.i18n import Text, _, ngettext
from storage import rounds
from storage.game import seasons
from storage.messaging import outbox
from storage.scores import standings, team_standings
from storage.scores.leaderboards import Leaderboard
from storage.tables import Group, Question, Season, State

router = Router()

_ROLE = "mend"
_TIED, _NAMED = 50, 5


class _Mend(NamedTuple):
    question_id: int
    # Already in the group's language.
    note: str
    new_player_first: bool
    new_team_first: bool


class _First(NamedTuple):
    """The names of those in first place, by id."""

    players: dict[int, str | None]
    teams: dict[int, str]


def _first(db: Session, season: Season) -> _First:
    leaderboard = Leaderboard.of_season(season)
    players = standings.page(db, leaderboard, 0, _TIED)
    teams = team_standings.on_leaderboard(db, leaderboard)
    return _First(
        {place.member_id: place.name for place in players if place.rank == 1},
        {place.team.id: place.team.name for place in teams if place.rank == 1},
    )


def _new_first(db: Session, season: Season, *, players: bool, teams: bool) -> Text | None:
    if not (players or teams):
        return None
    first, said = _first(db, season), []
    if players and (count := len(first.players)):
        names = listed_names(list(first.players.values()), _NAMED)
        wins = ngettext(
            "🥇 The winner is now {names}.", "🥇 The winners are now {names}.", count, names=names
        )
        leads = ngettext("{names} now leads.", "{names} now lead.", count, names=names)
        said.append(wins if season.finished_at else leads)
    elif players:
        said.append(_("Nobody is ranked now."))
    if teams and (count := len(first.teams)):
        names = listed_names(list(first.teams.values()), _NAMED)
        said.append(
            ngettext(
                "The top team is now {names}.", "The top teams are now {names}.", count, names=names
            )
        )
    return lines(*said) if said else None


@router.render_on_send("mend_notice", Priority.REPLY)
def _notice(ctx: RenderContext, merged: list[_Mend]) -> calls.Call:
    db, note = ctx.db, merged[-1].note
    question = db.get_one(Question, merged[0].question_id)
    season = seasons.of(db, question)
    new_first = _new_first(
        db,
        season,
        players=any(each.new_player_first for each in merged),
        teams=any(each.new_team_first for each in merged),
    )
    buttons: Keyboard = ()
    if question.state == State.RESOLVED:
        first = rounds.first(db, question)
        result, buttons = group_post.text_and_buttons(db, [first], mended=first)
        text = paragraphs(lines(correction_notice(note), new_first), result)
    elif question.state == State.VOIDED:
        title = html("🚫 {heading}", heading=heading(question, BRIEF))
        table = group_post.top_of_table(db, season, question) if question.resolved_at else None
        text = paragraphs(lines(title, note, new_first), table)
    else:
        notation = db.get_one(Group, question.group_id).notation(question)
        text = lines(correction_notice(note), crowd_views.in_full(question, notation))
    call = calls.message(text, buttons, topic_id=question.topic_id)
    call.role, call.question_ids = _ROLE, [question.id]
    return call


@contextmanager
def announcing(work: UnitOfWork, group: Group, question: Question, note: Text) -> Iterator[None]:
    """Mend the question in this block. Its notice takes the place of any earlier one.

    With one post a question, the notice stands in that post.
    """
    if group.is_solo:
        yield
        return
    db, season = work.db, seasons.of(work.db, question)
    before = _first(db, season)
    yield
    question.mend_note = group_post.worded(note, group) if group.one_post else None
    if group.one_post:
        return
    after = _first(db, season)
    if earlier := outbox.message_showing(db, _ROLE, question.id, group.chat_id):
        text = _("✏️ #{number} was changed here, and again below.", number=question.number)
        work.call(group.chat, calls.edit(earlier, text), Priority.REDRAW)
    changed = set(before.players) != set(after.players), set(before.teams) != set(after.teams)
    mend = _Mend(question.id, group_post.worded(note, group), *changed)
    work.send(_notice.message(group.chat, mend, merge=question.id))
