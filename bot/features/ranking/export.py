"""/export: a season's closed questions as a forecast table."""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.routing import Access, Context, Priority, RenderContext, Router
from bot.routing.arguments import season_named
from bot.telegram import calls
from bot.telegram.html import html
from bot.text.phrases import FORMER_PLAYER
from questions.files.export import ExportRow, forecast_lines
from questions.i18n import _
from storage import rounds
from storage.game import seasons
from storage.scores import question_scores
from storage.tables import POINT, Group, Season

router = Router()

# Telegram takes files of up to 50 MB from a bot.
_ZIP_ABOVE, _LARGEST = 20_000_000, 50_000_000
_CHUNK = 1000


class _Export(NamedTuple):
    season_id: int
    topic_id: int | None
    long: bool = False


@router.command("export", _("Closed questions as a spreadsheet"), Access.MEMBER)
def export(ctx: Context, args: str) -> None:
    long, name = _shape(ctx, args)
    season = season_named(ctx, name)
    earlier = _("For the season before, /export {number}.", number=season.number - 1)
    seasons.check_has_closed(ctx.db, season, earlier)
    wanted = _Export(season.id, ctx.topic_id, long)
    ctx.send(_table.message(ctx.chat, wanted, merge=f"{season.id} long" if long else season.id))


def _shape(ctx: Context, args: str) -> tuple[bool, str]:
    """Whether `long` stands before or after the season, and is not part of a season's name."""
    names = {each.name.casefold() for each in seasons.every(ctx.db, ctx.group, quizzes=True)}
    words = args.split()
    if args.casefold() in names or not words:
        return False, args
    if words[-1].casefold() == "long":
        return True, " ".join(words[:-1])
    return (True, " ".join(words[1:])) if words[0].casefold() == "long" else (False, args)


def _rows(db: Session, group: Group, season: Season) -> Iterator[ExportRow]:
    former = str(FORMER_PLAYER)

    @cache
    def key(player_id: int) -> str:
        """Tells namesakes apart without giving away a Telegram id."""
        return "p" + hashlib.sha256(f"{group.salt}{player_id}".encode()).hexdigest()[:12]

    for question, forecasts in question_scores.in_season(db, season):
        asked, scale = (str(question.number), question.text), "log" if question.log else "linear"
        spec = (question.low, question.high, scale, question.step, question.weight)
        first = rounds.first_number(db, question)
        for player_id, name, ranked, points, team, reason, *breaks in forecasts:
            earned = None if points is None else points / POINT
            counts = ranked and not first
            score = (
                key(player_id),
                counts,
                season.rule,
                earned,
                team,
                reason,
                question.kind,
                first,
            )
            yield ExportRow._make((*asked, name or former, *breaks, question.answer, *spec, *score))


def packed(name: str, lines: Iterator[bytes]) -> tuple[str, bytes]:
    """A table that turns out large is zipped as it is written, and never held whole."""
    file = io.BytesIO()
    while file.tell() <= _ZIP_ABOVE:
        if not (chunk := b"".join(islice(lines, _CHUNK))):
            return name, file.getvalue()
        file.write(chunk)
    start, file = file, io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
        archive.open(name, "w") as member,
    ):
        member.write(start.getbuffer())
        while chunk := b"".join(islice(lines, _CHUNK)):
            member.write(chunk)
    return f"{name}.zip", file.getvalue()


@router.render_on_send("export", Priority.FILE)
def _table(ctx: RenderContext, merged: list[_Export]) -> calls.Call:
    season_id, topic_id, long = merged[0]
    season = ctx.db.get_one(Season, season_id)
    group = ctx.db.get_one(Group, season.group_id)
    lines = forecast_lines(_rows(ctx.db, group, season), long)
    which = season.reference.replace(" ", "-")
    name, content = packed(f"sixbreak-season-{which}{'-long' * long}.csv", lines)
    if len(content) > _LARGEST:
        text = html("{season} is too large for Telegram's 50 MB limit.", season=season.title)
        return calls.message(text, topic_id=topic_id)
    caption = html("{group}: {season}, closed questions", group=group.title, season=season.title)
    return calls.document(name, content, caption, topic_id=topic_id)
