"""/history and its pages. It shows sealed forecasts, so it works only in private."""

from itertools import groupby

from bot.routing import Access, Context, Router
from bot.telegram.buttons import Action, in_rows
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import BRIEF, SOLO_MARK, heading, in_group, moment
from bot.text.scoring_rules import signed
from bot.text.shared_buttons import PREDICTION
from questions.i18n import Text, _
from questions.kinds import kind_of
from storage.game import history
from storage.game.history import Entry
from storage.tables import State

router = Router()

_PAGE = Action[int]("hist")
_PER_PAGE = 8
_SECTIONS: dict[str, Html] = {
    State.CLOSED: html("⏰ <b>Waiting for an answer</b>"),
    State.OPEN: html("✏️ <b>Open</b>"),
    State.RESOLVED: html("🎯 <b>Resolved</b>"),
}


@router.command(
    "history", _("My questions, open and past"), Access.ANYONE, in_groups=False, can_wait=True
)
def first_page(ctx: Context, _args: str) -> None:
    show_page(ctx, 0)


@router.button(_PAGE, in_groups=False)
def show_page(ctx: Context, page: int) -> None:
    groups = {group.id: group for group in ctx.groups(solo=True)}
    if not (count := history.count(ctx.db, ctx.player.id, groups)):
        ctx.redraw(_("Nothing yet. /questions shows what is open, and /predict makes your own."))
        return
    last = (count - 1) // _PER_PAGE
    page = min(max(page, 0), last)
    entries = history.page(ctx.db, ctx.player.id, groups, page * _PER_PAGE, _PER_PAGE)
    for entry in entries:
        ctx.authorise(entry.group.id)
    sections = (
        paragraphs(_SECTIONS[state], *map(_entry, listed))
        for state, listed in groupby(entries, key=lambda entry: entry.question.state)
    )
    place = _("Page {page} of {pages}", page=page + 1, pages=last + 1) if last else None
    own = (entry.question for entry in entries if entry.group.is_solo)
    predictions = [PREDICTION.button(f"{SOLO_MARK} #{each.number}", each.id) for each in own]
    neighbours = [(_("‹ Previous"), page - 1), (_("Next ›"), page + 1)]
    pages = [_PAGE.button(label, to) for label, to in neighbours if 0 <= to <= last]
    ctx.redraw(paragraphs(*sections, place), [*in_rows(predictions, 4), pages])


def _entry(entry: Entry) -> Html:
    question, group, _forecast, points = entry
    status: Text | None = None
    if question.state == State.OPEN:
        status = html("Closes {at}", at=moment(question.closes_at, group))
    elif question.state == State.RESOLVED and question.answer is not None:
        answer = _("Answer: {answer}", answer=group.notation(question).quantity(question.answer))
        earned = None if points is None else html("<b>{points}</b> points", points=signed(points))
        status = join(" · ", [answer, earned])
    return lines(heading(question, BRIEF), join(" · ", [in_group(group), _mine(entry)]), status)


def _mine(entry: Entry) -> Text:
    if entry.forecast is None:
        return _("You asked it")
    notation, breaks = entry.group.notation(entry.question), entry.forecast.breaks
    has_range = kind_of(entry.question.spec).has_range
    said = notation.span(breaks[1], breaks[4]) if has_range else notation.breaks(breaks)
    return _("You said {forecast}", forecast=said)
