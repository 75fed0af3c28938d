"""What a contest came to, and how that differs from a run in which nothing went wrong."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import func, select, text
from sqlalchemy.orm import Session
from sqlmodel import col

from benchmarks.faults.contest import Contest
from benchmarks.faults.venues import REASONS, Sent
from bot.demo.standin import Telegram
from questions.scoring.short import as_given
from storage.tables import Inbox, Question
from tests.support.contents import every_total

_JOINED = """JOIN question q ON q.id = question_id JOIN member m ON m.id = member_id
    JOIN player p ON p.id = m.player_id"""
_FORECASTS = f"""SELECT q.number, p.name, best_guess, f.reason, p01, p20, p40, p60, p80, p99
    FROM forecast f {_JOINED}"""
_SCORES = {
    "scores": f"SELECT q.number, p.name, points, ranked FROM question_score {_JOINED}",
    "team scores": """SELECT q.number, t.name, total, members FROM team_score
        JOIN question q ON q.id = question_id JOIN team t ON t.id = team_id""",
}
_TOLD = re.compile(r"Question (\d+)\?(?:(?!Question).)*?You scored (\S+),", re.DOTALL)


@dataclass
class Outcome:
    forecasts: Counter[Sent]
    tables: dict[str, Counter[Any]]
    told: dict[tuple[int, str], str]
    finals: list[str]
    chats_short_of_results: list[str]
    revealed_early: list[int]
    dated_ahead: bool


def outcome(db: Session, tg: Telegram, contest: Contest) -> Outcome:
    player_of = dict(db.execute(text("SELECT id, player_id FROM member")).all())
    tables = {name: Counter(map(tuple, db.execute(text(query)))) for name, query in _SCORES.items()}
    tables["standings"] = Counter((player_of[key], *total) for key, *total in every_total(db))
    last_arrival = db.scalars(select(func.max(Inbox.received_at))).one()
    stored = select(Question).filter_by(quiz_round=None)
    stored = stored.where(col(Question.stored_answer).is_not(None))
    results = [each for each in contest.office.chat.messages if "🎯 Answer" in each.text]
    return Outcome(
        Counter(
            Sent(number, player, as_given(breaks, best), reason)
            for number, player, best, reason, *breaks in db.execute(text(_FORECASTS))
        ),
        tables,
        {
            (int(number), player.name): points
            for venue in contest.venues
            for player in venue.players
            for message in tg.private(player).messages
            for number, points in _TOLD.findall(message.text)
        },
        [contest.office.finals(), contest.pub.finals()],
        [venue.chat.title for venue in contest.venues if not venue.has_every_result()],
        [
            question.number
            for question in db.scalars(stored)
            for post in results
            if f"Question {question.number}?" in post.text
            and (post.edit_date or post.date) < question.closes_at.timestamp()
        ],
        last_arrival > tg.clock.now() + timedelta(minutes=1),
    )


def failures(got: Outcome, calm: Outcome, sent: Counter[Sent]) -> Iterator[str]:
    if lost := sent - got.forecasts:
        yield f"{lost.total()} forecasts lost, such as {next(iter(lost))}"
    if extra := got.forecasts - sent:
        yield f"{extra.total()} forecasts stored twice or changed, such as {next(iter(extra))}"
    for name, rows in calm.tables.items():
        if not rows or got.tables[name] != rows:
            yield f"The {name} differ from a fault-free run's: {list(got.tables[name] - rows)[:3]}"
    for key in sorted({(each.number, each.player) for each in sent}):
        if key not in got.told or got.told[key] != calm.told.get(key):
            yield f"{key} was last told {got.told.get(key)}, not {calm.told.get(key)}"
    for finals, expected in zip(got.finals, calm.finals, strict=True):
        if finals != expected:
            yield f"The final standings read\n{finals}\nand not\n{expected}"
    for title in got.chats_short_of_results:
        yield f"A result was never shown in {title}"
    for number in got.revealed_early:
        yield f"The answer to #{number} was posted before its close"
    if got.dated_ahead:
        yield "An update was dated by the fast clock"


def indiscretions(log: list[str], token: str, sent: Counter[Sent]) -> Iterator[str]:
    numbers = {f"{value:.4f}" for each in sent for value in each.given}
    words = (token.partition(":")[2], *REASONS)
    for line in log:
        if any(word in line for word in words) or numbers & set(re.findall(r"\d+\.\d+", line)):
            yield f"A secret reached the log: {line}"
        elif re.search(" (ERROR|CRITICAL) ", line):
            yield f"The bot logged an error: {line}"
