"""/ask in one line."""

import re
from dataclasses import replace

from bot.features.asking import wizard
from bot.features.asking.publish import submit
from bot.features.help import views as help_views
from bot.routing import Access, Context, Router
from bot.text.phrases import ANSWER_IN_PUBLIC
from questions import bank
from questions.i18n import _
from questions.parsing.commands.ask import mentions_answer, parse_ask, parse_fields
from questions.parsing.commands.leftovers import leftover
from questions.parsing.times.moments import parse_time
from questions.refusal import Refusal
from storage.game.bank_usage import draw_for_group

router = Router()

_RANDOM = re.compile(
    r"random(?: ++(?!closes|opens)(\w++))? *+(?:[|\n]|(?=closes|opens)|$)(.*)", re.I | re.DOTALL
)


@router.command("ask", _("Ask a question"), Access.ASKER)
def ask(ctx: Context, args: str) -> None:
    ready_made = _RANDOM.fullmatch(args)
    if not args and ctx.private:
        wizard.begin(ctx)
    elif not args:
        ctx.reply(*help_views.ask_usage(ctx.me))
    elif not ctx.private and mentions_answer(args):
        ctx.refuse_and_delete(ANSWER_IN_PUBLIC)
    elif ready_made:
        topic, fields = ready_made.groups()
        _ask_from_bank(ctx, f"random | {fields}", bank.parse_topic(topic) if topic else None)
    elif ctx.private and "range" not in parse_fields(args)[1]:
        wizard.begin(ctx, args)
    else:
        draft = parse_ask(args, ctx.now, ctx.group.zone, ctx.group.decimal)
        # What was typed in the group has been seen there already.
        if ctx.private and leftover(draft):
            wizard.begin(ctx, args, draft)
        else:
            submit(ctx, draft)


def _ask_from_bank(ctx: Context, args: str, topic: str | None) -> None:
    group = ctx.group
    _, fields = parse_fields(args)
    if fields.keys() - {"closes", "opens"}:
        raise Refusal("A ready-made question takes only a topic and times, as in closes 2h.")
    drawn = draw_for_group(ctx.db, group, 1, topic)
    if not drawn:
        raise Refusal("This group has had every ready-made question of that kind.")
    opens = closes = None
    if "opens" in fields:
        opens = parse_time(fields["opens"], ctx.now, group.zone, start_of_day=True)
    if "closes" in fields:
        closes = parse_time(fields["closes"], opens or ctx.now, group.zone)
    submit(ctx, replace(drawn[0].draft, opens=opens, closes=closes), drawn[0].id)
