"""/daily, its result and its reminder."""

from collections.abc import Callable

from bot.features.daily import views
from bot.features.forecasting.targets.practice import CARRY_ON, RESUME
from bot.features.practice.fixed_sets import Finished, carry_on
from bot.routing import Access, Context, Priority, Router, Services, UnitOfWork
from bot.telegram.buttons import Action
from questions.i18n import _
from questions.keywords import keyword
from questions.refusal import Refusal
from storage.game import practice, puzzles
from storage.tables import Puzzle

router = Router()

PLAY = Action[()]("dyp")
# This carries whether to be reminded.
REMIND = Action[bool]("dyr")

_STOP = REMIND.button(_("🔕 Stop reminders"), False)


@router.command("daily", _("Today's puzzle"), Access.ANYONE, in_groups=False)
def daily(ctx: Context, args: str) -> None:
    if keyword(args) in ("stop", "off"):
        set_reminder(ctx, False)
    elif args:
        raise Refusal("/daily plays today's puzzle, and /daily stop ends its reminders.")
    else:
        play(ctx)


@router.button(PLAY, in_groups=False)
def play(ctx: Context) -> None:
    today = Puzzle.id_at(ctx.now)
    run, before = (puzzles.played(ctx.db, ctx.player.id, day) for day in (today, today - 1))
    is_owed = before and not before.finished and not (run and run.finished)
    finish = [CARRY_ON.button(_("Finish yesterday's"), before.id)] if before and is_owed else []
    news = None if run and not finish else views.RULES
    carry_on(ctx, run or puzzles.start(ctx.db, ctx.player.id, today), news, finish)


@router.event(Finished)
def show_result(ctx: Context, event: Finished) -> None:
    run, db = event.run, ctx.db
    if not run.puzzle_id:
        return
    today = PLAY.button(_("▶ Today's puzzle"))
    if run.points is None and practice.has_expired(db, run, ctx.now):
        ctx.reply(_("That puzzle is over."), [[today]])
        return
    puzzles.score(db, run)
    told = {i.number: practice.earned(run, i) for i in practice.items(db, run) if i.revealed}
    is_today = run.puzzle_id == Puzzle.id_at(ctx.now)
    text, share = views.result(run, told, puzzles.standing(db, run), ctx.me, is_today=is_today)
    remind = REMIND.button(_("🔔 Remind me daily"), True)
    onward = [] if is_today else [today]
    if practice.running(db, ctx.player.id):
        onward.append(RESUME.button(_("Carry on practising")))
    ctx.reply(text, [[share, _STOP if puzzles.is_reminded(db, ctx.player.id) else remind], onward])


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
    """A job, as no group has this deadline."""

    def send(work: UnitOfWork) -> None:
        buttons = [[PLAY.button(_("▶ Play")), _STOP]]
        for player_id in puzzles.take_due_reminders(work.db, work.now):
            work.send_dm(player_id, _("🧩 Today's puzzle is ready."), buttons, Priority.BULK)

    return send
