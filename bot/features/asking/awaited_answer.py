"""An answer that is typed under the private message that asked for it."""

import re
from datetime import timedelta

from bot.routing import Access, Context
from bot.routing.commands import run_command
from bot.routing.replied_to import questions_replied_to
from bot.telegram.events import Invocation, MessageReceived
from bot.text.shared_buttons import PUT_OFF
from questions.keywords import keyword
from questions.kinds import kind_of
from questions.parsing.english import NOT_YET
from questions.parsing.numbers.disambiguate import CONCEIVABLE, within
from questions.parsing.numbers.grammar import plain_characters
from questions.refusal import Refusal
from storage.game import open_questions
from storage.messaging import conversations, mentions
from storage.tables import Question

# Later than this, a number may be about anything.
_WAITS = timedelta(days=3)
# A player who was forecasting within this time of being asked may still be sending a forecast.
_STILL_BUSY = timedelta(minutes=30)
_SEVERAL_NUMBERS = re.compile(r"\d[,;]?\s+\d")


def take(ctx: Context, received: MessageReceived) -> bool:
    """Resolve the question if the message can be nothing else. Returns whether it did."""
    asked = open_questions.asked_to_answer(ctx.db, ctx.player.id, ctx.now)
    own = {group.id for group in ctx.groups(Access.ASKER, solo=True)} if asked else set()
    asked = [question for question in asked if question.group_id in own]
    if received.message.replies_to:
        asked = [question for question in asked if _is_replied_to(ctx, question)]
    if re.fullmatch(NOT_YET, keyword(plain_characters(received.text))):
        return _put_off(ctx, asked)
    asked = [question for question in asked if _is_answer(ctx, question, received.text)]
    if len(asked) > 1:
        # It fits several, so they stop waiting for a bare answer. Otherwise, once one was
        # resolved, a number sent to correct it would resolve the other.
        for question in asked:
            question.answer_asked_at = None
    if len(asked) != 1 or not (received.message.replies_to or _came_last(ctx, asked[0])):
        return False
    resolve = Invocation("resolve", f"#{asked[0].number} {received.text}")
    run_command(ctx, resolve, asked[0].group_id)
    return True


def _put_off(ctx: Context, asked: list[Question]) -> bool:
    """The prediction that was asked about last waits for another day."""
    own = [question for question in asked if ctx.authorise(question.group_id).is_solo]
    if own:
        last = max(own, key=lambda question: (question.answer_asked_at, question.id))
        ctx.routes.buttons[PUT_OFF].run(ctx, last.id, 1)
    return bool(own)


def _is_replied_to(ctx: Context, question: Question) -> bool:
    ctx.authorise(question.group_id)
    return question in questions_replied_to(ctx)


def _came_last(ctx: Context, question: Question) -> bool:
    """Whether neither the player nor the bot has turned to a forecast since it was asked."""
    asked_at = question.answer_asked_at
    if asked_at is None or ctx.now - asked_at > _WAITS:
        return False
    talk = conversations.current(ctx.db, ctx.player.id)
    mention = mentions.latest(ctx.db, ctx.player.id)
    if talk and talk.asked_at and talk.asked_at > asked_at - _STILL_BUSY:
        return False
    return not (mention and mention.question_ids and mention.at >= asked_at)


def _is_answer(ctx: Context, question: Question, text: str) -> bool:
    notation = ctx.authorise(question.group_id).notation(question, ctx.now)
    spec = question.spec
    try:
        values, _doubt = kind_of(spec).read_answer(text, question.text, notation, spec)
    except Refusal:
        return False
    return not _SEVERAL_NUMBERS.search(text) and any(within(x, spec, CONCEIVABLE) for x in values)
