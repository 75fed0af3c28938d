"""A player's own settings and data."""

from collections.abc import Sequence
from enum import IntEnum

from bot.telegram.buttons import Action, Button, Keyboard, in_rows
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.languages import language_buttons, own_name
from bot.text.phrases import FORMER_PLAYER
from questions.i18n import Text, _
from storage.tables import Group, Member, Player


class Item(IntEnum):
    """A button says what to set, not what to flip, so a double tap changes nothing more."""

    MENU = 0
    NICKNAME = 1
    NO_NICKNAME = 2
    REMIND = 3
    NO_REMINDERS = 4
    SILENCE = 5
    NO_SILENCE = 6
    DOWNLOAD = 7
    DELETE = 8
    LANGUAGE = 9
    TELEGRAMS_LANGUAGE = 10


PROFILE, CONFIRM_DELETION = Action[Item]("pf"), Action[int]("pfx")
SPEAK = Action[int]("pflang")
# A channel's id, and whether to show one's own name there.
SHOW_NAME = Action[int, bool]("pfn")
DELETED = html(
    "Your data is deleted, but for your unnamed numbers on group questions. If you come back "
    "while I keep a scrambled id, they are yours again. Otherwise you start as a new player."
)


def menu(
    player: Player, channels: Sequence[tuple[Group, Member]], news: Text | None = None
) -> tuple[Html, Keyboard]:
    if not player.reminded:
        reminders = html("⏰ Reminder before a close: <b>off</b>")
    elif player.silenced:
        reminders = html("⏰ Reminder before a close: <b>paused by silence</b>")
    else:
        reminders = html("⏰ Reminder before a close: <b>on</b>")
    text = lines(
        html("👤 You appear as <b>{name}</b>", name=player.shown),
        *(
            html(
                "🎭 In {channel}: <b>{name}</b>",
                channel=channel.title,
                name=member.hidden_as or player.shown,
            )
            for channel, member in channels
        ),
        reminders,
        html("🔕 <b>Silenced</b>: I only answer you, or warn that a forecast did not count.")
        if player.silenced
        else _("🔔 Your results come here"),
    )
    buttons = [
        *([_name_switch(channel, member)] for channel, member in channels),
        [
            PROFILE.button(_("Stop reminders"), Item.NO_REMINDERS)
            if player.reminded
            else PROFILE.button(_("Remind me"), Item.REMIND),
            PROFILE.button(_("End silence"), Item.NO_SILENCE)
            if player.silenced
            else PROFILE.button(_("Silence"), Item.SILENCE),
        ],
        [PROFILE.button(_("Nickname"), Item.NICKNAME), PROFILE.button(_("My data"), Item.DOWNLOAD)],
        [PROFILE.button(_("🌐 Language"), Item.LANGUAGE)],
        [PROFILE.button(_("Delete me…"), Item.DELETE)],
    ]
    return paragraphs(news, text), buttons


def language_menu(player: Player) -> tuple[Text, Keyboard]:
    follow = PROFILE.button(_("Same as my Telegram"), Item.TELEGRAMS_LANGUAGE)
    buttons = [
        *in_rows(language_buttons(SPEAK.button), 3),
        [follow] if player.chose_language else [],
        [PROFILE.button(_("Back"), Item.MENU)],
    ]
    return _("🌐 Language: {language}", language=own_name(player.language)), buttons


def _name_switch(channel: Group, member: Member) -> Button:
    title = clip(channel.title, 16)
    if member.shows_name:
        return SHOW_NAME.button(_("Hide my name in {channel}", channel=title), channel.id, False)
    return SHOW_NAME.button(_("Show my name in {channel}", channel=title), channel.id, True)


def reminders_news(player: Player) -> Text:
    if not player.reminded:
        return _("No more reminders.")
    if player.silenced:
        return _("Reminders start once you end the silence.")
    return _("I'll remind you once before each close, if you haven't answered.")


def deletion_warning(administered: Sequence[Group], asked_at: int) -> tuple[Html, Keyboard]:
    warning = html(
        "<b>Delete your data?</b> This cannot be undone.\n\n"
        "Your name, practice, predictions and settings go, in every group. So do your puzzles, "
        "your flags, your work for a class and any assignment that you set.\n\n"
        "What stays:\n"
        "• Your numbers on group questions, open ones too, with their points and team, as "
        "“{name}”. Other people's ranks depend on them.\n"
        "• Where you are unranked: you gave the answer, knew it, or met it in practice.\n"
        "• Questions you asked, and posts and charts already sent, even if they name you.\n"
        "• A scrambled id, and which questions you practised, while you are excluded or have a "
        "part in an undecided contest or in a question that has not closed. They go within an "
        "hour of that. If you come back before then, all your play in that group has your name "
        "on it again.",
        name=FORMER_PLAYER,
    )
    as_admin = _(
        "While you are an admin of {groups}, I will see your name on the admin list again.",
        groups=", ".join(group.title for group in administered[:5]),
    )
    # "Keep it" takes the place of "Delete me…", where a double tap would land.
    buttons = [
        [CONFIRM_DELETION.button(_("Delete it all"), asked_at)],
        [PROFILE.button(_("Download my data first"), Item.DOWNLOAD)],
        [PROFILE.button(_("Keep it"), Item.MENU)],
    ]
    return paragraphs(warning, as_admin if administered else None), buttons
