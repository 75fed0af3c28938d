"""Asking a question step by step, in private."""

from enum import StrEnum, auto
from typing import Any

from pydantic import BaseModel

from bot.features.asking import wizard_views
from bot.features.asking.publish import needs_approval, submit
from bot.routing import Access, Context, Router
from bot.telegram.buttons import Action, in_rows
from bot.telegram.html import Html, html, paragraphs
from questions.i18n import _
from questions.parsing.commands.ask_form import Doubt, Form, Step
from questions.question import Draft
from questions.refusal import Refusal
from storage.messaging import conversations

router = Router()

_ASKING = "ask"
_PICK, _POST = Action[int, int]("ak"), Action[int]("akp")


class Move(StrEnum):
    TYPE = auto()
    BACK = auto()
    MENU = auto()
    CHANGE = auto()
    RETURN = auto()
    CANCEL = auto()


Pick = tuple[str, Move, str]
"""A button's label, its move, and the text or step that the move takes."""

# It stands where the last step's button stood, so that a double tap cannot post.
_CHANGE: Pick = ("Change", Move.MENU, "")


class Dialogue(BaseModel):
    """Only the latest prompt's buttons carry `token`, so an old or double tap does nothing."""

    form: Form
    token: int = 0
    picks: list[Pick] = []
    # Whether the step was reached from the preview, to which Back then leads.
    changing: bool = False


def begin(ctx: Context, text: str = "", whole: Draft | None = None) -> None:
    """Guide the sender in the turn's group: with `text` from the range, or if it is whole from
    the preview."""
    group = ctx.group
    form = Form(group_id=group.id, zone_key=group.zone_key, decimal=group.decimal)
    if whole:
        form.fill(text, whole)
    elif text:
        form.take(text, ctx.now)
        form.fields.setdefault(Step.UNIT, "")
    _go_on(ctx, Dialogue(form=form))


@router.conversation(_ASKING)
def text_sent(ctx: Context, state: dict[str, Any]) -> None:
    assert ctx.received
    talk = _resume(ctx, state)
    if ctx.received.edited:
        _show(ctx, talk, Refusal("Editing a message changes nothing here. Use Back."))
    elif talk.form.step is Step.PREVIEW:
        _show(ctx, talk, Refusal("It is not posted yet. Use the buttons."))
    else:
        _go_on(ctx, talk, ctx.received.text)


@router.button(_PICK)
def picked(ctx: Context, token: int, index: int) -> None:
    state = _state_of(ctx, token)
    if state is None or not 0 <= index < len(state["picks"]):
        return
    _, move, value = state["picks"][index]
    if move == Move.CANCEL:
        conversations.end(ctx.db, ctx.player.id)
        ctx.redraw(html("Cancelled. Nothing was posted."))
        return
    talk = _resume(ctx, state)
    match Move(move):
        case Move.TYPE:
            _go_on(ctx, talk, value)
        case Move.RETURN:
            _go_on(ctx, talk)
        case Move.BACK:
            talk.form.go_back()
            _show(ctx, talk)
        case Move.CHANGE:
            talk.form.step, talk.changing = Step(value), True
            _show(ctx, talk)
        case Move.MENU:
            _show_menu(ctx, talk)


@router.button(_POST, checks_rights=True)
def post(ctx: Context, token: int) -> None:
    state = _state_of(ctx, token)
    if state is None or state["form"]["step"] != Step.PREVIEW:
        return
    talk = _resume(ctx, state)
    if not ctx.group.bot_present:
        raise Refusal(
            "I am no longer in {title}. Add me back, then tap again.", title=ctx.group.title
        )
    try:
        draft = talk.form.draft(ctx.now)
    except Refusal:
        _show(ctx, talk)
        return
    conversations.end(ctx.db, ctx.player.id)
    ctx.redraw_about_group(wizard_views.preview(talk.form, draft, ctx.now))
    submit(ctx, draft)


def _state_of(ctx: Context, token: int) -> dict[str, Any] | None:
    talk = conversations.current(ctx.db, ctx.player.id) if ctx.private else None
    if talk is None or talk.kind != _ASKING:
        ctx.alert(_("That is finished. /ask starts a new question."), dialog=False)
    elif talk.state["token"] != token:
        ctx.alert(_("Use the latest buttons."), dialog=False)
    else:
        return talk.state
    return None


def _resume(ctx: Context, state: dict[str, Any]) -> Dialogue:
    talk = Dialogue.model_validate(state)
    talk.form.zone_key = ctx.authorise(talk.form.group_id, Access.ASKER).zone_key
    return talk


def _go_on(ctx: Context, talk: Dialogue, typed: str | None = None) -> None:
    try:
        if typed is not None:
            talk.form.take(typed, ctx.now)
        talk.changing = False
        talk.form.go_on(ctx.now)
    except Refusal as refusal:
        _show(ctx, talk, refusal)
    else:
        _show(ctx, talk)


def _show(ctx: Context, talk: Dialogue, fault: Refusal | None = None) -> None:
    form = talk.form
    warning = html("⚠️ {fault}", fault=fault) if fault else None
    if form.step is Step.PREVIEW:
        try:
            draft = form.draft(ctx.now)
        except Refusal as passed:
            form.step, talk.changing = Step.CLOSES, True
            _show(ctx, talk, passed)
        else:
            text = paragraphs(wizard_views.preview(form, draft, ctx.now), warning)
            _send(ctx, talk, text, [_CHANGE], [("Back", Move.BACK, "")])
        return
    back = ("Back", Move.RETURN if talk.changing else Move.BACK, "")
    ways = [back] if talk.changing or form.step is not Step.TEXT else []
    is_doubt = isinstance(fault, Doubt)
    answers = (
        fault.readings if isinstance(fault, Doubt) else wizard_views.ANSWERS.get(form.step, [])
    )
    ask = html("<b>{q}</b>", q=fault) if is_doubt else wizard_views.prompt(form, ctx.now)
    text = paragraphs(wizard_views.so_far(form, ctx.now), None if is_doubt else warning, ask)
    picks = [(label, Move.TYPE, typed) for label, typed in answers]
    _send(ctx, talk, text, picks, ways, across=1 if is_doubt else 3)


def _show_menu(ctx: Context, talk: Dialogue) -> None:
    form = talk.form
    labels = wizard_views.FIELD_LABELS.items()
    picks = [(label, Move.CHANGE, step.value) for step, label in labels if form.allows(step)]
    text = paragraphs(wizard_views.so_far(form, ctx.now), html("<b>Change what?</b>"))
    _send(ctx, talk, text, picks, [("Back", Move.RETURN, "")], across=2)


def _send(
    ctx: Context, talk: Dialogue, text: Html, picks: list[Pick], ways: list[Pick], across: int = 3
) -> None:
    """`picks` answer the prompt, and `ways` lead away from it."""
    talk.token = ctx.order.update_id
    talk.picks = [*picks, *ways, ("Cancel", Move.CANCEL, "")]
    buttons = [_PICK.button(pick[0], talk.token, index) for index, pick in enumerate(talk.picks)]
    rows = [*in_rows(buttons[: len(picks)], across), buttons[len(picks) :]]
    if _CHANGE in picks:
        at_once = not needs_approval(ctx, talk.form.draft(ctx.now, timed=False))
        rows.insert(0, [_POST.button("Post" if at_once else "Send for approval", talk.token)])
    conversations.begin(ctx.db, ctx.player.id, _ASKING, talk.model_dump(mode="json"))
    ctx.redraw_about_group(text, rows)
