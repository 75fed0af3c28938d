"""A quiz's messages. A player gets one for each round, which also tells how the last one went."""

import random
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.features.contests.finals import final_standings
from bot.features.quiz import views
from bot.features.ranking.commands import own_standing
from bot.features.results import views as results_views
from bot.features.results.private_post import outcome_of
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.routing.outgoing import Renderer
from bot.telegram import calls
from bot.telegram.html import Html, lines, paragraphs
from bot.text.phrases import in_group
from questions.i18n import _
from storage.game import forecasts, quizzes, seasons
from storage.messaging import mentions, outbox
from storage.tables import Group, Question, Quiz, QuizPlayer, State, private_chat

router = Router()


class _Lobby(NamedTuple):
    season_id: int
    # The chat and id of the message that was tapped.
    chat_id: int
    message_id: int


@router.render_on_send("quiz_lobby", Priority.REDRAW)
def _lobby(ctx: RenderContext, merged: list[_Lobby]) -> calls.Call | None:
    db, (season_id, chat_id, message_id) = ctx.db, merged[-1]
    if chat_id != ctx.chat.id:
        return None
    if (quiz := db.get(Quiz, season_id)) is None:
        return calls.edit(message_id, views.OVER)
    season = quizzes.season_of(db, quiz)
    group = db.get_one(Group, season.group_id)
    return calls.edit(message_id, *views.lobby(quiz, season, group, quizzes.player_names(db, quiz)))


def redraw_lobby(work: UnitOfWork, group: Group, season_id: int, message_id: int) -> None:
    args = _Lobby(season_id, group.chat_id, message_id)
    work.send(_lobby.message(group.chat, args, merge=message_id))


def _recap(db: Session, group: Group, question: Question | None, player_id: int) -> Html | None:
    if question is None:
        return None
    result: Html = lines(_("Round {round} does not count.", round=question.quiz_round))
    if question.state == State.RESOLVED:
        outcome = outcome_of(db, question, player_id)
        result = results_views.personal(question, group.notation(question), outcome, solo=False)
    return lines(result, own_standing(db, seasons.of(db, question), player_id))


def _still_wanted(ctx: RenderContext, question: Question) -> bool:
    joined = ctx.db.get(QuizPlayer, (question.season_id, ctx.chat.id))
    return joined is not None and question.is_open(ctx.now)


# At BULK priority, the last players' questions would wait behind the first players' receipts.
@router.render_on_send("quiz_round", Priority.REPLY)
def invitation(ctx: RenderContext, merged: list[int]) -> calls.Call | None:
    db = ctx.db
    question = db.get_one(Question, merged[-1])
    if not _still_wanted(ctx, question):
        return None
    group = db.get_one(Group, question.group_id)
    recap = _recap(db, group, quizzes.round_before(db, question), ctx.chat.id)
    text = paragraphs(recap, views.invitation(question, group, seasons.of(db, question)))
    call = calls.message(lines(in_group(group), text), views.answer_buttons(question))
    call.role, call.mentions = outbox.QUIZ_ROUND, [question.id]
    return call


@router.render_on_send("quiz_last_call", Priority.BULK)
def last_call(ctx: RenderContext, merged: list[int]) -> calls.Call | None:
    question = ctx.db.get_one(Question, merged[-1])
    if not _still_wanted(ctx, question) or forecasts.current_forecast(
        ctx.db, question, ctx.chat.id
    ):
        return None
    group = ctx.db.get_one(Group, question.group_id)
    call = calls.message(views.last_call(question, group), views.answer_buttons(question))
    # A second mention of the round would make an answer that crosses it look ambiguous.
    mention = mentions.latest(ctx.db, ctx.chat.id)
    if not (mention and question.id in mention.question_ids):
        call.mentions = [question.id]
    return call


@router.render_on_send("quiz_break", Priority.BULK)
def pause_or_end(ctx: RenderContext, merged: list[int]) -> calls.Call:
    """The latest round's result, when no next round is coming to carry it."""
    db = ctx.db
    question = db.get_one(Question, merged[-1])
    group, season = db.get_one(Group, question.group_id), seasons.of(db, question)
    news = final_standings(db, season) if season.finished_at else views.PAUSED
    text = paragraphs(_recap(db, group, question, ctx.chat.id), news)
    return calls.message(lines(in_group(group), text))


def send(work: UnitOfWork, post: Renderer[int], question: Question, to: Collection[int]) -> None:
    """To players in random order: sending takes seconds, and nobody should always be last."""
    for chat in map(private_chat, random.sample(list(to), len(to))):
        work.send(post.message(chat, question.id, merge=question.season_id))
