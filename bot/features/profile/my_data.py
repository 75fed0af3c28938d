"""A player's own forecasts as a forecast table."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from bot.routing import Access, Context, Priority, RenderContext, Router
from bot.telegram import calls
from bot.telegram.html import html, lines
from questions.files.export import ExportRow, forecast_csv
from questions.i18n import Text, _, ngettext, sentences
from questions.kinds import kind_of
from questions.question import Breaks, ScoringSpec
from storage import rounds
from storage.batch_cache import BatchCache
from storage.game import assignments, flags, practice, puzzles
from storage.privacy import own_forecasts
from storage.tables import Player

router = Router()


@router.command("mydata", None, Access.ANYONE, in_groups=False)
def send_file(ctx: Context, _args: str = "") -> None:
    ctx.sends_file = True
    ctx.send(_file.message(ctx.chat, (), merge=""))


@router.render_on_send("own_data", Priority.PICTURE)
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
    def row(key: str, text: str, spec: ScoringSpec, given: Breaks, *rest: object) -> ExportRow:
        answer, *score = rest
        about = (spec.low, spec.high, "log" if spec.log else "linear", spec.step, spec.weight)
        cells = (key, text, player.shown, *given, answer, *about, "me", *score)
        return ExportRow._make((*cells, None, None, spec.kind, None))

    namesakes: dict[str, dict[int, int]] = {}
    memberships = BatchCache(db).memberships(player.id)
    played = own_forecasts.in_groups(db, player.id)
    for group, question, rule, breaks, answer, ranked, earned, reason in played:
        seen = namesakes.setdefault(group.title.casefold(), {})
        nth = seen.setdefault(group.id, len(seen) + 1)
        key = f"{group.title}{f' ({nth})' if nth > 1 else ''} #{question.number}"
        given = row(key, question.text, question.spec, breaks, answer, ranked, rule, earned)
        first = rounds.first_number(db, question)
        name = memberships[group.id].hidden_as or player.shown
        yield given._replace(reason=reason, player=name, first_round=first)
    practised = practice.forecasts_of(db, player.id)
    for nth, (text, spec, breaks, answer, rule) in enumerate(practised, 1):
        earned = (
            None if answer is None else float(kind_of(spec).points(rule, [breaks], answer, spec)[0])
        )
        yield row(f"Practice {nth}", text, spec, breaks, answer, True, rule, earned)
