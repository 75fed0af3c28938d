"""A class's results for its teacher: the chart and the table."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from bot.features.assignments import views
from bot.features.ranking.export import packed
from bot.routing import Context, Priority, RenderContext, Router
from bot.telegram import calls
from bot.telegram.html import paragraphs
from bot.text.phrases import assignment_title
from questions.files.export import ExportRow, export_row, long_lines_with
from questions.i18n import Language, _, sentences
from questions.refusal import Refusal
from storage.game import assignments, bank_usage, practice
from storage.tables import Assignment, PracticeItem

router = Router()

_COLUMNS = ("arm", "order", "time")
_ARMS = {False: "after_each", True: "at_end"}
_UNRANKED = _(
    "If a group of yours is asked a question whose answer is here, you are unranked on it."
)


def _answered(ctx: Context, assignment_id: int) -> Assignment:
    assignment = assignments.owned(ctx.db, assignment_id, ctx.player.id)
    if not any(each.answered for each in assignments.students(ctx.db, assignment).values()):
        raise Refusal(views.NO_ANSWERS)
    return assignment


@router.button(views.CHART, in_groups=False)
def send_chart(ctx: Context, assignment_id: int) -> None:
    _answered(ctx, assignment_id)
    ctx.send(_chart.message(ctx.chat, assignment_id, merge=assignment_id))


@router.button(views.EXPORT, in_groups=False)
def send_table(ctx: Context, assignment_id: int) -> None:
    assignments.tell_teacher(ctx.db, _answered(ctx, assignment_id), ctx.now)
    ctx.send(_table.message(ctx.chat, assignment_id, merge=assignment_id))


def _still_owned(ctx: RenderContext, assignment_id: int) -> Assignment | None:
    assignment = ctx.db.get(Assignment, assignment_id)
    return assignment if assignment and assignment.teacher_id == ctx.chat.id else None


@router.render_on_send("class_chart", Priority.PICTURE)
def _chart(ctx: RenderContext, merged: list[int]) -> calls.Call | None:
    if (assignment := _still_owned(ctx, merged[0])) is None:
        return None
    arms: dict[bool, list[PracticeItem]] = {False: [], True: []}
    points = dict.fromkeys(arms, 0.0)
    for run, item in assignments.answers(ctx.db, assignment):
        arms[run.answers_at_end].append(item)
        points[run.answers_at_end] += practice.earned(run, item)
    if not any(arms.values()):
        return calls.message(views.NO_ANSWERS)

    def draw(language: Language) -> bytes:
        from bot.features.assignments.chart import arms_chart

        return arms_chart([(views.ARMS[arm], own) for arm, own in arms.items() if own], language)

    means = [views.arm_summary(arm, own, points[arm]) for arm, own in arms.items() if own]
    return calls.photo(draw, paragraphs(views.heading(assignment), *means))


@router.render_on_send("class_table", Priority.FILE)
def _table(ctx: RenderContext, merged: list[int]) -> calls.Call | None:
    if (assignment := _still_owned(ctx, merged[0])) is None:
        return None
    lines = long_lines_with(_COLUMNS, _rows(ctx.db, assignment))
    caption = _("{title}: one row for each percentile.", title=assignment_title(assignment))
    if any(each.bank_id for each in assignment.questions):
        caption = sentences(caption, _UNRANKED)
    return calls.document(*packed(f"sixbreak-assignment-{assignment.number}.csv", lines), caption)


def _rows(db: Session, assignment: Assignment) -> Iterator[tuple[ExportRow, tuple[str, ...]]]:
    """A bank question's answer is left blank unless `tell_teacher` has noted it as told."""
    assert assignment.teacher_id
    students = assignments.students(db, assignment)
    keys = {player_id: f"s{place}" for place, player_id in enumerate(students, 1)}
    sealed = bank_usage.unresolved_for(db, assignment.teacher_id)
    told = practice.met_by(db, assignment.teacher_id) - sealed
    for run, item in assignments.answers(db, assignment):
        assert item.breaks and item.locked_at
        if run.player_id not in students:
            continue  # They joined between the two queries.
        order, is_told = run.preceding + item.number, not item.bank_id or item.bank_id in told
        answer, earned = (item.answer, practice.earned(run, item)) if is_told else (None, None)
        asked = (order, assignment.questions[order - 1].draft.text, students[run.player_id].name)
        score = (keys[run.player_id], True, run.rule, earned)
        row = export_row(asked, item.breaks, answer, item.spec, score)
        yield row, (_ARMS[run.answers_at_end], str(order), f"{item.locked_at:%Y-%m-%dT%H:%M:%SZ}")
