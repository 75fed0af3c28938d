"""The chat page's own words. It looks each one up by its English."""

from bot.demo.standin.model import Json
from bot.text.languages import own_name
from questions.i18n import LANGUAGES, _, load_language

_WORDS = (
    _("Sixbreak demo"),
    _("demo"),
    _("Chats"),
    _("Demo controls"),
    _("Language"),
    _("Playing as"),
    _("organiser"),
    _("member"),
    _("Demo time"),
    _("Skip to the next deadline"),
    _("Skip to deadline"),
    _("Skip ahead by"),
    _("+ time"),
    _("10 minutes"),
    _("1 hour"),
    _("1 day"),
    _("1 week"),
    _(
        "The real bot, on a stand-in for Telegram. Feed readings (📡) are made up. "
        "Nothing leaves this computer, and nothing is kept."
    ),
    _("Cancel"),
    _("Commands"),
    _("Message"),
    _("Send a file"),
    _("Send"),
    _("OK"),
    _("Mini App"),
    _("Close"),
    _("The picture, enlarged"),
    _("Start"),
    _("Reply"),
    _("Edit"),
    _("edited"),
    _("Edit message"),
    _("Copied"),
    _("A chart from the bot"),
    _("Attachment"),
    _("Your private chat with the bot"),
    _("Try the game in a channel"),
    _("The demo has stopped."),
    _("The demo has stopped. Start it again and reload this page."),
    _("Nothing is scheduled."),
    _("The bot did not answer."),
    _("That message is gone."),
    _("The message is empty."),
    _("You can edit only your own messages."),
    _("Bots can read files of up to 20 MB."),
    # The page fills in these values.
    _("Reply to {name}", name="{name}"),
    _("It is now {time}", time="{time}"),
    _("You sent data from “{button}” to the bot", button="{button}"),
)


def page_words(code: str) -> Json:
    return {
        "words": {str(each): each.render(load_language(code)) for each in _WORDS},
        "languages": {each: own_name(each) for each in LANGUAGES},
    }
