"""Whose turn it is, among the chats that wait for messages of one priority."""

from collections import OrderedDict
from collections.abc import Hashable


class Turns:
    """Fair queueing: round robin over flows, and first come, first served within each.

    A flow is messages that are alike, such as one question's first prompts. However many chats
    wait in one, a chat in another waits for only one of them.
    """

    def __init__(self) -> None:
        self._flows: OrderedDict[Hashable, OrderedDict[int, None]] = OrderedDict()

    def __bool__(self) -> bool:
        return bool(self._flows)

    def add(self, flow: Hashable, chat_id: int, *, first: bool = False) -> None:
        chats = self._flows.setdefault(flow, OrderedDict())
        chats[chat_id] = None
        if first:
            chats.move_to_end(chat_id, last=False)

    def pop(self) -> int:
        flow, chats = self._flows.popitem(last=False)
        chat_id, _ = chats.popitem(last=False)
        if chats:
            self._flows[flow] = chats
        return chat_id
