"""Acting on deadline rows as they fall due."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy.orm import Session

from bot.delivery.attempts import Attempts
from bot.retry import retry_forever
from bot.routing import Services, UnitOfWork
from questions.i18n import _
from storage import lifecycle
from storage.engine.database import UNAVAILABLE
from storage.engine.errors import outage
from storage.messaging import deadlines
from storage.messaging.deadlines import Due
from storage.tables import Deadline, Group

_TICK_SECONDS = 0.5
_RETRY_AFTER = timedelta(minutes=5)
_RETRY_FATAL_AFTER = timedelta(days=1)
_SET_ASIDE = _(
    "A scheduled step for this group, such as a close, a drop or a feed's reading, keeps "
    "stopping me, so I will try it again in a day. Please tell whoever runs this bot."
)
_PAGE = 200
# Updates get their turn on the writer at least this often.
_SLICE_SECONDS = 0.1
_JOBS_AT_ONCE = 4

log = logging.getLogger(__name__)


def _claim_of(due: Due) -> tuple[str, int | None, datetime]:
    return due.kind, due.group_id, due.due_at


class Scheduler:
    def __init__(
        self,
        services: Services,
        attempts: Attempts,
        held: Callable[[], bool],
        on_commit: Callable[[], None],
    ) -> None:
        self._services = services
        self._database = services.database
        self._routes = services.routes
        self._attempts = attempts
        self._held = held
        self._on_commit = on_commit
        self.network_jobs: dict[Due, asyncio.Task[None]] = {}

    async def run(self) -> None:
        # APScheduler's triggers follow the system clock, and stall when it is set back.
        try:
            while True:
                await asyncio.sleep(_TICK_SECONDS)
                await self._tick()
        finally:
            for job in self.network_jobs.values():
                job.cancel()

    async def _tick(self) -> None:
        try:
            while not self._held() and await self.run_due():
                pass
        except UNAVAILABLE:
            # A commit that seemed to fail may have gone through.
            self._on_commit()
        except Exception:
            log.exception("A tick failed; the next one tries again")

    def _now(self) -> datetime:
        return self._services.clock.now().replace(microsecond=0)

    async def run_due(self) -> bool:
        """Start the errands that are due and meet some other deadlines; say if any were met."""
        due, jobs = await self._database.read(self._find_due)
        for job in jobs:
            if job not in self.network_jobs and len(self.network_jobs) < _JOBS_AT_ONCE:
                self.network_jobs[job] = asyncio.create_task(self._run_network_job(job))
        if not due:
            return False
        # Those that are claimed together are attempted together.
        count = await self._attempts.together(Deadline, [each.id for each in due])
        claims = {_claim_of(each) for each in due[:count]}
        due = [each for each in due if _claim_of(each) in claims]
        if not await self._set_aside_if_fatal(due):
            async with self._attempts.at(Deadline, [each.id for each in due]):
                if sum(each.kind == deadlines.CLOSE for each in due) > 1:
                    # However many groups are due, all close at once; counting them takes longer.
                    await self._database.write(lambda db: lifecycle.close_due(db, self._now()))
                await self._services.transact(lambda work: self._run_deadlines(work, due))
        self._on_commit()
        return True

    async def _set_aside_if_fatal(self, due: list[Due]) -> bool:
        def set_aside(work: UnitOfWork) -> None:
            db = work.db
            if give_up := self._routes.giving_up.get(due[0].kind):
                for each in due:
                    if deadlines.claim_one(db, each):
                        give_up(work, each.subject_id)
            else:
                self._postpone(db, due, _RETRY_FATAL_AFTER)
                if group := db.get(Group, due[0].group_id):
                    work.warn_organisers(group, _SET_ASIDE)

        ids = [each.id for each in due]
        if not await self._attempts.are_spent(Deadline, ids):
            return False
        log.error("Set aside %s deadlines %s: the process died at each attempt", due[0].kind, ids)
        await self._services.transact(set_aside)
        await self._attempts.allow_one_more(Deadline, ids)
        return True

    def _find_due(self, db: Session) -> tuple[list[Due], list[Due]]:
        now, first = self._now(), deadlines.earliest(db)
        if first is None or first > now:
            return [], []
        return (
            deadlines.due(db, now, list(self._routes.deadlines), _PAGE),
            deadlines.due(db, now, list(self._routes.network_jobs), 2 * _JOBS_AT_ONCE),
        )

    def _run_deadlines(self, work: UnitOfWork, due: list[Due]) -> None:
        db = work.db
        stop_at = time.monotonic() + _SLICE_SECONDS
        for kind, group_id, due_at in dict.fromkeys(map(_claim_of, due)):
            subjects = deadlines.claim(db, kind, group_id, due_at)
            if subjects and (group := db.get(Group, group_id)):
                try:
                    with work.undoable():
                        self._routes.deadlines[kind](work, group, subjects)
                except Exception as error:
                    if outage(error):
                        raise
                    log.exception("A %s deadline failed, and will be tried again", kind)
                    self._postpone(db, [Due(0, kind, each, group_id, due_at) for each in subjects])
            if time.monotonic() > stop_at:
                break

    def _postpone(self, db: Session, failed: list[Due], by: timedelta = _RETRY_AFTER) -> None:
        for each in failed:
            deadlines.schedule(db, each.kind, each.subject_id, each.group_id, self._now() + by)

    async def _run_network_job(self, due: Due) -> None:
        def conclude(work: UnitOfWork, record: Callable[[UnitOfWork], None]) -> None:
            if deadlines.claim_one(work.db, due):
                record(work)

        try:
            if await self._set_aside_if_fatal([due]):
                return
            async with self._attempts.at(Deadline, [due.id], even_if_new=True):
                record = await self._routes.network_jobs[due.kind](self._services, due.subject_id)
                # Were the errand run again instead, a full disk would have it fetch at every tick.
                save = partial(self._services.transact, lambda work: conclude(work, record))
                await retry_forever(f"Recording a {due.kind} errand", save)
        except UNAVAILABLE:
            log.warning("The database is unavailable; a %s errand will be run again", due.kind)
        except Exception:
            log.exception("A %s errand failed, and will be tried again", due.kind)
            with contextlib.suppress(*UNAVAILABLE):
                await self._database.write(lambda db: self._postpone(db, [due]))
        finally:
            del self.network_jobs[due]
            self._on_commit()
