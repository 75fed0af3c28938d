"""/practice: Brown's programme of 1974, played alone in private."""

import re

from bot.features.forecasting import focus
from bot.features.forecasting import wizard as forecasting_wizard
from bot.features.forecasting.practice_views import IN_PLAY, LOCK, QUIT, RESUME
from bot.features.forecasting.targets import PracticeQuestion, practice_question
from bot.features.practice import views
from bot.features.practice.views import Plan
from bot.routing import Access, Context, Router
from bot.telegram import calls
from bot.telegram.html import html
from bot.text.phrases import STALE_BUTTON
from questions import bank
from questions.i18n import _
from questions.refusal import Refusal
from storage.game import draft_forecasts, practice
from storage.messaging import conversations
from storage.scores import player_record
from storage.tables import PracticeSet

router = Router()

_AT_END = re.compile(r"\b(?:answers? |feedback )?(?:at )?(?:the )?end\b")
_FILLER = re.compile(r"\b(?:questions?|on|about|any)\b|,")
_SIZE = re.compile(r"-?\d+")


@router.command("practice", _("Practise on your own"), Access.ANYONE, in_groups=False)
def practise(ctx: Context, args: str) -> None:
    run = practice.running(ctx.db, ctx.player.id)
    if args.lower() in ("quit", "stop"):
        quit_set(ctx)
    elif args:
        plan = _read_plan(args.lower())
        if run:
            _finish(ctx, run, quietly=True)
        _start(ctx, plan)
    elif run:
        _leave_group_question(ctx)
        done = sum(item.locked_at is not None for item in practice.items(ctx.db, run))
        ctx.reply(*views.unfinished(run, done))
    else:
        _leave_group_question(ctx)
        ctx.reply(*views.menu(Plan()))


def _leave_group_question(ctx: Context) -> None:
    """Numbers typed under a message about practice must not replace a forecast in a group."""
    own = focus.current_target(ctx)
    focus.mark_target_uncertain(ctx, own.key if isinstance(own, PracticeQuestion) else None)


def _read_plan(args: str) -> Plan:
    rest, at_end = _AT_END.subn(" ", args)
    sizes = [int(digits[:9]) for digits in _SIZE.findall(rest)] or [Plan().size]
    if len(sizes) > 1 or not 1 <= sizes[0] <= practice.MAX_SIZE:
        raise Refusal(views.USAGE)
    topic = _FILLER.sub(" ", _SIZE.sub(" ", rest)).strip()
    return Plan.of(sizes[0], bank.parse_topic(topic) if topic else None, bool(at_end))


def _tapped_plan(ctx: Context, size: int, topic: int, at_end: int) -> Plan:
    if not (ctx.private and 1 <= size <= practice.MAX_SIZE and 0 <= topic <= len(bank.topics())):
        raise Refusal(STALE_BUTTON)
    return Plan(size, topic, bool(at_end))


@router.button(views.MENU)
def show_menu(ctx: Context, size: int, topic: int, at_end: int) -> None:
    ctx.redraw(*views.menu(_tapped_plan(ctx, size, topic, at_end)))


@router.button(views.OPTIONS)
def new_menu(ctx: Context, size: int, topic: int, at_end: int) -> None:
    ctx.reply(*views.menu(_tapped_plan(ctx, size, topic, at_end)))


@router.button(views.TOPICS)
def show_topics(ctx: Context, size: int, topic: int, at_end: int) -> None:
    ctx.redraw(*views.topics(_tapped_plan(ctx, size, topic, at_end)))


@router.button(views.START)
def start_tapped(ctx: Context, size: int, topic: int, at_end: int) -> None:
    plan = _tapped_plan(ctx, size, topic, at_end)
    if practice.running(ctx.db, ctx.player.id):
        practise(ctx, "")
    else:
        _start(ctx, plan)


def _start(ctx: Context, plan: Plan) -> None:
    topic = plan.topic_name
    run = practice.start(ctx.db, ctx.player.id, plan.size, topic, bool(plan.answers_at_end))
    if practice.current_item(ctx.db, run) is None:
        raise Refusal(views.used_up(topic))
    _carry_on(ctx, run)


def _running(ctx: Context) -> PracticeSet:
    run = practice.running(ctx.db, ctx.player.id) if ctx.private else None
    if run is None:
        raise Refusal(views.NO_SET)
    return run


@router.button(RESUME)
def resume(ctx: Context) -> None:
    _carry_on(ctx, _running(ctx))


@router.button(QUIT)
def quit_set(ctx: Context) -> None:
    _finish(ctx, _running(ctx))


@router.button(LOCK)
def lock_in(ctx: Context, item_id: int, revision: int) -> None:
    subject = practice_question(ctx, item_id)
    item, reason = subject.item, subject.why_closed()
    if reason == IN_PLAY:
        ctx.reply(html("{reason}", reason=reason))
        resume(ctx)
    elif reason or item.breaks is None or revision != item.revision:
        raise Refusal(reason or views.REVISED)
    else:
        run = _running(ctx)
        practice.lock(run, item, ctx.now)
        draft_forecasts.discard(ctx.db, ctx.player.id, subject.key)
        ctx.call(ctx.chat, calls.remove_buttons(ctx.event.message.message_id))
        if item.revealed:
            ctx.reply(views.answer(item))
        _carry_on(ctx, run)


def _carry_on(ctx: Context, run: PracticeSet) -> None:
    if item := practice.current_item(ctx.db, run):
        forecasting_wizard.begin(PracticeQuestion(ctx, item, run.size))
    else:
        _finish(ctx, run, ran_out=len(practice.items(ctx.db, run)) < run.size)


def _finish(
    ctx: Context, run: PracticeSet, *, ran_out: bool = False, quietly: bool = False
) -> None:
    """Ended `quietly`, a set still gives the answers that it owes."""
    db, player_id = ctx.db, ctx.player.id
    locked = practice.finish(db, run)
    if isinstance(focus.current_target(ctx), PracticeQuestion):
        conversations.end(db, player_id)
    focus.mark_target_uncertain(ctx)
    if locked and run.answers_at_end:
        ctx.reply(views.answers(locked))
    if not quietly:
        ctx.reply(
            *views.summing_up(run, player_record.practice_advice(db, player_id, run.id), ran_out)
        )
