"""A player's own data, and deleting it."""
