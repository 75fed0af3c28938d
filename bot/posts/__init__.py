"""Messages that are composed from the database at the moment they are sent."""
