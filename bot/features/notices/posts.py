"""Notices to members in a group, batched so that many mistakes make one message."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import Button
from bot.telegram.html import html, join, lines
from bot.text.phrases import mention
from questions.i18n import Text, _, load_language, render
from storage.batch_cache import BatchCache
from storage.groups import names
from storage.tables import Group

router = Router()

# Opens each line of a notice.
WARNING = "⚠️ "

_MAX_MENTIONS = 30
_MAX_REASONS = 10
_MAX_REASON = 270


class Notice(NamedTuple):
    topic_id: int | None
    # None for someone who wrote anonymously.
    player_id: int | None
    # Already in the group's language, like any other message that is ready to send.
    text: str
    # The labels and data of a row of buttons, which all who are named share.
    buttons: tuple[tuple[str, str | None], ...] = ()


@router.render_on_send("notices", Priority.NOTICE)
def _notices(ctx: RenderContext, merged: list[Notice]) -> calls.Call:
    topic_id = merged[0].topic_id
    told: dict[str, list[int | None]] = {}
    rest = []
    for index, notice in enumerate(dict.fromkeys(merged)):
        if index < _MAX_MENTIONS and (notice.text in told or len(told) < _MAX_REASONS):
            told.setdefault(notice.text, []).append(notice.player_id)
        else:
            rest.append(notice)
    group, named = BatchCache(ctx.db).group(ctx.chat.id), [i for ids in told.values() for i in ids]
    shown = names.shown(ctx.db, group.id, named) if group else {}
    rows = []
    for text, ids in told.items():
        who = join(", ", (mention(i, shown.get(i)) if i else _("Anonymous") for i in ids))
        clipped = calls.clip(text, _MAX_REASON)
        rows.append(html("{sign}{who}: {text}", sign=WARNING, who=who, text=clipped))
    buttons = [Button(*each) for each in merged[0].buttons]
    call = calls.message(lines(*rows), [buttons], topic_id=topic_id, silent=True)
    call.then = [_notices.message(ctx.chat, notice, merge=_merge_key(notice)) for notice in rest]
    return call


def _merge_key(notice: Notice) -> str:
    """Notices share a message if they share a topic and buttons."""
    first_button = (str(data) for _label, data in notice.buttons[:1])
    return " ".join([str(notice.topic_id or 0), *first_button])


def notify(
    work: UnitOfWork,
    group: Group,
    topic_id: int | None,
    player_id: int | None,
    text: Text,
    buttons: Sequence[Button] = (),
) -> None:
    if group.chat.is_channel:
        return  # It would name a subscriber to all the others.
    language = load_language(group.language)
    row = tuple((render(each.label, language), each.data) for each in buttons)
    notice = Notice(topic_id, player_id, render(text, language), row)
    work.send(_notices.message(group.chat, notice, merge=_merge_key(notice)))
