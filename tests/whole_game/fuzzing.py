"""Several people in two groups doing things at random, and a watch on what each is shown."""

import re

from sqlalchemy import select

from bot.app import ROUTES
from bot.demo.standin.model import Document
from storage.tables import Forecast, Question, State

# Plausible arguments, so that commands get past their parsers. Any command gets the others' too.
ARGUMENTS = {
    "ask": ["{question}", "{question} | answer {answer}", "{question} | log | step 1", "random"],
    "queue": ["{question} | answer {answer}", "remove {n}", "move {n} to 1", "clear"],
    "close": ["{n}", "{n} 09:01"],
    "resolve": ["{n} 44", "{n}", "{n} 1,200", "{n} -1e30"],
    "extend": ["{n} 2h"],
    "edit": ["{n} {odd}", "{n} range 1..90", "{n} answer {answer}"],
    "clarify": ["{n} {odd}"],
    "clue": ["{n} {odd}", "{n} Soon | at 10m", "{n}"],
    "contest": ["Cup {odd} | ends 3h", "Cup | ends 2d | rule crps", "end"],
    "drops": ["daily 10:00, close after 1h", "daily 12:00 from bank", "pause", "resume", "delete"],
    "team": ["add Red, Blue", "Red", "assign Bo to Blue", "remove Red", "leave"],
    "worth": ["{n} | ±5", "1 2 3 4 5 6 | above 4"],
    "settings": ["asking members", "asking approval", "rule spherical", "decimal comma"],
    "exclude": ["Bo", "Cy", "remove Bo"],
    "start": ["q{n}", "ask", "practice"],
    "ranking": ["all", "month", "{n}"],
    "practice": ["1", "quit"],
    "void": ["{n}"],
}
ARGUMENTS |= {"include": ARGUMENTS["exclude"], "organiser": ARGUMENTS["exclude"]}
ARGUMENTS |= {"restore": ARGUMENTS["void"]}
ANY_ARGUMENT = [*(each for some in ARGUMENTS.values() for each in some), *["{odd}"] * 20]
TEXTS = ["40", "0..200", "2h", "1 2 3 4 5 6", "6 5 4 3 2 1", "0 0 0 0 0 0", "{question}", "{odd}"]
NUMBERS = [0, 1, 1, 1, 2, 2, 3, 4, 5, -1, -2, 2**31, 10**17 - 1, -(10**17) + 1]
ODD = ["<b>_*[&", "1e999", "9" * 30, "\0", "|", "{}", "😀" * 300, "x" * 3900, "nan", "²", "=1+1"]
MARK = re.compile(r"(?<=[.,Q])7\d{4}3")


class Crowd:
    def __init__(self, game, random, oddities):
        self.game, self.tg, self.random = game, game.tg, random
        self.oddities = ODD + oddities
        self.story = []
        # Each question, forecast and answer carries digits of its own, kept here with its author.
        self.marks = {}
        self.private_answers = set()
        self.taps = {}
        self.calls_seen = 0

    async def gather(self):
        first = await self.game.group("Alpha", "Ada", bot_is_admin=True, supergroup=False)
        second = await self.game.group("Omega", "Di")
        self.groups = [first, second]
        both = first.member("Cy")
        self.people = [first.owner, second.owner, first.member("Bo"), second.member("Ed"), both]
        self.people.append(second.member(both))
        for group in self.groups:
            self.say(group.owner, group.owner.private.chat, "/ask {question} | answer {answer}")
            self.say(group.owner, group.chat, "/ask {question}")
        await self.game.settle()

    def say(self, person, chat, template, **options):
        def mark(name):
            if f"{{{name}}}" not in template:
                return None
            digits = f"7{len(self.marks):04}3"
            self.marks[digits] = person.user
            return digits

        choice, answer = self.random.choice, mark("answer")
        if answer and chat.type == "private" and template.startswith(("/ask ", "/queue ")):
            self.private_answers.add(answer)
        text = template.format(
            n=choice([1, 1, 2, 2, 3, 4]),
            odd=choice(self.oddities),
            question=f"Q{mark('question')}? | range 1..200 | closes {choice(['20m', '3h', '2d'])}",
            answer=f"44.{answer}",
            forecast=f"20 35 42 48.{mark('forecast')} 60 95",
        )
        if text.strip() and chat.member(person.user).present:
            self.story.append(f"{person.user.name} in {chat.title} {options or ''}: {text[:200]!r}")
            person.sent = self.tg.send(person.user, chat, text[:4096], **options)

    def tap(self, person, message, data):
        self.story.append(f"{person.user.name} taps {data!r} in {message.chat.title}")
        tap = self.tg.tap_data(person.user, message, data)
        self.taps[tap.id] = tap
        return tap

    async def step(self):
        random, choice = self.random, self.random.choice
        person = choice(self.people)
        where = choice([person.group, person.private])
        shown = [post for post in where.posts if any(button.data for button in post.buttons)]
        kinds = ["command", "text", "forecast", "button", "forged", "wait", "mishap"]
        [kind] = random.choices(kinds, [10, 2, 3, 10, 3, 1, 0.7])
        if kind == "command":
            name = choice([*sorted(ROUTES.commands), "ask", "resolve"])
            usual = random.random() < 0.75
            args = choice(["", *ARGUMENTS.get(name, [])] if usual else ANY_ARGUMENT)
            person = choice([person, person.group.owner])
            chat = choice([person.group, person.private]).chat
            hides = chat.member(person.user).admin and random.random() < 0.15
            masked = {"anonymous": True} if hides else {}
            self.say(person, chat, f"/{name} {args}", **masked)
        elif kind == "text":
            self.say(person, where.chat, choice(TEXTS), reply_to=choice([None, *shown[-3:]]))
        elif kind == "forecast":
            self.say(person, person.private.chat, f"/start q{random.randint(1, 6)}")
            self.say(person, person.private.chat, "{forecast}")
        elif kind == "button" and shown:
            message = choice([shown[-1], shown[-1], choice(shown)])
            tap = self.tap(person, message, choice([b.data for b in message.buttons if b.data]))
            await self.game.settle()
            if tap.url:
                self.tg.follow(person.user, tap.url)
        elif kind == "forged" and where.posts:
            action, route = choice(sorted(ROUTES.buttons.items(), key=lambda item: item[0].tag))
            data = action.button("", *random.choices(NUMBERS, k=len(route.parameters))).data
            self.tap(person, choice(where.posts), choice([data] * 9 + [choice(self.oddities)[:16]]))
        elif kind == "wait":
            minutes = choice([1, 15, 70, 1500])
            self.story.append(f"{minutes} minutes pass")
            await self.game.wait(minutes=minutes)
        elif kind == "mishap":
            self.mishap(person)
        await self.game.settle()

    def mishap(self, person):
        tg, group, user = self.tg, person.group, person.user
        kind = self.random.choice(["edit", "rename", "leave", "block", "mute", "delete", "upgrade"])
        self.story.append(f"{kind}: {user.name} in {group.chat.title}")
        if kind == "edit" and person.sent:
            tg.edit(person.sent, self.random.choice([person.sent.text, "2 3 4 5 6 7"]))
        elif kind == "rename":
            tg.rename(user, self.random.choice(self.oddities)[:64])
        elif kind == "leave" and person is not group.owner:
            (tg.leave if group.chat.member(user).present else tg.join)(group.chat, user)
        elif kind == "block":
            tg.block(user)
        elif kind == "mute":
            is_muted = group.chat.member(tg.bot).status == "restricted"
            (tg.unmute if is_muted else tg.mute)(group.chat, tg.bot)
        elif kind == "delete" and group.posts:
            tg.delete(self.random.choice(group.posts))
        elif kind == "upgrade" and group.chat.type == "group":
            group.chat = tg.upgrade(group.chat, self.random.choice(["new_first", None]))

    async def leaks(self):
        """What the bot has shown, since the last look, to someone who may not see it."""
        sealed, homes = await self.game.read(self._secrets)
        calls, self.calls_seen = self.tg.calls[self.calls_seen :], len(self.tg.calls)
        found = []
        for call in calls:
            tap = self.taps.get(str(call.params.get("callback_query_id")))
            reader = tap.user.id if tap else call.params.get("chat_id")
            files = [each.data for each in call.params.values() if isinstance(each, Document)]
            for mark in MARK.findall(f"{call.params} {files}") if reader else ():
                if mark not in self.marks or self.marks[mark].id == reader:
                    continue
                if mark in sealed or (mark in homes and not self._is_in(reader, homes[mark])):
                    found.append((mark, call))
        return found

    def _secrets(self, db):
        questions = db.scalars(select(Question)).all()
        still_open = select(Forecast.p60).join(Question).where(Question.state == State.OPEN)
        revealed = [question.stored_answer for question in questions if question.resolved_at]
        sealed = self.private_answers - set(MARK.findall(str(revealed)))
        sealed |= set(MARK.findall(str(db.scalars(still_open).all())))
        homes = {
            mark: self.groups[question.group_id - 1]
            for question in questions
            for mark in MARK.findall(f"{question.text} {question.stored_answer}")
        }
        return sealed, homes

    def _is_in(self, reader, group):
        """Someone who has left may be shown their own forecasts, so any past member counts."""
        chat = self.tg.chats.get(reader)
        return reader in group.chat.members or group.chat in (chat, chat and chat.upgraded_to)
