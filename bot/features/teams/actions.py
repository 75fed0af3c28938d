"""A member's own moves between teams."""

from bot.routing import Context, Router
from bot.telegram.buttons import Action
from bot.telegram.models import one_line
from questions.i18n import _
from questions.refusal import Refusal
from storage.game import teams
from storage.tables import Team

router = Router()

JOIN = Action[int]("tj")

_JOINED = router.log_action("joined_team", "<b>{actor}</b> joined {team}")
_MOVED = router.log_action("moved_to_team", "<b>{actor}</b> moved to {team}")
_LEFT = router.log_action("left_team", "<b>{actor}</b> left their team")
_UNDONE = router.log_action(
    "team_move_undone", "<b>{actor}</b> had already forecast, so their change of team was undone"
)


def team_name(text: str) -> str:
    if not one_line(text):
        raise Refusal("Give the team's name, as in /team Sales")
    if len(text.strip()) > teams.MAX_NAME:
        raise Refusal("A team's name can have {limit} characters at most.", limit=teams.MAX_NAME)
    return one_line(text)


def move_self(ctx: Context, target: Team | None) -> None:
    ctx.require_identity()
    had_team = teams.switch(ctx.db, ctx.group, ctx.member, target, ctx.order)
    if target:
        ctx.log(_MOVED if had_team else _JOINED, team=target.name)
        news = _("You are in {team}, for every question that closes from now on.", team=target.name)
    else:
        ctx.log(_LEFT)
        news = _("You are in no team, for every question that closes from now on.")
    (ctx.reply_about_group if ctx.received else ctx.alert)(news)


def after_forecast(ctx: Context) -> None:
    """A contest forecast that arrives late undoes the changes of team made since it was sent."""
    if teams.undo_overtaking_moves(ctx.db, ctx.group, ctx.player.id, ctx.order):
        ctx.log(_UNDONE)
        ctx.reply_about_group(
            _("You sent this forecast before you changed teams, so that change is undone.")
        )
