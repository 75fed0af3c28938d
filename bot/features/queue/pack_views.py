"""A pack's preview, its errors, and what importing it did. These are shown in private only."""

from collections.abc import Sequence
from datetime import datetime

from bot.features.asking.views import answer_warning, leftover_warning
from bot.features.drops.views import STEP
from bot.features.queue.views import NO_DROP, PAGE, details, next_drop_line, one_line, pager
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines, nhtml, paragraphs
from questions.files.packs import MAX_PACK_BYTES, MAX_PACK_ROWS
from questions.files.reading.sheets import RowError
from questions.i18n import Text, _, format_count, ngettext
from questions.odd_answers import has_odd_answer
from questions.parsing.commands.leftovers import leftover
from storage.drops.packs import PackDiff
from storage.tables import Group

PREVIEW, IMPORT, DISCARD = Action[int, int]("pkp"), Action[int]("pki"), Action[int]("pkx")
_PER_PAGE = 5
_ERRORS = 12

HOW_TO_ADD = html(
    "Paste questions, one a line, as you would after /ask:\n"
    "<code>How many will come to the party? | range 0..80</code>\n"
    "<code>How tall is our building? | range 5..90 | unit m | answer 31</code>\n\n"
    "Or send a CSV or xlsx file with the columns <code>question, low, high</code>, and if you "
    "like <code>unit, scale, step, weight, answer, source, opens, closes, resolves</code>. "
    "For a yes/no question, put <code>yes/no</code> in a <code>kind</code> column, and no range. "
    "It can have {rows} rows and {size} MB.\n\n"
    "You get a preview first. /cancel stops.",
    rows=format_count(MAX_PACK_ROWS),
    size=f"{MAX_PACK_BYTES / 1e6:g}",
)


def clipped(text: Text, limit: int) -> Text:
    return Text(lambda language: clip(text.render(language), limit))


def errors(found: Sequence[RowError]) -> Html:
    more = len(found) - _ERRORS
    others = ", ".join(str(each.line) for each in found[_ERRORS:][:40]) + ", …" * (more > 40)
    return paragraphs(
        html("❌ <b>Nothing was imported.</b>"),
        lines(*(clipped(each.text, 280) for each in found[:_ERRORS])),
        ngettext(
            "And {n} more, on line {lines}", "And {n} more, on lines {lines}", more, lines=others
        )
        if more > 0
        else None,
        _("Put that right and send it all again.") if found[0].line else None,
    )


def _not_new(diff: PackDiff) -> Html:
    corrected = ngettext(
        "Corrected in the queue: {n} question.",
        "Corrected in the queue: {n} questions.",
        len(diff.corrected),
    )
    repeated = ngettext(
        "Left out, as already queued or asked: {n} question.",
        "Left out, as already queued or asked: {n} questions.",
        len(diff.repeated),
    )
    return lines(corrected if diff.corrected else None, repeated if diff.repeated else None)


def _too_late(diff: PackDiff) -> Text | None:
    if not (late := diff.too_late):
        return None
    return ngettext(
        "⚠️ {n} question would be set aside, as its dates pass before its drop: line {lines}. "
        "Give it an opening time, or a close such as 2d, which counts from the drop.",
        "⚠️ {n} questions would be set aside, as their dates pass before their drop: lines {lines}. "
        "Give them an opening time, or a close such as 2d, which counts from the drop.",
        len(late),
        lines=", ".join(str(row.line) for row in late[:10]) + ", …" * (len(late) > 10),
    )


def preview(
    group: Group, upload_id: int, diff: PackDiff, page: int, notes: Sequence[Text] = ()
) -> tuple[Html, Keyboard]:
    rows = [*diff.new, *(row for row, _old in diff.corrected)]
    if not rows:
        return html("Nothing new: every question there has already been queued or asked."), []
    rows.sort(key=lambda row: not leftover(row.waiting.draft))
    rows.sort(key=lambda row: not has_odd_answer(row.waiting.draft))
    odd = sum(has_odd_answer(row.waiting.draft) for row in rows)
    check = ngettext(
        "⚠️ {n} answer does not fit its question, and is shown first. Check it.",
        "⚠️ {n} answers do not fit their questions, and are shown first. Check them.",
        odd,
    )
    with_leftovers = sum(bool(leftover(row.waiting.draft)) for row in rows)
    warning = _(
        "⚠️ Questions with extra words come first, and there are {n} in all. If one gives its "
        "answer away, cancel, move that to the answer field, and send the pack again.",
        n=format_count(with_leftovers),
    )
    pages = -(-len(rows) // _PER_PAGE)
    page %= pages
    shown = (
        lines(
            html("<b>Line {n}: {text}</b>", n=row.line, text=one_line(row.waiting.draft.text, 200)),
            details(row.waiting, group, own=True),
            answer_warning(row.waiting.draft, group.notation(row.waiting.draft)),
            leftover_warning(row.waiting.draft),
        )
        for row in rows[page * _PER_PAGE :][:_PER_PAGE]
    )
    answered = any(row.waiting.draft.answer is not None for row in rows)
    new = len(diff.new)
    text = paragraphs(
        lines(
            nhtml(
                "📦 <b>Preview</b>: {n} new question", "📦 <b>Preview</b>: {n} new questions", new
            ),
            _("Page {page} of {pages}", page=page + 1, pages=pages) if pages > 1 else None,
            _not_new(diff),
            *(clipped(note, 200) for note in notes[:3]),
        ),
        check if odd else None,
        warning if with_leftovers else None,
        _too_late(diff),
        *shown,
        _("You will be unranked on those whose answers you gave.") if answered else None,
    )
    accept = IMPORT.button(_("Import {n}", n=format_count(len(rows))), upload_id)
    cancel = DISCARD.button(_("Cancel"), upload_id)
    return text, [[accept, cancel], *pager(PREVIEW, upload_id, page, pages)]


def imported(group: Group, diff: PackDiff, next_drop: datetime | None) -> tuple[Html, Keyboard]:
    dated = sum(bool(row.waiting.draft.opens) for row in diff.new)
    in_line = len(diff.new) - dated
    text = lines(
        ngettext("✅ Imported {n} question.", "✅ Imported {n} questions.", len(diff.new)),
        _not_new(diff),
        ngettext(
            "{n} will open at the time you gave.", "{n} will open at the time you gave.", dated
        )
        if dated
        else None,
        (next_drop_line(next_drop, group) or NO_DROP) if in_line else None,
        _too_late(diff),
    )
    buttons = [PAGE.button(_("See the queue"), group.id, 0)]
    buttons += [STEP.button(_("Set up a drop"), group.id)] if in_line and not next_drop else []
    return text, [buttons]
