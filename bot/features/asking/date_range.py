"""Asking for the range of a date question that came without one."""

from dataclasses import dataclass

from bot.routing import CANCEL, Context, Option, Router
from bot.routing.commands import run_command
from bot.routing.router import from_json
from bot.routing.zone_prompt import offer_replied_to
from bot.telegram.events import Invocation, MessageReceived
from bot.telegram.html import html
from questions.date_notation import DateNotation, to_date
from questions.i18n import _
from questions.kinds import notation_for
from questions.parsing.commands.ask import parse_ask
from questions.parsing.commands.fields import without_date_mark
from questions.parsing.commands.loose_ask import understand
from questions.parsing.dates.ranges import usual_ranges
from questions.refusal import Refusal

router = Router()


@dataclass
class AskWithRange:
    group_id: int
    args: str
    span: str

    @property
    def line(self) -> str:
        return f"{self.args} | range {self.span}"


def offer(ctx: Context, args: str) -> None:
    options = [
        Option(
            DateNotation().span(low, high),
            AskWithRange(ctx.group.id, args, f"{to_date(low)}..{to_date(high)}"),
        )
        for low, high in usual_ranges(ctx.now.astimezone(ctx.group.zone).date())
    ]
    text = html(
        "<b>Between which dates is it likely?</b> Nothing is posted yet.\n"
        "Tap a range, or reply with your own, such as <code>1 Feb..30 Apr</code>."
    )
    ctx.offer(text, [*options, CANCEL], across=1)


@router.choice(AskWithRange)
def _chosen(ctx: Context, chosen: AskWithRange) -> None:
    run_command(ctx, Invocation("ask", chosen.line), chosen.group_id)


def takes_reply(ctx: Context, received: MessageReceived) -> bool:
    """Show back a range that is typed in reply to the offer. Returns whether it was a reply."""
    made = offer_replied_to(ctx, received)
    if not made or made.options[0][0] != AskWithRange.__name__:
        return False
    group, args = ctx.group, from_json(AskWithRange, made.options[0][1]).args
    meant = AskWithRange(group.id, args, received.text)
    try:
        line = understand(without_date_mark(meant.line)[0], ctx.now, group.zone).line
        spec = parse_ask(line, ctx.now, group.zone, group.decimal).spec
    except Refusal as refusal:
        ctx.reply(refusal.reason)
        return True
    option = Option(notation_for(spec).span(spec.low, spec.high), meant)
    ctx.offer(_("Is this what you mean? Nothing is posted yet."), [option, CANCEL], across=1)
    return True
