"""/ask in one line, and an organiser's decision on a member's question."""

import re
from dataclasses import replace

from bot.features.asking import actions, wizard
from bot.features.asking.actions import Approve, Decline
from bot.features.help.commands import ask_usage
from bot.routing import Access, Context, Option, Router
from bot.text.phrases import ANSWER_IN_PUBLIC
from questions import bank
from questions.formatting import format_duration
from questions.i18n import _
from questions.parsing.commands.ask import parse_ask
from questions.parsing.commands.fields import mentions_answer, parse_fields
from questions.parsing.commands.leftovers import leftover
from questions.parsing.times.moments import parse_time
from questions.refusal import Refusal
from storage.game.bank_usage import draw_for_group

router = Router()

_DECLINED = router.log_action("declined", "<b>{actor}</b> declined a question from {player}")
_RANDOM = re.compile(
    r"random(?: ++(?!closes|opens)(\w++))? *+(?:[|\n]|(?=closes|opens)|$)(.*)", re.I | re.DOTALL
)


@router.command("ask", _("Ask a question"), Access.ASKER)
def ask(ctx: Context, args: str) -> None:
    if not args and not ctx.private:
        ctx.reply(*ask_usage(ctx.me))
    elif not ctx.private and mentions_answer(args):
        ctx.refuse_and_delete(ANSWER_IN_PUBLIC)
    elif ready_made := _RANDOM.fullmatch(args):
        _ask_from_bank(ctx, *ready_made.groups())
    elif ctx.private and "range" not in parse_fields(args)[1]:
        wizard.begin(ctx, args)
    else:
        draft = parse_ask(args, ctx.now, ctx.group.zone, ctx.group.decimal)
        # What was typed in the group has been seen there already.
        if ctx.private and leftover(draft):
            wizard.begin(ctx, args, whole=True)
        else:
            actions.submit(ctx, draft)


def _ask_from_bank(ctx: Context, typed_topic: str | None, typed_fields: str) -> None:
    topic = bank.parse_topic(typed_topic) if typed_topic else None
    fields, zone = parse_fields(f"| {typed_fields}")[1], ctx.group.zone
    if fields.keys() - {"closes", "opens"}:
        raise Refusal("A ready-made question takes only a topic and times, as in closes 2h.")
    drawn = draw_for_group(ctx.db, ctx.group, 1, topic)
    if not drawn:
        raise Refusal("This group has had every ready-made question of that kind.")
    opens = closes = None
    if "opens" in fields:
        opens = parse_time(fields["opens"], ctx.now, zone, start_of_day=True)
    if "closes" in fields:
        closes = parse_time(fields["closes"], opens or ctx.now, zone)
    actions.submit(ctx, replace(drawn[0].draft, opens=opens, closes=closes), drawn[0].id)


@router.choice(Approve)
def approve(ctx: Context, proposal: Approve) -> None:
    draft, open_for = proposal.draft, proposal.open_for
    if open_for and draft.closes and draft.closes <= ctx.now:
        afresh = replace(proposal, draft=replace(draft, opens=None, closes=None, resolves=None))
        reopen = Option(_("Open it for {duration}", duration=format_duration(open_for)), afresh)
        options = [reopen, Option(_("Decline"), Decline(proposal.asked_by))]
        text = _("Its closing time has passed. Is the answer still unknown?")
        ctx.reply(text, ctx.offer_buttons(ctx.chat.id, options, None))
        return
    if open_for and not draft.closes:
        draft = replace(draft, closes=ctx.now + open_for)
    actions.publish(ctx, draft, proposal.asked_by, proposal.bank_id)


@router.choice(Decline)
def decline(ctx: Context, proposal: Decline) -> None:
    ctx.log(_DECLINED, proposal.asked_by)
    ctx.redraw(_("An organiser declined this question."))
