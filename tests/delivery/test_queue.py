"""The queue and the pacer against the stand-in's flood limits, with no network between them."""

from collections import defaultdict
from itertools import count
from random import Random

import pytest
from telegram.error import NetworkError

from bot.delivery import failures
from bot.delivery.flood_limits import Pacer
from bot.delivery.queue import MergedMessage, Queue
from bot.demo.standin.errors import FloodLimits
from bot.routing import Priority
from storage.messaging.outbox import OutboxMessage


class Post:
    """Delivers at once, and raises where Telegram would answer 429."""

    def __init__(self):
        self.pacer = Pacer(paced=True)
        self.queue = Queue(self.pacer)
        self.limits = FloodLimits()
        self.now = 1000.0
        self.ids = count(1)
        self.sent = []

    def add(self, priority, chat_id, merge=None):
        self.queue.add(
            next(self.ids),
            OutboxMessage(
                chat_id, "private" if chat_id > 0 else "group", priority, "kind", self.now, merge
            ),
            self.now,
        )

    def run(self, seconds):
        until = self.now + seconds
        while self.now < until:
            ready, wait = self.queue.take(self.now)
            for merged in ready:
                message = merged.message
                if merged.priority not in (Priority.TAP, Priority.REACTION):
                    self.limits.spend(message.chat_id, self.now)
                self.sent.append((self.now, merged))
                self.pacer.end(merged.priority, message.chat, message.merge_key, True, self.now)
                self.queue.release(merged.priority, merged.ordering_key, message.chat_id)
            if not ready:
                self.now = min(self.now + wait + 1e-6, until)

    def waits(self, priority):
        return [at - merged.args[0] for at, merged in self.sent if merged.priority is priority]


@pytest.mark.parametrize("seed", range(2))
def test_any_mix_goes_out_once_in_order_and_within_the_limits(seed):
    post, random = Post(), Random(seed)
    for _ in range(1000):
        priority, chat_id = (
            random.choice(list(Priority)),
            random.choice([-3, -2, -1, *range(1, 60)]),
        )
        post.add(
            priority,
            chat_id,
            f"card {random.randrange(4)}" if priority is Priority.REDRAW else None,
        )
        post.run(random.choice([0, 0, 0, 0.01, 0.1]))
    post.run(1000)
    assert sorted(each for _, merged in post.sent for each in merged.ids) == list(range(1, 1001))
    orders = defaultdict(list)
    for _, merged in post.sent:
        if merged.priority is not Priority.REDRAW:
            orders[merged.priority, merged.message.chat_id] += merged.ids
    assert all(ids == sorted(ids) for ids in orders.values())


def test_answers_pass_bulk_mail_which_still_goes_at_25_a_second():
    post = Post()
    for chat_id in range(1, 2001):
        post.add(Priority.BULK, chat_id)
    for second in range(85):
        post.add(Priority.REPLY, 5000 + second)
        post.run(1)
    assert max(post.waits(Priority.REPLY)) < 0.01
    assert len(post.waits(Priority.BULK)) == 2000


def test_a_flood_of_answers_starves_no_other_priority():
    post = Post()
    for chat_id in range(1, 21):
        post.add(Priority.BULK, chat_id)
        post.add(Priority.REDRAW, -chat_id, "card")
    for chat_id in range(1000, 3000):
        post.add(Priority.REPLY, chat_id)
    post.run(25)
    assert len(post.waits(Priority.REPLY)) < 2000
    assert len(post.waits(Priority.BULK)) == len(post.waits(Priority.REDRAW)) == 20


@pytest.mark.parametrize("cards", [1, 8])
def test_busy_cards_leave_room_for_a_result(cards):
    post = Post()
    for second in range(300):
        for card in range(cards):
            post.add(Priority.REDRAW, -1, f"card {card}")
        if second % 25 == 24:
            post.add(Priority.REPLY, -1)
        post.run(1)
    assert max(post.waits(Priority.REPLY)) < 2
    assert max(post.waits(Priority.REDRAW)) < (10 if cards == 1 else 70)


def test_a_chart_never_overtakes_its_result():
    post = Post()
    for chat_id in range(-100, 0):
        post.add(Priority.REPLY, chat_id)
        post.add(Priority.PICTURE, chat_id)
    post.run(20)
    last = {merged.message.chat_id: merged.priority for _, merged in post.sent}
    assert set(last.values()) == {Priority.PICTURE}


def test_an_outage_is_waited_out_but_a_message_that_alone_fails_is_given_up():
    def waits(calls_through):
        merged = MergedMessage(
            OutboxMessage(1, "private", Priority.REPLY, "kind", None),
            Priority.REPLY,
            [1],
            [None],
            0,
        )
        return [failures.retry_in(merged, NetworkError("Bad Gateway"), n) for n in calls_through]

    in_an_outage = waits([7] * 500)
    assert in_an_outage[:3] == [0.5, 1, 2] and in_an_outage[-1] == 60
    assert waits(range(20))[-1] is None
