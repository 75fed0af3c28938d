"""A student's way through an assignment: the link, their consent, and one set after another."""

from bot.features.assignments import views
from bot.features.forecasting.targets.practice import CLASS_CLOSED
from bot.features.practice.play import Finished, carry_on, summary
from bot.routing import Context, Router
from bot.telegram import calls
from bot.telegram.html import paragraphs
from questions.i18n import _
from questions.refusal import Refusal
from storage.game import assignments, practice
from storage.tables import Assignment, Feedback, Player

router = Router()


@router.button(views.PLAY, in_groups=False)
@router.start_link(views.LINK)
def follow_link(ctx: Context, code: int) -> None:
    assignment = assignments.by_code(ctx.db, code)
    run = assignments.latest_set(ctx.db, assignment, ctx.player.id)
    if run and run.finished and assignments.has_next_set(assignment, run):
        _start_set(ctx, assignment)
    elif run:
        carry_on(ctx, run)
    elif assignment.closed:
        raise Refusal(CLASS_CLOSED)
    else:
        teacher = ctx.db.get_one(Player, assignment.teacher_id)
        ctx.reply(*views.consent(assignment, teacher.shown, is_trial=teacher.id == ctx.player.id))


@router.button(views.AGREE, in_groups=False, can_wait=True)
def agree(ctx: Context, code: int, feedback: Feedback) -> None:
    """If the teacher has changed the feedback since the terms were shown, they are shown again."""
    assignment = assignments.by_code(ctx.db, code)
    ctx.call(ctx.chat, calls.remove_buttons(ctx.event.message.message_id))
    has_joined = assignments.latest_set(ctx.db, assignment, ctx.player.id)
    if has_joined or assignment.closed or feedback != assignment.feedback:
        follow_link(ctx, code)
    else:
        _start_set(ctx, assignment)


@router.button(views.DECLINE, in_groups=False)
def decline(ctx: Context) -> None:
    ctx.redraw(_("You have not joined, and the teacher is told nothing."))


def _start_set(ctx: Context, assignment: Assignment) -> None:
    run = assignments.start_set(ctx.db, assignment, ctx.player.id)
    carry_on(ctx, run, views.set_opening(assignment, run))


@router.event(Finished)
def show_result(ctx: Context, event: Finished) -> None:
    run = event.run
    if (assignment := practice.assignment_of(ctx.db, run)) is None:
        return
    if assignments.has_next_set(assignment, run):
        onward = _("Play the next set now, or later from the same link.")
        buttons = [views.PLAY.button(_("▶ Next set"), assignment.code)]
    else:
        done = _("✅ You have finished the assignment.")
        onward, buttons = CLASS_CLOSED if assignment.closed else done, []
    ctx.reply(paragraphs(summary(ctx, run), onward), [buttons])
