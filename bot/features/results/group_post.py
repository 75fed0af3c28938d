"""The group's result post and its chart."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.features.clues.views import effects
from bot.features.crowd import reasons
from bot.features.crowd.views import whether_it_helped
from bot.features.results import views
from bot.features.teams import table as teams_table
from bot.routing import Context, Priority, RenderContext, Router, UnitOfWork
from bot.routing.blank_chart import blank_chart
from bot.telegram import calls
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.html import Html, lines, markup, paragraphs, plain
from bot.text.phrases import BRIEF, FORMER_PLAYER, correction_notice, heading, void_notice
from bot.text.shared_buttons import FLAG_QUESTION, MY_FORECAST, MY_RESULT
from questions.i18n import Language, Text, _, load_language, render
from questions.refusal import Refusal
from storage import lifecycle, rounds
from storage.game import clues, seasons
from storage.messaging import outbox
from storage.messaging.outbox import CARD, RESULT
from storage.scores import question_scores, standings
from storage.scores.leaderboards import Leaderboard
from storage.tables import Group, Question, Season, State

router = Router()

SHOW_CHART = Action[int]("ch")

_CHART = "chart"
_PER_POST = 5
_SCORES, _SCORES_WHEN_BRIEF, _LEADERS, _TEAMS = 10, 3, 5, 5


class _Results(NamedTuple):
    question_ids: list[int]
    # Why these results are posted or have changed, already in the group's language.
    note: str | None


class _Chart(NamedTuple):
    question_id: int
    # Otherwise it only replaces a chart that is there.
    may_post: bool


def _result_text(db: Session, group: Group, question: Question, *, brief: bool) -> Html:
    best, beat_crowd, extras = [], 0, []
    if question.state == State.RESOLVED:
        listed = _SCORES_WHEN_BRIEF if brief or question.quiz_round else _SCORES
        best = question_scores.best(db, question, listed)
        team_table = None if brief else teams_table.in_result(db, group, question, _TEAMS)
        evidence = effects(clues.effects(db, question), question.cutoff, brief=brief)
        extras = [whether_it_helped(question, rounds.second(db, question)), team_table, evidence]
    if question.crowd_points is not None:
        beat_crowd, _players = question_scores.ahead_of(db, question, question.crowd_points)
    notation = group.notation(question)
    if question.state == State.VOIDED and question.mend_note:
        return lines(heading(question), void_notice(question.mend_note))
    result = views.result(question, notation, best, beat_crowd, extras, brief=brief)
    return paragraphs(correction_notice(question.mend_note), result)


def top_of_table(db: Session, season: Season, mended: Question | None) -> Html | None:
    """It says when it stood, so that it stays true in an old post."""
    leaderboard = Leaderboard.of_season(season)
    if not (leaders := standings.page(db, leaderboard, 0, _LEADERS)):
        return None
    when = _("after #{number}", number=standings.last_resolved(db, leaderboard))
    if mended:
        when = _("after the change to #{number}", number=mended.number)
    return views.leaders(season, when, leaders, standings.size_of(db, leaderboard).questions)


def text_and_buttons(
    db: Session, questions: Sequence[Question], mended: Question | None = None
) -> tuple[Html, Keyboard]:
    group = db.get_one(Group, questions[0].group_id)
    brief = len(questions) > 1
    text = paragraphs(
        *(_result_text(db, group, question, brief=brief) for question in questions),
        top_of_table(db, seasons.of(db, mended or questions[-1]), mended),
    )
    if not brief:
        (only,) = questions
        row = [MY_RESULT.button(_("My result"), only.id), *reasons.button(db, only)]
        row += _flag_button(only, _("⚑ Flag"))
        more = [
            MY_FORECAST.button(_("My forecast"), only.id),
            SHOW_CHART.button(_("Chart"), only.id),
        ]
        return text, [row, more] if group.one_post else [row]
    return text, [
        [
            MY_RESULT.button(_("My result #{number}", number=each.number), each.id),
            SHOW_CHART.button(_("Chart #{number}", number=each.number), each.id),
            *reasons.button(db, each, numbered=True),
            *_flag_button(each, _("⚑ #{number}", number=each.number)),
        ]
        for each in questions
    ]


def _flag_button(question: Question, label: Text) -> list[Button]:
    is_shown = question.bank_id and question.state == State.RESOLVED
    return [FLAG_QUESTION.button(label, question.id)] if is_shown else []


@router.render_on_send("result", Priority.REPLY)
def _result(ctx: RenderContext, merged: list[_Results]) -> calls.Call:
    question_ids, note = merged[0]
    questions = lifecycle.by_id(ctx.db, question_ids)
    text, buttons = text_and_buttons(ctx.db, questions)
    if questions[0].quiz_round and questions[0].state == State.RESOLVED:
        leaderboard = Leaderboard.of_season(seasons.of(ctx.db, questions[0]))
        text = lines(text, views.moved_up(standings.climbers(ctx.db, leaderboard, questions[0])))
    text = paragraphs(correction_notice(note), text)
    if ctx.chat.is_channel and (card := ctx.posted(RESULT, question_ids[0])):
        return calls.edit(card.message_id, text, buttons)
    call = calls.message(text, buttons, topic_id=questions[0].topic_id)
    call.role, call.question_ids = RESULT, question_ids
    return call


@router.render_on_send("result_edit", Priority.REDRAW)
def _result_edit(ctx: RenderContext, merged: list[int]) -> calls.Call | None:
    post, mended = ctx.posted(RESULT, merged[0]), ctx.db.get_one(Question, merged[0])
    return post and calls.edit(post.message_id, *text_and_buttons(ctx.db, post.questions, mended))


@router.render_on_send("result_chart", Priority.PICTURE)
def _chart(ctx: RenderContext, merged: list[_Chart]) -> calls.Call | None:
    db, question_id, may_post = ctx.db, merged[0].question_id, any(each.may_post for each in merged)
    question = db.get_one(Question, question_id)
    message_id = outbox.message_showing(db, _CHART, question_id, ctx.chat.id)
    answer = question.answer
    if not (message_id or may_post):
        return None
    title = f"#{question.number} {calls.clip(question.text, BRIEF)}"
    if (
        question.state != State.RESOLVED
        or answer is None
        or not (field := question_scores.field(db, question, views.MAX_NAMED)).names
    ):
        return blank_chart(message_id, title)
    crowd, spec = tuple(question.crowd) if question.crowd else None, question.spec
    notation = db.get_one(Group, question.group_id).notation(question)

    def draw(language: Language) -> bytes:
        from bot.features.results.chart import result_chart

        names = [name or render(FORMER_PLAYER, language) for name in field.names]
        shown = names, field.breaks, field.points, crowd, answer
        return result_chart(title, *shown, spec, notation, language, players=field.players)

    if message_id:
        return calls.replace_photo(message_id, draw)
    call = calls.photo(draw, topic_id=question.topic_id)
    if ctx.chat.id == db.get_one(Group, question.group_id).chat_id:
        call.role, call.question_ids = _CHART, [question_id]
    return call


@router.button(SHOW_CHART)
def show_chart(ctx: Context, question_id: int) -> None:
    question = ctx.question(question_id)
    if question.state != State.RESOLVED or not question.score_count:
        raise Refusal("#{number} has no scores to draw.", number=question.number)
    if ctx.group.chat.is_channel:
        ctx.send(_chart.message(ctx.chat, _Chart(question.id, True), merge=question.id))
        return
    if outbox.message_showing(ctx.db, _CHART, question.id, ctx.group.chat_id) is not None:
        raise Refusal("The chart of #{number} has been posted already.", number=question.number)
    _send_chart(ctx, ctx.group, question, may_post=True)


def post_results(
    work: UnitOfWork, group: Group, questions: Sequence[Question], note: Text | None
) -> None:
    """Several results share a post, and leave their charts to a button."""
    shown = worded(note, group) if note else None
    for question in questions:
        question.mend_note = shown if group.one_post else None
    if group.one_post:
        for question in questions:
            # From now on its card is its result's post.
            if card_id := outbox.message_showing(work.db, CARD, question.id, group.chat_id):
                outbox.record_post(work.db, RESULT, [question.id], group.chat_id, card_id)
            work.send(_result.message(group.chat, _Results([question.id], None)))
        return
    for start in range(0, len(questions), _PER_POST):
        ids = [question.id for question in questions[start : start + _PER_POST]]
        work.send(_result.message(group.chat, _Results(ids, shown)))
    if len(questions) % _PER_POST == 1:
        _send_chart(work, group, questions[-1], may_post=True)


def redraw_result(work: UnitOfWork, group: Group, question: Question) -> None:
    work.send(_result_edit.message(group.chat, question.id, merge=question.id))
    _send_chart(work, group, question, may_post=False)


def _send_chart(work: UnitOfWork, group: Group, question: Question, *, may_post: bool) -> None:
    work.send(_chart.message(group.chat, _Chart(question.id, may_post), merge=question.id))


def worded(note: Text, group: Group) -> str:
    return plain(markup(note, load_language(group.language)))
