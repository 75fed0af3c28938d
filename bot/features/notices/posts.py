"""Notices to members in a group, batched so that many slips make one message."""

from typing import Any

from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import html, join, lines
from bot.text.phrases import mention
from storage.groups import members
from storage.tables import Group

router = Router()

# Opens each line of a notice.
WARNING = "⚠️ "

_MAX_MENTIONS = 30
_MAX_REASONS = 10
_MAX_REASON = 270


@router.render_on_send("notices", Priority.NOTICE)
def _notices(ctx: RenderContext, merged: list[Any]) -> calls.Call:
    topic_id = merged[0][0]
    told: dict[str, list[int | None]] = {}
    batch = list(dict.fromkeys((player_id, text) for _, player_id, text in merged))
    rest = []
    for index, (player_id, text) in enumerate(batch):
        if index < _MAX_MENTIONS and (text in told or len(told) < _MAX_REASONS):
            told.setdefault(text, []).append(player_id)
        else:
            rest.append([topic_id, player_id, text])
    names = members.names(ctx.db, [each for ids in told.values() for each in ids if each])
    rows = (
        html(
            "{sign}{who}: {text}",
            sign=WARNING,
            who=join(
                ", ", (mention(each, names.get(each)) if each else "Anonymous" for each in ids)
            ),
            text=calls.clip(text, _MAX_REASON),
        )
        for text, ids in told.items()
    )
    call = calls.message(lines(*rows), topic_id=topic_id, silent=True)
    call.then = [_notices.message(ctx.chat, args, merge=topic_id or 0) for args in rest]
    return call


def notify(
    work: UnitOfWork, group: Group, topic_id: int | None, player_id: int | None, text: str
) -> None:
    work.send(_notices.message(group.chat, [topic_id, player_id, text], merge=topic_id or 0))
