"""The moves of the game with all that they announce, whether a person or a deadline makes them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from bot.features.cards.posts import post_card, redraw_card
from bot.features.contests.finals import conclude, redraw_finals
from bot.features.lifecycle import close_post, views
from bot.features.lifecycle.batches import by_group, by_post, by_public_post, group_of
from bot.features.lifecycle.due_answers import answer_due_at, await_answer, nudge
from bot.features.notices.posts import notify
from bot.features.results import group_post, private_post
from bot.features.results.mend_notice import announcing
from bot.routing import Priority, UnitOfWork, reply_keyboards
from bot.telegram.html import lines
from bot.text.phrases import in_group
from questions.formatting import format_time
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.question import Draft
from questions.reasons import CodedRefusal, Why
from questions.refusal import Refusal
from questions.scoring import Rule
from storage import lifecycle, rounds
from storage.drops import feed_readings
from storage.game import forecasts, seasons
from storage.groups import members
from storage.scores import rescore
from storage.tables import EventOrder, Group, Member, Question, Season, State, TargetKey


class Settled(NamedTuple):
    """The event of a question's being resolved or voided."""

    group: Group
    question: Question
    # Its card was never delivered.
    withdrawn: bool = False


def allows_trivia(work: UnitOfWork, group: Group) -> bool:
    """Bank questions can be looked up, so a contest takes them only if its organisers say so."""
    return group.trivia_in_contests or not seasons.running_contest(work.db, group, work.now)


def check_trivia(work: UnitOfWork, group: Group, bank_id: str | None) -> None:
    if bank_id and not allows_trivia(work, group):
        raise CodedRefusal(Why.NO_TRIVIA)


def ask(
    work: UnitOfWork,
    group: Group,
    draft: Draft,
    asked_by: int | None,
    *,
    bank_id: str | None = None,
    member_id: int | None = None,
    season: Season | None = None,
) -> Question:
    """Post a question. `asked_by` is unranked on it if they supplied its answer.

    `member_id` names the author of a queued question, who may have deleted themselves since.
    `season` is a quiz's, which a running contest has no say in.
    """
    if season is None:
        check_trivia(work, group, bank_id)
    question = lifecycle.ask(work.db, group, draft, work.processed_at, asked_by, work.now, season)
    question.bank_id, work.outcome.question_id = bank_id, question.id
    if draft.answer is not None and not bank_id:
        question.stored_by = member_id or members.id_of(work.db, group.id, asked_by)
    post_card(work, group, question)
    return question


def check_closable(group: Group, question: Question, as_of: datetime | None) -> None:
    """Only an open question can be closed now, but any close can be moved earlier."""
    facts = {"n": question.number, "time": as_of and format_time(as_of, group.zone)}
    if as_of is None:
        if question.state == State.CLOSED:
            raise Refusal("#{n} is already closed.", **facts)
        if question.state == State.RESOLVED:
            raise Refusal("#{n} is already resolved.", **facts)
        if question.state == State.VOIDED:
            raise Refusal("#{n} is already voided.", **facts)
    elif question.state == State.VOIDED:
        raise Refusal("#{n} is void.", **facts)
    elif as_of >= question.closes_at:
        raise Refusal("#{n} had closed by {time}, and a closed question never reopens.", **facts)
    elif as_of <= question.asked_at:
        raise Refusal("#{n} had not been asked by {time}. To cancel it, /void {n}.", **facts)


def backdate(work: UnitOfWork, group: Group, question: Question, at: datetime) -> None:
    note = views.backdated(question, group, at)
    if question.state == State.OPEN:
        close(work, [question], EventOrder(at), note)
        return
    with announcing(work, group, question, note), correcting(work, group, question):
        lifecycle.close(work.db, question, EventOrder(at))


def close(
    work: UnitOfWork,
    questions: Sequence[Question],
    order: EventOrder | None = None,
    note: Text | None = None,
) -> None:
    """Close open questions, early if given an order, and reveal the stored answers that are due.

    Here and in `resolve`, the questions may be of many groups.
    """
    revealed, waiting, overdue = [], [], []
    with rescore.together(work.db):
        for question in questions:
            is_due = (answer_due_at(work, question) or work.processed_at) <= work.processed_at
            if is_due and question.stored_answer is not None:
                revealed.append((question, question.stored_answer))
                continue
            _close_quietly(work, group_of(work, question), question, order or question.cutoff)
            waiting.append(question)
            if question.first_round_id:
                continue
            if is_due:
                overdue.append(question)
            else:
                await_answer(work, question)
    for group, its in by_group(work, waiting):
        for batch in by_public_post(group, its):
            close_post.post(work, group, batch, note)
    for group, its in by_group(work, overdue):
        nudge(work, group, its, in_private_only=True)
    resolve(work, revealed, order, note)


def _close_quietly(work: UnitOfWork, group: Group, question: Question, order: EventOrder) -> None:
    with _moving_cutoff(work, group, question):
        lifecycle.close(work.db, question, order)
    redraw_card(work, group, question)
    reply_keyboards.remove(work, TargetKey(question.id))


def close_to_check(
    work: UnitOfWork, group: Group, question: Question, by: Member, order: EventOrder
) -> None:
    """Close an open question with no post, while the answer that `by` gave is confirmed."""
    if not by.organises:
        forecasts.unrank(work.db, question, by, order)
    _close_quietly(work, group, question, order)
    if not question.first_round_id:
        await_answer(work, question)


def unrank_resolver(
    work: UnitOfWork, group: Group, question: Question, by: Member, answer: float, order: EventOrder
) -> None:
    """A member gains nothing by answering their own question, and sheds no loss after its close.

    While it is open they are unranked for good, as anyone can be by saying that they know it.
    """
    if by.organises or by.player_id is None:
        return
    if question.state == State.OPEN:
        forecasts.unrank(work.db, question, by, order)
    elif forecast := forecasts.current_forecast(work.db, question, by.player_id):
        spec, rule = question.spec, Rule(seasons.of(work.db, question).rule)
        if kind_of(spec).points(rule, [forecast.breaks], answer, spec)[0] > 0:
            with correcting(work, group, question):
                _set_supplier(work, question, by.id)


def _set_supplier(work: UnitOfWork, question: Question, member_id: int | None) -> None:
    with rescore.rescoring(work.db, question, recount=True):
        question.stored_by = member_id


def correct(
    work: UnitOfWork,
    group: Group,
    question: Question,
    answer: float,
    order: EventOrder,
    *,
    drop_step: bool,
) -> None:
    """Replace an answer. A member who was unranked for giving the old one is ranked again."""
    with correcting(work, group, question, everyone=True):
        if drop_step:
            lifecycle.drop_step(work.db, question)
        if question.stored_by and question.stored_answer is None and answer != question.answer:
            _set_supplier(work, question, None)
        lifecycle.resolve(work.db, question, answer, order, work.now)


def resolve(
    work: UnitOfWork,
    answers: Sequence[tuple[Question, float]],
    order: EventOrder | None = None,
    note: Text | None = None,
) -> None:
    """Give unresolved questions their answers, and post each group's results together."""
    with rescore.together(work.db):
        for question, answer in answers:
            with _moving_cutoff(work, group_of(work, question), question):
                # With no order, the question keeps its close, and an open second round closes now.
                cutoff = order or max(question.cutoff, EventOrder(work.processed_at))
                lifecycle.resolve(work.db, question, answer, cutoff, work.processed_at)
    questions = [question for question, _answer in answers]
    private_post.send_to_all(work, questions)
    season_of = seasons.of_each(work.db, questions)
    for group, its in by_group(work, questions):
        for question in its:
            for each in rounds.both(work.db, question):
                redraw_card(work, group, each)
                reply_keyboards.remove(work, TargetKey(each.id))
        for batch in by_public_post(group, its):
            group_post.post_results(work, group, batch, note)
        for question in its:
            work.handle(Settled(group, question))
        for question in {question.season_id: question for question in its}.values():
            season = season_of[question.id]
            if season.quiz_rounds and season.finished_at:
                # A quiz does not wait for a restored round, as a contest does.
                redraw_finals(work, group, season)
            conclude(work, group, season)


def void(
    work: UnitOfWork, group: Group, question: Question, order: EventOrder, reason: Text | str
) -> None:
    effect = _("Voided: it counts for nothing.")
    if question.state == State.RESOLVED:
        effect = _("Voided: its scores are taken back.")
    with announcing(work, group, question, lines(effect, reason)):
        was_open = question.state == State.OPEN
        lifecycle.void(work.db, question, order)
        _redraw(work, group, question, close_posts=not was_open)
    for each in rounds.from_here(work.db, question):
        reply_keyboards.remove(work, TargetKey(each.id))
    work.handle(Settled(group, question))
    conclude(work, group, seasons.of(work.db, question))


def withdraw(work: UnitOfWork, group: Group, questions: Sequence[Question]) -> None:
    """Void questions whose cards were not delivered in time. A muted group is told later."""
    for question in questions:
        lifecycle.void(work.db, question, EventOrder(work.now))
        redraw_card(work, group, question)
        work.handle(Settled(group, question, withdrawn=True))
        conclude(work, group, seasons.of(work.db, question))
    listening = [each.id for each in members.listening_organisers(work.db, group)]
    for batch in by_post(questions):
        if not group.chat.is_channel:
            work.announce(group, views.withdrawn(batch), about=batch[0])
        for organiser in listening:
            work.send_dm(organiser, lines(in_group(group), views.withdrawn(batch)))


def restore(work: UnitOfWork, group: Group, question: Question) -> None:
    note = _("#{number} is restored, closed, to await its answer.", number=question.number)
    if question.resolved_at:
        note = _("#{number} is restored, with its scores.", number=question.number)
    with announcing(work, group, question, note), correcting(work, group, question, everyone=True):
        lifecycle.restore(work.db, question)
    if question.state == State.CLOSED and not question.first_round_id:
        feed_readings.resume(work.db, question, work.now)
        await_answer(work, question)


@contextmanager
def correcting(
    work: UnitOfWork, group: Group, question: Question, *, everyone: bool = False
) -> Iterator[None]:
    """Change a closed question in this block; its posts are redrawn, and those affected told."""
    answer = question.answer
    with private_post.telling_affected(work, question, everyone=everyone):
        with _moving_cutoff(work, group, question):
            yield
        _redraw(work, group, question, close_posts=question.answer == answer)


def _redraw(work: UnitOfWork, group: Group, question: Question, *, close_posts: bool) -> None:
    for each in rounds.both(work.db, question):
        redraw_card(work, group, each)
        if close_posts:
            close_post.redraw(work, group, each)
    if question.resolved_at:
        group_post.redraw_result(work, group, rounds.first(work.db, question))
    redraw_finals(work, group, seasons.of(work.db, question))


@contextmanager
def _moving_cutoff(work: UnitOfWork, group: Group, question: Question) -> Iterator[None]:
    """Whoever was told "saved" is told again if an earlier cut-off now rules that out."""
    before = [(each, each.cutoff, each.state) for each in rounds.from_here(work.db, question)]
    yield
    for each, cutoff, state in before:
        if each.cutoff != cutoff:
            _tell_ruled_out(work, group, each)
            if state != State.OPEN:
                close_post.redraw(work, group, each)


def _tell_ruled_out(work: UnitOfWork, group: Group, question: Question) -> None:
    for player in forecasts.players_past_cutoff(work.db, question):
        if player.reachable:
            earlier = forecasts.current_forecast(work.db, question, player.id)
            text = views.ruled_out(question, group, earlier)
            work.send_dm(player.id, text, priority=Priority.BULK, about=[question])
        elif question.closing_update_id:
            # A command overtook their forecast. A backdated close has its own notice.
            n = question.number
            note = _("#{n} closed just before your last forecast, which does not count.", n=n)
            notify(work, group, question.topic_id, player.id, note)
