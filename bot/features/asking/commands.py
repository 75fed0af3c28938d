"""/ask in one line, and an organiser's decision on a member's question."""

import re
from dataclasses import dataclass, replace

from bot.features.asking import actions, date_range, views, wizard
from bot.features.asking.actions import Approve, Decline
from bot.features.help.views import ask_usage
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.commands import run_command
from bot.routing.time_prompt import asking_which_time
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram.events import Invocation
from bot.telegram.html import html, paragraphs
from bot.text.phrases import answer_in_public, slash
from questions import bank
from questions.formatting import format_duration, quoted
from questions.i18n import _
from questions.keywords import verb_in_english
from questions.odd_answers import has_odd_answer
from questions.parsing.commands.ask import may_be_yes_no, open_for, parse_ask, parse_times
from questions.parsing.commands.ask_form import Form
from questions.parsing.commands.fields import mentions_answer, parse_fields, without_date_mark
from questions.parsing.commands.leftovers import leftover
from questions.parsing.commands.loose_ask import understand
from questions.parsing.commands.repeat import is_repeating
from questions.parsing.dates.ranges import asks_when
from questions.parsing.times.local_clock import has_local_clock
from questions.question import Kind
from questions.refusal import Refusal
from storage.game.bank_usage import draw_for_group

router = Router()

_DECLINED = router.log_action("declined", "<b>{actor}</b> declined a question from {player}")
_RANDOM = re.compile(
    r"random(?: ++(?!closes|opens)(\w++))? *+(?:[|\n]|(?=closes|opens)|$)(.*)", re.I | re.DOTALL
)


@dataclass
class PostForm:
    form: Form


@dataclass
class ChangeForm:
    form: Form
    # The same in the documented form, for an anonymous admin, who has no private chat.
    line: str


@router.command("ask", _("Ask a question"), Access.ASKER)
def ask(ctx: Context, args: str) -> None:
    if not args and not ctx.private:
        ctx.reply(*ask_usage(ctx.me))
    elif not ctx.private and mentions_answer(args):
        ctx.refuse_and_delete(answer_in_public("ask"))
    elif (ready_made := _RANDOM.fullmatch(verb_in_english(args))) and not _has_own_range(
        *ready_made.groups()
    ):
        fields = parse_fields(f"| {ready_made[2]}")[1]
        if not _waits_for_zone(ctx, args, fields):
            with asking_which_time(ctx, "ask", args):
                _ask_from_bank(ctx, ready_made[1], fields)
    elif is_repeating(args):
        run_command(ctx, Invocation("drops", f"ask {args}"), ctx.group.id)
    else:
        with asking_which_time(ctx, "ask", args):
            _ask_as_typed(ctx, args)


def _has_own_range(word: str | None, rest: str) -> bool:
    """Then "Random number" is the text of a question, and names no topic."""
    return bool(word) and "range" in parse_fields(f"| {rest}")[1]


def _times_in(fields: dict[str, str]) -> str:
    return " | ".join(fields.get(name, "") for name in ("opens", "closes", "resolves"))


def _waits_for_zone(ctx: Context, args: str, fields: dict[str, str]) -> bool:
    return asks_for_zone(ctx, "ask", args, times=_times_in(fields))


def _ask_as_typed(ctx: Context, args: str) -> None:
    """A documented form is posted at once. Anything else is first shown as it was understood."""
    group = ctx.group
    bare, says_date = without_date_mark(args)
    line, is_exact = understand(bare, ctx.now, group.zone)
    question, fields = parse_fields(line)
    if _waits_for_zone(ctx, args, fields):
        return
    if ctx.private and "range" not in fields:
        wizard.begin(ctx, f"{line} | {Kind.DATE}" if says_date else line)
        return
    lacks_range = not fields.keys() & {"range", "unit", "scale", "step"}
    if lacks_range and (says_date or asks_when(question)):
        date_range.offer(ctx, args)
        return
    if is_offered := bool(question) and lacks_range and may_be_yes_no(question):
        line, is_exact = understand(f"{args} | {Kind.YES_NO}", ctx.now, group.zone).line, False
    draft = parse_ask(line, ctx.now, group.zone, group.decimal)
    if says_date and draft.spec.kind is not Kind.DATE:
        raise Refusal(
            "I can't read {typed} as a range. Write two dates, as in 1 Feb..30 Apr.",
            typed=quoted(fields["range"]),
        )
    # A member cannot set the zone, and so is shown that their time was read in UTC.
    in_unset_zone = not group.has_zone and has_local_clock(_times_in(fields))
    # What was typed in the group has been seen there already.
    may_leak = ctx.private and leftover(draft)
    if is_exact and not (in_unset_zone or may_leak or has_odd_answer(draft)):
        actions.submit(ctx, draft)
        return
    form = Form(zone=group.zone, decimal=group.decimal)
    form.fill(line, ctx.now)
    if ctx.private:
        wizard.resume(ctx, form)
        return
    post = Option(actions.submit_label(ctx, draft), PostForm(form))
    options = [post, Option(_("Change"), ChangeForm(form, line)), CANCEL]
    ask = _("Is this what you mean? Nothing is posted yet.")
    if is_offered:
        ask = _(
            "Is this a yes/no question? Nothing is posted yet. "
            "A number or a date needs a range: tap Change to give one."
        )
    ctx.offer(paragraphs(ask, views.understood(form, draft, ctx.now)), options, across=3)


@router.choice(PostForm)
def _post(ctx: Context, intent: PostForm) -> None:
    ctx.authorise(ctx.group.id, Access.ASKER)
    actions.submit(ctx, intent.form.draft(ctx.now))


@router.choice(ChangeForm)
def _change(ctx: Context, intent: ChangeForm) -> None:
    if ctx.anonymous:
        how = html(
            "Copy this, change it and send it:\n<code>{ask} {line}</code>",
            ask=slash("ask", ctx.me),
            line=intent.line,
        )
        ctx.reply(how)
    else:
        wizard.move_to_private(ctx, intent.form)


def _ask_from_bank(ctx: Context, typed_topic: str | None, fields: dict[str, str]) -> None:
    topic = bank.parse_topic(typed_topic) if typed_topic else None
    if fields.keys() - {"closes", "opens"}:
        raise Refusal("A ready-made question takes only a topic and times, as in closes 2h.")
    drawn = draw_for_group(ctx.db, ctx.group, 1, topic)
    if not drawn:
        raise Refusal("This group has had every ready-made question of that kind.")
    opens, closes, _resolves = parse_times(fields, ctx.now, ctx.group.zone)
    draft = replace(drawn[0].draft, opens=opens, closes=closes, open_for=open_for(fields))
    actions.submit(ctx, draft, drawn[0].id)


@router.choice(Approve)
def approve(ctx: Context, proposal: Approve) -> None:
    draft, length = proposal.draft, proposal.open_for
    if length and draft.closes and draft.closes <= ctx.now:
        afresh = replace(proposal, draft=replace(draft, opens=None, closes=None, resolves=None))
        reopen = Option(_("Open it for {duration}", duration=format_duration(length)), afresh)
        options = [reopen, Option(_("Decline"), Decline(proposal.asked_by))]
        text = _("Its closing time has passed. Is the answer still unknown?")
        ctx.reply(text, ctx.offer_buttons(ctx.group.chat_id, options, None))
        return
    if length and not draft.closes:
        draft = replace(draft, closes=ctx.now + length, open_for=length)
    actions.publish(ctx, draft, proposal.asked_by, proposal.bank_id)


@router.choice(Decline)
def decline(ctx: Context, proposal: Decline) -> None:
    ctx.log(_DECLINED, proposal.asked_by)
    ctx.redraw(_("An organiser declined this question."))
    if ctx.group.chat.is_channel and ctx.cache.player(proposal.asked_by):
        ctx.send_dm(proposal.asked_by, ctx.with_group_title(_("Your question was declined.")))
