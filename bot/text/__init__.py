"""Wording and buttons that several features share."""
