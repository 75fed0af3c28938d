"""Backups, pruning and backlog figures."""
