"""What a contest came to, and how that differs from a run in which nothing went wrong."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import text
from sqlalchemy.orm import Session

from benchmarks.faults.contest import Contest, Sent
from bot.demo.standin import Telegram
from tests.support.contents import every_total

_JOINED = """JOIN question q ON q.id = question_id JOIN member m ON m.id = member_id
    JOIN player p ON p.id = m.player_id"""
_FORECASTS = f"SELECT q.number, p.name, p01, p20, p40, p60, p80, p99 FROM forecast {_JOINED}"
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
    finals: str


def outcome(db: Session, tg: Telegram, contest: Contest) -> Outcome:
    player_of = dict(db.execute(text("SELECT id, player_id FROM member")).all())
    tables = {name: Counter(map(tuple, db.execute(text(query)))) for name, query in _SCORES.items()}
    tables["standings"] = Counter((player_of[key], *total) for key, *total in every_total(db))
    return Outcome(
        Counter((row[0], row[1], tuple(row[2:])) for row in db.execute(text(_FORECASTS))),
        tables,
        {
            (int(number), player.name): points
            for player in contest.players
            for message in tg.private(player).messages
            for number, points in _TOLD.findall(message.text)
        },
        contest.finals(),
    )


def failures(got: Outcome, calm: Outcome, sent: Counter[Sent]) -> Iterator[str]:
    if lost := sent - got.forecasts:
        yield f"{lost.total()} forecasts lost, such as {next(iter(lost))}"
    if extra := got.forecasts - sent:
        yield f"{extra.total()} forecasts stored twice, such as {next(iter(extra))}"
    for name, rows in calm.tables.items():
        if not rows or got.tables[name] != rows:
            yield f"The {name} differ from a fault-free run's: {list(got.tables[name] - rows)[:3]}"
    for key in sorted({(number, player) for number, player, _ in sent}):
        if key not in got.told or got.told[key] != calm.told.get(key):
            yield f"{key} was last told {got.told.get(key)}, not {calm.told.get(key)}"
    if got.finals != calm.finals:
        yield f"The final standings read\n{got.finals}\nand not\n{calm.finals}"


def indiscretions(log: list[str], token: str, sent: Counter[Sent]) -> Iterator[str]:
    numbers = {f"{each:.4f}" for _, _, breaks in sent for each in breaks}
    for line in log:
        if token.partition(":")[2] in line or numbers & set(re.findall(r"\d+\.\d+", line)):
            yield f"A secret reached the log: {line}"
        elif re.search(" (ERROR|CRITICAL) ", line):
            yield f"The bot logged an error: {line}"
