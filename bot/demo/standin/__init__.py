"""A local stand-in for Telegram's Bot API, shared by the demo, the tests and the benchmarks."""

from bot.demo.standin.errors import Fault
from bot.demo.standin.model import Button, Call, Chat, Document, Message, Tap, User
from bot.demo.standin.telegram import Telegram

__all__ = ["Button", "Call", "Chat", "Document", "Fault", "Message", "Tap", "Telegram", "User"]
