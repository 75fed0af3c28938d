"""The rules of the game, free of I/O."""
