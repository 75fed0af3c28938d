"""The group's result post and its chart."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy.orm import Session

from bot import calls
from bot.buttons import MY_RESULT, Action, Keyboard, in_rows
from bot.html import Html, paragraphs
from bot.letters import Lane, Scene, composer
from bot.posts import clues, teams
from bot.turn import Work
from bot.views import results
from bot.views.phrases import BRIEF, mend_notice
from storage import entries, lifecycle, outbox, seasons, standings
from storage.boards import Board
from storage.tables.groups import Group
from storage.tables.play import Question, State

SHOW_CHART = Action("ch")

_RESULT, _CHART = "result", "chart"
_PER_POST = 5
_SCORES, _SCORES_WHEN_BRIEF, _LEADERS, _TEAMS = 10, 3, 5, 5


def _one(db: Session, group: Group, question: Question, *, brief: bool) -> Html:
    best, beat_crowd, extras = [], 0, []
    if question.state == State.RESOLVED:
        best = entries.best(db, question, _SCORES_WHEN_BRIEF if brief else _SCORES)
        team_table = None if brief else teams.in_result(db, group, question, _TEAMS)
        extras = [team_table, clues.in_result(db, group, question, brief=brief)]
    if question.crowd_points is not None:
        beat_crowd, _ = entries.ahead_of(db, question, question.crowd_points)
    notation = group.notation(question.unit)
    return results.result(question, notation, best, beat_crowd, extras, brief=brief)


def _post(db: Session, questions: Sequence[Question]) -> tuple[Html, Keyboard]:
    group = db.get_one(Group, questions[0].group_id)
    season = seasons.of(db, questions[-1])
    board = Board.of_season(season)
    brief = len(questions) > 1
    text = paragraphs(
        *(_one(db, group, question, brief=brief) for question in questions),
        results.leaders(
            season, standings.page(db, board, 0, _LEADERS), standings.extent(db, board).questions
        ),
    )
    if not brief:
        return text, [[MY_RESULT.button("My result", questions[0].id)]]
    buttons = [
        action.button(f"{label} #{question.number}", question.id)
        for question in questions
        for action, label in ((MY_RESULT, "My result"), (SHOW_CHART, "Chart"))
    ]
    return text, in_rows(buttons, 2)


@composer("result", Lane.REPLY)
def _result(scene: Scene, merged: list[Any]) -> calls.Call:
    question_ids, mend, is_first = merged[0]
    questions = lifecycle.by_id(scene.db, question_ids)
    text, buttons = _post(scene.db, questions)
    text = paragraphs(mend_notice(mend), text)
    call = calls.message(text, buttons, topic_id=questions[0].topic_id)
    if is_first:
        call.role, call.question_ids = _RESULT, question_ids
    return call


@composer("result_edit", Lane.REDRAW)
def _result_edit(scene: Scene, merged: list[Any]) -> calls.Call | None:
    message_id = outbox.message_showing(scene.db, _RESULT, merged[0], scene.chat_id)
    if message_id is None:
        return None
    shown = outbox.questions_shown(scene.db, _RESULT, scene.chat_id, message_id)
    return calls.edit(message_id, *_post(scene.db, lifecycle.by_id(scene.db, shown)))


@composer("result_chart", Lane.PICTURE)
def _chart(scene: Scene, merged: list[Any]) -> calls.Call | None:
    question_id, may_post = merged[0][0], any(may_post for _, may_post in merged)
    db = scene.db
    question = db.get_one(Question, question_id)
    message_id = outbox.message_showing(db, _CHART, question_id, scene.chat_id)
    answer = question.answer
    if question.state != State.RESOLVED or answer is None or not (message_id or may_post):
        return None
    field = entries.field(db, question)
    if not field.names:
        return None
    title = f"#{question.number} {calls.clip(question.text, BRIEF)}"
    crowd, terms = tuple(question.crowd) if question.crowd else None, question.terms
    notation = db.get_one(Group, question.group_id).notation(question.unit)

    def draw() -> bytes:
        from bot.charts.result import result_chart

        return result_chart(title, *field, crowd, answer, terms, notation)

    if message_id:
        return calls.replace_photo(message_id, draw)
    call = calls.photo(draw, topic_id=question.topic_id)
    call.role, call.question_ids = _CHART, [question_id]
    return call


def post_results(work: Work, group: Group, questions: Sequence[Question], note: str | None) -> None:
    """Several results share a post, and leave their charts to a button."""
    for start in range(0, len(questions), _PER_POST):
        ids = [question.id for question in questions[start : start + _PER_POST]]
        work.send(_result.letter(group.chat_id, [ids, note, True]))
    if len(questions) % _PER_POST == 1:
        post_chart(work, group, questions[-1])


def post_chart(work: Work, group: Group, question: Question) -> None:
    work.send(_chart.letter(group.chat_id, [question.id, True], merge=question.id))


def has_chart(work: Work, group: Group, question: Question) -> bool:
    return outbox.message_showing(work.db, _CHART, question.id, group.chat_id) is not None


def post_mended_result(work: Work, group: Group, question: Question, mend: str) -> None:
    work.send(_result.letter(group.chat_id, [[question.id], mend, False]))


def redraw_result(work: Work, group: Group, question: Question) -> None:
    work.send(_result_edit.letter(group.chat_id, question.id, merge=question.id))
    work.send(_chart.letter(group.chat_id, [question.id, False], merge=question.id))
