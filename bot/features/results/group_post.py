"""The group's result post and its chart."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy.orm import Session

from bot.features.clues import posts as clues_posts
from bot.features.results import views
from bot.features.teams import posts as teams_posts
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import Action, Keyboard, in_rows
from bot.telegram.html import Html, paragraphs
from bot.text.phrases import BRIEF, FORMER_PLAYER, correction_notice
from bot.text.shared_buttons import MY_RESULT
from questions.i18n import Language, _, render
from storage import lifecycle
from storage.game import seasons
from storage.messaging import outbox
from storage.scores import question_scores, standings
from storage.scores.leaderboards import Leaderboard
from storage.tables import Group, Question, State

router = Router()

SHOW_CHART = Action[int]("ch")

_RESULT, _CHART = "result", "chart"
_PER_POST = 5
_SCORES, _SCORES_WHEN_BRIEF, _LEADERS, _TEAMS = 10, 3, 5, 5


def _one(db: Session, group: Group, question: Question, *, brief: bool) -> Html:
    best, beat_crowd, extras = [], 0, []
    if question.state == State.RESOLVED:
        best = question_scores.best(db, question, _SCORES_WHEN_BRIEF if brief else _SCORES)
        team_table = None if brief else teams_posts.in_result(db, group, question, _TEAMS)
        extras = [team_table, clues_posts.in_result(db, group, question, brief=brief)]
    if question.crowd_points is not None:
        beat_crowd, _ = question_scores.ahead_of(db, question, question.crowd_points)
    notation = group.notation(question)
    return views.result(question, notation, best, beat_crowd, extras, brief=brief)


def _post(db: Session, questions: Sequence[Question]) -> tuple[Html, Keyboard]:
    group = db.get_one(Group, questions[0].group_id)
    season = seasons.of(db, questions[-1])
    board = Leaderboard.of_season(season)
    brief = len(questions) > 1
    text = paragraphs(
        *(_one(db, group, question, brief=brief) for question in questions),
        views.leaders(
            season, standings.page(db, board, 0, _LEADERS), standings.size_of(db, board).questions
        ),
    )
    if not brief:
        return text, [[MY_RESULT.button(_("My result"), questions[0].id)]]
    buttons = [
        action.button(f"{label} #{question.number}", question.id)
        for question in questions
        for action, label in ((MY_RESULT, "My result"), (SHOW_CHART, "Chart"))
    ]
    return text, in_rows(buttons, 2)


@router.render_on_send("result", Priority.REPLY)
def _result(ctx: RenderContext, merged: list[Any]) -> calls.Call:
    question_ids, mend, is_first = merged[0]
    questions = lifecycle.by_id(ctx.db, question_ids)
    text, buttons = _post(ctx.db, questions)
    text = paragraphs(correction_notice(mend), text)
    call = calls.message(text, buttons, topic_id=questions[0].topic_id)
    if is_first:
        call.role, call.question_ids = _RESULT, question_ids
    return call


@router.render_on_send("result_edit", Priority.REDRAW)
def _result_edit(ctx: RenderContext, merged: list[Any]) -> calls.Call | None:
    message_id = outbox.message_showing(ctx.db, _RESULT, merged[0], ctx.chat.id)
    if message_id is None:
        return None
    shown = outbox.questions_shown(ctx.db, _RESULT, ctx.chat.id, message_id)
    return calls.edit(message_id, *_post(ctx.db, lifecycle.by_id(ctx.db, shown)))


@router.render_on_send("result_chart", Priority.PICTURE)
def _chart(ctx: RenderContext, merged: list[Any]) -> calls.Call | None:
    question_id, may_post = merged[0][0], any(may_post for _, may_post in merged)
    db = ctx.db
    question = db.get_one(Question, question_id)
    message_id = outbox.message_showing(db, _CHART, question_id, ctx.chat.id)
    answer = question.answer
    if question.state != State.RESOLVED or answer is None or not (message_id or may_post):
        return None
    field = question_scores.field(db, question)
    if not field.names:
        return None
    title = f"#{question.number} {calls.clip(question.text, BRIEF)}"
    crowd, spec = tuple(question.crowd) if question.crowd else None, question.spec
    notation = db.get_one(Group, question.group_id).notation(question)

    def draw(language: Language) -> bytes:
        from bot.features.results.chart import result_chart

        names = [name or render(FORMER_PLAYER, language) for name in field.names]
        return result_chart(title, names, *field[1:], crowd, answer, spec, notation)

    if message_id:
        return calls.replace_photo(message_id, draw)
    call = calls.photo(draw, topic_id=question.topic_id)
    call.role, call.question_ids = _CHART, [question_id]
    return call


def post_results(
    work: UnitOfWork, group: Group, questions: Sequence[Question], note: str | None
) -> None:
    """Several results share a post, and leave their charts to a button."""
    for start in range(0, len(questions), _PER_POST):
        ids = [question.id for question in questions[start : start + _PER_POST]]
        work.send(_result.message(group.chat, [ids, note, True]))
    if len(questions) % _PER_POST == 1:
        post_chart(work, group, questions[-1])


def post_chart(work: UnitOfWork, group: Group, question: Question) -> None:
    work.send(_chart.message(group.chat, [question.id, True], merge=question.id))


def has_chart(work: UnitOfWork, group: Group, question: Question) -> bool:
    return outbox.message_showing(work.db, _CHART, question.id, group.chat_id) is not None


def post_corrected_result(work: UnitOfWork, group: Group, question: Question, mend: str) -> None:
    work.send(_result.message(group.chat, [[question.id], mend, False]))


def redraw_result(work: UnitOfWork, group: Group, question: Question) -> None:
    work.send(_result_edit.message(group.chat, question.id, merge=question.id))
    work.send(_chart.message(group.chat, [question.id, False], merge=question.id))
