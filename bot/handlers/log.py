"""/log: who did what."""

from bot.buttons import Action, Keyboard
from bot.html import Html, html, paragraphs
from bot.routes import button, command
from bot.turn import ANONYMOUS_ID, Access, Turn
from bot.views import anonymous
from bot.views.phrases import moment, name
from storage import log, members

_LOG = Action("log")
_LOG_PAGE = 12
_MAX_PAGE = 1_000_000


@command("log", "Who did what", Access.MEMBER)
def show_log(turn: Turn, _args: str) -> None:
    turn.report(*_log_page(turn, 0))


@button(_LOG)
def turn_log_page(turn: Turn, group_id: int, page: int) -> None:
    turn.enter(group_id)
    text, buttons = _log_page(turn, min(max(page, 0), _MAX_PAGE))
    turn.redraw(turn.headed(text), buttons)


def _log_page(turn: Turn, page: int) -> tuple[Html, Keyboard]:
    group = turn.group
    found = log.newest(turn.db, group, page * _LOG_PAGE, _LOG_PAGE + 1)
    people = {each for line in found for each in (line.actor_id, line.subject_id) if each}
    names = members.names(turn.db, people) | {ANONYMOUS_ID: anonymous.NAME}
    rows = [
        html(
            "{at}\n<b>{actor}</b> {action}",
            at=moment(line.at, group),
            actor=name(names.get(line.actor_id)) if line.actor_id else "The bot",
            action=f"{line.action} {name(names.get(line.subject_id))}"
            if line.subject_id
            else line.action,
        )
        for line in found[:_LOG_PAGE]
    ]
    buttons = [_LOG.button("‹ Newer", group.id, page - 1)] * (page > 0)
    buttons += [_LOG.button("Older ›", group.id, page + 1)] * (len(found) > _LOG_PAGE)
    return paragraphs(html("📜 <b>Log</b>"), *rows, None if rows else "Nothing yet."), [buttons]
