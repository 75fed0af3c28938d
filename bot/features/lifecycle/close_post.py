"""The group's post of questions that have closed: the crowd, its chart, its teams and reasons.

One question gets a photo with a caption. Several share a text, and so does one whose picture
cannot be sent. A button then gives the whole post in private.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from bot.features.cards.posts import redraw_card
from bot.features.cards.views import awaited
from bot.features.crowd import reasons
from bot.features.crowd import views as crowd_views
from bot.features.lifecycle.views import yes_or_no
from bot.features.results.group_post import worded
from bot.routing import Context, Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.html import Html, html, lines, markup, paragraphs, plain
from bot.text.phrases import BRIEF, FORMER_PLAYER, correction_notice, heading, in_group
from bot.text.shared_buttons import CROWD_LINK, SHOW_CROWD
from questions.i18n import Language, Text, _, ngettext, render
from questions.kinds import kind_of
from storage import lifecycle, rounds
from storage.batch_cache import BatchCache
from storage.messaging import outbox
from storage.scores import crowd
from storage.tables import Group, Question, State

router = Router()

SECOND_ROUND = Action[int]("again")

_AS_TEXT, _AS_PHOTO = outbox.CLOSE_POSTS


class _Closed(NamedTuple):
    question_ids: list[int]
    # Already in the group's language.
    note: str | None


class _Detail(IntEnum):
    CROWD = 0
    TEAMS = 1
    ALL = 2


class _Post:
    def __init__(
        self, ctx: RenderContext, questions: Sequence[Question], top: Text | None = None
    ) -> None:
        self.ctx, self.questions, self.top = ctx, questions, top
        self.group = ctx.db.get_one(Group, questions[0].group_id)
        self.entries = {each.id: crowd.entries(ctx.db, each) for each in questions}
        self.is_shared = len(questions) > 1
        # Only in a group can readers reply to the post, and organisers act on it.
        self.in_group = not (ctx.chat.is_private or ctx.chat.is_channel)

    def text(self, limit: int) -> Html:
        """With as much detail as fits."""
        language = self.ctx.language
        for detail in list(_Detail)[_Detail.TEAMS if self.is_shared else _Detail.ALL :: -1]:
            text = paragraphs(self.top, *(self._about(each, detail) for each in self.questions))
            if len(plain(markup(text, language))) <= limit:
                break
        return text

    def _about(self, question: Question, detail: _Detail) -> Html:
        ctx, notation = self.ctx, self.group.notation(question)
        title = html("🔒 {heading}", heading=heading(question, BRIEF))
        if question.state == State.VOIDED:
            return lines(title, _("Voided: it counts for nothing."))
        count, first = question.score_count, rounds.first(ctx.db, question)
        tally = ngettext("Closed with {n} forecast.", "Closed with {n} forecasts.", count)
        again: Text | None = None if first is question else crowd_views.asked_again(first, notation)
        if second := rounds.second(ctx.db, question):
            again = _("🔁 Asked again as #{number}.", number=second.number)
        pools = self.entries[question.id].teams if detail >= _Detail.TEAMS else []
        teams = crowd_views.teams(pools, question, notation, brief=detail < _Detail.ALL)
        ahead = awaited(first, self.group, ctx.me, ctx.now) if self.in_group else None
        if detail < _Detail.ALL:
            return lines(
                title, tally, again, crowd_views.headline(question, notation), teams, ahead
            )
        can_ask = question.crowd and kind_of(question.spec).has_range and self.in_group
        return paragraphs(
            lines(title, tally, again),
            lines(crowd_views.in_full(question, notation), teams),
            crowd_views.outer_reasons(crowd.outer_reasons(ctx.db, question), question, notation),
            lines(
                _("Reply with a value for the chance of that or less.") if can_ask else None, ahead
            ),
        )

    def buttons(self, *, has_chart: bool) -> Keyboard:
        shown = [each for each in self.questions if each.crowd and each.state != State.VOIDED]
        answers = yes_or_no(self.questions, self.ctx.now) if self.in_group else []
        return [*(self._row(each, has_chart) for each in shown), *answers]

    def _row(self, question: Question, has_chart: bool) -> list[Button]:
        ctx, number = self.ctx, question.number
        if self.is_shared:
            row = [SHOW_CROWD.button(_("More on #{number}", number=number), question.id)]
        else:
            row = [] if has_chart else [SHOW_CROWD.button(_("Chart"), question.id)]
            row += reasons.button(ctx.db, question)
        if self._is_read_by_organiser() and not rounds.why_not_again(question, ctx.now):
            numbered = _("Second round #{number}", number=number)
            row += [
                SECOND_ROUND.button(numbered if self.is_shared else _("Second round"), question.id)
            ]
        return row

    def _is_read_by_organiser(self) -> bool:
        """A channel's organisers get their button on their private copy."""
        if not (self.group.chat.is_channel and self.ctx.chat.is_private):
            return self.in_group
        member = BatchCache(self.ctx.db).memberships(self.ctx.chat.id).get(self.group.id)
        return member is not None and member.organises

    def chart(self) -> calls.Picture:
        (question,) = self.questions
        entries, spec = self.entries[question.id], question.spec
        title = f"#{question.number} {calls.clip(question.text, BRIEF)}"
        pooled = tuple(question.crowd) if question.crowd else None
        notation, teams = self.group.notation(question), entries.teams

        def draw(language: Language) -> bytes:
            from bot.features.results.chart import result_chart

            names = [name or render(FORMER_PLAYER, language) for name in entries.names]
            shown = names, entries.breaks, None, pooled, None
            return result_chart(title, *shown, spec, notation, language, teams)

        return draw


@router.render_on_send("close_post", Priority.REPLY)
def _post(ctx: RenderContext, merged: list[_Closed]) -> calls.Call:
    question_ids, note = merged[0]
    questions = lifecycle.by_id(ctx.db, question_ids)
    post, topic_id = _Post(ctx, questions, correction_notice(note)), questions[0].topic_id
    call = calls.message(
        post.text(calls.MAX_TEXT), post.buttons(has_chart=False), topic_id=topic_id
    )
    call.role, call.question_ids = _AS_TEXT, question_ids
    # One that was resolved meanwhile is about to get its result's chart.
    if post.is_shared or not questions[0].crowd or questions[0].state != State.CLOSED:
        return call
    caption, buttons = post.text(calls.MAX_CAPTION), post.buttons(has_chart=True)
    photo = calls.photo(post.chart(), caption, buttons, topic_id=topic_id)
    photo.role, photo.question_ids, photo.instead = _AS_PHOTO, question_ids, call
    return photo


@router.render_on_send("close_post_edit", Priority.REDRAW)
def _edit(ctx: RenderContext, merged: list[int]) -> calls.Call | None:
    if photo := ctx.posted(_AS_PHOTO, merged[0]):
        post = _Post(ctx, photo.questions)
        caption, buttons = post.text(calls.MAX_CAPTION), post.buttons(has_chart=True)
        return calls.replace_photo(photo.message_id, post.chart(), caption, buttons)
    if text := ctx.posted(_AS_TEXT, merged[0]):
        post = _Post(ctx, text.questions)
        return calls.edit(text.message_id, post.text(calls.MAX_TEXT), post.buttons(has_chart=False))
    return None


@router.render_on_send("own_close_post", Priority.PICTURE)
def _own_post(ctx: RenderContext, merged: list[int]) -> calls.Call:
    question = ctx.db.get_one(Question, merged[0])
    post = _Post(ctx, [question], in_group(ctx.db.get_one(Group, question.group_id)))
    return calls.photo(post.chart(), post.text(calls.MAX_CAPTION), post.buttons(has_chart=True))


@router.start_link(CROWD_LINK)
@router.button(SHOW_CROWD)
def show_in_private(ctx: Context, question_id: int) -> None:
    crowd_views.revealed(ctx.question(question_id))
    if ctx.private:
        ctx.send(_own_post.message(ctx.chat, question_id, merge=question_id))
    else:
        ctx.alert(None, url=ctx.me.link(f"{CROWD_LINK}{question_id}"))


def post(work: UnitOfWork, group: Group, questions: Sequence[Question], note: Text | None) -> None:
    if group.one_post:
        return
    args = _Closed([each.id for each in questions], worded(note, group) if note else None)
    work.send(_post.message(group.chat, args))


def redraw(work: UnitOfWork, group: Group, question: Question) -> None:
    for chat in filter(None, (group.chat, group.former_chat)):
        work.send(_edit.message(chat, question.id, merge=question.id))


def withdraw_reasons(work: UnitOfWork, player_id: int) -> None:
    """Have the posts that quote a player drawn again, once that player is deleted."""
    for question in crowd.quoting(work.db, player_id):
        group = work.db.get_one(Group, question.group_id)
        redraw(work, group, question)
        if second := rounds.second(work.db, question):
            redraw_card(work, group, second)
