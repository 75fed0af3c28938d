"""Work that waits: updates in, messages out, deadlines and dialogues."""
