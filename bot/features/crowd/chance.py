"""/chance: the crowd's chance of a value or less, once the question has closed."""

import re
from contextlib import suppress

from bot.features.crowd import views
from bot.routing import Access, Context, Router
from bot.routing.arguments import reads, takes_question
from bot.telegram.events import MessageReceived
from bot.telegram.html import lines
from bot.text.phrases import BRIEF, heading, slash
from bot.text.shared_buttons import named_by_card
from questions.i18n import Text, _
from questions.keywords import Topic, in_english
from questions.kinds import kind_of
from questions.parsing.english import BEYOND, UP_TO
from questions.parsing.numbers.forecast import LoneNumber, NotAForecast
from questions.refusal import Ambiguous, Refusal
from storage import lifecycle
from storage.messaging import outbox
from storage.tables import Question, State

router = Router()


def _bare(typed: str, question: Question) -> tuple[str, bool]:
    """The value alone, and whether the chance of more than it is wanted."""
    words = in_english(typed.strip("¿? \n"), Topic.NUMBERS)
    if kind_of(question.spec).has_range and (beyond := re.match(BEYOND, words, re.I)):
        return words[beyond.end() :], True
    return re.sub(UP_TO, "", words, flags=re.I), False


def _values(ctx: Context, question: Question, typed: str) -> tuple[list[float], Text | None]:
    spec, notation = question.spec, ctx.group.notation(question, ctx.now)
    return kind_of(spec).read_value(_bare(typed, question)[0], question.text, notation, spec)


def _is_value(ctx: Context, question: Question, rest: str) -> bool:
    return not rest or reads(lambda: _values(ctx, question, rest))


@router.command("chance", _("The crowd's chance of a value or less"), Access.MEMBER)
@takes_question(_("/chance 1 120"), _is_value, offers=State.CLOSED)
def chance(ctx: Context, question: Question, typed: str) -> None:
    _answer(ctx, question, typed)


def _answer(ctx: Context, question: Question, typed: str) -> None:
    """An ambiguous value gets a chance for each reading, with no need to ask which is meant."""
    crowd, spec, notation = views.revealed(question), question.spec, ctx.group.notation(question)
    said: list[object] = [views.in_full(question, notation)]
    if typed:
        values, doubt = _values(ctx, question, typed)
        kind, is_above = kind_of(spec), _bare(typed, question)[1]
        sentence = kind.chance_above if is_above else kind.chance
        said = [doubt, *(sentence(each, crowd, notation, spec) for each in values)]
    ctx.reply_about_group(lines(heading(question, BRIEF), *said))


def answers_reply(ctx: Context, received: MessageReceived, numbers: set[int], text: str) -> bool:
    """Treat a lone value in reply to a close post as /chance. Returns whether it was one."""
    post = received.message.replies_to
    if post is None or named_by_card(received):
        return False
    where = post.chat.id, post.message_id
    ids = [n for role in outbox.CLOSE_POSTS for n in outbox.questions_shown(ctx.db, role, *where)]
    shown = lifecycle.by_id(ctx.db, ids) if ids else []
    named = [each for each in shown if each.number in numbers or not numbers]
    meant = [each for each in named if _is_lone_value(ctx, each, text)]
    try:
        if len(meant) > 1:
            example = f"{slash('chance', ctx.me)} {meant[0].number} {text.strip()}"
            raise Refusal("For the crowd's chance, name the question: {example}", example=example)
        if meant:
            _answer(ctx, meant[0], text.strip())
    except Refusal as refusal:
        ctx.reply(refusal.reason)
    return bool(meant)


def _is_lone_value(ctx: Context, question: Question, text: str) -> bool:
    """Several values are a forecast, and a number inside a sentence is chat."""
    spec, kind, bare = question.spec, kind_of(question.spec), _bare(text, question)[0]
    try:
        kind.parse_forecast(bare, ctx.group.notation(question, ctx.now), spec)
    except Refusal as why:
        is_one = isinstance(why, Ambiguous) and not (" " in bare and re.search(r"\d", bare))
        if kind.has_range and (is_one or isinstance(why, LoneNumber | NotAForecast)):
            with suppress(Refusal):
                return _values(ctx, question, text)[1] is None
    return False
