"""/daily, its result and its reminder."""

from collections.abc import Callable

from bot.features.daily import views
from bot.features.forecasting.targets.practice import CARRY_ON, RESUME
from bot.features.practice.play import Finished, carry_on
from bot.routing import Access, Context, Priority, Router, Services, UnitOfWork
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.html import Html
from questions.i18n import _
from questions.keywords import keyword
from questions.refusal import Refusal
from storage.game import practice, puzzles
from storage.tables import PracticeSet, Puzzle

router = Router()

PLAY = Action[()]("dyp")
# Carries whether to be reminded.
REMIND = Action[bool]("dyr")
# The same switch under a puzzle's result. It also carries the set's id, to redraw the result.
SWITCH_REMINDER = Action[bool, int]("dys")

_STOP, _TODAY = _("🔕 Stop reminders"), PLAY.button(_("▶ Today's puzzle"))


@router.command("daily", _("Today's puzzle"), Access.ANYONE, in_groups=False, can_wait=True)
def daily(ctx: Context, args: str) -> None:
    if keyword(args) in ("stop", "off"):
        set_reminder(ctx, False)
    elif keyword(args) in ("on", "remind"):
        set_reminder(ctx, True)
    elif args:
        raise Refusal(
            "/daily plays today's puzzle. /daily on starts reminders, and /daily stop ends them."
        )
    else:
        play(ctx)


@router.button(PLAY, in_groups=False, can_wait=True)
def play(ctx: Context) -> None:
    today = Puzzle.id_at(ctx.now)
    run, before = (puzzles.played(ctx.db, ctx.player.id, day) for day in (today, today - 1))
    can_finish = before and not before.finished and not (run and run.finished)
    finish = [CARRY_ON.button(_("Finish yesterday's"), before.id)] if before and can_finish else []
    news = None if run and not finish else views.RULES
    carry_on(ctx, run or puzzles.start(ctx.db, ctx.player.id, today), news, finish)


@router.event(Finished)
def show_result(ctx: Context, event: Finished) -> None:
    run, db = event.run, ctx.db
    if not run.puzzle_id:
        return
    if run.points is None and practice.has_expired(db, run, ctx.now):
        ctx.reply(_("That puzzle is over."), [[_TODAY]])
        return
    puzzles.score(db, run)
    ctx.reply(*_result(ctx, run))


def _result(ctx: Context, run: PracticeSet) -> tuple[Html, Keyboard]:
    db = ctx.db
    told = {i.number: practice.earned(run, i) for i in practice.revealed(db, run)}
    is_today = run.puzzle_id == Puzzle.id_at(ctx.now)
    text, share = views.result(run, told, puzzles.standing(db, run), ctx.me, is_today=is_today)
    is_on = puzzles.is_reminded(db, ctx.player.id)
    switch = SWITCH_REMINDER.button(_STOP if is_on else _("🔔 Remind me daily"), not is_on, run.id)
    onward = [] if is_today else [_TODAY]
    if practice.running(db, ctx.player.id):
        onward.append(RESUME.button(_("Carry on practising")))
    return text, [[share, switch], onward]


@router.button(SWITCH_REMINDER, in_groups=False)
def switch_reminder(ctx: Context, wanted: bool, set_id: int) -> None:
    set_reminder(ctx, wanted)
    run = ctx.db.get(PracticeSet, set_id)
    if run and run.player_id == ctx.player.id and run.points is not None:
        ctx.redraw(*_result(ctx, run))


@router.button(REMIND, in_groups=False)
def set_reminder(ctx: Context, wanted: bool) -> None:
    if not wanted:
        puzzles.stop_reminding(ctx.db, ctx.player.id)
        ctx.alert(_("No more reminders of the daily puzzle."))
        return
    puzzles.start_reminding(ctx.db, ctx.player.id, ctx.now)
    if ctx.player.silenced:
        ctx.alert(_("Reminders start once you end the silence."))
    else:
        ctx.alert(
            _("I'll remind you daily at this time, unless you have played. /daily stop ends it.")
        )


@router.network_job(puzzles.REMIND)
async def remind(_services: Services, _subject: int) -> Callable[[UnitOfWork], None]:
    """It needs no network, but `router.deadline` serves only deadlines that belong to a group."""

    def send(work: UnitOfWork) -> None:
        buttons = [[PLAY.button(_("▶ Play")), REMIND.button(_STOP, False)]]
        for player_id in puzzles.take_due_reminders(work.db, work.now):
            work.send_dm(player_id, _("🧩 Today's puzzle is ready."), buttons, Priority.BULK)

    return send
