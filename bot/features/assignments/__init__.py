"""/assign: the same questions for a class, as in section VII of Brown's paper."""

from bot.features.assignments import commands, results, students, teacher
from bot.routing import Router

router = Router(commands.router, results.router, students.router, teacher.router)
