"""When a closed question's answer is due, and asking someone for it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from bot.features.cards import views as cards_views
from bot.features.lifecycle import views
from bot.features.lifecycle.batches import by_post, group_of
from bot.routing import Access, UnitOfWork
from bot.telegram.html import lines
from bot.text.phrases import in_group
from questions.i18n import _
from questions.kinds import kind_of
from storage import lifecycle
from storage.groups import members
from storage.messaging import deadlines
from storage.tables import Group, Question

_GRACE = timedelta(minutes=10)
_UNRANKED = _(
    "If you give the answer, you are unranked on it unless you lost points. "
    "An organiser can give it instead."
)


class PredictionsDue(NamedTuple):
    """Questions in a solo game whose answers should be known by now."""

    game: Group
    questions: list[Question]


def answer_due_at(work: UnitOfWork, question: Question) -> datetime | None:
    """None means at the close. A date question's answer is due when its range ends."""
    if question.resolves_at or question.stored_answer is not None:
        return question.resolves_at
    zone = group_of(work, question).zone
    expected = kind_of(question.spec).expected_by(question.spec, zone)
    return expected if expected and expected > work.processed_at else None


def await_answer(work: UnitOfWork, question: Question) -> None:
    """Have a closed question's answer revealed, or asked for, when it is due."""
    due = answer_due_at(work, question) or work.processed_at + _GRACE
    deadlines.schedule(work.db, deadlines.REVEAL, question.id, question.group_id, due)


def nudge(
    work: UnitOfWork, group: Group, questions: Sequence[Question], *, in_private_only: bool = False
) -> None:
    """Ask for answers that no feed will bring: of whoever asked, or failing that of the group.

    In a channel, its other organisers stand in for the group.
    """
    needed = [q for q in questions if not _awaits_feed(work, q)]
    if not needed:
        return
    if group.is_solo:
        work.handle(PredictionsDue(group, needed))
        return
    others = members.listening_organisers(work.db, group) if group.chat.is_channel else []
    for asker, asked in groupby(
        needed, key=lambda question: _reachable_asker(work, group, question)
    ):
        readers = [asker] if asker else [each.id for each in others]
        is_member = asker and not work.cache.memberships(asker)[group.id].organises
        warning = _UNRANKED if is_member else None
        for batch in by_post(list(asked)):
            text = cards_views.nudge(batch, work.me, private=bool(readers))
            buttons = views.yes_or_no(batch, work.processed_at)
            for reader in readers:
                work.send_dm(reader, lines(in_group(group), text, warning), buttons, about=batch)
            if readers:
                for question in batch:
                    question.answer_asked_at = work.now if question.repeats else None
            elif not (in_private_only or group.chat.is_channel):
                work.announce(group, text, buttons, about=batch[0])


def _awaits_feed(work: UnitOfWork, question: Question) -> bool:
    return bool(question.feed_plan) and deadlines.is_set(work.db, deadlines.READ_FEED, question.id)


def _reachable_asker(work: UnitOfWork, group: Group, question: Question) -> int | None:
    """Whoever asked it, if they may resolve it and can be told so in private."""
    asker = work.cache.player(question.asked_by) if question.asked_by else None
    member = work.cache.memberships(asker.id).get(group.id) if asker and asker.listens else None
    if member is None or not Access.ASKER.admits(group, member):
        return None
    return None if lifecycle.why_not_resolve(work.db, question, member) else member.player_id
