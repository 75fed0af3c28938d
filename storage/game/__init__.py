"""What players and organisers did: forecasts, seasons, teams, clues and practice."""
