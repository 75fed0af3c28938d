"""/practice: Brown's programme of 1974, played alone in private."""

import re
from typing import Annotated

from pydantic import Field

from bot.features.forecasting import focus, wizard
from bot.features.forecasting.practice_views import IN_PLAY, LOCK, QUIT, RESUME
from bot.features.forecasting.targets import PracticeQuestion
from bot.features.practice import views
from bot.features.practice.views import Plan
from bot.routing import Access, Context, Router
from bot.telegram import calls
from bot.text.shared_buttons import START_PRACTICE
from questions import bank
from questions.i18n import _
from questions.refusal import Refusal
from storage.game import practice
from storage.scores import player_record
from storage.tables import PracticeSet, TargetKind

router = Router()

_AT_END = re.compile(r"\b(?:answers? |feedback )?(?:at )?(?:the )?end\b")
_FILLER = re.compile(r"\b(?:questions?|on|about|any)\b|,")
_SIZE = re.compile(r"-?\d+")

Size = Annotated[int, Field(ge=1, le=practice.MAX_SIZE)]
Topic = Annotated[int, Field(ge=0, le=len(bank.topics()))]


@router.command("practice", _("Practise on your own"), Access.ANYONE, in_groups=False)
def practise(ctx: Context, args: str) -> None:
    run = practice.running(ctx.db, ctx.player.id)
    if args.lower() in ("quit", "stop"):
        quit_set(ctx)
    elif args:
        plan = _parse_plan(args.lower())
        if run:
            _finish(ctx, run, quietly=True)
        _start(ctx, plan)
    else:
        # Numbers typed under a message about practice must not replace a forecast in a group.
        own = focus.current_target(ctx)
        focus.mark_target_uncertain(ctx, own.key if isinstance(own, PracticeQuestion) else None)
        ctx.reply(
            *views.unfinished(run, practice.items(ctx.db, run)) if run else views.menu(Plan())
        )


def _parse_plan(args: str) -> Plan:
    rest, at_end = _AT_END.subn(" ", args)
    sizes = [int(digits[:9]) for digits in _SIZE.findall(rest)] or [Plan().size]
    if len(sizes) > 1 or not 1 <= sizes[0] <= practice.MAX_SIZE:
        raise Refusal("Try /practice 5 space: 1 to 9 questions, and a topic if you like.")
    topic = _FILLER.sub(" ", _SIZE.sub(" ", rest)).strip()
    return Plan.of(sizes[0], bank.parse_topic(topic) if topic else None, bool(at_end))


@router.button(views.MENU, in_groups=False)
def show_menu(ctx: Context, size: Size, topic: Topic, at_end: bool) -> None:
    ctx.redraw(*views.menu(Plan(size, topic, at_end)))


@router.button(views.OPTIONS, in_groups=False)
def new_menu(ctx: Context, size: Size, topic: Topic, at_end: bool) -> None:
    ctx.reply(*views.menu(Plan(size, topic, at_end)))


@router.button(views.TOPICS, in_groups=False)
def show_topics(ctx: Context, size: Size, topic: Topic, at_end: bool) -> None:
    ctx.redraw(*views.topics(Plan(size, topic, at_end)))


@router.button(START_PRACTICE, in_groups=False)
def start_tapped(ctx: Context, size: Size, topic: Topic, at_end: bool) -> None:
    if practice.running(ctx.db, ctx.player.id):
        practise(ctx, "")
    else:
        _start(ctx, Plan(size, topic, at_end))


def _start(ctx: Context, plan: Plan) -> None:
    run = practice.start(ctx.db, ctx.player.id, plan.size, plan.topic_key, plan.answers_at_end)
    if practice.current_item(ctx.db, run) is None:
        raise Refusal(views.used_up(run.topic))
    _carry_on(ctx, run)


def _running(ctx: Context) -> PracticeSet:
    run = practice.running(ctx.db, ctx.player.id) if ctx.private else None
    if run is None:
        raise Refusal("No practice set is running. /practice starts one.")
    return run


@router.button(RESUME)
def resume(ctx: Context) -> None:
    _carry_on(ctx, _running(ctx))


@router.button(QUIT)
def quit_set(ctx: Context) -> None:
    _finish(ctx, _running(ctx))


@router.button(LOCK, in_groups=False)
def lock_in(ctx: Context, item_id: int, revision: int) -> None:
    target = PracticeQuestion(ctx, item_id)
    item, reason = target.item, target.why_closed()
    if reason is IN_PLAY:
        ctx.reply(IN_PLAY)
        resume(ctx)
    elif reason or item.breaks is None or revision != item.revision:
        raise Refusal(reason or _("You have changed those numbers since. Lock in the latest ones."))
    else:
        run = _running(ctx)
        practice.lock(run, item, ctx.now)
        target.discard_draft()
        ctx.call(ctx.chat, calls.remove_buttons(ctx.event.message.message_id))
        if item.revealed:
            ctx.reply(views.answer(item))
        _carry_on(ctx, run)


def _carry_on(ctx: Context, run: PracticeSet) -> None:
    if item := practice.current_item(ctx.db, run):
        wizard.opened(ctx, item.id, TargetKind.PRACTICE)
    else:
        _finish(ctx, run, ran_out=len(practice.items(ctx.db, run)) < run.size)


def _finish(
    ctx: Context, run: PracticeSet, *, ran_out: bool = False, quietly: bool = False
) -> None:
    """Ended `quietly`, a set still gives the answers that it owes."""
    locked = practice.finish(ctx.db, run)
    if isinstance(focus.current_target(ctx), PracticeQuestion):
        ctx.end_conversation()
    focus.mark_target_uncertain(ctx)
    if locked and run.answers_at_end:
        ctx.reply(views.answers(locked))
    if not quietly:
        advice = player_record.practice_advice(ctx.db, ctx.player.id, run.id)
        ctx.reply(*views.summing_up(run, advice, ran_out))
