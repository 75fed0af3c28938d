"""The fault run: a contest played through kills, outages and a full disk."""
