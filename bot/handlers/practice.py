"""/practice: Brown's programme of 1974, played alone in private."""

import re

from bot import calls
from bot.handlers import focus, steps
from bot.handlers.subjects import PracticeQuestion, practice_question
from bot.html import html
from bot.letters import finished
from bot.routes import button, command
from bot.turn import Access, Turn
from bot.views import practice as view
from bot.views.guidance import STALE_BUTTON
from bot.views.practice import Plan
from questions import bank
from questions.refusal import Refusal
from storage import conversations, history, practice, worksheets
from storage.tables.practice import PracticeSet

_AT_END = re.compile(r"\b(?:answers? |feedback )?(?:at )?(?:the )?end\b")
_FILLER = re.compile(r"\b(?:questions?|on|about|any)\b|,")
_SIZE = re.compile(r"-?\d+")


@command("practice", "Practise on your own", Access.ANYONE, in_groups=False)
def practise(turn: Turn, args: str) -> None:
    run = practice.running(turn.db, turn.player.id)
    if args.lower() in ("quit", "stop"):
        quit_set(turn)
    elif args:
        plan = _read_plan(args.lower())
        if run:
            _finish(turn, run, quietly=True)
        _start(turn, plan)
    elif run:
        _leave_group_question(turn)
        done = sum(item.locked_at is not None for item in practice.items(turn.db, run))
        turn.reply(*view.unfinished(run, done))
    else:
        _leave_group_question(turn)
        turn.reply(*view.menu(Plan()))


def _leave_group_question(turn: Turn) -> None:
    """Numbers typed under a message about practice must not replace a forecast in a group."""
    own = focus.in_hand(turn)
    focus.mark_unclear(turn, own.key if isinstance(own, PracticeQuestion) else None)


def _read_plan(args: str) -> Plan:
    rest, at_end = _AT_END.subn(" ", args)
    sizes = [int(digits[:9]) for digits in _SIZE.findall(rest)] or [Plan().size]
    if len(sizes) > 1 or not 1 <= sizes[0] <= practice.MAX_SIZE:
        raise Refusal(view.USAGE)
    topic = _FILLER.sub(" ", _SIZE.sub(" ", rest)).strip()
    return Plan.of(sizes[0], bank.read_topic(topic) if topic else None, bool(at_end))


def _tapped_plan(turn: Turn, size: int, topic: int, at_end: int) -> Plan:
    if not (turn.private and 1 <= size <= practice.MAX_SIZE and 0 <= topic <= len(bank.topics())):
        raise Refusal(STALE_BUTTON)
    return Plan(size, topic, bool(at_end))


@button(view.MENU)
def show_menu(turn: Turn, size: int, topic: int, at_end: int) -> None:
    turn.redraw(*view.menu(_tapped_plan(turn, size, topic, at_end)))


@button(view.OPTIONS)
def new_menu(turn: Turn, size: int, topic: int, at_end: int) -> None:
    turn.reply(*view.menu(_tapped_plan(turn, size, topic, at_end)))


@button(view.TOPICS)
def show_topics(turn: Turn, size: int, topic: int, at_end: int) -> None:
    turn.redraw(*view.topics(_tapped_plan(turn, size, topic, at_end)))


@button(view.START)
def start_tapped(turn: Turn, size: int, topic: int, at_end: int) -> None:
    plan = _tapped_plan(turn, size, topic, at_end)
    if practice.running(turn.db, turn.player.id):
        practise(turn, "")
    else:
        _start(turn, plan)


def _start(turn: Turn, plan: Plan) -> None:
    topic = plan.topic_name
    run = practice.start(turn.db, turn.player.id, plan.size, topic, bool(plan.answers_at_end))
    if practice.current_item(turn.db, run) is None:
        raise Refusal(view.used_up(topic))
    _carry_on(turn, run)


def _running(turn: Turn) -> PracticeSet:
    run = practice.running(turn.db, turn.player.id) if turn.private else None
    if run is None:
        raise Refusal(view.NO_SET)
    return run


@button(view.RESUME)
def resume(turn: Turn) -> None:
    _carry_on(turn, _running(turn))


@button(view.QUIT)
def quit_set(turn: Turn) -> None:
    _finish(turn, _running(turn))


@button(view.LOCK)
def lock_in(turn: Turn, item_id: int, revision: int) -> None:
    subject = practice_question(turn, item_id)
    item, reason = subject.item, subject.barred()
    if reason == view.IN_PLAY:
        turn.reply(html("{reason}", reason=reason))
        resume(turn)
    elif reason or item.breaks is None or revision != item.revision:
        raise Refusal(reason or view.REVISED)
    else:
        run = _running(turn)
        practice.lock(run, item, turn.now)
        worksheets.discard(turn.db, turn.player.id, subject.key)
        turn.send(finished(turn.chat_id, calls.remove_buttons(turn.act.message.message_id)))
        if item.revealed:
            turn.reply(view.answer(item))
        _carry_on(turn, run)


def _carry_on(turn: Turn, run: PracticeSet) -> None:
    if item := practice.current_item(turn.db, run):
        steps.begin(PracticeQuestion(turn, item, run.size))
    else:
        _finish(turn, run, ran_out=len(practice.items(turn.db, run)) < run.size)


def _finish(turn: Turn, run: PracticeSet, *, ran_out: bool = False, quietly: bool = False) -> None:
    """Ended `quietly`, a set still gives the answers that it owes."""
    db, player_id = turn.db, turn.player.id
    locked = practice.finish(db, run)
    if isinstance(focus.in_hand(turn), PracticeQuestion):
        conversations.end(db, player_id)
    focus.mark_unclear(turn)
    if locked and run.answers_at_end:
        turn.reply(view.answers(locked))
    if not quietly:
        turn.reply(*view.summing_up(run, history.practice_advice(db, player_id, run.id), ran_out))
