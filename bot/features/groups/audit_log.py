"""/log: who did what."""

from typing import Annotated, Any

from pydantic import Field

from bot.routing import Access, Context, Router
from bot.routing.context import ANONYMOUS_ID
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.html import Html, html, lines, nhtml, paragraphs
from bot.text.phrases import FORMER_PLAYER, moment, name
from questions.i18n import _
from storage.groups import audit_log
from storage.groups.names import shown
from storage.tables import LogLine

router = Router()

_LOG = Action[int, int]("log")
_LOG_PAGE = 12

# Free text, which is shown as it was written.
router.log_action("note", "<b>{actor}</b> {text}")
router.log_action("note_on_player", "<b>{actor}</b> {text} {player}")


@router.command("log", _("Who did what"), Access.MEMBER)
def show_log(ctx: Context, _args: str) -> None:
    ctx.reply_about_group(*_log_page(ctx, 0))


@router.button(_LOG)
def show_page(ctx: Context, group_id: int, page: Annotated[int, Field(ge=0, le=10**6)]) -> None:
    ctx.authorise(group_id)
    ctx.redraw_about_group(*_log_page(ctx, page))


def _log_page(ctx: Context, page: int) -> tuple[Html, Keyboard]:
    group = ctx.group
    found = audit_log.newest(ctx.db, group, page * _LOG_PAGE, _LOG_PAGE + 1)
    people = {each for line in found for each in (line.actor_id, line.subject_id) if each}
    names: dict[int | None, object] = {
        each: name(called) for each, called in shown(ctx.db, group.id, people).items()
    }
    names |= {ANONYMOUS_ID: _("An anonymous admin")}
    # Subscribers know who runs the channel, so the lines would tell them whose alias is whose.
    if group.chat.is_channel and not ctx.member.organises:
        names = dict.fromkeys(names, _("Someone"))
    rows = [
        lines(moment(line.at, group), _describe(ctx, line, names)) for line in found[:_LOG_PAGE]
    ]
    buttons = [_LOG.button(_("‹ Newer"), group.id, page - 1)] * (page > 0)
    buttons += [_LOG.button(_("Older ›"), group.id, page + 1)] * (len(found) > _LOG_PAGE)
    return paragraphs(html("📜 <b>Log</b>"), paragraphs(*rows) or _("Nothing yet.")), [buttons]


def _describe(ctx: Context, line: LogLine, names: dict[int | None, object]) -> Html:
    """Fill in the template that `Router.log_action` declared for the line."""
    actor, player = (names.get(each, FORMER_PLAYER) for each in (line.actor_id, line.subject_id))
    if line.actor_id is None and not line.actor_deleted:
        actor = _("The bot")
    template, plural, formats = ctx.routes.log_actions[line.action]
    values: dict[str, Any] = line.details | {"actor": actor, "player": player}
    values |= {key: show(values[key], ctx.group) for key, show in formats.items()}
    if plural:
        return nhtml(template, plural, values.pop("n"), **values)
    return html(template, **values)
