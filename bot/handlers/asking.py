"""/ask in one line."""

import re
from dataclasses import replace

from bot.handlers import guided_ask
from bot.handlers.publishing import submit
from bot.posts.notices import hush
from bot.routes import command
from bot.turn import Access, Turn
from bot.views import guidance
from questions import bank
from questions.asking import mentions_answer, read_ask, read_fields
from questions.leftovers import leftover
from questions.refusal import Refusal
from questions.times import read_time
from storage.bank import draw_for_group

_RANDOM = re.compile(
    r"random(?: ++(?!closes|opens)(\w++))? *+(?:[|\n]|(?=closes|opens)|$)(.*)", re.I | re.DOTALL
)


@command("ask", "Ask a question", Access.ASKER)
def ask(turn: Turn, args: str) -> None:
    ready_made = _RANDOM.fullmatch(args)
    if not args and turn.private:
        guided_ask.begin(turn)
    elif not args:
        turn.reply(*guidance.ask_usage(turn.me))
    elif not turn.private and mentions_answer(args):
        hush(turn, turn.group, turn.act, guidance.ANSWER_IN_PUBLIC)
    elif ready_made:
        topic, fields = ready_made.groups()
        _ask_from_bank(turn, f"random | {fields}", bank.read_topic(topic) if topic else None)
    elif turn.private and "range" not in read_fields(args)[1]:
        guided_ask.begin(turn, args)
    else:
        draft = read_ask(args, turn.sent_at, turn.group.zone, turn.group.decimal)
        # What was typed in the group has been seen there already.
        if turn.private and leftover(draft):
            guided_ask.begin(turn, args, draft)
        else:
            submit(turn, draft)


def _ask_from_bank(turn: Turn, args: str, topic: str | None) -> None:
    group = turn.group
    _, fields = read_fields(args)
    if fields.keys() - {"closes", "opens"}:
        raise Refusal("A ready-made question takes only a topic and times, as in closes 2h.")
    drawn = draw_for_group(turn.db, group, 1, topic)
    if not drawn:
        raise Refusal("This group has had every ready-made question of that kind.")
    opens = closes = None
    if "opens" in fields:
        opens = read_time(fields["opens"], turn.sent_at, group.zone, start_of_day=True)
    if "closes" in fields:
        closes = read_time(fields["closes"], opens or turn.sent_at, group.zone)
    submit(turn, replace(drawn[0].draft, opens=opens, closes=closes), drawn[0].id)
