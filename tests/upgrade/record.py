"""Record a game in progress, with one of everything that release df23a14 can store.

This runs only on that release. Copy tests/upgrade/ into a checkout of df23a14, and there run:

    python -m tests.upgrade.record
    python -m benchmarks.faults.postgres python -m tests.upgrade.record

Each writes two files in fixtures/: the database's dump, and a JSON file of what Telegram held and
of what the release went on to say once it was started again.
"""

import asyncio
import gzip
import json
import sqlite3
import subprocess
from contextlib import closing
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select
from sqlmodel import SQLModel

from bot.clock import Clock
from bot.delivery import courier
from bot.letters import COMPOSERS
from bot.routes import CHOICES, CONVERSATIONS, DEADLINES, ERRANDS, IDLE
from bot.standin import Fault, Telegram
from bot.standin.feeds import FeedServer
from tests.chat.blank import blank_picture
from tests.chat.harness import Game
from tests.chat.scheduling import queues, riddles, until, uploads
from tests.conftest import MONDAY_MORNING, POSTGRES, empty_database

FIXTURES = Path(__file__).parent / "fixtures"
WORKED = "20 35 42 48 60 95"
HIGH = "100 110 120 130 140 150"
MEMBERS = {
    "Office": "Ada Bo Cy Dee Eve Hal Nia Dot Ray Una Rex Stu Wes Kit Zed Rem Ivy Tom Pia Pru",
    "Desk": "Ida Gus Gia Pat Quin Uma Sam",
    "Lab": "Lea Lou Liv Leo",
    "Quiet": "Max Mo",
    "Gone": "Ned Oz",
    "Club": "Gil Jo Kay",
    "Choir": "Gil Vic",
}
ADMINS = {"Gus", "Gia", "Lou", "Liv", "Leo"}


class Recorder:
    """Groups and people are attributes, in lower case. `marks` names the messages tests use."""

    def __init__(self, game, feeds):
        self.game, self.tg, self.feeds = game, game.tg, feeds
        self.marks = {}

    async def gather(self):
        for title, names in MEMBERS.items():
            owner, *others = names.split()
            group = await self.game.group(
                title,
                getattr(self, owner.lower(), owner),
                bot_is_admin=title == "Club",
                forum=title == "Choir",
            )
            setattr(self, title.lower(), group)
            vars(self).setdefault(owner.lower(), group.owner)
            for name in others:
                setattr(self, name.lower(), person := group.member(name))
                if name in ADMINS:
                    self.tg.promote(group.chat, person.user)
                await person.says("/questions")
        self.namesake = self.desk.member("Sam", username="other_sam")
        await self.namesake.says("/questions")
        self.topic = self.tg.add_topic(self.choir.chat, "Games")
        for person in (self.ada, self.lea, self.gil, self.jo, self.kay, self.rem):
            await person.whispers("/start")

    def mark(self, name, message):
        assert message, name
        self.marks[name] = [message.chat.id, message.id]
        return message

    async def office_history(self):
        """A contest with teams, in which #1 is resolved, #2 void and #3 closed."""
        ada, bo, cy = self.ada, self.bo, self.cy
        await says(
            ada,
            "/settings zone Berlin",
            "/contest Cup | ends 60d",
            "/contest rule quadratic",
            "/contest ends 2027-01-30 12:00",
            "/team add Sales, Ops",
            "/team add Spare",
            "/team remove Spare",
        )
        await says(bo, "/team Ops", "/team Sales")
        await says(cy, "/team Sales", "/team leave")
        await says(ada, "/team assign Cy to Ops", "/organiser Dee", "/organiser remove Dee")
        await says(ada, "/exclude Eve", "/include Eve")
        first = await ada.says("/ask Queue? | range 0..200 | unit tickets | closes 2h")
        await bo.replies(first, "1 2 3 4 5 6")
        await says(ada, "/clue 1 Monday had 38", "/clarify 1 Weekdays only", "/extend 1 1h")
        await bo.forecasts(first, WORKED)
        await cy.replies(first, HIGH)
        await self.dee.replies(first, "10 30 40 50 70 120")
        await self.eve.replies(first, "5 25 40 55 80 150")
        self.mark("result", await ada.says("/resolve 1 55"))
        await says(ada, "/resolve 1 44", "/ask Mistake? | range 1..1000 | log")
        await says(ada, "/void 2", "/restore 2", "/void 2 Asked twice")
        await bo.replies(await ada.says("/ask Backlog? | range 0..200"), WORKED)
        await self.game.wait(minutes=10)
        await says(ada, "/close 3", "/close 3 10:05")

    async def small_contests(self):
        """Club's contest is over. Choir's, played in a topic, awaits its last answer."""
        gil = self.gil
        await gil.says("/contest Sprint | ends 9d | rule quadratic")
        card = await gil.says("/ask Laps? | range 0..200 | step 1")
        await self.jo.replies(card, WORKED)
        await says(gil, "/resolve 1 55.5 | step 0", "/contest end now", "/settings asking approval")
        await gil.taps(await self.kay.says("/ask Goals? | range 0..200 | closes 40d"), "Approve")
        await gil.taps(await self.kay.says("/ask Silly? | range 0..9"), "Decline")
        for words in ("/contest Carols | ends 1d | rule quadratic", "/ask Seats? | range 0..200"):
            card = await self.choir.owner.says(words, topic=self.topic)
        await self.vic.replies(card, WORKED)

    async def lab_history(self):
        """Three weeks of drops, with two outages, a feed's answer and a feed's void."""
        game, lea = self.game, self.lea
        self.feeds.unknown_articles.add("Albert Einstien")
        self.feeds.missing_days.add(date(2027, 1, 11))
        await says(lea, "/drops daily 10:00 from wikipedia Albert Einstien")
        await says(lea, "/drops fridays 10:00 from bank", "/drops delete")
        for source in ("weather Berlin", "currency EUR/USD", "the queue"):
            await lea.says(f"/drops mondays 10:00, close after 8h, from {source}")
        await queues(lea, "Missed? | range 0..9 | opens 2027-01-11 12:00 | closes 2h")
        await until(game, "2027-01-11T09:00")
        await game.restart(hours=8)
        await until(game, "2027-01-18T09:59")
        self.feeds.down = True
        await until(game, "2027-01-18T10:00")
        await game.restart(hours=7)
        self.feeds.down = False
        await until(game, "2027-01-26T05:30")

    async def last_hours(self):
        """Ends on Tuesday 26 January at 09:00, with a feed drop that is still being drafted."""
        ada, lea = self.ada, self.lea
        await ada.whispers("/ask Sealed? | range 0..200 | closes 2d | resolves 3d | answer 44")
        await ada.says("/ask Wide? | range 1..5000 | log | closes 2d")
        await ada.says("/ask Soon? | range 0..9 | closes 4h")
        for words in (
            "wednesdays 10:00, from bank space",
            "thursdays 10:00, 4 questions, from queue or food trivia",
            "wednesdays 11:00, from wikipedia Pride and Prejudice",
            "tuesdays 09:00, from earthquakes",
            "fridays 10:00, from bank",
        ):
            await lea.says(f"/drops {words}")
        await says(lea, "/drops pause 8", "/drops resume 8", "/drops pause 8")
        await queues(lea, *riddles(5))
        await queues(lea, "Riddle 3? | range 0..9000 | answer 3333")
        await lea.whispers("/queue move 5 to 2")
        await lea.whispers("/queue remove 5")
        view = await lea.whispers("/queue")
        await lea.taps(view, "1")
        await lea.taps(view, "Post now")
        await lea.whispers("/ask Dated? | range 0..99 | answer 77 | opens 2027-01-27 12:00")
        await lea.whispers("/ask random sport | opens 2027-01-27 13:00")
        await self.desk_questions()
        await self.oz.replies(await self.ned.says("/ask Away? | range 0..200 | closes 1h"), WORKED)
        self.tg.kick(self.gone.chat, self.tg.bot)
        await self.game.settle()
        self.feeds.down = True
        await until(self.game, "2027-01-26T09:00")
        self.feeds.down = False

    async def desk_questions(self):
        ida, pat = self.ida, self.pat
        await says(ida, "/contest League | ends 30d | rule quadratic", "/settings asking approval")
        await pat.says("/team Rockets")
        for terms, numbers in (
            ("Either? | range 1..5000 | log", WORKED),
            ("Huge? | range 0..200", WORKED),
            ("Unstepped? | range 0..200 | step 1", "20.5 35 42 48 60 95"),
            ("Rounded? | range 0..200 | step 1", "20.5 35 42 48 60 95"),
            ("Leaked? | range 0..200", WORKED),
            ("Bare? | range 0..200", WORKED),
            ("Masked? | range 0..200", WORKED),
        ):
            await pat.replies(await ida.says(f"/ask {terms}"), numbers)
        self.mark("lapsed", await pat.says("/ask Lapsed? | range 0..9 | closes 1h"))

    async def desk_offers(self):
        ida, pat, quin, mark = self.ida, self.pat, self.quin, self.mark
        mark("which answer", await ida.says("/resolve 1 1,200"))
        mark("unlikely answer", await ida.says("/resolve 2 4400"))
        mark("drop the step", await ida.says("/resolve 3 44.5"))
        mark("keep the step", await ida.says("/resolve 4 44.5"))
        await quin.replies(self.desk.card(5), HIGH)
        mark("backdate", await ida.says("/close 5 08:00"))
        await ida.says("/close 6")
        mark("bare answer", await ida.whispers("44"))
        mark("anonymous resolve", await ida.says("/resolve 7 44", anonymous=True))
        await quin.replies(self.desk.card(7), "43 44 44 44 44 45")
        mark("anonymous ask", await ida.says("/ask Hidden? | range 0..31", anonymous=True))
        mark("bare question", await ida.whispers("Unbidden? | range 0..32"))
        mark("bare pack", await ida.whispers("First? | range 0..9\nSecond? | range 0..9"))
        await quin.whispers("/ask Proposed? | range 0..33 | unit cups | answer 21 | closes 2d")
        mark("proposal", self.desk.last)
        mark("poor proposal", await quin.says("/ask Poor? | range 0..9"))
        await ida.taps(self.desk.chat.find(self.marks["lapsed"][1]), "Approve")
        mark("lapsed proposal", self.desk.last)
        mark("join team", await quin.says("/team Rocket"))
        mark("found team", await self.uma.says("/team Rockers"))
        mark("assign namesake", await ida.says("/team assign Sam to Rockets"))
        mark("name namesake", await ida.says("/organiser Sam"))
        mark("exclude namesake", await ida.says("/exclude Sam"))
        mark("end contest", await ida.says("/contest end"))
        mark("cancel", await ida.says("/contest end"))
        mark("ranking", await pat.says("/ranking"))
        await self.gus.whispers("/ask")
        await self.gus.whispers("Visitors?")
        await self.gus.whispers("people")
        prompt = await self.gia.whispers("/ask")
        for typed in ("Rainfall?", "mm", "0 to 80", "no", "3 days", "12.5"):
            prompt = await self.gia.whispers(typed)
        assert mark("ask preview", prompt).buttons[0].text == "Post", prompt

    async def office_dialogues(self):
        ada, mark = self.ada, self.mark
        sealed, wide = self.office.card(4), self.office.card(5)
        await self.bo.forecasts(sealed, WORKED)
        await self.dee.forecasts(sealed, "11 31 41 51 71 121")
        await self.dee.taps(await self.dee.whispers("/deleteme"), "Delete")
        mark("delete me", await self.zed.whispers("/deleteme"))
        await self.kit.replies(sealed, WORKED)
        for _ in range(2):
            await self.kit.taps(sealed, "I know")
        for text in ("Sales doubled", "Wrong clue", "Dropped clue"):
            await ada.whispers(f"/clue 4 {text} | at 2027-01-26 15:00")
        await ada.taps(await ada.whispers("/clue 4"), "Withdraw C")
        mark("withdraw clue", await ada.whispers("/clue 4"))
        await self.hal.forecasts(sealed, "19")
        mark("first number", self.hal.sent)
        await self.hal.whispers("35")
        await self.nia.forecasts(sealed, "21")
        await self.nia.whispers("/nickname")
        await self.dot.forecasts(sealed, HIGH)
        self.tg.tap(self.dot.user, wide, "Forecast")
        await self.game.settle()
        two_ways = "1,200 1,300 1,400 1,500 1,600 1,700"
        mark("which forecast", await self.ray.forecasts(wide, two_ways))
        mark("which number", await self.una.forecasts(wide, "1,200"))
        await self.rex.forecasts(wide, WORKED)
        mark("replace which", await self.rex.whispers("50"))
        mark("stray numbers", await self.stu.whispers("22 36 43 49 61 96"))
        mark("group reply", await self.wes.replies(sealed, "23 37 44 50 62 97"))
        mark("worth link", await self.wes.says("/worth 4 | audit ±5%"))
        mark("group slip", await self.tom.replies(sealed, "9 8 7 1 2 3"))
        await self.pia.whispers("/practice 2 space")
        await self.pia.taps(await self.pia.whispers("1 2 3 4 5 6"), "Lock it in")
        await self.pia.whispers("10")
        mark("practice number", self.pia.sent)
        mark("practice prompt", await self.pia.whispers("12"))
        await self.pru.whispers("/practice 1 food end")
        await self.pru.whispers("1 2 3 4 5 6")
        mark("practice replace", await self.pru.whispers("7"))

    async def organiser_dialogues(self):
        lou, mark = self.lou, self.mark
        mark("pack preview", await uploads(self.lea, "question,low,high\nPreviewed?,0,41\n"))
        mark("clear queue", await self.lea.whispers("/queue clear"))
        mark("drops", await self.lea.says("/drops"))
        await self.liv.whispers("/queue add")
        menu = await lou.whispers("/drops")
        for label in ("New drop", "Sat", "14:00", "2", "4 hours", "temperature"):
            await lou.taps(menu, label)
        mark("which group", await self.gil.whispers("/ask Tenors? | range 0..42"))
        mark("pack group", await uploads(self.gil, "question,low,high\nAltos?,0,43\n"))
        mark("tapped", await self.gil.whispers("/ask Tapped? | range 0..44"))

    async def mute(self):
        card = await self.max.says("/ask Hush? | range 0..200")
        await self.mo.replies(card, WORKED)
        self.tg.mute(self.quiet.chat, self.tg.bot)
        await says(
            self.max, "/clarify 1 Indoors only", "/resolve 1 44", "/ask Unseen? | range 0..9"
        )

    async def leave_unsent(self):
        """Updates are played, but no message is sent and no deadline is met."""
        game, tg, ada, gil = self.game, self.tg, self.ada, self.gil
        tg.faults.next("sendPhoto", Fault.SERVER_ERROR)
        await self.vic.whispers(f"/worth {WORKED} | census ±2")

        async def play_only():
            while tg.pending_updates:
                await game.service.poller.poll()
            while await game.service.worker.play_batch():
                pass

        game.settle = play_only
        await says(gil, "/resolve 1 44", "/export Sprint", "/ask Secret? | range 0..9 | answer 7")
        await self.kay.replies(self.club.card(2), WORKED)
        await self.choir.owner.says("/resolve 1 44", topic=self.topic)
        for words in ("/me", "/mydata", f"/worth {WORKED} | recount ±3"):
            await self.jo.whispers(words)
        await self.rem.whispers("/remind")
        await self.bo.whispers("20 35 42 48 60 95")
        await self.eve.replies(self.office.card(5), "6 5 4 9 2 1")
        await says(ada, "/clue 5 Think big", "/exclude Eve", "/ask Unsent? | range 0..45")
        await self.cy.taps(self.office.card(4), "My forecast")
        await self.cy.replies(self.office.card(1), WORKED)
        await uploads(self.leo, "question,low,high\nUnread?,0,46\n")
        await self.lea.whispers("/drops sundays 10:00, from weather Paris")
        # A forecast that was sent in time, but arrives after the result.
        tg.send(self.jo.user, self.club.chat, HIGH, reply_to=self.club.card(2))
        late = tg.updates.recent[-1]
        tg.updates.waiting().clear()
        await gil.says("/resolve 2 44")
        tg.updates.duplicate(late)
        await game.settle()

    async def leave_unplayed(self):
        tg = self.tg
        tg.send(self.ivy.user, self.office.chat, "24 38 45 51 63 98", reply_to=self.office.card(4))
        tg.tap(self.gil.user, self.gil.private.chat.find(self.marks["tapped"][1]), "Club")
        while tg.pending_updates:
            await self.game.service.poller.poll()
        del self.game.settle

    async def check_coverage(self):
        tables = SQLModel.metadata.tables

        async def stored(table, column):
            return await self.game.read(
                lambda db: db.scalars(select(tables[table].c[column])).all()
            )

        for name, table in tables.items():
            assert await stored(name, table.c.keys()[0]), f"{name} is empty"
        offered = [kind for options in await stored("offer", "options") for kind, _ in options]
        for possible, found in (
            ({"call", *COMPOSERS}, await stored("outbox", "kind")),
            ({*DEADLINES, *ERRANDS}, await stored("deadline", "kind")),
            (set(CONVERSATIONS) - {IDLE, "document"}, await stored("conversation", "kind")),
            (set(CHOICES), offered),
        ):
            assert possible == set(found), possible - set(found)

    async def views(self):
        """What each command shows, with every page of a log."""
        shown = []
        for group, commands in (
            (self.office, "/log /ranking /team /settings /questions /me"),
            (self.desk, "/log /settings /questions"),
            (self.lab, "/log /drops /questions"),
            (self.club, "/log /ranking"),
        ):
            for command in commands.split():
                post = await group.owner.says(command)
                pages = [post.text]
                while any("Older" in button.text for button in post.buttons):
                    await group.owner.taps(post, "Older")
                    pages.append(post.text)
                shown.append([group.chat.title, command, "\n\n".join(pages)])
        queue = await self.lea.whispers("/queue")
        items = {"": queue.text}
        for label in [button.text for button in queue.buttons if button.text.isdigit()]:
            await self.lea.taps(queue, label)
            items[label] = queue.text
            await self.lea.taps(queue, "Queue")
        return {"views": shown, "queue": items, "cards": await self.cards()}

    async def cards(self):
        """Each card, after commands that have it drawn again and leave its state as it was."""
        drawn, undo, redo = [], ("/void {}", "/restore {}"), ("/restore {}", "/void {}")
        for group, numbers, commands in (
            (self.office, (1, 3), undo),
            (self.office, (2,), redo),
            (self.office, (4, 5), ("/clarify {} Checked",)),
            (self.lab, (2, 3, 4), undo),
            (self.lab, (1,), redo),
        ):
            for number in numbers:
                card = next(post for post in group.posts if post.text.startswith(f"#{number} "))
                typed, edits = [command.format(number) for command in commands], card.edits
                await says(group.owner, *typed)
                assert card.edits > edits, card
                drawn.append([group.chat.title, card.id, typed, card.text])
        return drawn


async def says(person, *commands):
    for command in commands:
        await person.says(command)


def message_state(message):
    fields = {
        "sender": message.sender.id,
        "date": message.date,
        "text": message.text,
        "keyboard": message.keyboard,
        "topic": message.topic,
        "reply_to": message.reply_to and message.reply_to.id,
        "photo": bool(message.photo),
        "file": message.document and [message.document.name, message.document.data.decode()],
        "reaction": message.reaction,
        "service": message.service,
        "deleted": message.deleted,
        "reached_bot": message.reached_bot,
    }
    return {name: value for name, value in fields.items() if value}


def messages(tg):
    return {(c.id, m.id): message_state(m) for c in tg.chats.values() for m in c.messages}


def telegram_state(tg):
    people = [user for user in tg.users.values() if not user.is_bot]
    return {
        "now": tg.clock.now().isoformat(),
        "next_update": max(update["update_id"] for update in tg.updates.recent) + 1,
        "users": [[user.id, user.name, user.username, user.started_bot] for user in people],
        "chats": [
            {
                "id": chat.id,
                "title": chat.title,
                "type": chat.type,
                "forum": chat.forum,
                "members": [[key, m.status, m.can_delete] for key, m in chat.members.items()],
                "messages": [message_state(message) for message in chat.messages],
            }
            for chat in tg.chats.values()
        ],
        "files": {
            key: [file.name, file.data.decode() if file.name.endswith(".csv") else ""]
            for key, file in tg.files.items()
        },
        "taps": [[tap.id, tap.user.id] for tap in tg.open_taps.values()],
    }


def dump(url):
    if not POSTGRES:
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
            return "\n".join(database.iterdump())
    command = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", url.replace("+psycopg", "")]
    lines = subprocess.check_output(command, text=True).split("\n")
    # These are for psql, which the tests do without.
    return "\n".join(line for line in lines if not line.startswith(("\\restrict", "\\unrestrict")))


async def record(game, feeds, url):
    recorder, tg = Recorder(game, feeds), game.tg
    await game.start()
    await recorder.gather()
    await recorder.office_history()
    await recorder.small_contests()
    await recorder.lab_history()
    await recorder.last_hours()
    await recorder.desk_offers()
    await recorder.office_dialogues()
    await recorder.organiser_dialogues()
    await recorder.mute()
    await recorder.leave_unsent()
    await recorder.leave_unplayed()
    await recorder.check_coverage()
    await game.stop()
    sql, before = dump(url), messages(tg)
    recording = {"telegram": telegram_state(tg), "marks": recorder.marks}
    await game.restart()
    changes = [[*key, state] for key, state in messages(tg).items() if state != before.get(key)]
    return sql, recording | {"on_restart": changes} | await recorder.views()


async def main():
    courier.draw = blank_picture
    clock = Clock(MONDAY_MORNING)
    tg, feeds = Telegram(clock), FeedServer(clock)
    with TemporaryDirectory() as folder, empty_database(Path(folder)) as url:
        async with tg.serving() as api_url, feeds.serving() as feeds_root:
            game = Game(tg, clock, api_url, feeds_root, url)
            try:
                sql, recording = await record(game, feeds, url)
            finally:
                await game.stop()
    name = "postgresql" if POSTGRES else "sqlite"
    for suffix, text in (
        ("sql", sql),
        ("json", json.dumps(recording, ensure_ascii=False, indent=0)),
    ):
        (FIXTURES / f"{name}.{suffix}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    asyncio.run(main())
