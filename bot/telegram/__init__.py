"""The Bot API: its client, what its updates mean, and the calls, buttons and markup sent to it."""
