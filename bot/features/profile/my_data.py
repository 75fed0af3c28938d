"""A player's own forecasts as a forecast table."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from bot.routing import Access, Context, Priority, RenderContext, Router
from bot.telegram import calls
from bot.telegram.html import html, lines
from questions.files.export import ExportRow, export_row, forecast_csv
from questions.i18n import Text, _, ngettext, sentences
from storage import rounds
from storage.batch_cache import BatchCache
from storage.game import assignments, flags, practice, puzzles
from storage.privacy import own_forecasts
from storage.tables import Player

router = Router()


@router.command("mydata", None, Access.ANYONE, in_groups=False)
def send_file(ctx: Context, _args: str = "") -> None:
    ctx.send(_file.message(ctx.chat, (), merge=""))


@router.render_on_send("own_data", Priority.FILE)
def _file(ctx: RenderContext, _merged: list[tuple[()]]) -> calls.Call | None:
    player = ctx.db.get(Player, ctx.chat.id)
    if player is None:
        return None
    if not (rows := list(_rows(ctx.db, player))):
        none = html("You have no forecasts yet. /practice starts you off.")
        return calls.message(lines(none, *_also_kept(ctx.db, player)))
    count = ngettext("Your {n} forecast.", "Your {n} forecasts.", len(rows))
    caption = sentences(count, _("Opens in any spreadsheet."), *_also_kept(ctx.db, player))
    return calls.document("sixbreak-my-forecasts.csv", forecast_csv(rows), caption)


def _also_kept(db: Session, player: Player) -> Iterator[Text]:
    """What is theirs, but has no place in a forecast table."""
    if flagged := flags.count_by(db, player.id):
        yield ngettext("You have flagged {n} question.", "You have flagged {n} questions.", flagged)
    if assignments.taught_by(db, player.id):
        yield _("/assign has your assignments and their exports.")
    if puzzles.is_reminded(db, player.id):
        yield _("You have a reminder of the daily puzzle.")


def _rows(db: Session, player: Player) -> Iterator[ExportRow]:
    namesakes: dict[str, dict[int, int]] = {}
    memberships = BatchCache(db).memberships(player.id)
    played = own_forecasts.in_groups(db, player.id)
    for group, question, rule, breaks, answer, ranked, earned, reason in played:
        seen = namesakes.setdefault(group.title.casefold(), {})
        nth = seen.setdefault(group.id, len(seen) + 1)
        key = f"{group.title}{f' ({nth})' if nth > 1 else ''} #{question.number}"
        asked = (key, question.text, memberships[group.id].hidden_as or player.shown)
        row = export_row(asked, breaks, answer, question.spec, ("me", ranked, rule, earned))
        yield row._replace(reason=reason, first_round=rounds.first_number(db, question))
    for nth, (run, item) in enumerate(practice.forecasts_of(db, player.id), 1):
        assert item.breaks
        answer, earned = (
            (item.answer, practice.earned(run, item)) if item.revealed else (None, None)
        )
        asked = (f"Practice {nth}", item.text, player.shown)
        yield export_row(asked, item.breaks, answer, item.spec, ("me", True, run.rule, earned))
