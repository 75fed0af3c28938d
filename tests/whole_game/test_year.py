"""A year of drops in four zones, with random restarts and outages.

What should happen is worked out here from the calendar alone, without the bot's schedule code.
"""

import random
import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest

from tests.support.scheduling import asked, queues, results, until

START, END = datetime(2027, 1, 4, 12, tzinfo=UTC), datetime(2028, 1, 4, tzinfo=UTC)
DAY = timedelta(days=1)


class Plan(NamedTuple):
    zone: str
    weekday: int
    hour: int
    minute: int
    count: int
    hours_open: int
    source: str


# The first three fall in an hour that their zone's clocks skip or repeat.
PLANS = [
    Plan("Europe/Berlin", 6, 2, 30, 2, 8, "the bank"),
    Plan("Australia/Lord_Howe", 6, 2, 15, 1, 200, "the queue"),
    Plan("America/Santiago", 5, 23, 30, 1, 48, "the bank"),
    Plan("Pacific/Honolulu", 0, 20, 0, 1, 24, "weather Berlin"),
]


def scheduled(plan):
    days = (date(2027, 1, 3) + timedelta(days=n) for n in range(370))
    moments = (
        datetime(d.year, d.month, d.day, plan.hour, plan.minute, tzinfo=ZoneInfo(plan.zone))
        for d in days
        if d.weekday() == plan.weekday
    )
    return [at.astimezone(UTC) for at in moments if START < at <= END]


# Drops on the nights of a clock change are kept clear of outages, so that they are put to the test.
ODD_HOURS = [
    at
    for plan in PLANS
    for at in scheduled(plan)
    if len({(at + n * DAY).astimezone(ZoneInfo(plan.zone)).utcoffset() for n in (-1, 1)}) > 1
]


def random_outages(rng):
    """Each starts near some drop, and lasts from no time at all to over two weeks."""
    outages, free_from = [], START
    for near in sorted(rng.sample([at for plan in PLANS for at in scheduled(plan)], 36)):
        down = near + timedelta(minutes=rng.choice([-187, -7, 7, 187]))
        up = down + timedelta(hours=rng.choice([0, 0, 1, 1, 5, 5, 9, 9, 30, 110, 400]))
        if free_from < down and up < END and not any(down < at < up for at in ODD_HOURS):
            outages.append((down, up))
            free_from = up
    return outages


def expected(plan, outages):
    """When each question should be posted and close, by the outage rule."""
    due, open_for = scheduled(plan), timedelta(hours=plan.hours_open)
    for at in due:
        posted = next((up for down, up in outages if down < at <= up), at)
        overtaken = any(at < other <= posted for other in due)
        if not overtaken and posted - at <= open_for / 2:
            starts = at if posted - at <= open_for / 1000 else posted
            yield from [(posted, starts + open_for)] * plan.count


@pytest.mark.slow
async def test_no_drop_close_or_result_is_doubled_or_missed(game):
    await until(game, START)
    groups = []
    for plan in PLANS:
        groups.append(group := await game.group(plan.zone))
        await group.owner.says(f"/settings zone {plan.zone}")
        if plan.source == "the queue":
            await queues(group.owner, *(f"Q{n}? | range 0..99 | answer {n}" for n in range(60)))
        day = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")[plan.weekday]
        await group.owner.says(
            f"/drops {day} {plan.hour:02}:{plan.minute:02}, {plan.count} questions, "
            f"close after {plan.hours_open}h, from {plan.source}"
        )
    outages = random_outages(random.Random(2027))
    for down, up in outages:
        await until(game, down)
        await game.restart(seconds=(up - game.clock.now()).total_seconds())
    await until(game, END)
    for group in groups:
        await group.owner.says("/drops pause")
    await until(game, END + timedelta(days=30))

    everything = await asked(game)
    for group_id, (plan, group) in enumerate(zip(PLANS, groups, strict=True), 1):
        questions = [question for question in everything if question.group_id == group_id]
        due = list(expected(plan, outages))
        assert 30 * plan.count < len(due) < len(scheduled(plan)) * plan.count
        assert [q.closes_at for q in questions] == [closes for _, closes in due]
        for question, (posted, _) in zip(questions, due, strict=True):
            assert abs(question.asked_at - posted) < timedelta(seconds=30)
        assert {question.state for question in questions} == {"resolved"}
        assert len({question.text for question in questions}) == len(questions)

        once = Counter(str(question.number) for question in questions)
        cards = [post for post in group.posts if any(b.text == "My forecast" for b in post.buttons)]
        assert numbers(cards, r"^#(\d+) ") == once
        assert numbers(results(group), r"^#(\d+) ") == once
        closes = numbers(group.posts, r"^🔒 #(\d+) ")
        if plan.source.startswith("weather"):
            # One that both closed and was read during an outage may go straight to its result.
            assert closes <= once and len(closes) > len(once) - 5
        else:
            assert not closes
    assert len(ODD_HOURS) == 6
    assert any(at not in scheduled(p) for p in PLANS for at, _ in expected(p, outages))


def numbers(posts, pattern):
    return Counter(n for post in posts for n in re.findall(pattern, post.text, re.MULTILINE))
