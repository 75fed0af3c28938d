"""Asking a question step by step, in private."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, NamedTuple

from bot.features.asking import actions, views
from bot.routing import Access, Context, Router
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram.buttons import Action, in_rows
from bot.telegram.events import MessageReceived
from bot.telegram.html import html, paragraphs
from questions.i18n import Text, _
from questions.odd_answers import is_off_step
from questions.parsing.commands.ask_form import Form, Step
from questions.refusal import Refusal

router = Router()

_PICK, _POST = Action[int, int]("ak"), Action[int]("akp")
_CHANGE_LINK, _RESUME_LINK = "change", "resume"


class Move(StrEnum):
    ENTER = auto()
    BACK = auto()
    MENU = auto()
    CHANGE = auto()
    RETURN = auto()
    DROP_STEP = auto()
    CANCEL = auto()


_EXITS = (Move.BACK, Move.RETURN, Move.CANCEL)


class Pick(NamedTuple):
    """What a button does. ENTER has a value for the current step, and CHANGE has a step."""

    move: Move
    value: Any = None


Labelled = list[tuple[Text | str, Pick]]


@dataclass
class AskWizard:
    group_id: int
    form: Form
    # Only the latest prompt's buttons carry this, so an old or double tap does nothing.
    token: int = 0
    picks: list[Pick] = field(default_factory=list)
    # Whether the step was reached from the preview, to which Back then leads.
    changing: bool = False
    # The private /ask that it began with, which its sender may yet edit.
    message_id: int | None = None


def begin(ctx: Context, text: str) -> None:
    """Start at the first step that `text` leaves open."""
    form = Form(zone=ctx.group.zone, decimal=ctx.group.decimal)
    if text:
        form.enter(ctx.now, typed=text)
        form.answered.add(Step.UNIT)
    resume(ctx, form)


def resume(ctx: Context, form: Form) -> None:
    """Show the form's first open step, or its preview."""
    message_id = ctx.received.message.message_id if ctx.received else None
    _advance(ctx, AskWizard(ctx.group.id, form, message_id=message_id))


def move_to_private(ctx: Context, form: Form) -> None:
    """Answer a tap in the group by opening the private chat, where the form can be changed."""
    form.advance(ctx.now)
    ctx.start_conversation(AskWizard(ctx.group.id, form))
    ctx.alert(None, url=ctx.me.link(f"{_CHANGE_LINK}{ctx.group.id}"))


def _under_way(ctx: Context, group_id: int) -> AskWizard:
    wizard = ctx.conversation(AskWizard)
    if wizard is None or wizard.group_id != group_id:
        raise Refusal("That is finished. /ask starts a new question.")
    _authorise(ctx, wizard)
    return wizard


@router.start_link(_RESUME_LINK)
def _zone_given(ctx: Context, group_id: int) -> None:
    _advance(ctx, _under_way(ctx, group_id))


@router.start_link(_CHANGE_LINK)
def _arrived(ctx: Context, group_id: int) -> None:
    wizard = _under_way(ctx, group_id)
    if wizard.form.current is Step.PREVIEW:
        _show_menu(ctx, wizard)
    else:
        _show(ctx, wizard)


@router.conversation(AskWizard)
def text_sent(ctx: Context, received: MessageReceived, wizard: AskWizard) -> None:
    _authorise(ctx, wizard)
    if received.edited:
        _show(ctx, wizard, Refusal("Editing a message changes nothing here. Use Back."))
    elif wizard.form.current is Step.PREVIEW:
        _show(ctx, wizard, Refusal("It is not posted yet. Use the buttons."))
    elif not _waits_for_zone(ctx, wizard, received.text):
        _advance(ctx, wizard, typed=received.text)


def _waits_for_zone(ctx: Context, wizard: AskWizard, typed: str) -> bool:
    """Ask for the group's time zone if the words need it, and keep them to read once it is set."""
    step = wizard.form.current
    times = {Step.CLOSES: typed, Step.TEXT: typed.partition("|")[2]}.get(step)
    if not (times and asks_for_zone(ctx, "start", f"{_RESUME_LINK}{ctx.group.id}", times=times)):
        return False
    wizard.form.unread[step] = typed
    ctx.start_conversation(wizard)
    return True


@router.prompt(AskWizard)
def ask_again(ctx: Context, wizard: AskWizard) -> None:
    _authorise(ctx, wizard)
    _show(ctx, wizard)


@router.step_back(AskWizard)
def back_typed(ctx: Context, wizard: AskWizard) -> None:
    """Does what the Back button does, or at the first step what Cancel does."""
    exits = [i for i, pick in enumerate(wizard.picks) if pick.move in _EXITS]
    if exits:
        picked(ctx, wizard.token, exits[0])
    else:
        ask_again(ctx, wizard)


@router.button(_PICK, in_groups=False)
def picked(ctx: Context, token: int, index: int) -> None:
    wizard = _tapped(ctx, token)
    if wizard is None or not 0 <= index < len(wizard.picks):
        return
    (move, value), form = wizard.picks[index], wizard.form
    if move is Move.CANCEL:
        ctx.end_conversation()
        ctx.redraw(_("Cancelled. Nothing was posted."))
        return
    _authorise(ctx, wizard)
    match move:
        case Move.ENTER:
            _advance(ctx, wizard, value=value)
        case Move.RETURN:
            _advance(ctx, wizard)
        case Move.BACK:
            form.go_back()
            _show(ctx, wizard)
        case Move.CHANGE:
            form.current, wizard.changing = value, True
            _show(ctx, wizard)
        case Move.DROP_STEP:
            form.step = 0
            _show(ctx, wizard)
        case Move.MENU:
            _show_menu(ctx, wizard)


def _show_menu(ctx: Context, wizard: AskWizard) -> None:
    steps = [step for step in views.STEP_LABELS if wizard.form.allows(step)]
    menu: Labelled = [(views.STEP_LABELS[step], Pick(Move.CHANGE, step)) for step in steps]
    text = paragraphs(views.so_far(wizard.form, ctx.now), html("<b>Change what?</b>"))
    _send(ctx, wizard, text, menu, Move.RETURN, across=2)


@router.button(_POST, checks_rights=True, in_groups=False)
def post(ctx: Context, token: int) -> None:
    wizard = _tapped(ctx, token)
    if wizard is None or wizard.form.current is not Step.PREVIEW:
        return
    _authorise(ctx, wizard)
    if not ctx.group.bot_present:
        raise Refusal(
            "I am no longer in {group}. Add me back, then tap again.", group=ctx.group.title
        )
    try:
        wizard.form.advance(ctx.now)
        draft = wizard.form.draft(ctx.now)
    except Refusal as refusal:
        _show(ctx, wizard, refusal)
        return
    ctx.end_conversation()
    ctx.redraw_about_group(views.preview(wizard.form, draft, ctx.now))
    actions.submit(ctx, draft)
    if wizard.message_id:
        ctx.settle_command(chat_id=ctx.chat.id, message_id=wizard.message_id)


def _tapped(ctx: Context, token: int) -> AskWizard | None:
    wizard = ctx.conversation(AskWizard)
    if wizard and wizard.token == token:
        return wizard
    finished = _("That is finished. /ask starts a new question.")
    ctx.alert(_("Use the latest buttons.") if wizard else finished, dialog=False)
    return None


def _authorise(ctx: Context, wizard: AskWizard) -> None:
    """The right to ask, and the group's time zone, may have changed since the last step."""
    wizard.form.zone = ctx.authorise(wizard.group_id, Access.ASKER).zone


def _advance(ctx: Context, wizard: AskWizard, **entered: Any) -> None:
    try:
        if entered:
            wizard.form.enter(ctx.now, **entered)
        wizard.changing = False
        wizard.form.advance(ctx.now)
    except Refusal as refusal:
        _show(ctx, wizard, refusal)
    else:
        _show(ctx, wizard)


def _show(ctx: Context, wizard: AskWizard, fault: Refusal | None = None) -> None:
    form = wizard.form
    if form.current is Step.PREVIEW:
        try:
            preview = views.preview(form, form.draft(ctx.now), ctx.now)
        except Refusal as too_late:
            form.current, wizard.changing, fault = Step.CLOSES, True, too_late
        else:
            # Change stands where the last step's button stood, so that a double tap cannot post.
            change: Labelled = [(_("Change"), Pick(Move.MENU))]
            if is_off_step(form.untimed()):
                change.append((_("Drop the step"), Pick(Move.DROP_STEP)))
            _send(ctx, wizard, paragraphs(preview, views.warning(fault)), change, Move.BACK)
            return
    text, values, across = views.prompt(form, fault, ctx.now)
    back = Move.RETURN if wizard.changing else None if form.current is Step.TEXT else Move.BACK
    answers: Labelled = [(label, Pick(Move.ENTER, value)) for label, value in values]
    _send(ctx, wizard, text, answers, back, across)


def _send(
    ctx: Context,
    wizard: AskWizard,
    text: Text,
    answers: Labelled,
    back: Move | None,
    across: int = 3,
) -> None:
    exits = [(_("Back"), Pick(back))] if back else []
    every = [*answers, *exits, (_("Cancel"), Pick(Move.CANCEL))]
    wizard.token, wizard.picks = ctx.order.update_id, [pick for _label, pick in every]
    buttons = [_PICK.button(label, wizard.token, i) for i, (label, _pick) in enumerate(every)]
    rows = [*in_rows(buttons[: len(answers)], across), buttons[len(answers) :]]
    if Pick(Move.MENU) in wizard.picks:
        label = actions.submit_label(ctx, wizard.form.draft(ctx.now))
        rows.insert(0, [_POST.button(label, wizard.token)])
    ctx.start_conversation(wizard)
    ctx.redraw_about_group(text, rows)
