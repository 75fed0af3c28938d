"""Asking a question step by step, in private."""

from enum import StrEnum, auto
from typing import Any

from pydantic import BaseModel

from bot.buttons import Action, in_rows
from bot.handlers.private_messages import revisits
from bot.handlers.publishing import needs_approval, submit
from bot.html import Html, html, paragraphs
from bot.routes import button, conversation
from bot.turn import Access, Turn
from bot.views import guided_ask as view
from questions.ask_form import Doubt, Form, Step
from questions.question import Draft
from questions.refusal import Refusal
from storage import conversations

_ASKING = "ask"
_PICK, _POST = Action("ak"), Action("akp")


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


def begin(turn: Turn, text: str = "", whole: Draft | None = None) -> None:
    """Guide the sender in the turn's group: with `text` from the range, or if it is whole from
    the preview."""
    group = turn.group
    form = Form(group_id=group.id, zone_key=group.zone_key, decimal=group.decimal)
    if whole:
        form.fill(text, whole)
    elif text:
        form.take(text, turn.sent_at)
        form.fields.setdefault(Step.UNIT, "")
    _go_on(turn, Dialogue(form=form))


@conversation(_ASKING)
def text_sent(turn: Turn, state: dict[str, Any]) -> None:
    assert turn.said
    if revisits(turn, turn.said):
        return
    talk = _resume(turn, state)
    if turn.said.edited:
        _show(turn, talk, Refusal("Editing a message changes nothing here. Use Back."))
    elif talk.form.step is Step.PREVIEW:
        _show(turn, talk, Refusal("It is not posted yet. Use the buttons."))
    else:
        _go_on(turn, talk, turn.said.text)


@button(_PICK)
def picked(turn: Turn, token: int, index: int) -> None:
    state = _state_of(turn, token)
    if state is None or not 0 <= index < len(state["picks"]):
        return
    _, move, value = state["picks"][index]
    if move == Move.CANCEL:
        conversations.end(turn.db, turn.player.id)
        turn.redraw(html("Cancelled. Nothing was posted."))
        return
    talk = _resume(turn, state)
    match Move(move):
        case Move.TYPE:
            _go_on(turn, talk, value)
        case Move.RETURN:
            _go_on(turn, talk)
        case Move.BACK:
            talk.form.go_back()
            _show(turn, talk)
        case Move.CHANGE:
            talk.form.step, talk.changing = Step(value), True
            _show(turn, talk)
        case Move.MENU:
            _show_menu(turn, talk)


@button(_POST, checks_rights=True)
def post(turn: Turn, token: int) -> None:
    state = _state_of(turn, token)
    if state is None or state["form"]["step"] != Step.PREVIEW:
        return
    talk = _resume(turn, state)
    if not turn.group.bot_present:
        raise Refusal(f"I am no longer in {turn.group.title}. Add me back, then tap again.")
    try:
        draft = talk.form.draft(turn.now)
    except Refusal:
        _show(turn, talk)
        return
    conversations.end(turn.db, turn.player.id)
    turn.redraw(turn.headed(view.preview(talk.form, draft, turn.now)))
    submit(turn, draft)


def _state_of(turn: Turn, token: int) -> dict[str, Any] | None:
    talk = conversations.current(turn.db, turn.player.id) if turn.private else None
    if talk is None or talk.kind != _ASKING:
        turn.alert("That is finished. /ask starts a new question.", dialog=False)
    elif talk.state["token"] != token:
        turn.alert("Use the latest buttons.", dialog=False)
    else:
        return talk.state
    return None


def _resume(turn: Turn, state: dict[str, Any]) -> Dialogue:
    talk = Dialogue.model_validate(state)
    talk.form.zone_key = turn.enter(talk.form.group_id, Access.ASKER).zone_key
    return talk


def _go_on(turn: Turn, talk: Dialogue, typed: str | None = None) -> None:
    try:
        if typed is not None:
            talk.form.take(typed, turn.sent_at)
        talk.changing = False
        talk.form.go_on(turn.now)
    except Refusal as refusal:
        _show(turn, talk, refusal)
    else:
        _show(turn, talk)


def _show(turn: Turn, talk: Dialogue, fault: Refusal | None = None) -> None:
    form = talk.form
    warning = html("⚠️ {fault}", fault=fault) if fault else None
    if form.step is Step.PREVIEW:
        try:
            draft = form.draft(turn.now)
        except Refusal as passed:
            form.step, talk.changing = Step.CLOSES, True
            _show(turn, talk, passed)
        else:
            text = paragraphs(view.preview(form, draft, turn.now), warning)
            _send(turn, talk, text, [_CHANGE], [("Back", Move.BACK, "")])
        return
    back = ("Back", Move.RETURN if talk.changing else Move.BACK, "")
    ways = [back] if talk.changing or form.step is not Step.TEXT else []
    is_doubt = isinstance(fault, Doubt)
    answers = fault.readings if isinstance(fault, Doubt) else view.ANSWERS.get(form.step, [])
    ask = html("<b>{q}</b>", q=fault) if is_doubt else view.prompt(form, turn.now)
    text = paragraphs(view.so_far(form, turn.now), None if is_doubt else warning, ask)
    picks = [(label, Move.TYPE, typed) for label, typed in answers]
    _send(turn, talk, text, picks, ways, across=1 if is_doubt else 3)


def _show_menu(turn: Turn, talk: Dialogue) -> None:
    form = talk.form
    labels = view.FIELD_LABELS.items()
    picks = [(label, Move.CHANGE, step.value) for step, label in labels if form.allows(step)]
    text = paragraphs(view.so_far(form, turn.now), html("<b>Change what?</b>"))
    _send(turn, talk, text, picks, [("Back", Move.RETURN, "")], across=2)


def _send(
    turn: Turn, talk: Dialogue, text: Html, picks: list[Pick], ways: list[Pick], across: int = 3
) -> None:
    """`picks` answer the prompt, and `ways` lead away from it."""
    talk.token = turn.stamp.update_id
    talk.picks = [*picks, *ways, ("Cancel", Move.CANCEL, "")]
    buttons = [_PICK.button(pick[0], talk.token, index) for index, pick in enumerate(talk.picks)]
    rows = [*in_rows(buttons[: len(picks)], across), buttons[len(picks) :]]
    if _CHANGE in picks:
        at_once = not needs_approval(turn, talk.form.draft(turn.now, timed=False))
        rows.insert(0, [_POST.button("Post" if at_once else "Send for approval", talk.token)])
    conversations.begin(turn.db, turn.player.id, _ASKING, talk.model_dump(mode="json"))
    turn.redraw(turn.headed(text), rows)
