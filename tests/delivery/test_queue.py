"""The queue and the pacer against the stand-in's flood limits, with no network between them."""

from collections import defaultdict, deque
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
    """Delivers after its latency, and raises where Telegram would answer 429."""

    def __init__(self, latency=0.0):
        self.latency = latency
        self.in_flight = deque()
        self.on_delivery = lambda merged: None
        self.pacer = Pacer(paced=True)
        self.queue = Queue(self.pacer)
        self.limits = FloodLimits()
        self.now = 1000.0
        self.ids = count(1)
        self.sent = []

    def add(self, priority, chat_id, merge=None, *, kind="kind", about=None, flow=None):
        row_id, chat_kind = next(self.ids), "private" if chat_id > 0 else "group"
        args = {"at": self.now, "params": {"message_id": about or row_id}}
        message = OutboxMessage(chat_id, chat_kind, priority, kind, args, merge, flow)
        self.queue.add(row_id, message, self.now)

    def run(self, seconds):
        until = self.now + seconds
        while self.now < until:
            ready, wait = self.queue.take(self.now)
            for merged in ready:
                message = merged.message
                if merged.priority not in (Priority.TAP, Priority.REACTION):
                    self.limits.spend(message.chat_id, self.now)
                self.sent.append((self.now, merged))
                self.in_flight.append((self.now + self.latency, merged))
            while self.in_flight and self.in_flight[0][0] <= self.now:
                _, merged = self.in_flight.popleft()
                message, wait = merged.message, 0
                self.on_delivery(merged)
                self.pacer.note_round_trip(self.latency)
                self.pacer.end(merged.priority, message.chat, message.merge_key, True, self.now)
                self.queue.release(merged.priority, merged.ordering_key, message.chat_id)
            ends = self.in_flight[0][0] if self.in_flight else until
            self.now = min(self.now + wait + 1e-6, ends, until)

    def waits(self, wanted):
        """Of the messages of a priority, or of a kind."""
        sent = [
            (at, each) for at, each in self.sent if wanted in (each.priority, each.message.kind)
        ]
        return [at - merged.args[0]["at"] for at, merged in sent]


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
            orders[merged.message.priority, merged.message.chat_id] += merged.ids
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


@pytest.mark.parametrize("thinking", [1, 20])
def test_a_crowd_is_served_at_800_a_minute_and_starves_nobody(thinking):
    post, typing = Post(latency=0.05), deque()

    def read(merged):
        if merged.message.kind == "prompt":
            typing.append((post.now + thinking, merged.message.chat_id))

    post.on_delivery = read
    for tenth in range(3000):
        for newcomer in range(5 * (tenth < 600)):
            post.add(Priority.WELCOME, 1 + 5 * tenth + newcomer, "question 1", kind="prompt")
        while typing and typing[0][0] <= post.now:
            post.add(Priority.REPLY, typing.popleft()[1], kind="receipt")
            post.add(Priority.REDRAW, -1, "card")
        if tenth % 50 == 49:
            post.add(Priority.REPLY, -tenth, kind="card")
            post.add(Priority.PICTURE, -tenth)
            post.add(Priority.WELCOME, 10_000 + tenth, "question 2", kind="elsewhere")
        post.run(0.1)
    receipts = [at - 1000 for at, merged in post.sent if merged.message.kind == "receipt"]
    assert len(receipts) == 3000 and receipts[-1] < thinking + 60 * 3000 / 850
    assert max(post.waits("receipt") + post.waits("card") + post.waits("elsewhere")) < 3
    assert max(post.waits(Priority.REDRAW) + post.waits(Priority.PICTURE)) < 10


def test_a_small_groups_results_pass_a_large_ones_and_a_post_passes_receipts():
    post = Post()
    for chat_id in range(1, 1001):
        post.add(Priority.BULK, chat_id, "group 1")
        post.add(Priority.REPLY, 2000 + chat_id)
    post.add(Priority.BULK, 5000, "group 2", kind="small")
    post.add(Priority.REPLY, -1, kind="post")
    post.run(3)
    assert post.waits("small") and post.waits("post")


def test_a_newcomer_who_writes_again_is_answered_at_once_and_in_order():
    post = Post()
    for chat_id in range(1, 1001):
        post.add(Priority.WELCOME, chat_id, "question", kind="prompt")
    post.add(Priority.REPLY, 1000, kind="answer")
    post.run(2)
    kinds = [each.message.kind for _, each in post.sent if each.message.chat_id == 1000]
    assert kinds == ["prompt", "answer"]


def test_a_drops_cards_arrive_together():
    post = Post(latency=0.05)
    for chat_id in [*range(-300, 0)] * 3:
        post.add(Priority.REPLY, chat_id)
    post.run(40)
    times = defaultdict(list)
    for at, merged in post.sent:
        times[merged.message.chat_id].append(at)
    assert len(times) == 300 and max(last - first for first, _, last in times.values()) < 3


def test_reactions_go_side_by_side_unless_to_one_message():
    post = Post(latency=0.2)
    for _ in range(2):
        post.add(Priority.REACTION, -1, kind="same", about=9999)
    for _ in range(300):
        post.add(Priority.REACTION, -1)
    post.run(13)
    first, second = post.waits("same")
    assert len(post.sent) == 302 and second - first >= 0.2


def test_a_chart_goes_while_its_group_has_room():
    post = Post()
    for _ in range(18):
        post.add(Priority.REPLY, -1)
        post.run(2)
    post.add(Priority.PICTURE, -1)
    post.run(1)
    assert post.waits(Priority.PICTURE) == [0]


def test_private_results_do_not_make_answers_wait_out_the_second():
    post = Post(latency=0.005)
    for chat_id in range(1, 501):
        post.add(Priority.BULK, chat_id)
    for chat_id in range(1001, 1151):
        post.run(1 / 15)
        post.add(Priority.REPLY, chat_id)
    post.run(1)
    assert max(post.waits(Priority.REPLY)) < 0.2
    assert len(post.waits(Priority.BULK)) > 100


def test_files_are_made_one_at_a_time_and_in_turns_while_charts_go_on():
    post = Post(latency=12)
    for chat_id in (1, 2, 3):
        post.add(Priority.FILE, chat_id, "large season")
    post.run(1)
    post.add(Priority.FILE, 4, "small season")
    post.add(Priority.PICTURE, 5)
    post.run(40)
    assert post.waits(Priority.PICTURE) == [0]
    assert [merged.message.chat_id for _, merged in post.sent] == [1, 5, 2, 4, 3]


@pytest.mark.parametrize("priority", [Priority.REPLY, Priority.PICTURE])
def test_an_answer_passes_a_crowds_answers_of_the_same_kind(priority):
    post = Post()
    for chat_id in range(1, 101):
        post.add(priority, chat_id, flow="/me 1")
    post.add(priority, 500, flow="/me 2")
    post.run(1)
    assert [merged.message.chat_id for _, merged in post.sent[:3]] == [1, 500, 2]
