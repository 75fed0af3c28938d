"""Running a quiz. Its rounds are ordinary questions, and each step is an event or a deadline."""

from dataclasses import replace
from datetime import timedelta

from bot.delivery.recorder import RoundDelivered
from bot.features.cards.opening import Opened
from bot.features.cards.posts import redraw_card
from bot.features.contests.finals import Finals, Purpose, show_finals
from bot.features.forecasting.save import Saved
from bot.features.lifecycle import actions as lifecycle_actions
from bot.features.lifecycle.actions import Settled
from bot.features.quiz import posts, views
from bot.features.quiz.sources import candidates
from bot.routing import Priority, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import Keyboard
from bot.telegram.html import lines
from bot.text.phrases import in_group
from questions.i18n import Text
from storage import lifecycle
from storage.drops import queue
from storage.game import forecasts, question_clock, quizzes
from storage.game.quizzes import ADVANCE, LAST_CALL
from storage.messaging import deadlines
from storage.tables import EventOrder, Group, Question, Quiz, State

router = Router()

# How long a lobby, or a paused quiz, waits for its host.
HOST_TIMEOUT = timedelta(hours=1)
# Time to read a result. It also keeps the quickest rounds within a group's 20 messages a minute.
BETWEEN_ROUNDS = timedelta(seconds=10)
# Time for the last player to see their receipt.
_AFTER_LAST_ANSWER = timedelta(seconds=3)
_EARLIEST_LAST_CALL = timedelta(seconds=30)
_MAX_IDLE_ROUNDS = 3


def announce(
    work: UnitOfWork, group: Group, quiz: Quiz, text: Text, buttons: Keyboard = ()
) -> None:
    work.call(group.chat, calls.message(text, buttons, topic_id=quiz.topic_id))


def advance_in(work: UnitOfWork, group: Group, quiz: Quiz, wait: timedelta) -> None:
    deadlines.schedule(work.db, ADVANCE, quiz.season_id, group.id, work.processed_at + wait)


@router.deadline(ADVANCE)
def _advance(work: UnitOfWork, group: Group, season_ids: list[int]) -> None:
    for season_id in season_ids:
        quiz = work.db.get_one(Quiz, season_id)
        if not quiz.question_id:
            finish(work, group, quiz, views.NOBODY_STARTED)
        elif quiz.paused and not quizzes.is_last_round(work.db, quiz):
            finish(work, group, quiz, views.PAUSED_TOO_LONG)
        else:
            next_round(work, group, quiz)


def next_round(work: UnitOfWork, group: Group, quiz: Quiz) -> None:
    """Ask the next round, or end the quiz if there is none to ask."""
    db = work.db
    deadlines.cancel(db, ADVANCE, quiz.season_id)
    if quizzes.is_last_round(db, quiz):
        finish(work, group, quiz)
    elif quiz.idle_rounds >= _MAX_IDLE_ROUNDS:
        finish(work, group, quiz, views.NOBODY_PLAYING)
    elif not group.bot_present or lifecycle.room_left(db, group) <= 0:
        finish(work, group, quiz, views.NOT_POSTED)
    elif not (found := candidates(db, group, quiz.source, 1)):
        finish(work, group, quiz, views.RAN_OUT)
    else:
        (draft, bank_id, row), length = found[0], quiz.round_length
        draft = replace(draft, closes=work.processed_at + length, open_for=length)
        author, member_id = (row.asked_by, row.member_id) if row else (None, None)
        season = quizzes.season_of(db, quiz)
        question = lifecycle_actions.ask(
            work, group, draft, author, bank_id=bank_id, member_id=member_id, season=season
        )
        quizzes.add_round(db, quiz, question)
        if row:
            queue.mark_posted(row)


@router.event(Opened)
def _round_opened(work: UnitOfWork, event: Opened) -> None:
    group, question = event
    if quiz := quizzes.playing(work.db, question):
        readers = quizzes.readers(work.db, quiz)
        quizzes.set_awaits_round(work.db, quiz.season_id, readers, True)
        posts.send(work, posts.invitation, question, readers)
        at = question.closes_at - min(quiz.round_length / 3, _EARLIEST_LAST_CALL)
        deadlines.schedule(work.db, LAST_CALL, quiz.season_id, group.id, at)


@router.event(RoundDelivered)
def _round_delivered(work: UnitOfWork, event: RoundDelivered) -> None:
    if question := work.cache.question(event.question_id):
        quizzes.set_awaits_round(work.db, question.season_id, [event.player_id], False)


@router.deadline(LAST_CALL)
def _last_call(work: UnitOfWork, group: Group, season_ids: list[int]) -> None:
    db = work.db
    for season_id in season_ids:
        quiz = db.get_one(Quiz, season_id)
        question = db.get_one(Question, quiz.question_id)
        awaited = quizzes.awaited(db, quiz, question)
        unreached = awaited & quizzes.not_reached(db, quiz)
        if unreached and deadlines.is_set(db, deadlines.CLOSE, question.id):
            # An outage or a backlog kept the round from them. It gets its time again, once.
            question.state = State.OPEN  # Undo `lifecycle.close_due`: nothing is scored yet.
            until = max(question.closes_at, work.processed_at + quiz.round_length)
            question_clock.move_close(db, question, until)
            redraw_card(work, group, question)
            posts.send(work, posts.invitation, question, unreached)
        posts.send(work, posts.last_call, question, awaited - unreached)


@router.event(Saved)
def _answered(work: UnitOfWork, event: Saved) -> None:
    if quiz := quizzes.playing(work.db, event.question):
        close_if_all_answered(work, quiz)


def close_if_all_answered(work: UnitOfWork, quiz: Quiz) -> None:
    """A quiz that nobody has joined has no known players, so its rounds run their full time."""
    db, soon = work.db, max(work.now, work.processed_at) + _AFTER_LAST_ANSWER
    question = quizzes.open_round(db, quiz)
    if question is None or question.card_due_by or question.closes_at <= soon:
        return
    if quizzes.awaited(db, quiz, question) or not quizzes.player_count(db, quiz):
        return
    # Telegram's clock may be ahead of ours, and the early close must not cut off an answer.
    if not forecasts.sent_since(db, question, EventOrder(soon)):
        question_clock.move_close(db, question, soon)


@router.event(Settled)
def _round_over(work: UnitOfWork, event: Settled) -> None:
    """The round ran out of time, or an organiser closed, resolved or voided it."""
    group, question, withdrawn = event
    if (quiz := quizzes.playing(work.db, question)) is None:
        return
    deadlines.cancel(work.db, LAST_CALL, quiz.season_id)
    if question.state == State.RESOLVED:
        quiz.idle_rounds = 0 if forecasts.count(work.db, question) else quiz.idle_rounds + 1
    if withdrawn:
        finish(work, group, quiz, views.NOT_POSTED)
    else:
        take_break(work, group, quiz, question)


def take_break(work: UnitOfWork, group: Group, quiz: Quiz, last_round: Question) -> None:
    if quiz.paused and not quizzes.is_last_round(work.db, quiz):
        posts.send(work, posts.pause_or_end, last_round, quizzes.readers(work.db, quiz))
        advance_in(work, group, quiz, HOST_TIMEOUT)
    else:
        advance_in(work, group, quiz, BETWEEN_ROUNDS)


def finish(work: UnitOfWork, group: Group, quiz: Quiz, why: Text | None = None) -> None:
    """Post the podium, after the reason if it ends early. Void any open round first."""
    readers = quizzes.readers(work.db, quiz)
    if why:
        announce(work, group, quiz, why)
    if last_round := quizzes.latest_round(work.db, quiz):
        show_finals(work, group.chat, Finals(quiz.season_id, quiz.topic_id, Purpose.ANNOUNCE))
        posts.send(work, posts.pause_or_end, last_round, readers)
    else:
        for player_id in readers:
            text = lines(in_group(group), views.CALLED_OFF)
            work.send_dm(player_id, text, priority=Priority.BULK)
    quizzes.finish(work.db, quiz, work.processed_at)
