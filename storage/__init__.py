"""Tables, migrations and one operation per verb of the game."""
