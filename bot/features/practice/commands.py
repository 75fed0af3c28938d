"""/practice: Brown's programme of 1974, played alone in private."""

import re
from typing import Annotated, NamedTuple

from pydantic import Field

from bot.features.advice.views import browns_test
from bot.features.forecasting import focus
from bot.features.forecasting.targets.practice import QUIT, RESUME, PracticeQuestion
from bot.features.practice import play
from bot.routing import Access, Context, Router
from bot.telegram.buttons import Action, Button, Keyboard, in_rows
from bot.telegram.html import Html, html, paragraphs
from bot.text.phrases import STALE_BUTTON
from bot.text.scoring_rules import OFFERED_RULES, RULE_SUMMARIES, RULE_TITLES
from bot.text.shared_buttons import START_PRACTICE
from questions import bank
from questions.i18n import Text, _, ngettext
from questions.keywords import keyword
from questions.refusal import Refusal
from questions.scoring import DEFAULT_RULE, Rule
from storage.game import practice
from storage.scores import player_record
from storage.tables import PracticeSet

router = Router(play.router)

_AT_END = re.compile(r"\b(?:answers? |feedback )?(?:at )?(?:the )?end\b")
_FILLER = re.compile(r"\b(?:questions?|on|about|any|rule)\b|,")
_RULE = re.compile(rf"\b({'|'.join(Rule)})(?: rule)?\b")
_SIZE = re.compile(r"-?\d+")

Size = Annotated[int, Field(ge=1, le=practice.MAX_SIZE)]
Topic = Annotated[int, Field(ge=0, le=len(bank.topics()))]

# Buttons carry a rule as its index here, so the order must not change.
_RULES = tuple(dict.fromkeys([*OFFERED_RULES, *Rule]))
RulePlace = Annotated[int, Field(ge=0, lt=len(_RULES))]

# These carry a Plan.
MENU, OPTIONS, TOPICS = map(Action[int, int, bool, int], ("xm", "xo", "xt"))

# Carries a set's id.
SET_RECORD = Action[int]("xb")

_SIZES = (3, 5, 9)


class Plan(NamedTuple):
    """A set as buttons carry it. `topic` and `rule` are indexes, and topic 0 is any."""

    size: int = 5
    topic: int = 0
    answers_at_end: bool = False
    rule: int = 0

    @classmethod
    def of(cls, size: int, topic: str | None, answers_at_end: bool, rule: str) -> "Plan":
        place = bank.topics().index(topic) + 1 if topic else 0
        return cls(size, place, answers_at_end, _RULES.index(Rule(rule)))

    @property
    def topic_key(self) -> str | None:
        return bank.topics()[self.topic - 1] if self.topic else None


@router.command("practice", _("Practise on your own"), Access.ANYONE, in_groups=False)
def practise(ctx: Context, args: str) -> None:
    run = practice.running(ctx.db, ctx.player.id)
    if keyword(args) in ("quit", "stop"):
        quit_set(ctx)
    elif args:
        plan = _parse_plan(keyword(args))
        if run:
            play.end(ctx, run)
        _start(ctx, plan)
    else:
        # Numbers typed under a message about practice must not replace a forecast in a group.
        # Nor may they lock in a puzzle's, if they could be for an unfinished set.
        own = focus.current_target(ctx)
        is_own = isinstance(own, PracticeQuestion) and not (run and own.run.is_fixed)
        focus.mark_target_uncertain(ctx, own.key if own and is_own else None)
        ctx.reply(*_unfinished(ctx, run) if run else _menu(Plan()))


def _unfinished(ctx: Context, run: PracticeSet) -> tuple[Html, Keyboard]:
    done = sum(item.locked_at is not None for item in practice.items(ctx.db, run))
    text = html("<b>Practice</b>\nYou have answered {done} of {size}.", done=done, size=run.size)
    return text, [[RESUME.button(_("▶ Resume")), QUIT.button(_("End practice"))]]


def _parse_plan(args: str) -> Plan:
    rest, at_end = _AT_END.subn(" ", _RULE.sub(" ", args))
    rules = _RULE.findall(args) or [DEFAULT_RULE]
    sizes = [int(digits[:9]) for digits in _SIZE.findall(rest)] or [Plan().size]
    if len(sizes) > 1 or len(rules) > 1 or not 1 <= sizes[0] <= practice.MAX_SIZE:
        raise Refusal("Try /practice 5 space: 1 to 9 questions, and a topic if you like.")
    topic = _FILLER.sub(" ", _SIZE.sub(" ", rest)).strip()
    return Plan.of(sizes[0], bank.parse_topic(topic) if topic else None, bool(at_end), rules[0])


@router.button(MENU, in_groups=False)
def show_menu(ctx: Context, size: Size, topic: Topic, at_end: bool, rule: RulePlace = 0) -> None:
    ctx.redraw(*_menu(Plan(size, topic, at_end, rule)))


@router.button(OPTIONS, in_groups=False)
def new_menu(ctx: Context, size: Size, topic: Topic, at_end: bool, rule: RulePlace = 0) -> None:
    ctx.reply(*_menu(Plan(size, topic, at_end, rule)))


@router.button(TOPICS, in_groups=False)
def show_topics(ctx: Context, size: Size, _topic: Topic, at_end: bool, rule: RulePlace = 0) -> None:
    names = [_("Any"), *map(bank.topic_label, bank.topics())]
    buttons = (MENU.button(name, size, place, at_end, rule) for place, name in enumerate(names))
    ctx.redraw(html("<b>Practice</b>\nWhich topic?"), in_rows(buttons, 3))


@router.button(START_PRACTICE, in_groups=False)
def start_tapped(ctx: Context, size: Size, topic: Topic, at_end: bool, rule: RulePlace = 0) -> None:
    if practice.running(ctx.db, ctx.player.id):
        practise(ctx, "")
    else:
        _start(ctx, Plan(size, topic, at_end, rule))


def _start(ctx: Context, plan: Plan) -> None:
    run = practice.start(
        ctx.db, ctx.player.id, plan.size, plan.topic_key, plan.answers_at_end, _RULES[plan.rule]
    )
    if practice.current_item(ctx.db, run) is None:
        raise Refusal(_used_up(run.topic))
    play.carry_on(ctx, run)


def _running(ctx: Context) -> PracticeSet:
    run = practice.running(ctx.db, ctx.player.id) if ctx.private else None
    if run is None:
        raise Refusal("No practice set is running. /practice starts one.")
    return run


@router.button(RESUME)
def resume(ctx: Context) -> None:
    play.carry_on(ctx, _running(ctx))


@router.button(QUIT)
def quit_set(ctx: Context) -> None:
    run = _running(ctx)
    play.end(ctx, run)
    _sum_up(ctx, run, ran_out=False)


@router.event(play.Finished)
def show_result(ctx: Context, event: play.Finished) -> None:
    if not (run := event.run).is_fixed:
        _sum_up(ctx, run, ran_out=len(practice.items(ctx.db, run)) < run.size)


def _sum_up(ctx: Context, run: PracticeSet, *, ran_out: bool) -> None:
    summary = play.summary(ctx, run)
    text = paragraphs(_used_up(run.topic) if ran_out else None, summary or _("Practice ended."))
    plan = Plan.of(run.size, None if ran_out else run.topic, run.answers_at_end, run.rule)
    again = START_PRACTICE.button(_("▶ Another set"), *plan)
    test = [SET_RECORD.button(_("This set's L, M and N"), run.id)] if summary else []
    ctx.reply(text, [[again, OPTIONS.button(_("Options"), *plan)], test])


@router.button(SET_RECORD, in_groups=False)
def show_set_record(ctx: Context, set_id: int) -> None:
    record = player_record.practice_advice(ctx.db, ctx.player.id, set_id)
    if not record.answered:
        raise Refusal(STALE_BUTTON)
    ctx.reply(browns_test(record))


def _menu(plan: Plan) -> tuple[Html, Keyboard]:
    def setting(label: Text | str, other: Plan) -> Button:
        return MENU.button(_("✓ {label}", label=label) if other == plan else label, *other)

    text = html("<b>Practice</b>\nQuestions with known answers, on your own. Nothing is ranked.")
    start = ngettext("▶ Start {n} question", "▶ Start {n} questions", plan.size)
    key = plan.topic_key
    topic = _("Topic: {topic}", topic=bank.topic_name(key)) if key else _("Topic: any")
    return paragraphs(text, RULE_SUMMARIES[_RULES[plan.rule]]), [
        [START_PRACTICE.button(start, *plan)],
        [setting(str(size), plan._replace(size=size)) for size in _SIZES],
        [
            setting(_("Answers as I go"), plan._replace(answers_at_end=False)),
            setting(_("At the end"), plan._replace(answers_at_end=True)),
        ],
        [
            setting(RULE_TITLES[rule], plan._replace(rule=_RULES.index(rule)))
            for rule in OFFERED_RULES
        ],
        [TOPICS.button(topic, *plan)],
    ]


def _used_up(topic: str | None) -> Text:
    if topic:
        name = bank.topic_name(topic)
        return _("You have met every question on {topic}. Try another topic.", topic=name)
    return _("You have met every practice question that I have.")
