"""A player's own forecasts as a forecast table."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy.orm import Session

from bot import calls
from bot.html import html
from bot.letters import Lane, Scene, composer
from bot.turn import Turn
from bot.views.plurals import counted
from questions.question import Breaks, Terms
from questions.scoring import Rule, points
from questions.tables.export import ExportRow, forecast_csv
from storage import own_forecasts, practice
from storage.tables.groups import Player


def send_own_data(turn: Turn) -> None:
    turn.send(_file.letter(turn.player.id, [], merge=""))


@composer("own_data", Lane.PICTURE)
def _file(scene: Scene, _merged: list[Any]) -> calls.Call | None:
    player = scene.db.get(Player, scene.chat_id)
    if player is None:
        return None
    rows = list(_rows(scene.db, player))
    if not rows:
        return calls.message(html("You have no forecasts yet. /practice starts you off."))
    caption = html("Your {tally}. Opens in any spreadsheet.", tally=counted(len(rows), "forecast"))
    return calls.document("sixbreak-my-forecasts.csv", forecast_csv(rows), caption)


def _rows(db: Session, player: Player) -> Iterator[ExportRow]:
    def row(
        key: str, text: str, terms: Terms, breaks: Breaks, answer: float | None, *score: object
    ) -> ExportRow:
        scale = "log" if terms.log else "linear"
        about = (terms.low, terms.high, scale, terms.step, terms.weight)
        return ExportRow._make((key, text, player.shown, *breaks, answer, *about, "me", *score))

    namesakes: dict[str, dict[int, int]] = {}
    played = own_forecasts.in_groups(db, player.id)
    for group, question, rule, breaks, answer, ranked, earned in played:
        seen = namesakes.setdefault(group.title.casefold(), {})
        nth = seen.setdefault(group.id, len(seen) + 1)
        key = f"{group.title}{f' ({nth})' if nth > 1 else ''} #{question.number}"
        yield row(key, question.text, question.terms, breaks, answer, ranked, rule, earned)
    for nth, each in enumerate(practice.forecasts_of(db, player.id), 1):
        breaks, answer, terms = each.breaks, each.answer, each.terms
        earned = (
            None if answer is None else float(points(Rule.QUADRATIC, [breaks], answer, terms)[0])
        )
        yield row(
            f"Practice {nth}", each.question, terms, breaks, answer, True, Rule.QUADRATIC, earned
        )
