"""Taking an event to its handler. A feature imports what its handlers work with from here."""

from bot.routing.context import Context
from bot.routing.outgoing import Priority, RenderContext
from bot.routing.router import Access, Incoming, Router
from bot.routing.work import CANCEL, Option, Services, UnitOfWork
