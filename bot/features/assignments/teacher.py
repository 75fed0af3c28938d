"""The buttons with which a teacher follows and ends an assignment."""

from dataclasses import dataclass

from bot.features.assignments import views
from bot.routing import CANCEL, Context, Option, Router
from bot.text.phrases import assignment_title
from questions.i18n import _
from storage.game import assignments
from storage.tables import Assignment, Feedback

router = Router()


@dataclass
class CloseAssignment:
    assignment_id: int


@dataclass
class DeleteAssignment:
    assignment_id: int


def _owned(ctx: Context, assignment_id: int) -> Assignment:
    return assignments.owned(ctx.db, assignment_id, ctx.player.id)


@router.button(views.PANEL, in_groups=False)
def show_panel(ctx: Context, assignment_id: int) -> None:
    assignment = _owned(ctx, assignment_id)
    students = assignments.students(ctx.db, assignment)
    ctx.redraw(*views.panel(assignment, list(students.values()), ctx.me))


@router.button(views.FEEDBACK, in_groups=False)
def choose_feedback(ctx: Context, assignment_id: int, feedback: Feedback) -> None:
    assignments.set_feedback(ctx.db, _owned(ctx, assignment_id), feedback)
    show_panel(ctx, assignment_id)


@router.button(views.STUDENTS, in_groups=False)
def show_students(ctx: Context, assignment_id: int, page: int) -> None:
    assignment = _owned(ctx, assignment_id)
    students = assignments.students(ctx.db, assignment)
    ctx.redraw(*views.roster(assignment, list(students.values()), page))


@router.button(views.QUESTIONS, in_groups=False)
def show_questions(ctx: Context, assignment_id: int, page: int) -> None:
    ctx.redraw(*views.questions(_owned(ctx, assignment_id), page))


@router.button(views.CLOSE, in_groups=False)
def ask_to_close(ctx: Context, assignment_id: int) -> None:
    title = assignment_title(_owned(ctx, assignment_id))
    ask = _(
        "Close {title} for good? Nobody can answer after that. You keep the results.", title=title
    )
    ctx.offer(ask, [Option(_("Yes, close it"), CloseAssignment(assignment_id)), CANCEL], 2)


@router.choice(CloseAssignment)
def close(ctx: Context, chosen: CloseAssignment) -> None:
    _owned(ctx, chosen.assignment_id).closed = True
    show_panel(ctx, chosen.assignment_id)


@router.button(views.DELETE, in_groups=False)
def ask_to_delete(ctx: Context, assignment_id: int) -> None:
    title = assignment_title(_owned(ctx, assignment_id))
    ask = _("Delete {title}? You lose its results for good, so export them first.", title=title)
    ctx.offer(ask, [Option(_("Yes, delete it"), DeleteAssignment(assignment_id)), CANCEL], 2)


@router.choice(DeleteAssignment)
def delete(ctx: Context, chosen: DeleteAssignment) -> None:
    assignments.discard(ctx.db, _owned(ctx, chosen.assignment_id))
    ctx.redraw(_("The assignment is deleted."))
