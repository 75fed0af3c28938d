"""A player's own forecasts as a forecast table."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy.orm import Session

from bot.routing import Context, Priority, RenderContext, Router
from bot.telegram import calls
from bot.telegram.html import html
from bot.text.plurals import counted
from questions.files.export import ExportRow, forecast_csv
from questions.question import Breaks, ScoringSpec
from questions.scoring import Rule, points
from storage.game import practice
from storage.privacy import own_forecasts
from storage.tables import Player, private_chat

router = Router()


def send_own_data(ctx: Context) -> None:
    ctx.send(_file.message(private_chat(ctx.player.id), [], merge=""))


@router.render_on_send("own_data", Priority.PICTURE)
def _file(ctx: RenderContext, _merged: list[Any]) -> calls.Call | None:
    player = ctx.db.get(Player, ctx.chat.id)
    if player is None:
        return None
    rows = list(_rows(ctx.db, player))
    if not rows:
        return calls.message(html("You have no forecasts yet. /practice starts you off."))
    caption = html("Your {tally}. Opens in any spreadsheet.", tally=counted(len(rows), "forecast"))
    return calls.document("sixbreak-my-forecasts.csv", forecast_csv(rows), caption)


def _rows(db: Session, player: Player) -> Iterator[ExportRow]:
    def row(
        key: str,
        text: str,
        spec: ScoringSpec,
        breaks: Breaks,
        answer: float | None,
        *score: object,
    ) -> ExportRow:
        scale = "log" if spec.log else "linear"
        about = (spec.low, spec.high, scale, spec.step, spec.weight)
        return ExportRow._make((key, text, player.shown, *breaks, answer, *about, "me", *score))

    namesakes: dict[str, dict[int, int]] = {}
    played = own_forecasts.in_groups(db, player.id)
    for group, question, rule, breaks, answer, ranked, earned in played:
        seen = namesakes.setdefault(group.title.casefold(), {})
        nth = seen.setdefault(group.id, len(seen) + 1)
        key = f"{group.title}{f' ({nth})' if nth > 1 else ''} #{question.number}"
        yield row(key, question.text, question.spec, breaks, answer, ranked, rule, earned)
    for nth, each in enumerate(practice.forecasts_of(db, player.id), 1):
        breaks, answer, spec = each.breaks, each.answer, each.spec
        earned = (
            None if answer is None else float(points(Rule.QUADRATIC, [breaks], answer, spec)[0])
        )
        yield row(
            f"Practice {nth}", each.question, spec, breaks, answer, True, Rule.QUADRATIC, earned
        )
