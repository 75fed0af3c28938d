"""Questions split up by group, and into those that share one post."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from bot.routing import UnitOfWork
from storage.tables import Group, Question

_PER_POST = 10
_GROUP_ID = attrgetter("group_id")


def by_public_post(group: Group, questions: Sequence[Question]) -> Iterable[list[Question]]:
    """The questions of each public post. A solo game has no public."""
    return () if group.is_solo else by_post(questions)


def group_of(work: UnitOfWork, question: Question) -> Group:
    return work.db.get_one(Group, question.group_id)


def by_group(
    work: UnitOfWork, questions: Sequence[Question]
) -> Iterator[tuple[Group, list[Question]]]:
    for _id, together in groupby(sorted(questions, key=_GROUP_ID), key=_GROUP_ID):
        its = list(together)
        yield group_of(work, its[0]), its


def by_post(questions: Sequence[Question]) -> Iterator[list[Question]]:
    """Neighbours in one topic share a post. A quiz's round has a post of its own."""
    for _key, together in groupby(questions, key=lambda q: (q.topic_id, q.quiz_round)):
        batch = list(together)
        for start in range(0, len(batch), _PER_POST):
            yield batch[start : start + _PER_POST]
