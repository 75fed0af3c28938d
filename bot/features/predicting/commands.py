"""/predict, and asking for what its line left out."""

import re
from dataclasses import dataclass, replace
from datetime import date

from bot.features.forecasting import focus
from bot.features.forecasting.targets import GroupQuestion
from bot.features.forecasting.wizard_views import reading_label
from bot.features.predicting import views
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.arguments import reads
from bot.routing.commands import run_command
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram.events import Invocation, MessageReceived
from bot.telegram.html import lines
from questions import prediction as parser
from questions.formatting import format_date, format_time
from questions.i18n import Text, _
from questions.keywords import verb_and_rest
from questions.parsing.numbers.forecast import AmongWords
from questions.parsing.numbers.forecast_reason import before_because
from questions.parsing.times.moments import readings_of, written_exactly
from questions.parsing.times.zones import parse_zone
from questions.prediction import Typed
from questions.question import MAX_REASON, Breaks
from questions.refusal import Ambiguous, Refusal
from storage import lifecycle
from storage.game import question_clock

router = Router()

_BEFORE_A_DAY = re.compile(r"(?is)^.*\b(?:by|on|before|in|until) ")


@dataclass
class Predicting:
    """A prediction that is not saved yet."""

    typed: Typed
    # The reading that was picked, of a forecast that had several.
    chosen: Breaks | None = None
    # The words that stood beside it, which are then its reason.
    words: str = ""
    # Whether it waits for its day, and not for its forecast.
    wants_day: bool = False


@router.command("predict", _("A prediction of my own"), Access.ANYONE, in_groups=False)
def predict(ctx: Context, args: str) -> None:
    if not args:
        ctx.reply(views.USAGE)
        return
    game = ctx.cache.get_or_create_solo_game(ctx.player)
    verb, place = verb_and_rest(args)
    if verb == "zone" and reads(lambda: parse_zone(place)):
        run_command(ctx, Invocation("settings", args), game.id)
    else:
        _advance(ctx, Predicting(parser.split_prediction(args)))


@router.conversation(Predicting)
def _part_sent(ctx: Context, received: MessageReceived, state: Predicting) -> None:
    typed = state.typed
    if state.wants_day:
        typed.fields["resolves"] = received.text
        _advance(ctx, state)
    else:
        more = parser.split_prediction(f"{typed.question} | {received.text}")
        _advance(ctx, Predicting(Typed(typed.question, more.forecast, typed.fields | more.fields)))


@router.choice(Predicting)
@router.prompt(Predicting)
def _advance(ctx: Context, state: Predicting) -> None:
    """Save the prediction, or ask for the first thing that it lacks."""
    game, typed = ctx.authorise(ctx.cache.get_or_create_solo_game(ctx.player).id), state.typed
    today = ctx.now.astimezone(game.zone).date()
    spec = parser.draft_of(typed, today).spec
    ctx.end_conversation()
    if not typed.forecast and (meant := parser.with_closing_chance(typed)):
        chance = before_because(meant.forecast).strip()
        ask = lines(meant.question, _("Is your chance of yes {chance}?", chance=chance))
        ctx.start_conversation(state)
        ctx.offer(lines(ask, views.TAP_OR_RETYPE), [Option(chance, Predicting(meant)), CANCEL])
        return
    if not typed.forecast:
        _ask(ctx, replace(state, wants_day=False), views.ask_forecast(typed.question, spec))
        return
    try:
        prediction = parser.read_prediction(typed, today, state.chosen)
    except Refusal as refusal:
        _ask_forecast_again(ctx, typed, today, refusal)
        return
    day = parser.day_named(typed, prediction, today)
    if day and asks_for_zone(ctx, "predict", str(typed), times=day):
        return
    try:
        due, fault = parser.due_time(typed, prediction, ctx.now, game.zone), None
    except Refusal as refusal:
        due, fault = None, refusal.reason
    if due is None:
        _ask_day(ctx, replace(state, wants_day=True), fault)
        return
    draft = replace(prediction.draft, closes=due, resolves=due)
    question = lifecycle.ask(ctx.db, game, draft, ctx.now, ctx.player.id)
    question_clock.start_without_card(ctx.db, question)
    ctx.outcome.question_id = question.id
    target = GroupQuestion(ctx, question.id)
    target.reason = prediction.reason or state.words
    target.submit(prediction.given)
    focus.set_target(target)


def _ask(ctx: Context, state: Predicting, text: Text) -> None:
    ctx.start_conversation(state)
    ctx.reply(text)


def _ask_day(ctx: Context, state: Predicting, fault: Text | None) -> None:
    """With a button for each day that its words may name, as in "Done by Friday?"."""
    typed, zone, options = state.typed, ctx.group.zone, []
    named = typed.fields.get("resolves") or _BEFORE_A_DAY.sub("", f"{typed.question} {state.words}")
    for at in readings_of(named, ctx.now, zone):
        local = at.astimezone(zone)
        label, words = format_time(at, zone), written_exactly(at)
        if f"{local:%H:%M}" == "23:59":
            label, words = format_date(local, "EEE d MMM y"), local.date().isoformat()
        dated = replace(typed, fields=typed.fields | {"resolves": words})
        options.append(Option(label, replace(state, typed=dated)))
    if options:
        ctx.start_conversation(state)
        ctx.offer(views.ASK_DAY, [*options, CANCEL])
    else:
        _ask(ctx, state, lines(fault, views.ASK_DAY))


def _ask_forecast_again(ctx: Context, typed: Typed, today: date, refusal: Refusal) -> None:
    draft, waiting = parser.draft_of(typed, today), Predicting(replace(typed, forecast=""))
    if not isinstance(refusal, Ambiguous):
        again = views.ask_forecast(typed.question, draft.spec)
        _ask(ctx, waiting, lines(views.not_saved(refusal), again))
        return
    notation = ctx.group.notation(draft, ctx.now)
    words = refusal.words[:MAX_REASON] if isinstance(refusal, AmongWords) else ""
    options = [
        Option(reading_label(each, notation), Predicting(typed, each, words))
        for each in refusal.readings
    ]
    ctx.start_conversation(waiting)
    ctx.offer(lines(views.not_saved(refusal), views.TAP_OR_RETYPE), [*options, CANCEL])
