"""Who may use a command."""

from enum import Enum, auto

from storage.tables import Asking, Group, Member


class Access(Enum):
    """Who may use a command. For all but ANYONE, it applies to one of the sender's groups."""

    ANYONE = auto()
    MEMBER = auto()
    ASKER = auto()
    ORGANISER = auto()

    def admits(self, group: Group, member: Member | None) -> bool:
        if member is None or not member.present:
            return False
        if member.organises or self in (Access.ANYONE, Access.MEMBER):
            return True
        open_to_members = group.asking != Asking.ORGANISERS
        return self is Access.ASKER and open_to_members and not member.excluded
