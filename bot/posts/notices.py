"""Notices to members in a group, batched so that many slips make one message."""

from typing import Any

from bot import calls
from bot.events import Act, Said
from bot.html import Html, html, join, lines
from bot.letters import Lane, Scene, composer, finished
from bot.turn import Work
from bot.views.phrases import mention
from storage import members
from storage.tables.groups import Group

# Opens each line of a notice.
WARNING = "⚠️ "

_MAX_MENTIONS = 30
_MAX_REASONS = 10
_MAX_REASON = 270


@composer("notices", Lane.NOTICE)
def _notices(scene: Scene, merged: list[Any]) -> calls.Call:
    topic_id = merged[0][0]
    told: dict[str, list[int | None]] = {}
    batch = list(dict.fromkeys((player_id, text) for _, player_id, text in merged))
    rest = []
    for index, (player_id, text) in enumerate(batch):
        if index < _MAX_MENTIONS and (text in told or len(told) < _MAX_REASONS):
            told.setdefault(text, []).append(player_id)
        else:
            rest.append([topic_id, player_id, text])
    names = members.names(scene.db, [each for ids in told.values() for each in ids if each])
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
    call.then = [_notices.letter(scene.chat_id, args, merge=topic_id or 0) for args in rest]
    return call


def notify(
    work: Work, group: Group, topic_id: int | None, player_id: int | None, text: str
) -> None:
    work.send(_notices.letter(group.chat_id, [topic_id, player_id, text], merge=topic_id or 0))


def hush(work: Work, group: Group, act: Act, why: Html) -> None:
    """Turn down a message that shows a secret: not as a reply, which would quote it."""
    work.send(finished(act.chat.id, calls.message(why, topic_id=act.message.topic_id)))
    if isinstance(act, Said) and group.bot_can_delete:
        work.send(finished(act.chat.id, calls.deletion(act.message.message_id), Lane.GESTURE))
