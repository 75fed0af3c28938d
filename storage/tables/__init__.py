"""Every table. Importing this package completes `SQLModel.metadata`."""

from storage.tables import clues, drops, groups, mail, play, practice, profile, scores

__all__ = ["clues", "drops", "groups", "mail", "play", "practice", "profile", "scores"]
