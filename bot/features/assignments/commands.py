"""/assign: making an assignment from a draw, pasted lines or a file."""

import asyncio
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from bot.features.assignments import views
from bot.features.forecasting import focus, private_messages
from bot.features.queue import pack_views
from bot.features.queue.pack_import import UNREADABLE, download
from bot.routing import Access, Context, Incoming, Router, Services, UnitOfWork
from bot.routing.prompts import is_asking, may_be_forecast
from bot.telegram.calls import clip
from bot.telegram.events import MessageReceived
from bot.telegram.html import paragraphs
from questions import bank
from questions.files.packs import LIMITS, Pack, read_pack, read_pasted
from questions.files.reading.sheets import RowError
from questions.i18n import _
from questions.keywords import Topic, in_english, keyword, reading_in
from questions.parsing.commands.fields import mentions_answer
from questions.parsing.times.durations import plain_words
from questions.refusal import Refusal
from storage.game import assignments, bank_usage
from storage.game.assignments import MAX_QUESTIONS, MAX_TITLE
from storage.messaging import conversations
from storage.tables import Assignment, FixedQuestion

router = Router()
log = logging.getLogger(__name__)

_DRAW = re.compile(r"(?P<count>-?\d{1,9})? ?(?P<topic>[^\W\d]*) ?(?(count)|(?P<last>\d{1,9})?)")
_FILLER = re.compile(r"\b(?:questions?|on|about|of|from)\b|,(?!\d)")
_USUAL_COUNT = 9
# Fields, a question mark, or a table's header.
_SIGN_OF_PACK = re.compile(r"[|?]|\A[^\d\n]+\n")
# A pack's times play no part in an assignment.
_ZONE = ZoneInfo("UTC")


@dataclass
class AwaitingPack:
    # Whether a forecast was under way. Students too send /assign, to see their assignments.
    interrupts: bool = True


def _as_draw(text: str) -> re.Match[str] | None:
    """A count and a topic in either order, as in "space 3" or "3 questions about space"."""
    words = _FILLER.sub(" ", plain_words(keyword(in_english(text, Topic.SOURCES))))
    return _DRAW.fullmatch(" ".join(words.split()))


@router.command("assign", _("Set questions for a class"), Access.ANYONE, in_groups=False)
def assign(ctx: Context, args: str) -> None:
    if not args:
        if ctx.conversation(focus.Forecasting):
            conversations.interrupt(ctx.db, ctx.player.id, AwaitingPack, ctx.processed_at)
        else:
            ctx.start_conversation(AwaitingPack(interrupts=False))
        taught = [each for each in assignments.taught_by(ctx.db, ctx.player.id) if each.questions]
        ctx.reply(*views.overview(taught, assignments.unfinished_by(ctx.db, ctx.player.id)))
    elif wanted := _as_draw(args):
        topic = bank.parse_topic(wanted["topic"]) if wanted["topic"] else None
        _draw(ctx, int(wanted["count"] or wanted["last"] or _USUAL_COUNT), topic)
    elif re.search(r"[|\n]", args):
        _take_pasted(ctx, args)
    else:
        raise Refusal(
            "Try /assign 18 space: how many questions, and a topic if you like. "
            "/assign alone tells how to set your own.",
            _("There is no due date: an assignment stays open until you close it."),
        )


@router.prompt(AwaitingPack)
def ask_again(ctx: Context, _state: AwaitingPack) -> None:
    assign(ctx, "")


@router.conversation(AwaitingPack)
def pack_pasted(ctx: Context, received: MessageReceived, state: AwaitingPack) -> None:
    text = received.text
    is_draw = text[:1].isdigit() and _as_draw(text)
    is_pack = _SIGN_OF_PACK.search(text) or mentions_answer(text)
    if may_be_forecast(text) and not is_pack and (state.interrupts or not is_draw):
        conversations.leave(ctx.db, ctx.player.id)
        private_messages.other_message(ctx, received)
    elif is_draw:
        assign(ctx, text)
    else:
        _take_pasted(ctx, text)


def _take_pasted(ctx: Context, text: str) -> None:
    _fill(ctx, _create(ctx), read_pasted(text, now=ctx.now, zone=_ZONE))


@router.button(views.DRAW, in_groups=False)
def draw_tapped(ctx: Context) -> None:
    _draw(ctx, _USUAL_COUNT, None)


def _draw(ctx: Context, count: int, topic: str | None) -> None:
    if not 1 <= count <= MAX_QUESTIONS:
        raise Refusal("An assignment has from 1 to {max} questions.", max=MAX_QUESTIONS)
    drawn = bank_usage.draw_for_class(ctx.db, count, topic, ctx.player.language)
    if len(drawn) < count:
        raise Refusal("That topic has only {n} questions. Ask for fewer.", n=len(drawn))
    assignment = _create(ctx)
    assignments.fill(assignment, drawn)
    ctx.end_conversation(AwaitingPack)
    ctx.reply(*views.panel(assignment, [], ctx.me))


def _create(ctx: Context, name: str = "", file_id: str | None = None) -> Assignment:
    return assignments.create(
        ctx.db, ctx.player.id, clip(name, MAX_TITLE), ctx.processed_at, file_id
    )


@router.message(Incoming.ASSIGNED_FILE)
def file_sent(ctx: Context, received: MessageReceived) -> bool:
    document = received.message.document
    is_named = received.message.caption.lower().startswith("/assign")
    is_awaited = is_asking(ctx, AwaitingPack)
    if received.edited or not document or not (is_named or is_awaited):
        return False
    LIMITS.check_size(document.file_size)
    _create(ctx, " ".join(PurePosixPath(document.file_name).stem.split()), document.file_id)
    return True


@router.network_job(assignments.READ_PACK)
async def read_file(services: Services, assignment_id: int) -> Callable[[UnitOfWork], None]:
    unread = await services.database.read(lambda db: assignments.unread_file(db, assignment_id))
    if unread is None:
        return lambda _work: None
    file_id, language = unread
    try:
        data = await download(services, file_id)
        with reading_in(language):
            pack = await asyncio.to_thread(read_pack, data, now=services.now(), zone=_ZONE)
    except Refusal as refusal:
        pack = Pack(errors=[RowError(0, refusal.reason)])
    except Exception:
        log.exception("Could not read a pack")
        pack = Pack(errors=[RowError(0, UNREADABLE)])
    return lambda work: _file_read(work, assignment_id, pack)


@router.on_giving_up(assignments.READ_PACK)
def _give_up(work: UnitOfWork, assignment_id: int) -> None:
    _file_read(work, assignment_id, Pack(errors=[RowError(0, UNREADABLE)]))


def _file_read(work: UnitOfWork, assignment_id: int, pack: Pack) -> None:
    if assignment := work.db.get(Assignment, assignment_id):
        _fill(work, assignment, pack)


def _fill(work: UnitOfWork, assignment: Assignment, pack: Pack) -> None:
    """Give a new assignment the pack's questions, or drop it and say what is wrong."""
    teacher_id = assignment.teacher_id
    assert teacher_id
    if errors := _errors(pack):
        work.db.delete(assignment)
        work.send_dm(teacher_id, pack_views.errors(errors))
        return
    assignments.fill(assignment, list(map(FixedQuestion, pack.drafts)))
    conversations.end(work.db, teacher_id, AwaitingPack.__name__)
    text, buttons = views.panel(assignment, [], work.me)
    work.send_dm(teacher_id, paragraphs(text, views.pack_warnings(pack)), buttons)


def _errors(pack: Pack) -> list[RowError]:
    if (n := len(pack.drafts)) > MAX_QUESTIONS:
        why = _("It has {n} questions; the limit for a class is {max}.", n=n, max=MAX_QUESTIONS)
        return [RowError(0, why)]
    unanswered = [
        RowError(line, _("“{text}” has no answer.", text=clip(draft.text, 60)))
        for line, draft in zip(pack.lines, pack.drafts, strict=True)
        if draft.answer is None
    ]
    return sorted(pack.errors + unanswered, key=lambda error: error.line)
