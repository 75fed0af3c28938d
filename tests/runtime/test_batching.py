import asyncio

import pytest

from bot.batching import GroupCommit, isolate_failures
from storage.engine.errors import Unavailable


async def test_what_arrives_during_a_commit_shares_the_next_and_its_failure():
    batches, started, finish = [], asyncio.Event(), asyncio.Event()

    async def commit(items):
        batches.append(items)
        started.set()
        await finish.wait()
        if 3 in items:
            raise Unavailable("disk is full")

    commits = GroupCommit(commit)
    first = asyncio.create_task(commits.add([1]))
    await started.wait()
    later = [asyncio.create_task(commits.add([n])) for n in (2, 3)]
    await asyncio.sleep(0)
    assert not first.done()
    finish.set()
    outcomes = await asyncio.gather(first, *later, return_exceptions=True)
    assert [isinstance(each, Unavailable) for each in outcomes] == [False, True, True]
    await commits.add([4])
    assert batches == [[1], [2, 3], [4]]


async def test_only_the_items_at_fault_are_given_up_and_never_for_an_outage():
    done, given_up = [], []

    async def attempt(items):
        if 0 in items:
            raise Unavailable("disk is full")
        if {3, 7} & set(items):
            raise KeyError
        done.extend(items)

    async def give_up(item):
        given_up.append(item)

    await isolate_failures(list(range(1, 8)), attempt, give_up)
    with pytest.raises(Unavailable):
        await isolate_failures([0, 1], attempt, give_up)
    assert (done, given_up) == ([1, 2, 4, 5, 6], [3, 7])
