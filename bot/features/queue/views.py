"""The queue and a pack's preview. These are shown in private only."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from bot.features.asking.views import leftover_warning
from bot.features.drops.views import step_button
from bot.telegram.buttons import Action, Keyboard, in_rows
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import BRIEF, moment, spec_line
from bot.text.plurals import counted
from questions.files.pack_rows import PackRow
from questions.files.packs import MAX_PACK_BYTES, MAX_PACK_ROWS
from questions.files.sheets import RowError
from questions.formatting import format_duration
from questions.i18n import _
from questions.parsing.commands.leftovers import leftover
from questions.queued import QueuedQuestion
from storage.drops.packs import Sorting
from storage.tables import Group, Queued, QueueStatus

PAGE, ITEM, EDIT, ADD = (
    Action[int, int]("qp"),
    Action[int]("qi"),
    Action[int, int]("qe"),
    Action[int]("qa"),
)
PREVIEW, IMPORT, DISCARD = Action[int, int]("pkp"), Action[int]("pki"), Action[int]("pkx")
TO_TOP, UP, DOWN, POST, REMOVE = range(5)
PER_PAGE = 8
_PER_PREVIEW = 5
_ERRORS = 12

_SHELVES: dict[str, str] = {
    QueueStatus.IN_LINE: "In line for a drop",
    QueueStatus.DATED: "Opening later",
    QueueStatus.SET_ASIDE: "Set aside",
}

HOW_TO_ADD = paragraphs(
    lines(
        "Paste questions, one a line, as you would after /ask:",
        html("<code>How many will come to the party? | range 0..80</code>"),
        html("<code>How tall is our building? | range 5..90 | unit m | answer 31</code>"),
    ),
    html(
        "Or send a CSV or xlsx file with the columns <code>question, low, high</code>, and if you "
        "like <code>unit, scale, step, weight, answer, source, opens, closes, resolves</code>. "
        "It can have {rows} rows and {size} MB.",
        rows=f"{MAX_PACK_ROWS:,}",
        size=f"{MAX_PACK_BYTES / 1e6:g}",
    ),
    "You get a preview first. /cancel stops.",
)
_LEFTOVERS = (
    "⚠️ Questions with extra words come first, and there are {count:,} in all. If one gives its "
    "answer away, cancel, move that to the answer field, and send the pack again."
)
_NO_DROP = "No drop takes from the queue yet, so those in line wait until you set one up."


def _brief(text: str, limit: int = BRIEF) -> str:
    return clip(" ".join(text.split()), limit)


def _text(row: Queued) -> str:
    # An organiser who saw it early could look it up.
    return "A ready-made question" if row.bank_id else row.waiting.draft.text


def _details(waiting: QueuedQuestion, group: Group, *, own: bool) -> Html:
    def when(verb: str, at: datetime | None, after: timedelta | None = None) -> Html | str | None:
        if after:
            return f"{verb} {format_duration(after)} after it is posted"
        return html("{verb} {at}", verb=verb, at=moment(at, group)) if at else None

    draft = waiting.draft
    notation = group.notation(draft)
    answer = None
    if draft.answer is not None:
        answer = f"🔐 Answer: {notation.quantity(draft.answer)}" if own else "🔐 Answer sealed"
    return lines(
        spec_line(draft.spec, notation),
        when("Opens", draft.opens),
        when("Closes", draft.closes, waiting.closes_after),
        when("Resolves", draft.resolves, waiting.resolves_after),
        answer,
    )


def _turning(action: Action[int, int], subject: int, page: int, pages: int) -> Keyboard:
    """The ends wrap round, so the last page is one tap from the first."""
    if pages < 2:
        return []
    back, on = (page - 1) % pages, (page + 1) % pages
    buttons = [
        action.button(_("‹ To page {back}", back=back + 1), subject, back),
        action.button(_("To page {on} ›", on=on + 1), subject, on),
    ]
    return [buttons if pages > 2 else [buttons[on]]]


def page(
    group: Group,
    rows: Sequence[Queued],
    number: int,
    counts: dict[str, int],
    next_drop: Html | None,
) -> tuple[Html, Keyboard]:
    total, start = sum(counts.values()), number * PER_PAGE + 1
    shelves: dict[str, list[Html]] = {}
    for place, row in enumerate(rows, start):
        draft = row.waiting.draft
        line = join(" ", [f"{place}.", _brief(_text(row)), "🔐" * (draft.answer is not None)])
        opens = (
            moment(draft.opens, group) if draft.opens and row.shelf == QueueStatus.DATED else None
        )
        shelves.setdefault(row.shelf, []).append(join(" · ", [line, opens]))
    held = ", ".join(f"{n:,} {_SHELVES[shelf].lower()}" for shelf, n in counts.items() if n)
    undropped = counts[QueueStatus.IN_LINE] and not next_drop
    text = paragraphs(
        lines(
            html("📥 <b>Queue</b>: {held}", held=held or "empty"),
            html("Next drop: {at}", at=next_drop) if next_drop else None,
            _NO_DROP if undropped else None,
        ),
        *(
            lines(html("<b>{name}</b>", name=_SHELVES[shelf]) if len(shelves) > 1 else None, *each)
            for shelf, each in shelves.items()
        ),
        "Tap a number to see, move, post or remove that question."
        if rows
        else "Questions wait here, unseen by players, until a drop posts them.",
    )
    last = [ADD.button(_("Add questions"), group.id)]
    last += [step_button(_("Set up a drop"), group.id)] if undropped else []
    return text, [
        *in_rows((ITEM.button(str(n), row.id) for n, row in enumerate(rows, start)), 4),
        *_turning(PAGE, group.id, number, -(-total // PER_PAGE)),
        last,
    ]


def item(
    group: Group, row: Queued, place: int, in_line: int, viewer_id: int
) -> tuple[Html, Keyboard]:
    text = lines(
        html("<b>{place}. {text}</b>", place=place, text=_text(row)),
        None if row.bank_id else _details(row.waiting, group, own=row.asked_by == viewer_id),
        f"⚠️ Set aside. {row.why_aside}" if row.why_aside else None,
    )
    moves = [("⤒ First", TO_TOP), ("↑ Up", UP)] if 1 < place <= in_line else []
    moves += [("↓ Down", DOWN)] if place < in_line else []
    return text, [
        [EDIT.button(label, row.id, verb) for label, verb in moves],
        [EDIT.button(_("Post now"), row.id, POST), EDIT.button(_("Remove"), row.id, REMOVE)],
        [PAGE.button(_("‹ Queue"), group.id, (place - 1) // PER_PAGE)],
    ]


def faults(errors: Sequence[RowError]) -> Html:
    more = len(errors) - _ERRORS
    others = ", ".join(str(error.line) for error in errors[_ERRORS : _ERRORS + 40])
    return paragraphs(
        html("❌ <b>Nothing was imported.</b>"),
        lines(*(clip(str(error), 280) for error in errors[:_ERRORS])),
        f"And {more:,} more, on lines {others}{', …' * (more > 40)}" if more > 0 else None,
        "Put that right and send it all again." if errors[0].line else None,
    )


def _also(sorting: Sorting) -> list[str | None]:
    corrected, repeated = len(sorting.corrected), len(sorting.repeated)
    return [
        f"Corrected in the queue: {counted(corrected, 'question')}." if corrected else None,
        f"Left out, as already queued or asked: {counted(repeated, 'question')}."
        if repeated
        else None,
    ]


ALL_KNOWN = html("Nothing new: every question there has already been queued or asked.")


def preview(
    group: Group, upload_id: int, sorting: Sorting, number: int, notes: Sequence[object] = ()
) -> tuple[Html, Keyboard]:
    rows: list[PackRow] = [*sorting.new, *(row for row, _ in sorting.corrected)]
    if not rows:
        return ALL_KNOWN, []
    rows.sort(key=lambda row: not leftover(row.waiting.draft))
    doubtful = sum(bool(leftover(row.waiting.draft)) for row in rows)
    pages = -(-len(rows) // _PER_PREVIEW)
    number %= pages
    shown = (
        lines(
            html("<b>Line {n}: {text}</b>", n=row.line, text=_brief(row.waiting.draft.text, 200)),
            _details(row.waiting, group, own=True),
            leftover_warning(row.waiting.draft),
        )
        for row in rows[number * _PER_PREVIEW :][:_PER_PREVIEW]
    )
    answered = any(row.waiting.draft.answer is not None for row in rows)
    text = paragraphs(
        lines(
            html("📦 <b>Preview</b>: {new}", new=counted(len(sorting.new), "new question")),
            f"Page {number + 1} of {pages}" if pages > 1 else None,
            *_also(sorting),
            *(clip(str(note), 200) for note in notes[:3]),
        ),
        _LEFTOVERS.format(count=doubtful) if doubtful else None,
        *shown,
        "You will be unranked on those whose answers you gave." if answered else None,
    )
    decide = [
        IMPORT.button(_("Import {count}", count=f"{len(rows):,}"), upload_id),
        DISCARD.button(_("Cancel"), upload_id),
    ]
    return text, [decide, *_turning(PREVIEW, upload_id, number, pages)]


def imported(group: Group, sorting: Sorting, next_drop: Html | None) -> tuple[Html, Keyboard]:
    dated = sum(bool(row.waiting.draft.opens) for row in sorting.new)
    in_line = len(sorting.new) - dated
    text = lines(
        html("✅ Imported {count}.", count=counted(len(sorting.new), "question")),
        *_also(sorting),
        f"{dated:,} will open at the time you gave." if dated else None,
        (html("Next drop: {at}", at=next_drop) if next_drop else _NO_DROP) if in_line else None,
    )
    buttons = [PAGE.button(_("See the queue"), group.id, 0)]
    buttons += [step_button(_("Set up a drop"), group.id)] if in_line and not next_drop else []
    return text, [buttons]
