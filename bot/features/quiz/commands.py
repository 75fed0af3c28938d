"""/quiz, and the buttons of its players and its host. Any organiser is a host."""

from collections.abc import Callable
from dataclasses import replace

from bot.features.lifecycle import actions as lifecycle_actions
from bot.features.quiz import actions, posts, views
from bot.features.quiz.sources import candidates
from bot.routing import Access, Context, Router
from bot.telegram.buttons import parse_callback_data
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import EXCLUDED
from bot.text.shared_buttons import JOIN_QUIZ, MY_FORECAST, RUN_QUIZ, Move
from questions.i18n import Text, _
from questions.parsing.commands.quiz import find_move, parse_quiz
from questions.refusal import Refusal
from storage.game import quizzes
from storage.tables import Quiz, Season

router = Router()

_LINK = "quiz"
_STARTED = router.log_action("quiz_started", "<b>{actor}</b> started a quiz")
_SKIPPED = router.log_action("quiz_skipped", "<b>{actor}</b> skipped #{number} in the quiz")
_ENDED = router.log_action("quiz_ended", "<b>{actor}</b> ended the quiz")


def _access(args: str) -> Access:
    return Access.MEMBER if find_move(args) in ("join", "leave") else Access.ORGANISER


@router.command("quiz", _("A live quiz"), _access)
def quiz_command(ctx: Context, args: str) -> None:
    move, quiz = find_move(args), quizzes.running(ctx.db, ctx.group)
    if quiz is None:
        if move not in (None, "start"):
            raise Refusal("No quiz is running. An organiser opens one with /quiz 10 90s")
        _open_lobby(ctx, "" if move else args)
    elif move == "join":
        join(ctx, quiz.season_id)
    elif move == "leave":
        leave(ctx, quiz.season_id)
    elif move:
        _HANDLERS[Move[move.upper()]](ctx, quiz)
    else:
        ctx.outcome.refused = True
        busy = _("There is a quiz here already. To open another, end it first: /quiz end")
        summary = views.summary(quiz, quizzes.season_of(ctx.db, quiz))
        ctx.reply_about_group(paragraphs(busy, summary), views.controls(quiz))


def _open_lobby(ctx: Context, args: str) -> None:
    group, plan = ctx.group, parse_quiz(args)
    rounds = len(candidates(ctx.db, group, plan.source, plan.rounds))
    if not rounds and plan.source.bank:
        raise Refusal("This group has had all of those questions. Try another topic, or the queue.")
    if not rounds:
        raise Refusal(
            "A quiz needs queued questions with a stored answer and no date for it, and the queue "
            "has none. Add some with /queue in private, or leave out “queue”."
        )
    topic_id = group.topic_id if ctx.private else ctx.topic_id
    quiz = quizzes.create(ctx.db, group, replace(plan, rounds=rounds), topic_id, ctx.now)
    actions.advance_in(ctx, group, quiz, actions.HOST_TIMEOUT)
    season = quizzes.season_of(ctx.db, quiz)
    text, buttons = views.lobby(quiz, season, group, [])
    fewer = _("I don't have enough questions for more rounds.") if rounds < plan.rounds else None
    text = text if group.chat.is_channel else paragraphs(text, fewer)
    actions.announce(ctx, group, quiz, text, buttons)
    if ctx.private:
        posted = html("The lobby is posted. Tap <b>Start</b> when everyone is in.")
        ctx.reply_about_group(lines(views.summary(quiz, season), fewer, posted), buttons)


def _quiz(ctx: Context, season_id: int, access: Access = Access.MEMBER) -> Quiz:
    quiz = ctx.db.get(Quiz, season_id)
    if quiz is None:
        raise Refusal(views.OVER)
    ctx.authorise(ctx.db.get_one(Season, season_id).group_id, access)
    return quiz


def _redraw_tapped(ctx: Context, season_id: int) -> None:
    """Redraw the tapped group post as the up-to-date lobby, unless it is a round's card."""
    message = ctx.event.message
    is_card = any(parse_callback_data(data)[0] == MY_FORECAST for data in message.button_data)
    if not (ctx.received or ctx.private or is_card):
        posts.redraw_lobby(ctx, ctx.group, season_id, message.message_id)


@router.button(JOIN_QUIZ)
@router.start_link(_LINK)
def join(ctx: Context, season_id: int) -> None:
    quiz = _quiz(ctx, season_id)
    ctx.require_identity()
    if ctx.member.excluded:
        raise Refusal(EXCLUDED)
    is_new = quizzes.join(ctx.db, quiz, ctx.player.id)
    if is_new:
        _redraw_tapped(ctx, season_id)
    if not (ctx.private or ctx.player.reachable):
        # The bot cannot write first, so the tap opens their chat with it.
        if ctx.received:
            press_join = _("Tap Join, so that I can write to you in private.")
            ctx.reply(press_join, [views.controls(quiz)[0][:1]])
        else:
            ctx.alert(None, url=ctx.me.link(f"{_LINK}{season_id}"))
        return
    if ctx.private and ctx.received:
        ctx.reply_about_group(views.WELCOME)
    else:
        ctx.alert(views.JOINED)
    question = quizzes.open_round(ctx.db, quiz)
    if question and not question.card_due_by and (is_new or ctx.private):
        posts.send(ctx, posts.invitation, question, [ctx.player.id])


@router.button(views.LEAVE)
def leave(ctx: Context, season_id: int) -> None:
    quiz = _quiz(ctx, season_id)
    ctx.require_identity()
    quizzes.leave(ctx.db, quiz, ctx.player.id)
    actions.close_if_all_answered(ctx, quiz)
    ctx.alert(_("I'll send you no more of this quiz. Your points so far stand."))


@router.button(RUN_QUIZ, checks_rights=True)
def host_tapped(ctx: Context, season_id: int, move: Move, question_id: int) -> None:
    """`question_id` is the round whose card was tapped, or 0."""
    quiz = _quiz(ctx, season_id, Access.ORGANISER)
    if move is Move.SKIP:
        question = quizzes.open_round(ctx.db, quiz)
        if question is None or question_id not in (0, question.id):
            raise Refusal("That round is over already.")
    _HANDLERS[move](ctx, quiz)
    if move in (Move.START, Move.RESUME, Move.END):
        _redraw_tapped(ctx, season_id)


def _start(ctx: Context, quiz: Quiz) -> None:
    if quiz.paused:
        _resume(ctx, quiz)
        return
    if quiz.question_id:
        raise Refusal("The quiz has started already.")
    ctx.log(_STARTED)
    actions.next_round(ctx, ctx.group, quiz)
    _confirm_in_private(ctx, _("The quiz has started."))


def _confirm_in_private(ctx: Context, text: Text) -> None:
    """The quiz may have ended instead, for want of a next round."""
    if ctx.private:
        quiz = quizzes.running(ctx.db, ctx.group)
        ctx.redraw_about_group(text if quiz else views.ENDED, views.controls(quiz) if quiz else ())


def _pause(ctx: Context, quiz: Quiz) -> None:
    quizzes.pause(ctx.db, quiz)
    text = views.PAUSED
    if quizzes.open_round(ctx.db, quiz):
        text = _("⏸ The quiz will pause after this round.")
    elif last_round := quizzes.latest_round(ctx.db, quiz):
        actions.take_break(ctx, ctx.group, quiz, last_round)
    actions.announce(ctx, ctx.group, quiz, text, views.controls(quiz))
    if ctx.private:
        ctx.reply_about_group(text, views.controls(quiz))


def _resume(ctx: Context, quiz: Quiz) -> None:
    quizzes.resume(quiz)
    if quizzes.open_round(ctx.db, quiz):
        actions.announce(ctx, ctx.group, quiz, views.RESUMED)
    else:
        actions.next_round(ctx, ctx.group, quiz)
    _confirm_in_private(ctx, views.RESUMED)


def _skip(ctx: Context, quiz: Quiz) -> None:
    """Void the open round. Between rounds, skip the wait."""
    if question := quizzes.open_round(ctx.db, quiz):
        lifecycle_actions.void(ctx, ctx.group, question, ctx.order, _("The host skipped it."))
        ctx.log(_SKIPPED, number=question.number)
    else:
        quizzes.check_running(quiz)
        actions.next_round(ctx, ctx.group, quiz)
    ctx.reply_if_dm(_("Skipped."))


def _end(ctx: Context, quiz: Quiz) -> None:
    """An open round is voided, since its players have not had their full time."""
    if question := quizzes.open_round(ctx.db, quiz):
        lifecycle_actions.void(ctx, ctx.group, question, ctx.order, _("The host ended the quiz."))
    actions.finish(ctx, ctx.group, quiz, None if quiz.question_id else views.CALLED_OFF)
    ctx.log(_ENDED)
    ctx.reply_if_dm(views.ENDED)


_HANDLERS: dict[Move, Callable[[Context, Quiz], None]] = {
    Move.START: _start,
    Move.PAUSE: _pause,
    Move.RESUME: _resume,
    Move.SKIP: _skip,
    Move.END: _end,
}
