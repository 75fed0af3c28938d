"""A group's members and its audit log."""
