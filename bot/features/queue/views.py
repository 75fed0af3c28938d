"""The queue, as organisers see it in private."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import IntEnum

from bot.features.drops.views import STEP
from bot.telegram.buttons import Action, Keyboard, in_rows
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import BRIEF, moment, spec_line
from questions.formatting import format_duration
from questions.i18n import Text, _, ngettext
from questions.queued import Months, QueuedQuestion
from storage.tables import Group, Queued, QueueStatus


class Edit(IntEnum):
    TO_TOP = 0
    UP = 1
    DOWN = 2
    POST = 3
    REMOVE = 4


PAGE, ADD = Action[int, int]("qp"), Action[int]("qa")
ITEM, EDIT = Action[int]("qi"), Action[int, Edit]("qe")
PER_PAGE = 8

NO_DROP = _("No drop takes from the queue yet, so those in line wait until you set one up.")
_HEADINGS: dict[str, Html] = {
    QueueStatus.IN_LINE: html("<b>In line for a drop</b>"),
    QueueStatus.DATED: html("<b>Opening later</b>"),
    QueueStatus.SET_ASIDE: html("<b>Set aside</b>"),
}


def _text(row: Queued, *, brief: bool = False) -> Text | str:
    text = row.question.draft.text
    # An organiser who saw it early could look it up.
    return _("A ready-made question") if row.bank_id else one_line(text, BRIEF) if brief else text


def one_line(text: str, limit: int) -> str:
    return clip(" ".join(text.split()), limit)


def _length(after: timedelta | Months) -> Text:
    if isinstance(after, Months):
        return ngettext("{n} month", "{n} months", after.months)
    return format_duration(after)


def details(question: QueuedQuestion, group: Group, *, own: bool) -> Html:
    draft, notation = question.draft, group.notation(question.draft)
    closes = draft.closes and html("Closes {at}", at=moment(draft.closes, group))
    if after := question.closes_after:
        closes = html("Closes {duration} after it is posted", duration=_length(after))
    resolves = draft.resolves and html("Resolves {at}", at=moment(draft.resolves, group))
    if after := question.resolves_after:
        resolves = html("Resolves {duration} after it is posted", duration=_length(after))
    answer = None
    if draft.answer is not None:
        shown = _("🔐 Answer: {answer}", answer=notation.quantity(draft.answer))
        answer = shown if own else _("🔐 Answer sealed")
    opens = draft.opens and html("Opens {at}", at=moment(draft.opens, group))
    return lines(spec_line(draft.spec, notation), opens, closes, resolves, answer)


def next_drop_line(at: datetime | None, group: Group) -> Html | None:
    return html("Next drop: {at}", at=moment(at, group)) if at else None


def pager(action: Action[int, int], list_id: int, page: int, pages: int) -> Keyboard:
    """The ends wrap round, so the last page is one tap from the first."""
    if pages < 2:
        return []
    back, on = (page - 1) % pages, (page + 1) % pages
    buttons = [
        action.button(_("‹ To page {page}", page=back + 1), list_id, back),
        action.button(_("To page {page} ›", page=on + 1), list_id, on),
    ]
    return [buttons if pages > 2 else [buttons[on]]]


def page(
    group: Group,
    rows: Sequence[Queued],
    number: int,
    counts: dict[str, int],
    next_drop: datetime | None,
) -> tuple[Html, Keyboard]:
    total, start = sum(counts.values()), number * PER_PAGE + 1
    sections: dict[str, list[Html]] = {}
    for place, row in enumerate(rows, start):
        lock = "🔐" * (row.question.draft.answer is not None)
        line = join(" ", [f"{place}.", _text(row, brief=True), lock])
        opens = row.opens_at and row.status == QueueStatus.DATED and moment(row.opens_at, group)
        sections.setdefault(row.status, []).append(join(" · ", [line, opens or None]))
    in_line, dated, aside = (counts[status] for status in _HEADINGS)
    held = [
        ngettext("{n} in line for a drop", "{n} in line for a drop", in_line) if in_line else None,
        ngettext("{n} opening later", "{n} opening later", dated) if dated else None,
        ngettext("{n} set aside", "{n} set aside", aside) if aside else None,
    ]
    needs_drop = in_line and not next_drop
    text = paragraphs(
        lines(
            html("📥 <b>Queue</b>: {held}", held=join(", ", held) or _("empty")),
            NO_DROP if needs_drop else next_drop_line(next_drop, group),
        ),
        *(
            lines(_HEADINGS[s] if len(sections) > 1 else None, *each)
            for s, each in sections.items()
        ),
        _("Tap a number to see, move, post or remove that question.")
        if rows
        else _("Questions wait here, unseen by players, until a drop posts them."),
    )
    last = [ADD.button(_("Add questions"), group.id)]
    last += [STEP.button(_("Set up a drop"), group.id)] if needs_drop else []
    numbers = in_rows((ITEM.button(str(n), row.id) for n, row in enumerate(rows, start)), 4)
    return text, [*numbers, *pager(PAGE, group.id, number, -(-total // PER_PAGE)), last]


def item(
    group: Group, row: Queued, place: int, in_line: int, viewer_id: int
) -> tuple[Html, Keyboard]:
    text = lines(
        html("<b>{place}. {text}</b>", place=place, text=_text(row)),
        None if row.bank_id else details(row.question, group, own=row.asked_by == viewer_id),
        _("⚠️ Set aside. {reason}", reason=row.why_aside.text) if row.why_aside else None,
    )
    moves = [(_("⤒ First"), Edit.TO_TOP), (_("↑ Up"), Edit.UP)] if 1 < place <= in_line else []
    moves += [(_("↓ Down"), Edit.DOWN)] if place < in_line else []
    edits = [moves, [(_("Post now"), Edit.POST), (_("Remove"), Edit.REMOVE)]]
    back = PAGE.button(_("‹ Queue"), group.id, (place - 1) // PER_PAGE)
    return text, [*([EDIT.button(label, row.id, e) for label, e in each] for each in edits), [back]]
