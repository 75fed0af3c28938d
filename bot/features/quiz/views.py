"""A quiz's lobby, and what its players are told in private."""

from collections.abc import Sequence

from bot.features.cards.views import chance_row
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.html import Html, html, lines, nhtml, paragraphs
from bot.telegram.local_time import local_time
from bot.text.forecast_words import words_of
from bot.text.phrases import heading, listed_names, spec_line
from bot.text.shared_buttons import JOIN_QUIZ, MY_FORECAST, RUN_QUIZ, Move, round_controls
from questions import bank
from questions.formatting import format_duration
from questions.i18n import Text, _, ngettext
from storage.tables import Group, Question, Quiz, Season

# Carries the id of a quiz's season.
LEAVE = Action[int]("qzl")

OVER = _("That quiz is over. An organiser can start another with /quiz.")
JOINED = _("You're in! I'll send you each question in private. Just type your answer there.")
WELCOME = _("You're in! Each question will come here as it opens. Just type your answer under it.")
PAUSED = _("⏸ The quiz is paused.")
RESUMED = _("▶️ The quiz carries on.")
ENDED = _("The quiz has ended.")
NOBODY_STARTED = _("Nobody started the quiz, so I have called it off. /quiz opens another.")
CALLED_OFF = _("The quiz is called off.")
NOBODY_PLAYING = _("Nobody is answering, so I have ended the quiz.")
PAUSED_TOO_LONG = _("The quiz was paused for an hour, so I have ended it.")
RAN_OUT = _("I have no more questions to ask, so the quiz ends here.")
NOT_POSTED = _("I could not post the next round, so the quiz ends here.")
_NAMES_SHOWN = 15


def summary(quiz: Quiz, season: Season) -> Html:
    source = _("Questions from the queue") if quiz.source.queue else None
    if quiz.source.topic:
        source = _("Topic: {topic}", topic=bank.topic_label(quiz.source.topic))
    title = nhtml(
        "⚡ <b>Live quiz</b>: {n} round of {length}",
        "⚡ <b>Live quiz</b>: {n} rounds of {length}",
        season.quiz_rounds or 0,
        length=format_duration(quiz.round_length),
    )
    return lines(title, source)


def lobby(
    quiz: Quiz, season: Season, group: Group, players: Sequence[str]
) -> tuple[Html, Keyboard]:
    how = html(
        "Tap <b>Join</b> to get each question in private. Answer with a range you're 60% sure of. "
        "Narrow and right scores best, and speed earns nothing."
    )
    names = listed_names(players, _NAMES_SHOWN)
    who = ngettext("👥 {n} player: {names}", "👥 {n} players: {names}", len(players), names=names)
    state = html("An organiser taps <b>Start</b> when everyone is in.")
    if group.chat.is_channel:
        state = html("It starts soon.")
    if quiz.question_id:
        state = html("It has started. You can join until it ends.")
    text = paragraphs(summary(quiz, season), how, lines(who if players else None, state))
    return text, controls(quiz)


def controls(quiz: Quiz) -> Keyboard:
    join = JOIN_QUIZ.button(_("Join"), quiz.season_id)
    if not quiz.question_id:
        return [[join, _move(_("Start"), quiz, Move.START), _move(_("Cancel"), quiz, Move.END)]]
    if quiz.paused:
        return [[join, _move(_("Resume"), quiz, Move.RESUME), _move(_("End"), quiz, Move.END)]]
    return [round_controls(quiz.season_id, 0)]


def _move(label: Text, quiz: Quiz, move: Move) -> Button:
    return RUN_QUIZ.button(label, quiz.season_id, move, 0)


def _closing(question: Question, group: Group) -> Html:
    return local_time(question.closes_at, group.zone, countdown=True)


def invitation(question: Question, group: Group, season: Season) -> Html:
    title = html(
        "⚡ <b>Round {round} of {rounds}</b> closes {at}",
        round=question.quiz_round,
        rounds=season.quiz_rounds,
        at=_closing(question, group),
    )
    spec = spec_line(question.spec, group.notation(question))
    return lines(title, heading(question), spec, words_of(question.spec).first_prompt)


def last_call(question: Question, group: Group) -> Html:
    text = html("⏰ <b>Last call!</b> This closes {at}:", at=_closing(question, group))
    return lines(text, heading(question))


def answer_buttons(question: Question) -> Keyboard:
    """The "My forecast" button also tells the bot which question a reply to this message is for."""
    mine = MY_FORECAST.button(_("My forecast"), question.id)
    return [chance_row(question), [mine, LEAVE.button(_("Leave the quiz"), question.season_id)]]
