"""Acting on deadline rows as they fall due, once the updates that came before them are in."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from itertools import groupby
from operator import attrgetter

from sqlalchemy.orm import Session
from telegram.error import NetworkError, TelegramError

from bot.clock import Clock
from bot.delivery.attempts import Attempts
from bot.retry import retry_forever
from bot.routing import Services, UnitOfWork
from bot.runtime.intake import Intake
from bot.runtime.worker import Worker
from bot.telegram.client import Api
from questions.i18n import _
from storage import lifecycle
from storage.engine.errors import UNAVAILABLE, outage
from storage.groups import members
from storage.messaging import deadlines
from storage.messaging.deadlines import Due
from storage.tables import Deadline, Group

PATIENCE = 180.0
"""Seconds to wait with no backlog arriving. Telegram's webhook retries are up to 120 apart."""

_CHECK_EVERY = 5.0
_LONGEST_TICK = 10.0
_TICK_SECONDS = 0.5
_RETRY_AFTER = timedelta(minutes=5)
_RETRY_FATAL_AFTER = timedelta(days=1)
_SET_ASIDE = _(
    "A scheduled step for this group, such as a close, a drop or a feed's reading, keeps "
    "stopping me, so I will try it again in a day. Please tell whoever runs this bot."
)
_PAGE = 250
# While more deadlines are due, their posts wait this long: drawing them would slow the rest.
_POSTS_WAIT = 1.0
# Updates get the database's writer at least this often.
_SLICE_SECONDS = 0.1
_GROUPS_AT_ONCE = 100
# Of each kind, so that a slow feed does not hold up someone's file.
_JOBS_AT_ONCE = 4

# Deadlines that agree in these are claimed, and handled, together.
_claim_of = attrgetter("kind", "group_id", "due_at")

log = logging.getLogger(__name__)


class Backlog:
    """After an outage, forecasts sent in time get in before any answer is revealed."""

    def __init__(self, api: Api, intake: Intake, worker: Worker, clock: Clock) -> None:
        self._api = api
        self._intake = intake
        self._worker = worker
        self._clock = clock
        self._drained = intake.caught_up = False
        self._waiting_since = clock.monotonic()
        self._asked_at = time.time()

    def holds_deadlines(self) -> bool:
        """Ask at every tick. New messages do not prolong the wait, or a busy bot's never ends."""
        # Only the system clock shows that the machine was asleep.
        before, self._asked_at = self._asked_at, time.time()
        if self._asked_at - before > _LONGEST_TICK:
            self._intake.caught_up = False
        now = self._clock.monotonic()
        if self._drained:
            self._waiting_since = now
        self._drained = self._intake.caught_up and (self._drained or self._worker.idle)
        quiet_for = now - max(self._waiting_since, self._worker.saw_backlog_at)
        return not self._drained and quiet_for < PATIENCE

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_EVERY)
            if not self._drained:
                await self.check_contact()

    async def check_contact(self) -> None:
        """Time during which Telegram is out of reach does not count towards the wait."""
        try:
            await self._api.call("getMe")
        except TelegramError as error:
            if isinstance(error, NetworkError):
                self._waiting_since = self._clock.monotonic()


def _postpone(work: UnitOfWork, failed: list[Due], by: timedelta) -> None:
    for each in failed:
        deadlines.schedule(work.db, each.kind, each.subject_id, each.group_id, work.now + by)


def _handle(work: UnitOfWork, kind: str, claimed: list[tuple[Group, list[int]]]) -> None:
    """If several groups' deadlines fail together, each group's are tried alone."""
    try:
        with work.undoable():
            if bulk := work.routes.bulk_deadlines.get(kind):
                bulk(work, [each for _group, subjects in claimed for each in subjects])
            else:
                work.routes.deadlines[kind](work, *claimed[0])
    except Exception as error:
        if outage(error):
            raise
        if len(claimed) > 1:
            for each in claimed:
                _handle(work, kind, [each])
            return
        log.exception("A %s deadline failed, and will be tried again", kind)
        ((group, subjects),) = claimed
        for subject_id in subjects:
            deadlines.schedule(work.db, kind, subject_id, group.id, work.now + _RETRY_AFTER)


@dataclass
class Scheduler:
    services: Services
    attempts: Attempts
    held: Callable[[], bool]
    on_commit: Callable[[], None]
    network_jobs: dict[Due, asyncio.Task[None]] = field(default_factory=dict)

    async def run(self) -> None:
        # APScheduler's triggers follow the system clock, and stall when it is set back.
        try:
            while True:
                # In step with the clock, since deadlines fall on whole seconds.
                await asyncio.sleep(_TICK_SECONDS - time.time() % _TICK_SECONDS)
                await self._tick()
        finally:
            for job in self.network_jobs.values():
                job.cancel()

    async def _tick(self) -> None:
        try:
            while not self.held() and await self.run_due():
                pass
        except UNAVAILABLE:
            # A commit that seemed to fail may have gone through.
            self.on_commit()
        except Exception:
            log.exception("A tick failed; the next one tries again")

    async def run_due(self) -> bool:
        """Start the network jobs that are due, and run some other deadlines; say if any ran."""
        read, transact = self.services.database.read, self.services.transact
        due, jobs = await read(self._find_due)
        for job in jobs:
            running = sum(each.kind == job.kind for each in self.network_jobs)
            if job not in self.network_jobs and running < _JOBS_AT_ONCE:
                self.network_jobs[job] = asyncio.create_task(self._run_network_job(job))
        if not due:
            return False
        count = await self.attempts.batch_size(Deadline, [each.id for each in due])
        claims = {_claim_of(each) for each in due[:count]}
        due = [each for each in due if _claim_of(each) in claims]
        if not await self._set_aside_if_fatal(due):
            async with self.attempts.counting(Deadline, [each.id for each in due]):
                if sum(each.kind == deadlines.CLOSE for each in due) > 1:
                    # However many groups are due, all close at once; counting them takes longer.
                    await transact(lambda work: lifecycle.close_due(work.db, work.now))
                await transact(lambda work: self._run_deadlines(work, due))
        if len(due) < _PAGE:
            self.on_commit()
        else:
            asyncio.get_running_loop().call_later(_POSTS_WAIT, self.on_commit)
        return True

    async def _set_aside_if_fatal(self, due: list[Due]) -> bool:
        def set_aside(work: UnitOfWork) -> None:
            if give_up := work.routes.giving_up.get(due[0].kind):
                for each in due:
                    if deadlines.claim_one(work.db, each):
                        give_up(work, each.subject_id)
            else:
                _postpone(work, due, _RETRY_FATAL_AFTER)
                if group := work.db.get(Group, due[0].group_id):
                    work.warn_organisers(group, _SET_ASIDE)

        ids = [each.id for each in due]
        if not await self.attempts.are_spent(Deadline, ids):
            return False
        log.error("Set aside %s deadlines %s: the process died at each attempt", due[0].kind, ids)
        await self.services.transact(set_aside)
        await self.attempts.allow_one_more(Deadline, ids)
        return True

    def _find_due(self, db: Session) -> tuple[list[Due], list[Due]]:
        now, first = self.services.now(), deadlines.earliest(db)
        if first is None or first > now:
            return [], []
        routes = self.services.routes
        kinds = [kind for kind in deadlines.kinds_due(db, now) if kind in routes.network_jobs]
        return (
            deadlines.due(db, now, [*routes.deadlines, *routes.bulk_deadlines], _PAGE),
            [job for kind in kinds for job in deadlines.due(db, now, [kind], 2 * _JOBS_AT_ONCE)],
        )

    def _run_deadlines(self, work: UnitOfWork, due: list[Due]) -> None:
        stop_at = time.monotonic() + _SLICE_SECONDS
        groups = members.groups_with_ids(work.db, {each.group_id for each in due})
        for (kind, due_at), alike in groupby(due, key=attrgetter("kind", "due_at")):
            group_ids = list(dict.fromkeys(each.group_id for each in alike))
            size = _GROUPS_AT_ONCE if kind in work.routes.bulk_deadlines else 1
            for start in range(0, len(group_ids), size):
                claimed = deadlines.claim(work.db, kind, group_ids[start : start + size], due_at)
                if found := [(groups[key], ids) for key, ids in claimed.items() if key in groups]:
                    _handle(work, kind, found)
                if time.monotonic() > stop_at:
                    return

    async def _run_network_job(self, due: Due) -> None:
        def conclude(work: UnitOfWork) -> None:
            if deadlines.claim_one(work.db, due):
                record(work)

        job = self.services.routes.network_jobs[due.kind]
        try:
            if await self._set_aside_if_fatal([due]):
                return
            async with self.attempts.counting(Deadline, [due.id], even_if_new=True):
                record = await job(self.services, due.subject_id)
                # Were the job run again instead, a full disk would have it fetch at every tick.
                save = partial(self.services.transact, conclude)
                await retry_forever(f"Recording a {due.kind} job", save)
        except UNAVAILABLE:
            log.warning("The database is unavailable; a %s job will be run again", due.kind)
        except Exception:
            log.exception("A %s job failed, and will be tried again", due.kind)
            with contextlib.suppress(*UNAVAILABLE):
                await self.services.transact(lambda work: _postpone(work, [due], _RETRY_AFTER))
        finally:
            del self.network_jobs[due]
            self.on_commit()
